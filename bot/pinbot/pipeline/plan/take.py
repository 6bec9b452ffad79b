"""Plans to take an image that something else pushed, by its tag: from staging, or a followed repository."""

from __future__ import annotations

from dataclasses import replace

from pinbot.core import formats
from pinbot.core.config.config import Config
from pinbot.core.config.recipes import Recipe
from pinbot.core.oci.manifest import Image
from pinbot.core.oci.tags import NEWEST, has_order
from pinbot.core.plan import Action, ImagePlan
from pinbot.core.validation.gates.platforms import lacking
from pinbot.errors import Refusal
from pinbot.pipeline.plan.newest import Newest
from pinbot.pipeline.plan.present import Present, as_proposed
from pinbot.pipeline.plan.staleness import require_cuda_archs
from pinbot.report.repeats import warn_each

_SKIPS_SHOWN = 3  # among a plan's reasons; each gets a warning


def require_digest(config: Config, name: str, digest: str) -> None:
    """`digest` is the one that the pin resolves to now, if that is known."""
    pin, moving_tag = config.pinned.get(name), config.recipes[name].moving_tag
    if pin and moving_tag and not pin.digest:
        whole = f"{pin}@{digest or 'DIGEST'}"
        help = f"write {whole}" if name in config.shared_tags else f"run 'pinbot set {name} {whole}'"
        raise Refusal(f"it follows the moving tag {moving_tag}, so its pin needs a digest", help)


def platforms_to_check(recipe: Recipe, image: Image) -> list[str]:
    """Others may publish more platforms than this project uses, or could run."""
    listed = [platform for platform in image.platforms if recipe.follow and platform in recipe.platforms]
    return sorted(listed or image.platforms)


class Taker:
    def __init__(self, present: Present) -> None:
        self._present = present
        self._project = present.project
        self._config = present.config
        self._newest = Newest(present)
        self._skipped: dict[str, list[str]] = {}

    def take(self, item: ImagePlan, tag: str, *, again: bool = False) -> ImagePlan:
        """With `again`, an image that waits in the proposal is taken anew."""
        item = self._present.with_baseline(item)
        require_digest(self._config, item.name, item.pinned_digest)
        if tag != NEWEST:
            return self._take(item, tag, again=again)
        choice = self._newest.choose(item.name)
        self._skipped[item.name] = choice.skipped
        item = self._take(item, choice.tag, again=again) if choice.tag else self._leave(item)
        return replace(item, reasons=[*item.reasons, *choice.skipped[:_SKIPS_SHOWN]])

    def warn_of_skipped_tags(self) -> None:
        warn_each((name, reason, None) for name, reasons in sorted(self._skipped.items()) for reason in reasons)

    def _leave(self, item: ImagePlan) -> ImagePlan:
        source, pin = self._config.source(item.name), self._config.pinned.get(item.name)
        if pin and self._config.recipes[item.name].follow and not has_order(pin.tag) and not item.proposed:
            raise Refusal(
                f"no tag of {source} can be told to be newer than {pin.label}",
                "pin a tag with a version or a stamp in it, or follow a moving tag, as in 'follow: main'",
            )
        if pin:
            return self._present.leave(item, Action.CURRENT, f"{source} has no newer tag like {pin.label}")
        reason = f"{source} has no tag like {self._config.recipes[item.name].tag}; name one with --tag"
        return self._present.leave(item, Action.MANUAL, reason)

    def _take(self, item: ImagePlan, tag: str, *, again: bool) -> ImagePlan:
        source, recipe = self._config.source(item.name), self._config.recipes[item.name]
        shared = self._config.shared_tags.get(item.name)
        item = replace(item, tag=shared.tag(shared.value(tag)) if shared else tag)
        if recipe.aliases:
            self._config.require_no_alias(self._config.production(item.name).tagged(item.tag))
        image = self._project.image(source.tagged(item.tag))
        if not image:
            help = "check the tag, or use '--tag newest'"
            if tag == recipe.follow:
                help = f"check 'follow', at {recipe.at('follow')}"
            raise Refusal(f"{source} has no tag '{item.tag}'", help)
        digest = self._project.images.digest_to_pin(self._config.pinned.get(item.name), image)
        if digest == item.pinned_digest and self._will_stay(item):
            return item.decided(Action.CURRENT, f"{item.tag} is the pinned image")
        waiting = self._present.waiting(item.name)
        if waiting and waiting.new.digest == digest and not again:
            return as_proposed(item, waiting)

        self._require_platforms(item, image)
        require_cuda_archs(recipe)
        item = replace(item, platforms=platforms_to_check(recipe, image), source=str(source.at(image.digest)))
        doubts = [] if recipe.follow else self._doubts(image)
        return item.decided(Action.TAKE, f"taken from {source}:{item.tag}", *doubts)

    def _will_stay(self, item: ImagePlan) -> bool:
        """Whether the pin can be trusted to keep its image. One in staging cannot, nor one such as `main` alone."""
        pin = self._config.pinned[item.name]
        if self._config.recipes[item.name].follow:
            return bool(pin.digest) or has_order(pin.tag) or pin.tag == item.tag
        return not self._config.is_staged(item.name)

    def _require_platforms(self, item: ImagePlan, image: Image) -> None:
        pinned = self._present.pinned(item.name)
        recipe = self._config.recipes[item.name]
        absent = lacking(recipe, image.platforms, pinned.platforms if pinned else ())
        if absent and "platforms" not in recipe.waive:
            raise Refusal(
                f"{self._config.source(item.name)}:{item.tag} lacks {', '.join(absent)}",
                "build it for every platform; to drop one, list the others as the recipe's 'platforms'",
            )

    def _doubts(self, image: Image) -> list[str]:
        """Staging also keeps pinbot's builds of changes that were given up."""
        commit = image.label(formats.REVISION_LABEL)
        if not image.fingerprint or commit == self._project.git.head.id:
            return []
        return ["it was built from another commit than this one" + (f", {commit[:9]}" if commit else "")]
