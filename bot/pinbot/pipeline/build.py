"""Build: make the platforms that staging lacks, parents first, and join them."""

from __future__ import annotations

import json
import tempfile
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from pinbot.core import formats
from pinbot.core.config.recipes import PARENT
from pinbot.core.inputs.fingerprint import hash_of, inputs_label
from pinbot.core.inputs.inheritance import Inheritance
from pinbot.core.inputs.needs import BaseImage
from pinbot.core.oci.reference import Reference
from pinbot.core.oci.tags import make_stamp, stamp_time
from pinbot.core.plan import Action, Item
from pinbot.errors import Refusal
from pinbot.pipeline.run import Run
from pinbot.project.inputs import Inputs
from pinbot.project.layout import lay_out
from pinbot.report import progress
from pinbot.report.log import open_log
from pinbot.services.docker import build_output
from pinbot.services.docker.buildx import Build, Buildx
from pinbot.util.parallel import in_order
from pinbot.util.text import some


def build(run: Run, platform: str | None, jobs: int) -> None:
    pending = [item for item in run.standing() if item.action == Action.BUILD and _platforms(item, platform)]
    if any(set(item.to_build) & set(_platforms(item, platform)) for item in pending):
        with Buildx(run.project.root) as buildx:
            builder = _Builder(run, buildx, platform)
            run.attempt(pending, builder.look_ahead)
            builder.build_all([item for item in pending if item.name not in run.failures], jobs)
    if not platform:
        run.attempt(run.standing(), run.candidates.publish)


def _platforms(item: Item, only: str | None) -> list[str]:
    return [platform for platform in item.platforms if only in (None, platform)]


