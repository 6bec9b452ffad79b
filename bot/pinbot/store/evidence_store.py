"""The evidence for a run's candidates: where each verdict stands, and whether they are enough."""

from __future__ import annotations

import time
from collections.abc import Mapping
from typing import NamedTuple

from pinbot.core.config.checks import Check
from pinbot.core.formats import FAILED, GATES, NOT_RUN, PASSED, STAGING_CI
from pinbot.core.oci.reference import Reference
from pinbot.core.plan import ImagePlan
from pinbot.core.validation import keys
from pinbot.core.validation.evidence import Evidence, evidence_tag
from pinbot.errors import Refusal
from pinbot.project.project import Project
from pinbot.report.evidence import failure, title
from pinbot.store.baselines import Baselines
from pinbot.store.candidates import Candidates
from pinbot.tree.snapshot import Snapshot
from pinbot.util.parallel import parallel_map


class EvidenceSlot(NamedTuple):
    """Where one verdict stands."""

    reference: Reference
    blank: Evidence  # the document for as long as it has not run
    # For a check that need not run: its latest verdict on any machine. A failure that was stored
    # under another machine's key would else look like a check that has not run, which does not block.
    of_any_machine: Reference | None = None


class Unproven(Refusal):
    """Nothing failed here, but something has yet to pass."""


