"""What a reviewer should know before merging, most telling first. What holds for several images is said once."""

from collections.abc import Collection, Iterator, Mapping
from functools import partial

from pinbot.core.formats import GATES, NOT_RUN, REUSE_ESTIMATE
from pinbot.core.validation.evidence import Summary
from pinbot.core.validation.inventory import BACKEND, LOWER, MAJOR, REMOVED, TOOLCHAIN, PackageChange
from pinbot.core.validation.results import FLAKY
from pinbot.core.validation.verdict import EXCUSED, NEWLY_SKIPPED
from pinbot.report import folding
from pinbot.report import markdown as md
from pinbot.report.evidence import ADDED, CONFIG, FILES, describe, measurements, some_tests
from pinbot.util.grouping import grouped
from pinbot.util.text import first_few, size

_WAIVED, _WARNING, _MEASURED, _SAVING = "waived", "warning", "measured", "less to pull"
_OF_PACKAGES = TOOLCHAIN, BACKEND, MAJOR, LOWER, REMOVED
_KINDS = (
    *(NOT_RUN, _WAIVED, CONFIG, *_OF_PACKAGES, NEWLY_SKIPPED, _WARNING, _MEASURED, FLAKY, *EXCUSED),
    *(ADDED, FILES, _SAVING),  # the gate `programs` warns of the programs that are gone
)
_LINES_OF_A_KIND = 3
_FACTS_IN_A_LINE = 6
_PACKAGES_IN_A_LINE = 16


def highlights(summaries: Mapping[str, Summary], images: Collection[str]) -> list[str]:
    """Return the lines of a Markdown list of what deserves a look. `images` are all that the pull request moves."""
    holders = grouped((fact, name) for name, summary in summaries.items() for fact in dict.fromkeys(_facts(summary)))
    by_kind = grouped((kind, (tuple(names), said)) for (kind, said), names in holders.items())
    return [line for kind in _KINDS for line in _lines(kind, grouped(by_kind.get(kind, [])), images)]


def _lines(kind: str, facts: Mapping[tuple[str, ...], list[str]], images: Collection[str]) -> Iterator[str]:
    """Yield the list's lines for one kind of fact. `facts` are by the images that they hold for."""
    heading = f"**{kind.capitalize()}**"
    most, separator = (_PACKAGES_IN_A_LINE, ", ") if kind in _OF_PACKAGES else (_FACTS_IN_A_LINE, "; ")
    widest_first = sorted(facts, key=len, reverse=True)
    for names in widest_first[:_LINES_OF_A_KIND]:
        said = first_few(facts[names], most, separator=separator)
        who = "all images" if len(names) == len(images) else _name_images(list(names), images, 3)
        yield f"- {heading} in {who}: {said}" if len(images) > 1 else f"- {heading}: {said}"
    others = dict.fromkeys(name for names in widest_first[_LINES_OF_A_KIND:] for name in names)
    if others:
        yield f"- {heading}: more in {_name_images(list(others), images, 8)}"


def _name_images(names: list[str], images: Collection[str], most: int) -> str:
    if len(images) > folding.MANY:
        return folding.label(names, images, md.code)
    return first_few([md.code(name) for name in names], most)


def _facts(summary: Summary) -> Iterator[tuple[str, str]]:
    """Yield the kind and the Markdown of each thing about an image that deserves a look."""
    for changes in summary.changes.values():
        yield from (_package_fact(change) for change in changes if change.is_notable)
    for evidence in summary.evidence:
        check = md.code(evidence.check)
        if evidence.result == NOT_RUN:
            yield NOT_RUN, f"check {check}: {md.text('; '.join(evidence.problems))}"
        for gate, problems in evidence.waived.items():
            yield _WAIVED, f"gate {md.code(gate)}: {md.text('; '.join(problems))}"
        for warning in evidence.warnings:
            if warning not in evidence.waivers:
                yield _WARNING, md.text(warning) if evidence.check == GATES else f"check {check}: {md.text(warning)}"
        if evidence.differences:
            yield from describe(evidence.differences, partial(md.code, length=80), most=3)
        if REUSE_ESTIMATE in evidence.sizes:
            less, now = size(evidence.sizes[REUSE_ESTIMATE]), size(evidence.sizes["new"])
            yield _SAVING, f"with `layers: reuse`, an estimated {less} in place of {now}"
        for measured in measurements(evidence):
            yield _MEASURED, f"{check} {md.text(measured)}"
        for kind in evidence.tests:
            yield kind, some_tests(evidence, kind, partial(md.code, length=80), most=2)


def _package_fact(change: PackageChange) -> tuple[str, str]:
    name = md.code(change.name, 60) + (f" in {md.code(change.environment, 60)}" if change.has_namesake else "")
    old, new = (md.text(version, 40) or "none" for version in (change.old, change.new))
    return change.kind, name if change.kind == REMOVED else f"{name} {old} → {new}"
