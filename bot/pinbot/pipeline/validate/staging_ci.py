"""Runs the project's own CI on the candidates, by pushing a commit that pins them to the staging branch."""

from __future__ import annotations

import time
from dataclasses import replace
from typing import TYPE_CHECKING

from pinbot.core.config.settings import Settings
from pinbot.core.formats import FAILED, PASSED, STAGING_CI
from pinbot.core.oci.reference import Reference
from pinbot.core.plan import Item
from pinbot.core.trailers import is_untouched
from pinbot.core.validation.ci_status import CiCheck, State, overall
from pinbot.core.validation.evidence import Evidence
from pinbot.errors import Refusal, ServiceError, UsageError
from pinbot.pipeline.carry_over import still_waiting
from pinbot.pipeline.run import Run
from pinbot.project import commits
from pinbot.project.evidence_store import Unproven
from pinbot.report import progress
from pinbot.util.parallel import each
from pinbot.util.retry import retry
from pinbot.util.text import duration, one_line, some

if TYPE_CHECKING:
    from pinbot.services.github.client import GitHub

_FIRST_CHECK = 15 * 60  # CI that has not started by then will not
_SETTLE = 60  # with no required_checks, how long a green commit is watched for checks that start late
_LONGEST_PAUSE = 60


def require_github(run: Run) -> None:
    if run.project.settings.staging_branch and not run.project.github:
        raise UsageError("staging_branch needs a remote on GitHub", "add the remote, or delete the setting")


def validate_on_staging_branch(run: Run) -> None:
    """Give the candidates their tags, and try those that passed their own checks on the staging branch."""
    unproven: list[str] = []

    def require(item: Item) -> None:
        try:
            run.evidence.require(item)
        except Unproven as error:
            unproven.append(item.name)
            progress.warn(f"{item.name} cannot be promoted yet: {error.message}")

    run.attempt([item for item in run.unfailed() if item.is_new], require)
    run.attempt(run.standing(), run.candidates.publish)
    left_out = {*unproven, *run.stopped_by(unproven)}
    items = [item for item in run.standing() if item.name not in left_out]
    new = [item for item in items if item.is_new]
    if not run.project.settings.staging_branch or not run.project.github or not new:
        return

    images = trial_set(run, items)
    if all(each(lambda item: run.evidence.read(item, run.evidence.ci_slot(item, images)).result == PASSED, new)):
        progress.say(f"{STAGING_CI}: passed, earlier")
        return
    try:
        found, help = _try(run, run.project.github, items)
    except (Refusal, ServiceError) as error:
        for item in new:
            run.fail(item, error)
        return
    run.attempt(new, lambda item: run.evidence.write(item, run.evidence.ci_slot(item, images), replace(found)))
    for item in new if found.result == FAILED else ():
        run.fail(item, Refusal(f"{STAGING_CI} failed: {found.problems[0]}", help))


def trial_set(run: Run, items: list[Item]) -> dict[str, str]:
    """The digests that the pull request would pin: these candidates, and what is waiting in it."""
    waiting = {move.name: move.new.digest for move in still_waiting(run, run.proposal, items)}
    return waiting | {item.name: run.candidates.image(item).digest for item in items}


def _try(run: Run, github: GitHub, items: list[Item]) -> tuple[Evidence, str]:
    pins = {move.name: move.new for move in still_waiting(run, run.proposal, items)}
    for item in (item for item in items if item.is_new):
        pins[item.name] = Reference(
            run.candidates.source(item).name, run.candidates.tag(item), run.candidates.image(item).digest
        )
    _require_unmoved(run, pins)
    sha = _push(run, github, pins)
    try:
        with progress.task(STAGING_CI) as task:
            state, names, checks = _wait(run, github, sha, task)
    except Refusal:
        _require_unmoved(run, pins, sha)
        raise
    _require_unmoved(run, pins, sha)

    required = run.project.settings.required_checks
    links = [[f"{run.project.settings.staging_branch} at {sha[:9]}", github.commit_url(sha)]]
    ran = [c for c in checks if c.url and c.state is state and (not required or c.name in required)]
    links += [[one_line(check.name), check.url] for check in ran]
    if state is State.PASSED:
        progress.say(f"{STAGING_CI}: passed, in {task.elapsed}", "green")
        return Evidence(STAGING_CI, result=PASSED, links=links), ""
    help = f"see {ran[0].url if ran else github.commit_url(sha)}; if it is flaky, run it again there, and then pinbot"
    return Evidence(STAGING_CI, result=FAILED, problems=[names], links=links), help


