"""The evidence for a run's candidates, and the stored results of the pinned images that they are compared with."""

import time
from collections.abc import Mapping
from typing import NamedTuple

from pinbot.core.config.checks import Check
from pinbot.core.formats import FAILED, GATES, NOT_RUN, PASSED, STAGING_CI
from pinbot.core.oci.reference import Reference
from pinbot.core.plan import ImagePlan
from pinbot.core.validation import keys
from pinbot.core.validation.evidence import Evidence, PinnedRun, baseline_tag, evidence_tag
from pinbot.errors import Refusal, ServiceError
from pinbot.project.clone import Clone
from pinbot.report import progress
from pinbot.report.evidence import failure, title
from pinbot.store.candidates import Candidates
from pinbot.store.receipts import NO_RECEIPT_HELP
from pinbot.tree.snapshot import Snapshot
from pinbot.util import limits
from pinbot.util.parallel import parallel_map


class EvidenceSlot(NamedTuple):
    """Where one verdict is stored."""

    reference: Reference
    blank: Evidence  # the document for as long as it has not run
    # For a check that need not run: its latest verdict on any machine. A failure that was stored
    # under another machine's key would else look like a check that has not run, which does not block.
    of_any_machine: Reference | None = None


class Unproven(Refusal):
    """Nothing has failed, but something has yet to pass."""


