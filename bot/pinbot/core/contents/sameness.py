"""Which paths differ between two images, and whether the two have the same content."""

import re
from collections.abc import Sequence
from typing import Any

from pinbot.core.contents.table import FILE, Entry, FileTable
from pinbot.core.inputs.globs import Glob
from pinbot.core.oci.manifest import PlatformImage

# Files that differ after every build, and on which no program's behaviour depends.
LOGS_AND_CACHES = (
    r"/var/log/.+",
    r"/var/cache/apt/\w+\.bin",
    r"/var/cache/ldconfig/aux-cache",
    r"/var/cache/fontconfig/[^/]+",
    r"/root/\.cache/pip/.+",
    r".*/conda-meta/history",
)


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
