"""What a reviewer should know before merging, most telling first. What holds for several images is said once."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import partial

from pinbot.core.formats import GATES, NOT_RUN
from pinbot.core.validation.evidence import Summary
from pinbot.core.validation.inventory import TOOLCHAIN, PackageChange
from pinbot.core.validation.results import FLAKY
from pinbot.core.validation.verdict import ALREADY_FAILING, NEWLY_SKIPPED
from pinbot.report import markdown as md
from pinbot.report.evidence import measurements, some_tests
from pinbot.util.text import some

_MAJOR, _REMOVED, _WARNING, _MEASURED = "new major versions", "removed", "warning", "measured"
_OF_PACKAGES = TOOLCHAIN, _MAJOR, _REMOVED
_KINDS = NOT_RUN, *_OF_PACKAGES, NEWLY_SKIPPED, _WARNING, _MEASURED, FLAKY, ALREADY_FAILING
_LINES_OF_A_KIND = 3
_FACTS_IN_A_LINE = 6
_PACKAGES_IN_A_LINE = 16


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
    most, separator = (_PACKAGES_IN_A_LINE, ", ") if kind in _OF_PACKAGES else (_FACTS_IN_A_LINE, "; ")
    widest_first = sorted(facts, key=len, reverse=True)
    for names in widest_first[:_LINES_OF_A_KIND]:
        who = "all images" if len(names) == images else some([md.code(name) for name in names])
        rest = len(facts[names]) - most
        joined = separator.join(facts[names][:most]) + f" and {rest:,} more" * (rest > 0)
        yield f"- {heading}{f' in {who}' * (images > 1)}: {joined}"
    if others := {name: None for names in widest_first[_LINES_OF_A_KIND:] for name in names}:
        yield f"- {heading}: more in {some([md.code(name) for name in others], 8)}"


def _facts(summary: Summary) -> Iterator[tuple[str, str]]:
    for changes in summary.changes.values():
        yield from (_of_package(change) for change in changes if change.is_notable)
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


def _of_package(change: PackageChange) -> tuple[str, str]:
    name = md.code(change.name, 60)
    if change.source != TOOLCHAIN and not change.new:
        return _REMOVED, name
    old, new = (md.text(version, 40) or "none" for version in (change.old, change.new))
    return TOOLCHAIN if change.source == TOOLCHAIN else _MAJOR, f"{name} {old} → {new}"
