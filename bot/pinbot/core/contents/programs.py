"""The programs that a container of an image finds by name."""

import posixpath

from pinbot.core.contents.contents import Contents
from pinbot.core.contents.table import FILE, Entry

_DEFAULT_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"  # Docker's


def programs_on_path(contents: Contents) -> dict[str, str]:
    """Return the path of each program on the PATH, by name. The first folder that has a name wins."""
    files, image = contents.files, contents.image
    found: dict[str, str] = {}
    for folder in dict.fromkeys(image.env.get("PATH", _DEFAULT_PATH).split(":")):
        for path in files.children(posixpath.join(image.settings.get("WorkingDir") or "/", folder)):
            if is_program(files.get(path)):
                found.setdefault(posixpath.basename(path), path)
    return found


def is_program(entry: Entry | None) -> bool:
    return bool(entry and entry.kind == FILE and entry.mode & 0o111)
