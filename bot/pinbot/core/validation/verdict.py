"""Judges a check's attempts. docs/checks.md states the rules, and tests/unit/reports/test_properties.py tests them."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from pinbot.core import formats
from pinbot.core.config.checks import Check, KnownFailures
from pinbot.core.config.scripts import fail_fast_flag, stops_after_failed_tests
from pinbot.core.validation.evidence import Evidence
from pinbot.core.validation.measures import Baseline, judge_metrics
from pinbot.core.validation.reports import FORMATS
from pinbot.core.validation.results import FAILED, FAILURES, FLAKY, PASSED, PASSES, SKIPPED, Case, Results
from pinbot.core.validation.roster import read_roster, size_of_roster, write_roster
from pinbot.core.validation.tally import Tally
from pinbot.util.text import count, duration, one_line

# Kinds of tests in evidence, beside the outcomes.
NEW_FAILURES, NEWLY_SKIPPED = "newly failing", "newly skipped"
EXCUSED = ALREADY_FAILING, KNOWN_FAILING = "already failing", "known to fail"
TOLERATED = NEWLY_SKIPPED, FLAKY, *EXCUSED

_NAMES_KEPT, _NAMES_SHOWN = 100, 3
_EXIT_CODES = {
    126: "a program could not be run",
    127: "a program was not found",
    132: "SIGILL",
    134: "SIGABRT",
    135: "SIGBUS",
    137: "SIGKILL, as when memory runs out",
    139: "SIGSEGV",
}

# The evidence on which the pinned image was promoted, for this platform. It is empty if that has no summary.
Promoted = Callable[[], Sequence[Evidence]]


def is_worth_retrying(check: Check, attempts: list[Results], baseline: Baseline) -> bool:
    """Until an attempt needs no excuse from the pinned image, which would cost a run of its own."""
    if any(run.has(*FAILURES) for run in attempts):
        tally = Tally(attempts, None, check.known_failures)
        if (tally.failing | tally.last.having(*FAILURES)) - tally.named:
            return True
    return bool(_faults(check, attempts[-1], baseline) or _failure_beyond_tests(attempts))


def judge(check: Check, attempts: list[Results], baseline: Baseline, promoted: Promoted = list) -> Evidence:
    """The last attempt decides. The earlier ones can show that a test is flaky, or that something else fails."""
    found = Evidence(check.name, problems=_run_faults(check, attempts[-1]))
    if check.results:
        _judge_tests(check, attempts, baseline, promoted, found)
    if not found.problems:
        judge_metrics(check, attempts[-1], baseline, found)
    if not found.problems:
        for number, run in enumerate(attempts[:-1], 1):
            found.warnings += [f"flaky: on attempt {number}, {fault}" for fault in _faults(check, run, baseline)]
    found.result = formats.FAILED if found.problems else formats.PASSED
    return found


def _faults(check: Check, run: Results, baseline: Baseline) -> list[str]:
    """What is wrong with one run, its tests' failures aside."""
    found = Evidence(check.name, problems=_run_faults(check, run))
    if not found.problems:
        judge_metrics(check, run, baseline, found)
    return found.problems


def _run_faults(check: Check, run: Results) -> list[str]:
    """Faults of the run as a whole, which nothing excuses."""
    if run.exit_code is None:
        return [f"it timed out after {duration(check.timeout)}"]
    shows_a_cause = run.unreadable or run.unattributed or run.has(*FAILURES)
    if run.exit_code and (run.was_cut_short or not shows_a_cause):
        return [f"{_exit(run)}, which its results do not explain" if check.results else _exit(run)]
    if run.unreadable:
        return [f"its report cannot be read: {run.unreadable}"]
    if run.unattributed:
        return [run.unattributed]
    if run.tests and not run.has(*PASSES, *FAILURES):
        return ["no test ran: every one was skipped"]
    if check.results and not run.has(*PASSES, FAILED):
        return [f"no test ran, going by {FORMATS[check.results].source}"]
    return []


def _exit(run: Results) -> str:
    meaning = _EXIT_CODES.get(run.exit_code or 0)
    return f"it exited with {run.exit_code} ({meaning})" if meaning else f"it exited with {run.exit_code}"


def _judge_tests(
    check: Check, attempts: list[Results], baseline: Baseline, promoted: Promoted, found: Evidence
) -> None:
    known = check.known_failures
    compares = not found.problems and (_needs_comparing(attempts, known) or _has_shrunk(check, attempts, promoted))
    pinned = baseline() if compares else None
    tally = Tally(attempts, pinned, known)

    on_both = tally.failing_on_both() - tally.named if known.compares else set()
    added = _added_since(check, on_both, tally, promoted, found)
    already = on_both - added
    blocking = tally.failing - tally.named - already
    is_compared = known.compares and bool(tally.pinned.tests)
    notable = {
        NEWLY_SKIPPED: (tally.skipped & tally.ran_before) | tally.vanished(),
        FLAKY: tally.flaky,
        ALREADY_FAILING: already,
        KNOWN_FAILING: tally.failing & tally.named,
        NEW_FAILURES if is_compared else FAILED: blocking,
    }
    kinds = {PASSED: tally.passed, SKIPPED: tally.skipped - tally.ran_before} | notable
    found.counts = {kind: len(tests) for kind, tests in kinds.items() if tests}
    found.tests = {kind: tally.labels(tests, _NAMES_KEPT) for kind, tests in notable.items() if tests}

    if blocking:
        problem = f"{count(len(blocking), 'test')} {'newly failed' if is_compared else 'failed'}"
        problem += f": {_some(tally, blocking)}"
        if added:
            problem += (
                f"; the pinned image fails {_some(tally, added)} too, but was promoted before there was such a test"
                " (if that is expected, list it under known_failures)"
            )
        elif pinned and not pinned.tests:
            problem += "; the pinned image gave no results to compare with"
        found.problems.append(problem)
    elif not found.problems:
        found.problems += _failure_beyond_tests(attempts) or _unexplained_exit(check, tally, already | tally.named)
    if not found.problems:
        found.roster = write_roster(tally.tests)
        found.warnings += _left_undone(check) if attempts[-1].exit_code else []


