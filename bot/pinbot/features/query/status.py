"""How each image stands today, by the planner's own decision. A look-up that fails spoils its own row and no other."""

import contextlib
import shlex
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import partial

from pinbot.core.config.config import Config
from pinbot.core.formats import GATES, ROLLBACK_BRANCH, STAGING_CI
from pinbot.core.plan import Action, ImagePlan
from pinbot.errors import Refusal, ServiceError, UsageError
from pinbot.pipeline.constraints import source_for
from pinbot.pipeline.plan.gather import Gatherer
from pinbot.pipeline.plan.newest import Newest
from pinbot.pipeline.plan.planner import Planner
from pinbot.pipeline.plan.request import Request
from pinbot.pipeline.run import Destination
from pinbot.project.history import History
from pinbot.project.project import Project
from pinbot.proposal.bot_branch import Proposal, read_proposal
from pinbot.proposal.declines import GOING_BACK
from pinbot.report import progress
from pinbot.report.evidence import failure
from pinbot.store.candidates import Candidates
from pinbot.store.stores import Store
from pinbot.tree.source import Source
from pinbot.util.parallel import parallel_map, run_all, run_both

# By the planner's decision, an image's word and its next step. One that moves is stale.
_STEPS = {
    Action.CURRENT: ("current", ""),
    Action.MANUAL: ("current", ""),
    Action.HELD: ("held", ""),
    Action.PROPOSED: ("waiting", "pinbot diff {name}"),
    Action.DECLINED: ("declined", "pinbot bump {name} --retry"),
    Action.REFUSED: ("failing", "pinbot plan {name}"),
    Action.UNKNOWN: ("unknown", "pinbot doctor"),
}


@dataclass
class Status:
    name: str
    reference: str | None
    hold: str | None
    status: str = "current"
    next: str | None = None  # a command
    state: str = "unknown"  # of the pin alone; or "ok", "unbuilt", "missing", "broken"
    damage: str = ""  # why it is broken
    digest: str | None = None
    created: int | None = None  # in seconds since 1970
    size: int | None = None  # compressed, of its largest platform
    platforms: list[str] = field(default_factory=list)
    stale: bool | None = None  # None without a Dockerfile, or where it is unknown
    reasons: list[str] = field(default_factory=list)
    newer_tag: str | None = None
    skipped: list[str] = field(default_factory=list)  # why higher tags are not offered
    errors: list[str] = field(default_factory=list)
    help: str | None = None  # what to do about the error

    def mark_failing(self, reason: str, command: str) -> None:
        """Say why a bump fails, and how to reproduce that, unless a bump has nothing to do or a reason is known."""
        if self.status in ("stale", "unbuilt"):
            self.status, self.reasons, self.next = "failing", [reason, *self.reasons], command


def status_of(project: Project, names: list[str], unset: Collection[str]) -> list[Status]:
    """Return how each of these images stands. `unset` are the variables of `args` that have only a stand-in."""
    config, clone, images = project.config, project.clone, project.images
    statuses = [Status(n, str(config.pinned.get(n) or "") or None, config.recipes[n].hold or None) for n in names]
    newest = Newest(Gatherer(clone, images, config), Store(clone, images, config), only_names=True)
    history = project.local_history if project.git.has_commits() else None
    find_newer = partial(parallel_map, partial(_find_newer, config, newest, history), statuses)

    def plan() -> list[Proposal]:
        if not history and not any(config.recipes[name].dockerfile for name in names):  # pins alone need no repository
            find_newer()
            return []
        destination, rollbacks = _read_proposals(project)
        run_all(partial(_fill_in_decisions, project, destination, statuses), find_newer)
        return rollbacks

    _, rollbacks = run_both(partial(parallel_map, partial(_fill_in_image, project), statuses), plan)
    for variable in unset:
        readers = [name for name, recipe in config.recipes.items() if variable in recipe.written.variables]
        unknown = {*readers, *config.graph.stopped_by(readers, among=config.recipes)}
        for status in (each for each in statuses if each.name in unknown and not each.hold):
            status.status, status.stale, status.next = "unknown", None, f"pinbot status {status.name}"
            status.reasons = [f"it depends on ${{{variable}}}, which is not set"]
    for status in statuses:
        _add_state_of_pin(status)
        _add_rollback(status, rollbacks)
    return statuses


def _read_proposals(project: Project) -> tuple[Destination, list[Proposal]]:
    """Return a destination whose proposal has been read, and the rollbacks. If the remote will not tell, go offline."""
    clone, destination = project.clone, Destination(project.clone, project.images)
    try:
        _, tips = run_both(lambda: destination.proposal, clone.bases.read_tips)
        branches = [branch for branch in tips if branch.startswith(ROLLBACK_BRANCH.format(name=""))]
        return destination, parallel_map(partial(read_proposal, clone), branches)
    except (ServiceError, UsageError) as error:
        progress.warn(f"cannot see the pull requests, so a stale image may be waiting, failing or declined: {error}")
        clone.go_offline()
        return destination, []


