"""One build context of an image: its folder, its ignore file, and what the Dockerfile reaches in it."""

from __future__ import annotations

import os
from collections.abc import Sequence

from pinbot.core.inputs.context import Selection, select
from pinbot.core.inputs.ignore import parse_ignore_file
from pinbot.core.inputs.needs import ContextPath
from pinbot.core.inputs.tree import FOLDER, SUBMODULE, Resolved, folders_above
from pinbot.errors import Place, Refusal
from pinbot.project.snapshot import Snapshot
from pinbot.util.text import one_line


class Context:
    def __init__(self, snapshot: Snapshot, folder: str, sources: Sequence[ContextPath], own_ignore_file: str) -> None:
        """`own_ignore_file` is the Dockerfile's, which if it exists replaces the context's."""
        self._snapshot = snapshot
        self.folder = locate(snapshot, ".", folder).path
        own = self._find_file(".", own_ignore_file) if own_ignore_file else []
        self.has_own_rules = bool(own)
        self.ignore_files = own or self._find_file(self.folder, ".dockerignore")  # any links, and then the file
        self.rules = snapshot.read(self.ignore_files[-1]) or b"" if self.ignore_files else b""

        submodule = submodule_holding(snapshot, self.folder)
        if submodule:
            self.selection = Selection({submodule} if sources else set(), rules_count=True, is_whole=True)
        else:
            ignore = parse_ignore_file(self.rules)
            if ignore.malformed and sources:
                raise Refusal(
                    f"BuildKit cannot read the rule '{one_line(ignore.malformed)}'",
                    "separate folders with '/', and write a range from low to high",
                    Place(self.ignore_files[-1]),
                )
            self.selection = select(snapshot.tree, self.folder, sources, ignore)

    def identities(self) -> dict[str, str]:
        """By path, a text that changes whenever what the build gets does."""
        paths = self.selection.files | set(self.ignore_files if self.selection.rules_count else ())
        return self._snapshot.checked_out(paths) | dict.fromkeys(self.selection.empty_folders, FOLDER)

    def _find_file(self, root: str, path: str) -> list[str]:
        found = locate(self._snapshot, root, path)
        return [*found.links, found.path] if is_file(self._snapshot, found.path) else []


def locate(snapshot: Snapshot, root: str, path: str) -> Resolved:
    return snapshot.tree.resolve(root, path, lambda link: os.fsdecode(snapshot.read(link) or b""))


def is_file(snapshot: Snapshot, path: str) -> bool:
    return path in snapshot.tree.files and snapshot.tree.mode(path) != SUBMODULE


def submodule_holding(snapshot: Snapshot, path: str) -> str | None:
    return next((each for each in {path, *folders_above([path])} if snapshot.tree.mode(each) == SUBMODULE), None)
