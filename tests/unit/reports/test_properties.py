"""The rules of a verdict, over generated attempts and reports.

A run is generated as facts: how each test ended, and what else went wrong. It is then written as a report and read
back, so each rule is stated on the facts and not on what pinbot made of them.
"""

import random
from dataclasses import dataclass, replace

from hypothesis import event, given, settings
from hypothesis import strategies as st
from unit.reports.runs import JUNIT, case, check_of, judged, read, suite

from pinbot.core.validation.verdict import is_worth_retrying

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=80)

# Report, suite and name. Each differs from the first in one of them.
TESTS = [("a", "png", "opens"), ("a", "jpeg", "opens"), ("b", "png", "opens"), ("a", "png", "named")]
FAULTS = {"stray": "<error/>", "unknown": "<crashed/>", "cut": "<testcase"}
CHECKS = {policy: check_of(f"results: junit\nknown_failures: {policy}") for policy in ("", "auto", "named")}


@dataclass(frozen=True)
class Run:
    ends: tuple
    ending: object = "honest"  # or an exit code, or None for a time-out
    fault: str = ""
    noise: int = 0  # decides all that must not matter

    def having(self, *ends):
        return {test for test, end in zip(TESTS, self.ends, strict=True) if end in ends}

    @property
    def failed(self):
        return self.having("failure", "error")

    @property
    def code(self):
        return int(bool(self.failed)) if self.ending == "honest" else self.ending

    def results(self):
        chance = random.Random(self.noise)
        litter = chance.choice(["", "\x1b[31m\x00", "a && b", "&#1;"])
        listed = [pair for pair in zip(TESTS, self.ends, strict=True) if pair[1] != "absent"]
        listed.append((("a", "png", f"holds[Object@{chance.getrandbits(31) | 1 << 20:x}]"), "passed"))
        chance.shuffle(listed)
        files = {"a.xml": suite(FAULTS.get(self.fault, ""))}
        for (report, place, name), end in listed:
            written = suite(case(name, end, "k"), f"<system-out>{litter}</system-out>", name=place)
            files[f"{report}.xml"] = files.get(f"{report}.xml", "") + written
        return read(JUNIT, self.code, files)


def mostly(usual, *others):
    return st.sampled_from([usual] * 3 * len(others) + list(others))


# The first test is always listed: alone in each of two runs, namesakes of two reports are one test.
runs = st.builds(
    Run,
    ends=st.tuples(
        st.sampled_from(["passed", "failure"]),
        *[st.sampled_from(["passed"] * 4 + ["failure", "failure", "error", "skipped", "absent"])] * 3,
    ),
    ending=mostly("honest", 0, 1, 3, 139, None),
    fault=mostly("", *FAULTS),
    noise=st.integers(0, 1000),
)


@st.composite
def trials(draw):
    """Attempts, the pinned image's run and the policy. The runs are often alike, as real ones are."""
    first = draw(runs)
    alike = st.one_of(st.just(first), runs, runs.map(lambda other: replace(other, ends=first.ends)))
    attempts = [first, *draw(st.lists(alike, max_size=2))]
    return attempts, draw(st.one_of(alike, alike, st.none())), draw(mostly("auto", "", "named"))


def verdict_of(attempts, pinned, policy, promoted=()):
    results = [run.results() for run in attempts]
    found = judged(*results, pinned=pinned and pinned.results(), check=CHECKS[policy], promoted=promoted)
    event(f"{found.result}, {'with' if 'already failing' in found.counts else 'without'} known failures")
    return found


def excusable(pinned, policy):
    on_pinned = pinned.failed if pinned and policy == "auto" else set()
    return on_pinned | ({TESTS[3]} if policy == "named" else set())


@settings(seeded, max_examples=300)
@given(trials(), st.booleans())
def test_by_default_a_check_passes_only_with_exit_code_0_and_no_test_lost(trial, nothing_fails):
    attempts, pinned, _ = trial
    last = attempts[-1]
    if nothing_fails:  # else few runs would get as far as the question of lost tests
        last = replace(last, ends=tuple("passed" if end in ("failure", "error") else end for end in last.ends))

    if verdict_of([*attempts[:-1], last], pinned, "").result == "passed":
        assert last.code == 0 and not last.failed
        if pinned and pinned.fault in ("", "stray"):
            assert pinned.having("passed") <= last.having("passed")


@seeded
@given(trials())
def test_a_check_passes_only_if_its_last_attempt_is_wholly_explained(trial):
    attempts, pinned, policy = trial
    last = attempts[-1]

    if verdict_of(*trial).result == "passed":
        assert not last.fault and last.code in range(124)
        if last.code:
            assert last.failed & excusable(pinned, policy)
            assert last.code in (1, len(last.failed), pinned and pinned.code) or last.code < pinned.code


@seeded
@given(trials())
def test_a_failure_is_excused_only_by_the_same_tests_pass_or_failure(trial):
    attempts, pinned, policy = trial
    readable = [run for run in attempts if run.fault in ("", "stray")]
    failed = set().union(*(run.failed for run in readable))
    passed = set().union(*(run.having("passed") for run in attempts))

    if verdict_of(*trial).result == "passed":
        assert failed - passed <= excusable(pinned, policy)


@seeded
@given(trials(), st.sampled_from([1, 3, 139, None]))
def test_a_failure_beyond_the_tests_is_cleared_only_by_exit_code_0(trial, code):
    attempts, pinned, policy = trial
    only_the_rest_fails = Run(("passed",) * len(TESTS), ending=code)

    if verdict_of([only_the_rest_fails, *attempts], pinned, policy).result == "passed":
        assert attempts[-1].code == 0


@seeded
@given(runs)
def test_a_run_like_the_pinned_images_passes_with_its_failures_counted(run):
    run = replace(run, ending="honest", fault="")

    found = verdict_of([run], replace(run, noise=run.noise + 1), "auto")

    assert (found.result, found.counts.get("already failing", 0)) == ("passed", len(run.failed))


@seeded
@given(trials())
def test_a_retry_in_which_all_pass_passes_and_is_the_last(trial):
    attempts, pinned, policy = trial
    attempts = [*attempts, Run(("passed",) * len(TESTS))]

    assert verdict_of(attempts, pinned, policy).result == "passed"
    assert not is_worth_retrying(
        CHECKS[policy], [run.results() for run in attempts], lambda: pinned and pinned.results()
    )


@seeded
@given(trials())
def test_order_addresses_and_untidiness_change_nothing(trial):
    attempts, pinned, policy = trial

    one = verdict_of(*trial)
    other = verdict_of([replace(run, noise=run.noise + 1) for run in attempts], pinned, policy)

    assert (one.result, one.counts) == (other.result, other.counts)


@seeded
@given(runs, st.sampled_from(range(1, len(TESTS))))
def test_a_test_that_the_pinned_image_was_promoted_without_is_never_excused(run, added):
    def ending(end):
        return Run((*run.ends[:added], end, *run.ends[added + 1 :]))

    def result(then):
        promoted = verdict_of([ending(then)], ending(then), "auto")
        return verdict_of([ending("failure")], ending("failure"), "auto", promoted=[promoted]).result

    assert (result(then="absent"), result(then="passed")) == ("failed", "passed")
