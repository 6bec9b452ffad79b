"""Finds a plan's candidates in staging, and names them."""

from __future__ import annotations

from collections.abc import Collection, Mapping

from pinbot.core.config import Config
from pinbot.core.fingerprint import STAMP_LABEL, fingerprint, hash_of
from pinbot.core.manifest import Image, join
from pinbot.core.parallel import Once, each
from pinbot.core.plan import Action, Item
from pinbot.core.platforms import slug
from pinbot.core.reference import Reference
from pinbot.core.tags import make_stamp, stamp_time
from pinbot.errors import Refusal
from pinbot.services.registry.images import find_image
from pinbot.stages.project import Project


class Staging:
    """What it has found once it keeps, so that a run holds on to a digest whatever becomes of its tag."""

    def __init__(self, project: Project, config: Config, items: Mapping[str, Item]) -> None:
        self._project = project
        self._config = config
        self._items = items
        self._builds: dict[tuple[str, str], Image] = {}
        self._published: Once[None] = Once()

    def parent_image(self, item: Item, name: str) -> Reference:
        if item.parents[name]:
            return Reference.parse(item.parents[name])
        try:
            return self._config.staging(name).at(self.image(self._items[name]).digest)
        except Refusal as error:
            help = f"a child needs every platform of its parent: run 'pinbot build {name}' first, or see why it failed"
            raise Refusal(f"for its parent {name}, {error.message}", help) from None

    def parent_platforms(self, item: Item, name: str) -> Collection[str]:
        if not item.parents[name]:
            return self._items[name].platforms
        image = self._project.image(Reference.parse(item.parents[name]))
        return image.platforms if image else ()

    def settings(self, item: Item) -> dict[str, str]:
        return item.settings | {f"parent {name}": self.parent_image(item, name).digest for name in item.parents}

    def fingerprint(self, item: Item) -> str:
        return fingerprint(self.settings(item), item.files_hash)

    def build_tag(self, item: Item, platform: str) -> Reference:
        return self._config.staging(item.name).tagged(f"fp-{self.fingerprint(item)}-{slug(platform)}")

    def cache_tag(self, item: Item, platform: str) -> Reference:
        """The latest build of an image, whatever its inputs were and however its validation went."""
        return self._config.staging(item.name).tagged(f"cache-{hash_of(item.name)[:12]}-{slug(platform)}")

    def find_build(self, item: Item, platform: str) -> Image | None:
        if (item.name, platform) not in self._builds:
            image = find_image(self._project.registry, self.build_tag(item, platform), ours=True)
            if not image or list(image.platforms) != [platform] or image.fingerprint != self.fingerprint(item):
                return None
            if stamp_time(image.label(STAMP_LABEL)) < item.not_before:
                return None
            self._builds.setdefault((item.name, platform), image)
        return self._builds[item.name, platform]

    def image(self, item: Item, only: str | None = None) -> Image:
        """The candidate. With `only`, its other platforms need not be built yet."""
        if item.action != Action.BUILD:
            if image := self._project.image(Reference.parse(item.source)):
                return image
            raise Refusal(f"{item.source} is gone", "push it again, and plan again")
        platforms = [only] if only else item.platforms
        builds = each(lambda platform: self.find_build(item, platform), platforms)
        if absent := [platform for platform, build in zip(platforms, builds, strict=True) if not build]:
            raise Refusal(
                f"staging has no build for {', '.join(absent)}",
                f"see why its build failed, or run 'pinbot build {item.name}'",
            )
        return join(build for build in builds if build)

    def source(self, item: Item) -> Reference:
        """The repository that holds the candidate."""
        return Reference(Reference.parse(item.source).name) if item.source else self._config.staging(item.name)

    def tag(self, item: Item) -> str:
        """The same in staging and in production, and on every machine."""
        if item.tag:
            return item.tag
        group = [self._items[name] for name in self._config.group(item.name)]
        built = [member for member in group if member.action == Action.BUILD]
        stamps = [each.labels[STAMP_LABEL] for member in built for each in self.image(member).platforms.values()]
        # A build that staging kept from long ago would take the pin backwards, or reuse a tag of its group.
        pins = [Reference.parse(pin) for member in group for pin in (member.pin, member.proposed) if pin]
        floor, head = max((stamp_time(pin.tag) for pin in pins), default=0), self._project.git.head
        stamp = max(stamps, default="")
        if stamp_time(stamp) <= floor:
            stamp = make_stamp(max(head.time, floor + 1), head.id)
        first = (built or group)[0].name
        tag = self._config.recipes[first].tag.replace("{stamp}", stamp)
        shared = self._config.shared_tags
        return shared[item.name].tag(shared[first].value(tag)) if item.name in shared else tag

    def store_untagged(self, name: str) -> None:
        """Store a candidate's index by digest, which needs no other member of its group."""
        image = self.image(self._items[name])
        if not self._project.registry.digest(stored := self.source(self._items[name]).at(image.digest)):
            self._project.registry.put_manifest(stored, image.manifest)

    def publish(self, item: Item) -> None:
        """Store a built candidate's index under its tag."""

        def put() -> None:
            image, tagged = self.image(item), self.source(item).tagged(self.tag(item))
            if self._project.registry.digest(tagged) != image.digest:
                self._project.registry.put_manifest(tagged, image.manifest)

        if item.action == Action.BUILD:
            self._published.get(item.name, put)
