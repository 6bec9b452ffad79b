"""Judges a check's attempts. docs/checks.md states the rules, and tests/unit/reports/test_properties.py tests them."""

import math
from collections.abc import Callable, Sequence

from pinbot.core import formats
from pinbot.core.config.checks import Check, Limit
from pinbot.core.validation.evidence import Evidence
from pinbot.core.validation.identity import is_in_roster, read_roster, write_roster
from pinbot.core.validation.reports import FORMATS
from pinbot.core.validation.results import FAILED, FAILURES, FLAKY, PASSED, PASSES, SKIPPED, Case, Results
from pinbot.core.validation.tally import Tally
from pinbot.errors import ServiceError
from pinbot.util.secrets import masked_log
from pinbot.util.text import count, duration, first_few

# Kinds of tests in evidence, beside the outcomes.
NEW_FAILURES, NEWLY_SKIPPED = "newly failing", "newly skipped"
EXCUSED = ALREADY_FAILING, KNOWN_FAILING = "already failing", "known to fail"
TOLERATED = NEWLY_SKIPPED, FLAKY, *EXCUSED

_NAMES_KEPT, _NAMES_SHOWN = 100, 3
_NONE_PASSED = "no test passed, which known_failures cannot excuse"
_EXIT_CODES = {
    126: "a program could not be run",
    127: "a program was not found",
    132: "SIGILL",
    134: "SIGABRT",
    135: "SIGBUS",
    137: "SIGKILL, as when memory runs out",
    139: "SIGSEGV",
    141: "SIGPIPE, as when 'head' or 'grep -q' stops reading a pipe",
}

# Runs the check on the pinned image, if there is one. It is called only when the verdict depends on it.
Baseline = Callable[[], Results | None]
# The evidence on which the pinned image was promoted, for this platform. It is empty if that has no summary.
Promoted = Callable[[], Sequence[Evidence]]


def run_attempts(check: Check, attempt: Callable[[int], Results], baseline: Baseline) -> list[Results]:
    """Return the results of as many attempts as a check allows and needs. `attempt` takes each one's number."""
    attempts = [attempt(1)]
    while len(attempts) <= check.retries and is_worth_retrying(check, attempts, baseline):
        attempts.append(attempt(len(attempts) + 1))
    return attempts


def run_and_judge(check: Check, attempt: Callable[[int], Results], baseline: Baseline, promoted: Promoted) -> Evidence:
    """Run a check, with its retries, and return its verdict."""
    attempts = run_attempts(check, attempt, baseline)
    try:
        return judge(check, attempts, baseline, promoted)
    except ServiceError:
        # A failure that the pinned image could only have explained is still a failure.
        found = judge(check, attempts, lambda: None)
        if found.result == formats.PASSED or check.excuses_pinned_failures:
            raise
        return found


def is_worth_retrying(check: Check, attempts: list[Results], baseline: Baseline) -> bool:
    """Return whether another attempt could do better. A failed test is retried before the pinned image is run."""
    tally = Tally(attempts, None)
    failed = tally.failing | tally.last.having(*FAILURES)
    return bool(failed - tally.matching(check.known_failures, failed) or judge(check, attempts, baseline).problems)


def judge(check: Check, attempts: list[Results], baseline: Baseline, promoted: Promoted = list) -> Evidence:
    """Return a check's verdict. Its last attempt decides; the others can show flaky tests, or other failures.

    `baseline` gives the pinned image's results, and `promoted` the evidence on which that image was promoted.
    """
    found = Evidence(check.name, problems=_run_faults(check, attempts[-1]))
    if check.results:
        _judge_tests(check, attempts, baseline, promoted, found)
    if not found.problems:
        _judge_metrics(check, attempts[-1], baseline, found)
    if not found.problems:
        for number, run in enumerate(attempts[:-1], 1):
            found.warnings += [f"flaky: on attempt {number}, {fault}" for fault in _faults(check, run, baseline)]
    found.result = formats.FAILED if found.problems else formats.PASSED
    return found


def _faults(check: Check, run: Results, baseline: Baseline) -> list[str]:
    """Return what is wrong with one run, its tests' failures aside."""
    found = Evidence(check.name, problems=_run_faults(check, run))
    if not found.problems:
        _judge_metrics(check, run, baseline, found)
    return found.problems


