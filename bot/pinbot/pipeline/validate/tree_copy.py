"""The throw-away copy of the tree that a check runs in."""

from __future__ import annotations

import tarfile
import tempfile
from pathlib import Path

from pinbot.core.config.run_flags import OWN_FOLDER
from pinbot.services.git.export import Exporter, Missing
from pinbot.services.git.repository import Git

TREE, OUT = f"{OWN_FOLDER}/tree", f"{OWN_FOLDER}/out"


def pack(git: Git, tree_id: str, folder: Path, *, submodules: bool) -> tuple[Path, Missing]:
    """Write an archive to be unpacked at a container's root. Return its path, and what the checkout could not give.

    Without `submodules` it has only what git itself stores, so it is the same from every checkout.
    """
    packed = folder / "tree.tar"
    with tempfile.TemporaryDirectory(dir=folder) as scratch, tarfile.open(packed, "w") as archive:
        tree, out = Path(scratch, "tree"), Path(scratch, "out")
        exporter = Exporter(git, tree_id)
        missing = Missing([], [])
        if submodules:
            missing = exporter.write(exporter.files, tree, fetches_lfs=True)
        else:
            exporter.write_own_files(exporter.files, tree)
        out.mkdir()
        for source, target in ((tree, TREE), (out, OUT)):
            source.chmod(0o777)
            archive.add(source, target.lstrip("/"), filter=_for_anyone)
    return packed, missing


def _for_anyone(entry: tarfile.TarInfo) -> tarfile.TarInfo:
    """The image may run as any user."""
    entry.mode |= 0o666
    entry.uid = entry.gid = 0
    entry.uname = entry.gname = ""
    return entry
