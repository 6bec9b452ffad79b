"""Runs a shell or a command in an image, with the repository mounted, as a developer would."""

import contextlib
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NoReturn

from pinbot.core.config.checks import Check
from pinbot.core.config.recipes import Recipe
from pinbot.core.config.run_flags import Flag, combine
from pinbot.core.oci.reference import Reference
from pinbot.errors import PinbotError, Refusal, UsageError, suggest
from pinbot.pipeline.lookup import NamedImage, candidate_of
from pinbot.pipeline.plan.planner import Planner
from pinbot.pipeline.plan.request import Request
from pinbot.pipeline.run import Destination
from pinbot.pipeline.start import source_for
from pinbot.pipeline.validate.sandbox import Sandbox, Subject, environment
from pinbot.project.project import Project
from pinbot.report import progress
from pinbot.services.docker import interactive
from pinbot.services.docker.failures import NoGpu
from pinbot.services.docker.options import Gpu, Options
from pinbot.services.git.repository import Git
from pinbot.util.text import first_few

_SHELL = ["/bin/sh", "-c", "command -v bash >/dev/null && exec bash || exec sh"]


def find_check(recipe: Recipe, name: str) -> Check:
    checks = {check.name: check for check in recipe.checks}
    if name not in checks:
        raise UsageError(f"{recipe.name} has no check '{name}'", suggest(name, checks))
    return checks[name]


def find_tag(project: Project, recipe: Recipe, tag: str) -> NamedImage:
    """Return the image with a tag in staging or, as that may have been cleaned up, in production."""
    pin = project.config.pinned.get(recipe.name)
    names = [recipe.staging, pin.name if pin else "", recipe.production]
    references = [Reference(name, tag) for name in dict.fromkeys(names) if name]
    for reference in references or [project.config.staging(recipe.name)]:
        image = project.images.get(reference)
        if image:
            return NamedImage(reference, image)
    first, *others = references
    message = f"{first} does not exist" + "".join(f", nor does {other}" for other in others)
    raise Refusal(message, f"check the tag; 'pinbot history {recipe.name}' lists earlier ones")


def find_candidate(project: Project, name: str, platform: str | None) -> NamedImage:
    """Return the image that a bump would propose, with a warning if uncommitted changes would alter it."""
    left_out = _uncommitted_inputs(project, name)
    if left_out:
        progress.warn(f"the candidate is of the committed tree, without your changes to {first_few(left_out)}")
    found = candidate_of(project, name, platform)
    if not found:
        help = f"run 'pinbot build {name}'; or, if its pin is current, leave out --candidate"
        raise Refusal(f"staging has no candidate for {name} as committed", help)
    return found


def start(
    project: Project,
    sandbox: Sandbox,
    recipe: Recipe,
    subject: Subject,
    command: Sequence[str],
    variables: Mapping[str, str],
    volumes: Sequence[Flag],
) -> NoReturn:
    """Replace this process with a command, or else a shell, in a container in which the repository is mounted."""
    gpu = _gpu(sandbox, recipe, subject)
    if sandbox.engine.is_remote:
        progress.warn(f"the engine is on another machine, so the container gets that machine's {project.root}")

    as_caller = [Flag("--user", sandbox.engine.caller)]
    flags = combine(as_caller, recipe.run_flags_for(None), volumes)
    # The image's passwd file does not know the caller, so programs need to be told who that is.
    env = {"HOME": "/tmp", "USER": os.environ.get("USER", "user"), "PINBOT_OUT": "/tmp"}
    is_inside = Path.cwd().is_relative_to(project.root)
    session = interactive.Shell(
        image=subject.reference,
        platform=subject.platform,
        command=command or _SHELL,
        folder=str(Path.cwd() if is_inside else project.root),
        mounts=_folders_to_mount(project.git),
        env=env | environment(recipe, subject.platform),
        private_env=variables,
        options=Options(flags, gpu, project.root),
    )
    interactive.exec_docker_run(session)


def _gpu(sandbox: Sandbox, recipe: Recipe, subject: Subject) -> Gpu | None:
    """Return the GPU to pass in, if there is one, and warn if one is needed."""
    try:
        return sandbox.gpu(subject, recipe)
    except NoGpu as error:
        if error.fault and recipe.cuda:
            progress.warn(f"the image is for a GPU, and {error}")
        return None


def _uncommitted_inputs(project: Project, name: str) -> list[str]:
    """Return the uncommitted files that an image, or a parent that it is built on, would read."""
    uncommitted = project.git.uncommitted()
    if not uncommitted:
        return []
    inputs = {project.location.in_repository, project.config.recipes[name].dockerfile}
    request = Request([name], force=True, retry=True, after_build=True)
    with contextlib.suppress(PinbotError):  # an edit that is half done must not keep the candidate from running
        nowhere = Destination(project.clone, project.images)
        plan = Planner(project, request, source_for(project.clone, nowhere.proposal, uncommitted), nowhere).plan()
        inputs.update(path for item in plan.images for path in item.uncommitted)
    return sorted(inputs.intersection(uncommitted))


def parse_variables(words: Sequence[str]) -> dict[str, str]:
    """Parse `NAME=value`, or `NAME` for the caller's own value if there is one."""
    variables = {}
    for word in words:
        name, equals, value = word.partition("=")
        if equals or name in os.environ:
            variables[name] = value if equals else os.environ[name]
    return variables


def volume_flag(volume: str) -> Flag:
    """Return Docker's flag for a volume, with a relative source made absolute from the current folder."""
    source, colon, rest = volume.partition(":")
    return Flag("--volume", f"{os.path.abspath(source)}:{rest}" if colon and source.startswith(".") else volume)


def _folders_to_mount(git: Git) -> list[str]:
    """Return the repository and, for a linked work tree or a submodule, the folder that its `.git` file names."""
    if not (git.root / ".git").is_file():
        return [str(git.root)]
    return [str(git.root), git.text("rev-parse", "--path-format=absolute", "--git-common-dir")]
