"""An image's inputs: their fingerprint, the label that stores them, and what changed between two."""

from __future__ import annotations

import hashlib
import json
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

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
    depth = max((path.count("/") + 1 for path in files), default=0)
    while len(json.dumps(folded := _fold(files, depth))) > _LABEL_CHARACTERS:
        depth -= 1
    document = {"version": formats.FINGERPRINT_VERSION, "settings": settings, "depth": depth, "files": folded}
    return json.dumps(document, sort_keys=True, separators=(",", ":"))


def changes(label: str, settings: Mapping[str, str], files: Mapping[str, str]) -> list[str]:
    """In words, how the inputs differ from those that a label stores."""
    try:
        stored: dict[str, Any] = json.loads(label)
        old_settings, old_files, depth = dict(stored["settings"]), dict(stored["files"]), int(stored["depth"])
    except (ValueError, KeyError, TypeError):
        return ["its stored inputs cannot be read"]
    reasons = [
        _setting_change(name, old_settings.get(name), settings.get(name))
        for name in sorted({*old_settings, *settings})
        if old_settings.get(name) != settings.get(name)
    ]
    is_folded = any(path.endswith("/") for path in old_files)
    new_files = _fold(files, depth if is_folded else max((path.count("/") + 1 for path in files), default=0))
    for verb, paths in (
        ("changed", [path for path in new_files if old_files.get(path) not in (None, new_files[path])]),
        ("added", [path for path in new_files if path not in old_files]),
        ("removed", [path for path in old_files if path not in new_files]),
    ):
        if paths:
            reasons.append(f"{some(sorted(paths), 5)} {verb}")
    return reasons


def _setting_change(name: str, old: str | None, new: str | None) -> str:
    if old is None or new is None:
        return f"{name} {'added' if old is None else 'removed'}"
    if new.startswith("sha256:"):
        return f"{name} changed"
    return f"{name} changed from '{one_line(str(old), 60)}' to '{one_line(new, 60)}'"


def _fold(files: Mapping[str, str], depth: int) -> dict[str, str]:
    """Short hashes of the files, with those deeper than `depth` taken together by folder."""
    groups: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for path, content in sorted(files.items()):
        parts = path.split("/")
        groups[path if len(parts) <= depth else ("/".join(parts[:depth]) or ".") + "/"].append((path, content))
    return {name: hash_of(members)[:16] for name, members in groups.items()}
