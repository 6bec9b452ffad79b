"""The pins that git and GitHub spare. What cannot be read raises, and so nothing is deleted."""

from __future__ import annotations

import time
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from pinbot.core.bases import is_listed
from pinbot.core.oci.reference import Reference
from pinbot.core.pins.history import is_same, previous, undone
from pinbot.errors import Place, ServiceError, UsageError
from pinbot.features.prune import rules as why
from pinbot.features.prune.rules import Hold
from pinbot.features.prune.spared.pasts import Pasts
from pinbot.features.prune.spared.pin_texts import PinText, PinTexts, parse
from pinbot.project.location import USUAL_PATHS
from pinbot.project.project import Project
from pinbot.report import progress
from pinbot.services.git import tips
from pinbot.services.git.repository import Git
from pinbot.util.parallel import Once, once_property, parallel_map

if TYPE_CHECKING:
    from pinbot.services.github.replies import Pull

_ENDING = ".ini"
_BRANCH = "refs/heads/"
_SIGNS_OF_PINS = r"\[ *(pinbot *\]|image )|[0-9]{8}-[0-9]{6}-[0-9a-f]{7}|@sha256:"
_GIT_JOBS = 4


class _Tip(NamedTuple):
    commit: str
    hold: Hold
    can_be_mended: bool


@dataclass
class Spared:
    since: float = 0  # when the longest `keep` began
    pins: dict[Reference, Hold] = field(default_factory=dict)
    mentions: dict[str, Hold] = field(default_factory=dict)
    once_pinned: Collection[str] = ()  # tags and digests, on any base, however long ago
    branches: set[str] = field(default_factory=set)
    bases: dict[str, str] = field(default_factory=dict)  # their commits, by name
    proposals: list[tuple[str, str]] = field(default_factory=list)  # the commit of each, and its base

    def add(self, pins: Iterable[Reference], hold: Hold) -> None:
        for pin in pins:
            self.pins.setdefault(pin, hold)


