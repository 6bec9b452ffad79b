"""Plans to take an image that something else pushed to staging, by its tag."""

from __future__ import annotations

from dataclasses import replace

from pinbot.core import formats
from pinbot.core.oci.manifest import Image
from pinbot.core.oci.tags import newest
from pinbot.core.plan import Action, Item
from pinbot.errors import Refusal
from pinbot.pipeline.plan.present import Present, as_proposed
from pinbot.pipeline.plan.staleness import require_cuda_archs
from pinbot.util.parallel import Once

NEWEST = "newest"


class Taker:
    def __init__(self, present: Present) -> None:
        self._present = present
        self._project = present.project
        self._config = present.config
        self._tags: Once[list[str]] = Once()

    def take(self, item: Item, tag: str) -> Item:
        item = self._present.with_baseline(item)
        recipe = self._config.recipes[item.name]
        staging = self._config.staging(item.name)
        if tag == NEWEST:
            tag = self.newest_tag(item.name) or ""
        if not tag and item.pin:
            return self._present.leave(item, Action.CURRENT, f"{staging} has no newer tag")
        if not tag:
            reason = f"{staging} has no tag like {recipe.tag}; name one with --tag"
            return self._present.leave(item, Action.MANUAL, reason)

        shared = self._config.shared_tags.get(item.name)
        item = replace(item, tag=shared.tag(shared.value(tag)) if shared else tag)
        image = self._project.image(staging.tagged(item.tag))
        if not image:
            raise Refusal(f"{staging} has no tag '{item.tag}'", "check the tag, or use '--tag newest'")
        if image.digest == item.pinned_digest and not self._config.is_staged(item.name):
            return item.decided(Action.CURRENT, f"{item.tag} is the pinned image")
        waiting = self._present.waiting(item.name)
        if waiting and waiting.new.digest == image.digest:
            return as_proposed(item, waiting)

        self._require_platforms(item, image)
        require_cuda_archs(recipe)
        item = replace(item, platforms=sorted(image.platforms), source=str(staging.at(image.digest)))
        return item.decided(Action.TAKE, f"taken from {staging}:{item.tag}", *self._doubts(image))

    def newest_tag(self, name: str) -> str | None:
        """The newest tag in staging that comes after the pin's, and that its whole group has."""
        config = self._config
        common = set.intersection(*(self._tags_for(member, name) for member in config.graph.group(name)))
        pin = config.pinned.get(name)
        return newest(common, config.recipes[name].tag, pin.tag if pin else "")

    def _require_platforms(self, item: Item, image: Image) -> None:
        pinned = self._present.pinned(item.name)
        wanted = self._config.recipes[item.name].platforms or (pinned.platforms if pinned else ())
        absent = [platform for platform in wanted if platform not in image.platforms]
        if absent:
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

    def _tags_for(self, member: str, name: str) -> set[str]:
        """A member's tags in staging, as another member of its group would spell them."""
        staging, shared = self._config.staging(member), self._config.shared_tags
        tags = self._tags.get(staging.repository, lambda: self._project.registry.tags(staging))
        if member == name:
            return set(tags)
        own = shared[member]
        return {shared[name].tag(own.value(tag)) for tag in tags if own.tag(own.value(tag)) == tag}
