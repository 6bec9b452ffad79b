"""Reads the pins that must stay from git and GitHub. What cannot be read raises, and so nothing is deleted."""

import contextlib
import os
import re
import time
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import islice
from typing import NamedTuple

from pinbot.core.bases import is_listed
from pinbot.core.config.catalogue import settings_section
from pinbot.core.config.fields import Fields
from pinbot.core.config.settings import read_settings
from pinbot.core.oci.reference import DIGEST, Reference
from pinbot.core.oci.tags import STAMP
from pinbot.core.pins.history import Stretch, Timeline, is_same, previous, undone
from pinbot.core.pins.ini import Ini
from pinbot.core.pins.values import Pins
from pinbot.core.validation.evidence import project_id
from pinbot.errors import Place, ServiceError, UsageError
from pinbot.features.prune import rules as why
from pinbot.features.prune.rules import Hold, Rules
from pinbot.project.clone import Clone
from pinbot.project.history import walk
from pinbot.project.location import USUAL_PATHS
from pinbot.report import progress
from pinbot.services.git import tips
from pinbot.services.git.repository import Git
from pinbot.services.github.replies import Pull
from pinbot.util.parallel import parallel_map

_BRANCH = "refs/heads/"
_SIGNS_OF_PINS = r"\[ *(pinbot *\]|image )|[0-9]{8}-[0-9]{6}-[0-9a-f]{7}|@sha256:"
_OWN_SECTION = re.compile(r"^\W{0,8}\[ *(pinbot *\]|image )", re.IGNORECASE | re.MULTILINE)
_VERSION = re.compile(f"{DIGEST}|{STAMP}")
_GIT_JOBS = 4


class _Tip(NamedTuple):
    commit: str
    hold: Hold
    can_be_mended: bool


class PinFile(NamedTuple):
    """What one version of any INI pins."""

    pins: Collection[Reference] = ()
    bases: Sequence[str] = ()
    keep: float = 0  # 0 for a file with none of pinbot's sections
    error: UsageError | None = None  # why it does not parse
    mentions: Collection[str] = ()  # then its stamps and digests: all else that a pin could name is spared anyway
    has_own_sections: bool = False


