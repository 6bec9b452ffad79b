"""Runs many builds in one `docker buildx bake`, since starting the client costs more than a small build."""

import hashlib
import json
import os
import re
import subprocess
import tarfile
import tempfile
from pathlib import Path

_AT_ONCE = 15  # one failure cancels those that have not finished
_ENGINE_GONE = re.compile("Cannot connect to the Docker daemon|code = Unavailable")


def contents(targets, env):
    """By name, the files of each image, or the message with which its build failed."""
    results, names = {}, list(targets)
    for start in range(0, len(names), _AT_ONCE):
        pending = {name: targets[name] for name in names[start : start + _AT_ONCE]}
        while pending:
            results |= _attempt(pending, env)
            pending = {name: target for name, target in pending.items() if name not in results}
    return results


def run(targets, env):
    """The output, if it failed."""
    document = json.dumps({"target": targets}).replace("${", "$${")
    command = ["docker", "buildx", "bake", "--file=-", "--progress=quiet", "--provenance=false", *targets]
    env = env | {"BUILDX_BAKE_ENTITLEMENTS_FS": "0", "BUILDX_GIT_INFO": "false"}
    done = subprocess.run(command, input=document.encode(), env=env, capture_output=True, cwd=env["HOME"], timeout=900)
    return os.fsdecode(done.stderr) if done.returncode else None


def _attempt(targets, env):
    with tempfile.TemporaryDirectory() as folder:
        common = {"no-cache": True, "network": "none"}
        outputs = {name: {"output": [f"type=tar,dest={folder}/{name}"]} for name in targets}
        error = run({name: target | common | outputs[name] for name, target in targets.items()}, env)
        finished = {name: _listing(Path(folder, name)) for name in targets if _is_whole(Path(folder, name))}
    if error is None:
        assert finished.keys() == targets.keys()
        return finished
    assert not _ENGINE_GONE.search(error), f"the engine failed while building {list(targets)}: {error}"
    message = error[error.find("ERROR: ") :]
    if len(targets) == 1:
        return dict.fromkeys(targets, message)
    blamed = re.match(r"ERROR: target (\w+): ", message)
    if blamed:
        return finished | {blamed[1]: message}
    return {name: _attempt({name: target}, env)[name] for name, target in targets.items()}


def _is_whole(archive):
    """A cancelled build may leave the start of one."""
    return archive.exists() and archive.read_bytes().endswith(bytes(1024))


def _listing(archive):
    """All but times."""
    listing = {}
    with tarfile.open(archive) as tar:
        for entry in tar:
            is_file = entry.isfile() or entry.islnk()
            content = hashlib.sha256(tar.extractfile(entry).read()).hexdigest()[:12] if is_file else entry.linkname
            listing[entry.name] = (entry.isdir(), oct(entry.mode), entry.uid, entry.gid, content)
    return listing
