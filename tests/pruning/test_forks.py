"""Over generated histories of a project and its fork, which share production, a stale clone deletes no pin.

PRUNE_SEEDS=100-120 runs those histories in place of the usual ones.
"""

import random
import subprocess
import time
from typing import NamedTuple

import pytest

from support import leftovers
from support.histories import DAY, seeds
from support.project import INI

PATHS = INI, "docker-images.ini", "images/all.ini", "ci/pins.cfg", "images.conf"
STEPS = 20
TEXT = """[pins]
app: {registry}/app:{commit.pin.tag}
[pinbot]
staging: {registry}/staging/app
base: main, release/*
keep: {commit.keep}d
[image app]
dockerfile: Dockerfile
"""


class Commit(NamedTuple):
    mark: int
    day: int  # how long ago
    parent: "Commit | None"
    pin: leftovers.Pushed
    paths: tuple = (INI,)  # of the INI; two while it is being moved
    keep: int = 1

    def line(self):
        return [self, *(self.parent.line() if self.parent else [])]


class Forks:
    """Two bare repositories, each with its refs and the images that it promoted."""

    def __init__(self, project, seed):
        self.project, self.random, self.commits = project, random.Random(seed), []
        self.upstream, self.fork = (project.root.with_name(f"{name}.git") for name in ("upstream", "fork"))
        self.promoted = {self.upstream: [], self.fork: []}
        self.day = 10 * STEPS + 5
        self.commits.append(Commit(1, self.day, None, self.promote(self.upstream)))
        self.refs = {each: {"heads/main": self.commits[0]} for each in self.promoted}
        for _ in range(STEPS):
            self.day -= 10
            self.step(self.random.choice([self.upstream, self.upstream, self.fork]))

    def promote(self, repository):
        when, by = int(time.time()) - self.day * DAY, leftovers.promoted_by(repository)
        image = leftovers.push(self.project.host, f"{self.project.namespace}/app", "app", when, by=by)
        self.promoted[repository].append(image)
        return image

    def step(self, repository):
        refs, choice = self.refs[repository], self.random.choice
        branch = choice(["heads/main", *(ref for ref in refs if ref.startswith("heads/"))])
        tip, path = refs[branch], choice(PATHS)

        def commit(**changes):
            self.commits.append(tip._replace(mark=len(self.commits) + 1, day=self.day, parent=tip, **changes))
            refs[branch] = self.commits[-1]

        def bump():
            commit(pin=self.promote(repository), paths=tip.paths[-1:])

        steps = [bump] * 5 + [
            lambda: commit(paths=(path,)),
            lambda: commit(paths=(path,), pin=self.promote(repository)),
            lambda: commit(paths=(tip.paths[-1], path)),
            lambda: commit(pin=choice(tip.line()).pin, paths=tip.paths[-1:]),
            lambda: commit(keep=choice([1, 30, 80])),
            lambda: refs.update({choice(["heads/release/", "heads/topic-", "tags/v"]) + str(self.day): tip}),
            lambda: refs.update({f"heads/release/{self.day}": choice(tip.line())}),
            lambda: self.refs[self.fork].update({"heads/main": self.refs[self.upstream]["heads/main"]}),
            lambda: self.promote(repository),  # and its pull request is closed
        ]
        choice(steps)()

    def write(self, repository):
        script = ""
        for commit in self.commits:
            text, when = TEXT.format(registry=self.project.registry, commit=commit), int(time.time()) - commit.day * DAY
            script += f"commit refs/scratch\nmark :{commit.mark}\ncommitter A <a@example.com> {when} +0000\n"
            script += f"data <<.\ncommit {commit.mark}\n.\n" + (
                f"from :{commit.parent.mark}\n" if commit.parent else ""
            )
            script += "deleteall\nM 644 inline Dockerfile\ndata 12\nFROM scratch\n"
            script += "".join(f"M 644 inline {path}\ndata {len(text)}\n{text}\n" for path in commit.paths)
        script += "".join(f"reset refs/{ref}\nfrom :{tip.mark}\n" for ref, tip in self.refs[repository].items())
        self.project.git("init", "--quiet", "--bare", "--initial-branch=main", str(repository))
        command = ["git", "fast-import", "--quiet", "--force"]
        subprocess.run(command, cwd=repository, env=self.project.env, input=script.encode(), check=True)

    def must_stay(self, repository):
        """Its pins, those that its bases had within their longest keep, and all that the other promoted."""
        refs = self.refs[repository]
        bases = [tip for ref, tip in refs.items() if ref == "heads/main" or "release/" in ref]
        keep = max(base.keep for base in bases)
        recent = [each.parent.pin for base in bases for each in base.line() if each.parent and each.day < keep]
        theirs = self.promoted[self.fork if repository == self.upstream else self.upstream]
        return [*(tip.pin for tip in refs.values()), *recent, *theirs]


@pytest.mark.parametrize("seed", seeds("0-3"))
def test_a_stale_clone_of_a_project_or_of_its_fork_leaves_every_pin_whole(project, seed):
    forks = Forks(project, seed)
    repository = forks.fork if seed % 2 else forks.upstream
    forks.day = 1000
    unneeded = forks.promote(repository)
    forks.write(repository)
    line = forks.refs[repository]["heads/main"].line()
    behind = forks.random.randrange(len(line))
    project.git("remote", "add", "origin", str(repository))
    project.git(
        "fetch", "--quiet", "--no-tags", "origin", project.git("-C", str(repository), "rev-parse", f"main~{behind}")
    )
    project.git("reset", "--quiet", "--hard", "FETCH_HEAD")

    project.pinbot("prune", "-f", line[behind].paths[-1], "--production", "--yes")

    assert [image.tag for image in forks.must_stay(repository) if not image.is_whole] == []
    assert unneeded.is_gone