def _fill_in_decisions(project: Project, destination: Destination, statuses: list[Status]) -> None:
    """Fill in each image's word, reasons and next step, as a bump would decide."""
    config, clone, proposal = project.config, project.clone, destination.proposal
    uncommitted = project.git.uncommitted()
    source = source_for(project, proposal, uncommitted) if clone.is_on_base else Source.of_head(clone, uncommitted)
    names = config.graph.reach([status.name for status in statuses], parents=config.recipes)
    known = [name for name in names if name in source.snapshot.config.recipes]
    planner = Planner(project, Request(known, query=True), source, destination)
    items = {item.name: item for item in planner.plan().images}

    def fill_in(status: Status) -> None:
        item, recipe = items[status.name], config.recipes[status.name]
        # What is not on the base branch yet cannot be proposed.
        is_trial = item.action == Action.BUILD and (item.uncommitted or not recipe.staging or not clone.is_on_base)
        command = f"pinbot try {item.name}" if is_trial else f"pinbot bump {planner.candidates.selection(item)}"
        status.status, step = _STEPS.get(item.action, ("stale", command))
        status.next = step.format(name=item.name) or None
        if item.action == Action.UNKNOWN:
            status.errors, status.help = item.reasons, item.help
            return
        status.reasons = [reason for reason in item.reasons if reason != recipe.hold and status.status != "current"]
        status.stale = bool(status.reasons) if recipe.dockerfile else None
        if recipe.follow and status.reasons:
            status.newer_tag = item.tag or None
        if item.action == Action.DECLINED and GOING_BACK in item.reasons[0]:  # a retry would bring a bad image back
            status.next = f"pinbot history {item.name}"
        if item.action == Action.PROPOSED:
            status.reasons = [f"{item.reasons[0]}: {proposal.where}"]
        if item.action == Action.BUILD and item.fingerprint and recipe.staging:
            _fill_in_failure(planner.candidates, item, status)

    parallel_map(fill_in, [status for status in statuses if status.name in items])


def _fill_in_failure(candidates: Candidates, item: ImagePlan, status: Status) -> None:
    """Mark a stale image as failing, if staging's build of its inputs has failed validation."""
    with _recording_errors(status):
        builds = filter(None, (candidates.find_build(item, platform) for platform in item.platforms))
        for failed in filter(None, (candidates.failure(item, build) for build in builds)):
            words = ["--platform", failed.platform] if failed.platform and len(item.platforms) > 1 else []
            words += ["--check", failed.check] if failed.check not in (GATES, STAGING_CI) else []
            status.mark_failing(failure(failed), shlex.join(["pinbot", "run", item.name, "--candidate", *words]))


def _fill_in_image(project: Project, status: Status) -> None:
    """Fill in the state of a pin and, if that is "ok", its image's digest, size, platforms and age."""
    pin = project.config.pinned.get(status.name)
    with _recording_errors(status):
        try:
            image = project.images.get(pin) if pin else None
            if pin and image and not project.config.recipes[status.name].moving_tag:
                project.images.whole_image(pin, image)
        except Refusal as error:  # a part of it or its tag is gone, or it is not an image
            status.state, status.damage = "broken", error.message
            return
        status.state = "ok" if image else "missing" if pin else "unbuilt"
        if image:
            status.digest, status.size, status.platforms = image.digest, image.size, sorted(image.platforms)
            status.created = int(image.created) or None


def _find_newer(config: Config, newest: Newest, history: History | None, status: Status) -> None:
    """Fill in staging's newest tag, unless the pin has had it before. The planner finds a followed one."""
    recipe = config.recipes[status.name]
    if status.reference and recipe.staging and not recipe.follow:
        with _recording_errors(status):
            tag, status.skipped = newest.choose(status.name)
            past = history.of(status.name) if tag and history else []
            status.newer_tag = None if any(change.pin and change.pin.tag == tag for change in past) else tag


def _add_state_of_pin(status: Status) -> None:
    """Let what is wrong with the pin itself go before the planner's word."""
    if status.status == "current" and status.newer_tag and status.stale is None:
        status.next = f"pinbot bump {status.name} --tag {status.newer_tag}"
    if status.status == "waiting" and status.state != "ok":  # `diff` would have nothing to compare it with
        status.next = f"pinbot run {status.name} --candidate"
    if status.state == "unknown":
        status.status, status.next = _STEPS[Action.UNKNOWN]
    elif status.state in ("missing", "broken"):
        status.status, status.next = "missing", status.next or f"pinbot history {status.name}"
        status.reasons = [status.damage] if status.damage else status.reasons
    elif status.hold:
        status.status, status.next = "held", None
    elif status.state == "unbuilt" and status.status in ("current", "stale"):
        status.status = "unbuilt"


def _add_rollback(status: Status, rollbacks: list[Proposal]) -> None:
    """Say so if a rollback of the pin is not merged yet. The planner knows only of the bump's pull request."""
    for rollback in rollbacks:
        for move in rollback.moves:
            if (move.name, move.old) == (status.name, status.reference):
                status.reasons.insert(0, f"a rollback to {move.labels[1]} is waiting to be merged: {rollback.where}")
                status.status = "waiting" if status.status == "current" else status.status


@contextlib.contextmanager
def _recording_errors(status: Status) -> Iterator[None]:
    """Put a look-up that fails in the block into the image's row."""
    try:
        yield
    except (Refusal, ServiceError) as error:
        if not status.errors:
            status.errors, status.help = [error.message], error.help
