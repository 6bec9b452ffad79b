"""Build: make the platforms that staging lacks, parents first, and join them."""

import contextlib
import json
import tempfile
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import NamedTuple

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
from pinbot.core.provenance import timestamp
from pinbot.errors import Refusal, ServiceError
from pinbot.pipeline.layer_cache import LayerCache
from pinbot.pipeline.plan.staleness import require_platform
from pinbot.pipeline.reuse import candidate_from
from pinbot.pipeline.run import Run
from pinbot.pipeline.same_content import settle, settle_all
from pinbot.pipeline.validate.sandbox import Sandbox
from pinbot.report import progress
from pinbot.report.log import Log, open_log
from pinbot.services.docker import build_output
from pinbot.services.docker.buildx import Build, Buildx
from pinbot.services.git.export import write_git_folder
from pinbot.tree.inputs import Inputs
from pinbot.tree.layout import lay_out
from pinbot.util.schedule import JobSlot, Schedule
from pinbot.util.secrets import masked_log
from pinbot.util.text import one_line


class _Step(NamedTuple):
    name: str
    platform: str


def build(run: Run, platform: str | None, jobs: int) -> None:
    """Build what the store lacks of the run's images, or of one `platform` of them."""
    with Sandbox(run.project.git, run.project.registry) as sandbox:
        Builder(run, platform, sandbox, jobs).run()


