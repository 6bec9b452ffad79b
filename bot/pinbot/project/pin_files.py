"""The INI and the files that hold copies of its pins, in a revision or in the work tree.

`check`, `set`, bumps and the history all read them here, so they agree on what a copy is.
"""

from __future__ import annotations

import contextlib
import os
import posixpath
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from pinbot.core.config.config import Config
from pinbot.core.inputs.tree import SUBMODULE, SYMLINK, Tree
from pinbot.core.oci.reference import Reference, Repository
from pinbot.core.pins.copies import Copies, Lookups, new_line
from pinbot.core.pins.edits import move_pins, set_values
from pinbot.core.pins.ini import Ini
from pinbot.core.pins.mentions.split import BareKey
from pinbot.core.pins.values import Pins
from pinbot.errors import UsageError
from pinbot.project.history import History
from pinbot.project.location import Location
from pinbot.services.git.repository import Git
from pinbot.services.registry.client import Registry
from pinbot.util.parallel import once_method, once_property, parallel_map
from pinbot.util.text import splice

_LINK_HOPS = 10
_EARLIER_TAGS = 100  # how many are looked up for one pin


@dataclass(frozen=True)
class TrackedIni:
    """An INI in a repository, from which the pins of any revision can be read."""

    location: Location
    git: Git
    config: Config  # says which files hold copies, and which form each pin keeps
    lookups: Lookups

    def pin_files(self, revision: str | None = None, uncommitted: Collection[str] = ()) -> PinFiles:
        """Return the pins and their copies in a commit, a tree or the work tree. `uncommitted` paths come from disk."""
        return PinFiles(self, revision, uncommitted)

    @once_property
    def production(self) -> set[Repository]:
        """The repositories that take production's login. An upgrade adds those of its new variants."""
        return production_repositories(self.config)


def production_repositories(config: Config) -> set[Repository]:
    found = {pin.repository for name, pin in config.pinned.items() if not config.pins_staging(name)}
    for name in config.recipes:
        with contextlib.suppress(UsageError):
            found.add(config.production(name).repository)
    return found


