"""A bump is disturbed at each of its requests in turn. The rerun ends as an undisturbed run does."""

import itertools
import shlex
import shutil
import signal
from operator import itemgetter

import pytest

from support import oci
from support.faults import Cut, Drop, Lose, Reply, busy
from support.project import INI
from support.trial import Step

SHARES = 12  # the steps are known only from a run, so each test takes every twelfth
DENIED = Reply(403, {"Content-Type": "application/json"}, oci.error(403, "DENIED", "not today").body)


def killed_after(trial, step):
    trial.disturb(lambda _: None, lambda done: done == step and process.kill())
    with trial.project.start("bump") as process:
        _, err = process.communicate()
    assert process.returncode == -signal.SIGKILL, f"{step}\n{err}"


def failing_from(trial, step):
    """Other clients than pinbot's own take long over a 503, and give up at once on a denial."""
    fault = busy() if step.kind.startswith("pinbot") else DENIED
    trial.disturb(lambda now: fault if now.kind == step.kind and now.nth >= step.nth else None)
    result = trial.project.pinbot("bump", code=None)
    assert step in trial.steps
    # A failed request is never the answer "no".
    assert result.code == 0 or (result.code == 3 and "help: " in result.err), f"{step}\n{result.err}"


def assert_a_rerun_mends(trial, outcome, step):
    """In all that `outcome` names."""
    trial.assert_sound()
    trial.disturb(lambda _: None)
    trial.project.pinbot("bump")
    assert {name: seen for name, seen in trial.outcome().items() if name in outcome} == outcome, step


def noting_builds(project):
    """Returns a file that gets a line for each build that is started."""
    folder = project.root.with_name("spy")
    folder.mkdir()
    (notes := folder / "builds").touch()
    note = f'[ "$1 $2" != "buildx build" ] || echo >>{shlex.quote(str(notes))}'
    (folder / "docker").write_text(f'#!/bin/sh\n{note}\nexec {shutil.which("docker")} "$@"\n')
    (folder / "docker").chmod(0o755)
    project.env["PATH"] = f"{folder}:{project.env['PATH']}"
    return notes


@pytest.mark.parametrize("share", range(SHARES))
def test_killed_after_each_write(new_trial, undisturbed, share):
    writes = [(step, work) for step, work in undisturbed.steps if step.is_write]
    assert len(writes) > SHARES
    for step, work in writes[share::SHARES]:
        with new_trial(work) as trial:
            builds = noting_builds(trial.project)
            killed_after(trial, step)
            assert_a_rerun_mends(trial, undisturbed.outcome, step)
            assert builds.read_text().count("\n") == (0 if work else 1), step


@pytest.mark.parametrize("share", range(SHARES))
def test_each_request_fails_for_good(new_trial, undisturbed, share):
    assert len(undisturbed.steps) > SHARES
    for work, group in itertools.groupby(undisturbed.steps[share::SHARES], key=itemgetter(1)):
        waiting = [step for step, _ in group]
        while waiting:
            with new_trial(work) as trial:
                failed = []
                # A failure that stored nothing leaves the trial fit for the next, and one rerun serves for both.
                while waiting and not trial.has_stored():
                    failed.append(waiting.pop(0))
                    trial.count_anew()
                    failing_from(trial, failed[-1])
                assert_a_rerun_mends(trial, undisturbed.outcome, failed)


@pytest.mark.parametrize("fault", [Reply(502), Drop(), Lose(), Cut()], ids=["502", "dropped", "lost", "cut"])
def test_a_passing_fault_in_every_kind_of_request_needs_no_rerun(trial, undisturbed, fault):
    is_ours = ("pinbot", "git", "PyGithub")
    trial.disturb(lambda step: fault if step.nth == 1 and step.kind.startswith(is_ours) else None)

    trial.project.pinbot("bump")

    assert trial.outcome() == undisturbed.outcome


def newer_image(trial):
    trial.project.pinbot("bump")
    trial.project.commit({"image/version": "2\n"})


def image_on_hold(trial):
    trial.project.pinbot("bump")
    trial.project.commit({INI: trial.project.read().replace("checks: smoke", "checks: smoke\nhold: not now")})


@pytest.mark.parametrize("situation", [newer_image, image_on_hold])
def test_killed_while_it_updates_or_closes_the_pull_request(new_trial, undisturbed, situation):
    with new_trial(undisturbed.work) as calm:
        situation(calm)
        earlier = len(calm.steps)
        calm.project.pinbot("bump")
        outcome = calm.outcome()
    if situation is image_on_hold:  # the branch may outlive its pull request, as when a person closes one
        del outcome["branches"], outcome["commits"]
    writes = [step for step in calm.steps[earlier:] if step.is_write and step.kind.startswith(("git", "PyGithub"))]
    assert len(writes) >= 2
    for step in writes:
        with new_trial(undisturbed.work) as trial:
            situation(trial)
            killed_after(trial, step)
            assert_a_rerun_mends(trial, outcome, step)


def test_killed_after_it_pushes_the_staging_branch(trial):
    settings = "[pinbot]\nstaging_branch: ci-staging\nrequired_checks: tests"
    trial.project.commit({INI: trial.project.read().replace("[pinbot]", settings)})
    pushed = []
    trial.github.on_push = lambda branch, commit: (pushed.append(branch), trial.github.add_check(commit, "tests"))

    killed_after(trial, Step("git POST /acme/widgets.git/git-receive-pack", 1, True))
    assert trial.outcome()["production"] == []
    trial.project.pinbot("bump")

    trial.assert_sound()
    assert pushed == ["ci-staging", "pinbot/bump"] and len(trial.github.pulls) == 1