def _run_faults(check: Check, run: Results) -> list[str]:
    """Return the faults of a run as a whole, which nothing excuses."""
    if run.exit_code is None:
        return [f"it timed out after {duration(check.timeout)}"]
    shows_a_cause = run.unreadable or run.unattributed or run.has(*FAILURES)
    if run.exit_code and (run.was_cut_short or not shows_a_cause):
        return [f"{_describe_exit(run)}, which its results do not explain" if check.results else _describe_exit(run)]
    if run.unreadable:
        return [f"its report cannot be read: {run.unreadable}"]
    if run.unattributed:
        return [run.unattributed]
    if run.tests and not run.has(*PASSES, *FAILURES):
        return ["no test ran: every one was skipped"]
    if check.results and not run.has(*PASSES, FAILED):
        return [f"no test ran, going by {FORMATS[check.results].source}"]
    return []


def _describe_exit(run: Results) -> str:
    meaning = _EXIT_CODES.get(run.exit_code or 0)
    return f"it exited with {run.exit_code} ({meaning})" if meaning else f"it exited with {run.exit_code}"


def _judge_tests(
    check: Check, attempts: list[Results], baseline: Baseline, promoted: Promoted, found: Evidence
) -> None:
    """Add to `found` what became of each test, and a problem for each kind of test that blocks."""
    # Only the pinned image shows which tests this tree should have.
    needs_comparing = "*" not in check.may_skip or any(run.has(*FAILURES) for run in attempts)
    pinned = baseline() if needs_comparing and not found.problems else None
    tally = Tally(attempts, pinned)

    named = tally.matching(check.known_failures, tally.failing | tally.flaky)
    on_both = tally.failing_on_both() - named
    already = on_both - _added_since(check, on_both, tally, promoted, found) if check.excuses_pinned_failures else set()
    blocking = tally.failing - named - already
    new = blocking - on_both if tally.pinned.tests else set()
    lost = tally.lost()
    notable = {
        NEWLY_SKIPPED: lost,
        FLAKY: tally.flaky - lost,
        ALREADY_FAILING: already,
        KNOWN_FAILING: tally.failing & named,
        NEW_FAILURES: new,
        FAILED: blocking - new,
    }
    kinds = {PASSED: tally.passed - lost, SKIPPED: tally.skipped - lost} | notable
    found.counts = {kind: len(tests) for kind, tests in kinds.items() if tests}
    found.tests = {kind: tally.labels(tests, _NAMES_KEPT) for kind, tests in notable.items() if tests}

    if new:
        found.problems.append(f"{count(len(new), 'test')} newly failed: {_first_labels(tally, new)}")
    if blocking & on_both:
        found.problems.append(_describe_failing_on_both(check, tally, blocking & on_both))
    if uncompared := blocking - new - on_both:
        why = "; the pinned image gave no results to compare with" if pinned else ""
        found.problems.append(f"{count(len(uncompared), 'test')} failed: {_first_labels(tally, uncompared)}{why}")
    if unnamed := lost - tally.matching(check.may_skip, lost):
        found.problems.append(_describe_lost(check, tally, unnamed))
    if not found.problems:
        found.problems += _failure_beyond_tests(attempts) or _unexplained_end(check, tally, already | named)
    if not found.problems:
        found.roster = write_roster(tally.tests)
        if pinned and (faults := _run_faults(check, pinned)):
            found.warnings.append(f"its tests could not all be compared: on the pinned image, {faults[0]}")


def _describe_failing_on_both(check: Check, tally: Tally, tests: set[Case]) -> str:
    fail = "fails" if len(tests) == 1 else "fail"
    said = f"{count(len(tests), 'test')} {fail}, and {fail} on the pinned image too: {_first_labels(tally, tests)}"
    if not tally.last.results.has(*PASSES):
        return f"{said}; {_NONE_PASSED}"
    if check.excuses_pinned_failures:
        said += "; 'auto' excuses no test that is newer than that image"
    is_set = bool(check.known_failures) or check.excuses_pinned_failures
    help = _help_to_allow(check, "known_failures", tally.globs(tests), is_set=is_set)
    return f"{said}; {help}, though nothing after the failing command would run"


def _help_to_allow(check: Check, key: str, globs: list[str], *, is_set: bool) -> str:
    """Return what to write in the INI to allow some tests. `is_set` says that the check has the key already."""
    listed = masked_log(", ".join(globs))
    line = f"'{listed}' to the list under {key} in" if is_set else f"'{key}: {listed}' to"
    return f"to allow that, add {line} [check {check.name}]"


