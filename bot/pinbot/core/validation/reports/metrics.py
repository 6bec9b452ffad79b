"""Numbers in plain output. A check of any format can have them."""

from __future__ import annotations

import math
from collections.abc import Mapping

from pinbot.core.validation.results import Metric, Results
from pinbot.util import limits


def read_metrics(patterns: Mapping[str, str], text: str, results: Results, *, ending_by: int | None = None) -> None:
    """`ending_by` leaves out later matches, where the text stops in the middle of a line."""
    for name, pattern in patterns.items():
        if name in results.unmeasured:
            continue
        import regex  # the standard `re` cannot be stopped while it backtracks, not even by a signal to a thread

        try:
            for match in regex.finditer(pattern, text, regex.MULTILINE, timeout=limits.METRIC_SECONDS):
                if ending_by is None or match.end() <= ending_by:
                    _measure(results, name, match[1] or "")
        except (TimeoutError, MemoryError):
            results.unmeasured[name] = "its regex is too slow on this output; start it with fixed text"
        except (regex.error, RecursionError) as error:
            results.unmeasured[name] = f"its regex cannot be used: {error}"


def _measure(results: Results, name: str, text: str) -> None:
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    seen = results.metrics.get(name, Metric(value, value, value))
    if math.isfinite(value) and math.isfinite(seen.last):
        results.metrics[name] = Metric(value, min(value, seen.least), max(value, seen.most))
    else:  # one bad value spoils the metric, whatever follows it
        results.metrics[name] = Metric(math.nan, math.nan, math.nan)
