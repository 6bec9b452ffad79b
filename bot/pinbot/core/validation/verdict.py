"""Judges a check's runs. With per-test results, only regressions block."""

from __future__ import annotations

import heapq
import math
from collections.abc import Callable

from pinbot.core import formats
from pinbot.core.config.checks import Check
from pinbot.core.validation.evidence import Evidence
from pinbot.core.validation.results import ERROR, FAILED, FLAKY, PASSED, SKIPPED, Metric, Results
from pinbot.util.text import count, duration, one_line

NEW_FAILURES, ALREADY_FAILING, NEWLY_SKIPPED = "newly failing", "already failing", "newly skipped"
TOLERATED = NEWLY_SKIPPED, FLAKY, ALREADY_FAILING
_NAMES_KEPT = 100
_BAZEL_TESTS_FAILED = 3
_EXIT_CODES = {
    126: "a program could not be run",
    127: "a program was not found",
    132: "SIGILL",
    134: "SIGABRT",
    135: "SIGBUS",
    137: "SIGKILL, as when memory runs out",
    139: "SIGSEGV",
}

# Runs the check on the pinned image, if there is one. It is called only when the verdict depends on it.
Baseline = Callable[[], Results | None]


def is_worth_retrying(check: Check, attempts: list[Results], baseline: Baseline) -> bool:
    return bool(_never_passed(attempts) or _faults(check, attempts[-1], baseline))


def judge(check: Check, attempts: list[Results], baseline: Baseline) -> Evidence:
    found = Evidence(check.name, problems=_run_faults(check, attempts[-1]))
    if check.results:
        _judge_tests(check, attempts, baseline, found)
    if not found.problems:
        _judge_metrics(check, attempts[-1], baseline, found)
    if not found.problems:
        for number, run in enumerate(attempts[:-1], 1):
            found.warnings += [f"flaky: on attempt {number}, {fault}" for fault in _faults(check, run, baseline)]
    found.result = formats.FAILED if found.problems else formats.PASSED
    return found


def _faults(check: Check, run: Results, baseline: Baseline) -> list[str]:
    """What is wrong with one run, its tests' failures aside."""
    found = Evidence(check.name, problems=_run_faults(check, run))
    if not found.problems:
        _judge_metrics(check, run, baseline, found)
    return found.problems


def _run_faults(check: Check, run: Results) -> list[str]:
    """Faults of the run as a whole, which no comparison excuses."""
    if run.exit_code is None:
        return [f"it timed out after {duration(check.timeout)}"]
    # From 124 up, an exit code is a shell's or a signal's, and not a test runner's count of failures.
    is_explained = run.exit_code < 124 and (run.unreadable or run.having(FAILED, ERROR))
    if run.exit_code and not is_explained:
        meaning = f" ({_EXIT_CODES[run.exit_code]})" if run.exit_code in _EXIT_CODES else ""
        return [f"it exited with {run.exit_code}{meaning}{', which its results do not explain' * bool(check.results)}"]
    if run.unreadable:
        return [f"its report cannot be read: {run.unreadable}"]
    if set(run.tests.values()) == {SKIPPED}:
        return ["no test ran: every one was skipped"]
    if check.results and not run.having(PASSED, FLAKY, FAILED):
        return [f"no test ran, going by {'$PINBOT_OUT/**/*.xml' if check.results == 'junit' else 'its output'}"]
    return []


def _never_passed(attempts: list[Results]) -> set[str]:
    failed = set[str]().union(*(run.having(FAILED, ERROR) for run in attempts))
    return {test for test in failed if not any(run.tests.get(test) in (PASSED, FLAKY) for run in attempts)}


