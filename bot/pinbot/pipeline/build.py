"""Build: make the platforms that staging lacks, parents first, and join them."""

import contextlib
import json
import tempfile
from collections.abc import Iterable
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import NamedTuple, Self

from pinbot.core import formats
from pinbot.core.config.arguments import COMMIT
from pinbot.core.config.recipes import PARENT
from pinbot.core.inputs.fingerprint import hash_of, inputs_label
from pinbot.core.inputs.needs import BaseImage, Inheritance
from pinbot.core.inputs.settings import private_arguments
from pinbot.core.oci.manifest import Image, room_for
from pinbot.core.oci.reference import Reference
from pinbot.core.oci.tags import make_stamp, stamp_time
from pinbot.core.plan import Action, ImagePlan
from pinbot.errors import Refusal, ServiceError
from pinbot.pipeline.plan.staleness import require_platform
from pinbot.pipeline.reuse import candidate_from
from pinbot.pipeline.run import Run
from pinbot.pipeline.same_content import settle, settle_all
from pinbot.pipeline.stage_cache import StageCache
from pinbot.pipeline.validate.sandbox import Sandbox
from pinbot.report import progress
from pinbot.report.log import Log, open_log
from pinbot.services.docker import build_output, pushes
from pinbot.services.docker.buildx import Build, Buildx
from pinbot.services.git.git_folder import write_git_folder
from pinbot.tree.inputs import Inputs
from pinbot.tree.layout import lay_out
from pinbot.util.parallel import parallel_map
from pinbot.util.schedule import JobSlot, Schedule
from pinbot.util.secrets import masked_log
from pinbot.util.text import one_line


class _Step(NamedTuple):
    name: str
    platform: str


def build(run: Run, platform: str | None, jobs: int) -> None:
    """Build what the store lacks of the run's images, or of one `platform` of them."""
    schedule = Schedule(jobs)
    with Sandbox(run.project.git, run.project.registry) as sandbox, Builder(run, platform, sandbox) as builder:
        builder.add_to(schedule)
        schedule.run()
    builder.publish()


