"""The pull request's text. Its first screen says what moves, why, and what deserves a look."""

import posixpath
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from pinbot.core.formats import FAILED, GATES, NOT_RUN, PASSED
from pinbot.core.trailers import Move
from pinbot.core.upgrade import Upgrade
from pinbot.core.validation.evidence import Evidence, Summary
from pinbot.core.validation.inventory import TOOLCHAIN, PackageChange
from pinbot.core.validation.verdict import KNOWN_FAILING
from pinbot.report import folding
from pinbot.report import markdown as md
from pinbot.report.evidence import caveat, growth, outcome
from pinbot.report.highlights import highlights
from pinbot.util.text import count, first_few, size

_CHARACTERS = 65_000  # GitHub takes 65,536
_SHORT_REASON = 200
_LIST_LENGTHS = 2000, 1000, 500, 200, 50, 10, 3
_LISTED_CHILDREN, _LISTED_MOVES, _LISTED_UPGRADES = 30, 150, 40
_COLUMNS = "Image", "New tag", "Why", "Size", "To pull"
_FOOTER = (
    "Close this to decline these images until their inputs change. Commits that you push to its branch "
    "are kept, and newer pins go on top of them."
)
_UPGRADE_FOOTER = (
    "An upgrade is never merged automatically. Close this to decline these versions; later ones are still proposed. "
    "Commits that you push to its branch are kept, and no further upgrade is added on top of them."
)


class Proposed(NamedTuple):
    """An image in a pull request: the move of its pin, and its evidence."""

    move: Move
    summary: Summary | None  # none for an image that only follows its group's tag
    is_outdated: bool = False  # the summary compares it with an earlier pin

    @property
    def why(self) -> str:
        if self.move.is_copy:
            return f"unchanged; copied to {self.move.new.name}"
        return "; ".join(self.summary.reasons) if self.summary else "unchanged; it shares its tag with the others"

    @property
    def evidence(self) -> list[Evidence]:
        return self.summary.evidence if self.summary else []


def title(moves: Sequence[Move], verb: str = "Bump") -> str:
    """Return a title such as "Bump ci_cpu and ci_gpu"."""
    if verb == "Bump" and moves and all(move.is_copy for move in moves):
        place = posixpath.commonpath([move.new.name for move in moves]) or "new registries"
        return f"Move {first_few([move.name for move in moves])} to {place}"
    if len(moves) == 1:
        return f"{verb} {moves[0].name} to {moves[0].labels[1]}"
    names = [move.name for move in moves]
    return f"{verb} {', '.join(names[:-1])} and {names[-1]}" if len(moves) <= 3 else f"{verb} {len(moves)} CI images"


def body(entries: Sequence[Proposed], reserved: int = 0, *, footer: bool = True) -> str:
    """Return the description, with as much detail as fits in GitHub's limit, less `reserved` characters.

    Without the `footer`, it suits a page that is no pull request of pinbot's.
    """
    room = _CHARACTERS - reserved
    first_screen = "\n\n".join(_first_screen(entries))
    closing = f"\n\n---\n\n{_FOOTER}" if footer else ""
    for parts in _further_parts(entries):
        text = "\n\n".join([first_screen, *parts]) + closing
        if len(text) <= room:
            return text
    ending = f"\n\nThere is no room for more; `pinbot diff NAME` shows an image's changes.{closing}"
    whole_lines = f"{first_screen}\n"[: max(room - len(ending), 1)].rpartition("\n")[0]
    return whole_lines.rstrip() + ending


def upgrade_title(upgrades: Sequence[Upgrade]) -> str:
    named = list(dict.fromkeys(f"{upgrade.subject.rpartition('/')[2]} to {upgrade.new}" for upgrade in upgrades))
    return f"Upgrade {' and '.join(named)}" if 0 < len(named) <= 2 else f"Upgrade {len(named)} versions in CI images"


def upgrade_body(upgrades: Sequence[Upgrade], entries: Sequence[Proposed], reserved: int, *, footer: bool) -> str:
    """Return an upgrade's description: a table of what is upgraded, and then all that a bump's says."""
    rows = map(_upgrade_row, upgrades[:_LISTED_UPGRADES])
    opening = md.table(("Upgrade", "From", "To", "Written in", "Images"), rows)
    if len(upgrades) > _LISTED_UPGRADES:
        opening += f"\n\n{len(upgrades) - _LISTED_UPGRADES:,} more are in the commit's message."
    closing = f"\n\n---\n\n{_UPGRADE_FOOTER}" if footer else ""
    evidence = body(entries, reserved + len(opening) + len(closing) + 2, footer=False)
    return f"{opening}\n\n{evidence}{closing}"


def constraints_body(constraints: Sequence[Upgrade], body: Callable[[int], str], reserved: int) -> str:
    """Return a bump's description, `body`, after the versions that it holds back."""
    lines = [f"{md.code(each.line)}, which broke {md.text(each.broke, 400)}" for each in constraints]
    opening = (
        f"**This holds back:**\n\n{md.bullets(lines, _LISTED_UPGRADES)}\n\n"
        "Later releases are tried as usual. Closing this declines the exclusion too."
    )
    return f"{opening}\n\n{body(reserved + len(opening) + 2)}"


