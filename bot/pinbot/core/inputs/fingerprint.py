"""An image's inputs: their fingerprint, the label that stores them, and what changed between two."""

from __future__ import annotations

import hashlib
import json
from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from pinbot.core import formats
from pinbot.util.text import one_line, some

# A label travels on a command line. Past this size it lists folders instead of their files.
_LABEL_CHARACTERS = 40_000


def hash_of(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def fingerprint(settings: Mapping[str, str], files_hash: str) -> str:
    """`settings` holds every input but the files, under the keys of core/formats.py."""
    return hash_of([formats.FINGERPRINT_VERSION, settings, files_hash])


def inputs_label(settings: Mapping[str, str], files: Mapping[str, str]) -> str:
    depth = _depth(files)
    folded = _fold(files, depth)
    while len(json.dumps(folded)) > _LABEL_CHARACTERS:
        depth -= 1
        folded = _fold(files, depth)
    document = {"version": formats.FINGERPRINT_VERSION, "settings": settings, "depth": depth, "files": folded}
    return json.dumps(document, sort_keys=True, separators=(",", ":"))


def stored_settings(label: str) -> dict[str, str]:
    """Empty if the label cannot be read."""
    stored = _Stored.parse(label)
    return stored.settings if stored else {}


def stored_files(label: str) -> dict[str, str]:
    """A short hash for each path, or for each folder where there are many. Empty if the label cannot be read."""
    stored = _Stored.parse(label)
    return stored.files if stored else {}


def changes(
    label: str, settings: Mapping[str, str], files: Mapping[str, str], sources: Mapping[str, str] | None = None
) -> list[str]:
    """In words, how the inputs differ from those that a label stores.

    `sources` says where the settings that come from data files are written.
    """
    stored = _Stored.parse(label)
    if not stored:
        return ["its stored inputs cannot be read"]
    reasons = [
        _setting_change(name, stored.settings.get(name), settings.get(name), (sources or {}).get(name, ""))
        for name in sorted({*stored.settings, *settings})
        if stored.settings.get(name) != settings.get(name)
    ]
    is_folded = any(path.endswith("/") for path in stored.files)
    old, new = stored.files, _fold(files, stored.depth if is_folded else _depth(files))
    for verb, paths in (
        ("changed", [path for path in new if path in old and old[path] != new[path]]),
        ("added", [path for path in new if path not in old]),
        ("removed", [path for path in old if path not in new]),
    ):
        if paths:
            reasons.append(f"{some([printable(path) for path in sorted(paths)], 5)} {verb}")
    return reasons


def printable(path: str) -> str:
    """With control characters, and bytes that are not UTF-8, written as escapes."""
    escaped = "".join(each if each.isprintable() else ascii(each)[1:-1] for each in path)
    return escaped.replace("\\udc", "\\x")


class _Stored(NamedTuple):
    settings: dict[str, str]
    files: dict[str, str]
    depth: int

    @classmethod
    def parse(cls, label: str) -> _Stored | None:
        try:
            document = json.loads(label)
            settings = {name: str(value) for name, value in document["settings"].items()}
            return cls(settings, {**document["files"]}, int(document["depth"]))
        except (ValueError, KeyError, TypeError, AttributeError, OverflowError, RecursionError):
            return None


def _setting_change(name: str, old: str | None, new: str | None, source: str) -> str:
    if old is None or new is None:
        change = "added" if old is None else "removed"
    elif new.startswith("sha256:"):
        change = "changed"
    else:
        change = f"changed from '{one_line(old, 60)}' to '{one_line(new, 60)}'"
    return f"{name} {change} ({one_line(source)})" if source else f"{name} {change}"


def _depth(files: Mapping[str, str]) -> int:
    return max((path.count("/") + 1 for path in files), default=0)


def _fold(files: Mapping[str, str], depth: int) -> dict[str, str]:
    """Short hashes of the files, with those deeper than `depth` taken together by folder."""
    groups: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for path, content in sorted(files.items()):
        parts = path.split("/")
        groups[path if len(parts) <= depth else ("/".join(parts[:depth]) or ".") + "/"].append((path, content))
    return {name: hash_of(members)[:16] for name, members in groups.items()}