class EvidenceStore:
    def __init__(self, clone: Clone, snapshot: Snapshot, candidates: Candidates, commit: str) -> None:
        self._clone = clone
        self._snapshot = snapshot
        self._recipes = snapshot.config.recipes
        self._candidates = candidates
        self._commit = commit
        self._known: dict[Reference, Evidence | None] = {}
        self.seen: dict[str, dict[tuple[str, str], Evidence]] = {}  # by image, then platform and check

    def gates_slot(self, item: ImagePlan, platform: str) -> EvidenceSlot:
        """Return where the gates' verdict on one platform of a candidate is stored."""
        recipe = self._recipes[item.name]
        blank = Evidence(GATES, platform, self._platform_digest(item, platform))
        key = keys.of_gates(recipe, platform, item.platforms, item.pinned_digest)
        return EvidenceSlot(self._in_staging(item, evidence_tag(blank.digest, key)), blank)

    def check_slot(self, item: ImagePlan, platform: str, check: Check) -> EvidenceSlot:
        """Return where a check's verdict on one platform of a candidate is stored."""
        recipe, tree = self._recipes[item.name], self._snapshot.content_hash
        blank = Evidence(check.name, platform, self._platform_digest(item, platform), command=check.command)
        key = keys.of_check(recipe, check, platform, tree, item.pinned_digest)
        shared_key = keys.of_check_anywhere(recipe, check, platform, tree, item.pinned_digest)
        anywhere = self._in_staging(item, evidence_tag(blank.digest, shared_key))
        own = self._in_staging(item, evidence_tag(blank.digest, key))
        return EvidenceSlot(own, blank, anywhere if check.gpu == "optional" else None)

    def ci_slot(self, item: ImagePlan, together_with: Mapping[str, str]) -> EvidenceSlot:
        """Return the slot of the staging branch's verdict, which covers one set of images, given by their digests."""
        blank = Evidence(STAGING_CI, "", self._candidates.image(item).digest)
        key = keys.of_staging_ci(self._clone.settings.required_checks, together_with, self._snapshot.content_hash)
        return EvidenceSlot(self._in_staging(item, evidence_tag(blank.digest, key)), blank)

    def read_baseline(self, item: ImagePlan, key: str, digest: str) -> PinnedRun | None:
        """Return a pinned image's stored results from an earlier run, or None. A failure to read them only warns."""
        try:
            found = self._candidates.store.read_document(self._in_staging(item, baseline_tag(digest, key)), PinnedRun)
        except ServiceError as error:
            progress.warn(f"{item.name}: its pinned image's earlier results cannot be read: {error.message}")
            return None
        return found if found and found.digest == digest else None

    def write_baseline(self, item: ImagePlan, key: str, run: PinnedRun) -> None:
        """Store a pinned image's results, so that the next candidate needs no run of it. A failure only warns."""
        try:
            if len(run.encode()) <= limits.DOCUMENT_BYTES:
                self._candidates.store.write_document(self._in_staging(item, baseline_tag(run.digest, key)), run)
        except ServiceError as error:
            progress.warn(f"{item.name}: its pinned image's results cannot be kept: {error.message}")

    def peek(self, slot: EvidenceSlot) -> Evidence | None:
        """Return a slot's verdict, if it has one, without adding it to what this run reports."""
        if found := self._load(slot.reference, slot.blank):
            return found
        elsewhere = self._load(slot.of_any_machine, slot.blank)
        return elsewhere if elsewhere and elsewhere.result == FAILED else None

    def read(self, item: ImagePlan, slot: EvidenceSlot) -> Evidence:
        """Return a slot's verdict, or a blank one, and add it to what this run reports."""
        return self._note_as_seen(item, self.peek(slot) or slot.blank)

    def write(self, item: ImagePlan, slot: EvidenceSlot, evidence: Evidence, *, lasts: bool = True) -> None:
        """Fill in whose verdict it is, and store it. Unless it `lasts`, or if nothing ran, only this run knows it."""
        blank = slot.blank
        evidence.check, evidence.command = blank.check, blank.command
        evidence.platform, evidence.digest = blank.platform, blank.digest
        evidence.commit = self._commit
        if lasts and evidence.result != NOT_RUN:
            evidence.provenance = self._clone.provenance.at(time.time()).to_json()
            for reference in filter(None, (slot.of_any_machine, slot.reference)):
                self._candidates.store.write_document(reference, evidence)
        if lasts and evidence.result == FAILED:
            self._candidates.note_failure(item, evidence)
        # That a check did not run never takes the place of a verdict.
        if evidence.result != NOT_RUN or self.read(item, slot).result == NOT_RUN:
            self._known[slot.reference] = self._note_as_seen(item, evidence)

    def require(self, item: ImagePlan) -> list[Evidence]:
        """Return the evidence of an image's gates and checks on every platform. Refuse unless promotion has all."""
        self._candidates.image(item)
        slots = []
        for platform in item.platforms:
            slots.append(self.gates_slot(item, platform))
            slots += [self.check_slot(item, platform, check) for check in self._recipes[item.name].checks_for(platform)]
        found = parallel_map(lambda slot: self.read(item, slot), slots)
        gates = {verdict.platform: verdict for verdict in found if verdict.check == GATES}
        failed = sorted((verdict for verdict in found if verdict.result == FAILED), key=lambda each: not each.culprits)
        if failures := [failure(verdict, gates[verdict.platform]) for verdict in failed]:
            help = f"to try again and see the log: 'pinbot validate {self._candidates.selection(item)}'"
            raise Refusal("; ".join(failures), help)
        self._refuse_gaps(item, slots, found)
        return found

    def not_run(self, item: ImagePlan) -> list[str]:
        """Return the checks that promotion needs, that this run has met, and that have no verdict."""
        seen = self.seen.get(item.name, {}).values()
        return [title(found) for found in seen if found.result == NOT_RUN and not self._is_gpu_optional(item, found)]

    def _refuse_gaps(self, item: ImagePlan, slots: list[EvidenceSlot], found: list[Evidence]) -> None:
        """Raise Unproven if something that must pass has not. An optional check only gets a note of why."""
        gaps = {}
        for slot, evidence in zip(slots, found, strict=True):
            if evidence.result != PASSED and self._is_gpu_optional(item, evidence):
                evidence.problems = evidence.problems or ["no machine with a GPU has run it"]
            elif evidence.result != PASSED:
                gaps[title(evidence) + "".join(f" ({why})" for why in evidence.problems)] = slot.reference
        if not gaps:
            return
        if others := [gap for gap, tag in gaps.items() if self._candidates.store.lacks_receipt(tag)]:
            raise Unproven(f"this run has no receipt for the evidence for {', '.join(others)}", NO_RECEIPT_HELP)
        help = (
            f"run 'pinbot validate {self._candidates.selection(item)}' on a machine that can; "
            "evidence from several adds up, if they have the same variables as this one"
        )
        if not self._recipes[item.name].staging:
            help = (
                "with no 'staging', evidence stays on the machine that ran the checks: run all of 'pinbot bump' "
                "on one that can, or set 'staging' under [pinbot] so that jobs can share it"
            )
        raise Unproven(f"there is no evidence for {', '.join(gaps)}", help)

    def _is_gpu_optional(self, item: ImagePlan, evidence: Evidence) -> bool:
        checks = self._recipes[item.name].checks_for(evidence.platform)
        return any(check.name == evidence.check and check.gpu == "optional" for check in checks)

    def _platform_digest(self, item: ImagePlan, platform: str) -> str:
        return self._candidates.image(item, platform).platforms[platform].digest

    def _in_staging(self, item: ImagePlan, tag: str) -> Reference:
        return Reference(self._recipes[item.name].staging, tag)

    def _load(self, reference: Reference | None, blank: Evidence) -> Evidence | None:
        if not reference:
            return None
        if reference not in self._known:
            found = self._candidates.store.read_document(reference, Evidence)
            self._known[reference] = found if found and found.digest == blank.digest else None
        return self._known[reference]

    def _note_as_seen(self, item: ImagePlan, evidence: Evidence) -> Evidence:
        self.seen.setdefault(item.name, {})[evidence.platform, evidence.check] = evidence
        return evidence
