"""What a reviewer should know before merging, most telling first. What holds for several images is said once."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import partial

from pinbot.core.evidence import GATES, NOT_RUN, Summary
from pinbot.core.inventory import TOOLCHAIN, Change
from pinbot.core.results import FLAKY
from pinbot.core.text import some
from pinbot.core.verdict import ALREADY_FAILING, NEWLY_SKIPPED
from pinbot.report import markdown as md
from pinbot.report.evidence import measurements, some_tests

_MAJOR, _WARNING, _MEASURED = "new major versions", "warning", "measured"
_KINDS = NOT_RUN, TOOLCHAIN, _MAJOR, NEWLY_SKIPPED, _WARNING, _MEASURED, FLAKY, ALREADY_FAILING
_LINES_OF_A_KIND = 3
_FACTS_IN_A_LINE = 6


def of(summaries: Mapping[str, Summary], images: int) -> list[str]:
    """A Markdown list. `images` is how many the pull request moves."""
    holders: dict[tuple[str, str], dict[str, None]] = defaultdict(dict)
    for name, summary in summaries.items():
        for fact in _facts(summary):
            holders[fact][name] = None
    facts: dict[str, dict[tuple[str, ...], list[str]]] = defaultdict(lambda: defaultdict(list))
    for (kind, said), names in holders.items():
        facts[kind][tuple(names)].append(said)
    return [line for kind in _KINDS for line in _lines(kind, facts[kind], images)]


def _lines(kind: str, facts: Mapping[tuple[str, ...], list[str]], images: int) -> Iterator[str]:
    heading = f"**{kind.capitalize()}**"
    widest_first = sorted(facts, key=len, reverse=True)
    for names in widest_first[:_LINES_OF_A_KIND]:
        who = "all images" if len(names) == images else some([md.code(name) for name in names])
        said, rest = facts[names][:_FACTS_IN_A_LINE], len(facts[names]) - _FACTS_IN_A_LINE
        joined = (", " if kind in (TOOLCHAIN, _MAJOR) else "; ").join(said) + f" and {rest:,} more" * (rest > 0)
        yield f"- {heading}{f' in {who}' * (images > 1)}: {joined}"
    if others := {name: None for names in widest_first[_LINES_OF_A_KIND:] for name in names}:
        yield f"- {heading}: more in {some([md.code(name) for name in others], 8)}"


def _facts(summary: Summary) -> Iterator[tuple[str, str]]:
    for changes in summary.changes.values():
        yield from ((TOOLCHAIN if c.source == TOOLCHAIN else _MAJOR, _arrow(c)) for c in changes if c.is_notable)
    for each in summary.evidence:
        check = md.code(each.check)
        if each.result == NOT_RUN:
            yield NOT_RUN, f"check {check}: {md.text('; '.join(each.problems))}"
        for warning in each.warnings:
            yield _WARNING, f"check {check}: " * (each.check != GATES) + md.text(warning)
        for measured in measurements(each):
            yield _MEASURED, f"{check} {md.text(measured)}"
        for kind in each.tests:
            yield kind, some_tests(each, kind, partial(md.code, length=80), most=2)


def _arrow(change: Change) -> str:
    old, new = (md.text(version, 40) or "none" for version in (change.old, change.new))
    return f"{md.code(change.name, 60)} {old} → {new}"
