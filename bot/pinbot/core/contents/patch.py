"""The one layer that turns an image's files into those that are wanted."""

import posixpath
import re
import tarfile
from collections.abc import Iterator, Mapping

from pinbot.core.contents.differences import is_same
from pinbot.core.contents.layer import WHITEOUT
from pinbot.core.contents.table import DEVICES, FILE, FOLDER, Entry, FileTable
from pinbot.util.grouping import grouped

Entries = Mapping[str, Entry]  # by path, as in a FileTable

_COMPILED = re.compile(r"(.*)/__pycache__/([^/]+?)\.[^./]+(?:\.opt-\d)?\.pyc|(.*)/([^/]+)\.pyc")


def patch(old: Entries, wanted: Entries) -> dict[str, Entry]:
    """Return the entries of the layer, whiteouts and folders included. It is empty if only times differ.

    A path that is wanted must have its folder wanted too.
    """
    old_links, links = _hard_links(old), _hard_links(wanted)
    written = {path for path in wanted if not is_same(old.get(path), wanted[path])}
    written |= {path for path in wanted.keys() & (links.keys() | old_links) if links.get(path) != old_links.get(path)}
    sources = _sources(wanted)
    while True:  # a link reaches only its own layer's files, and Python compares a .pyc's time with its source's
        more = {mate for group in {links[path] for path in written & links.keys()} for mate in group}
        for compiled, source in sources.items():
            result = [(wanted if path in written else old)[path] for path in (compiled, source)]
            if _is_valid(*result) != _is_valid(wanted[compiled], wanted[source]):
                more |= {compiled, source}
        if more <= written:
            break
        written |= more
    layer = {path: wanted[path] for path in written}
    for folder, name in map(posixpath.split, old.keys() - wanted.keys()):
        if folder == "/" or (folder in wanted and wanted[folder].kind == FOLDER):
            layer[posixpath.join(folder, WHITEOUT + name)] = Entry(FILE, 0)
    for path in list(layer):  # or the engine would make up each folder's owner and mode
        while (path := path.rpartition("/")[0]) and path not in layer:
            layer[path] = wanted[path]
    return {path: layer[path] for path in sorted(layer, key=lambda path: path.split("/")) if path != "/"}


def headers(layer: Entries) -> Iterator[tuple[tarfile.TarInfo, Entry]]:
    """Yield each entry with its tar header, whose size is that of the content to follow."""
    first_paths: dict[Entry, str] = {}
    for path, entry in layer.items():
        header = tarfile.TarInfo(path[1:])
        header.type = entry.kind.encode()
        header.mode, header.uid, header.gid, header.mtime = entry.mode, entry.uid, entry.gid, max(entry.mtime, 0)
        header.pax_headers = {f"SCHILY.xattr.{name}": value for name, value in entry.xattrs}
        if entry.inode and first_paths.setdefault(entry, path) != path:
            header.type, header.linkname = tarfile.LNKTYPE, first_paths[entry][1:]
        elif entry.kind in DEVICES:
            header.devmajor, header.devminor = map(int, entry.target.split(":"))
        else:
            header.linkname, header.size = entry.target, entry.size
        yield header, entry


def _hard_links(entries: Entries) -> dict[str, frozenset[str]]:
    """Return, for each path of a file that has several, all of them."""
    groups = grouped((entry, path) for path, entry in entries.items() if entry.inode)
    return {path: group for group in map(frozenset, groups.values()) if len(group) > 1 for path in group}


def _sources(entries: Entries) -> dict[str, str]:
    """Return the path of each .pyc's source, if that is there. Like Python, it follows a symlink."""
    table, found = FileTable(entries), {}
    for path in entries:
        parts = _COMPILED.fullmatch(path) if path.endswith(".pyc") else None
        if parts and (source := table.resolve(f"{parts[1] or parts[3] or ''}/{parts[2] or parts[4]}.py")):
            found[path] = source
    return found


def _is_valid(compiled: Entry, source: Entry) -> bool:
    return compiled.source_time == max(source.mtime, 0) % 2**32
