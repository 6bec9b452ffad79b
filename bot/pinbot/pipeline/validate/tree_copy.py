"""The throw-away copy of the tree that a check runs in."""

from __future__ import annotations

import tarfile
import tempfile
from pathlib import Path

from pinbot.core.config.run_flags import OWN_FOLDER
from pinbot.report import progress
from pinbot.services.git.export import Exporter
from pinbot.services.git.repository import Git
from pinbot.util.text import some

TREE, OUT = f"{OWN_FOLDER}/tree", f"{OWN_FOLDER}/out"


def pack(git: Git, tree_id: str, folder: Path) -> Path:
    """Write an archive into a folder, to be unpacked at a container's root."""
    packed = folder / "tree.tar"
    with tempfile.TemporaryDirectory(dir=folder) as scratch, tarfile.open(packed, "w") as archive:
        tree, out = Path(scratch, "tree"), Path(scratch, "out")
        exporter = Exporter(git, tree_id)
        absent, pointers = exporter.write(exporter.files, tree)
        if absent:
            progress.warn(f"checks run without the submodules that are not checked out: {some(absent)}")
        if pointers:
            progress.warn(f"checks get pointers for the Git LFS files that were not fetched: {some(pointers)}")
        out.mkdir()
        for source, target in ((tree, TREE), (out, OUT)):
            source.chmod(0o777)
            archive.add(source, target.lstrip("/"), filter=_for_anyone)
    return packed


def _for_anyone(entry: tarfile.TarInfo) -> tarfile.TarInfo:
    """The image may run as any user."""
    entry.mode |= 0o666
    entry.uid = entry.gid = 0
    entry.uname = entry.gname = ""
    return entry
