"""Layers of exactly the members that a test names, in its order, however odd."""

import io
import tarfile


def file(path, data=b"", **fields):
    return _member(path, size=len(data), **fields), data


def folder(path, mode=0o755, **fields):
    return _member(path, type=tarfile.DIRTYPE, mode=mode, **fields), b""


def symlink(path, target, **fields):
    return _member(path, type=tarfile.SYMTYPE, linkname=target, **fields), b""


def hard_link(path, target, **fields):
    return _member(path, type=tarfile.LNKTYPE, linkname=target, **fields), b""


def tar(*members, format=tarfile.PAX_FORMAT):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w", format=format) as archive:
        for member, data in members:
            archive.addfile(member, io.BytesIO(data))
    return buffer.getvalue()


def _member(path, **fields):
    member = tarfile.TarInfo(path)
    for name, value in fields.items():
        setattr(member, name, value)
    return member
