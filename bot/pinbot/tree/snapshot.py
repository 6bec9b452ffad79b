"""The tree that images are built from and checked against."""

import os
from collections.abc import Collection

from pinbot.core.config.config import Config
from pinbot.core.inputs.fingerprint import hash_of
from pinbot.core.inputs.tree import SYMLINK, File, Resolved, Tree
from pinbot.core.pins.edits import settings_of
from pinbot.project import data_files
from pinbot.project.pin_files import TrackedIni
from pinbot.services.git.export import Exporter
from pinbot.util.parallel import once_method, once_property

_UNCOMMITTED = "uncommitted"


class Snapshot:
    def __init__(
        self, ini: TrackedIni, tree_id: str, uncommitted: Collection[str] = (), *, config: Config | None = None
    ) -> None:
        """`uncommitted` paths are read from the work tree. `config` is this tree's, if the caller has it."""
        self.id = tree_id
        self.uncommitted = set(uncommitted)
        self.exporter = Exporter(ini.git, tree_id)
        self.ini = ini
        self._pin_files = ini.pin_files(tree_id, uncommitted)
        self._known_config = config
        self._ini_path = ini.location.in_repository

    @once_property
    def tree(self) -> Tree:
        files = self.exporter.files
        return Tree(
            files | {path: files.get(path, File("", ""))._replace(id=_UNCOMMITTED) for path in self.uncommitted}
        )

    @once_property
    def config(self) -> Config:
        """This tree's recipes, with the project's pins: a person may have changed them on the bot's branch."""
        if self._known_config:
            return self._known_config
        if self._ini_path in self.uncommitted or self._has_the_work_trees_recipes():
            return self.ini.config
        own_ini = self._pin_files.pins.ini
        return data_files.config_in_tree(self.ini.git, self.id, own_ini, self.ini.config.pins, self.uncommitted)

    @once_method
    def read(self, path: str) -> bytes | None:
        """Return a file of the tree as a checkout has it, or a link's target. None if it was deleted."""
        if path not in self.uncommitted:
            return self.exporter.read(path)
        file = self.ini.git.root / path
        if self.tree.mode(path) == SYMLINK and file.is_symlink():
            return os.fsencode(file.readlink())
        return file.read_bytes() if file.is_file() else None

    def locate(self, path: str, root: str = ".") -> Resolved:
        """Return where a path leads in the tree, with links followed as if `root` were the file system's."""
        return self.tree.resolve(root, path, lambda link: os.fsdecode(self.read(link) or b""))

    def checked_out(self, paths: Collection[str]) -> dict[str, str]:
        """Return each file's identity, with what attributes such as `eol` make of it."""
        identities = {path: self.identity(path) for path in paths}
        for path, result in self.exporter.conversions([path for path in paths if path not in self.uncommitted]).items():
            identities[path] += (
                f" as {self.exporter.conversion_attributes(path) if path in self._without_pins else result}"
            )
        return identities

    def identity(self, path: str) -> str:
        """Return a file's mode and content, less any pins in it. Else each bump would call for the next."""
        file = self.tree.files[path]
        return f"{file.mode} {self._without_pins.get(path, file.id)}"

    @once_property
    def content_hash(self) -> str:
        """Hash of every file, with the pins and their copies blanked out."""
        return hash_of([(path, self.identity(path)) for path in self.exporter.files])

    def _has_the_work_trees_recipes(self) -> bool:
        """Return whether this is HEAD's tree, and sees the files that recipes are read from as they are on disk."""
        git, sources = self.ini.git, [self._ini_path, *self.ini.config.data_files, *self.ini.config.dockerfiles_read]
        return self.id == git.head.tree and self.uncommitted.issuperset(git.uncommitted(*sources))

    @once_property
    def _without_pins(self) -> dict[str, str]:
        """For each file that holds a pin, the hash of the rest of it."""
        hashes = {path: hash_of(text) for path, text in self._pin_files.without_copies().items()}
        return hashes | {self._ini_path: hash_of(settings_of(self.config.ini))}
