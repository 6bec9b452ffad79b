"""The tree that images are built from and checked against."""

from __future__ import annotations

import os
from collections.abc import Collection, Mapping

from pinbot.core.config.config import Config
from pinbot.core.inputs.fingerprint import hash_of
from pinbot.core.inputs.tree import SUBMODULE, SYMLINK, File, Tree
from pinbot.core.oci.reference import Reference
from pinbot.core.pins.copies import Copies
from pinbot.core.pins.edits import move_pins, set_values, settings_of
from pinbot.core.pins.ini import Ini
from pinbot.core.pins.values import Pins
from pinbot.project.project import Project
from pinbot.util.parallel import Once, once_property

_UNCOMMITTED = "uncommitted"


class Snapshot:
    def __init__(self, project: Project, tree_id: str, uncommitted: Collection[str] = ()) -> None:
        """`uncommitted` paths are read from the work tree, so that a plan can say what they would change."""
        self.id = tree_id
        self.uncommitted = set(uncommitted)
        self._project = project
        self._ini_path = project.location.in_repository
        self._contents: Once[bytes | None] = Once()

    @once_property
    def tree(self) -> Tree:
        files = self._project.git.tree(self.id)
        return Tree(
            files | {path: files.get(path, File("", ""))._replace(id=_UNCOMMITTED) for path in self.uncommitted}
        )

    @once_property
    def config(self) -> Config:
        """The project's pins, with this tree's recipes: a person may have changed them on the bot's branch."""
        project = self._project
        if self.id == project.git.head.tree or self._ini_path in self.uncommitted:
            return project.config
        return Config(self.pins.ini, os.environ, project.config.pins)

    @once_property
    def pins(self) -> Pins:
        return Pins(Ini(self.read(self._ini_path) or b"", self._project.location.shown))

    def read(self, path: str) -> bytes | None:
        def read() -> bytes | None:
            if path in self.uncommitted:
                return (self._project.root / path).read_bytes() if (self._project.root / path).is_file() else None
            return self._project.git.read(self.id, path)

        return self._contents.get(path, read)

    def identity(self, path: str) -> str:
        """A file's mode and content, less any pins in it. Else each bump would call for the next."""
        file = self.tree.files[path]
        return f"{file.mode} {self._without_pins.get(path, file.id)}"

    @once_property
    def key(self) -> str:
        """Stands for the whole tree, less the pins and their copies."""
        return hash_of([(path, self.identity(path)) for path in self._project.git.tree(self.id)])

    def pinning(self, moves: Mapping[str, Reference | None], *, in_full: bool = False) -> str:
        """This tree with pins and their copies moved. None empties a pin."""
        pins = set_values(self.pins, {name: "" for name, new in moves.items() if not new})
        targets = {name: new for name, new in moves.items() if new}
        formed = {name: new.in_form_of(self._project.config.pinned.get(name)) for name, new in targets.items()}
        pins = set_values(pins, {n: str(new) for n, new in formed.items()}) if in_full else move_pins(pins, formed)
        contents = {self._ini_path: pins.ini.text.encode()}
        for path, text in self._copy_texts.items():
            if (moved := self._copies.moved(text, targets)) != text:
                contents[path] = moved.encode(errors="surrogateescape")
        return self._project.git.edit(self.id, contents)

    def files_with_copies_of(self, names: Collection[str]) -> list[str]:
        return [
            path
            for path, text in self._copy_texts.items()
            if any(name in names for copy in self._copies.find(text) for name in copy.pins)
        ]

    @once_property
    def _copies(self) -> Copies:
        return Copies(self.pins.references())

    @once_property
    def _copy_texts(self) -> dict[str, str]:
        paths = {path for pattern in self._project.settings.copies for path in self.tree.matching(pattern)}
        plain = [
            path
            for path in sorted(paths - {self._ini_path} - self.uncommitted)
            if self.tree.files[path].mode not in (SYMLINK, SUBMODULE)
        ]
        contents = self._project.git.read_all([self.tree.files[path].id for path in plain]) if plain else []
        return {
            path: (data or b"").decode(errors="surrogateescape") for path, data in zip(plain, contents, strict=True)
        }

    @once_property
    def _without_pins(self) -> dict[str, str]:
        hashes = {path: hash_of(self._copies.blanked(text)) for path, text in self._copy_texts.items()}
        return hashes | {self._ini_path: hash_of(settings_of(self.config.ini))}
