"""`bump --here --push` is disturbed at each of its own steps. The rerun ends as an undisturbed run does."""

import shutil
import signal
from contextlib import contextmanager

import pytest

from support.faults import Lose, Reply
from support.project import INI
from support.trial import without_names

COMMAND = ("bump", "--here", "--push")


@pytest.fixture(scope="module")
def on_branch(new_trial, undisturbed):
    """One trial, whose branch has a pull request. Leaving the block checks a rerun, and puts all back."""
    with new_trial(undisturbed.work) as trial:
        project, github = trial.project, trial.github
        project.git("switch", "--quiet", "--create", "gcc")
        start = project.commit(message="Move to a new compiler")
        project.git("push", "--quiet", str(github.bare), "gcc")
        pull = github.open_pull("gcc")
        project.write({"notes.txt": "not committed"})

        def outcome():
            return {
                "commits": without_names(github.git("log", "--patch", "--format=%B", "main..gcc")),
                "is pushed": project.git("rev-parse", "HEAD") == github.git("rev-parse", "gcc"),
                "comments": list(map(without_names, pull.comments)),
                "work tree": project.git("status", "--porcelain"),
                "notes of pinbot's": project.git("for-each-ref", "refs/worktree"),
            }

        def put_back():
            project.git("reset", "--quiet", "--hard", start)
            github.git("update-ref", "refs/heads/gcc", start)
            pull.comments.clear()
            trial.count_anew()

        project.pinbot(*COMMAND)
        expected, steps = outcome(), list(trial.steps)
        assert expected["is pushed"] and INI in expected["commits"] and len(expected["comments"]) == 1
        put_back()

        @contextmanager
        def disturbed(what):
            try:
                yield trial
                trial.disturb(lambda _: None)
                project.pinbot(*COMMAND)
                assert outcome() == expected, what
            finally:
                put_back()

        last_push = max(
            index for index, step in enumerate(steps) if step.kind.endswith("receive-pack") and step.is_write
        )
        disturbed.steps = [step for step in steps[last_push:] if step.kind.startswith(("git", "PyGithub"))]
        yield disturbed


def test_killed_after_each_write_to_github(on_branch):
    writes = [step for step in on_branch.steps if step.is_write]
    assert len(writes) == 2
    for step in writes:
        with on_branch(step) as trial:
            process = trial.project.start(*COMMAND)
            trial.disturb(lambda _: None, lambda done, step=step, process=process: done == step and process.kill())
            process.communicate()
            assert process.returncode == -signal.SIGKILL


def test_each_request_from_the_push_on_fails_for_good(on_branch):
    with on_branch("each failure in turn") as trial:
        for step in on_branch.steps:
            trial.disturb(lambda now, step=step: Reply(403) if now.kind == step.kind and now.nth >= 1 else None)
            assert "help: " in trial.project.pinbot(*COMMAND, code=3).err, step


def test_lost_replies_make_no_second_commit_or_comment(on_branch):
    with on_branch("lost replies") as trial:
        trial.disturb(lambda step: Lose() if step in on_branch.steps and step.is_write else None)
        trial.project.pinbot(*COMMAND)


@pytest.mark.parametrize("words", ["update-ref refs/worktree", "read-tree -m", "update-ref -m", "half"])
def test_killed_after_each_write_to_the_clone(on_branch, tmp_path, words):
    """At "half", git has written the INI and not yet the index."""
    git, real = tmp_path / "git", shutil.which("git")
    action = f'{real} "$@"'
    if words == "half":
        words, action = "read-tree -m", f'for last; do :; done; {real} show "$last:{INI}" > {INI}'
    git.write_text(f'#!/bin/sh\ncase "$*" in *"{words}"*) {action}; kill -KILL $PPID ;; *) exec {real} "$@" ;; esac\n')
    git.chmod(0o755)

    with on_branch(words) as trial:
        trial.project.pinbot(*COMMAND, code=-signal.SIGKILL, env={"PATH": f"{tmp_path}:{trial.project.env['PATH']}"})
