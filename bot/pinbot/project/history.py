"""The pins' past, from git."""

import contextlib
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from pinbot.core.config.catalogue import could_name
from pinbot.core.config.config import Config
from pinbot.core.formats import MOVE_TRAILER
from pinbot.core.oci.reference import Reference
from pinbot.core.oci.tags import stamp_time
from pinbot.core.pins.edits import settings_of
from pinbot.core.pins.history import Timeline
from pinbot.core.pins.ini import Ini
from pinbot.core.pins.values import Pins
from pinbot.core.trailers import moves_in
from pinbot.errors import UsageError
from pinbot.project import data_files
from pinbot.project.location import USUAL_PATHS, Location
from pinbot.services.git.repository import Commit, Git
from pinbot.services.git.tips import lineage, read_each
from pinbot.util.parallel import once_method, once_property

_PAST_CONFIGS = 100  # how many of the INI's latest versions are searched for a recipe


class PinChange(NamedTuple):
    commit: Commit
    pin: Reference | None  # None where the commit emptied or removed it


class History:
    def __init__(self, location: Location, git: Git, deepen: Callable[[], None] = lambda: None) -> None:
        """`deepen` fetches the history that a shallow clone lacks, where the network may be used."""
        self._location = location
        self._git = git
        self._deepen = deepen

    def of(self, name: str) -> list[PinChange]:
        """Return each value that a pin has had on this branch, oldest first."""
        changes: list[PinChange] = []
        commits, timeline = self._past
        for stretch in reversed(list(timeline.lineage(name))):
            if stretch.pin != (changes[-1].pin if changes else None):
                changes.append(PinChange(commits[stretch.first], stretch.pin))
        return changes

    def retired_pins(self, config: Config) -> set[str]:
        """Return the pins whose recipe is gone. A pin that never had one is an image that is built elsewhere."""
        orphans = config.without_recipes
        if not orphans or not self._git.has_commits():
            return set()
        recipes = [recipe for past in self._past_configs(*orphans) for recipe in past.recipes.values()]
        return {recipe.name for recipe in recipes if recipe.dockerfile}.intersection(orphans)

    def was_production(self, name: str, pin: Reference) -> bool:
        """Return whether some version of the INI would have promoted an image to the repository of this pin."""
        configs = [past for past in self._past_configs() if name in past.recipes]
        return any(past.recipes[name].staging and past.is_in_production(name, pin) for past in configs)

    @once_method
    def _past_configs(self, *names: str) -> list[Config]:
        """Return the INI's versions, less those that only move pins. `names` asks for a recipe that may be theirs."""
        configs: dict[str, Config] = {}
        # Oldest first: a data file still had a variant in the commit that first gave its pin a value.
        for commit, pins in walk(self._git, dict(self._paths[-_PAST_CONFIGS:])):
            sections = pins.ini.of_kind("image")
            is_wanted = not names or any(could_name(section, name) for section in sections for name in names)
            state = repr([settings_of(pins.ini), [name for name in pins.names if pins.text(name)]])
            if is_wanted and state not in configs:
                with contextlib.suppress(UsageError):  # a version that could not be read built nothing
                    configs[state] = data_files.config_in_tree(self._git, commit, pins.ini, pins)
        return list(configs.values())

    @once_method
    def pins_at(self, revision: str) -> Pins:
        """Return the pins at a revision, wherever the INI then was."""
        path = self._location.in_repository
        if not self._git.find(revision):
            self._deepen()
        if not (commit := self._git.find(revision)):
            help = "an image's tag goes after --tag" if stamp_time(revision) else "check its spelling, or fetch it"
            raise UsageError(f"'{revision}' is not a commit of this repository", help)
        if (data := self._git.read(commit, path)) is None:
            # Git sees no rename in a file that was rewritten as it moved.
            paths = dict.fromkeys(
                [*reversed(dict(self._paths).values()), *(USUAL_PATHS if path in USUAL_PATHS else ())]
            )
            earlier = self._git.read_all([f"{commit}:{former}" for former in paths])
            data = next(filter(None, earlier), b"")
        return Pins(Ini(data, f"{revision}:{path}"))

    def pin_at(self, name: str, revision: str) -> Reference:
        """Return a pin at a revision, under the name that it had then. Raise an error if there was none."""
        pins = self.pins_at(revision)
        if pin := self.lookup(pins, name) or self.lookup(pins, self.former_name(name, pins)):
            return pin
        raise UsageError(f"{name} was not pinned at {revision}", f"see 'pinbot history {name}'")

    def former_name(self, name: str, pins: Pins) -> str:
        """Return what a pin was called in an earlier version of the INI."""
        _, timeline = self._past
        names = dict.fromkeys(stretch.name for stretch in timeline.lineage(name))
        return next((former for former in names if self.lookup(pins, former)), name)

    def is_untouched(self, name: str, pin: Reference, revision: str) -> bool:
        """Return whether a pin is as it was where this branch left another, so that merging would not move it."""
        fork = self._fork_from(revision)
        return bool(fork) and self.readable_pin_at(name, fork) == pin

    def commits_setting(self, name: str, pin: Reference, since: str) -> list[Commit]:
        """Return the commits after a revision, on any branch that was merged, that gave a pin this value."""

        def has_it(commit: str) -> bool:
            return self.readable_pin_at(name, commit) == pin

        commits = self._commits_since(since)
        return [commit for commit in commits if has_it(commit.id) and not any(map(has_it, commit.parents[:1]))]

    def lookup(self, pins: Pins, name: str) -> Reference | None:
        """Return a pin in another version of the INI, if it is there and well formed."""
        with contextlib.suppress(UsageError):
            # In another version, a key may be more or less ambiguous than now.
            found = pins.find(self._pin_ids.get(name, name)) or pins.find(name)
            return pins.reference(found) if found else None
        return None

    def readable_pin_at(self, name: str, commit: str) -> Reference | None:
        """Return a commit's pin of that name, or None if it has none or its INI cannot be read."""
        with contextlib.suppress(UsageError):
            return self.lookup(self.pins_at(commit), name)
        return None

    @once_method
    def _fork_from(self, revision: str) -> str:
        self._deepen()
        return self._git.text("merge-base", "HEAD", self._git.find(revision) or "", ok=(0, 1, 128))

    @once_method
    def _commits_since(self, revision: str) -> list[Commit]:
        self._deepen()
        return self._git.log("--full-history", f"{self._git.find(revision)}..HEAD", "--", self._location.in_repository)

    @once_property
    def proposed_digests(self) -> dict[Reference, str]:
        """The digest that the bot's commits last stated for each tag that they pinned."""
        if not self._git.has_commits():
            return {}
        self._deepen()
        commits = self._git.log("--reverse", "--topo-order", f"--grep={MOVE_TRAILER}: ", "HEAD", "--")
        moves = [move for commit in commits for move in moves_in(commit.message)]
        return {move.new.tagged(move.new.tag): move.new.digest for move in moves}

    @once_property
    def _pin_ids(self) -> dict[str, str]:
        return {name: value.id for name, value in Pins(self._location.read()).values.items()}

    @once_property
    def _paths(self) -> list[tuple[str, str]]:
        """The commits that changed the INI, oldest first, and its path in each."""
        path, head = self._location.in_repository, self._git.head.id
        self._deepen()
        return lineage(self._git, head, path)

    @once_property
    def _past(self) -> tuple[list[Commit], Timeline]:
        """The versions of the INI that can be read, oldest first: the commit of each, and what it changed."""
        ids, timeline = [], Timeline()
        for commit, pins in walk(self._git, dict(self._paths)):
            ids.append(commit)
            timeline = timeline.followed_by(pins)
        return self._git.commits(ids), timeline


def walk(git: Git, paths: Mapping[str, str]) -> Iterator[tuple[str, Pins]]:
    """Yield the pins at each commit of `paths`, which maps commits to the INI's path. It skips a malformed INI."""
    contents = read_each(git, [f"{commit}:{path}" for commit, path in paths.items()])
    for commit, data in zip(paths, contents, strict=True):
        with contextlib.suppress(UsageError):  # a version that could not be read pinned nothing
            yield commit, Pins(Ini(data or b"", paths[commit]))
