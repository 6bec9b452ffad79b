"""The pins that git and GitHub spare. What cannot be read raises, and so nothing is deleted."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from pinbot.core.bases import is_listed
from pinbot.core.oci.reference import Reference
from pinbot.core.pins.history import is_same, previous, undone
from pinbot.core.pins.timeline import Timeline
from pinbot.core.pruning import rules as why
from pinbot.core.pruning.rules import Hold
from pinbot.errors import Place, ServiceError, UsageError
from pinbot.project.location import USUAL_PATHS
from pinbot.project.pin_files import walk
from pinbot.project.project import Project
from pinbot.project.pruning.pin_texts import PinText, PinTexts
from pinbot.report import progress
from pinbot.services.git import tips
from pinbot.util.parallel import Once, each, once_property

_ENDING = ".ini"
_BRANCH = "refs/heads/"
_GIT_JOBS = 4


class _Tip(NamedTuple):
    commit: str
    hold: Hold
    can_be_mended: bool


@dataclass
class Spared:
    pins: dict[Reference, Hold] = field(default_factory=dict)
    mentions: dict[str, Hold] = field(default_factory=dict)
    once_pinned: set[Reference] = field(default_factory=set)  # on any base, however long ago
    branches: set[str] = field(default_factory=set)
    base_tips: dict[str, list[Reference]] = field(default_factory=dict)  # the pins, by commit

    def add(self, pins: Iterable[Reference], hold: Hold) -> None:
        for pin in pins:
            self.pins.setdefault(pin, hold)


class SparedReader:
    """It can be asked again, and then reads only the commits that are new."""

    def __init__(self, project: Project, since: float) -> None:
        self._project = project
        self._git = project.git
        self._since = since
        self._texts = PinTexts(project.git)
        self._files: Once[dict[str, str]] = Once()
        self._recent: Once[list[tips.FileVersion]] = Once()
        self._values: Once[list[list[Reference | None]]] = Once()
        self._seen_pulls: dict[int, _Tip] = {}
        self._warned: set[str] = set()

    def read_refs(self) -> dict[str, str]:
        """The remote's branches and tags as they are now, or with no remote this clone's."""
        if self._project.remote.name:
            return self._project.remote.refs()
        if self._git.text("remote"):
            raise UsageError("it is not clear which remote is the project's", "name that one 'origin'")
        return tips.local_refs(self._git)

    def read(self, refs: Mapping[str, str]) -> Spared:
        project, spared = self._project, Spared()
        local_refs = tips.local_refs(self._git)
        all_tips = self._fetched([*_tips_of(refs, ""), *self._pulls(), *_tips_of(local_refs, "this clone's ")])
        each(lambda tip: self._files_at(tip.commit), all_tips, _GIT_JOBS)
        for tip in all_tips:
            for path, text in self._texts_at(tip.commit).items():
                self._note(spared, path, text, tip)
        spared.add(project.config.pinned.values(), Hold(why.PINNED, "the work tree"))

        bases = self._bases(_branches(refs))
        for base, commit in bases.items():
            spared.base_tips[commit] = [pin for text in self._texts_at(commit).values() for pin in text.pins]
            self._add_previous(spared, base, commit)
        for base, commit in bases.items():
            self._add_recent(spared, base, commit)
        # A pull request's CI that knows no branch keeps its cache under HEAD.
        spared.branches = {*_branches(refs), *_branches(local_refs), "HEAD"}
        return spared

    def _pulls(self) -> list[_Tip]:
        """One that closes between two pages hides another, so all that this run has seen open count."""
        for pull in self._project.github.open_pulls() if self._project.github else []:
            hold = Hold(why.PROPOSED, f"pull request {pull.number}")
            self._seen_pulls[pull.number] = _Tip(pull.head, hold, can_be_mended=True)
        return list(self._seen_pulls.values())

    def _fetched(self, all_tips: list[_Tip]) -> list[_Tip]:
        """Less the tags that name a file."""
        remote = self._project.remote
        remote.unshallow()
        if self._git.is_shallow():
            raise ServiceError("this clone lacks a part of the history, and cannot fetch it", "run in a whole clone")
        ids = {tip.commit for tip in all_tips}
        remote.fetch(*(id for id, kind in tips.kinds_of(self._git, ids).items() if kind == "missing"))
        kinds = tips.kinds_of(self._git, ids)
        return [tip for tip in all_tips if kinds[tip.commit] != "blob"]

    def _note(self, spared: Spared, path: str, text: PinText, tip: _Tip) -> None:
        spared.add(text.pins, tip.hold)
        for word in text.mentions:
            spared.mentions.setdefault(word, Hold(why.MENTIONED, f"{path} of {tip.hold.where}"))
        if not text.error or not (text.has_own_sections or path in self._paths):
            return
        place = Place(path, text.error.place.line if text.error.place else 0)
        problem = f"{place} of {tip.hold.where} cannot be read: {text.error.message}"
        if tip.can_be_mended:
            raise UsageError(problem, "mend it there, or delete the branch or close the pull request")
        if problem not in self._warned:
            self._warned.add(problem)
            progress.warn(f"{problem}; each stamp and digest in it is spared")

    def _bases(self, branches: Mapping[str, str]) -> dict[str, str]:
        """The default branch, and each one that any INI of any branch lists."""
        texts = [text for commit in branches.values() for text in self._texts_at(commit).values()]
        listed = list({*self._project.settings.bases, *(base for text in texts for base in text.bases)})
        bases = {name: tip for name, tip in branches.items() if name == self._default or is_listed(name, listed)}
        if not bases:
            help = "push it, or set 'base' under [pinbot]"
            raise UsageError(f"there is no base branch such as '{self._default}'", help)
        return bases

    def _add_previous(self, spared: Spared, base: str, commit: str) -> None:
        """After a rollback there are two: the one that was left, and the one that the next rollback would take."""
        for path, text in self._texts_at(commit).items():
            if not text.pins and path not in self._paths:
                continue
            for values in self._values.get((commit, path), partial(self._read_values, commit, path)):
                pins = [value for value in values if value]
                today = values[-1]
                left = next((pin for pin in reversed(pins) if not today or not is_same(pin, today)), None)
                spared.add(filter(None, (left, previous(values))), Hold(why.PREVIOUS, f"branch {base}"))
                # After a squash, only the image tells a bump which inputs were rolled back.
                spared.add(undone(values), Hold(why.ROLLED_BACK, f"branch {base}"))
                spared.once_pinned.update(pins)

    def _add_recent(self, spared: Spared, base: str, commit: str) -> None:
        def read() -> list[tips.FileVersion]:
            versions = tips.versions_before(self._git, commit, _ENDING, self._paths)
            return [version for version in versions if version.time >= self._since]

        versions = self._recent.get(commit, read)
        texts = self._texts.read([version.blob for version in versions])
        for version, text in zip(versions, texts, strict=True):
            hold = Hold(why.RECENT, f"branch {base} near {version.commit[:9]}")
            self._note(spared, version.path, text, _Tip(version.commit, hold, can_be_mended=False))

    def _read_values(self, commit: str, path: str) -> list[list[Reference | None]]:
        """For each pin of an INI, all its values, oldest first."""
        timeline, ids = Timeline(), {}
        for _, pins in walk(self._git, dict(tips.lineage(self._git, commit, path))):
            timeline.add(pins)
            ids = {name: pins.values[name].id for name in pins.names}
        return [[stretch.pin for stretch in timeline.lineage(name, id)][::-1] for name, id in ids.items()]

    def _texts_at(self, commit: str) -> dict[str, PinText]:
        files = self._files_at(commit)
        return dict(zip(files, self._texts.read(list(files.values())), strict=True))

    def _files_at(self, commit: str) -> dict[str, str]:
        return self._files.get(commit, partial(tips.files_at, self._git, commit, _ENDING, self._paths))

    @once_property
    def _default(self) -> str:
        remote = self._project.remote
        return remote.branches()[0] if remote.name else self._project.bases.default

    @once_property
    def _paths(self) -> set[str]:
        """Those at which a file is surely pinbot's: the usual ones, and all that this INI has had."""
        own = self._project.location.in_repository
        former = [path for _, path in tips.lineage(self._git, self._git.head.id, own)]
        return {own, *former, *USUAL_PATHS}


def _branches(refs: Mapping[str, str]) -> dict[str, str]:
    return {ref.removeprefix(_BRANCH): commit for ref, commit in refs.items() if ref.startswith(_BRANCH)}


def _tips_of(refs: Mapping[str, str], whose: str) -> list[_Tip]:
    found = []
    for ref, commit in refs.items():
        is_branch = ref.startswith(_BRANCH)
        where = f"{whose}{'branch' if is_branch else 'tag'} {ref.split('/', 2)[2]}"
        found.append(_Tip(commit, Hold(why.PINNED, where), can_be_mended=is_branch))
    return found
