"""An image's verdicts, as the predicate of an in-toto test result."""

from __future__ import annotations

from collections.abc import Iterable

from pinbot.core.formats import FAILED, PASSED
from pinbot.core.oci.manifest import Json
from pinbot.core.validation.evidence import Evidence
from pinbot.core.validation.verdict import TOLERATED

_VERDICT_FIELDS = ("result", "passedTests", "warnedTests", "failedTests")


def predicate_of(evidence: Iterable[Evidence], ini: str, commit: str, run: str) -> Json:
    """Return the predicate, in which a test is the gates or a check on one platform. `run` is the CI run's URL."""
    tests: dict[str, list[str]] = {"PASSED": [], "WARNED": [], "FAILED": []}
    for found in evidence:
        tests[_result(found)].append(f"{found.check} ({found.platform})" if found.platform else found.check)
    predicate: Json = {
        "result": next((result for result in ("FAILED", "WARNED") if tests[result]), "PASSED"),
        "configuration": [{"name": ini, "digest": {"gitCommit": commit}}],
        "passedTests": tests["PASSED"],
        "warnedTests": tests["WARNED"],
        "failedTests": tests["FAILED"],
    }
    return predicate | {"url": run} if run else predicate


def has_same_verdicts(one: Json, other: Json) -> bool:
    """Return whether two predicates agree, whatever run and commit each is from."""
    return all(one.get(name) == other.get(name) for name in _VERDICT_FIELDS)


def _result(evidence: Evidence) -> str:
    if evidence.result == FAILED:
        return "FAILED"
    is_excused = evidence.waived or evidence.warnings or any(evidence.counts.get(kind) for kind in TOLERATED)
    return "PASSED" if evidence.result == PASSED and not is_excused else "WARNED"
