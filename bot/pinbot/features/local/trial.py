"""Builds and judges the work tree's images on this machine, with the stages of a bump."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from pinbot.core.config.config import Config
from pinbot.core.oci.platforms import slug
from pinbot.core.plan import ImagePlan
from pinbot.errors import Refusal, ServiceError, UsageError, suggest
from pinbot.pipeline.build import build
from pinbot.pipeline.bump import build_and_validate
from pinbot.pipeline.plan.planner import Planner
from pinbot.pipeline.plan.request import Request
from pinbot.pipeline.run import Destination, Run
from pinbot.pipeline.validate.check_runner import subject_of
from pinbot.pipeline.validate.sandbox import Subject
from pinbot.pipeline.validate.stage import find_culprits
from pinbot.project.project import Project
from pinbot.proposal.bot_branch import Proposal
from pinbot.report import progress
from pinbot.services.docker import local
from pinbot.services.docker.buildx import Buildx
from pinbot.store.local import LocalStore
from pinbot.store.stores import Store
from pinbot.tree.source import Source
from pinbot.util.parallel import once_property
from pinbot.util.text import first_few


class ThisMachine(Destination):
    """Images stay in the engine, evidence stays in files, and nothing is proposed."""

    command = "try"

    def store(self, config: Config) -> Store:
        return LocalStore(self.clone, self.images, config)

    @once_property
    def proposal(self) -> Proposal:
        return Proposal(branch="")


def try_images(project: Project, names: list[str], platform: str | None, jobs: int) -> Run:
    """Build and validate the work tree's images, for one `platform` or for all that this machine can build."""
    with _planned_here(project, names, platform) as run:
        build_and_validate(run, jobs)
        find_culprits(run)
    return run


def plan_trial(project: Project, names: list[str], platform: str | None) -> Run:
    """Return a run of what there is to try, whatever this machine can build. Nothing is built."""
    with _planned(project, names, [platform] if platform else None) as (run, _):
        run.spread_failures()
        return run


def build_one(project: Project, name: str, platform: str | None, native: str) -> Subject:
    """Build and return the work tree's image for one platform: by default the engine's `native` one, if listed."""
    listed = project.config.recipes[name].platforms
    if listed and not platform:
        platform = native if native in listed else listed[0]
    with _planned_here(project, [name], platform) as run:
        build(run, None, jobs=1)
    if run.failures:
        kind = ServiceError if run.exit_code == ServiceError.exit_code else Refusal
        raise kind(f"{name} was not built, so there is nothing to run")
    item = next(item for item in run.items if item.name == name)
    return subject_of(run.candidates, item, native if native in item.platforms else item.platforms[0])


@contextmanager
def _planned_here(project: Project, names: list[str], platform: str | None) -> Iterator[Run]:
    """Yield a run for one platform, or for those that this machine can build. Then remove its earlier builds."""
    with _planned(project, names, [platform] if platform else _buildable_platforms(project.root)) as (run, left_out):
        named = set(project.config.select(names))
        offered = {other for name in named for other in left_out.get(name, ())}
        if not platform:
            _report_left_out(run, left_out)
        elif offered and not any(item.platforms for item in run.unfailed() if item.name in named):
            raise UsageError(f"none of these images is built for {platform}", suggest(platform, offered))
        yield run
        run.attempt(run.unfailed(), lambda item: _remove_earlier_builds(run, item))


@contextmanager
def _planned(
    project: Project, names: list[str], platforms: Collection[str] | None
) -> Iterator[tuple[Run, dict[str, list[str]]]]:
    """Yield a run over the work tree, and the platforms of each image that it leaves out."""
    project.location.require_repository()
    with Source.of_work_tree(project.clone) as source:
        destination = ThisMachine(project.clone, project.images)
        buildable = _with_sources(project.config, names)
        request = Request(buildable, changed=not names, trial=True, platforms=platforms)
        planner = Planner(project, request, source, destination)
        plan = planner.plan()
        progress.warn_each(
            (name, f"the pin cannot be read, so nothing is compared: {progress.general_message(error, pin)}", None)
            for name, pin in project.config.pinned.items()
            if (error := project.images.unread_pins.get(str(pin)))
        )
        yield Run(project, source, destination, plan, planner.candidates), planner.left_out


def _with_sources(config: Config, patterns: list[str]) -> list[str]:
    """Return those of the named images that have a Dockerfile or are followed. There must be one."""
    named = config.select(patterns)
    if found := [name for name in named if config.recipes[name].dockerfile or config.recipes[name].follow]:
        return found
    which = f"{first_few(named)} has no Dockerfile" if patterns else "no image has a Dockerfile"
    section = named[0] if named else "NAME"
    raise UsageError(f"{which} to build", f"run 'pinbot init', or set 'dockerfile' under [image {section}]")


def _buildable_platforms(root: Path) -> set[str]:
    with Buildx(root) as buildx:
        return buildx.platforms()


def _report_left_out(run: Run, left_out: dict[str, list[str]]) -> None:
    """Warn of each image that this machine can build only some platforms of, and fail one with none."""
    help = "install QEMU's binfmt handlers, or try it on a machine of that platform"
    warnings = []
    for item in run.unfailed():
        if not left_out[item.name]:
            continue
        problem = f"this machine cannot build {first_few(left_out[item.name])}"
        if item.platforms:
            warnings.append((item.name, f"{problem}, so only {first_few(item.platforms)} is tried; {help}", None))
        else:
            run.fail(item, Refusal(problem, help))
    progress.warn_each(warnings)


def _remove_earlier_builds(run: Run, item: ImagePlan) -> None:
    """Remove an image's builds of earlier edits, which would fill the disk. The builder's cache keeps their layers."""
    if not run.candidates.is_in_engine(item):
        return
    current = {run.candidates.build_tag(item, platform) for platform in item.platforms}
    endings = tuple(f"-{slug(platform)}" for platform in item.platforms)
    tags = local.tags(run.candidates.source(item))
    local.remove([tag for tag in tags if tag not in current and tag.tag.endswith(endings)])
