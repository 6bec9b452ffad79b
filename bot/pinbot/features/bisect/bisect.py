"""Finds the first of a pin's past images in which today's tree fails, and the package that is to blame."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from pinbot.core.config.checks import Check
from pinbot.core.config.recipes import Recipe
from pinbot.core.formats import PASSED
from pinbot.core.oci.manifest import Image
from pinbot.core.oci.reference import Reference
from pinbot.core.pins.history import is_same
from pinbot.core.validation import verdict
from pinbot.core.validation.evidence import Evidence
from pinbot.core.validation.inventory import PackageChange
from pinbot.core.validation.results import Results
from pinbot.errors import PinbotError, Refusal, UsageError
from pinbot.pipeline.lookup import NamedImage, choose_platform, compare_platform, require_image, work_tree_sandbox
from pinbot.pipeline.validate.sandbox import Sandbox, Subject
from pinbot.pipeline.validate.trials import CANNOT_TELL, Answer, Trials
from pinbot.project.project import Project
from pinbot.report import progress
from pinbot.report.evidence import some_tests
from pinbot.report.log import Log, open_log
from pinbot.services.git.repository import Commit
from pinbot.services.registry.images import Broken, require_whole
from pinbot.store.file_tables import FileTables
from pinbot.util.parallel import once_method


class Bump(NamedTuple):
    commit: Commit
    pin: Reference

    def __str__(self) -> str:
        return f"{self.pin.label} ({self.commit.id[:9]})"


class Boundary(NamedTuple):
    """The first bad image, and what the search saw."""

    platform: str
    last_good: Bump
    first_bad: Bump
    suspects: list[tuple[Bump, str]]  # those skipped between the two: any may be the first bad one instead
    problems: list[str]  # in the first bad image
    log: Log  # of that run
    changes: list[PackageChange] | None  # None unless both list their packages
    skipped: list[tuple[Bump, str]]  # each with the reason
    runs: int


def bumps_between(project: Project, name: str, good: str | None, bad: str | None) -> list[Bump]:
    """Return the pin at the `good` revision, or else the first one, and those that followed it up to `bad`."""
    history, git = project.history, project.git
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
    bumps += [Bump(commit, pin) for commit, pin in history.of(name) if pin and commit.id in within]
    if not bumps or bumps[-1].pin != last:
        raise UsageError(f"this branch did not give {name} the pin that it has at {bad}", f"check out {bad} first")
    bumps = [bumps[position] for position in without_detours([bump.pin for bump in bumps])]
    if len(bumps) < 2:
        message = f"{name} has {'the same pin at both ends' if good else 'no earlier pin'}: {last.label}"
        raise Refusal(message, f"the cause is not a bump of it; see 'pinbot history {name}'")
    return bumps


def bisect(project: Project, recipe: Recipe, bumps: list[Bump], check: Check, platform: str | None) -> Boundary:
    """Return the first of the bumps in whose image a check or a command fails, with the work tree's files."""
    with work_tree_sandbox(project, f"cannot bisect {recipe.name} here") as sandbox:
        search = _Search(project, sandbox, recipe, bumps, check, platform or "")
        good, bad = search.run()
    skipped = sorted(search.skipped.items())
    old, new = search.tried[good], search.tried[bad]
    return Boundary(
        platform=search.platform,
        last_good=bumps[good],
        first_bad=bumps[bad],
        suspects=[(bumps[position], why) for position, why in skipped if good < position < bad],
        problems=search.verdict_on(bad).problems,
        log=new.log,
        changes=compare_platform(project, recipe, old.image, new.image, search.platform).changes,
        skipped=[(bumps[position], why) for position, why in skipped],
        runs=len(search.tried),
    )


def bisect_packages(
    project: Project, recipe: Recipe, old: NamedImage, new: NamedImage, check: Check, platform: str | None
) -> tuple[str, Answer]:
    """Return the platform, and the changes between two images that make a check fail with the work tree's files."""
    with work_tree_sandbox(project, f"cannot bisect {recipe.name} here") as sandbox:
        platform = choose_platform(recipe.name, new.image.platforms, platform, sandbox.engine.platform)
        if platform not in old.image.platforms:
            raise Refusal(f"{old.reference} has no {platform}", "name one that both images have, with --platform")
        subjects = Subject.of(*old, platform), Subject.of(*new, platform)
        trials = Trials(sandbox, FileTables(project.registry), project.clone.logs, recipe, check, *subjects)
        return platform, trials.search()


def bisect_within(project: Project, recipe: Recipe, found: Boundary, check: Check) -> Answer:
    """Return the culprits within the first bad bump. An error here does not cost the answer so far."""
    try:
        old, new = (require_image(project.images, recipe.name, bump.pin) for bump in (found.last_good, found.first_bad))
        return bisect_packages(project, recipe, old, new, check, found.platform)[1]
    except PinbotError as error:
        return Answer([], 0, error.message)


class _Tried(NamedTuple):
    image: NamedImage
    attempts: list[Results]
    log: Log


