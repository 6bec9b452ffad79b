"""The bare repository."""

import os
import subprocess
from types import SimpleNamespace

CONFIG = """
[uploadpack]
    allowAnySHA1InWant = true
    allowFilter = true
[receive]
    hideRefs = refs/pull
    autoGc = false
[user]
    name = GitHub
    email = noreply@github.invalid
"""


class Repository:
    def __init__(self, path):
        self.path = path
        path.mkdir(parents=True)
        self.git("init", "--quiet", "--bare", "--template=", "--initial-branch=main")
        with (path / "config").open("a") as config:
            config.write(CONFIG)

    def run(self, *args, env=None, stdin=b""):
        """Git, without the settings that a test gave to the client's side."""
        clean = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1", **(env or {})}
        return subprocess.run(["git", *args], cwd=self.path, env=clean, input=stdin, capture_output=True)

    def git(self, *args, **options):
        result = self.run(*args, **options)
        if result.returncode:
            raise RuntimeError(f"git {args}: {result.stderr.decode()}")
        return result.stdout.decode().removesuffix("\n")

    def branches(self):
        lines = self.git("for-each-ref", "--format=%(refname:strip=2) %(objectname)", "refs/heads")
        return dict(line.split() for line in lines.splitlines())

    def commit(self, ref):
        """The facts of a commit, or None."""
        layout = "--format=%H%x00%T%x00%P%x00%an%x00%ae%x00%at%x00%cn%x00%ce%x00%ct%x00%B"
        result = self.run("log", "-1", layout, "--end-of-options", f"{ref}^{{commit}}", "--")
        if result.returncode:
            return None
        sha, tree, parents, *people, message = result.stdout.decode().rstrip("\n").split("\0")
        return SimpleNamespace(
            sha=sha,
            tree=tree,
            parents=parents.split(),
            author=people[:3],
            committer=people[3:],
            message=message,
        )

    def contains(self, descendant, ancestor):
        return self.run("merge-base", "--is-ancestor", ancestor, descendant).returncode == 0

    def related(self, one, other):
        return self.run("merge-base", one, other).returncode == 0

    def merged_tree(self, base, head):
        """The tree of their merge, or None if they conflict."""
        result = self.run("merge-tree", "--write-tree", base, head)
        return None if result.returncode else result.stdout.decode().strip()

    def changes(self, base, head):
        """A pull request's statistics."""
        rows = [line.split("\t") for line in self.git("diff", "--numstat", f"{base}...{head}").splitlines()]
        return {
            "commits": int(self.git("rev-list", "--count", f"{base}..{head}")),
            "additions": sum(int(row[0]) for row in rows if row[0] != "-"),
            "deletions": sum(int(row[1]) for row in rows if row[1] != "-"),
            "changed_files": len(rows),
        }
