"""Documents that are kept as files in .git/pinbot/, where there is no registry to keep them."""

from __future__ import annotations

import json
from pathlib import Path
from typing import TypeVar

from pinbot.core.formats import Document
from pinbot.project.location import write_atomically

D = TypeVar("D", bound=Document)


class DocumentFolder:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def names(self) -> list[str]:
        return [file.name for file in self._folder.glob("*")]

    def read(self, name: str, kind: type[D]) -> D | None:
        try:
            return decode((self._folder / name).read_bytes(), kind)
        except FileNotFoundError:
            return None

    def write(self, name: str, document: Document) -> None:
        write_atomically(str(self._folder / name), encode(document))


def encode(document: Document) -> bytes:
    return json.dumps(document.to_json(), sort_keys=True).encode()


def decode(data: bytes, kind: type[D]) -> D | None:
    """None for what is not such a document, which proves nothing."""
    try:
        return kind.from_json(json.loads(data))
    except (ValueError, KeyError, TypeError, RecursionError):
        return None
