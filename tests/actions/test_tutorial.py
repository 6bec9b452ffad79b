"""Follows docs/tutorial.md. With `-s`, it prints what each command said, for bringing the page up to date."""

import os
import re
import subprocess
from pathlib import Path

import pytest

TUTORIAL = (Path(__file__).parents[2] / "docs/tutorial.md").read_text()


class Reader:
    """Types what the page says, with loopback for its addresses."""

    def __init__(self, project):
        self._project = project
        self._ours = {"ghcr.io/acme": project.registry, "busybox:1.37": project.base, "OWNER/pinbot@COMMIT": "./"}
        self._blocks = re.findall(r"^```console\n(.*?)^```", TUTORIAL, re.M | re.S)
        files = re.findall(r"^`(\S+)`:\n\n```\w+\n(.*?)^```", TUTORIAL, re.M | re.S)
        project.write({name: self._on_loopback(text) for name, text in files})
        self._env = project.env | {"PATH": f"{Path(project.command).parent}:{os.environ['PATH']}"}
        # The reader's own pushes need no login here.
        project.git("remote", "set-url", "--push", "origin", str(project.github.bare))

    @property
    def is_done(self):
        return not self._blocks

    def type(self, blocks=1):
        """Returns the output of the last command."""
        commands = [line for _ in range(blocks) for line in re.findall(r"^\$ (.*)", self._blocks.pop(0), re.M)]
        return [self._run(command) for command in commands][-1]

    def _run(self, command):
        options = {"cwd": self._project.root, "env": self._env, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        done = subprocess.run(["bash", "-c", self._on_loopback(command)], text=True, **options)
        print(f"$ {command}\n{done.stdout.replace(self._project.registry, 'ghcr.io/acme')}", end="")
        assert done.returncode == (1 if command.endswith("# fails") else 0), done.stdout
        return done.stdout.strip()

    def _on_loopback(self, text):
        for theirs, ours in self._ours.items():
            text = text.replace(theirs, ours)
        return text


@pytest.mark.long
def test_the_tutorial_ends_with_the_change_pinned(project, github, act):
    def succeeds(run):
        assert run.succeeded, run.log
        print(run.summary)

    reader = Reader(project)

    reader.type(blocks=3)
    succeeds(act.push("bump.yml"))
    github.merge(1)
    first_pin = reader.type()

    reader.type(blocks=2)
    change = github.open_pull("refuse-two-names", "main", "Refuse two names")
    succeeds(act.pull_request("images.yml", change))
    staged = reader.type()

    github.merge(change.number, squash=True)
    succeeds(act.push("bump.yml"))
    proposed = reader.type()
    github.merge(3)
    plan = reader.type()

    assert first_pin != proposed == project.pins()["ci"] and "/staging/" in staged
    assert plan.endswith("Nothing to do.") and reader.is_done