class SparedReader:
    """It can be asked again, and then reads only the commits that are new."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._git = project.git
        self._start = time.time()
        self._pasts = Pasts(project.git)
        self._paths: set[str] = set()  # at which a file is surely pinbot's
        self._searched: set[str] = set()
        self._texts = PinTexts(project.git)
        self._files: Once[dict[str, str]] = Once()
        self._versions: Once[list[tips.FileVersion]] = Once()
        self._values: Once[list[list[Reference | None]]] = Once()
        self._seen_pulls: dict[int, Pull] = {}
        self._warned: set[str] = set()

    def read_refs(self) -> dict[str, str]:
        """The remote's branches and tags as they are now, or with no remote this clone's."""
        if self._project.remote.name:
            return self._project.remote.refs()
        if self._git.text("remote"):
            raise UsageError("it is not clear which remote is the project's", "name that one 'origin'")
        return tips.local_refs(self._git)

    def read(self, refs: Mapping[str, str]) -> Spared:
        project, branches = self._project, _branches(refs)
        local_refs, work_trees = tips.local_refs(self._git), tips.work_trees(self._git)
        heads = [_Tip(head, Hold(why.PINNED, f"HEAD in {root}"), False) for root, head in work_trees.items()]
        all_tips = self._fetched([*_tips_of(refs, ""), *self._pulls(), *_tips_of(local_refs, "this clone's "), *heads])
        self._find_paths({tip.commit for tip in all_tips}, branches.get(self._default, ""))
        parallel_map(lambda tip: self._files_at(tip.commit), all_tips, _GIT_JOBS)

        spared = Spared(once_pinned=self._pasts.first_pinned)
        for tip in all_tips:
            for path, text in self._texts_at(tip.commit).items():
                self._note(spared, path, text, tip)
        spared.add(project.config.pinned.values(), Hold(why.PINNED, "the work tree"))
        for root in work_trees:
            for path, data in tips.uncommitted_files(Git(root), _ENDING, self._paths) if root.is_dir() else ():
                self._note(spared, path, parse(data), _Tip("", Hold(why.PINNED, f"the work tree {root}"), True))

        spared.bases = self._bases(branches)
        keeps = [text.keep for commit in spared.bases.values() for text in self._texts_at(commit).values()]
        spared.since = self._start - max([project.settings.keep, *keeps])
        for base, commit in spared.bases.items():
            self._add_previous(spared, base, commit)
        self._add_recent(spared)
        spared.proposals = [(pull.head, branches.get(pull.base, "")) for pull in self._seen_pulls.values()]
        if not project.github:  # then any branch may have a merge request
            spared.proposals = [(commit, branches.get(self._default, "")) for commit in branches.values()]
        # A pull request's CI that knows no branch keeps its cache under HEAD.
        spared.branches = {*branches, *_branches(local_refs), "HEAD"}
        return spared

    def inis_at(self, commit: str) -> list[str]:
        """The path of the INI in a commit. Where it has been moved, that of each file that it may have become."""
        own, texts = self._project.location.in_repository, self._texts_at(commit)
        return [own] if own in texts else [path for path, text in texts.items() if text.keep and path in self._paths]

    def _pulls(self) -> list[_Tip]:
        """One that closes between two pages hides another, so all that this run has seen open count."""
        for pull in self._project.github.open_pulls() if self._project.github else []:
            self._seen_pulls[pull.number] = pull
        return [_Tip(pull.head, Hold(why.PROPOSED, f"pull request {n}"), True) for n, pull in self._seen_pulls.items()]

    def _find_paths(self, commits: Collection[str], default: str) -> None:
        """Add the names that the INI has had or been given, and those of the default branch's other pin files.

        git does not see a rename in a file that was copied first, or much changed. So where a commit has deleted
        one of these files, its other files are searched for pins.
        """
        own = self._project.location.in_repository
        if not self._paths:
            self._paths = {own, *(path for _, path in tips.lineage(self._git, self._git.head.id, own)), *USUAL_PATHS}
        pending = {default} - {""}
        while True:
            deleted = [version for version in self._versions_before(commits) if version.is_deleted]
            pending |= {version.commit for version in deleted if version.path in self._paths}
            if pending <= self._searched:
                return
            for commit in pending - self._searched:
                found = tips.files_matching(self._git, commit, _SIGNS_OF_PINS)
                texts = zip(found, self._texts.read(found), strict=True)
                self._paths |= {name.partition(":")[2] for name, text in texts if text.pins or text.keep}
            self._searched |= pending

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
            for values in self._values.get((commit, path), partial(self._pasts.values, commit, path)):
                pins = [value for value in values if value]
                today = values[-1]
                left = next((pin for pin in reversed(pins) if not today or not is_same(pin, today)), None)
                spared.add(filter(None, (left, previous(values))), Hold(why.PREVIOUS, f"branch {base}"))
                # After a squash, only the image tells a bump which inputs were rolled back.
                spared.add(undone(values), Hold(why.ROLLED_BACK, f"branch {base}"))

    def _add_recent(self, spared: Spared) -> None:
        bases = {commit: base for base, commit in spared.bases.items()}
        versions = [version for version in self._versions_before(bases) if version.time >= spared.since]
        texts = self._texts.read([version.blob for version in versions])
        for version, text in zip(versions, texts, strict=True):
            hold = Hold(why.RECENT, f"branch {bases[version.tip]} near {version.commit[:9]}")
            self._note(spared, version.path, text, _Tip(version.commit, hold, can_be_mended=False))

    def _versions_before(self, commits: Collection[str]) -> list[tips.FileVersion]:
        read = partial(tips.versions_before, self._git, commits, _ENDING, self._paths)
        return self._versions.get((frozenset(commits), len(self._paths)), read)

    def _texts_at(self, commit: str) -> dict[str, PinText]:
        files = self._files_at(commit)
        return dict(zip(files, self._texts.read(list(files.values())), strict=True))

    def _files_at(self, commit: str) -> dict[str, str]:
        return self._files.get(
            (commit, len(self._paths)), partial(tips.files_at, self._git, commit, _ENDING, self._paths)
        )

    @once_property
    def _default(self) -> str:
        remote = self._project.remote
        return remote.branches()[0] if remote.name else self._project.bases.default


def _branches(refs: Mapping[str, str]) -> dict[str, str]:
    return {ref.removeprefix(_BRANCH): commit for ref, commit in refs.items() if ref.startswith(_BRANCH)}


def _tips_of(refs: Mapping[str, str], whose: str) -> list[_Tip]:
    found = []
    for ref, commit in refs.items():
        is_branch = ref.startswith(_BRANCH)
        where = f"{whose}{'branch' if is_branch else 'tag'} {ref.split('/', 2)[2]}"
        found.append(_Tip(commit, Hold(why.PINNED, where), can_be_mended=is_branch))
    return found
