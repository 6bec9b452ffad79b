"""Keeps layers' tables on this machine. Whatever goes wrong with them, the layer is only read again."""

import base64
import contextlib
import gzip
import hashlib
import json
import os
import tempfile
import zlib
from pathlib import Path
from typing import Any

from pinbot import __version__
from pinbot.core import contents, formats
from pinbot.core.contents.layer import Layer
from pinbot.core.contents.table import Elf, Entry
from pinbot.core.oci.manifest import hex_of
from pinbot.util import limits


class TableCache:
    def __init__(self) -> None:
        places = os.environ.get("XDG_CACHE_HOME", ""), os.path.expanduser("~/.cache"), os.devnull
        self._folder = Path(next(filter(os.path.isabs, places)), formats.TABLES_FOLDER)
        # The readers' own code is in each name, so no change of what they keep can meet an older table.
        code = sorted(file.read_bytes() for file in Path(contents.__path__[0]).glob("*.py"))
        self._readers = hashlib.sha256(b"".join([__version__.encode(), *code])).hexdigest()

    def read(self, diff_id: str) -> Layer | None:
        path = self._path(diff_id)
        with contextlib.suppress(OSError, EOFError, zlib.error, ValueError, TypeError), gzip.open(path) as file:
            stored_id, whiteouts = _tuples(json.loads(file.readline()))
            layer = Layer(stored_id, whiteouts=list(whiteouts))
            for folder, entries in map(json.loads, file):
                layer.folders[folder] = {name: _decode(*fields) for name, fields in entries.items()}
            with contextlib.suppress(OSError):
                os.utime(path)  # those that were used last are kept longest
            return layer if layer.diff_id == diff_id else None
        return None

    def write(self, layer: Layer) -> None:
        """Store a table under the digest that was computed from its layer's bytes."""
        with contextlib.suppress(OSError):
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with tempfile.NamedTemporaryFile(dir=self._folder) as draft:
                with gzip.open(draft.name, "wt", compresslevel=1) as file:
                    for line in [(layer.diff_id, layer.whiteouts), *layer.folders.items()]:
                        print(json.dumps(line, default=lambda record: base64.b64encode(record).decode()), file=file)
                os.replace(draft.name, self._path(layer.diff_id))  # closing the draft then finds nothing to delete

    def add_name(self, blob_digest: str, diff_id: str) -> None:
        """Remember which layer a compressed blob holds."""
        with contextlib.suppress(OSError):
            self._path(blob_digest).symlink_to(self._path(diff_id).name)

    def diff_id_of(self, blob_digest: str) -> str:
        """Return the layer that a blob is known to hold, or "" if it was never read."""
        path = self._path(blob_digest)
        return f"sha256:{os.path.realpath(path)[-64:]}" if os.path.exists(path) else ""

    def trim(self) -> None:
        """Delete the tables that were used longest ago, until the rest fit the limit."""
        with contextlib.suppress(OSError):
            files = [(file.lstat(), file) for file in self._folder.iterdir()]
            total = 0
            for about, file in sorted(files, key=lambda pair: -pair[0].st_mtime):
                total += max(about.st_size, limits.TABLE_CACHE_BYTES // limits.TABLE_CACHE_FILES)
                if total > limits.TABLE_CACHE_BYTES:
                    file.unlink(missing_ok=True)

    def _path(self, digest: str) -> Path:
        return self._folder / formats.TABLE_FILE.format(readers=self._readers, digest=hex_of(digest))


def _decode(*fields: Any) -> Entry:
    *plain, xattrs, elf, record = fields
    return Entry._make([*plain, _tuples(xattrs), elf and Elf(*_tuples(elf)), base64.b64decode(record)])


def _tuples(value: Any) -> Any:
    return tuple(map(_tuples, value)) if isinstance(value, list) else value
