"""Evidence, in words."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from pinbot.core.validation.evidence import Evidence
from pinbot.util.text import size


def outcome(evidence: Evidence) -> str:
    """Such as "passed (native): 40 passed, 1 flaky; error 1e-06 (limit <= 0.0001)"."""
    counts = ", ".join(f"{number:,} {kind}" for kind, number in evidence.counts.items())
    said = "; ".join(filter(None, [counts, *measurements(evidence)]))
    return evidence.result + (f" ({evidence.where})" if evidence.where else "") + (f": {said}" if said else "")


def measurements(evidence: Evidence) -> list[str]:
    said = []
    for name, metric in evidence.metrics.items():
        notes = [f"pinned {metric['pinned']:g}"] if "pinned" in metric else []
        notes += [f"limit {metric['limit']}"] if "limit" in metric else []
        said.append(f"{name} {metric['value']:g}" + (f" ({', '.join(notes)})" if notes else ""))
    return said


def some_tests(evidence: Evidence, kind: str, show: Callable[[str], str] = str, most: int = 3) -> str:
    """The first tests of a kind. Evidence counts them all, but keeps only some names."""
    shown = evidence.tests[kind][:most]
    rest = evidence.counts[kind] - len(shown)
    return ", ".join(map(show, shown)) + (f" and {rest:,} more" if rest else "")


def growth(sizes: Mapping[str, int]) -> str:
    """Such as "1.2 GB (+30.0 MB)"."""
    if "pinned" not in sizes:
        return size(sizes.get("image", 0))
    change = sizes["image"] - sizes["pinned"]
    return f"{size(sizes['image'])} ({'+' * (change >= 0)}{size(change)})"