class PinReader:
    """Reads the pins of every branch, tag, pull request and work tree. Asked again, it reads only new commits."""

    def __init__(self, clone: Clone) -> None:
        self._clone = clone
        self._git = git = clone.git
        self._remote = clone.remote
        self._config = clone.ini.config
        self._ini = clone.ini.location.in_repository
        self._start = time.time()
        self._histories = PinHistories(git)
        self._paths: frozenset[str] = frozenset()  # at which a file is surely pinbot's
        self._searched: set[str] = set()
        self._parsed: dict[str, PinFile] = {}  # most commits share their INIs
        self._files_at = cache(partial(tips.files_at, git))
        self._versions_before = cache(partial(tips.versions_before, git))
        self._past_values = cache(self._histories.values)
        self._warn_once = cache(progress.warn)
        self._seen_pulls: dict[int, Pull] = {}

    def read_refs(self) -> dict[str, str]:
        """Return the remote's branches and tags as they are now, or with no remote this clone's."""
        if self._remote.name:
            return self._remote.refs()
        if self._git.text("remote"):
            raise UsageError("it is not clear which remote is the project's", "name that one 'origin'")
        return tips.local_refs(self._git)

    def read(self, refs: Mapping[str, str]) -> Rules:
        """Return what git and GitHub say must stay, given the remote's refs."""
        branches, default = _branches(refs), self._clone.bases.default
        local_refs, work_trees = tips.local_refs(self._git), tips.work_trees(self._git)
        heads = [_Tip(head, Hold(why.PINNED, f"HEAD in {root}"), False) for root, head in work_trees.items()]
        all_tips = self._fetched([*_tips_of(refs, ""), *self._pulls(), *_tips_of(local_refs, "this clone's "), *heads])
        self._find_paths(frozenset(tip.commit for tip in all_tips), branches.get(default, ""))
        parallel_map(lambda tip: self._files_at(tip.commit, self._paths), all_tips, _GIT_JOBS)

        address = self._clone.address
        rules = Rules(
            since=0,
            source=f"{address.server}/{address.repository}".lower() if address else "",
            names=set(self._config.recipes),
            once_pinned=self._histories.first_pinned,
            branches={*branches, *_branches(local_refs), "HEAD"},  # a pull request's CI may cache under HEAD
            promoter=project_id(self._remote.url),
        )
        for tip in all_tips:
            for path, file in self._pin_files_at(tip.commit).items():
                self._add_file(rules, path, file, tip)
        _add_pins(rules, self._config.pinned.values(), Hold(why.PINNED, "the work tree"))
        for root in work_trees:
            for path, data in tips.uncommitted_files(Git(root), self._paths) if root.is_dir() else ():
                self._add_file(rules, path, _parse(data), _Tip("", Hold(why.PINNED, f"the work tree {root}"), True))

        bases = self.base_branches(refs)
        keeps = [file.keep for commit in bases.values() for file in self._pin_files_at(commit).values()]
        rules = replace(rules, since=self._start - max([self._config.settings.keep, *keeps]))
        for base, commit in bases.items():
            self._add_previous(rules, base, commit)
        self._add_recent(rules, bases)
        return rules

    def base_branches(self, refs: Mapping[str, str]) -> dict[str, str]:
        """Return the commits of the default branch and of each branch that any INI lists. Call it after `read`."""
        branches = _branches(refs)
        files = [file for commit in branches.values() for file in self._pin_files_at(commit).values()]
        listed = list({*self._config.settings.bases, *(base for file in files for base in file.bases)})
        default = self._clone.bases.default
        bases = {name: tip for name, tip in branches.items() if name == default or is_listed(name, listed)}
        if not bases:
            raise UsageError(f"there is no base branch such as '{default}'", "push it, or set 'base' under [pinbot]")
        return bases

    def proposals(self, refs: Mapping[str, str]) -> list[tuple[str, str]]:
        """Return the commit of each pull request that `read` has seen, with that of its base branch."""
        branches, default = _branches(refs), self._clone.bases.default
        if not self._clone.github:  # then any branch may have a merge request
            return [(commit, branches.get(default, "")) for commit in branches.values()]
        return [(pull.head, branches.get(pull.base, "")) for pull in self._seen_pulls.values()]

    def inis_at(self, commit: str) -> list[str]:
        """Return the INI's path in a commit or, where it has been moved, that of each file that it may have become."""
        files = self._pin_files_at(commit)
        moved = [path for path, file in files.items() if file.keep and path in self._paths]
        return [self._ini] if self._ini in files else moved

    def _pulls(self) -> list[_Tip]:
        """Return every pull request that this run has seen open: one that closes between two pages hides another."""
        for pull in self._clone.github.open_pulls() if self._clone.github else []:
            self._seen_pulls[pull.number] = pull
        return [_Tip(pull.head, Hold("proposed", f"pull request {n}"), True) for n, pull in self._seen_pulls.items()]

    def _find_paths(self, commits: frozenset[str], default: str) -> None:
        """Add the names that the INI has had or been given, and those of the default branch's other pin files.

        git does not see a rename in a file that was copied first, or much changed. So where a commit has deleted
        one of these files, its other files are searched for pins.
        """
        if not self._paths:
            former = [path for _, path in tips.lineage(self._git, self._git.head.id, self._ini)]
            self._paths = frozenset([self._ini, *USUAL_PATHS, *former])
        pending = {default} - {""}
        while True:
            deleted = [version for version in self._versions_before(commits, self._paths) if version.is_deleted]
            pending |= {version.commit for version in deleted if version.path in self._paths}
            if pending <= self._searched:
                return
            for commit in pending - self._searched:
                found = tips.files_matching(self._git, commit, _SIGNS_OF_PINS)
                files = zip(found, self._read_files(found), strict=True)
                self._paths |= {name.partition(":")[2] for name, file in files if file.pins or file.keep}
            self._searched |= pending

    def _fetched(self, all_tips: list[_Tip]) -> list[_Tip]:
        """Fetch the whole history of the tips, and return them without the git tags that name a file."""
        self._remote.unshallow()
        if self._git.is_shallow():
            raise ServiceError("this clone lacks a part of the history, and cannot fetch it", "run in a whole clone")
        ids = {tip.commit for tip in all_tips}
        self._remote.fetch(*(id for id, kind in tips.kinds_of(self._git, ids).items() if kind == "missing"))
        kinds = tips.kinds_of(self._git, ids)
        return [tip for tip in all_tips if kinds[tip.commit] != "blob"]

    def _add_file(self, rules: Rules, path: str, file: PinFile, tip: _Tip) -> None:
        """Spare what a file pins. One of pinbot's that does not parse is an error, where a person can mend it."""
        _add_pins(rules, file.pins, tip.hold)
        for word in file.mentions:
            rules.mentions.setdefault(word, Hold("mentioned in an INI", f"{path} of {tip.hold.where}"))
        if not file.error or not (file.has_own_sections or path in self._paths):
            return
        place = Place(path, file.error.place.line if file.error.place else 0)
        problem = f"{place} of {tip.hold.where} cannot be read: {file.error.message}"
        if tip.can_be_mended:
            raise UsageError(problem, "mend it there, or delete the branch or close the pull request")
        self._warn_once(f"{problem}; each stamp and digest in it is spared")

    def _add_previous(self, rules: Rules, base: str, commit: str) -> None:
        """Spare each pin's last value on a base branch, the one that a rollback would take, and those rolled back."""
        for path, file in self._pin_files_at(commit).items():
            if not file.pins and path not in self._paths:
                continue
            for values in self._past_values(commit, path):
                pins = [value for value in values if value]
                today = values[-1]
                left = next((pin for pin in reversed(pins) if not today or not is_same(pin, today)), None)
                _add_pins(
                    rules, filter(None, (left, previous(values))), Hold("the pin before today's", f"branch {base}")
                )
                # After a squash, only the image tells a bump which inputs were rolled back.
                _add_pins(rules, undone(values), Hold(why.ROLLED_BACK, f"branch {base}"))

    def _add_recent(self, rules: Rules, base_branches: Mapping[str, str]) -> None:
        """Spare all that the base branches have pinned within `keep`."""
        bases = {commit: base for base, commit in base_branches.items()}
        versions = [each for each in self._versions_before(frozenset(bases), self._paths) if each.time >= rules.since]
        files = self._read_files([version.blob for version in versions])
        for version, file in zip(versions, files, strict=True):
            hold = Hold("pinned within keep", f"branch {bases[version.tip]} near {version.commit[:9]}")
            self._add_file(rules, version.path, file, _Tip(version.commit, hold, can_be_mended=False))

    def _pin_files_at(self, commit: str) -> dict[str, PinFile]:
        files = self._files_at(commit, self._paths)
        return dict(zip(files, self._read_files(list(files.values())), strict=True))

    def _read_files(self, names: Sequence[str]) -> list[PinFile]:
        """Return the pins of files that are named by a blob's id, or as `COMMIT:PATH`."""
        new = [name for name in dict.fromkeys(names) if name not in self._parsed]
        for name, data in zip(new, tips.read_each(self._git, new), strict=True):
            if data is None and ":" not in name:
                raise ServiceError(f"this clone lacks the file {name}", "see 'git fsck', or clone again")
            self._parsed[name] = _parse(data or b"")
        return [self._parsed[name] for name in names]


