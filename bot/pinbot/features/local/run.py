"""`pinbot run`: a shell or a command with the repository mounted, or one check as a bump runs it."""

import functools
import os
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import BinaryIO, NoReturn

from pinbot.core.config.checks import Check
from pinbot.core.config.recipes import Recipe
from pinbot.core.config.run_flags import OWN_FOLDER, Flag, combine, is_in_own_folder
from pinbot.core.formats import PASSED
from pinbot.core.oci.reference import Reference
from pinbot.core.validation import verdict
from pinbot.core.validation.evidence import Evidence
from pinbot.core.validation.results import Results
from pinbot.errors import Refusal, ServiceError, UsageError, suggest
from pinbot.pipeline.lookup import NamedImage, candidate_of, work_tree_sandbox
from pinbot.pipeline.validate.check_runner import no_pinned_image_error
from pinbot.pipeline.validate.sandbox import Sandbox, Subject, environment
from pinbot.project.project import Project
from pinbot.report import progress
from pinbot.report.evidence import failure, outcome, title, warnings_of
from pinbot.report.log import open_log
from pinbot.services.docker.cli import exec_docker_run
from pinbot.services.docker.failures import NoGpu
from pinbot.services.docker.options import Options
from pinbot.store.summaries import Summaries
from pinbot.util.parallel import once_property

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
    """Return the image that a bump would propose. Refuse if staging has none."""
    if project.git.uncommitted():
        progress.say("the candidate is built from the committed files, without your changes")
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
    gpu = None
    try:
        gpu = sandbox.gpu(subject, recipe)
    except NoGpu as error:
        if error.fault and recipe.cuda:
            progress.warn(f"the image is for a GPU, and {error}")
    if sandbox.engine.is_remote:
        progress.warn(f"the engine is on another machine, so the container gets that machine's {project.root}")

    as_caller = [Flag("--user", sandbox.engine.caller)]
    flags = combine(as_caller, recipe.run_flags_for(None), volumes)
    # The image's passwd file does not know the caller, so programs need to be told who that is.
    env = {"HOME": "/tmp", "USER": os.environ.get("USER", "user"), "PINBOT_OUT": "/tmp"}
    mounts = [str(project.git.root)]
    if (project.git.root / ".git").is_file():  # a linked work tree or a submodule, whose git folder is elsewhere
        mounts.append(project.git.text("rev-parse", "--path-format=absolute", "--git-common-dir"))
    is_inside = Path.cwd().is_relative_to(project.root)
    exec_docker_run(
        image=subject.reference,
        platform=subject.platform,
        command=command or _SHELL,
        folder=str(Path.cwd() if is_inside else project.root),
        mounts=mounts,
        env=env | environment(recipe, subject.platform),
        private_env=variables,
        options=Options(flags, gpu, project.root),
    )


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


def run_check(
    project: Project, recipe: Recipe, subject: Subject, check: Check, env: Mapping[str, str], volumes: Sequence[Flag]
) -> int:
    """Show a check's output and verdict. Return 0 if it passes, or else its command's exit code, or 1 if that is 0."""
    if any(is_in_own_folder(volume.value) for volume in volumes):
        raise UsageError(f"{OWN_FOLDER} is pinbot's own folder", "mount it somewhere else")
    check = replace(check, env={**check.env, **env}, run_flags=[*check.run_flags, *volumes])
    with work_tree_sandbox(project, f"check {check.name} did not run", keeps_images=True) as sandbox:
        runs = _Runs(project, sandbox, recipe, subject, check)
        found = verdict.run_and_judge(check, runs.attempt, functools.cache(runs.baseline), runs.promoted)
    found.platform = subject.platform
    for warning in warnings_of(found):
        progress.warn(f"{recipe.name}: {title(found)}: {warning}")
    if found.result == PASSED:
        progress.say(f"{recipe.name}: {title(found)}: {outcome(found)}", "green")
        return 0
    progress.show_error(Refusal(f"{recipe.name}: {failure(found)}"))
    return runs.attempts[-1].exit_code or 1


@dataclass
class _Runs:
    """Runs the check in the chosen image and, where the verdict needs it, in the pinned one. Nothing is stored."""

    project: Project
    sandbox: Sandbox
    recipe: Recipe
    subject: Subject
    check: Check
    attempts: list[Results] = field(default_factory=list)

    def attempt(self, number: int) -> Results:
        if number > 1:
            progress.say(f"attempt {number} of {self.check.retries + 1}")
        streams = [functools.partial(_echo, stream.buffer) for stream in (sys.stdout, sys.stderr)]
        self.attempts.append(self._run(self.subject, *streams))
        return self.attempts[-1]

    def baseline(self) -> Results | None:
        try:
            if not (pinned := self._pinned):
                return None
            subject = Subject.of(*pinned, self.subject.platform)
            if subject.image.digest == self.subject.image.digest:
                return self.attempts[0]
            heading = f"{self.recipe.name}: check {self.check.name} on the pinned image"
            with progress.task(heading), open_log(self.project.clone.logs, heading) as log:
                return self._run(subject, log.write)
        except ServiceError as error:
            raise no_pinned_image_error(self.check, error) from None

    def promoted(self) -> list[Evidence]:
        summaries = Summaries(self.project.clone, self.project.images)
        summary = summaries.first(self.recipe.name, self._pinned.reference) if self._pinned else None
        return [found for found in summary.evidence if found.platform == self.subject.platform] if summary else []

    def _run(self, subject: Subject, *outputs: Callable[[bytes], None]) -> Results:
        gpu = self.sandbox.gpu_for(self.subject, self.recipe, self.check)
        return self.sandbox.run(subject, self.recipe, self.check, gpu, *outputs)

    @once_property
    def _pinned(self) -> NamedImage | None:
        """The pinned image, by digest, if it has this platform."""
        images, pin = self.project.images, self.project.config.pinned.get(self.recipe.name)
        image = images.get(pin) if pin else None
        if unread := images.unread_pins.get(str(pin)):
            raise unread
        is_comparable = image and self.subject.platform in image.platforms
        return NamedImage(pin.at(image.digest), image) if pin and image and is_comparable else None


def _echo(stream: BinaryIO, piece: bytes) -> None:
    stream.write(piece)
    stream.flush()
