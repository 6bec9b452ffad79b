"""The search for a culprit, on generated breakages: it may not know, but it names no innocent change."""

import random

import pytest

from pinbot.core.validation.search import Search, Unknown

SEEDS = range(300)


class Breakage:
    """Changes are numbers. A check fails if a trial has all of a cause, or has a change without one that it needs."""

    def __init__(self, seed, sizes, *, needs=0, hidden=0, false_failures=0, false_passes=0):
        self.random = random.Random(seed)
        self.changes = list(range(self.random.randint(8, 66)))
        shuffled = self.random.sample(self.changes, len(self.changes))
        self.causes = [frozenset(shuffled.pop() for _ in range(size)) for size in sizes]
        self.guilty = frozenset().union(*self.causes)
        # A change needs an earlier one, in an order that the search does not know. Only it knows no hidden need.
        order = self.random.sample(self.changes, len(self.changes))
        self.needs = [sorted(self.random.sample(order, 2), key=order.index) for _ in range(needs)]
        self.hidden = [self.random.sample(shuffled, 2) for _ in range(hidden)]
        self.false_failures, self.false_passes = false_failures, false_passes
        self.runs = 0

    def conflicts(self, trial):
        return [frozenset(pair) for pair in self.needs if pair[0] in trial and pair[1] not in trial]

    def fails(self, trial):
        assert not self.conflicts(trial)
        self.runs += 1
        is_broken = any(needer in trial and needed not in trial for needer, needed in self.hidden)
        if is_broken or any(cause <= trial for cause in self.causes):
            return self.random.random() >= self.false_passes
        return self.random.random() < self.false_failures

    def answer(self):
        try:
            return set(Search(self.changes, self.fails, self.conflicts).run())
        except Unknown:
            return set()


@pytest.mark.parametrize("sizes", [[1], [2], [3], [1, 1], [2, 1], [1, 1, 1]], ids=str)
def test_finds_every_cause_of_a_steady_check(sizes):
    for seed in SEEDS:
        breakage = Breakage(seed, sizes)
        assert breakage.answer() == set(breakage.causes), seed
        assert breakage.runs <= 12 or sizes != [1], seed


@pytest.mark.parametrize("sizes", [[1], [2], [1, 1]], ids=str)
@pytest.mark.parametrize(
    ("trouble", "share_answered"),
    [
        ({"needs": 15}, 0.95),
        ({"hidden": 2}, 0.7),
        ({"false_failures": 0.1}, 0),
        ({"false_failures": 0.5}, 0),
        ({"false_passes": 0.3}, 0),
        ({"needs": 10, "false_failures": 0.05, "false_passes": 0.05}, 0),
    ],
    ids=str,
)
def test_names_no_innocent_change(sizes, trouble, share_answered):
    answered = 0
    for seed in SEEDS:
        breakage = Breakage(seed, sizes, **trouble)
        named = frozenset().union(*breakage.answer())
        assert named <= breakage.guilty, seed
        answered += bool(named)
    assert answered >= share_answered * len(SEEDS)


@pytest.mark.parametrize(("rate", "share_misled"), [(0.05, 0), (0.1, 0), (0.2, 0), (0.5, 1 / 64)])
def test_a_check_that_is_only_flaky_has_no_culprit(rate, share_misled):
    """No search of 12 runs can do better against a tossed coin: 64 of its 4,096 outcomes look like a culprit."""
    misled = [seed for seed in SEEDS if Breakage(seed, [], false_failures=rate).answer()]
    assert len(misled) <= share_misled * len(SEEDS)


def test_changes_that_need_each_other_are_named_together():
    def conflicts(trial):
        return [frozenset({2, 5})] if len(trial & {2, 5}) == 1 else []

    assert Search(range(8), lambda trial: 5 in trial, conflicts).run() == [{2, 5}]


def test_goes_round_a_trial_that_cannot_tell_and_says_how_far_it_got():
    def search(skips):
        return Search(range(8), lambda trial: None if skips(trial) else 5 in trial, lambda _: [])

    assert search(lambda trial: trial == {0, 1, 2, 3}).run() == [{5}]
    stuck = search(lambda trial: len(trial & {4, 5}) == 1)
    with pytest.raises(Unknown, match="other reasons"):
        stuck.run()
    assert stuck.suspects == {4, 5}