def _judge_tests(check: Check, attempts: list[Results], baseline: Baseline, found: Evidence) -> None:
    last, failing = attempts[-1], _never_passed(attempts)
    flaky = set[str]().union(*(run.having(FAILED, ERROR, FLAKY) for run in attempts)) - failing
    skipped = last.having(SKIPPED) - failing - flaky
    pinned = baseline() if (failing or skipped) and not found.problems else None
    before = pinned or Results()
    already = {test for test in failing & before.having(FAILED, ERROR) if last.repeats[test] <= before.repeats[test]}
    ran_before = before.having(PASSED, FLAKY, FAILED)
    vanished = {test for test in ran_before if not any(test in run.tests for run in attempts)}
    notable = {
        NEWLY_SKIPPED: (skipped & ran_before) | vanished,
        FLAKY: flaky,
        ALREADY_FAILING: already,
        NEW_FAILURES if before.tests else FAILED: failing - already,
    }
    counts = {PASSED: len(last.having(PASSED) - flaky), SKIPPED: len(skipped - ran_before)}
    counts |= {kind: len(tests) for kind, tests in notable.items()}
    found.counts = {kind: number for kind, number in counts.items() if number}
    found.tests = {kind: _first(tests) for kind, tests in notable.items() if tests}

    if new := failing - already:
        how = "newly failed" if before.tests else "failed"
        more = f" and {len(new) - 3:,} more" if len(new) > 3 else ""
        unknown = "; the pinned image gave no results to compare with" if pinned and not pinned.tests else ""
        found.problems.append(f"{count(len(new), 'test')} {how}: {', '.join(_first(new)[:3])}{more}{unknown}")
    elif already and last.exit_code:
        # The known failures would hide a crash that came with them.
        unexplained = f"it exited with {last.exit_code}, which its known failures do not explain"
        if lost := [test for test in vanished if not _is_in_any(test, skipped)]:
            found.problems.append(f"{unexplained}: {count(len(lost), 'test')} never ran")
        elif not _means_only_failed_tests(check, last.exit_code, before.exit_code or 0):
            found.problems.append(f"{unexplained}: the pinned image gives {before.exit_code}")


def _means_only_failed_tests(check: Check, exit_code: int, pinned: int) -> bool:
    if check.results == "bazel":  # its 1 is a target that did not build, which need not be a test
        return exit_code in (_BAZEL_TESTS_FAILED, pinned)
    return exit_code <= max(pinned, 1)  # some runners exit with their number of failures


def _first(tests: set[str]) -> list[str]:
    return [one_line(test) for test in heapq.nsmallest(_NAMES_KEPT, tests)]


def _is_in_any(test: str, modules: set[str]) -> bool:
    """Of a module that it skips whole, pytest reports the module and none of its tests."""
    return any(test[:end] in modules for end, character in enumerate(test) if character == ".")


def _judge_metrics(check: Check, run: Results, baseline: Baseline, found: Evidence) -> None:
    for name in check.metrics:
        value = _worst(check, name, run.metrics.get(name))
        if value is None or math.isnan(value):
            found.problems.append(f"metric {name} is {'missing' if value is None else 'not a number'}")
            continue
        found.metrics[name] = measured = {"value": value}
        if not (limit := check.limits.get(name)):
            continue
        found.metrics[name]["limit"] = str(limit)
        excess = f"metric {name} is {value:.10g}; the limit is {limit}"
        if not limit.relative:
            if not limit.admits(value):
                found.problems.append(excess)
        elif not (pinned := baseline()):
            found.warnings.append(f"metric {name} has no pinned image to be compared with")
        elif (before := _worst(check, name, pinned.metrics.get(name))) is None or math.isnan(before):
            found.problems.append(f"the pinned image gives no metric {name}, so the limit {limit} cannot hold")
        else:
            measured["pinned"] = before
            if not limit.admits(value, before):
                found.problems.append(f"{excess} of the pinned {before:.10g}")


def _worst(check: Check, name: str, metric: Metric | None) -> float | None:
    """Of several values, the one nearest to breaking the limit; with no limit, the last."""
    if not metric:
        return None
    if not (limit := check.limits.get(name)):
        return metric.last
    return metric.most if limit.operator.startswith("<") else metric.least
