"""Python's packages, whoever installed them.

An environment is the prefix above a `site-packages`, or any other folder with packages, as `pip --target` makes.
"""

import base64
import csv
import posixpath
import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from pinbot.core.contents.managers.reading import fields_of, installed, text_of
from pinbot.core.contents.table import PIP, FileTable, Package

_SITE = re.compile(r"(.*)/lib(?:64)?/(?:python|pypy)(\d\.\d+)?[^/]*/(?:site|dist)-packages")
_UV_CACHE = re.compile(r"/(archive|sdists|builds)-v\d+/")


def find(table: FileTable) -> list[str]:
    """Return the records of packages, less those that are vendored inside another or lie in an installer's cache."""
    records = sorted(path for path in table.entries if path.endswith((".dist-info", ".egg-info", ".egg/EGG-INFO")))
    homes = {_home(path) for path in records}

    def is_installed(home: str) -> bool:
        above = [str(folder) for folder in PurePosixPath(home).parents[:-1]]
        is_cached = _UV_CACHE.search(home) or any(f"{folder}/info/index.json" in table.entries for folder in above)
        is_vendored = not _SITE.fullmatch(home) and not homes.isdisjoint(above)
        return not is_cached and not is_vendored

    wanted = set(filter(is_installed, homes))
    return [path for path in records if _home(path) in wanted]


def read(table: FileTable, path: str) -> Iterator[Package]:
    metadata = next(filter(table.get, (f"{path}/METADATA", f"{path}/PKG-INFO")), path)  # an .egg-info may be a file
    header = text_of(table, metadata).partition("\n\n")[0]
    fields, site = fields_of(header), _SITE.fullmatch(_home(path))
    yield Package(
        PIP,
        re.sub(r"[-_.]+", "-", fields["Name"]).lower(),
        fields["Version"],
        environment=(site[1] or "/") if site else _home(path),
        files=installed(table, _files(table, path), [path, *table.walk(path.removesuffix("/EGG-INFO"))]),
        requires=tuple(re.findall(r"^Requires-Dist: *(.+)", header, re.MULTILINE)),
        python=(site[2] or "") if site else "",
    )


def _home(record: str) -> str:
    """Return the folder that a package is installed in."""
    return posixpath.dirname(record.removesuffix("/EGG-INFO"))


def _files(table: FileTable, record: str) -> Iterator[tuple[str, str]]:
    for path, recorded, *_ in filter(None, csv.reader(text_of(table, f"{record}/RECORD").splitlines())):
        algorithm, _, digest = recorded.partition("=")
        if digest and len(digest) != 64:  # Debian writes some in hex
            digest = base64.urlsafe_b64decode(digest + "==").hex()
        yield posixpath.normpath(posixpath.join(_home(record), path)), digest and f"{algorithm}:{digest}"
    for path in text_of(table, f"{record}/installed-files.txt").splitlines():
        yield posixpath.normpath(posixpath.join(record, path)), ""
