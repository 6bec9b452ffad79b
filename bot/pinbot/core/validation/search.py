"""Finds which of an image's changes make a check fail. A trial is known by the set of changes that it has."""

import functools
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import cycle, islice
from typing import Generic, TypeVar

T = TypeVar("T", bound=Hashable)

_MOST_CAUSES, _MOST_TOGETHER = 3, 5
_RUNS = 12  # what the search for one culprit leaves of these confirms it
_ROUNDS = 5  # of confirming any other answer


class Unknown(Exception):
    """The search has no answer, for this reason."""


class Search(Generic[T]):
    def __init__(
        self,
        changes: Sequence[T],
        fails: Callable[[frozenset[T]], bool | None],
        conflicts: Callable[[frozenset[T]], list[frozenset[T]]],
    ) -> None:
        """`fails` runs the check, and gives None if it cannot tell.

        `conflicts` runs nothing. For each thing that is broken only in a trial, it gives the changes involved.
        """
        self._changes, self._fails, self._conflicts = changes, fails, conflicts
        self._all = frozenset(changes)
        self._test = functools.cache(fails)
        self.suspects = self._all  # what it has narrowed things to

    def run(self) -> list[frozenset[T]]:
        """Return the causes, each a set of changes that fail only together. Raise Unknown rather than guess."""
        if self._test(frozenset()) is not False:
            raise Unknown("it does not pass with everything put back either")
        if not self._test(self._all):
            raise Unknown("it does not fail in the newer image")
        causes: list[list[frozenset[T]]] = []
        while self._test(rest := self._all_but(causes)):
            if len(causes) == _MOST_CAUSES:
                raise Unknown(f"it has more than {_MOST_CAUSES} causes, or is flaky")
            causes.append(self._find_cause(rest, _union(*causes)))
        for cause in list(causes):  # one may break only a trial, for a need that nothing records
            others = [other for other in causes if other is not cause]
            if self._test(self._all_but(others)) is False:
                causes = others
        self.suspects = _union(*causes)
        self._confirm(causes)
        return [_union(cause) for cause in causes]

    def _find_cause(self, bad: frozenset[T], found: frozenset[T]) -> list[frozenset[T]]:
        """Return the steps within `bad` that fail by themselves. A step is a change, or some that need each other."""
        steps: list[frozenset[T]] = []
        while not self._test(good := self._alone(steps)):
            self.suspects = found | _union(steps) | (bad - good)
            while middle := self._between(good, bad):
                good, bad = (good, middle) if self._test(middle) else (middle, bad)
                self.suspects = found | _union(steps) | (bad - good)
            steps.append(bad - good)
            if not steps[-1] or len(_union(steps)) > _MOST_TOGETHER:
                raise Unknown("too many changes fail only together, or it is flaky")
        return steps

    def _between(self, good: frozenset[T], bad: frozenset[T]) -> frozenset[T] | None:
        """Return a trial between two that gives an answer, half way if it can. None if they are one step apart."""
        open_ = [change for change in self._changes if change in bad - good]
        half, was_skipped = len(open_) // 2, False
        for part in (open_[:half], open_[half:], *([change] for change in open_)):
            trial = self._mend(good.union(part), frozenset.union)
            if trial in (good, bad):
                continue
            if trial and trial < bad and self._test(trial) is not None:
                return trial
            was_skipped = True
        if was_skipped:
            raise Unknown("the trials that would tell the last changes apart break for other reasons")
        return None

    def _confirm(self, causes: list[list[frozenset[T]]]) -> None:
        """Run again the trials on which the answer rests. A flaky check is unlikely to agree with itself so often."""
        claims = list(self._claims(causes))
        is_borne_out = all(self._test(trial) == fails for trial, fails in claims)
        is_single = len(causes) == 1 and len(causes[0]) == 1
        runs = self._test.cache_info().currsize
        repeats = _RUNS - runs if is_single and runs < _RUNS else _ROUNDS * len(claims)
        again = islice(cycle([claims[0], *claims]), repeats)  # the first fails, as a flaky check does by mistake
        if not is_borne_out or any(self._fails(trial) != fails for trial, fails in again):
            raise Unknown("its results contradict each other, so it may be flaky")

    def _claims(self, causes: list[list[frozenset[T]]]) -> Iterator[tuple[frozenset[T], bool]]:
        """Yield each trial that bears out the answer, and whether it must fail."""
        for cause in causes:
            yield (alone := self._alone(cause)), True
            yield from ((less, False) for step in cause if (less := self._sound(alone - step, frozenset.difference)))
            if others := [other for other in causes if other is not cause]:
                yield self._all_but(others), True
        yield self._all_but(causes), False

    def _alone(self, cause: list[frozenset[T]]) -> frozenset[T]:
        return self._sound(_union(cause), frozenset.union)

    def _all_but(self, causes: list[list[frozenset[T]]]) -> frozenset[T]:
        return self._sound(self._all - _union(*causes), frozenset.difference)

    def _sound(self, trial: frozenset[T], mend: Callable[..., frozenset[T]]) -> frozenset[T]:
        if (mended := self._mend(trial, mend)) is None:
            raise Unknown("a trial that would confirm it breaks for another reason")
        return mended

    def _mend(self, trial: frozenset[T], mend: Callable[..., frozenset[T]]) -> frozenset[T] | None:
        """Return a trial with no conflict, by adding or else by taking out the changes involved. None if that fails."""
        while trial and trial != self._all and (conflicts := self._conflicts(trial)):
            if trial == (trial := mend(trial, *conflicts)):
                return None
        return trial


def _union(*causes: list[frozenset[T]]) -> frozenset[T]:
    return frozenset(change for cause in causes for step in cause for change in step)