class Builder:
    """Schedules builds, within a `with` block. A failure stops only the image's children."""

    def __init__(self, run: Run, only: str | None, sandbox: Sandbox, *, hands_on: bool = False) -> None:
        """If it `hands_on` its images, they stay in the sandbox's engine for their checks, as far as there is room."""
        self._run = run
        self._candidates = run.candidates
        self._store = run.candidates.store
        self._only = only
        self._sandbox = sandbox
        self._hands_on = hands_on
        self._project = run.project
        self._buildx = Buildx(run.project.root)
        self._stack = contextlib.ExitStack()
        self._inputs: dict[str, Inputs] = {}
        self._items: dict[str, ImagePlan] = {}
        self._failed = set(run.failures)  # before their checks

    def __enter__(self) -> Self:
        run = self._run
        settle_all(run)
        self._failed = set(run.failures)
        pending = [item for item in run.remaining_images() if item.action == Action.BUILD and self._job_platforms(item)]
        if any(map(self._lacks_builds, pending)):
            self._stack.enter_context(self._buildx)
            run.attempt(pending, self._require_buildable)
            self._failed = set(run.failures)
            self._items = {item.name: item for item in pending if item.name not in self._failed}
        else:
            run.attempt(pending, self._tag_for_plan)
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def steps(self, names: Iterable[str] | None = None) -> list[_Step]:
        """Return the schedule's keys for the builds of these images, or of all."""
        items = [self._items[name] for name in (self._items if names is None else names) if name in self._items]
        return [_Step(item.name, platform) for item in items for platform in self._job_platforms(item)]

    def add_to(self, schedule: Schedule) -> None:
        """Schedule each build, after those of its parents."""
        for step in self.steps():
            schedule.add(step, partial(self._try_build, step), after=self.steps(self._run.graph.parents(step.name)))

    def has_stopped(self, item: ImagePlan) -> bool:
        """Return whether this image, or one that it moves with, has failed to build."""
        failed = self._failed.copy()
        return bool(failed) and (item.name in failed or item.name in self._run.stopped_by(failed))

    def publish(self) -> None:
        """Join each image's platforms, whatever its checks have said. With one platform, other jobs have the rest."""
        settle_all(self._run)
        if not self._only:
            stopped = {*self._failed, *self._run.stopped_by(self._failed)}
            built = [item for item in self._run.items if item.moves and item.name not in stopped]
            self._run.attempt(built, self._candidates.publish)

    def _job_platforms(self, item: ImagePlan) -> list[str]:
        return [platform for platform in item.platforms if self._only in (None, platform)]

    def _lacks_builds(self, item: ImagePlan) -> bool:
        """Return whether this job has to build an image: as planned, or for want of the planner's receipts."""
        platforms = self._job_platforms(item)
        if set(item.to_build) & set(platforms):
            return True
        with contextlib.suppress(Refusal, ServiceError):  # it is raised again, for this image alone
            return self._store.needs_receipts and not all(self._candidates.find_build(item, own) for own in platforms)
        return False

    def _tag_for_plan(self, item: ImagePlan) -> None:
        for platform in self._job_platforms(item):
            self._candidates.add_plan_tag(item, platform)

    def _require_buildable(self, item: ImagePlan) -> None:
        """Raise an error for anything that would make an image's build fail, before any build starts."""
        recipe = self._run.config.recipes[item.name]
        self._store.require_writable(self._candidates.source(item))
        inputs = Inputs(self._run.snapshot, recipe, item.args, Inheritance.from_settings(item.settings))
        self._inputs[item.name] = inputs
        unplanned = [base for bases in inputs.bases.values() for base in bases if base.image not in item.bases]
        if hash_of(inputs.files) != item.files_hash or not all(base.is_optional for base in unplanned):
            help = "plan and build with the same release of pinbot, and with the same git filters set up"
            raise Refusal("its inputs here are not those that were planned", help)
        for platform in set(item.to_build) & set(self._job_platforms(item)):
            self._buildx.require_secrets(recipe.secrets, recipe.at("secrets"))
            for base in inputs.bases[platform]:
                if base.image in item.bases:
                    require_platform(self._project.images, base, self._pinned_base(item, base), platform)
            for name in inputs.parents_started_from(platform):
                if platform not in self._candidates.parent_platforms(item, name):
                    help = f"add it to the 'platforms' of {name}, or take it out of this image's"
                    raise Refusal(f"its parent {name} has no {platform}", help, recipe.at("platforms"))

    def _try_build(self, step: _Step, slot: JobSlot) -> None:
        """Build one platform if it is missing. A failure is recorded on the run, and not raised."""
        item = self._items[step.name]
        try:
            item = settle(self._run, item)
            if item.action == Action.BUILD:
                self._build_if_missing(item, step.platform, slot)
            if item.action == Action.BUILD or item.name in self._run.unchanged:
                self._candidates.add_plan_tag(item, step.platform)
        except (Refusal, ServiceError) as error:
            self._failed.add(item.name)
            self._run.fail(item, error)

    def _build_if_missing(self, item: ImagePlan, platform: str, slot: JobSlot) -> None:
        if failed := [name for name in item.moving_parents if name in self._failed]:
            raise Refusal(f"it is built on {failed[0]}, which failed", "mend that image first")
        title = f"build {item.name} ({platform})"
        if self._candidates.find_build(item, platform) or self._finish_push(item, platform):
            progress.say(f"{title}: {self._store.name} has it already")
            return
        if not item.no_cache and self._store.lacks_receipt(self._candidates.build_tag(item, platform)):
            progress.say(f"{title}: staging has a build, but this run has no receipt for it, so it is built again")
        inputs = self._inputs[item.name]
        caches = self._caches(item, platform)
        labels = self._labels(item, inputs, caches or [])
        stages = StageCache(self._run, item, platform, inputs.needs[platform].builders, labels)
        caches = None if caches is None else stages.added_to(caches)
        slot.take()
        with (
            tempfile.TemporaryDirectory(prefix="pinbot-") as folder,
            progress.task(title) as task,
            open_log(self._project.clone.logs, title) as log,
        ):
            prepared = self._store.configure(self._lay_out(item, platform, caches, labels, Path(folder)))
            steps = self._build(item, prepared, slot, task, log)
            if not (image := self._candidates.find_pushed(item, platform)):
                help = "check the recipe's build_flags, and any --platform on its last FROM"
                raise Refusal(f"{prepared.tags[0]} is not a {platform} image of the planned inputs", help)
            self._make_candidate(item, platform, image)
            for export in stages.exports(prepared, steps):
                task.update(f"keeping stage {export.target}", is_step=True)
                stages.push(self._buildx, self._sandbox.engine.footprint, export, log)
            if not self._store.is_local:
                self._free_space(item, platform, image)
        progress.say(f"{title}: {self._store.verb}, in {task.elapsed}", "green")

    def _finish_push(self, item: ImagePlan, platform: str) -> bool:
        """Make the candidate from what a killed run built, in staging or in the engine. Return whether it did."""
        image = self._candidates.find_pushed(item, platform) if self._candidates.reuses_layers(item) else None
        if image and image.refreshed >= item.not_before and not self._candidates.has_failed(item, image):
            self._make_candidate(item, platform, image)
            return True
        tag = self._candidates.push_tag(item, platform)
        stamp = self._store.unfinished_stamp(tag)
        labels = pushes.labels_in_engine(tag) if stamp else {}
        if labels.get(formats.STAMP_LABEL) != stamp or int(labels[formats.REFRESHED_LABEL]) < item.not_before:
            return False
        self._store.note_push([tag], pushes.push_from_engine(tag))
        if image := self._candidates.find_pushed(item, platform):
            self._make_candidate(item, platform, image)
        return bool(image)

    def _make_candidate(self, item: ImagePlan, platform: str, pushed: Image) -> None:
        reuses = self._candidates.reuses_layers(item)
        candidate = candidate_from(self._run, item, platform, pushed) if reuses else pushed
        self._candidates.tag_as_latest(item, platform, pushed, candidate)

    def _caches(self, item: ImagePlan, platform: str) -> list[Reference] | None:
        """Return the images to take layers from, or None to use no cache at all."""
        if item.no_cache:
            return None
        caches = self._candidates.caches(item, platform)
        # Nothing tells the age of the engine's own layers, so max_age starts from a build without them.
        is_first = not caches and self._store.cache_tags(item.name, platform)
        return None if is_first and self._run.config.recipes[item.name].max_age else caches

    def _build(self, item: ImagePlan, build: Build, slot: JobSlot, task: progress.Task, log: Log) -> build_output.Steps:
        """Run buildx, showing its progress. Return the steps that it ran."""
        steps = build_output.Steps()

        def on_output(text: bytes) -> None:
            log.write(text)
            line = steps.read(text)
            task.update(masked_log((line.step or text).decode(errors="replace")), is_step=bool(line.step))
            if line.starts_export:  # the next build need not wait for this one's upload
                slot.end()

        if not self._store.is_local:
            self._sandbox.engine.footprint.expect_build(build.tags[0])
        self._store.note_start(build.tags[0], build.labels[formats.STAMP_LABEL])
        is_built = self._buildx.build(build, on_output)
        if not is_built and build_output.has_lost_its_tag(log.tail):
            if self._candidates.find_pushed(item, build.platform):
                return steps
            is_built = self._buildx.build(build, on_output)  # the other run's build has no receipt here
        recipe = self._run.config.recipes[item.name]
        for retry in range(1, recipe.build_retries + 1):
            if is_built or not build_output.may_pass_again(log.tail):
                break
            why = one_line(build_output.last_error(log.tail))
            progress.warn(f"build {item.name} ({build.platform}) is retried ({retry} of {recipe.build_retries}): {why}")
            log.start_again()
            is_built = self._buildx.build(build, on_output)
        if not is_built:
            raise build_output.failure(log.tail, log.ending(), build.platform, recipe.dockerfile)
        if build.metadata_file:
            self._store.note_push(build.tags, pushes.pushed_digest(build.metadata_file, build.tags[0]))
        return steps

    def _free_space(self, item: ImagePlan, platform: str, image: Image) -> None:
        """Remove a pushed image from the engine, unless its checks are next and there is room for another like it."""
        engine = self._sandbox.engine
        built = self._candidates.platform_image(item, platform)
        engine.footprint.note_build(self._candidates.push_tag(item, platform), built)
        free = engine.free_bytes()
        is_crowded = free is not None and free < room_for(image.size)
        if is_crowded or not self._hands_on:
            engine.footprint.release(built)
        if is_crowded:
            engine.footprint.drop_build_cache()

    def _lay_out(
        self, item: ImagePlan, platform: str, caches: list[Reference] | None, labels: dict[str, str], folder: Path
    ) -> Build:
        """Write a build's Dockerfile and contexts into a folder, and return what to ask of buildx."""
        inputs, recipe = self._inputs[item.name], self._run.config.recipes[item.name]
        bases = [base for base in inputs.bases[platform] if base.image in item.bases]
        parents = [image for image in recipe.stand_ins.values() if PARENT.search(image)]
        pinned = {base.image: str(self._pinned_base(item, base)) for base in bases}

        def with_parents(text: str) -> str:
            return PARENT.sub(lambda use: str(self._candidates.parent_image(item, use[1].lower(), platform)), text)

        layout = lay_out(inputs, platform, pinned | {image: with_parents(image) for image in parents}, folder)
        commit = labels[formats.REVISION_LABEL] or self._run.source.commit
        if recipe.git:
            self._add_git_folder(commit, layout.context)
        return Build(
            dockerfile=layout.dockerfile,
            context=layout.context,
            contexts=layout.contexts,
            platform=platform,
            target=recipe.target,
            args={name: with_parents(value).replace(COMMIT, commit) for name, value in layout.args.items()},
            labels=labels,
            secrets=recipe.secrets,
            network=recipe.network,
            private_args=private_arguments(recipe, platform),
            flags=recipe.build_flags,
            tags=[self._candidates.push_tag(item, platform)],
            cache_from=caches,
            metadata_file=folder / "metadata.json" if self._store.needs_receipts else None,
        )

    def _add_git_folder(self, commit: str, context: Path) -> None:
        clone = self._project.clone
        clone.remote.unshallow()
        if not self._store.is_local:  # CI's checkouts come without tags; `try` takes the clone as it is
            clone.remote.fetch_tags()
        write_git_folder(clone.git, clone.git.find(commit) or self._run.source.commit, context)

    def _labels(self, item: ImagePlan, inputs: Inputs, caches: list[Reference]) -> dict[str, str]:
        """Return a build's labels. It counts as refreshed when the oldest image in its cache was."""
        plan, address = self._run.plan, self._project.clone.address
        commit = item.commit or plan.commit
        stamp = make_stamp(stamp_time(plan.stamp), commit or plan.tree)  # `try` may come before the first commit
        cached = filter(None, parallel_map(self._store.find, caches))
        refreshed = min([stamp_time(stamp), *(self._refreshed(item, image) for image in cached)])
        labels = {
            formats.CREATED_LABEL: f"{datetime.fromtimestamp(stamp_time(plan.stamp), UTC):%Y-%m-%dT%H:%M:%SZ}",
            formats.REVISION_LABEL: commit,
            formats.TITLE_LABEL: item.name,
            formats.VERSION_LABEL: stamp,
            formats.FINGERPRINT_LABEL: self._candidates.fingerprint(item),
            formats.INPUTS_LABEL: inputs_label(self._candidates.settings(item), inputs.files, inputs.private),
            formats.STAMP_LABEL: stamp,
            formats.REFRESHED_LABEL: str(int(refreshed)),
            formats.PROVENANCE_LABEL: json.dumps(self._project.clone.provenance.to_json()),
        }
        if address:
            labels[formats.SOURCE_LABEL] = f"{address.server}/{address.repository}"
        return labels

    def _refreshed(self, item: ImagePlan, cached: Image) -> float:
        """Return when an image's layers were last known to be fresh. A refresh may have confirmed the pinned one's."""
        pinned = self._run.pinned(item) if item.refreshed else None
        digests = {own.plain_digest for own in pinned.platforms.values()} if pinned else set()
        is_pinned = all(own.plain_digest in digests for own in cached.platforms.values())
        return max(cached.refreshed, item.refreshed if is_pinned else 0)

    def _pinned_base(self, item: ImagePlan, base: BaseImage) -> Reference:
        source = self._run.config.settings.mirrored(Reference.parse(base.image))
        return self._store.pinned(source, item.bases[base.image])
