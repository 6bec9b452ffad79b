"""Evidence, and how two images differ, in words."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from posixpath import commonprefix
from typing import Any

from pinbot.core.contents.differences import ConfigChange, Differences, Folder
from pinbot.core.formats import GATES, LOCAL_SIZE, PASSED, STAGING_CI
from pinbot.core.validation.evidence import Evidence
from pinbot.core.validation.inventory import TOOLCHAIN, PackageChange
from pinbot.core.validation.results import FLAKY
from pinbot.core.validation.verdict import EXCUSED, TOLERATED
from pinbot.util.grouping import grouped
from pinbot.util.text import count, first_few, size

_PACKAGES_IN_A_FAILURE = 12
CONFIG, ADDED, REMOVED, FILES = "config", "new programs", "programs that are gone", "files"
_CONTEXT = 20


def title(evidence: Evidence) -> str:
    """Return what was checked, such as "check unit on linux/amd64". Gates that failed are named."""
    check = evidence.check if evidence.check in (GATES, STAGING_CI) else f"check {evidence.check}"
    if failed := evidence.failed_gates:
        check = f"{'gates' if failed[1:] else 'gate'} {', '.join(failed)}"
    return f"{check} on {evidence.platform}" if evidence.platform else check


def outcome(evidence: Evidence) -> str:
    """Return a result in words, such as "passed (native): 40 passed, 1 flaky; error 1e-06 (limit <= 0.0001)"."""
    said = f"{evidence.result} ({evidence.where})" if evidence.where else evidence.result
    counts = ", ".join(f"{number:,} {kind}" for kind, number in evidence.counts.items())
    details = [counts] if counts else []
    details += measurements(evidence)
    if _was_retried(evidence):
        details.append("only on a retry")
    if evidence.waived:
        details.append(f"{', '.join(evidence.waived)} waived")
    return f"{said}: {'; '.join(details)}" if details else said


def warnings_of(evidence: Evidence) -> list[str]:
    """Return its warnings and, for a pass, the tests that were let through."""
    kinds = TOLERATED if evidence.result == PASSED else ()
    return [*evidence.warnings, *(f"{kind}: {some_tests(evidence, kind)}" for kind in kinds if kind in evidence.tests)]


def caveat(evidence: Iterable[Evidence]) -> str:
    """Return what must follow "passed" in a headline, such as ", with 2 known failures and 1 waived gate"."""
    passes = [verdict for verdict in evidence if verdict.result == PASSED]
    numbers = {
        "known failure": sum(verdict.counts.get(kind, 0) for verdict in passes for kind in EXCUSED),
        "flaky test": sum(verdict.counts.get(FLAKY, 0) for verdict in passes),
        "flaky check": sum(map(_was_retried, passes)),
        "waived gate": len({gate for verdict in passes for gate in verdict.waived}),
    }
    excuses = [count(number, noun) for noun, number in numbers.items() if number]
    if len(excuses) > 2:
        excuses = [", ".join(excuses[:-1]), excuses[-1]]
    return f", with {' and '.join(excuses)}" if excuses else ""


def failure(evidence: Evidence, gates: Evidence | None = None) -> str:
    """Return why a check failed, with the package changes that the `gates` found, which are the usual cause."""
    said = f"{title(evidence)} failed: {'; '.join(evidence.problems)}"
    if evidence.culprits:
        said = f"{culprits_in_words(evidence.culprits)}; {said}"
    changes = gates.changes if gates and evidence.check != GATES else None
    if not changes:
        return said
    most = _PACKAGES_IN_A_FAILURE + sum(change.source == TOOLCHAIN for change in changes)
    ranked = sorted(changes, key=lambda change: change.source != TOOLCHAIN and not _is_suspect(change, evidence))
    return f"{said}; changed since the pinned image: {first_few([_in_words(change) for change in ranked], most)}"


def culprits_in_words(culprits: list[dict[str, Any]]) -> str:
    """Return a search's answer, such as "Culprit: markupsafe 2.0.1 → 2.1.0"."""

    def describe(culprit: dict[str, Any]) -> str:
        if "paths" in culprit:
            return f"{count(culprit['files'], 'file')} that no package owns ({first_few(culprit['paths'])})"
        if "name" not in culprit:
            return "the image's config"
        if culprit["old"] == culprit["new"]:
            return f"{culprit['name']} {culprit['new']} (same version, other files)"
        return _in_words(PackageChange(culprit["source"], culprit["name"], culprit["old"], culprit["new"]))

    causes = grouped((culprit["cause"], describe(culprit)) for culprit in culprits).values()
    return f"Culprit{'s' if len(culprits) > 1 else ''}: {', and '.join(map(' together with '.join, causes))}"