def rollback_body(moves: Sequence[Move], left_behind: Mapping[str, str]) -> str:
    """Return a rollback's description. `left_behind` has the children that cannot go along, each with the reason."""
    parts = []
    if left_behind:
        lines = [f"{md.code(name)}: {md.text(reason)}" for name, reason in left_behind.items()]
        parts.append("**These children are left behind,** until a bump builds them again after the merge:")
        parts.append(md.bullets(lines, _LISTED_CHILDREN))
    rows = [[md.code(move.name), _old_label(move), md.code(move.labels[1])] for move in moves]
    parts.append(md.table(("Image", "From", "Back to"), rows[:_LISTED_MOVES]))
    if len(rows) > _LISTED_MOVES:
        parts.append(f"The commit lists {len(rows) - _LISTED_MOVES:,} more.")
    parts.append(
        "These images still exist, and are not validated again. Once this is merged, a bump leaves the pins "
        "alone until the images' own files or settings change, or a refresh that was rolled back is due again."
    )
    return "\n\n".join(parts)


def _upgrade_row(upgrade: Upgrade) -> list[str]:
    new = md.code(upgrade.new) + (", as one more variant" if upgrade.adds_variant else "")
    places = first_few([md.code(place) for place in upgrade.places])
    images = first_few([md.code(name) for name in upgrade.images or upgrade.users])
    return [md.code(upgrade.subject), md.code(upgrade.old), new, places, images]


def _first_screen(entries: Sequence[Proposed]) -> Iterator[str]:
    """Yield the verdict, the highlights and then the table, which alone grows with the number of images."""
    evidence = [verdict for entry in entries for verdict in entry.evidence]
    if evidence:
        yield _verdict(evidence)
    summaries = {entry.move.name: entry.summary for entry in entries if entry.summary}
    notes = highlights(summaries, [entry.move.name for entry in entries])
    if notes:
        yield "\n".join(notes)
    outdated = [md.code(entry.move.name) for entry in entries if entry.is_outdated]
    if outdated:
        names = first_few(outdated, 8)
        yield f"What is said of {names} was measured at its promotion, against another pin than today's."
    if len(entries) > folding.MANY:
        yield md.table(_COLUMNS, (_group_row(like, why, entries) for like, why in _row_groups(entries)))
    else:
        yield md.table(_COLUMNS, map(_image_row, entries))


def _further_parts(entries: Sequence[Proposed]) -> Iterator[list[str]]:
    """Yield what may follow the first screen, in ever shorter versions."""
    is_folded = len(entries) > folding.MANY
    rows = ([md.code(entry.move.name), md.code(entry.move.new.label), *_sizes(entry)] for entry in entries)
    columns = "Image", "New tag", "Size", "To pull"
    listing = [md.folded(f"All {len(entries):,} images", md.table(columns, rows))] if is_folded else []
    for most in _LIST_LENGTHS:
        yield [*listing, *(part for entry in entries for part in _details(entry, most))]
    if not is_folded:
        return
    note = "There is room for the details of one image from each row; `pinbot diff NAME` shows another's changes."
    samples = [like[0] for like, _ in _row_groups(entries)]
    for before in (listing, []):
        for most in _LIST_LENGTHS:
            yield [*before, note, *(part for entry in samples for part in _details(entry, most))]


def _row_groups(entries: Sequence[Proposed]) -> list[tuple[list[Proposed], str]]:
    """Return the groups of images that share a row, each with its reason."""
    by_name = {entry.move.name: entry for entry in entries}
    lines = folding.fold([folding.Row(name, (), entry.why) for name, entry in by_name.items()])
    return [([by_name[name] for name in line.names], line.why) for line in lines]


def _group_row(like: list[Proposed], why: str, entries: Sequence[Proposed]) -> list[str]:
    """Return a group's row. Its sizes are of the image that grows the most, and of the one with the most to pull."""
    names = [entry.move.name for entry in like]
    sizes = [verdict.sizes for entry in like for verdict in entry.evidence if verdict.sizes]
    grown, to_pull = _sizes(like[0])
    if len(like) > 1 and sizes:
        most_grown = max(sizes, key=lambda measured: measured.get("image", 0) - measured.get("pinned", 0))
        pulls = [measured["new"] for measured in sizes if "new" in measured]
        grown, to_pull = f"at worst {growth(most_grown)}", f"up to {size(max(pulls))}" if pulls else "unknown"
    return [
        folding.label(names, [entry.move.name for entry in entries], md.code),
        md.code(folding.in_common(entry.move.new.label for entry in like)),
        md.text(why, _SHORT_REASON),
        grown,
        to_pull,
    ]