def _needs_comparing(attempts: list[Results], known: KnownFailures) -> bool:
    """Whether a failure may be excused, or a test may be newly skipped."""
    if not any(run.has(SKIPPED, *FAILURES) for run in attempts):
        return False
    tally = Tally(attempts, None, known)
    named = tally.named & tally.last.having(*FAILURES)
    return bool(tally.skipped or named or (tally.failing and known.compares))


def _has_shrunk(check: Check, attempts: list[Results], promoted: Promoted) -> bool:
    """Only the pinned image can tell whether the tree has lost tests, or the candidate fails to find them."""
    return len(attempts[-1].tests) < size_of_roster(check.name, promoted())


def _added_since(check: Check, tests: set[Case], tally: Tally, promoted: Promoted, found: Evidence) -> set[Case]:
    """Those of the tests that did not exist when the pinned image was promoted."""
    if not tests:
        return set()
    evidence = promoted()
    roster = read_roster(check.name, evidence)
    if roster:
        return {test for test in tests if not roster.has(test, has_namesakes=tally.has_namesakes(test))}
    if evidence:
        found.warnings.append("the pinned image's summary lists no tests, so one that is already failing may be new")
    return set()


def _failure_beyond_tests(attempts: list[Results]) -> list[str]:
    """In `tests && smoke`, a failing test keeps the smoke test from running, and so would hide its failure."""
    if attempts[-1].exit_code == 0:
        return []
    for number, run in enumerate(attempts[:-1], 1):
        if run.exit_code != 0 and run.has(*PASSES) and not run.has(*FAILURES):
            ending = "it timed out" if run.exit_code is None else _exit(run)
            return [f"no attempt passed: on attempt {number}, {ending} though no test failed"]
    return []


def _unexplained_exit(check: Check, tally: Tally, excused: set[Case]) -> list[str]:
    """Excused failures would hide a crash or another failure that came with them."""
    last, pinned = tally.last.results, tally.pinned.results
    failed = tally.last.having(*FAILURES)
    if not last.exit_code:
        return []
    if not failed & excused:
        return [f"no attempt passed: in the last, {count(len(failed), 'flaky test')} failed: {_some(tally, failed)}"]

    unexplained = f"{_exit(last)}, which its known failures do not explain"
    if lost := tally.never_reached():
        return [f"{unexplained}: {count(len(lost), 'test')} never ran"]
    if _is_exit_of_failed_tests(check, last.exit_code, tally):
        return []
    if pinned.exit_code is None:
        return [unexplained]
    return [f"{unexplained}: the pinned image gives {pinned.exit_code}"]


def _left_undone(check: Check) -> list[str]:
    """An excused failure still fails its command. What that keeps from running is missing on both images alike."""
    *shell, script = check.command
    undone = []
    if flag := fail_fast_flag(script):
        undone.append(f"with {one_line(flag)}, the tests after an excused failure may not have run; take that flag out")
    if stops_after_failed_tests(shell, script):
        undone.append("a command after the tests does not run when one fails, even if excused; give it its own check")
    return undone


def _is_exit_of_failed_tests(check: Check, exit_code: int, tally: Tally) -> bool:
    report_format, pinned = FORMATS[check.results], tally.pinned.results
    failed, failed_before = tally.last.having(*FAILURES), tally.pinned.having(*FAILURES)
    if not report_format.may_explain(exit_code, tally.last.results):
        return False
    is_usual = exit_code in report_format.usual_exit_codes(len(failed))
    if not failed_before or pinned.was_cut_short or not report_format.may_explain(pinned.exit_code or 0, pinned):
        return is_usual  # the pinned image does not show what failed tests exit with
    if exit_code == pinned.exit_code:
        return True
    if pinned.exit_code == 0 or failed == failed_before:
        return False
    # The runner may exit with its number of failed tests or assertions, or have had worse to report before.
    if exit_code == len(failed) and pinned.exit_code == len(failed_before):
        return True
    was_unusual = pinned.exit_code not in report_format.usual_exit_codes(len(failed_before))
    return failed < failed_before and (exit_code < (pinned.exit_code or 0) or (is_usual and was_unusual))


def _some(tally: Tally, tests: set[Case]) -> str:
    names = ", ".join(tally.labels(tests, _NAMES_SHOWN))
    rest = len(tests) - _NAMES_SHOWN
    return f"{names} and {rest:,} more" if rest > 0 else names
