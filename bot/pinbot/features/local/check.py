"""`run --check`: one check on the work tree's files, in a bump's container and by a bump's rules."""

import functools
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import BinaryIO

from pinbot.core.config.checks import Check
from pinbot.core.config.recipes import Recipe
from pinbot.core.config.run_flags import OWN_FOLDER, Flag, is_in_own_folder
from pinbot.core.formats import PASSED
from pinbot.core.validation import verdict
from pinbot.core.validation.evidence import Evidence
from pinbot.core.validation.results import Results
from pinbot.errors import Refusal, ServiceError, UsageError
from pinbot.pipeline.lookup import NamedImage
from pinbot.pipeline.validate.check_runner import no_pinned_image_error
from pinbot.pipeline.validate.sandbox import CannotRunHere, Sandbox, Subject
from pinbot.project.project import Project
from pinbot.report import progress
from pinbot.report.evidence import failure, outcome, title, warnings_of
from pinbot.report.log import open_log
from pinbot.services.git.work_tree import captured
from pinbot.store.summaries import Summaries
from pinbot.util.parallel import once_property


def with_additions(check: Check, variables: Mapping[str, str], volumes: Sequence[Flag]) -> Check:
    """Return the check with the command line's variables and volumes."""
    if any(is_in_own_folder(volume.value) for volume in volumes):
        raise UsageError(f"{OWN_FOLDER} is pinbot's own folder", "mount it somewhere else")
    return replace(check, env={**check.env, **variables}, run_flags=[*check.run_flags, *volumes])


def run_check(project: Project, recipe: Recipe, subject: Subject, check: Check) -> int:
    """Show a check's output and verdict. Return 0 if it passes, or else its command's exit code, or 1 if that is 0."""
    git = project.git
    with captured(git) as (_, tree), Sandbox(git, project.registry, tree, keeps_images=True) as sandbox:
        runs = _Runs(project, sandbox, recipe, subject, check)
        try:
            found = verdict.run_and_judge(check, runs.attempt, functools.cache(runs.baseline), runs.promoted)
        except CannotRunHere as why:
            raise Refusal(f"check {check.name} did not run: {why}", "use a machine that can run it") from None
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