def _describe_lost(check: Check, tally: Tally, tests: set[Case]) -> str:
    passes, are = ("passes", "is") if len(tests) == 1 else ("pass", "are")
    said = f"{count(len(tests), 'test')} {passes} on the pinned image, and {are} skipped or absent here"
    help = _help_to_allow(check, "may_skip", tally.globs(tests), is_set=bool(check.may_skip))
    return f"{said}: {_first_labels(tally, tests)}; {help}"


def _added_since(check: Check, tests: set[Case], tally: Tally, promoted: Promoted, found: Evidence) -> set[Case]:
    """Return the tests that did not exist when the pinned image was promoted, or none if that is not recorded."""
    if not tests or not (evidence := promoted()):
        return set()
    roster = read_roster(check.name, evidence)
    if roster is not None:
        return {test for test in tests if not is_in_roster(test, roster, has_namesakes=tally.has_namesakes(test))}
    found.warnings.append("the pinned image's summary lists no tests, so one that is already failing may be new")
    return set()


def _failure_beyond_tests(attempts: list[Results]) -> list[str]:
    """Return a problem if an earlier attempt failed though its tests passed, as `tests && smoke` may."""
    if attempts[-1].exit_code == 0:
        return []
    for number, run in enumerate(attempts[:-1], 1):
        if run.exit_code != 0 and run.has(*PASSES) and not run.has(*FAILURES):
            ending = "it timed out" if run.exit_code is None else _describe_exit(run)
            return [f"no attempt passed: on attempt {number}, {ending} though no test failed"]
    return []


def _unexplained_end(check: Check, tally: Tally, excused: set[Case]) -> list[str]:
    """Return what the excused failures do not account for in the last attempt, such as a crash that came with them."""
    last, pinned = tally.last.results, tally.pinned.results
    failed = tally.last.having(*FAILURES)
    if failed and not failed & excused:
        flaky = count(len(failed), "flaky test")
        return [f"no attempt passed: in the last, {flaky} failed: {_first_labels(tally, failed)}"]
    if not last.has(*PASSES):
        return [_NONE_PASSED]
    if not last.exit_code or _is_exit_of_failed_tests(check, last.exit_code, tally):
        return []
    unexplained = f"{_describe_exit(last)}, which its known failures do not explain"
    if pinned.exit_code is None:
        return [unexplained]
    return [f"{unexplained}: the pinned image gives {pinned.exit_code}"]


def _is_exit_of_failed_tests(check: Check, exit_code: int, tally: Tally) -> bool:
    """Return whether failed tests alone explain the exit code, going by the pinned image's if it has one."""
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


def _first_labels(tally: Tally, tests: set[Case]) -> str:
    return first_few(tally.labels(tests, _NAMES_SHOWN), _NAMES_SHOWN, total=len(tests))


def _judge_metrics(check: Check, run: Results, baseline: Baseline, found: Evidence) -> None:
    """Add the run's metrics to `found`, and a problem for each that is missing or breaks its limit."""
    for name in check.metrics:
        limit, value = check.limits.get(name), run.metrics.get(name)
        if name in run.unmeasured:
            found.problems.append(f"metric {name} cannot be read: {run.unmeasured[name]}")
        elif value is None:
            found.problems.append(f"metric {name} is missing")
        elif math.isnan(value):
            found.problems.append(f"metric {name} is not a number")
        else:
            found.metrics[name] = {"value": value}
            if limit:
                _hold_to_limit(name, value, limit, baseline, found)


def _hold_to_limit(name: str, value: float, limit: Limit, baseline: Baseline, found: Evidence) -> None:
    """Add a problem to `found` if a metric breaks its limit, which may be relative to the pinned image's value."""
    found.metrics[name]["limit"] = str(limit)
    excess = f"metric {name} is {value:.10g}; the limit is {limit}"
    if not limit.relative:
        if not limit.admits(value):
            found.problems.append(excess)
        return

    pinned = baseline()
    if not pinned:
        found.warnings.append(f"metric {name} has no pinned image to be compared with")
        return
    before = pinned.metrics.get(name)
    if before is None or math.isnan(before) or name in pinned.unmeasured:
        found.problems.append(f"the pinned image gives no metric {name}, so the limit {limit} cannot hold")
        return
    found.metrics[name]["pinned"] = before
    if not limit.admits(value, before):
        found.problems.append(f"{excess} of the pinned {before:.10g}")
