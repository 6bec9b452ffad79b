"""Trees and commits that are made through the API."""

import json
import tempfile
import time

from support.github.payloads import BOT, LONG_AGO
from support.github.rest import Refused, route

SIGNATURE = "gpgsig -----BEGIN PGP SIGNATURE-----\n \n stand-in\n -----END PGP SIGNATURE-----\n"


@route("POST", "/git/trees", "GitTree", 201, needs="contents")
def create_tree(rest, request):
    git, entries = rest.repository.git, json.loads(request.body)["tree"]
    is_workflow = any(entry["path"].startswith(".github/workflows/") for entry in entries)
    if is_workflow and "workflows" not in rest.github.permissions:
        is_user = rest.github.scopes is not None
        raise Refused(404, "Not Found") if is_user else Refused(403, "Resource not accessible by integration")
    with tempfile.TemporaryDirectory() as folder:
        env = {"GIT_INDEX_FILE": f"{folder}/index"}
        for entry in entries:
            sha = entry.get("sha") or git("hash-object", "-w", "--stdin", stdin=entry["content"].encode())
            if entry["type"] != "commit" and rest.repository.run("cat-file", "-e", sha).returncode:
                raise Refused(422, f"tree.sha {sha} is not a valid {entry['type']}")
            if entry["type"] == "tree":
                git("read-tree", f"--prefix={entry['path']}/", sha, env=env | {"GIT_WORK_TREE": folder})
            else:
                git("update-index", "--add", "--cacheinfo", entry["mode"], sha, entry["path"], env=env)
        return {"sha": git("write-tree", env=env), "truncated": False, "tree": []}


@route("POST", "/git/commits", "GitCommit", 201, needs="contents")
def create_commit(rest, request):
    """GitHub signs for an installation's token, unless the request says who made the commit."""
    sent = json.loads(request.body)
    if rest.repository.run("cat-file", "-e", sent["tree"]).returncode:
        raise Refused(422, "Tree SHA does not exist")
    if not all(rest.repository.commit(parent) for parent in sent["parents"]):
        raise Refused(422, "Parent SHA does not exist or is not a commit object")
    is_signed = rest.github.scopes is None and not sent.keys() & {"author", "committer"}
    now = f"{int(time.time())} +0000"
    lines = [f"tree {sent['tree']}\n", *(f"parent {parent}\n" for parent in sent["parents"])]
    lines += [f"author {BOT} <bot@github.invalid> {now}\n", f"committer GitHub <noreply@github.invalid> {now}\n"]
    lines += [SIGNATURE if is_signed else "", "\n", sent["message"].rstrip()]
    sha = rest.repository.git("hash-object", "-w", "-t", "commit", "--stdin", stdin="".join(lines).encode())

    shown = rest.show.commit(rest.repository.commit(sha))
    verification = {"verified": is_signed, "reason": "valid" if is_signed else "unsigned"}
    verification |= {"signature": None, "payload": None, "verified_at": LONG_AGO if is_signed else None}
    parents = [parent | {"html_url": parent["url"]} for parent in shown["parents"]]
    return shown | shown["commit"] | {"parents": parents, "verification": verification}
