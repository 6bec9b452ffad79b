"""Holds a run's metrics to their limits."""

from __future__ import annotations

import math
from collections.abc import Callable

from pinbot.core.config.checks import Check, Limit
from pinbot.core.validation.evidence import Evidence
from pinbot.core.validation.results import Metric, Results

# Runs the check on the pinned image, if there is one. It is called only when the verdict depends on it.
Baseline = Callable[[], Results | None]


def judge_metrics(check: Check, run: Results, baseline: Baseline, found: Evidence) -> None:
    for name in check.metrics:
        limit = check.limits.get(name)
        value = _worst(run.metrics.get(name), limit)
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
    before = _worst(pinned.metrics.get(name), limit)
    if before is None or math.isnan(before) or name in pinned.unmeasured:
        found.problems.append(f"the pinned image gives no metric {name}, so the limit {limit} cannot hold")
        return
    found.metrics[name]["pinned"] = before
    if not limit.admits(value, before):
        found.problems.append(f"{excess} of the pinned {before:.10g}")


def _worst(metric: Metric | None, limit: Limit | None) -> float | None:
    """Of several values, the one nearest to breaking the limit; with no limit, the last."""
    if not metric:
        return None
    if not limit:
        return metric.last
    return metric.most if limit.operator.startswith("<") else metric.least