def _verdict(evidence: list[Evidence]) -> str:
    """Return the opening sentences: how many checks and tests passed, and where they ran."""
    results = Counter(verdict.result for verdict in evidence if verdict.check != GATES)
    gates = {verdict.result for verdict in evidence if verdict.check == GATES}
    passed = f"{count(results[PASSED], 'check')} passed" if results or gates != {PASSED} else "The gates passed"
    parts = [passed + caveat(evidence)]
    if results[FAILED]:  # never in a pull request, but `try` shows this page too
        parts.insert(0, f"{count(results[FAILED], 'check')} failed")
    if gates - {PASSED}:
        parts.insert(0, "The gates failed" if FAILED in gates else "The gates did not run")
    if results[NOT_RUN]:
        parts.append(f"{results[NOT_RUN]} did not run")
    sentences = [f"**{', '.join(parts)}.**"]

    tests = sum(verdict.counts.get(PASSED, 0) for verdict in evidence)
    if tests and not results[FAILED]:
        # A test that `known_failures` names may well have passed on the pinned image.
        none = "none but the known failures" if any(KNOWN_FAILING in verdict.counts for verdict in evidence) else "none"
        sentences.append(f"{count(tests, 'test')} passed, and {none} newly fails.")
    commits = [link for verdict in evidence for link in verdict.links[:1]]
    checks = [link for verdict in evidence for link in verdict.links[1:]]
    links = {url: md.link(label, url) for label, url in commits + checks}
    if links:
        sentences.append(f"**Validated in** {first_few(list(links.values()), 6)}.")
    return " ".join(sentences)


def _image_row(entry: Proposed) -> list[str]:
    return [md.code(entry.move.name), md.code(entry.move.labels[1]), md.text(entry.why, _SHORT_REASON), *_sizes(entry)]


def _sizes(entry: Proposed) -> tuple[str, str]:
    """Return an image's size, and what runners must pull, for the platform with the most to pull."""
    measured = [verdict.sizes for verdict in entry.evidence if verdict.sizes]
    if not measured:
        return ("unknown", "unknown") if entry.evidence else ("as before", "nothing")
    sizes = max(measured, key=lambda platform: platform.get("new", 0))
    return growth(sizes), size(sizes["new"]) if "new" in sizes else "unknown"


def _details(entry: Proposed, most: int) -> Iterator[str]:
    """Yield an image's section, in which no list has more than `most` lines."""
    if not entry.summary:
        return
    yield f"### {md.text(entry.move.name)}\n\n{_old_label(entry.move)} → `{entry.move.new}`"
    if len(entry.why) > _SHORT_REASON:
        yield f"Why: {md.text(entry.why, 2000)}"
    evidence = entry.evidence
    rows = [[md.text(verdict.check), md.text(verdict.platform), md.text(outcome(verdict))] for verdict in evidence]
    yield md.table(("Check", "Platform", "Result"), rows)
    for verdict in evidence:
        yield from (_test_list(verdict, kind, most) for kind in verdict.tests)
    yield from _uncompared_platforms(entry.move.name, entry.summary)
    for platform, changes in entry.summary.changes.items():
        yield _package_changes(entry.move.name, platform, changes, most)


def _test_list(evidence: Evidence, kind: str, most: int) -> str:
    """Return a collapsed list of a check's tests of one kind, such as "flaky"."""
    total = evidence.counts[kind]
    listed = md.bullets([md.code(test) for test in evidence.tests[kind][:most]], most, total)
    return md.folded(f"{total:,} {kind} in {evidence.check} on {evidence.platform}", listed)


def _uncompared_platforms(image: str, summary: Summary) -> Iterator[str]:
    """Yield what there is to say of the platforms whose packages have none to be compared with."""
    for platform, gates in summary.gates.items():
        tools = [md.code(f"{name} {version}") for name, version in sorted(gates.inventory.get(TOOLCHAIN, {}).items())]
        if tools and not gates.pinned_inventory:
            yield f"On {md.text(platform)}: {', '.join(tools)}."
        if summary.pinned_digest and platform not in summary.changes:
            lacking = "the pinned image" if gates.inventory else "this image"
            yield f"Packages on {md.text(platform)} of {md.code(image)} were not compared: none was found in {lacking}."


def _package_changes(name: str, platform: str, changes: list[PackageChange], most: int) -> str:
    """Return a collapsed table of the packages that changed on a platform."""
    if not changes:
        return f"No package changed on {md.text(platform)}."
    heading = f"{count(len(changes), 'package')} changed on {platform}"
    kinds = {"added": sum(not change.old for change in changes), "removed": sum(not change.new for change in changes)}
    of_them = [f"{number:,} {kind}" for kind, number in kinds.items() if number]
    if of_them:
        heading += f" ({', '.join(of_them)})"
    rows = [[md.code(c.name), md.text(c.origin), md.code(c.old), md.code(c.new)] for c in changes[:most]]
    content = md.table(("Package", "Source", "Old", "New"), rows)
    if len(changes) > most:
        content += f"\n\n{len(changes) - most:,} more: `pinbot diff {name} --all`"
    return md.folded(heading, content)


def _old_label(move: Move) -> str:
    return md.code(move.labels[0]) if move.old else "none"
