"""What the readers of all package managers share."""

import re
from collections.abc import Iterable

from pinbot.core.contents.table import FOLDER, FileTable


def content_of(table: FileTable, path: str) -> bytes:
    """Return a record's content, which is empty for a missing file. Raise ValueError if the table did not keep it."""
    entry = table.get(path)
    if entry and entry.size and not entry.record:
        raise ValueError(f"{path} is too large, or a link to an unusual place")
    return table.read(path)


def text_of(table: FileTable, path: str) -> str:
    """Return a record's text, decoded as the table's paths are."""
    return content_of(table, path).decode("utf-8-sig", "surrogateescape").replace("\r\n", "\n")


def paragraphs(text: str) -> list[str]:
    return [paragraph for paragraph in text.split("\n\n") if paragraph.strip()]


def fields_of(paragraph: str) -> dict[str, str]:
    """Return the first line of each `Name: value` field that has a value."""
    return {name: value.strip() for name, value in re.findall(r"^([\w-]+):[ \t]*(\S.*)", paragraph, re.MULTILINE)}


def installed(table: FileTable, hashes: Iterable[tuple[str, str]], records: Iterable[str] = ()) -> dict[str, str]:
    """Return a `Package.files` from recorded paths with their hashes, and the paths of the package's own records."""
    found = {table.locate(path): "" for path in records}
    found |= {table.locate(path): recorded for path, recorded in hashes}
    return {path: recorded for path, recorded in found.items() if path and table.entries[path].kind != FOLDER}
