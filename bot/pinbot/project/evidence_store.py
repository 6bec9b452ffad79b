"""The evidence for a run's candidates, as staging holds it."""

from __future__ import annotations

from collections.abc import Mapping

from pinbot.core import formats
from pinbot.core.config.checks import Check
from pinbot.core.formats import FAILED, GATES, NOT_RUN, PASSED, STAGING_CI
from pinbot.core.inputs.fingerprint import hash_of
from pinbot.core.oci.reference import Reference
from pinbot.core.plan import Item
from pinbot.core.validation import gates
from pinbot.core.validation.evidence import Evidence, evidence_tag
from pinbot.errors import Refusal
from pinbot.project.candidates import Candidates
from pinbot.project.project import Project
from pinbot.project.snapshot import Snapshot
from pinbot.services.registry.documents import read_document, write_document
from pinbot.util.parallel import each


class EvidenceStore:
    """Where a method takes a check, None stands for the built-in gates."""

    def __init__(self, project: Project, snapshot: Snapshot, candidates: Candidates) -> None:
        self._project = project
        self._snapshot = snapshot
        self._candidates = candidates
        self._known: dict[Reference, Evidence | None] = {}
        self.seen: dict[str, dict[tuple[str, str], Evidence]] = {}  # by image, then platform and check

    def slot(self, item: Item, platform: str, check: Check | None) -> tuple[Reference, Evidence]:
        """Where one check's evidence stands, and the document for a check that has not run."""
        recipe = self._snapshot.config.recipes[item.name]
        digest = self._candidates.image(item, platform).platforms[platform].digest
        covered: list[object]
        if check:
            covered = [check.name, check.definition, item.name, recipe.axes, self._snapshot.key]
        else:
            covered = [GATES, gates.definition(recipe, platform)]
        baseline = item.pinned_digest if not check or check.compares else ""
        key = hash_of([formats.EVIDENCE.version, covered, platform, baseline])
        blank = Evidence(check.name if check else GATES, platform, digest)
        return self._candidates.source(item).tagged(evidence_tag(digest, key)), blank

    def ci_slot(self, item: Item, together_with: Mapping[str, str]) -> tuple[Reference, Evidence]:
        """The staging branch's verdict covers one set of images, given by their digests."""
        settings, digest = self._project.settings, self._candidates.image(item).digest
        covered = [STAGING_CI, settings.required_checks, together_with, self._snapshot.key]
        key = hash_of([formats.EVIDENCE.version, *covered])
        return self._candidates.source(item).tagged(evidence_tag(digest, key)), Evidence(STAGING_CI, "", digest)

    def read(self, item: Item, slot: tuple[Reference, Evidence]) -> Evidence:
        reference, blank = slot
        if reference not in self._known:
            found = read_document(self._project.registry, reference, Evidence)
            self._known[reference] = found if found and found.digest == blank.digest else None
        return self._note(item, self._known[reference] or blank)

    def write(self, item: Item, slot: tuple[Reference, Evidence], evidence: Evidence) -> None:
        """That a check did not run is remembered for this run only, and never in place of a verdict."""
        if evidence.result == NOT_RUN and self.read(item, slot).result != NOT_RUN:
            return
        reference, blank = slot
        evidence.check, evidence.platform, evidence.digest = blank.check, blank.platform, blank.digest
        evidence.commit = self._project.git.head.id
        if evidence.result != NOT_RUN:
            write_document(self._project.registry, reference, evidence)
        self._known[reference] = self._note(item, evidence)

    def require(self, item: Item) -> list[Evidence]:
        """The evidence of an image's own checks on every platform, if it is all that promotion needs."""
        self._candidates.image(item)
        checks = [None, *self._snapshot.config.recipes[item.name].checks]
        wanted = [(platform, check) for platform in item.platforms for check in checks]
        found = each(lambda pair: self.read(item, self.slot(item, *pair)), wanted)
        if failed := [each for each in found if each.result == FAILED]:
            raise Refusal(
                "; ".join(f"{title(each)} failed: {'; '.join(each.problems)}" for each in failed),
                f"'pinbot validate {item.selection}' tries again, on a machine that can run it, and shows the log",
            )
        lacking = []
        for (_, check), evidence in zip(wanted, found, strict=True):
            if evidence.result != PASSED and check and check.gpu == "optional":
                evidence.problems = evidence.problems or ["no machine with a GPU has run it"]
            elif evidence.result != PASSED:
                lacking.append(title(evidence) + "".join(f" ({why})" for why in evidence.problems))
        if lacking:
            raise Unproven(
                f"there is no evidence for {', '.join(lacking)}",
                f"run 'pinbot validate {item.selection}' on a machine that can; evidence from several adds up",
            )
        return found

    def not_run(self, item: Item) -> list[str]:
        """The checks that promotion needs, that this run has met, and that have no verdict."""
        optional = {check.name for check in self._snapshot.config.recipes[item.name].checks if check.gpu == "optional"}
        seen = self.seen.get(item.name, {}).values()
        return [title(each) for each in seen if each.result == NOT_RUN and each.check not in optional]

    def _note(self, item: Item, evidence: Evidence) -> Evidence:
        self.seen.setdefault(item.name, {})[evidence.platform, evidence.check] = evidence
        return evidence


class Unproven(Refusal):
    """Nothing failed, but something has not run."""


def title(evidence: Evidence) -> str:
    check = evidence.check if evidence.check in (GATES, STAGING_CI) else f"check {evidence.check}"
    return f"{check} on {evidence.platform}" if evidence.platform else check
