"""Plans to take an image that something else pushed to staging, by its tag."""

from __future__ import annotations

from dataclasses import replace

from pinbot.core import formats
from pinbot.core.oci.manifest import Image
from pinbot.core.plan import Action, Item
from pinbot.core.validation.gates.platforms import lacking
from pinbot.errors import Refusal
from pinbot.pipeline.plan.newest import Newest
from pinbot.pipeline.plan.present import Present, as_proposed
from pinbot.pipeline.plan.staleness import require_cuda_archs
from pinbot.project.platform_pins import digest_to_pin
from pinbot.report import progress

NEWEST = "newest"
_SKIPS_SHOWN = 3  # among a plan's reasons; each gets a warning


class Taker:
    def __init__(self, present: Present) -> None:
        self._present = present
        self._project = present.project
        self._config = present.config
        self._newest = Newest(present)

    def take(self, item: Item, tag: str) -> Item:
        item = self._present.with_baseline(item)
        if tag != NEWEST:
            return self._take(item, tag)
        choice = self._newest.choose(item.name)
        for reason in choice.skipped:
            progress.warn(f"{item.name}: {reason}")
        item = self._take(item, choice.tag) if choice.tag else self._leave(item)
        return replace(item, reasons=[*item.reasons, *choice.skipped[:_SKIPS_SHOWN]])

    def _leave(self, item: Item) -> Item:
        staging = self._config.staging(item.name)
        if item.pin:
            return self._present.leave(item, Action.CURRENT, f"{staging} has no newer tag")
        reason = f"{staging} has no tag like {self._config.recipes[item.name].tag}; name one with --tag"
        return self._present.leave(item, Action.MANUAL, reason)

    def _take(self, item: Item, tag: str) -> Item:
        staging = self._config.staging(item.name)
        shared = self._config.shared_tags.get(item.name)
        item = replace(item, tag=shared.tag(shared.value(tag)) if shared else tag)
        image = self._project.image(staging.tagged(item.tag))
        if not image:
            raise Refusal(f"{staging} has no tag '{item.tag}'", "check the tag, or use '--tag newest'")
        digest = digest_to_pin(self._project, self._config.pinned.get(item.name), image)
        if digest == item.pinned_digest and not self._config.is_staged(item.name):
            return item.decided(Action.CURRENT, f"{item.tag} is the pinned image")
        waiting = self._present.waiting(item.name)
        if waiting and waiting.new.digest == digest:
            return as_proposed(item, waiting)

        self._require_platforms(item, image)
        require_cuda_archs(self._config.recipes[item.name])
        item = replace(item, platforms=sorted(image.platforms), source=str(staging.at(image.digest)))
        return item.decided(Action.TAKE, f"taken from {staging}:{item.tag}", *self._doubts(image))

    def _require_platforms(self, item: Item, image: Image) -> None:
        pinned = self._present.pinned(item.name)
        recipe = self._config.recipes[item.name]
        absent = lacking(recipe, image.platforms, pinned.platforms if pinned else ())
        if absent and "platforms" not in recipe.waive:
            raise Refusal(
                f"{self._config.staging(item.name)}:{item.tag} lacks {', '.join(absent)}",
                "build it for every platform; to drop one, list the others as the recipe's 'platforms'",
            )

    def _doubts(self, image: Image) -> list[str]:
        """Staging also keeps pinbot's builds of changes that were given up."""
        commit = image.label(formats.REVISION_LABEL)
        if not image.fingerprint or commit == self._project.git.head.id:
            return []
        return ["it was built from another commit than this one" + (f", {commit[:9]}" if commit else "")]