def _add_pins(rules: Rules, pins: Iterable[Reference], hold: Hold) -> None:
    for pin in pins:
        rules.pins.setdefault(pin, hold)


def _branches(refs: Mapping[str, str]) -> dict[str, str]:
    return {ref.removeprefix(_BRANCH): commit for ref, commit in refs.items() if ref.startswith(_BRANCH)}


def _tips_of(refs: Mapping[str, str], whose: str) -> list[_Tip]:
    found = []
    for ref, commit in refs.items():
        is_branch = ref.startswith(_BRANCH)
        where = f"{whose}{'branch' if is_branch else 'tag'} {ref.split('/', 2)[2]}"
        found.append(_Tip(commit, Hold(why.PINNED, where), can_be_mended=is_branch))
    return found


def _parse(data: bytes) -> PinFile:
    """Return an INI's pins. If it does not parse, return the error and the words in it that look like versions."""
    text = data.decode(errors="replace").replace("\0", "")  # which leaves the ASCII of UTF-16
    is_own = bool(_OWN_SECTION.search(text))
    try:
        ini = Ini(data, "")
        keep = read_settings(_one_setting(ini, "keep")).keep if is_own else 0
        return PinFile(list(Pins(ini).references().values()), _one_setting(ini, "base").words("base", r"\S+"), keep)
    except UsageError as error:
        return PinFile(error=error, mentions={found[0] for found in _VERSION.finditer(text)}, has_own_sections=is_own)