class Builder:
    """Schedules builds, each after those of its parents. A failure stops only the image's children."""

    def __init__(self, run: Run, only: str | None, sandbox: Sandbox, jobs: int, *, hands_on: bool = False) -> None:
        """If it `hands_on` its images, they stay in the sandbox's engine for their checks, as far as there is room."""
        self._run = run
        self._candidates = run.candidates
        self._store = run.candidates.store
        self._only = only
        self._sandbox = sandbox
        self._hands_on = hands_on
        self._project = run.project
        self._buildx = Buildx(run.project.root)
        settle_all(run)
        pending = [item for item in run.remaining_images() if item.action == Action.BUILD]
        self._inputs = {name: found for name, found in run.attempt(pending, self._prepare).items() if found}
        self._failed = set(run.failures)  # before their checks
        self.schedule = Schedule(jobs)
        for step in self.steps(item.name for item in pending):
            self.schedule.add(step, partial(self._try_build, step), after=self.steps(run.graph.parents(step.name)))

    def steps(self, names: Iterable[str]) -> list[_Step]:
        """Return the schedule's keys for the builds of these images."""
        items = [self._candidates.items[name] for name in names if name in self._inputs]
        return [_Step(item.name, platform) for item in items for platform in self._job_platforms(item)]

    def has_stopped(self, item: ImagePlan) -> bool:
        """Return whether this image, or one that it moves with, has failed to build."""
        failed = self._failed.copy()
        return bool(failed) and (item.name in failed or item.name in self._run.stopped_by(failed))

    def run(self) -> None:
        """Run the schedule, and join each image's platforms, whatever its checks have said."""
        with self._buildx if self._inputs else contextlib.nullcontext():
            self.schedule.run()
        settle_all(self._run)
        if not self._only:  # else other jobs have the rest
            built = [item for item in self._run.items if item.moves and not self.has_stopped(item)]
            self._run.attempt(built, self._candidates.publish)

    def _job_platforms(self, item: ImagePlan) -> list[str]:
        return [platform for platform in item.platforms if self._only in (None, platform)]

    def _prepare(self, item: ImagePlan) -> Inputs | None:
        """Return the inputs of an image that this job has to build. One that is built already only gets its tags."""
        platforms = self._job_platforms(item)
        if any(self._is_missing(item, platform) for platform in platforms):
            return self._require_buildable(item)
        for platform in platforms:
            self._candidates.add_plan_tag(item, platform)
        return None

    def _is_missing(self, item: ImagePlan, platform: str) -> bool:
        """Return whether a build is needed: as planned, or for want of the planner's receipts."""
        with contextlib.suppress(Refusal):  # its parent has no build yet
            return platform in item.to_build or not self._candidates.find_build(item, platform)
        return True

    def _require_buildable(self, item: ImagePlan) -> Inputs:
        """Return an image's inputs. Raise an error for anything that would make its build fail, before any starts."""
        recipe = self._run.config.recipes[item.name]
        self._store.require_writable(self._candidates.source(item))
        inputs = Inputs(self._run.snapshot, recipe, item.args, Inheritance.from_settings(item.settings))
        unplanned = [base for bases in inputs.bases.values() for base in bases if base.image not in item.bases]
        if hash_of(inputs.files) != item.files_hash or not all(base.is_optional for base in unplanned):
            help = "plan and build with the same release of pinbot, and with the same git filters set up"
            raise Refusal("its inputs here are not those that were planned", help)
        self._buildx.require_secrets(recipe.secrets, recipe.at("secrets"))
        for platform in self._job_platforms(item):
            for base in inputs.bases[platform]:
                if base.image in item.bases:
                    require_platform(self._project.images, base, self._pinned_base(item, base), platform)
            for name in inputs.parents_started_from(platform):
                if platform not in self._candidates.parent_platforms(item, name):
                    help = f"add it to the 'platforms' of {name}, or take it out of this image's"
                    raise Refusal(f"its parent {name} has no {platform}", help, recipe.at("platforms"))
        return inputs

    def _try_build(self, step: _Step, slot: JobSlot) -> None:
        """Build one platform if it is missing. A failure is recorded on the run, and not raised."""
        item = self._candidates.items[step.name]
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
        cache = LayerCache(self._run, item, platform, inputs.needs[platform].builders)
        labels = self._labels(item, inputs, cache)
        sources = cache.sources(labels)
        slot.take()
        with (
            tempfile.TemporaryDirectory(prefix="pinbot-") as folder,
            progress.task(title) as task,
            open_log(self._project.clone.logs, title) as log,
        ):
            prepared = self._lay_out(item, platform, sources, labels, Path(folder))
            with self._store.receiving(prepared) as build:
                steps = self._build(item, build, slot, task, log)
            if not (image := self._candidates.find_pushed(item, platform)):
                help = "check the recipe's build_flags, and any --platform on its last FROM"
                raise Refusal(f"{prepared.tags[0]} is not a {platform} image of the planned inputs", help)
            self._make_candidate(item, platform, image)
            for export in cache.exports(prepared, steps):
                task.update(f"keeping stage {export.target}", is_step=True)
                cache.push(self._buildx, self._sandbox, export, log)
            if not self._store.is_local:
                self._free_space(item, platform, image)
        progress.say(f"{title}: {self._store.verb}, in {task.elapsed}", "green")

    def _finish_push(self, item: ImagePlan, platform: str) -> bool:
        """Make the candidate from what a killed run built, in staging or in the engine. Return whether it did."""
        self._store.finish_push(self._candidates.push_tag(item, platform), item.not_before)
        image = self._candidates.find_pushed(item, platform)
        if not image or image.refreshed < item.not_before or self._candidates.failure(item, image):
            return False
        self._make_candidate(item, platform, image)
        return True

    def _make_candidate(self, item: ImagePlan, platform: str, pushed: Image) -> None:
        reuses = self._candidates.reuses_layers(item)
        candidate = candidate_from(self._run, item, platform, pushed) if reuses else pushed
        self._candidates.tag_as_latest(item, platform, pushed, candidate)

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
        recipe, retry = self._run.config.recipes[item.name], 0
        while not self._buildx.build(build, on_output):
            retry += 1
            if retry > recipe.build_retries or not build_output.may_pass_again(log.tail):
                raise build_output.failure(log.tail, log.ending(), build.platform, recipe.dockerfile)
            why = one_line(build_output.last_error(log.tail))
            progress.warn(f"build {item.name} ({build.platform}) is retried ({retry} of {recipe.build_retries}): {why}")
            log.start_again()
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
        )

    def _add_git_folder(self, commit: str, context: Path) -> None:
        clone = self._project.clone
        clone.remote.unshallow()
        if not self._store.is_local:  # CI's checkouts come without tags; `try` takes the clone as it is
            clone.remote.fetch_tags()
        write_git_folder(clone.git, clone.git.find(commit) or self._run.source.commit, context)

    def _labels(self, item: ImagePlan, inputs: Inputs, cache: LayerCache) -> dict[str, str]:
        """Return a build's labels. It counts as refreshed when the oldest image in its cache was."""
        plan, address = self._run.plan, self._project.clone.address
        commit = item.commit or plan.commit
        stamp = make_stamp(stamp_time(plan.stamp), commit or plan.tree)  # `try` may come before the first commit
        refreshed = min([stamp_time(stamp), *cache.refresh_times()])
        labels = {
            formats.CREATED_LABEL: timestamp(stamp_time(plan.stamp)),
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

    def _pinned_base(self, item: ImagePlan, base: BaseImage) -> Reference:
        source = self._run.config.settings.mirrored(Reference.parse(base.image))
        return self._store.pinned(source, item.bases[base.image])
