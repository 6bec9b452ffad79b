"""The packages of conda, mamba and pixi. An environment is any folder with a `conda-meta`."""

import json
import re
from collections.abc import Iterator

from pinbot.core.contents.managers.reading import installed, text_of
from pinbot.core.contents.table import CONDA, FileTable, Package


def find(table: FileTable) -> list[str]:
    return sorted(filter(re.compile(r"/conda-meta/[^/]+-[^/-]+-[^/-]+\.json\Z").search, table.entries))


def read(table: FileTable, path: str) -> Iterator[Package]:
    prefix = path.rpartition("/conda-meta/")[0]
    match json.loads(text_of(table, path)):
        case {"name": str(name), "version": str(version), "build": str(build)} as record if name and version:
            hashes = dict.fromkeys(record.get("files") or [], "")
            listed = dict(record.get("paths_data") or {}).get("paths", [])
            hashes |= {file["_path"]: f"sha256:{file['sha256']}" for file in map(dict, listed) if file.get("sha256")}
            files = installed(table, ((f"{prefix}/{file}", sha256) for file, sha256 in hashes.items()), [path])
            yield Package(CONDA, name, version, prefix or "/", build, files, tuple(map(str, record.get("depends", []))))
        case _:
            raise ValueError("it lacks a name, version or build")