def _one_setting(ini: Ini, key: str) -> Fields:
    """Return `[pinbot]` with only this key: another release of pinbot may have written the others."""
    section = settings_section(ini)
    entries = {key: section.entries[key]} if key in section.entries else {}
    return Fields(section._replace(entries=entries), [key], os.environ)


class PinHistories:
    """The past values of the pins on each base branch. History that branches share is read once."""

    def __init__(self, git: Git) -> None:
        self.first_pinned: dict[str, int] = {}  # each tag and digest, to the earliest version that has it
        self._git = git
        self._read: dict[tuple[str, str], Timeline] = {}  # by commit and path, all that came before

    def values(self, commit: str, path: str) -> list[list[Reference | None]]:
        """Return each pin's values, oldest first, as far back as a rollback or a decline depends on them."""
        changes = self._changes_since_known(commit, path)
        timeline = self._read.get(changes[0], Timeline()) if changes else Timeline()
        paths, names = dict(changes), []
        for changed, pins in walk(self._git, paths):
            version, names = timeline.versions, pins.names
            self._read[changed, paths[changed]] = timeline
            timeline = timeline.followed_by(pins)
            for name in pins.names:
                with contextlib.suppress(UsageError):  # a typo pinned nothing
                    for word in _versions(pins.reference(name)):
                        self.first_pinned[word] = min(version, self.first_pinned.get(word, version))
        return [self._relevant_values(timeline.lineage(name)) for name in names if name in timeline.latest]

    def _changes_since_known(self, commit: str, path: str) -> list[tuple[str, str]]:
        """Return the commits that changed the INI, from one that was read before, or else from the first."""
        limit = 1
        while len(changes := tips.lineage(self._git, commit, path, limit)) == limit and changes[0] not in self._read:
            limit *= 4
        return changes

    def _relevant_values(self, stretches: Iterator[Stretch]) -> list[Reference | None]:
        """Return a pin's values, oldest first: only the last two if it has never had today's value before."""
        found = list(islice(stretches, 2))
        since = min((self.first_pinned.get(word, 0) for last in found[:1] for word in _versions(last.pin)), default=0)
        if not any(stretch.pin and stretch.first < since for stretch in found[1:]):
            found += stretches
        return [stretch.pin for stretch in reversed(found)]


def _versions(pin: Reference | None) -> list[str]:
    return [word for word in (pin.tag, pin.digest) if word] if pin else []
