"""Says of one image whether it is stale, and why; or what taking a tag from staging would do to it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from pinbot.core import cuda
from pinbot.core.config import Config
from pinbot.core.dockerfile import BaseImage
from pinbot.core.fingerprint import INPUTS_LABEL, changes, fingerprint, hash_of
from pinbot.core.manifest import Image
from pinbot.core.parallel import Once, each
from pinbot.core.plan import Action, Item
from pinbot.core.platforms import DEFAULT_PLATFORM
from pinbot.core.proposal import Move
from pinbot.core.recipes import Recipe
from pinbot.core.reference import Reference
from pinbot.core.tags import newest, stamp_time
from pinbot.core.text import duration
from pinbot.errors import Refusal
from pinbot.services.registry.host import Denied
from pinbot.services.registry.images import Broken
from pinbot.stages.inputs import Inputs
from pinbot.stages.project import Project
from pinbot.stages.source import Source

NEWEST = "newest"
_REVISION_LABEL = "org.opencontainers.image.revision"


class Assessor:
    def __init__(
        self, project: Project, config: Config, source: Source | None, moves: Iterable[Move], now: int
    ) -> None:
        """Only `build` needs the source."""
        self._project = project
        self._source = source
        self._config = config
        self._now = now
        self._digests: Once[str | None] = Once()
        self._tags: Once[list[str]] = Once()
        # A move from another pin than today's has been overtaken.
        self.moves = {move.name: move for move in moves if move.old == str(self._config.pinned.get(move.name) or "")}

    def pinned(self, name: str) -> Image | None:
        """None where there is no pin, or its image is confirmed gone."""
        try:
            return self._project.image(pin) if (pin := self._config.pinned.get(name)) else None
        except Broken:
            return None

    def waiting(self, name: str) -> Move | None:
        """The open proposal's new image for a pin, if that still exists."""
        move = self.moves.get(name)
        return move if move and move.key and self._digest(move.new.at(move.new.digest)) else None

    def build(self, item: Item, moving: Mapping[str, str], *, force: bool = False) -> Item:
        """`item.parents` is filled in. `moving` holds those that move, with their digests once built."""
        recipe, pinned = self._config.recipes[item.name], self.pinned(item.name)
        item.pinned_digest = pinned.digest if pinned else ""
        item.platforms = recipe.platforms or (sorted(pinned.platforms) if pinned else [DEFAULT_PLATFORM])
        item.args = {platform: recipe.args_for(platform) for platform in item.platforms}
        assert self._source
        inputs = Inputs(self._source, recipe, item.args)
        item.uncommitted = inputs.uncommitted
        bases = {base.image: base for used in inputs.bases.values() for base in used}
        item.bases = dict(zip(bases, each(self._base_digest, bases.values()), strict=True))
        item.settings, item.files_hash = inputs.settings(item.bases), hash_of(inputs.files)
        parents = {
            f"parent {name}": Reference.parse(image).digest if image else moving[name] or "sha256:to-be-built"
            for name, image in item.parents.items()
        }
        if all(moving.get(name, True) for name in item.parents):
            item.fingerprint = fingerprint(item.settings | parents, item.files_hash)

        item.not_before = int(self._now - recipe.max_age) if recipe.max_age else 0
        waiting = self.waiting(item.name)
        is_proposed = waiting and waiting.key == item.fingerprint
        is_pinned = pinned and item.fingerprint and pinned.fingerprint == item.fingerprint
        if waiting and is_proposed and not force and stamp_time(waiting.new.tag) >= item.not_before:
            return item.decide(Action.PROPOSED, f"{waiting.new.label} is waiting to be merged")
        if pinned and is_pinned and not force and pinned.created >= item.not_before:
            # An image that a person took by its tag stays proposed: it never had these inputs.
            if waiting and waiting.key == waiting.new.digest:
                return item.decide(Action.PROPOSED, f"{waiting.new.label} is waiting to be merged")
            return item.decide(Action.CURRENT)

        require_cuda_archs(recipe)
        if not pinned:
            reasons = ["its pinned image is gone" if item.pin else "it has no pin yet"]
        elif not (stored := pinned.label(INPUTS_LABEL)):
            reasons = ["its pinned image has no stored inputs"]
        else:
            reasons = (
                [] if is_pinned else changes(stored, item.settings | parents, inputs.files) or ["its inputs changed"]
            )
        if is_old := bool((pinned and pinned.created < item.not_before) or (is_proposed and not force)):
            reasons.append(f"it is older than max_age, {duration(recipe.max_age)}")
        item.no_cache = force or is_old
        if force:
            item.not_before = self._now
        return item.decide(Action.BUILD, *reasons, *(["a rebuild was forced"] if force else []))

    def take(self, item: Item, tag: str) -> Item:
        recipe, pinned = self._config.recipes[item.name], self.pinned(item.name)
        item.pinned_digest = pinned.digest if pinned else ""
        staging = self._config.staging(item.name)
        if tag == NEWEST and not (tag := self.newest_tag(item.name) or ""):
            if not item.pin:
                return self.leave(item, Action.MANUAL, f"{staging} has no tag like {recipe.tag}; name one with --tag")
            return self.leave(item, Action.CURRENT, f"{staging} has no newer tag")
        shared = self._config.shared_tags.get(item.name)
        item.tag = shared.tag(shared.value(tag)) if shared else tag
        if not (image := self._project.image(staging.tagged(item.tag))):
            raise Refusal(f"{staging} has no tag '{item.tag}'", "check the tag, or use '--tag newest'")
        if image.digest == item.pinned_digest and not self._config.is_staged(item.name):
            return item.decide(Action.CURRENT, f"{item.tag} is the pinned image")
        if (waiting := self.waiting(item.name)) and waiting.new.digest == image.digest:
            return item.decide(Action.PROPOSED, f"{waiting.new.label} is waiting to be merged")
        wanted = recipe.platforms or (pinned.platforms if pinned else ())
        if absent := [platform for platform in wanted if platform not in image.platforms]:
            raise Refusal(
                f"{staging}:{item.tag} lacks {', '.join(absent)}",
                "build it for every platform; to drop one, list the others as the recipe's 'platforms'",
            )
        require_cuda_archs(recipe)
        item.platforms, item.source = sorted(image.platforms), str(staging.at(image.digest))
        reasons = [f"taken from {staging}:{item.tag}"]
        # Staging also keeps the builds of changes that were given up.
        if image.fingerprint and (commit := image.label(_REVISION_LABEL)) != self._project.git.head.id:
            reasons.append(f"it was built from another commit than this one{commit and f', {commit[:9]}'}")
        return item.decide(Action.TAKE, *reasons)

    def leave(self, item: Item, action: Action, reason: str) -> Item:
        """Nothing new for an image: what is proposed for it stays."""
        if waiting := self.waiting(item.name):
            return item.decide(Action.PROPOSED, f"{waiting.new.label} is waiting to be merged")
        return item.decide(action, reason)

    def newest_tag(self, name: str) -> str | None:
        """The newest tag in staging that comes after the pin's, and that its whole group has."""
        config = self._config
        common = set.intersection(*(self._tags_for(member, name) for member in config.group(name)))
        pin = config.pinned.get(name)
        return newest(common, config.recipes[name].tag, pin.tag if pin else "")

    def _tags_for(self, member: str, name: str) -> set[str]:
        """A member's tags in staging, as another member of its group would spell them."""
        staging, shared = self._config.staging(member), self._config.shared_tags
        tags = self._tags.get(staging.repository, lambda: self._project.registry.tags(staging))
        if member == name:
            return set(tags)
        own = shared[member]
        return {shared[name].tag(own.value(tag)) for tag in tags if own.tag(own.value(tag)) == tag}

    def settled_image(self, name: str, *, or_proposed: bool) -> str:
        """What children are built on when their parent does not move."""
        if or_proposed and (waiting := self.waiting(name)):
            return str(waiting.new.at(waiting.new.digest))
        if not (pinned := self.pinned(name)):
            raise Refusal(f"its parent {name} has no pinned image to build on", f"bump {name} first")
        return str(self._config.pinned[name].at(pinned.digest))

    def _base_digest(self, base: BaseImage) -> str:
        try:
            digest = self._digest(Reference.parse(base.image, base.place))
        except Denied as error:
            raise Denied(f"cannot read its base image {base.image}: {error.message}", error.help) from None
        if not digest:
            raise Refusal(f"its base image {base.image} does not exist", f"name one that does, at {base.place}")
        return digest

    def _digest(self, reference: Reference) -> str | None:
        return self._digests.get(reference, lambda: self._project.registry.digest(reference))


def require_cuda_archs(recipe: Recipe) -> None:
    for arch in recipe.cuda_archs if recipe.cuda else ():
        if why := cuda.why_unsupported(recipe.cuda, arch):
            raise Refusal(
                f"CUDA {recipe.cuda} cannot compile for {arch}: {why}",
                f"take it out of cuda_archs, at {recipe.at('cuda_archs')}, or choose another CUDA version",
            )
