"""Whether an image may be merged with nobody looking. What is not known counts against it."""

from collections.abc import Iterator, Sequence

from pinbot.core.formats import GATES, PASSED
from pinbot.core.validation.evidence import Evidence, Summary
from pinbot.core.validation.inventory import BACKEND, LOWER, REMOVED, TOOLCHAIN, PackageChange
from pinbot.core.validation.results import SKIPPED
from pinbot.util.text import first_few


def objections(summary: Summary, pinned_digest: str, before: Sequence[Evidence]) -> list[str]:
    """Return why an image needs a person. `before` is the evidence on which the pinned image was promoted."""
    if not pinned_digest:
        return ["there is no pinned image to compare it with"]
    if not summary.gates:
        return ["its evidence is not stored"]
    if summary.pinned_digest != pinned_digest:
        return ["it was compared with another pin than today's"]

    earlier = {gates.platform: gates for gates in before if gates.check == GATES}
    found: list[str] = []
    for evidence in summary.evidence:
        found += _objections_to_check(evidence)
        if evidence.check == GATES:
            found += _objections_to_packages(evidence, earlier.get(evidence.platform))
            config = evidence.differences["config"] if evidence.differences else []
            found += [f"its {change['name']} changes" for change in config if change["name"] in ("USER", "ENTRYPOINT")]
    return list(dict.fromkeys(found))


def _objections_to_check(evidence: Evidence) -> Iterator[str]:
    if evidence.result != PASSED:
        where = f" on {evidence.platform}" if evidence.platform else ""
        yield f"check {evidence.check} has not passed{where}: {'; '.join(evidence.problems) or evidence.result}"
    for gate in evidence.waived:
        yield f"gate {gate} is waived"
    for warning in evidence.warnings:
        if warning not in evidence.waivers:
            yield warning if evidence.check == GATES else f"check {evidence.check}: {warning}"
    for kind, number in evidence.counts.items():
        if number and kind not in (PASSED, SKIPPED):
            yield f"check {evidence.check}: {kind}: {first_few(evidence.tests.get(kind, []))}"


def _objections_to_packages(gates: Evidence, then: Evidence | None) -> Iterator[str]:
    """Yield each notable package change, or that none could be told. `then` is the pinned image's gate evidence."""
    changes = gates.changes
    if changes is not None:
        yield from (_describe_change(change) for change in changes if change.is_notable)
        return
    # An empty list is also what a record leaves that could not be read. Then there was a warning.
    had_none = then and not then.inventory and not then.warnings
    if gates.inventory or gates.pinned_inventory or not had_none:
        yield f"its packages on {gates.platform} could not be compared with the pinned image's"


def _describe_change(change: PackageChange) -> str:
    if change.kind == REMOVED:
        return f"{change.label} is removed"
    words = {TOOLCHAIN: "the toolchain moves", BACKEND: "another build", LOWER: "a lower version"}
    what = words.get(change.kind, "another major version")
    return f"{what}: {change.label} {change.old or 'none'} → {change.new or 'none'}"
