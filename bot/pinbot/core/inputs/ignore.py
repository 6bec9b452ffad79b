"""The rules of a `.dockerignore` and of `COPY --exclude`, as BuildKit applies them."""

import posixpath
import re
from collections.abc import Iterable
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from pinbot.core.inputs.globs import NAME_WILDCARDS, Matcher, MatchState, Step, Wildcard, bits, character_class
from pinbot.util import limits

_SPECIAL = re.compile(r"[*?\[\]\\]")
_TOKEN = re.compile(r"\*\*/?|\[\^?[^\[\]\\*?]*\]?|\\.?|\{\d|.", re.DOTALL)
# BuildKit turns a rule with wildcards into a regular expression, in which these keep their meaning.
_FOREIGN = re.compile(r"\[\^?\]|\[.*(?<!\])|\\(?![ -/:-@\[-`{-~]).?|\{\d|[|^\ud800-\udfff]", re.DOTALL)

_UNKNOWN_ESCAPE = re.compile(r"\\[ceg-moquyF-ORT-VX-Z]")


class Verdict(Enum):
    KEPT = auto()
    IGNORED = auto()
    UNSURE = auto()  # so the path is kept, and the rules themselves count as an input


class _PathState(NamedTuple):
    """How a path stands with the rules. Each rule is one bit, and a later rule a higher one."""

    state: MatchState
    matching: int  # the rules that match it, or a folder above it
    noticed: int  # those of them that BuildKit's walk takes note of


class IgnoreRules:
    def __init__(self, rules: Iterable[str] = ()) -> None:
        """Take the rules in order. The last that matches decides, and one that starts with `!` is an exception."""
        cleaned = [posixpath.normpath(rule.strip()) for rule in rules if rule.strip()]
        fits = sum(map(len, cleaned)) <= limits.IGNORE_RULES_LENGTH
        patterns = [_parse_rule(rule.removeprefix("!")) for rule in cleaned] if fits else [None]
        self.is_empty = not cleaned
        self.malformed = next(filter(_is_malformed, cleaned), None)
        self.is_readable = None not in patterns and not any(map(_trips_buildkit, cleaned))
        if not self.is_readable:
            cleaned, patterns = [], []

        self._matcher = Matcher(pattern or [] for pattern in patterns)
        spans = [span for rule, span in zip(cleaned, self._matcher.spans, strict=True) if rule.startswith("!")]
        self._exceptions = bits(position for span in spans for position in span)
        self._folders = {"": _PathState(self._matcher.start, 0, 0)}
        self._verdicts: dict[str, Verdict] = {}

    def verdict(self, path: str) -> Verdict:
        """Return a path's verdict. It is sure only if BuildKit's two readings, to list and to open files, agree."""
        if not self.is_readable:
            return Verdict.UNSURE
        if self.is_empty:
            return Verdict.KEPT
        if path not in self._verdicts:
            folder, _, name = path.rpartition("/")
            seen = self._enter(self._state_inside(folder), name)
            is_opened, is_listed = self._keeps(seen.matching), self._keeps(seen.noticed)
            sure = Verdict.KEPT if is_listed else Verdict.IGNORED
            self._verdicts[path] = sure if is_opened == is_listed else Verdict.UNSURE
        return self._verdicts[path]

    def may_keep_below(self, folder: str) -> bool:
        """Return whether an exception could bring back something in an ignored folder."""
        state = self._state_inside(folder).state
        return bool((state.reached | state.in_folders) & self._exceptions)

    def _keeps(self, rules: int) -> bool:
        """Return whether a path that these rules match is kept: there are none, or the last is an exception."""
        return not rules or bool(self._exceptions >> (rules.bit_length() - 1) & 1)

    def _state_inside(self, folder: str) -> _PathState:
        """Return the state after a folder's path and its slash, and keep it for the folder's other entries."""
        unseen = []
        while folder not in self._folders:
            unseen.append(folder)
            folder = folder.rpartition("/")[0]
        seen = self._folders[folder]
        for path in reversed(unseen):
            seen = self._enter(seen, path.rpartition("/")[2])
            seen = seen._replace(state=self._matcher.feed(seen.state, "/"))
            self._folders[path] = seen
        return seen

    def _enter(self, folder: _PathState, name: str) -> _PathState:
        """Return the state of an entry of a folder."""
        state = self._matcher.feed(folder.state, name)
        own = self._matcher.matched(state)
        # The walk passes over a rule that would not change the answer so far, and forgets that it matched.
        noticed, waiting = folder.noticed, own & ~folder.noticed
        while waiting:
            rule = waiting & -waiting
            waiting ^= rule
            if self._keeps(rule) != self._keeps(noticed & (rule - 1)):
                noticed |= rule
        return _PathState(state, folder.matching | own, noticed)


@lru_cache(maxsize=16)  # images that share a context then share its verdicts
def parse_ignore_file(data: bytes) -> IgnoreRules:
    rules = []
    for line in data.decode("utf-8-sig", "surrogateescape").split("\n"):
        rule = line.strip()
        if rule and not line.startswith("#"):
            mark = "!" if rule.startswith("!") else ""
            pattern = posixpath.normpath(rule.removeprefix("!").strip())
            rules.append(mark + (pattern.lstrip("/") or "."))
    return IgnoreRules(rules)


def _is_malformed(rule: str) -> bool:
    """Return whether a rule's regular expression surely does not compile, on which Docker 28's engine crashes."""
    tokens = _TOKEN.findall(rule)
    classes = [character_class(token[1:-1]) for token in tokens if token.startswith("[") and token.endswith("]")]
    has_reversed_range = any(low > high for each in classes for low, high in each.ranges)
    return has_reversed_range or any(map(_UNKNOWN_ESCAPE.fullmatch, tokens))


def _trips_buildkit(rule: str) -> bool:
    """Return whether BuildKit mishandles a rule: it fails on a control character, and takes `!a/*/**` for `!a`."""
    return bool(re.search(r"[\x00-\x1f\x7f]", rule)) or (rule.startswith("!") and rule.endswith("/*/**"))


def _parse_rule(pattern: str) -> list[Step] | None:
    """Parse a rule for the matcher, or return None if its meaning is not sure."""
    if not _SPECIAL.search(pattern.removesuffix("**")):
        return [*pattern[:-2], Wildcard.TEXT] if pattern.endswith("**") else [*pattern]
    if pattern.startswith("**") and not _SPECIAL.search(pattern[2:]):
        return [Wildcard.FOLDERS, *pattern[3:]] if pattern[2] == "/" else [Wildcard.TEXT, *pattern[2:]]

    steps: list[Step] = []
    for token in _TOKEN.finditer(pattern):
        text = token[0]
        if _FOREIGN.fullmatch(text):
            return None
        if text.startswith("**"):
            steps.append(Wildcard.TEXT if token.end() == len(pattern) else Wildcard.FOLDERS)
        elif text.startswith("["):
            members = character_class(text[1:-1])
            if any(low > high or "-" in (low, high) for low, high in members.ranges):  # the build fails
                return None
            steps.append(members)
        else:
            steps.append(NAME_WILDCARDS.get(text, text[-1]))
    return steps