class EvidenceStore:
    def __init__(self, project: Project, snapshot: Snapshot, candidates: Candidates, commit: str) -> None:
        self._project = project
        self._snapshot = snapshot
        self._candidates = candidates
        self._commit = commit
        self._known: dict[Reference, Evidence | None] = {}
        self.seen: dict[str, dict[tuple[str, str], Evidence]] = {}  # by image, then platform and check

    def gates_slot(self, item: ImagePlan, platform: str) -> EvidenceSlot:
        recipe = self._snapshot.config.recipes[item.name]
        blank = Evidence(GATES, platform, self._digest(item, platform))
        key = keys.of_gates(recipe, platform, item.platforms, item.pinned_digest)
        return EvidenceSlot(self._reference(item, blank, key), blank)

    def check_slot(self, item: ImagePlan, platform: str, check: Check) -> EvidenceSlot:
        recipe, tree = self._snapshot.config.recipes[item.name], self._snapshot.content_hash
        blank = Evidence(check.name, platform, self._digest(item, platform), command=check.command)
        key = keys.of_check(recipe, check, platform, tree, item.pinned_digest)
        slot = EvidenceSlot(self._reference(item, blank, key), blank)
        if check.gpu == "optional":
            key = keys.of_check_anywhere(recipe, check, platform, tree, item.pinned_digest)
            slot = slot._replace(of_any_machine=self._reference(item, blank, key))
        return slot

    def ci_slot(self, item: ImagePlan, together_with: Mapping[str, str]) -> EvidenceSlot:
        """The staging branch's verdict covers one set of images, given by their digests."""
        blank = Evidence(STAGING_CI, "", self._candidates.image(item).digest)
        key = keys.of_staging_ci(self._project.settings.required_checks, together_with, self._snapshot.content_hash)
        return EvidenceSlot(self._reference(item, blank, key), blank)

    def baselines(self, item: ImagePlan, platform: str, pinned_digest: str) -> Baselines:
        """`pinned_digest` is that of the pinned image's manifest for this platform."""
        recipe, store = self._snapshot.config.recipes[item.name], self._candidates.store
        return Baselines(store, recipe, platform, pinned_digest, self._snapshot.content_hash)

    def peek(self, slot: EvidenceSlot) -> Evidence | None:
        """As `read`, but this run does not report it."""
        found = self._load(slot.reference, slot.blank)
        if found:
            return found
        elsewhere = self._load(slot.of_any_machine, slot.blank)
        return elsewhere if elsewhere and elsewhere.result == FAILED else None

    def read(self, item: ImagePlan, slot: EvidenceSlot) -> Evidence:
        return self._note(item, self.peek(slot) or slot.blank)

    def write(self, item: ImagePlan, slot: EvidenceSlot, evidence: Evidence) -> None:
        """That a check did not run is remembered for this run only."""
        self._label(slot, evidence)
        if evidence.result != NOT_RUN:
            evidence.provenance = self._project.provenance.at(time.time()).to_json()
            for reference in filter(None, (slot.of_any_machine, slot.reference)):
                self._candidates.store.write_document(reference, evidence)
        if evidence.result == FAILED:
            self._candidates.note_failure(item, evidence)
        self.remember(item, slot, evidence)

    def remember(self, item: ImagePlan, slot: EvidenceSlot, evidence: Evidence) -> None:
        """For this run only. That a check did not run never takes the place of a verdict."""
        self._label(slot, evidence)
        if evidence.result != NOT_RUN or self.read(item, slot).result == NOT_RUN:
            self._known[slot.reference] = self._note(item, evidence)

    def require(self, item: ImagePlan) -> list[Evidence]:
        """The evidence of an image's own checks on every platform, if it is all that promotion needs."""
        self._candidates.image(item)
        slots = []
        for platform in item.platforms:
            slots.append(self.gates_slot(item, platform))
            slots += [self.check_slot(item, platform, check) for check in self._checks(item, platform)]
        found = parallel_map(lambda slot: self.read(item, slot), slots)
        self._refuse_failures(item, found)
        self._refuse_gaps(item, found)
        return found

    def not_run(self, item: ImagePlan) -> list[str]:
        """The checks that promotion needs, that this run has met, and that have no verdict."""
        seen = self.seen.get(item.name, {}).values()
        return [title(each) for each in seen if each.result == NOT_RUN and not self._is_optional(item, each)]

    def _refuse_failures(self, item: ImagePlan, found: list[Evidence]) -> None:
        gates = {each.platform: each for each in found if each.check == GATES}
        failures = [failure(each, gates[each.platform]) for each in found if each.result == FAILED]
        if not failures:
            return
        help = f"'pinbot validate {item.selection}' tries again, on a machine that can run it, and shows the log"
        raise Refusal("; ".join(failures), help)

    def _refuse_gaps(self, item: ImagePlan, found: list[Evidence]) -> None:
        gaps = []
        for evidence in found:
            if evidence.result != PASSED and self._is_optional(item, evidence):
                evidence.problems = evidence.problems or ["no machine with a GPU has run it"]
            elif evidence.result != PASSED:
                gaps.append(title(evidence) + "".join(f" ({why})" for why in evidence.problems))
        if not gaps:
            return
        help = (
            f"run 'pinbot validate {item.selection}' on a machine that can; evidence from several adds up, "
            "if they have the same variables as this one"
        )
        if not self._snapshot.config.recipes[item.name].staging:
            help = (
                "with no 'staging', evidence stays on the machine that ran the checks: run all of 'pinbot bump' "
                "on one that can, or set 'staging' under [pinbot] so that jobs can share it"
            )
        raise Unproven(f"there is no evidence for {', '.join(gaps)}", help)

    def _checks(self, item: ImagePlan, platform: str) -> list[Check]:
        return self._snapshot.config.recipes[item.name].checks_for(platform)

    def _is_optional(self, item: ImagePlan, evidence: Evidence) -> bool:
        checks = self._checks(item, evidence.platform)
        return any(check.name == evidence.check and check.gpu == "optional" for check in checks)

    def _digest(self, item: ImagePlan, platform: str) -> str:
        return self._candidates.image(item, platform).platforms[platform].digest

    def _reference(self, item: ImagePlan, blank: Evidence, key: str) -> Reference:
        return Reference(self._snapshot.config.recipes[item.name].staging, evidence_tag(blank.digest, key))

    def _load(self, reference: Reference | None, blank: Evidence) -> Evidence | None:
        if not reference:
            return None
        if reference not in self._known:
            found = self._candidates.store.read_document(reference, Evidence)
            self._known[reference] = found if found and found.digest == blank.digest else None
        return self._known[reference]

    def _label(self, slot: EvidenceSlot, evidence: Evidence) -> None:
        evidence.check = slot.blank.check
        evidence.platform = slot.blank.platform
        evidence.digest = slot.blank.digest
        evidence.command = slot.blank.command
        evidence.commit = self._commit

    def _note(self, item: ImagePlan, evidence: Evidence) -> Evidence:
        self.seen.setdefault(item.name, {})[evidence.platform, evidence.check] = evidence
        return evidence
