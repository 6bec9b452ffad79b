"""Runs the project's own CI on the candidates, by pushing a commit that pins them to the staging branch."""

from dataclasses import replace
from functools import partial

from pinbot.core.formats import FAILED, PASSED, STAGING_CI
from pinbot.core.oci.reference import Reference
from pinbot.core.plan import Action, ImagePlan
from pinbot.core.validation.ci_status import CiState, overall
from pinbot.core.validation.evidence import Evidence
from pinbot.errors import Refusal, ServiceError, UsageError
from pinbot.pipeline.carry_over import reasons_to_drop
from pinbot.pipeline.run import Run
from pinbot.pipeline.validate.staging_branch import StagingBranch, wait_for_ci
from pinbot.project.clone import Clone
from pinbot.report import progress
from pinbot.services.github.client import GitHub
from pinbot.store.evidence_store import Unproven
from pinbot.util.parallel import parallel_map
from pinbot.util.text import first_few, one_line


def require_github(clone: Clone) -> None:
    """Refuse `staging_branch` in a clone that has no remote on GitHub."""
    if clone.settings.staging_branch and not clone.github:
        raise UsageError("staging_branch needs a remote on GitHub", "add the remote, or delete the setting")


def validate_on_staging_branch(run: Run) -> None:
    """Give the candidates their tags, and try those that passed their own checks on the staging branch."""
    unproven: list[str] = []

    def require(item: ImagePlan) -> None:
        try:
            run.evidence.require(item)
        except Unproven as error:
            unproven.append(item.name)
            progress.warn(f"{item.name} cannot be promoted yet: {error.message}")

    run.attempt([item for item in run.unfailed() if item.is_new], require)
    is_pulled_by_tag = bool(run.project.settings.staging_branch)
    run.attempt(run.remaining_images(), partial(run.candidates.publish, with_tag=is_pulled_by_tag))
    left_out = {*unproven, *run.stopped_by(unproven)}
    items = [item for item in run.remaining_images() if item.name not in left_out]
    new = [item for item in items if item.is_new]
    if not run.project.settings.staging_branch or not run.clone.github or not new:
        return

    images = trial_digests(run, items)
    earlier = parallel_map(lambda item: run.evidence.read(item, run.evidence.ci_slot(item, images)), new)
    if all(found.result == PASSED for found in earlier):
        progress.say(f"{STAGING_CI}: passed, earlier")
        return
    try:
        found, help = _run_trial(run, run.clone.github, items)
    except (Refusal, ServiceError) as error:
        for item in new:
            run.fail(item, error)
        return
    run.attempt(new, lambda item: run.evidence.write(item, run.evidence.ci_slot(item, images), replace(found)))
    if found.result == FAILED:
        for item in new:
            run.fail(item, Refusal(f"{STAGING_CI} failed: {found.problems[0]}", help))


def await_turn(run: Run) -> None:
    """Wait for the staging branch, if this run needs it, so that a token that lasts an hour can be made afterwards."""
    github = run.clone.github
    if github and run.project.settings.staging_branch and any(item.is_new for item in run.remaining_images()):
        StagingBranch(run, github).await_turn()


def trial_digests(run: Run, items: list[ImagePlan]) -> dict[str, str]:
    """Return the digests that the pull request would pin: these candidates', and those that wait in it."""
    waiting = {name: pin.digest for name, pin in _staying_pins(run, items).items()}
    return waiting | {item.name: run.candidates.image(item).digest for item in items}


def _staying_pins(run: Run, moving: list[ImagePlan]) -> dict[str, Reference]:
    """Return the new pins that stay in the open proposal, once the `moving` images get theirs."""
    waiting = run.destination.waiting
    dropped = reasons_to_drop(run, run.proposal, moving) if waiting else {}
    return {move.name: move.new for move in waiting if move.name not in dropped}


def _run_trial(run: Run, github: GitHub, items: list[ImagePlan]) -> tuple[Evidence, str]:
    """Push a trial of these images. Return CI's verdict, and for a failure the help to give."""
    settings, candidates = run.project.settings, run.candidates
    pins = _staying_pins(run, items)
    for item in items:
        if item.is_new:
            tag = Reference.parse(item.proposed).tag if item.action == Action.VALIDATE else candidates.tag(item)
            pins[item.name] = Reference(candidates.source(item).name, tag, candidates.image(item).digest)

    branch = StagingBranch(run, github)
    _require_unmoved(run, branch, pins)
    sha = branch.push_trial(pins)
    try:
        with progress.task(STAGING_CI) as task:
            checks = wait_for_ci(github, sha, settings.required_checks, settings.staging_timeout, task)
    except Refusal:
        _require_unmoved(run, branch, pins, sha)
        raise
    _require_unmoved(run, branch, pins, sha)

    state, names = overall(checks, settings.required_checks)
    counted = [check for check in checks if check.name in settings.required_checks]
    deciding = [check for check in counted if check.url and check.state is state]
    links = [[f"{settings.staging_branch} at {sha[:9]}", github.commit_url(sha)]]
    links += [[one_line(check.name), check.url] for check in deciding]
    if state is CiState.PASSED:
        progress.say(f"{STAGING_CI}: passed, in {task.elapsed}", "green")
        return Evidence(STAGING_CI, result=PASSED, links=links), ""
    url = deciding[0].url if deciding else github.commit_url(sha)
    help = f"see {url}; if it is flaky, run it again there, and then 'pinbot validate'"
    return Evidence(STAGING_CI, result=FAILED, problems=[names], links=links), help


def _require_unmoved(run: Run, branch: StagingBranch, pins: dict[str, Reference], pushed: str = "") -> None:
    """Refuse if a pin's tag names another digest now. CI may pull by tag, and would have judged that one."""
    pins = {name: pin for name, pin in pins.items() if not run.config.recipes[name].moving_tag}  # those have digests
    digests = parallel_map(lambda pin: run.project.registry.digest(pin.tagged(pin.tag)), pins.values())
    moved = [str(pin.tagged(pin.tag)) for pin, now in zip(pins.values(), digests, strict=True) if now != pin.digest]
    if not moved:
        return
    if pushed:  # or the next run would put the tag back, find this commit, and take its checks for a verdict
        branch.delete_if_at(pushed)
    raise Refusal(
        f"{first_few(moved)} was moved to another image, so CI's verdict would not be about the candidate",
        "find what else pushes to staging, and run again",
    )
