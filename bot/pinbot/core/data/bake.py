"""A call of `docker buildx bake --print`, and the repository's files that it gets. bake alone interprets them."""

import posixpath
import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from pinbot.core.data.document import SMALLER_HELP, DataError, Value
from pinbot.errors import Place
from pinbot.util import limits

COMPOSE_ENDINGS = (".yml", ".yaml")
ENDINGS = (".hcl", ".json", *COMPOSE_ENDINGS)

_FILE_FUNCTION = re.compile(rb"(?m)^(?![ \t]*+(?:#|//)).*?\b(file\w{0,20}|templatefile|abspath|pathexpand)\((?!s\))")

Printed = dict[str, Any]  # what bake prints: each "group" and "target", by name


class BakeCall(NamedTuple):
    files: tuple[str, ...]  # from the repository's root
    targets: tuple[str, ...]
    env: tuple[tuple[str, str], ...] = ()

    @property
    def folder(self) -> str:
        """Where bake runs, and paths start: beside a compose file, as for `docker compose`, and else in the root."""
        return posixpath.dirname(self.files[0]) if self.files[0].endswith(COMPOSE_ENDINGS) else ""


class Baker(NamedTuple):
    """What running bake on one tree takes, besides a reader of its files."""

    has: Callable[[str], bool]  # whether the tree has a file; an ignored one does not count
    run: Callable[[BakeCall, Mapping[str, bytes]], Printed]  # raises DataError


def files_for(call: BakeCall, read: Callable[[str], bytes], has: Callable[[str], bool]) -> dict[str, bytes]:
    """Return the files that bake is given: the call's, `.env`, and those that compose files name."""
    from pinbot.core.data.parsing import parse  # few projects need PyYAML loaded

    files: dict[str, bytes] = {}
    pending = [(path, call.folder) for path in call.files]  # each with the folder that its own paths start at
    variables = [posixpath.join(call.folder, ".env")]  # these may be missing
    for path, folder in pending:
        try:
            files[path] = data = read(path)
            if len(data) > limits.DATA_BYTES:
                raise DataError(f"is larger than {limits.DATA_BYTES // limits.MB} MB", SMALLER_HELP)
            is_compose = path.endswith(COMPOSE_ENDINGS) or path not in call.files
            if not is_compose and (use := _FILE_FUNCTION.search(data)):
                line = data.count(b"\n", 0, use.start()) + 1
                raise DataError(f"calls {use[1].decode()}()", "pass the value in 'bake_env', as {file:PATH}", line)
            for key, written in _named_files(parse("compose.yml", data) if is_compose else None):
                named = _inside(folder, key, written)
                if key in ("env_file", "label_file"):
                    variables.append(named)
                elif (item := (named, posixpath.dirname(named))) not in pending:
                    pending.append(item)
                    variables += [posixpath.join(item[1], ".env")] if key == "include" else []
        except DataError as error:
            raise DataError(f"{Place(path, error.line)} {error.problem}", error.help) from None
    try:
        return files | {path: read(path) for path in dict.fromkeys(variables) if has(path)}
    except DataError as error:
        raise DataError(f"its .env or env_file {error.problem}", error.help) from None


def _named_files(compose: Value) -> Iterator[tuple[str, Value]]:
    """Yield each key of a compose file that has bake open another file, with that file's path."""
    for include in _items(_get(compose, "include")):
        if _get(include, "project_directory"):
            raise DataError("has an include with a project_directory", "name both files in 'bake' instead")
        yield from (("include", path) for path in _items(_get(include, "path") or include))
        yield from (("env_file", path) for path in _items(_get(include, "env_file")))
    services = _get(compose, "services")
    for service in services.values() if isinstance(services, dict) else ():
        yield from (("extends", path) for path in _items(_get(_get(service, "extends"), "file")))
        for key in ("env_file", "label_file"):
            yield from ((key, _get(item, "path") or item) for item in _items(_get(service, key)))


def _inside(folder: str, key: str, written: Value) -> str:
    """Return a path from the repository's root. Refuse one that may lead elsewhere."""
    path = posixpath.normpath(posixpath.join(folder, str(written)))
    if not re.fullmatch(r"[\w .+/-]+", str(written)) or path.split("/")[0] in ("", "..", ".git"):
        problem = f"has the {key} {str(written)[:200]!r}, which is no plain path in the repository"
        raise DataError(problem, "commit the file, and name it by a relative path with no variable")
    return path


def _get(value: Value, key: str) -> Value:
    return value.get(key) if isinstance(value, dict) else None


def _items(value: Value) -> list[Value]:
    return value if isinstance(value, list) else [value] if value else []
