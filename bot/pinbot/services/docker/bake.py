"""Runs `docker buildx bake --print` on copies of a tree's files. It needs no engine."""

import itertools
import json
import os
import re
import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path

from pinbot.core.data.bake import COMPOSE_ENDINGS, BakeCall, Printed
from pinbot.core.data.document import DataError
from pinbot.errors import ServiceError
from pinbot.services.docker.cli import docker
from pinbot.services.registry.credentials import docker_config
from pinbot.util.parallel import Once
from pinbot.util.text import first_few, one_line

_TIMEOUT = 60
_VARYING = re.compile(rb"\b(?:timestamp|uuidv4|homedir)\s*\(\s*\)")
_SECRETS = 20  # whose files the commit may lack
_STAND_IN_RESULTS = ("2001-01-01T01:01:01Z", "2112-12-13T14:15:16Z")
_MISSING_SECRET = re.compile(r"ERROR: failed to stat (.+): stat \1: no such file")
_UNSET = re.compile(r'The "(\w+)" variable is not set')

_printed: Once[Printed] = Once()


def print_targets(call: BakeCall, files: Mapping[str, bytes]) -> Printed:
    """Return what bake makes of these files, asking it once in a run.

    If they call a function such as `timestamp()`, it is asked with two fixed results of that, and "again" has the
    targets of the second. So the fields that depend on it can be told.
    """

    def ask() -> Printed:
        varying = [path for path in call.files if not path.endswith(COMPOSE_ENDINGS) and _VARYING.search(files[path])]
        if not varying:
            return _run(call, files)
        fixed = {**files, **{path: _VARYING.sub(b"pinbot_fixed()", files[path]) for path in varying}}
        function = 'function "pinbot_fixed" {{\n params = []\n result = "{}"\n}}\n'
        with_function = call._replace(files=(*call.files, "pinbot-fixed.hcl"))
        first, second = (
            _run(with_function, fixed | {"pinbot-fixed.hcl": function.format(result).encode()})
            for result in _STAND_IN_RESULTS
        )
        return first | {"again": second.get("target") or {}}

    return _printed.get((call, *files.items()), ask)


def _run(call: BakeCall, files: Mapping[str, bytes]) -> Printed:
    with tempfile.TemporaryDirectory(prefix="pinbot-") as temporary:
        root = Path(temporary).resolve()
        folder = root / call.folder
        for path, content in files.items():
            _write(root / path, content)
        arguments = [f"--config={os.path.abspath(docker_config())}", "buildx", "bake", "--print", "--progress=quiet"]
        arguments += [f"--file={os.path.relpath(root / path, folder)}" for path in call.files]
        # With no PATH among its variables, the program must be found beforehand.
        options = {"executable": shutil.which("docker"), "cwd": folder, "env": dict(call.env)}
        retries = itertools.count()
        while (done := docker(*arguments, "--", *call.targets, timeout=_TIMEOUT, **options)).returncode:
            # bake wants a secret's file to exist, though it does not print it. Only the machine that builds has it.
            missing = _MISSING_SECRET.search(done.stderr)
            secret = (folder / missing[1]).resolve() if missing else root
            if not secret.is_relative_to(root) or secret.exists() or next(retries) >= _SECRETS:
                _require_variables_set(done.stderr)
                raise _failure(done.stderr.replace(f"{root}/", ""))
            _write(secret, b"")
        _require_variables_set(done.stderr)
        printed: Printed = json.loads(done.stdout.replace(str(root), os.path.relpath(root, folder)))
        return printed


def _require_variables_set(said: str) -> None:
    """Refuse the unset variables of compose files. bake only warns of them, and takes them as empty."""
    if unset := sorted(set(_UNSET.findall(said))):
        help = "set each in a committed .env or in 'bake_env'; where no build uses it, any value will do"
        raise DataError(f"there is no value for {first_few(unset, 10)}", help)


def _write(file: Path, content: bytes) -> None:
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content)
    except OSError as error:
        raise ServiceError(f"cannot write {file.name} for bake: {error.strerror}", "check $TMPDIR") from None


def _failure(said: str) -> Exception:
    if "ERROR: " not in said:
        return ServiceError(f"'docker buildx bake' failed: {one_line(said)}", "install Docker's buildx plugin")
    if "failed to convert agent config" in said:  # it prints nothing without the agent or the key
        return DataError("a target sets 'ssh', which pinbot cannot honour", "after '#', name only the other targets")
    help = "correct the file or the targets; bake sees only committed files, and the variables of 'bake_env'"
    return DataError(f"bake says: {one_line(said.partition('ERROR: ')[2], 400)}", help)
