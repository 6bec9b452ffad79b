"""The pull request's text. Its first screen says what moves, why, and what deserves a look."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pinbot.core.evidence import GATES, NOT_RUN, STAGING_CI, Evidence, Summary
from pinbot.core.inventory import Change, compare
from pinbot.core.proposal import Move
from pinbot.core.reference import Reference
from pinbot.core.text import count, size, some
from pinbot.report import markdown as md
from pinbot.report.evidence import growth, outcome

_CHARACTERS = 65_000  # GitHub takes 65,536
_FOOTER = (
    "Close this to decline these images until their inputs change. Commits that you push to its branch "
    "are kept, and newer pins go on top of them."
)


class Entry(NamedTuple):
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


def commit_body(entries: Sequence[Entry]) -> str:
    return "\n".join(md.unlinked(f"{entry.move.name}: {'; '.join(entry.reasons)}") for entry in entries)


def body(entries: Sequence[Entry], reserved: int) -> str:
    """As much detail as fits in GitHub's limit, less `reserved` characters."""
    for most in (2000, 1000, 500, 200, 50, 10, 3):
        sections = [*_first_screen(entries), *(part for entry in entries for part in _details(entry, most))]
        if len(text := "\n\n".join([*sections, _FOOTER])) + reserved <= _CHARACTERS:
            return text
    ending = f"\n\nThere is no room for more; `pinbot diff NAME` shows an image's changes.\n\n{_FOOTER}"
    text = "\n\n".join(_first_screen(entries)) + "\n"
    return text[: text.rfind("\n", 0, max(_CHARACTERS - reserved - len(ending), 1)) + 1].rstrip() + ending


def rollback_body(moves: Sequence[Move]) -> str:
    rows = [[md.code(move.name), _label(move.old), md.code(move.new.label)] for move in moves]
    note = "These images still exist, and are not validated again. Once this is merged, a bump leaves the pins"
    return f"{md.table(('Image', 'From', 'Back to'), rows)}\n\n{note} alone until the images' inputs change."


def _first_screen(entries: Sequence[Entry]) -> Iterator[str]:
    yield md.table(("Image", "Pin", "Why", "Validation", "Size", "New to pull"), map(_overview, entries))
    links = {label: url for entry in entries for each in entry.evidence for label, url in each.links.items()}
    if links:
        shown = [md.link(label, url) for label, url in links.items()]
        yield f"**Validated in** {some(shown, 8)}."
    if notes := [f"- {md.code(entry.move.name)}: {note}" for entry in entries for note in _notes(entry)]:
        yield "**Worth a look**\n\n" + "\n".join(notes)


def _overview(entry: Entry) -> list[str]:
    results = Counter(each.result for each in entry.evidence)
    sizes = max((each.sizes for each in entry.evidence if each.sizes), key=lambda s: s["image"], default=None)
    return [
        md.code(entry.move.name),
        f"{_label(entry.move.old)} → {md.code(entry.move.new.label)}",
        md.text("; ".join(entry.reasons), 160),
        ", ".join(f"{number} {result}" for result, number in results.items()) or "as before",
        growth(sizes) if sizes else "as before",
        size(sizes["new"]) if sizes else "nothing",
    ]


def _notes(entry: Entry) -> list[str]:
    """What a reviewer should know before merging. What holds for several platforms is said once."""
    notable = [_arrow(change) for changes in _changes(entry).values() for change in changes if change.is_notable]
    notes = [some(list(dict.fromkeys(notable)), 12)] if notable else []
    if entry.is_outdated and entry.summary:
        notes.append(f"its changes were found at {md.code(entry.summary.commit[:9])}, against an earlier pin")
    for each in entry.evidence:
        check = each.check if each.check in (GATES, STAGING_CI) else f"check {md.code(each.check)}"
        if each.result == NOT_RUN:
            notes.append(f"{check} **did not run**: {md.text('; '.join(each.problems))}")
        notes += [f"{check}: {md.text(warning)}" for warning in each.warnings]
        for kind, tests in each.tests.items():
            more = f" and {each.counts[kind] - 3:,} more" if each.counts[kind] > 3 else ""
            notes.append(f"{check}, {md.text(kind)}: {', '.join(map(md.code, tests[:3]))}{more}")
    return list(dict.fromkeys(notes))


def _details(entry: Entry, most: int) -> Iterator[str]:
    if not entry.summary:
        return
    yield f"### {md.text(entry.move.name)}\n\n`{entry.move.new}`"
    if len(reasons := "; ".join(entry.reasons)) > 160:
        yield f"Why: {md.text(reasons, 2000)}"
    rows = [[md.text(each.check), md.text(each.platform), md.text(outcome(each))] for each in entry.evidence]
    yield md.table(("Check", "Platform", "Result"), rows)
    for each in entry.evidence:
        for kind, tests in each.tests.items():
            if len(tests) > 3:
                heading = f"{each.counts[kind]:,} {md.text(kind)} on {md.text(each.platform)}"
                yield md.folded(heading, "\n".join(f"- {md.code(test)}" for test in tests[:most]))
    for platform, gates in entry.summary.gates.items():
        if not gates.pinned_inventory and (tools := gates.inventory.get("toolchain")):
            yield f"On {md.text(platform)}: {', '.join(md.code(' '.join(tool)) for tool in sorted(tools.items()))}."
    for platform, changes in _changes(entry).items():
        if not changes:
            yield f"No package changed on {md.text(platform)}."
            continue
        rows = [[md.code(c.name), md.text(c.source), md.code(c.old), md.code(c.new)] for c in changes[:most]]
        rest = f"\n\n{len(changes) - most:,} more: `pinbot diff {entry.move.name}`" if len(changes) > most else ""
        yield md.folded(
            f"{count(len(changes), 'package')} changed on {md.text(platform)}",
            md.table(("Package", "From", "Old", "New"), rows) + rest,
        )


def _changes(entry: Entry) -> dict[str, list[Change]]:
    gates = entry.summary.gates if entry.summary else {}
    return {
        platform: compare(each.pinned_inventory, each.inventory)
        for platform, each in gates.items()
        if each.pinned_inventory and each.inventory
    }


def _arrow(change: Change) -> str:
    return f"{md.code(change.name)} {md.code(change.old) or 'none'} → {md.code(change.new) or 'none'}"


def _label(pin: str) -> str:
    return md.code(Reference.parse(pin).label) if pin else "none"