def _is_suspect(change: PackageChange, evidence: Evidence) -> bool:
    """Whether a package's change stands out, or a failing test is named for the package."""
    return change.is_notable or any(change.name in problem for problem in evidence.problems)


def _in_words(change: PackageChange) -> str:
    if not change.old:
        return f"{change.label} {change.new} (added)"
    if not change.new:
        return f"{change.label} {change.old} (removed)"
    return f"{change.label} {change.old} → {change.new}"


def _was_retried(evidence: Evidence) -> bool:
    """Whether an attempt failed as a whole, and a later one passed."""
    return any(warning.startswith("flaky: ") for warning in evidence.warnings)


def measurements(evidence: Evidence) -> list[str]:
    """Return each metric in words, such as "error 1e-06 (limit <= 0.0001)"."""
    said = []
    for name, metric in evidence.metrics.items():
        notes = [f"pinned {metric['pinned']:g}"] if "pinned" in metric else []
        notes += [f"limit {metric['limit']}"] if "limit" in metric else []
        said.append(f"{name} {metric['value']:g}" + (f" ({', '.join(notes)})" if notes else ""))
    return said


def some_tests(evidence: Evidence, kind: str, show: Callable[[str], str] = str, most: int = 3) -> str:
    """List the first `most` tests of a kind, such as "flaky", and how many more there are. `show` formats a name."""
    return first_few(list(map(show, evidence.tests[kind][:most])), most, total=evidence.counts[kind])


def growth(sizes: Mapping[str, int]) -> str:
    """Return an image's size and its change from the pin, such as "1.2 GB (+30.0 MB)"."""
    if LOCAL_SIZE in sizes:
        return f"{size(sizes[LOCAL_SIZE])} on disk"
    if "pinned" not in sizes:
        return size(sizes.get("image", 0))
    change = sizes["image"] - sizes["pinned"]
    sign = "+" if change >= 0 else ""
    return f"{size(sizes['image'])} ({sign}{size(change)})"


def describe(found: Differences, show: Callable[[str], str] = str, most: int = 10) -> Iterator[tuple[str, str]]:
    """Yield the kind and the words of each difference. `show` formats an image's own text; a list has `most` names."""

    def say_change(change: ConfigChange) -> str:
        values = change["old"], change["new"]
        cut = len(commonprefix([value or "" for value in values])) - _CONTEXT  # so that two long PATHs look different
        shortened = [f"…{value[cut:]}" if value and cut > _CONTEXT else value for value in values]
        old, new = ("none" if value is None else show(value or '""') for value in shortened)
        return f"{show(change['name'])} {old} → {new}"

    def say_folder(folder: Folder) -> str:
        return f"{show(folder['path'])} ({count(folder['files'], 'file')}, {size(folder['bytes'])})"

    counts = found["counts"]
    yield from ((CONFIG, say_change(change)) for change in found["config"])
    if rest := counts["config"] - len(found["config"]):
        yield CONFIG, f"{rest:,} more"
    if added := found["added_programs"]:
        yield ADDED, first_few(list(map(show, added)), most, total=counts["added_programs"])
    if removed := found["removed_programs"]:
        yield REMOVED, first_few(list(map(show, removed)), most, total=counts["removed_programs"])
    if found["folders"]:
        folders = ", ".join(map(say_folder, found["folders"][:most]))
        yield FILES, f"{counts['files']:,} changed that no package owns, most in {folders}"