class PinFiles:
    def __init__(self, ini: TrackedIni, revision: str | None, uncommitted: Collection[str]) -> None:
        self._location = ini.location
        self._git = ini.git
        self._revision = revision
        self._config = ini.config
        self._lookups = ini.lookups
        self._uncommitted = set(uncommitted)

    @once_property
    def pins(self) -> Pins:
        if self._revision is None or self._location.in_repository in self._uncommitted:
            return self._config.pins
        data = self._git.read(self._revision, self._location.in_repository)
        return Pins(Ini(data or b"", self._location.shown))

    def copies_in(self, path: str, moves: Mapping[str, Reference] | None = None) -> Copies:
        """Return what finds and judges the copies in one file. A pin that is still empty is known by its move."""
        first_pins = tuple((name, pin) for name, pin in (moves or {}).items() if name not in self._references)
        return self._copies(self.bare_keys(path), first_pins)

    @once_method
    def _copies(self, keys: Sequence[BareKey], first_pins: Sequence[tuple[str, Reference]]) -> Copies:
        return Copies(dict(first_pins) | self._references, self._lookups, self._config.aliases, keys)

    def bare_keys(self, path: str) -> tuple[BareKey, ...]:
        """Return the keys under which a file holds a tag or a digest with no repository."""
        return tuple(copy.key for copy in self._config.bare_copies if path in self.named[copy.pattern])

    @once_property
    def named(self) -> dict[str, list[str]]:
        """The paths that each pattern of `copies` names. A link stands for the file that it leads to."""
        return {
            pattern: [self._follow(path) for path in self._tree.matching(pattern)]
            for pattern in self._config.copy_patterns
        }

    @once_property
    def texts(self) -> dict[str, str]:
        """The text of each file that may hold copies."""
        named = {path for paths in self.named.values() for path in paths}
        if not named:
            return {}
        paths = sorted(filter(self._is_regular_file, named - {self._location.in_repository} - self._uncommitted))
        contents = zip(paths, self._read(paths), strict=True)
        return {path: data.decode(errors="surrogateescape") for path, data in contents}

    def edits(self, moves: Mapping[str, Reference | None], *, in_full: bool = False) -> dict[str, bytes]:
        """Return the new contents of the INI, and of each file whose copies follow. None empties a pin.

        `in_full` writes each pin out, where it would otherwise move through its variable.
        """
        targets = {name: new for name, new in moves.items() if new}
        formed = {name: new.in_form_of(self._config.form_of(name)) for name, new in targets.items()}
        pins = set_values(self.pins, {name: "" for name in moves if name not in targets})
        if in_full:
            pins = set_values(pins, {name: str(new) for name, new in formed.items()})
        else:
            pins = move_pins(pins, formed, self._config.joining)
        return {self._location.in_repository: pins.ini.text.encode(), **self.copy_edits(targets)}

    def copy_edits(self, moves: Mapping[str, Reference]) -> dict[str, bytes]:
        """Return the new contents of each file whose copies follow these pins."""
        edits = {}
        for path, text in self.texts.items():
            copies = self.copies_in(path, moves)
            moved = copies.moved(self._with_new_variants(text, copies, moves), moves)
            if moved != text:
                edits[path] = moved.encode(errors="surrogateescape")
        return edits

    def with_copies_of(self, names: Collection[str]) -> list[str]:
        """Return the files with a copy that moves when one of these pins does."""
        return [
            path
            for path, text in self.texts.items()
            if any(name in names for copy in self.copies_in(path).find(text) if copy.moves for name in copy.pins)
        ]

    def without_copies(self) -> dict[str, str]:
        """Return each file's text with its copies blanked out, which stays the same when the pins move."""
        return {path: self.copies_in(path).blanked(text) for path, text in self.texts.items()}

    def is_link(self, path: str) -> bool:
        return self._tree.files[path].mode == SYMLINK if self._revision else self._on_disk(path).is_symlink()

    def _with_new_variants(self, text: str, copies: Copies, moves: Mapping[str, Reference]) -> str:
        """Return the text with a line for each image that gets its first pin, where it lists the image's siblings."""
        config = self._config
        first_pins = [name for name in moves if name in config.recipes and name not in config.pinned]
        found = copies.find(text) if first_pins else []
        mentioned = {name for copy in found for name in copy.pins}
        lines = []
        for name in first_pins:
            place = config.recipes[name].place
            listed = {other for other in mentioned & config.recipes.keys() if config.recipes[other].place == place}
            if listed and name not in listed:
                lines.append(new_line(text, found, listed.union(config.pinned_siblings(name)), moves[name]))
        return splice(text, [line for line in lines if line])

    @once_property
    def _references(self) -> dict[str, Reference]:
        return self.pins.references()

    @once_property
    def _tree(self) -> Tree:
        return Tree(self._git.tree(self._revision)) if self._revision else self._git.work_tree()

    def _read(self, paths: Sequence[str]) -> list[bytes]:
        if not self._revision:
            return [self._on_disk(path).read_bytes() for path in paths]
        blobs = [self._tree.files[path].id for path in paths]
        return [data or b"" for data in self._git.read_all(blobs)] if blobs else []

    def _follow(self, path: str) -> str:
        """Return the file of the repository that a link leads to, or any other path as it is."""
        target = path
        for _ in range(_LINK_HOPS):
            if target not in self._tree.files:
                break
            if not self.is_link(target):
                return target
            target = posixpath.normpath(posixpath.join(posixpath.dirname(target), self._read_link(target)))
        return path

    def _read_link(self, path: str) -> str:
        return os.fsdecode(self._read([path])[0]) if self._revision else os.readlink(self._on_disk(path))

    def _is_regular_file(self, path: str) -> bool:
        return not self.is_link(path) and self._tree.files[path].mode != SUBMODULE

    def _on_disk(self, path: str) -> Path:
        return self._git.root / path


class PinLookups:
    """What git and the registry can add to a pin, to tell its copies from other images of its repository."""

    def __init__(self, history: History, registry: Registry | None) -> None:
        """Offline, there is no registry."""
        self._history = history
        self._registry = registry

    @once_method
    def past(self, name: str) -> list[Reference]:
        """Return the values that a pin has had, oldest first."""
        with contextlib.suppress(UsageError):  # nothing is committed yet
            return [change.pin for change in self._history.of(name) if change.pin]
        return []

    @once_method
    def digests(self, tagged: Reference) -> list[str]:
        """Return the digest that a tag names, and those of its platforms."""
        manifest = self._registry.manifest(tagged) if self._registry else None
        return [manifest.digest, *(child["digest"] for child in manifest.children)] if manifest else []

    @once_method
    def earlier_digests(self, name: str, pin: Reference) -> set[str]:
        """Return the digests of a pin's earlier tags."""
        past = [value for value in self.past(name) if value.repository == pin.repository]
        tagged = [value for value in past if value.tag and not value.digest][-_EARLIER_TAGS:]
        return set(filter(None, parallel_map(self._registry.digest, tagged))) if self._registry else set()
