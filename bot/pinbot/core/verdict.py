"""Judges a check's runs. With per-test results, only regressions block."""

from __future__ import annotations

import math
from collections.abc import Callable

from pinbot.core import evidence
from pinbot.core.checks import Check
from pinbot.core.evidence import Evidence
from pinbot.core.results import ERROR, FAILED, FLAKY, PASSED, SKIPPED, Metric, Results
from pinbot.core.text import count, duration, one_line, some

NEW_FAILURES, ALREADY_FAILING, NEWLY_SKIPPED = "newly failing", "already failing", "newly skipped"
_NAMES_KEPT = 100

# Runs the check on the pinned image, if there is one. It is called only when the verdict depends on it.
Baseline = Callable[[], Results | None]


def is_worth_retrying(check: Check, attempts: list[Results], baseline: Baseline) -> bool:
    found = Evidence(check.name)
    _judge_run(check, attempts[-1], found)
    _judge_metrics(check, attempts[-1], baseline, found)
    return bool(found.problems or _never_passed(attempts))


def judge(check: Check, attempts: list[Results], baseline: Baseline) -> Evidence:
    found = Evidence(check.name)
    _judge_run(check, attempts[-1], found)
    if check.results:
        _judge_tests(attempts, baseline, found)
    if not found.problems:
        _judge_metrics(check, attempts[-1], baseline, found)
    if len(attempts) > 1 and not found.problems and not found.tests:
        found.warnings.append(f"flaky: it passed on attempt {len(attempts)}")
    found.result = evidence.FAILED if found.problems else evidence.PASSED
    return found


def _judge_run(check: Check, run: Results, found: Evidence) -> None:
    """Faults of the run as a whole, which no comparison excuses."""
    # From 124 up, an exit code is a shell's or a signal's, and not a test runner's count of failures.
    is_explained = run.exit_code in range(124) and run.having(FAILED, ERROR)
    if run.exit_code is None:
        found.problems.append(f"it timed out after {duration(check.timeout)}")
    elif run.unreadable:
        found.problems.append(f"its report cannot be read: {run.unreadable}")
    elif run.exit_code and not is_explained:
        unexplained = ", which its results do not explain" if check.results else ""
        found.problems.append(f"it exited with {run.exit_code}{unexplained}")
    elif check.results and not run.having(PASSED, FLAKY, FAILED):
        where = "$PINBOT_OUT/**/*.xml" if check.results == "junit" else "its output"
        found.problems.append(f"no test ran, going by {where}")


def _never_passed(attempts: list[Results]) -> set[str]:
    failed = set[str]().union(*(run.having(FAILED, ERROR) for run in attempts))
    return {test for test in failed if not any(run.tests.get(test) in (PASSED, FLAKY) for run in attempts)}


def _judge_tests(attempts: list[Results], baseline: Baseline, found: Evidence) -> None:
    last, failing = attempts[-1], _never_passed(attempts)
    flaky = set[str]().union(*(run.having(FAILED, ERROR, FLAKY) for run in attempts)) - failing
    skipped = last.having(SKIPPED) - failing - flaky
    pinned = baseline() if (failing or skipped) and not found.problems else None
    already = failing & pinned.having(FAILED, ERROR) if pinned else set()
    ran_before = pinned.having(PASSED, FLAKY, FAILED) if pinned else set()
    vanished = {test for test in ran_before if not any(test in run.tests for run in attempts)}
    notable = {
        NEW_FAILURES: failing - already,
        FLAKY: flaky,
        ALREADY_FAILING: already,
        NEWLY_SKIPPED: (skipped & ran_before) | vanished,
    }
    counts = {PASSED: len(last.having(PASSED) - flaky), SKIPPED: len(skipped - ran_before)}
    counts |= {kind: len(tests) for kind, tests in notable.items()}
    found.counts = {kind: number for kind, number in counts.items() if number}
    found.tests = {
        kind: [one_line(test) for test in sorted(tests)[:_NAMES_KEPT]] for kind, tests in notable.items() if tests
    }
    if new := notable[NEW_FAILURES]:
        how = "newly failed" if pinned else "failed"
        found.problems.append(f"{count(len(new), 'test')} {how}: {some([one_line(t) for t in sorted(new)])}")
    elif already and pinned and last.exit_code and (vanished or last.exit_code > max(pinned.exit_code or 0, 1)):
        # The known failures would hide a crash that came with them.
        sign = f"{count(len(vanished), 'test')} never ran" if vanished else f"not {pinned.exit_code} as before"
        found.problems.append(f"it exited with {last.exit_code}, which its known failures do not explain: {sign}")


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
        if not limit.relative:
            if not limit.admits(value):
                found.problems.append(f"metric {name} is {value:g}; the limit is {limit}")
        elif not (pinned := baseline()):
            found.warnings.append(f"metric {name} has no pinned image to be compared with")
        elif (before := _worst(check, name, pinned.metrics.get(name))) is None or math.isnan(before):
            found.problems.append(f"the pinned image gives no metric {name}, so the limit {limit} cannot hold")
        else:
            measured["pinned"] = before
            if not limit.admits(value, before):
                found.problems.append(f"metric {name} is {value:g}; the limit is {limit} of the pinned {before:g}")


def _worst(check: Check, name: str, metric: Metric | None) -> float | None:
    """Of several values, the one nearest to breaking the limit; with no limit, the last."""
    if not metric:
        return None
    if not (limit := check.limits.get(name)):
        return metric.last
    return metric.most if limit.operator.startswith("<") else metric.least