def _require_unmoved(run: Run, pins: dict[str, Reference], pushed: str = "") -> None:
    """CI may pull by tag, so its verdict is about these digests only if the tags still name them."""
    digests = each(lambda pin: run.project.registry.digest(pin.tagged(pin.tag)), pins.values())
    if moved := [
        str(pin.tagged(pin.tag)) for pin, now in zip(pins.values(), digests, strict=True) if now != pin.digest
    ]:
        if pushed:  # or the next run would put the tag back, find this commit, and take its checks for a verdict
            commits.push(run.project, run.project.settings.staging_branch, "", pushed)
        raise Refusal(
            f"{some(moved)} was moved to another image, so CI's verdict would not be about the candidate",
            "find what else pushes to staging, and run again",
        )


def _push(run: Run, github: GitHub, pins: dict[str, Reference]) -> str:
    project, branch = run.project, run.project.settings.staging_branch
    tree = run.snapshot.pinning(pins, in_full=True)
    tip = project.remote.branches(branch)[1].get(branch, "")
    if tip:
        project.remote.fetch(tip)
        (last,) = project.git.log("-1", tip)
        # Where pins are bare tags, the tree does not tell which digests CI ran on. The message does.
        if last.tree == tree and all(str(pin) in last.message for pin in pins.values()):
            # It started no CI, perhaps because of the token that pushed it. Only another push can.
            if time.time() - last.time >= _time_to_start(project.settings) and not github.checks(tip):
                commits.push(project, branch, "", tip)
                commits.push(project, branch, tip, "")
            return tip
        if not is_untouched(last.message, last.tree) and not project.git.is_ancestor(tip, run.plan.commit):
            commits.set_aside(project, branch, tip)
    parents = list(filter(None, (run.plan.commit, run.plan.branch_commit)))
    text = f"Try staging images of {some(sorted(pins))}\n\n" + "\n".join(map(str, pins.values()))
    commits.push(project, branch, sha := commits.commit(project, tree, parents, text), tip)
    return sha


def _wait(run: Run, github: GitHub, sha: str, task: progress.Task) -> tuple[State, str, list[CiCheck]]:
    settings, started = run.project.settings, time.monotonic()
    settle = 0 if settings.required_checks else min(_SETTLE, settings.staging_timeout / 10)
    green_since, pause, shown = None, 0.5, ""
    checks = github.checks(sha)
    while True:
        state, names = overall(checks, settings.required_checks)
        now = time.monotonic()
        green_since = (green_since or now) if state is State.PASSED else None
        if state is State.FAILED or (green_since and now - green_since >= settle):
            return state, names, checks
        patience = _time_to_start(settings) if state is State.SKIPPED else settings.staging_timeout
        left = green_since + settle - now if green_since else started + patience - now
        if left <= 0:
            raise _no_verdict(state, names, checks, f"{github.commit_url(sha)} after {duration(patience)}")
        awaited = f"someone to approve {names}" if state is State.HELD else names or "checks to start"
        if shown != (shown := f"waiting for {awaited} on {github.commit_url(sha)}"):
            task.update(shown, is_step=True)
        pause = min(pause * 1.5, _LONGEST_PAUSE)
        checks = _look_again(github, sha, min(pause, left), started + settings.staging_timeout)


def _time_to_start(settings: Settings) -> float:
    return min(settings.staging_timeout, _FIRST_CHECK)


def _look_again(github: GitHub, sha: str, pause: float, deadline: float) -> list[CiCheck]:
    """A wait of hours outlasts an outage, but not a refusal."""
    from pinbot.services.github.client import GitHubError

    doubling = [min(pause * 2**times, _LONGEST_PAUSE) for times in range(1, 8)]
    time.sleep(pause)
    return retry(
        lambda: github.checks(sha),
        GitHubError,
        doubling,
        can_help=lambda error: error.status not in (401, 403, 404),
        deadline=deadline,
        notify=lambda error: progress.warn(f"{error.message}; still waiting"),
    )


def _no_verdict(state: State, names: str, checks: list[CiCheck], where: str) -> Refusal:
    if state is State.HELD:
        return Refusal(f"{names} awaits approval on {where}", "approve it and run again; an App's pushes are not held")
    if state is State.RUNNING:
        return Refusal(
            f"{STAGING_CI} is still waiting for {names} on {where}",
            "a rerun resumes the wait; raise staging_timeout, or check the names in required_checks",
        )
    if checks:
        return Refusal(f"every check was skipped on {where}", "check the workflows' conditions for the staging branch")
    return Refusal(
        f"no check has started on {where}",
        "a push made with Actions' own token starts no workflow: use an App's token. "
        "Else check that CI runs on pushes to the staging branch",
    )
