"""Build: make the platforms that staging lacks, parents first, and join them."""

from __future__ import annotations

import re
import tempfile
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from pinbot.core import formats
from pinbot.core.config.recipes import PARENT
from pinbot.core.inputs.dockerfile import BaseImage
from pinbot.core.inputs.fingerprint import inputs_label
from pinbot.core.oci.reference import Reference
from pinbot.core.oci.tags import stamp_time
from pinbot.core.plan import Action, Item
from pinbot.errors import Refusal, ServiceError
from pinbot.pipeline.run import Run
from pinbot.project.inputs import Inputs
from pinbot.report import progress
from pinbot.report.log import open_log
from pinbot.services.docker.buildx import Build, Buildx
from pinbot.util.parallel import in_order
from pinbot.util.text import some

_STEP = re.compile(rb"#\d+ (\[(?!internal|auth).*\] .*|exporting to image|pushing layers)\s*")
# How BuildKit says that the registry or the engine failed it, and not the Dockerfile.
_OUTSIDE = re.compile(
    r"^ > pushing |^(#\d+ )?ERROR: (?!.*(exit code|did not complete)).*"
    r"(push|failed to do request|failed to authorize|dial tcp|unexpected (HTTP )?status|toomanyrequests|unauthorized"
    r"|denied|connect to the Docker|rpc error.*Unavailable|EOF)",
    re.MULTILINE,
)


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
        self._inputs[item.name] = inputs = Inputs(self._run.snapshot, recipe, item.args)
        for platform in set(item.to_build) & set(_platforms(item, self._only)):
            self._buildx.require_secrets(recipe.secrets, recipe.at("secrets"))
            for base in inputs.bases[platform]:
                self._check_base(item, base, platform)
            for name in inputs.parents_started_from[platform]:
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
        if not (image := self._project.image(self._pinned(item, base))):
            raise Refusal(f"its base image {base.image} is gone since the plan was made", "plan again", base.place)
        if not base.is_from:
            return
        if platform not in image.platforms:
            raise Refusal(
                f"its base image {base.image} has no {platform}, only {some(sorted(image.platforms), 8)}",
                f"choose another base, perhaps under 'args.{platform}'",
                base.place,
            )
        triggers = image.platforms[platform].settings.get("OnBuild") or []
        if any(re.match(r"\s*(copy|add)\s(?!.*--from)", trigger, re.IGNORECASE) for trigger in triggers):
            raise Refusal(
                f"its base image {base.image} copies files with ONBUILD, which a fingerprint cannot cover",
                "use a base without such triggers, and COPY the files in the Dockerfile",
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
                step = _STEP.fullmatch(line)
                task.update((step[1] if step else line).decode(errors="replace"), is_step=bool(step))

            if not self._buildx.build(self._prepare(item, platform, Path(folder)), on_output):
                if _OUTSIDE.search(log.tail):
                    help = "check the registry and the engine, and run again; finished layers are kept"
                    raise ServiceError(f"the build for {platform} could not finish{log.ending()}", help)
                help = f"mend {self._run.config.recipes[item.name].dockerfile} or what it runs, and commit"
                if "exec format error" in log.tail:
                    help = f"build {platform} on a machine of its own, or install QEMU's binfmt handlers"
                elif "network bridge not found" in log.tail:
                    help = "this engine has no bridge network; give the recipe 'network: host'"
                raise Refusal(f"the build for {platform} failed{log.ending()}", help)
        if not candidates.find_build(item, platform):
            raise Refusal(
                f"{candidates.build_tag(item, platform)} is not a {platform} image of the planned inputs",
                "check the recipe's build_flags, and any --platform on its last FROM",
            )
        progress.say(f"{title}: {'built' if is_local else 'pushed'}, in {task.elapsed}", "green")

    def _prepare(self, item: Item, platform: str, folder: Path) -> Build:
        """Lay out just what the fingerprint covers, so that nothing else can reach the image."""
        run, inputs, recipe = self._run, self._inputs[item.name], self._run.config.recipes[item.name]
        if absent := self._project.git.export(run.snapshot.id, inputs.context, folder / "tree"):
            raise Refusal(
                f"submodule {some(absent)} is not checked out", "run 'git submodule update --init --recursive'"
            )
        (context := folder / "tree" / recipe.context).mkdir(parents=True, exist_ok=True)
        pinned = {base: str(self._pinned(item, base)) for base in inputs.bases[platform]}
        (folder / "Dockerfile").write_bytes(inputs.dockerfile.with_images(pinned))
        (folder / "Dockerfile.dockerignore").write_bytes(inputs.ignore)
        return Build(
            dockerfile=folder / "Dockerfile",
            context=context,
            platform=platform,
            target=recipe.target,
            args={
                name: PARENT.sub(lambda use: str(run.candidates.parent_image(item, use[1].lower(), platform)), value)
                for name, value in item.args[platform].items()
            },
            labels=self._labels(item, inputs),
            secrets=recipe.secrets,
            network=recipe.network,
            flags=recipe.build_flags,
            tags=run.candidates.tags_to_write(item, platform),
            cache_from=None if item.no_cache else run.candidates.caches(item, platform),
        )

    def _labels(self, item: Item, inputs: Inputs) -> dict[str, str]:
        plan, address = self._run.plan, self._project.address
        labels = {
            formats.CREATED_LABEL: f"{datetime.fromtimestamp(stamp_time(plan.stamp), UTC):%Y-%m-%dT%H:%M:%SZ}",
            formats.REVISION_LABEL: plan.commit,
            formats.TITLE_LABEL: item.name,
            formats.VERSION_LABEL: plan.stamp,
            formats.FINGERPRINT_LABEL: self._run.candidates.fingerprint(item),
            formats.INPUTS_LABEL: inputs_label(self._run.candidates.settings(item), inputs.files),
            formats.STAMP_LABEL: plan.stamp,
        }
        if address:
            labels[formats.SOURCE_LABEL] = f"{address.server}/{address.repository}"
        return labels

    def _pinned(self, item: Item, base: BaseImage) -> Reference:
        return self._run.candidates.store.pinned(Reference.parse(base.image), item.bases[base.image])
