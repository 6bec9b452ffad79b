"""Finds the first of a pin's past images in which today's tree fails."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from pinbot.core.config.checks import Check, command_as_check
from pinbot.core.config.recipes import Recipe
from pinbot.core.formats import PASSED
from pinbot.core.oci.manifest import Image
from pinbot.core.oci.reference import Reference
from pinbot.core.validation import verdict
from pinbot.core.validation.evidence import Evidence
from pinbot.core.validation.inventory import PackageChange
from pinbot.core.validation.results import Results
from pinbot.errors import Refusal, UsageError
from pinbot.features.bisect.bisection import find_boundary, without_detours
from pinbot.pipeline.lookup import NamedImage, choose_platform, compare_images
from pinbot.pipeline.validate.sandbox import CannotRunHere, Sandbox, Subject
from pinbot.project.project import Project
from pinbot.report import progress
from pinbot.report.evidence import some_tests
from pinbot.report.log import Log, open_log
from pinbot.services.docker.failures import NoGpu
from pinbot.services.docker.options import Gpu
from pinbot.services.git.repository import Commit
from pinbot.services.git.work_tree import captured
from pinbot.services.registry.images import Broken, require_whole

_CANNOT_TELL = 125  # the exit code by which a command skips a step of `git bisect run`


class Bump(NamedTuple):
    commit: Commit
    pin: Reference

    def __str__(self) -> str:
        return f"{self.pin.label} ({self.commit.id[:9]})"


class Skipped(NamedTuple):
    bump: Bump
    why: str


class Culprit(NamedTuple):
    platform: str
    last_good: Bump
    first_bad: Bump
    suspects: list[Skipped]  # between the two: any of them may be the first bad one instead
    problems: list[str]  # in the first bad image
    log: Log  # of that run
    changes: list[PackageChange] | None  # None unless both list their packages
    skipped: list[Skipped]
    runs: int


def bumps_between(project: Project, name: str, good: str | None, bad: str | None) -> list[Bump]:
    """Oldest first: the pin at `good`, or else the first one, and those that followed it up to `bad`."""
    history, git = project.history, project.git
    changes = [Bump(commit, pin) for commit, pin in history.of(name) if pin]
    last = history.pin_at(name, bad or "HEAD")
    bumps = []
    span = [git.find(bad or "HEAD") or ""]
    if good:
        first = history.pin_at(name, good)
        (commit,) = git.commits([git.find(good) or ""])
        if commit.id != span[0] and git.is_ancestor(span[0], commit.id):
            raise UsageError(f"--good {good} comes after {bad or 'HEAD'}", "the good revision is the earlier one")
        bumps.append(Bump(commit, first))
        span.append(f"^{commit.id}")
    within = set(git.text("rev-list", *span).split())
    bumps += [bump for bump in changes if bump.commit.id in within]
    if not bumps or bumps[-1].pin != last:
        raise UsageError(f"this branch did not give {name} the pin that it has at {bad}", f"check out {bad} first")
    bumps = [bumps[position] for position in without_detours([bump.pin for bump in bumps])]
    if len(bumps) < 2:
        message = f"{name} has {'the same pin at both ends' if good else 'no earlier pin'}: {last.label}"
        raise Refusal(message, f"the cause is not a bump of it; see 'pinbot history {name}'")
    return bumps


def bisect(
    project: Project, recipe: Recipe, bumps: list[Bump], test: Check | Sequence[str], platform: str | None
) -> Culprit:
    """`test` is a check, or a command."""
    with captured(project.git) as (_, tree), Sandbox(project.git, project.registry, tree) as sandbox:
        try:
            return _Search(project, sandbox, recipe, bumps, test, platform).run()
        except CannotRunHere as why:
            raise Refusal(f"cannot bisect {recipe.name} here: {why}", "use a machine that can run it") from None


class _Search:
    """Images are known by their positions among the bumps."""

    def __init__(
        self,
        project: Project,
        sandbox: Sandbox,
        recipe: Recipe,
        bumps: list[Bump],
        test: Check | Sequence[str],
        platform: str | None,
    ) -> None:
        self._project = project
        self._sandbox = sandbox
        self._recipe = recipe
        self._bumps = bumps
        self._is_command = not isinstance(test, Check)
        check = test if isinstance(test, Check) else command_as_check(test)
        self._check = replace(check, excuses_pinned_failures=True)  # what always failed is not what it looks for
        self._platform = platform or ""  # by default, the newest image chooses it
        self._image = functools.cache(self._look_up)
        self._tried: dict[str, tuple[list[Results], Log]] = {}  # by digest, which a new tag does not change
        self._verdicts: dict[int, Evidence] = {}
        self._skipped: dict[int, str] = {}
        self._baseline: Results | None = None

    def run(self) -> Culprit:
        positions = range(len(self._bumps))
        bad = self._first_that_runs(reversed(positions))
        if not self._check.compares:  # so that a newest image that passes costs one run
            self._require_bad(bad)
        good = self._first_that_runs(range(bad))
        # The good image stands in for the pinned one: it excuses known failures, and sets relative limits.
        self._baseline = self._attempts(good)[0][-1]
        if self._check.compares:
            self._require_bad(bad)
        self._require_good(good)
        good, bad = find_boundary(good, bad, self._is_good)
        difference = compare_images(self._project, self._found(good), self._found(bad))[self._platform]
        return Culprit(
            platform=self._platform,
            last_good=self._bumps[good],
            first_bad=self._bumps[bad],
            suspects=self._skipped_among(range(good + 1, bad)),
            problems=self._verdicts[bad].problems,
            log=self._attempts(bad)[1],
            changes=difference.changes,
            skipped=self._skipped_among(sorted(self._skipped)),
            runs=len(self._tried),
        )

    def _skipped_among(self, positions: Iterable[int]) -> list[Skipped]:
        return [Skipped(self._bumps[position], self._skipped[position]) for position in positions]

    def _first_that_runs(self, positions: Iterable[int]) -> int:
        for position in positions:
            if self._can_try(position):
                return position
        name = self._recipe.name
        raise Refusal(f"fewer than two of these images of {name} can be tried", "name an earlier revision as --good")

    def _require_bad(self, position: int) -> None:
        if not self._is_good(position):
            return
        message = f"it passes in {self._bumps[position]}, so there is no bad image to find"
        found = self._verdicts[position]
        if verdict.ALREADY_FAILING in found.tests:
            message += f"; what fails there fails in the oldest too: {some_tests(found, verdict.ALREADY_FAILING)}"
            raise Refusal(message, "if that once passed, name a later revision as --good")
        if position < len(self._bumps) - 1:
            raise Refusal(f"{message} among those that can be tried", "the cause may be a later one, which was skipped")
        raise Refusal(message, "give a check or a command that fails in it, or name a revision as --bad")

    def _require_good(self, position: int) -> None:
        if not self._is_good(position):
            message = f"it fails in the oldest image too, {self._bumps[position]}: "
            message += "; ".join(self._verdicts[position].problems) + self._attempts(position)[1].ending()
            raise Refusal(message, "name a revision as --good in whose image it passes; or the cause is in the tree")

    def _is_good(self, position: int) -> bool | None:
        if not self._can_try(position):
            return None
        found = verdict.judge(self._check, self._attempts(position)[0], lambda: self._baseline)
        self._verdicts[position] = found
        title = f"{self._recipe.name} {self._bumps[position]}"
        if found.result == PASSED:
            progress.say(f"{title}: good", "green")
        else:
            progress.say(f"{title}: bad: {'; '.join(found.problems)}", "red")
        return found.result == PASSED

    def _can_try(self, position: int) -> bool:
        """It runs the image, since a command may be the one to say."""
        image = self._image(position)
        if not image:
            self._skipped[position] = "its image is gone"
        elif self._platform not in image.platforms:
            self._skipped[position] = f"it has no {self._platform}"
        elif self._is_command and self._attempts(position)[0][-1].exit_code == _CANNOT_TELL:
            self._skipped[position] = f"the command exited with {_CANNOT_TELL}"
        else:
            self._attempts(position)
            return True
        progress.say(f"{self._recipe.name} {self._bumps[position]}: skipped, as {self._skipped[position]}", "yellow")
        return False

    def _look_up(self, position: int) -> Image | None:
        pin = self._bumps[position].pin
        try:
            image = self._project.image(pin)
            if not image:
                return None
            if not self._platform:
                self._platform = choose_platform(pin.name, image.platforms, None, self._sandbox.engine.platform)
            if self._platform in image.platforms:
                require_whole(self._project.registry, pin, image.platforms[self._platform].manifest)
        except Broken:
            return None
        return image

    def _found(self, position: int) -> NamedImage:
        """With only the platform that is searched."""
        image = self._image(position)
        assert image
        return NamedImage(
            self._bumps[position].pin, Image(image.manifest, {self._platform: image.platforms[self._platform]})
        )

    def _attempts(self, position: int) -> tuple[list[Results], Log]:
        found = self._found(position)
        subject = Subject.of(found.reference, found.image, self._platform)
        digest = subject.image.digest
        if digest not in self._tried:
            title = f"bisect {self._recipe.name} {self._bumps[position]}"
            with progress.task(title, announce=False), open_log(self._project.logs, title) as log:
                self._tried[digest] = self._run_in(subject, log), log
            self._sandbox.release(subject)
        return self._tried[digest]

    def _run_in(self, subject: Subject, log: Log) -> list[Results]:
        check = self._check
        gpu = self._gpu_for(subject)
        attempts = [self._sandbox.run(subject, self._recipe, check, gpu, log.write)]
        while len(attempts) <= check.retries and verdict.is_worth_retrying(check, attempts, lambda: self._baseline):
            log.write(f"\n--- attempt {len(attempts) + 1} ---\n".encode())
            attempts.append(self._sandbox.run(subject, self._recipe, check, gpu, log.write))
        return attempts

    def _gpu_for(self, subject: Subject) -> Gpu | None:
        if self._check.gpu == "no":
            return None
        try:
            return self._sandbox.gpu(subject, self._recipe)
        except NoGpu as error:
            if self._is_command:
                return None
            raise CannotRunHere(f"check {self._check.name} needs a GPU, and {error}") from None
