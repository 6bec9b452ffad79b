"""The pins' past, from git."""

from __future__ import annotations

import contextlib
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from pinbot.core.ini import Ini
from pinbot.core.pins import Pins
from pinbot.core.reference import Reference
from pinbot.errors import UsageError
from pinbot.services.git import Commit, Git
from pinbot.stages.location import Location


class Change(NamedTuple):
    commit: Commit
    pin: Reference


class History:
    def __init__(self, location: Location, git: Git, deepen: Callable[[], None] = lambda: None) -> None:
        """`deepen` fetches the history that a shallow clone lacks, where the network may be used."""
        self._location = location
        self._git = git
        self._deepen = deepen

    def of(self, name: str) -> list[Change]:
        """Each value that a pin has had on this branch, oldest first."""
        changes: list[Change] = []
        for commit, pins in self._versions:
            pin = self.lookup(pins, name)
            if pin and not (changes and changes[-1].pin == pin):
                changes.append(Change(commit, pin))
        return changes

    def pins_at(self, revision: str) -> Pins:
        """The pins at a revision, wherever the INI then was."""
        if not self._git.find(revision):
            self._deepen()
        if not (commit := self._git.find(revision)):
            raise UsageError(f"'{revision}' is not a commit of this repository", "check its spelling, or fetch it")
        path = self._location.in_repository
        if (data := self._git.read(commit, path)) is None:
            earlier = self._git.read_all([f"{commit}:{each}" for each in dict.fromkeys(self._paths.values())])
            data = next(filter(None, earlier), b"")
        return Pins(Ini(data, f"{revision}:{path}"))

    def pin_at(self, name: str, revision: str) -> Reference:
        if pin := self.lookup(self.pins_at(revision), name):
            return pin
        raise UsageError(f"{name} was not pinned at {revision}", f"see 'pinbot history {name}'")

    def commits_setting(self, name: str, pin: Reference, since: str) -> list[Commit]:
        """The commits after a revision, on any branch that was merged, that gave a pin this value."""
        self._deepen()

        def has_it(commit: str) -> bool:
            with contextlib.suppress(UsageError):
                return self.lookup(self.pins_at(commit), name) == pin
            return False

        commits = self._git.log("--full-history", f"{self._git.find(since)}..HEAD", "--", self._location.in_repository)
        return [commit for commit in commits if has_it(commit.id) and not any(map(has_it, commit.parents[:1]))]

    def lookup(self, pins: Pins, name: str) -> Reference | None:
        """A pin in another version of the INI, where its key may be more or less ambiguous than now."""
        for spelling in (self._ids.get(name, name), name):
            with contextlib.suppress(UsageError):
                if found := pins.find(spelling):
                    return pins.reference(found)
        return None

    @cached_property
    def _ids(self) -> dict[str, str]:
        return {name: value.id for name, value in Pins(self._location.read()).values.items()}

    @cached_property
    def _paths(self) -> dict[str, str]:
        """The commits that changed the INI, newest first, and its path in each."""
        head = self._git.head.id
        self._deepen()
        flags = ("--follow", "--first-parent", "--diff-merges=first-parent", "--name-only", "--format=%x01%H", "-z")
        log = self._git.text("log", "--no-show-signature", *flags, head, "--", self._location.in_repository)
        records = (record.split("\0") for record in log.split("\x01")[1:])
        return {fields[0]: fields[1].strip("\n") for fields in records if len(fields) > 1}

    @cached_property
    def _versions(self) -> list[tuple[Commit, Pins]]:
        commits = self._git.commits(list(self._paths))
        contents = self._git.read_all([f"{commit.id}:{self._paths[commit.id]}" for commit in commits])
        versions = []
        for commit, data in zip(commits, contents, strict=True):
            with contextlib.suppress(UsageError):  # a version that could not be read pinned nothing
                versions.append((commit, Pins(Ini(data or b"", self._paths[commit.id]))))
        return versions[::-1]