@dataclass
class _Search:
    """Runs a check or a command in a pin's past images, which are known by their positions among the bumps."""

    project: Project
    sandbox: Sandbox
    recipe: Recipe
    bumps: list[Bump]
    check: Check
    platform: str  # if empty, the newest image chooses it
    tried: dict[int, _Tried] = field(default_factory=dict)
    skipped: dict[int, str] = field(default_factory=dict)
    baseline: Results | None = None

    def run(self) -> tuple[int, int]:
        """Return the positions of the last good image and the first bad one."""
        bad = next(filter(self._try, reversed(range(len(self.bumps)))), 0)
        good = next(filter(self._try, range(bad)), None)
        if good is None:
            message = f"fewer than two of these images of {self.recipe.name} can be tried"
            raise Refusal(message, "name an earlier revision as --good")
        # The good image stands in for the pinned one: it excuses known failures, and sets relative limits.
        self.baseline = self.tried[good].attempts[-1]
        self._require_failure_in(bad)
        if not self._is_good(good):
            message = f"it fails in the oldest image too, {self.bumps[good]}: "
            message += "; ".join(self.verdict_on(good).problems) + self.tried[good].log.ending()
            raise Refusal(message, "name a revision as --good in whose image it passes; or the cause is in the tree")
        return find_boundary(good, bad, self._is_good)

    def verdict_on(self, position: int) -> Evidence:
        return verdict.judge(self.check, self.tried[position].attempts, lambda: self.baseline)

    def _require_failure_in(self, position: int) -> None:
        if not self._is_good(position):
            return
        message = f"it passes in {self.bumps[position]}, so there is no bad image among those that can be tried"
        found = self.verdict_on(position)
        if verdict.ALREADY_FAILING in found.tests:
            message += f"; what fails there fails in the oldest too: {some_tests(found, verdict.ALREADY_FAILING)}"
            raise Refusal(message, "if that once passed, name a later revision as --good")
        raise Refusal(message, "give a check or a command that fails in it, or name a revision as --bad")

    def _is_good(self, position: int) -> bool | None:
        """Return whether the test passes in an image, or None if the image is skipped."""
        if not self._try(position):
            return None
        found = self.verdict_on(position)
        title = f"{self.recipe.name} {self.bumps[position]}"
        if found.result == PASSED:
            progress.say(f"{title}: good", "green")
        else:
            progress.say(f"{title}: bad: {'; '.join(found.problems)}", "red")
        return found.result == PASSED

    @once_method
    def _try(self, position: int) -> bool:
        """Run the test in an image, and return whether that gave an answer. If not, record the image as skipped."""
        bump = self.bumps[position]
        image = self._look_up(bump.pin)
        if not image:
            self.skipped[position] = "its image is gone"
        elif self.platform not in image.platforms:
            self.skipped[position] = f"it has no {self.platform}"
        else:
            self.tried[position] = tried = self._run_test(bump, NamedImage(bump.pin, image))
            if not self.check.is_command or tried.attempts[-1].exit_code != CANNOT_TELL:
                return True
            self.skipped[position] = f"the command exited with {CANNOT_TELL}"
        progress.say(f"{self.recipe.name} {bump}: skipped, as {self.skipped[position]}", "yellow")
        return False

    def _look_up(self, pin: Reference) -> Image | None:
        """Return a pin's image, or None if it is gone or broken. The first one found settles the platform."""
        try:
            image = self.project.images.get(pin)
            if image and not self.platform:
                self.platform = choose_platform(pin.name, image.platforms, None, self.sandbox.engine.platform)
            if image and self.platform in image.platforms:
                require_whole(self.project.registry, pin, image.platforms[self.platform].manifest)
        except Broken:
            return None
        return image

    def _run_test(self, bump: Bump, image: NamedImage) -> _Tried:
        subject, title = Subject.of(*image, self.platform), f"bisect {self.recipe.name} {bump}"
        with progress.task(title, announce=False), open_log(self.project.clone.logs, title) as log:
            gpu = self.sandbox.gpu_for(subject, self.recipe, self.check)
            attempt = functools.partial(self.sandbox.run, subject, self.recipe, self.check, gpu, log.write)
            attempts = verdict.run_attempts(self.check, lambda _: attempt(), lambda: self.baseline)
        self.sandbox.release(subject)
        return _Tried(image, attempts, log)


def without_detours(pins: Sequence[Reference]) -> list[int]:
    """Return the positions that lead to the last pin, less those that a rollback or a revert undid."""
    kept: list[int] = []
    for position, pin in enumerate(pins):
        earlier = next((index for index, old in enumerate(kept) if is_same(pins[old], pin)), None)
        kept = [*kept, position] if earlier is None else kept[: earlier + 1]
    return kept


def find_boundary(good: int, bad: int, is_good: Callable[[int], bool | None]) -> tuple[int, int]:
    """Return the last good and first bad positions, by binary search. `is_good` gives None for one to skip."""
    untried = list(range(good + 1, bad))
    while untried:
        index = len(untried) // 2
        position = untried.pop(index)
        answer = is_good(position)
        if answer:
            good, untried = position, untried[index:]
        elif answer is not None:
            bad, untried = position, untried[:index]
    return good, bad
