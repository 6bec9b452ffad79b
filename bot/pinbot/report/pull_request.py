"""The pull request's text. Its first screen says what moves, why, and what deserves a look."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pinbot.core.formats import NOT_RUN, PASSED
from pinbot.core.oci.reference import Reference
from pinbot.core.trailers import Move
from pinbot.core.validation.evidence import Evidence, Summary
from pinbot.core.validation.inventory import TOOLCHAIN, PackageChange
from pinbot.report import highlights
from pinbot.report import markdown as md
from pinbot.report.evidence import growth, outcome
from pinbot.util.text import count, size, some

_CHARACTERS = 65_000  # GitHub takes 65,536
_SHORT_REASON = 200
_FOOTER = (
    "Close this to decline these images until their inputs change. Commits that you push to its branch "
    "are kept, and newer pins go on top of them."
)


class Proposed(NamedTuple):
    move: Move
    summary: Summary | None  # none for an image that only follows its group's tag
    is_outdated: bool = False  # the summary compares it with an earlier pin

    @property
    def reasons(self) -> list[str]:
        return self.summary.reasons if self.summary else ["unchanged; it shares its tag with the others"]

    @property
    def evidence(self) -> list[Evidence]:
        return self.summary.evidence if self.summary else []


def title(moves: Sequence[Move], verb: str = "Bump") -> str:
    if len(moves) == 1:
        return f"{verb} {moves[0].name} to {moves[0].new.label}"
    names = [move.name for move in moves]
    return f"{verb} {', '.join(names[:-1])} and {names[-1]}" if len(moves) <= 3 else f"{verb} {len(moves)} CI images"


def commit_body(entries: Sequence[Proposed]) -> str:
    return "\n".join(md.unlinked(f"{entry.move.name}: {'; '.join(entry.reasons)}") for entry in entries)


def body(entries: Sequence[Proposed], reserved: int) -> str:
    """As much detail as fits in GitHub's limit, less `reserved` characters."""
    first_screen = "\n\n".join(_first_screen(entries))
    for most in (2000, 1000, 500, 200, 50, 10, 3):
        sections = [first_screen, *(part for entry in entries for part in _details(entry, most)), "---", _FOOTER]
        if len(text := "\n\n".join(sections)) + reserved <= _CHARACTERS:
            return text
    ending = f"\n\nThere is no room for more; `pinbot diff NAME` shows an image's changes.\n\n{_FOOTER}"
    text = first_screen + "\n"
    return text[: text.rfind("\n", 0, max(_CHARACTERS - reserved - len(ending), 1)) + 1].rstrip() + ending


def rollback_body(moves: Sequence[Move]) -> str:
    rows = [[md.code(move.name), _label(move.old), md.code(move.new.label)] for move in moves]
    note = "These images still exist, and are not validated again. Once this is merged, a bump leaves the pins"
    return f"{md.table(('Image', 'From', 'Back to'), rows)}\n\n{note} alone until the images' inputs change."


def _first_screen(entries: Sequence[Proposed]) -> Iterator[str]:
    """The table comes last: it alone grows with the number of images."""
    if verdict := _verdict([each for entry in entries for each in entry.evidence]):
        yield verdict
    if notes := highlights.of({entry.move.name: entry.summary for entry in entries if entry.summary}, len(entries)):
        yield "\n".join(notes)
    if outdated := [md.code(entry.move.name) for entry in entries if entry.is_outdated]:
        yield f"What is said of {some(outdated, 8)} was measured at its promotion, against another pin than today's."
    yield md.table(("Image", "New tag", "Why", "Size", "To pull"), map(_overview, entries))


def _verdict(evidence: list[Evidence]) -> str:
    if not evidence:
        return ""
    results = Counter(each.result for each in evidence)
    ran = f"**{count(results[PASSED], 'check')} passed" + f", {results[NOT_RUN]} did not run" * (NOT_RUN in results)
    tests = sum(each.counts.get(PASSED, 0) for each in evidence)
    said = f"{ran}.**" + f" {count(tests, 'test')} passed, and none newly fails." * bool(tests)
    commits_first = [link for part in (slice(1), slice(1, None)) for each in evidence for link in each.links[part]]
    links = {url: md.link(label, url) for label, url in commits_first}
    return said + (f" **Validated in** {some(list(links.values()), 6)}." if links else "")


def _overview(entry: Proposed) -> list[str]:
    """With several platforms, the size is that of the one with the most to pull."""
    sizes = max((each.sizes for each in entry.evidence if each.sizes), key=lambda s: s["new"], default=None)
    return [
        md.code(entry.move.name),
        md.code(entry.move.new.label),
        md.text("; ".join(entry.reasons), _SHORT_REASON),
        *((growth(sizes), size(sizes["new"])) if sizes else ("as before", "nothing")),
    ]


def _details(entry: Proposed, most: int) -> Iterator[str]:
    if not entry.summary:
        return
    yield f"### {md.text(entry.move.name)}\n\n{_label(entry.move.old)} → `{entry.move.new}`"
    if len(reasons := "; ".join(entry.reasons)) > _SHORT_REASON:
        yield f"Why: {md.text(reasons, 2000)}"
    rows = [[md.text(each.check), md.text(each.platform), md.text(outcome(each))] for each in entry.evidence]
    yield md.table(("Check", "Platform", "Result"), rows)
    for each in entry.evidence:
        for kind, tests in each.tests.items():
            lines = [f"- {md.code(test)}" for test in tests[:most]]
            lines += [f"- and {rest:,} more"] if (rest := each.counts[kind] - len(lines)) else []
            yield md.folded(f"{each.counts[kind]:,} {kind} in {each.check} on {each.platform}", "\n".join(lines))
    for platform, gates in entry.summary.gates.items():
        if not gates.pinned_inventory and (tools := gates.inventory.get(TOOLCHAIN)):
            yield f"On {md.text(platform)}: {', '.join(md.code(' '.join(tool)) for tool in sorted(tools.items()))}."
        if entry.summary.pinned_digest and platform not in entry.summary.changes:
            lacking = "the pinned image" if gates.inventory else "this image"
            yield f"Packages on {md.text(platform)} were not compared, as none was found in {lacking}."
    for platform, changes in entry.summary.changes.items():
        yield _packages(entry.move.name, platform, changes, most)


def _packages(name: str, platform: str, changes: list[PackageChange], most: int) -> str:
    if not changes:
        return f"No package changed on {md.text(platform)}."
    rows = [[md.code(c.name), md.text(c.source), md.code(c.old), md.code(c.new)] for c in changes[:most]]
    rest = f"\n\n{len(changes) - most:,} more: `pinbot diff {name} --all`" if len(changes) > most else ""
    kinds = Counter("added" if not c.old else "removed" if not c.new else "" for c in changes)
    of_them = ", ".join(f"{kinds[kind]:,} {kind}" for kind in ("added", "removed") if kinds[kind])
    return md.folded(
        f"{count(len(changes), 'package')} changed on {platform}" + (f" ({of_them})" if of_them else ""),
        md.table(("Package", "Source", "Old", "New"), rows) + rest,
    )


def _label(pin: str) -> str:
    return md.code(Reference.parse(pin).label) if pin else "none"
