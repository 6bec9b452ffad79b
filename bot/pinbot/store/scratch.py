"""Holds the bytes of some of an image's files in a folder, and writes layers from them."""

import contextlib
import hashlib
import tarfile
from collections.abc import Iterable
from pathlib import Path
from typing import IO

from pinbot.core.contents.archive import Archive, Stream
from pinbot.core.contents.layer import Layer, split_time
from pinbot.core.contents.patch import Entries, headers
from pinbot.core.contents.table import Entry
from pinbot.errors import Refusal
from pinbot.util.text import one_line


class Scratch:
    """`FileTables.collect` fills it with the content of these entries, from one image or several."""

    def __init__(self, folder: Path, entries: Iterable[Entry]) -> None:
        self._folder = folder
        self.missing = {_name(entry): entry.size for entry in entries if entry.size}

    def needs(self, layer: Layer) -> bool:
        return any(_name(entry) in self.missing for folder in layer.folders.values() for entry in folder.values())

    def take_from(self, pieces: Iterable[bytes], length: int) -> None:
        """Keep the missing files that a layer's blob holds. Each is known by its hash, whatever its path."""
        sizes, draft = set(self.missing.values()), self._folder / "draft"
        for path, header, content in Archive(pieces, length):
            if header.size not in sizes:
                continue
            stream = Stream(content)
            head = stream.read(min(header.size, 16))
            timeless, source_time = split_time(path, head)
            running = hashlib.sha256(timeless)
            with draft.open("wb") as file:
                file.write(head)
                for piece in stream.pieces(header.size):
                    running.update(piece)
                    file.write(piece)
            name = _name(Entry("", hash=running.hexdigest(), source_time=source_time))
            if name in self.missing:
                draft.rename(self._folder / name)
                del self.missing[name]
                if not self.missing:
                    return

    def write_layer(self, layer: Entries, output: IO[bytes]) -> None:
        """Write what `patch` returned as a plain tar. The same entries give the same bytes."""
        with tarfile.open(fileobj=output, mode="w|", format=tarfile.PAX_FORMAT, encoding="utf-8") as tar:
            for header, entry in headers(layer):
                if _name(entry) in self.missing:
                    raise Refusal(f"no layer holds the content of /{one_line(header.name)}", "try again")
                with (self._folder / _name(entry)).open("rb") if header.size else contextlib.nullcontext() as content:
                    tar.addfile(header, content)


def _name(entry: Entry) -> str:
    return f"{entry.hash}-{entry.source_time}"
