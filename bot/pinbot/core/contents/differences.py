"""Whether two images have the same content, and how they differ besides their packages: config, programs and files."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any, TypedDict

from pinbot.core.config.fields import is_private
from pinbot.core.contents.table import FILE, FOLDER, Contents, Entry, FileTable, programs_on_path
from pinbot.core.inputs.globs import Glob
from pinbot.core.oci.manifest import PlatformImage
from pinbot.util.grouping import grouped
from pinbot.util.secrets import masked_log
from pinbot.util.text import one_line

# By instruction, the config's field. Those that matter most come first.
_FIELDS = {"USER": "User", "ENTRYPOINT": "Entrypoint", "CMD": "Cmd", "WORKDIR": "WorkingDir"}
_SECRET_WORD = re.compile("passw|secret|token(?!izer)", re.IGNORECASE)
_NAMES, _FOLDERS = 100, 5  # the most that are listed
_FOLDER_DEPTH = 3
# Files that differ after every build, and on which no program's behaviour depends.
LOGS_AND_CACHES = (
    r"/var/log/.+",
    r"/var/cache/apt/\w+\.bin",
    r"/var/cache/ldconfig/aux-cache",
    r"/var/cache/fontconfig/[^/]+",
    r"/root/\.cache/pip/.+",
    r".*/conda-meta/history",
)


class ConfigChange(TypedDict):
    name: str  # such as "USER" or "ENV PATH"
    old: str | None
    new: str | None


class Folder(TypedDict):
    path: str
    files: int
    bytes: int


class Differences(TypedDict):
    """As it is stored. Each list is cut short, and `counts` has the whole numbers, with that of the "files"."""

    config: list[ConfigChange]
    added_programs: list[str]
    removed_programs: list[str]
    folders: list[Folder]  # those with the most changed bytes that no package owns
    counts: dict[str, int]


def differences(old: Contents, new: Contents, volatile: Sequence[str]) -> Differences:
    """Return what has changed from one image to the next, with no value that may be a secret."""
    config = list(_config_changes(old.image, new.image))
    before, after = programs_on_path(old).keys(), programs_on_path(new).keys()
    added, removed = sorted(after - before), sorted(before - after)
    sizes = {}
    for path in changes_that_matter(old.files, new.files, volatile):
        entry = new.files.entries.get(path) or old.files.entries[path]
        if entry.kind != FOLDER and not old.owners_of(path) and not new.owners_of(path):
            sizes[path] = entry.size
    by_folder = grouped((_folder_of(path), size) for path, size in sizes.items())
    folders = [Folder(path=one_line(path), files=len(found), bytes=sum(found)) for path, found in by_folder.items()]
    return Differences(
        config=config[:_NAMES],
        added_programs=[one_line(name) for name in added[:_NAMES]],
        removed_programs=[one_line(name) for name in removed[:_NAMES]],
        folders=sorted(folders, key=lambda folder: -folder["bytes"])[:_FOLDERS],
        counts={
            "config": len(config),
            "added_programs": len(added),
            "removed_programs": len(removed),
            "files": len(sizes),
        },
    )


def _config_changes(old: PlatformImage, new: PlatformImage) -> Iterator[ConfigChange]:
    before, after = _instructions(old), _instructions(new)
    for name in dict.fromkeys([*_FIELDS, *sorted({*before, *after})]):
        values = [before.get(name), after.get(name)]
        if values[0] != values[1]:
            is_secret = any(value and _may_be_secret(name, value) for value in values)
            shown = [value and ("***" if is_secret else one_line(value, 1000)) for value in values]
            yield ConfigChange(name=one_line(name), old=shown[0], new=shown[1])


def _instructions(image: PlatformImage) -> dict[str, str]:
    """Return the values that an image's config sets, as a Dockerfile would write them."""
    values = {name: value for name, field in _FIELDS.items() if (value := image.settings.get(field))}
    written = {name: value if isinstance(value, str) else json.dumps(value) for name, value in values.items()}
    return written | {f"ENV {name}": value for name, value in image.env.items()}


def _may_be_secret(name: str, value: str) -> bool:
    """Return whether a value looks like a secret, has the name of one in or before it, or is one that the run knows."""
    words = re.sub(r"\W", "_", f"{name} {value}")
    return is_private(words, value, default="none") or bool(_SECRET_WORD.search(words)) or masked_log(value) != value


def _folder_of(path: str) -> str:
    return "/" + "/".join(path.split("/")[1:-1][:_FOLDER_DEPTH])


def changed_paths(old: FileTable, new: FileTable) -> list[str]:
    """Return, in order, the paths that were added, removed or changed. A time alone is no change."""
    before, after = old.entries, new.entries
    changed = [path for path, entry in after.items() if not is_same(before.get(path), entry)]
    return sorted([*changed, *before.keys() - after.keys()])


def changes_that_matter(old: FileTable, new: FileTable, volatile: Sequence[str]) -> list[str]:
    """Return the changed paths, less logs and caches, what the `volatile` globs match, and all below that."""
    globs = [Glob(pattern + below) for pattern in volatile for below in ("", "/**")]
    is_listed = re.compile("|".join(LOGS_AND_CACHES)).fullmatch
    return [
        path
        for path in changed_paths(old, new)
        if not (is_listed(path) and _differ_in_bytes_alone(old.entries.get(path), new.entries.get(path)))
        and not any(glob.matches(path) for glob in globs)
    ]


def settings_of(image: PlatformImage) -> dict[str, Any]:
    """Return what an image's config sets for its containers, less its labels."""
    return {key: value for key, value in image.settings.items() if value and key != "Labels"}


def is_same(old: Entry | None, new: Entry) -> bool:
    """Return whether two entries are equal, times and hard links aside."""
    if old is None or old == new:
        return old == new
    return old._replace(mtime=new.mtime, source_time=new.source_time, inode=new.inode) == new


def _differ_in_bytes_alone(old: Entry | None, new: Entry | None) -> bool:
    """Return whether a plain file came, went or was rewritten. A log's folder, link, owner or mode can matter."""
    sides = [entry for entry in (old, new) if entry]
    is_plain = all(entry.kind == FILE for entry in sides)
    return is_plain and len({(entry.mode, entry.uid, entry.gid, entry.xattrs) for entry in sides}) == 1
