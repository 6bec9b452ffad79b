"""An image's inputs: their fingerprint, the label that stores them, and what changed between two."""

import hashlib
import json
import re
from collections.abc import Collection, Mapping
from typing import NamedTuple, Self

from pinbot.core import formats
from pinbot.core.config.arguments import COMMIT
from pinbot.core.oci.manifest import Image
from pinbot.util.grouping import grouped
from pinbot.util.text import first_few, one_line

# A label travels on a command line. Past this size it lists folders instead of their files.
_LABEL_CHARACTERS = 40_000
_HASHED = "sha256:"  # starts a name in a label that stands for a path
_OF_BUILDER = "for a builder stage"
_DROPPED = "no longer an input"  # the file may well be there still
_MAY_HOLD_VARIABLES = formats.ARGUMENT_KEY.format(name=""), formats.BUILD_FLAGS_KEY
_BASE = formats.BASE_KEY.format(image="")
_PARENT = formats.PARENT_KEY.format(name="")


class PrivateInputs(NamedTuple):
    """The part of an image's inputs that a label must not give away."""

    settings: Mapping[str, str] = {}  # what to store in the place of those that have values from the environment
    paths: Collection[str] = frozenset()  # those that only a builder stage reads


_NOTHING = PrivateInputs()


def hash_of(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def fingerprint(settings: Mapping[str, str], files_hash: str) -> str:
    """Return the hash of an image's inputs. `settings` holds all but the files, under the keys of core/formats.py."""
    return hash_of([formats.FINGERPRINT_VERSION, settings, files_hash])


def inputs_label(settings: Mapping[str, str], files: Mapping[str, str], private: PrivateInputs = _NOTHING) -> str:
    """Return the JSON that stores an image's inputs in a label, so that a later run can say what changed."""
    depth = _deepest_level(files)
    while len(json.dumps(folded := _files_for_label(files, depth, private))) > _LABEL_CHARACTERS:
        depth -= 1
    document = {
        "version": formats.FINGERPRINT_VERSION,
        "settings": {**settings, **private.settings},
        "variables": "named",
        "depth": depth,
        "files": folded,
    }
    return json.dumps(document, sort_keys=True, separators=(",", ":"))


def stored_settings(label: str) -> dict[str, str]:
    """Return the settings in an inputs label, or none if it cannot be read."""
    return stored.settings if (stored := _Stored.parse(label)) else {}


def stored_files(label: str) -> dict[str, str]:
    """Return the short hash of each file or folder in an inputs label, or none if it cannot be read."""
    return stored.files if (stored := _Stored.parse(label)) else {}


def changes(
    label: str,
    settings: Mapping[str, str],
    files: Mapping[str, str],
    sources: Mapping[str, str] | None = None,
    private: PrivateInputs = _NOTHING,
) -> list[str]:
    """Return, in words, how the inputs differ from those that a label stores.

    `sources` says where the settings that come from data files are written.
    """
    stored = _Stored.parse(label)
    if not stored:
        return ["its stored inputs cannot be read"]
    shown = {**settings, **private.settings}
    reasons = [
        _describe_change(name, stored, shown.get(name), (sources or {}).get(name, ""))
        for name in sorted({*stored.settings, *settings})
        if stored.settings.get(name) not in (settings.get(name), shown.get(name))
    ]
    depth = stored.depth if any(path.endswith("/") for path in stored.files) else _deepest_level(files)
    new, public = _fold(files, depth), _public_names(files, depth, private)
    known = {_hashed_name(path): path for path in new}
    old = {known.get(name, name): content for name, content in stored.files.items()}
    for verb, paths in (
        ("changed", [path for path in new if path in old and old[path] != new[path]]),
        ("added", [path for path in new if path not in old]),
        (_DROPPED, [path for path in old if path not in new]),
    ):
        unknown = [path for path in paths if path.startswith(_HASHED) and path not in new]
        of_builder = {path for path in paths if path in new and path not in public}
        if of_image := set(paths) - of_builder - set(unknown):
            said = ("are no longer inputs" if len(of_image) > 1 else f"is {verb}") if verb == _DROPPED else verb
            reasons.append(f"{first_few_paths(sorted(of_image))} {said}")
        if of_builder or unknown:
            reasons.append(f"{first_few_paths(sorted(of_builder)) or 'files'} {verb} {_OF_BUILDER}")
    return reasons


def without_builder_paths(reason: str) -> str:
    """Return a reason from `changes` as it may be stored beside the image."""
    return re.sub(rf"^.* (?=(changed|added|{_DROPPED}) {_OF_BUILDER})", "files ", reason)


def first_few_paths(paths: list[str], most: int = 5) -> str:
    """Return the first few paths, with control characters and bytes that are not UTF-8 written as escapes."""
    escaped = "".join(each if each.isprintable() else ascii(each)[1:-1] for each in first_few(paths, most))
    return escaped.replace("\\udc", "\\x")


class _Stored(NamedTuple):
    settings: dict[str, str]
    files: dict[str, str]
    depth: int
    names_variables: bool  # a label from before this field holds their values

    @classmethod
    def parse(cls, label: str) -> Self | None:
        """Parse an inputs label, or return None if it cannot be read."""
        try:
            document = json.loads(label)
            settings = {name: str(value) for name, value in document["settings"].items()}
            return cls(settings, {**document["files"]}, int(document["depth"]), "variables" in document)
        except (ValueError, KeyError, TypeError, AttributeError, OverflowError, RecursionError):
            return None


def _describe_change(name: str, stored: _Stored, new: str | None, source: str) -> str:
    old = stored.settings.get(name)
    if old is None or new is None:
        change = "added" if old is None else "removed"
    elif new.startswith("sha256:"):
        change = "changed"
    elif name.startswith(_MAY_HOLD_VARIABLES) and not stored.names_variables:
        change = f"changed to '{one_line(new, 60)}'"
    else:
        change = f"changed from '{one_line(old, 60)}' to '{one_line(new, 60)}'"
    change = change.replace(COMMIT, "{commit}")
    return f"{name} {change} ({one_line(source)})" if source else f"{name} {change}"


def _deepest_level(files: Mapping[str, str]) -> int:
    return max((path.count("/") + 1 for path in files), default=0)


def _files_for_label(files: Mapping[str, str], depth: int, private: PrivateInputs) -> dict[str, str]:
    """Return files' hashes, by folder below `depth`. A name that only a builder stage reads is hashed too."""
    public = _public_names(files, depth, private)
    return {name if name in public else _hashed_name(name): content for name, content in _fold(files, depth).items()}


def _public_names(files: Mapping[str, str], depth: int, private: PrivateInputs) -> set[str]:
    """Return the files, or folders at `depth`, that a label may name: not those that only a builder stage reads."""
    return {_folded_name(path, depth) for path in files if path not in private.paths}


def _hashed_name(name: str) -> str:
    return _HASHED + hash_of(name)[:16] + ("/" if name.endswith("/") else "")


def _folded_name(path: str, depth: int) -> str:
    """Return a path, or its folder at `depth` if it lies deeper."""
    parts = path.split("/")
    return path if len(parts) <= depth else ("/".join(parts[:depth]) or ".") + "/"


def _fold(files: Mapping[str, str], depth: int) -> dict[str, str]:
    """Return short hashes of the files, with those deeper than `depth` taken together by folder."""
    groups = grouped((_folded_name(path, depth), (path, content)) for path, content in sorted(files.items()))
    return {name: hash_of(members)[:16] for name, members in groups.items()}


def own_settings(settings: Mapping[str, str]) -> dict[str, str]:
    """Return the settings without the digests of base images and parents, which move with no commit."""
    return {key: value for key, value in settings.items() if not key.startswith((_BASE, _PARENT))}


def own_hash(settings: Mapping[str, str], files_hash: str) -> str:
    """Return the hash of an image's inputs, less the digests of its base images and parents."""
    return hash_of([own_settings(settings), files_hash])


def stored_digests(image: Image) -> dict[str, str] | None:
    """Return the settings for the base images and parents that an image was built on. None if it stores none."""
    settings = stored_settings(image.label(formats.INPUTS_LABEL))
    return {key: value for key, value in settings.items() if key.startswith((_BASE, _PARENT))} if settings else None


def stored_bases(image: Image | None) -> set[str]:
    """Return the base images that an image was built on, as its Dockerfile named them."""
    digests = stored_digests(image) if image else None
    return {key.removeprefix(_BASE) for key in digests or () if key.startswith(_BASE)}


def expected_fingerprint(settings: Mapping[str, str], files_hash: str, built_on: Mapping[str, str]) -> str:
    """Return the fingerprint of a tree's own inputs on the base images and parents whose digests `built_on` holds."""
    return fingerprint({**own_settings(settings), **built_on}, files_hash)


def is_built_from(
    image: Image | None, settings: Mapping[str, str], files_hash: str, built_on: Mapping[str, str] | None = None
) -> bool:
    """Return whether an image is that of a tree with these inputs. Every command takes its answer from here.

    It must stand on the digests in `built_on`. Without that, those of the day on which it was built will do.
    """
    if not image:
        return False
    digests = (stored_digests(image) or {}) if built_on is None else built_on
    return image.fingerprint == expected_fingerprint(settings, files_hash, digests)
