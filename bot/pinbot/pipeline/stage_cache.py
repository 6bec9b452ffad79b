"""Under `cache_stages`, keeps builder stages in staging, for a clean engine to reuse.

An image's inline cache covers only its own layers, and the classic image store can export no other kind of cache.
So each builder stage is pushed as an image of its own, straight from the cache of the build that has just ended.
"""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from pinbot.core import formats
from pinbot.core.inputs.dockerfile import Dockerfile
from pinbot.core.inputs.fingerprint import hash_of
from pinbot.core.inputs.needs import BuilderStage
from pinbot.core.inputs.settings import private_arguments
from pinbot.core.oci.inline_cache import join_caches
from pinbot.core.oci.manifest import digest_of
from pinbot.core.oci.reference import Reference
from pinbot.core.plan import ImagePlan
from pinbot.errors import ServiceError
from pinbot.pipeline.run import Run
from pinbot.report import progress
from pinbot.report.log import Log
from pinbot.services.docker.build_output import Steps
from pinbot.services.docker.buildx import Build, Buildx
from pinbot.services.docker.pushes import pushed_digest
from pinbot.util.parallel import parallel_map

if TYPE_CHECKING:
    from pinbot.services.docker.footprint import Footprint

_IMAGES_OWN_LABELS = formats.FINGERPRINT_LABEL, formats.INPUTS_LABEL


class StageCache:
    """The builder stages of one platform's build."""

    def __init__(
        self, run: Run, item: ImagePlan, platform: str, stages: list[BuilderStage], labels: dict[str, str]
    ) -> None:
        """`labels` are the image's."""
        recipe = run.config.recipes[item.name]
        # A stage's history would hold a private argument's value.
        is_safe = recipe.cache_stages and not private_arguments(recipe, platform)
        is_useful = not any(flag.startswith("--no-cache") for flag in recipe.build_flags)
        self._cache_tags = run.candidates.store.cache_tags(item.name, platform)
        self._build_tag = run.candidates.build_tag(item, platform)
        self._run = run
        self._item = item
        self._stages = stages if is_safe and is_useful and self._cache_tags else []
        self._labels = {name: value for name, value in labels.items() if name not in _IMAGES_OWN_LABELS}
        self._found: set[str] = set()

    def added_to(self, caches: list[Reference]) -> list[Reference]:
        """Return these cache images with earlier builds' stages, joined into one. A failure to join only warns."""
        stages = self._stored_stages()
        if not stages:
            return caches
        try:
            return self._joined([*caches, *stages])
        except (ServiceError, ValueError) as why:
            progress.warn(f"{self._item.name}: its builder stages may run again: {why}")
            return [*caches, *stages]

    def exports(self, built: Build, steps: Steps) -> list[Build]:
        """Return the builds that push this build's new stages. One that came from staging is not pushed again."""
        new = [stage for stage in self._stages if self._is_new(stage, steps)]
        if new:
            built.dockerfile.write_bytes(Dockerfile(built.dockerfile.read_bytes(), "").with_stage_names())
        like = replace(built, labels=self._labels, flags=[*built.flags, "--provenance=false"])
        like = replace(like, cache_from=built.cache_from or [])
        return [replace(like, target=stage.name, tags=self._tags(stage)) for stage in new]

    def push(self, buildx: Buildx, footprint: Footprint, export: Build, log: Log) -> None:
        """Push a stage. A failure only warns, as it costs only the next build's time."""
        steps = Steps()

        def on_output(line: bytes) -> None:
            log.write(line)
            if steps.read(line).is_commands_output:
                raise ServiceError("the builder's cache has lost it already")

        for tag in export.tags:
            footprint.expect_build(tag)
        try:
            if not buildx.build(export, on_output):
                raise ServiceError(f"see {log.path}")
            if export.metadata_file:
                self._run.candidates.store.note_push(export.tags, pushed_digest(export.metadata_file, export.tags[0]))
        except ServiceError as why:
            progress.warn(f"{self._item.name}: stage {export.target} is not kept for the next build: {why}")
        for tag in export.tags:
            footprint.release(tag)

    def _stored_stages(self) -> list[Reference]:
        """Return the stages' images that staging has."""
        tags = [
            (stage.name, tag)
            for stage in self._stages
            for cache in self._cache_tags
            if (tag := self._run.candidates.store.resolve(_stage_tag(stage.name, cache)))
        ]
        digests = parallel_map(lambda pair: self._run.project.registry.digest(pair[1], ours=True), tags)
        found = [(name, tag.at(digest)) for (name, tag), digest in zip(tags, digests, strict=True) if digest]
        self._found = {name for name, _ in found}
        return [image for _, image in found]

    def _joined(self, caches: list[Reference]) -> list[Reference]:
        """Return the cache images, with one joined image in place of those that staging has."""
        candidates, registry = self._run.candidates, self._run.project.registry
        tag = _stage_tag("", self._build_tag)
        found = parallel_map(lambda cache: candidates.store.find(tag.at(cache.digest)), caches)
        images = [own for image in found if image for own in image.platforms.values()]
        if not images:
            return caches
        manifest, config = join_caches(images, self._labels)
        registry.put_blob(tag, digest_of(config), config)
        registry.put_manifest(tag, manifest)
        return [tag.at(manifest.digest), *(cache for cache, image in zip(caches, found, strict=True) if not image)]

    def _is_new(self, stage: BuilderStage, steps: Steps) -> bool:
        """Return whether a build has a stage that the cache lacks: one that it ran again, or that was never cached."""
        stages = steps.stages_run if stage.name in self._found else steps.stages
        return not stages.isdisjoint(stage.chain)

    def _tags(self, stage: BuilderStage) -> list[Reference]:
        """Return a stage's tags: the cache's, which moves on, and the build's, by which `prune` finds it."""
        return [_stage_tag(stage.name, tag) for tag in (self._build_tag, self._cache_tags[0])]


def _stage_tag(stage: str, images_tag: Reference) -> Reference:
    return images_tag.tagged(formats.STAGE_TAG.format(tag=images_tag.tag, stage_hash=hash_of(stage)))
