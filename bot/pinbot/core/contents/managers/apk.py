"""Alpine's and Wolfi's packages."""

import posixpath
from collections.abc import Iterator

from pinbot.core.contents.managers.reading import fields_of, installed, paragraphs, text_of
from pinbot.core.contents.table import APK, FileTable, Package


def find(table: FileTable) -> list[str]:
    return [path for path in ("/lib/apk/db/installed", "/usr/lib/apk/db/installed") if table.get(path)][:1]


def read(table: FileTable, path: str) -> Iterator[Package]:
    for paragraph in paragraphs(text_of(table, path)):
        hashes, folder, file = {}, "", ""
        for line in paragraph.splitlines():
            letter, _, value = line.partition(":")
            if letter == "F":
                folder = value
            elif letter == "R":
                file = posixpath.join("/", folder, value)
                hashes[file] = ""
            elif letter == "Z":
                hashes[file] = f"{value[:2]}:{value[2:]}"  # "Q1" is SHA-1, in Base64
        fields = fields_of(paragraph)
        files = installed(table, hashes.items())
        yield Package(APK, fields["P"], fields["V"], files=files, requires=tuple(fields.get("D", "").split()))