class _Builder:
    def __init__(self, run: Run, buildx: Buildx, only: str | None) -> None:
        self._run = run
        self._buildx = buildx
        self._only = only
        self._project = run.project
        self._inputs: dict[str, Inputs] = {}

    def look_ahead(self, item: Item) -> None:
        """Find what would make a build fail, before any starts."""
        recipe = self._run.config.recipes[item.name]
        self._run.candidates.store.require_writable(self._run.candidates.source(item))
        inputs = Inputs(self._run.snapshot, recipe, item.args, Inheritance.from_settings(item.settings))
        self._inputs[item.name] = inputs
        unplanned = [base for bases in inputs.bases.values() for base in bases if base.image not in item.bases]
        if hash_of(inputs.files) != item.files_hash or not all(base.is_optional for base in unplanned):
            raise Refusal(
                "its inputs here are not those that were planned",
                "plan and build with the same release of pinbot, and with the same git filters set up",
            )
        for platform in set(item.to_build) & set(_platforms(item, self._only)):
            self._buildx.require_secrets(recipe.secrets, recipe.at("secrets"))
            for base in inputs.bases[platform]:
                if base.image in item.bases:
                    self._check_base(item, base, platform)
            for name in inputs.parents_started_from(platform):
                if platform not in self._run.candidates.parent_platforms(item, name):
                    help = f"add it to the 'platforms' of {name}, or take it out of this image's"
                    raise Refusal(f"its parent {name} has no {platform}", help, recipe.at("platforms"))

    def build_all(self, items: list[Item], jobs: int) -> None:
        """A failure stops only the image's children. Other builds wait in staging for the next run."""
        by_name = {item.name: item for item in items}
        work = {item.name: [(item.name, platform) for platform in _platforms(item, self._only)] for item in items}
        needs = {
            pair: [needed for parent in self._run.graph.parents(item.name) for needed in work.get(parent, ())]
            for item in items
            for pair in work[item.name]
        }
        in_order(lambda pair: self._run.attempt([by_name[pair[0]]], partial(self._build, pair[1])), needs, jobs)

    def _check_base(self, item: Item, base: BaseImage, platform: str) -> None:
        image = self._project.image(self._pinned(item, base))
        if not image:
            raise Refusal(f"its base image {base.image} is gone since the plan was made", "plan again", base.place)
        if base.is_from and platform not in image.platforms:
            raise Refusal(
                f"its base image {base.image} has no {platform}, only {some(sorted(image.platforms), 8)}",
                f"change the recipe's 'platforms', or choose another base, perhaps under 'args.{platform}'",
                base.place,
            )

    def _build(self, platform: str, item: Item) -> None:
        if failed := [name for name in item.moving_parents if name in self._run.failures]:
            raise Refusal(f"it is built on {failed[0]}, which failed", "mend that image first")
        candidates, title = self._run.candidates, f"build {item.name} ({platform})"
        is_local = candidates.store.is_local
        if candidates.find_build(item, platform):
            progress.say(f"{title}: {'the engine' if is_local else 'staging'} has it already")
            return
        with (
            tempfile.TemporaryDirectory(prefix="pinbot-") as folder,
            progress.task(title) as task,
            open_log(self._project.logs, title) as log,
        ):

            def on_output(line: bytes) -> None:
                log.write(line)
                step = build_output.step_in(line)
                task.update((step or line).decode(errors="replace"), is_step=bool(step))

            if not self._buildx.build(self._prepare(item, platform, Path(folder)), on_output):
                dockerfile = self._run.config.recipes[item.name].dockerfile
                raise build_output.failure(log.tail, log.ending(), platform, dockerfile)
        if not candidates.find_build(item, platform):
            raise Refusal(
                f"{candidates.build_tag(item, platform)} is not a {platform} image of the planned inputs",
                "check the recipe's build_flags, and any --platform on its last FROM",
            )
        progress.say(f"{title}: {'built' if is_local else 'pushed'}, in {task.elapsed}", "green")

    def _prepare(self, item: Item, platform: str, folder: Path) -> Build:
        run, inputs, recipe = self._run, self._inputs[item.name], self._run.config.recipes[item.name]
        bases = [base for base in inputs.bases[platform] if base.image in item.bases]
        layout = lay_out(inputs, platform, {base.image: str(self._pinned(item, base)) for base in bases}, folder)
        return Build(
            dockerfile=layout.dockerfile,
            context=layout.context,
            contexts=layout.contexts,
            platform=platform,
            target=recipe.target,
            args={
                name: PARENT.sub(lambda use: str(run.candidates.parent_image(item, use[1].lower(), platform)), value)
                for name, value in layout.args.items()
            },
            labels=self._labels(item, inputs),
            secrets=recipe.secrets,
            network=recipe.network,
            flags=recipe.build_flags,
            tags=run.candidates.tags_to_write(item, platform),
            is_local=run.candidates.store.is_local,
            cache_from=None if item.no_cache else run.candidates.caches(item, platform),
        )

    def _labels(self, item: Item, inputs: Inputs) -> dict[str, str]:
        plan, address = self._run.plan, self._project.address
        commit = item.commit or plan.commit
        stamp = make_stamp(stamp_time(plan.stamp), commit)
        labels = {
            formats.CREATED_LABEL: f"{datetime.fromtimestamp(stamp_time(plan.stamp), UTC):%Y-%m-%dT%H:%M:%SZ}",
            formats.REVISION_LABEL: commit,
            formats.TITLE_LABEL: item.name,
            formats.VERSION_LABEL: stamp,
            formats.FINGERPRINT_LABEL: self._run.candidates.fingerprint(item),
            formats.INPUTS_LABEL: inputs_label(self._run.candidates.settings(item), inputs.files),
            formats.STAMP_LABEL: stamp,
            formats.PROVENANCE_LABEL: json.dumps(self._project.provenance.to_json()),
        }
        if address:
            labels[formats.SOURCE_LABEL] = f"{address.server}/{address.repository}"
        return labels

    def _pinned(self, item: Item, base: BaseImage) -> Reference:
        return self._run.candidates.store.pinned(Reference.parse(base.image), item.bases[base.image])
