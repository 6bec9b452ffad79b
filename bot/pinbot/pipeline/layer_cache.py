"""Finds the images whose layers a build may reuse and, under `cache_stages`, keeps its builder stages in staging.

An image's inline cache covers only its own layers, and the classic image store can export no other kind of cache.
So each builder stage is pushed as an image of its own, straight from the cache of the build that has just ended.
"""

import contextlib
from dataclasses import replace

from pinbot.core import formats
from pinbot.core.inputs.dockerfile import Dockerfile
from pinbot.core.inputs.fingerprint import hash_of
from pinbot.core.inputs.needs import BuilderStage
from pinbot.core.inputs.settings import private_arguments
from pinbot.core.oci.inline_cache import join_caches
from pinbot.core.oci.manifest import PlatformImage, digest_of
from pinbot.core.oci.reference import Reference
from pinbot.core.plan import ImagePlan
from pinbot.errors import ServiceError
from pinbot.pipeline.run import Run
from pinbot.pipeline.validate.sandbox import Sandbox
from pinbot.report import progress
from pinbot.report.log import Log
from pinbot.services.docker.build_output import Steps
from pinbot.services.docker.buildx import Build, Buildx
from pinbot.services.registry.images import find_image
from pinbot.util.parallel import parallel_map


class LayerCache:
    """The cache of one platform's build."""

    def __init__(self, run: Run, item: ImagePlan, platform: str, stages: list[BuilderStage]) -> None:
        self._run = run
        self._item = item
        self._platform = platform
        self._store = run.candidates.store
        self._registry = run.project.registry
        self._recipe = recipe = run.config.recipes[item.name]
        self._cache_tags = self._store.cache_tags(item.name, platform)
        self._build_tag = run.candidates.build_tag(item, platform)
        # A stage's history would hold a private argument's value.
        is_safe = recipe.cache_stages and not private_arguments(recipe, platform)
        is_useful = not any(flag.startswith("--no-cache") for flag in recipe.build_flags)
        self._stages = stages if is_safe and is_useful and self._cache_tags else []
        self._stage_images: dict[str, list[Reference]] = {}
        self._images = {} if item.no_cache else self._earlier_images()

    def refresh_times(self) -> list[float]:
        """Return when each image's layers were last known to be fresh. A refresh may have confirmed the pin's."""
        item = self._item
        pinned = self._run.pinned(item)
        confirmed = {own.plain_digest: item.refreshed for own in pinned.platforms.values()} if pinned else {}
        return [max(image.refreshed, confirmed.get(image.plain_digest, 0)) for image in self._images.values()]

    def sources(self, labels: dict[str, str]) -> list[Reference] | None:
        """Return the images for a build with these labels to take layers from, or None to use no cache at all."""
        # Nothing tells the age of the engine's own layers, so max_age starts from a build without them.
        is_first = not self._images and self._cache_tags
        if self._item.no_cache or (is_first and self._recipe.max_age):
            return None
        self._stage_images = dict(parallel_map(lambda stage: (stage.name, self._stored(stage)), self._stages))
        stages = [image for images in self._stage_images.values() for image in images]
        caches = [*self._images, *stages]
        try:
            return self._joined(caches, labels) if stages else caches
        except (ServiceError, ValueError) as why:
            progress.warn(f"{self._item.name}: its builder stages may run again: {why}")
            return caches

    def exports(self, built: Build, steps: Steps) -> list[Build]:
        """Return the builds that push this build's new stages. One that came from staging is not pushed again."""
        new = [stage for stage in self._stages if self._is_new(stage, steps)]
        if new:
            built.dockerfile.write_bytes(Dockerfile(built.dockerfile.read_bytes(), "").with_stage_names())
        like = replace(built, labels=_stage_labels(built.labels), flags=[*built.flags, "--provenance=false"])
        like = replace(like, cache_from=built.cache_from or [])
        return [replace(like, target=stage.name, tags=self._tags(stage)) for stage in new]

    def push(self, buildx: Buildx, sandbox: Sandbox, export: Build, log: Log) -> None:
        """Push a stage. A failure only warns, as it costs only the next build's time."""
        steps = Steps()

        def on_output(line: bytes) -> None:
            log.write(line)
            if steps.read(line).is_commands_output:
                raise ServiceError("the builder's cache has lost it already")

        for tag in export.tags:
            sandbox.engine.footprint.expect_build(tag)
        try:
            with self._store.receiving(export) as build:
                if not buildx.build(build, on_output):
                    raise ServiceError(f"see {log.path}")
        except ServiceError as why:
            progress.warn(f"{self._item.name}: stage {export.target} is not kept for the next build: {why}")
        for tag in export.tags:
            sandbox.engine.footprint.release(tag)

    def _earlier_images(self) -> dict[Reference, PlatformImage]:
        """Return the latest builds, the pinned and the proposed image, each once: they are often the same."""
        references = [*map(self._store.resolve, self._cache_tags), self._item.baseline]
        if self._item.proposed and not self._store.needs_receipts:  # whoever can push the bot's branch names that one
            proposed = Reference.parse(self._item.proposed)
            references.append(proposed.at(proposed.digest))
        found = list(filter(None, parallel_map(self._read, filter(None, references))))
        first = {reference.digest: reference for reference, _ in reversed(found)}
        return {first[reference.digest]: image for reference, image in found}

    def _read(self, reference: Reference) -> tuple[Reference, PlatformImage] | None:
        """Return this platform of an image. One that reuses layers has no cache, so its plain build stands in."""
        image = find_image(self._registry, reference, ours=True)
        if not image or not (own := image.platforms.get(self._platform)):
            return None
        plain = self._run.config.staging(self._item.name).at(own.plain_digest) if own.is_reused else None
        with contextlib.suppress(ServiceError):  # `try` may have no login for staging
            if plain and self._registry.digest(plain):
                return plain, own
        return reference.at(own.digest), own

    def _stored(self, stage: BuilderStage) -> list[Reference]:
        """Return the images of a stage that staging has."""
        tags = filter(None, (self._store.resolve(_stage_tag(stage.name, cache)) for cache in self._cache_tags))
        return [tag.at(digest) for tag in tags if (digest := self._registry.digest(tag, ours=True))]

    def _joined(self, caches: list[Reference], labels: dict[str, str]) -> list[Reference]:
        """Return the cache images, with one joined image in place of those that staging has."""
        tag = _stage_tag("", self._build_tag)
        found = parallel_map(lambda cache: self._store.find(tag.at(cache.digest)), caches)
        images = [own for image in found if image for own in image.platforms.values()]
        manifest, config = join_caches(images, _stage_labels(labels))
        self._registry.put_blob(tag, digest_of(config), config)
        self._registry.put_manifest(tag, manifest)
        return [tag.at(manifest.digest), *(cache for cache, image in zip(caches, found, strict=True) if not image)]

    def _is_new(self, stage: BuilderStage, steps: Steps) -> bool:
        """Return whether a build has a stage that the cache lacks: one that it ran again, or that was never cached."""
        stages = steps.stages_run if self._stage_images.get(stage.name) else steps.stages
        return not stages.isdisjoint(stage.chain)

    def _tags(self, stage: BuilderStage) -> list[Reference]:
        """Return a stage's tags: the cache's, which moves on, and the build's, by which `prune` finds it."""
        return [_stage_tag(stage.name, tag) for tag in (self._build_tag, self._cache_tags[0])]


def _stage_tag(stage: str, images_tag: Reference) -> Reference:
    return images_tag.tagged(formats.STAGE_TAG.format(tag=images_tag.tag, stage_hash=hash_of(stage)))


def _stage_labels(labels: dict[str, str]) -> dict[str, str]:
    """Return an image's labels less those by which a stage could pass for it."""
    own = formats.FINGERPRINT_LABEL, formats.INPUTS_LABEL
    return {name: value for name, value in labels.items() if name not in own}
