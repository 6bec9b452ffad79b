"""Layers, made in memory. The same files give the same bytes."""

import gzip
import hashlib
import io
import os
import tarfile
from functools import cache
from pathlib import Path, PurePosixPath

import zstandard

APPLETS = """
    [ arch ash awk base64 basename cat chmod chown cmp cp cut date dd diff dirname du echo env expr false find
    grep gzip head hostname id kill ln ls md5sum mkdir mktemp mv od printf ps pwd readlink realpath rm rmdir
    sed seq sh sha256sum sleep sort stat strings tail tar tee test timeout touch tr true uname uniq wc which
    whoami xargs yes
"""


def pack(files, links=None, folders=None):
    """A gzipped tar of `files` (path to bytes, or to bytes and mode), `links` and `folders` (to mode)."""
    files = {path.lstrip("/"): content for path, content in files.items()}
    links = links or {}
    parents = {str(parent) for path in [*files, *links] for parent in PurePosixPath(path).parents[:-1]}
    folders = {parent: 0o1777 if parent == "tmp" else 0o755 for parent in parents} | (folders or {})
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as tar:
        for path, mode in sorted(folders.items()):
            tar.addfile(_entry(path, type=tarfile.DIRTYPE, mode=mode))
        for path, content in files.items():
            data, mode = content if isinstance(content, tuple) else (content, 0o644)
            tar.addfile(_entry(path, size=len(data), mode=mode), io.BytesIO(data))
        for path, target in links.items():
            tar.addfile(_entry(path, type=tarfile.SYMTYPE, mode=0o777, linkname=target))
    return gzip.compress(buffer.getvalue(), compresslevel=1, mtime=0)


def _entry(path, **attributes):
    entry = tarfile.TarInfo(path)
    for name, value in attributes.items():
        setattr(entry, name, value)
    return entry


def busybox(architecture):
    return _busybox(Path(os.environ["RIG_BUSYBOX"], architecture))


@cache
def _busybox(binary):
    files = {
        "bin/busybox": (binary.read_bytes(), 0o755),
        "etc/passwd": b"root:x:0:0:root:/root:/bin/sh\n",
        "etc/group": b"root:x:0:\n",
    }
    links = {f"bin/{applet}": "busybox" for applet in APPLETS.split()} | {"usr/bin/env": "../../bin/busybox"}
    return pack(files, links, folders={"tmp": 0o1777, "root": 0o700})


def diff_id(blob):
    """The digest of a layer's uncompressed bytes, or of the blob itself where it is neither gzip nor zstd."""
    if blob.startswith(zstandard.FRAME_HEADER):
        blob = zstandard.decompress(blob)
    try:
        hashed = hashlib.file_digest(gzip.GzipFile(fileobj=io.BytesIO(blob)), "sha256")
    except gzip.BadGzipFile:
        hashed = hashlib.sha256(blob)
    return "sha256:" + hashed.hexdigest()
