"""Keeps what one platform of a pinned image gave, beside the candidates' evidence."""

from __future__ import annotations

from dataclasses import dataclass

from pinbot.core.config.checks import Check
from pinbot.core.config.recipes import Recipe
from pinbot.core.oci.reference import Reference
from pinbot.core.validation import keys
from pinbot.core.validation.evidence import PinnedRun, baseline_tag
from pinbot.core.validation.inventory import Probe
from pinbot.core.validation.results import Results
from pinbot.errors import ServiceError
from pinbot.report import progress
from pinbot.store.stores import Store, encode
from pinbot.util import limits


@dataclass(frozen=True)
class Baselines:
    """It only saves time, so a store that fails here costs a run of the pinned image, and no verdict."""

    store: Store
    recipe: Recipe
    platform: str
    digest: str
    tree: str

    def results(self, check: Check, where: str) -> Results | None:
        found = self._read(self._key(check, where))
        return found.results if found and found.tests else None

    def keep_results(self, check: Check, where: str, results: Results) -> None:
        run = PinnedRun.of_check(self.digest, results)
        if run:
            self._write(self._key(check, where), run)

    def probe(self, script: str) -> Probe | None:
        found = self._read(keys.of_pinned_probe(script))
        return found.probe if found else None

    def keep_probe(self, script: str, probe: Probe) -> None:
        run = PinnedRun(self.digest, inventory=probe.inventory, broken=probe.broken)
        self._write(keys.of_pinned_probe(script), run)

    def _key(self, check: Check, where: str) -> str:
        return keys.of_pinned_check(self.recipe, check, self.platform, self.tree, where)

    def _read(self, key: str) -> PinnedRun | None:
        try:
            found = self.store.read_document(self._reference(key), PinnedRun)
        except ServiceError as error:
            progress.warn(f"{self.recipe.name}: its pinned image's earlier results cannot be read: {error.message}")
            return None
        return found if found and found.digest == self.digest else None

    def _write(self, key: str, run: PinnedRun) -> None:
        try:
            if len(encode(run)) <= limits.DOCUMENT_BYTES:
                self.store.write_document(self._reference(key), run)
        except ServiceError as error:
            progress.warn(f"{self.recipe.name}: its pinned image's results cannot be kept: {error.message}")

    def _reference(self, key: str) -> Reference:
        return Reference(self.recipe.staging, baseline_tag(self.digest, key))
