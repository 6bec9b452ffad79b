"""Seeded trees of files, as tar members. Names are few, so two trees have every kind of path in the other's place."""

import random
import tarfile

from support.images.members import file, folder, hard_link, symlink

_NAMES = "a", "b", "c d", "é" * 60
_XATTRS = [{"SCHILY.xattr.user.a": "\udcff="}, {"SCHILY.xattr.security.capability": "\1\0\0\2\0\x20" + "\0" * 14}]
_PYC = b"\xa7\r\r\n\0\0\0\0"


def tree(seed, root, time):
    """Trees of one seed differ by `time` alone, but for one path in four."""
    members, files, pending = [folder(root)], [], [root]
    while pending:
        above = pending.pop(0)
        for path in (f"{above}/{name}" for name in _NAMES):
            changes = random.Random(f"{seed} {path} {time}").random() < 0.25
            pick = random.Random(f"{seed} {path} {changes and time}").choice
            vary = random.Random(f"{seed} {path} {time}").choice
            fields = {"uid": vary([0] * 9 + [70_000]), "gid": vary([0] * 9 + [5]), "mtime": time}
            plain = fields | {"mode": vary([0o755] * 9 + [0o2750])}
            plain["pax_headers"] = vary([{}] * 8 + _XATTRS)
            kind = pick(["folder", "folder", "folder", "file", "file", "link", "link", "symlink", "special", "py", ""])
            if kind == "folder" and path.count("/") < 3:
                members.append(folder(path, **plain))
                pending.append(path)
            elif kind == "link" and files:
                target, shared = files[-1]
                members.append(hard_link(path, target, **shared))
            elif kind in ("file", "link"):
                members.append(file(path, pick([b"", b"one", b"two"]), **plain))
                files.append((path, plain))
            elif kind == "symlink":
                members.append(symlink(path, pick(["a", "../b"]), **fields))
            elif kind == "special":
                type = pick([tarfile.FIFOTYPE, tarfile.CHRTYPE, tarfile.BLKTYPE])
                members.append(file(path, type=type, devmajor=1, devminor=pick([3, 5]), **fields))
            elif kind == "py":
                compiled_at = vary([time, time, time, 1]).to_bytes(4, "little")
                members += [
                    folder(path),
                    file(f"{path}/m.py", vary([b"x=1", b"x=1", b"x=2"]), mtime=time),
                    folder(f"{path}/__pycache__"),
                    file(f"{path}/__pycache__/m.cpython-311.pyc", _PYC + compiled_at + vary([b"code", b"cod2"])),
                ]
    return members
