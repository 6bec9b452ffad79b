"""One night after another: upstream breaks and mends, base images move, and people close, revert and merge."""

import sys
import time

import pytest

from support import images
from support.messages import Response
from support.server import Server

DAY = 86_400
DOCKERFILE = "FROM @REGISTRY@/base:1\nRUN wget -Y off -qO /package {url}\nCOPY version /version\n"
PINBOT_AHEAD = """#!{python}
import sys, time
real = time.time
time.time = lambda: real() + {ahead}
from pinbot.cli import main
sys.exit(main())
"""


class Upstream(Server):
    """Serves the one package that a build downloads."""

    package = "1"

    def handle(self, request):
        return Response(200, {}, self.package.encode())


class World:
    """A project with one image, and what goes on around it."""

    def __init__(self, project, github, upstream, script):
        self.project, self.github, self.upstream = project, github, upstream
        self.day = 0
        self._script = script
        self.move_base("1")
        project.with_images(
            "ci_cpu",
            recipe="network: host\nmax_age: 5d\nchecks: smoke",
            more="[check smoke]\nrun: test $(cat /package) != broken",
            files={"images/ci_cpu/Dockerfile": DOCKERFILE.format(url=upstream.url)},
        )

    def wait(self, days=1):
        """Puts pinbot's clock and git's ahead. A day has an hour over, so that no age is exactly at its limit."""
        self.day += days
        self._script.write_text(PINBOT_AHEAD.format(python=sys.executable, ahead=self._ahead))
        self._script.chmod(0o755)
        self.project.command = self._script
        self.project.env["GIT_COMMITTER_DATE"] = f"{int(time.time() + self._ahead)} +0000"

    @property
    def _ahead(self):
        return self.day * (DAY + 3600)

    def bump(self, *args):
        """Returns the image's result, with what is in it if it is newly proposed."""
        done = self.project.pinbot("bump", "--json", *args, code=None)
        result = done.images["ci_cpu"]["result"]
        assert done.code == (result == "failed"), done.err
        is_new = "promote ci_cpu" in done.err
        return self.inside(self.project.proposed["ci_cpu"]) if is_new else result

    def inside(self, image):
        script = "echo base $(cat /release), package $(cat /package), version $(cat /version)"
        return self.project.docker("run", "--rm", "--network=none", image, "sh", "-c", script).strip()

    def move_base(self, release):
        repository = f"{self.project.namespace}/base"
        images.push_image(self.project.host, repository, "1", busybox=True, files={"release": release.encode()})

    def release(self, package):
        self.upstream.package = package

    def edit(self, version):
        self.project.change("ci_cpu", version)

    def merge(self):
        self.project.merge(squash=True)

    def close(self):
        (pull,) = self.github.open_pulls
        self.github.close(pull.number)
        pull.closed_at += self._ahead

    def revert(self):
        """Reverts the latest commit that moved the pin."""
        self.project.git("revert", "--no-edit", self.project.git("log", "-1", "--format=%H", "--", "ci"))
        self.project.commit(message="Go on working")


@pytest.fixture
def world(project, github, tmp_path):
    with Upstream() as upstream:
        yield World(project, github, upstream, tmp_path / "pinbot_ahead.py")


@pytest.fixture
def pinned(world):
    assert world.bump() == "base 1, package 1, version 1"
    world.merge()
    world.wait()


# What happens by day, and what that night's bump then does. The recipe's max_age is five days.
NIGHTS = [
    ([], "base 1, package 1, version 1"),
    (["merge"], "current"),
    # Edits of the last line take the package from the cache, and do not put the refresh off.
    (["release 2", "edit 2"], "base 1, package 1, version 2"),
    (["merge", "edit 3"], "base 1, package 1, version 3"),
    (["merge"], "current"),
    ([], "base 1, package 2, version 3"),
    # A closed refresh puts the next one off by max_age.
    (["close", "release 3"], "declined"),
    *[([], "declined")] * 4,
    ([], "base 1, package 3, version 3"),
    # A build on a new base downloads a broken package, until upstream mends it.
    (["merge", "move_base 2", "release broken"], "failed"),
    ([], "failed"),
    (["release 4"], "base 2, package 4, version 3"),
    # A reverted refresh holds until the base moves again.
    (["merge", "revert"], "declined"),
    (["move_base 3"], "base 3, package 4, version 3"),
    # A reverted change stays declined, on any base and at any age.
    (["merge", "edit 4"], "base 3, package 4, version 4"),
    (["merge", "revert"], "declined"),
    (["move_base 4", "release 5"], "declined"),
    *[([], "declined")] * 4,
    # So does a closed one.
    (["edit 5"], "base 4, package 5, version 5"),
    (["close", "move_base 5"], "declined"),
    # With the change taken back, refreshes go on.
    (["edit 3"], "base 5, package 5, version 3"),
    ([], "proposed"),
    (["move_base 6"], "base 6, package 5, version 3"),
    (["merge"], "current"),
]


@pytest.mark.long
def test_thirty_nights(world):
    assert len(NIGHTS) == 30
    for night, (events, expected) in enumerate(NIGHTS, 1):
        for event, *words in map(str.split, events):
            getattr(world, event)(*words)

        assert world.bump() == expected, f"night {night}"

        world.wait()
    assert world.inside(world.project.pins()["ci_cpu"]) == "base 6, package 5, version 3"


def test_no_layer_of_a_failed_build_reaches_one_with_other_inputs(world):
    world.release("broken")
    assert world.bump() == "failed"
    assert "check smoke on linux/amd64 failed" in world.project.pinbot("validate", code=1).err  # which still finds it
    world.release("2")
    world.edit(2)

    assert world.bump() == "base 1, package 2, version 2"


def test_a_refresh_that_is_reverted_comes_again_in_its_time_or_by_force(world, pinned):
    world.wait(5)
    world.release("2")
    assert world.bump() == "base 1, package 2, version 1"
    world.merge()
    world.revert()
    world.release("3")
    world.wait(4)
    assert world.bump() == "declined"
    assert "staging has no build" in world.project.pinbot("promote", "--force", code=1).err
    assert world.project.pinbot("plan", "--force", "--json").images["ci_cpu"]["to_build"] == ["linux/amd64"]

    world.wait()

    assert world.bump() == "base 1, package 3, version 1"


def test_a_change_that_is_retried_is_refreshed_while_it_waits(world, pinned):
    world.edit(2)
    world.bump()
    world.close()
    assert world.bump("--retry") == "base 1, package 1, version 2"

    world.move_base("2")

    assert world.bump() == "base 2, package 1, version 2"


def test_a_pull_requests_build_is_promoted_only_on_todays_base(world, project, pinned):
    project.git("switch", "--quiet", "--create", "feature")
    world.edit(2)
    built = project.pinbot("build", "--changed", "--json").images["ci_cpu"]["reference"]
    world.move_base("2")
    project.git("switch", "--quiet", "main")
    project.git("merge", "--quiet", "--squash", "feature")
    project.commit(message="Move to version 2")
    assert project.pinbot("get", "ci_cpu", "--candidate").out.strip() == built

    assert world.bump("--changed") == "base 2, package 1, version 2"


def test_a_pull_request_and_a_bump_that_build_the_same_inputs_each_keep_their_own(world, project, tmp_path):
    def stage(branch, *words):
        project.git("switch", "--quiet", branch)
        own = {"PINBOT_RECEIPTS": str(tmp_path / f"{branch}-receipts")}  # as each run on Actions has
        return project.pinbot(*words, "--plan", tmp_path / f"{branch}.json", "--json", env=own).images["ci_cpu"]

    (tmp_path / "main.json").write_text(project.pinbot("plan", "--json").out)
    project.git("switch", "--quiet", "--create", "feature")
    project.commit({"README.md": ""})
    (tmp_path / "feature.json").write_text(project.pinbot("plan", "--changed", "--json").out)
    staging = f"{project.namespace}/staging/ci_cpu"

    bumps = stage("main", "build")["reference"]
    stage("main", "validate")
    # The pull request's job looked before the bump's had pushed, and pushes after it.
    (tag,) = (tag for tag in images.tags_of(project.host, staging) if tag.startswith("fp-"))
    images.push_image(project.host, staging, tag)
    pulls = stage("feature", "build")["reference"]
    stage("feature", "validate")
    # A third run replaces that build too, before the pull request's CI asks for it.
    images.push_image(project.host, staging, tag)
    stage("feature", "validate", "--collect")
    assert project.pinbot("get", "ci_cpu", "--candidate").out.strip() == pulls != bumps

    stage("main", "promote")
    stage("main", "propose")

    assert bumps.endswith(project.proposed["ci_cpu"].rpartition("@")[2])


def test_a_childs_change_stays_declined_when_its_parent_moves(project, github):
    child = "[image ci_child]\ndockerfile: child/Dockerfile\nargs: BASE={image:ci_cpu}"
    project.with_images("ci_cpu", more=child, files={"child/Dockerfile": "ARG BASE\nFROM $BASE\n"})
    project.pinbot("bump")
    project.merge()
    project.commit({"child/Dockerfile": "ARG BASE\nFROM $BASE\nENV UNWANTED=1\n"})
    project.pinbot("bump")
    github.close(2)

    project.change("ci_cpu", 2)

    planned = project.pinbot("plan", "--json").images
    assert (planned["ci_cpu"]["action"], planned["ci_child"]["action"]) == ("build", "declined")


def test_a_declined_refresh_does_not_stop_a_change_to_another_member_of_its_group(project, github):
    old, recipes, files = "20260101-000000-0123abcde", "", {}
    pins = f"ci_tag: {old}\nci_cpu: @REGISTRY@/ci-cpu:%(ci_tag)s\nci_gpu: @REGISTRY@/ci-gpu:%(ci_tag)s"
    for name in ("ci_cpu", "ci_gpu"):
        recipes += f"[image {name}]\ndockerfile: {name}/Dockerfile\n"
        files[f"{name}/Dockerfile"] = "FROM @REGISTRY@/base:1\n"
    images.push_image(project.host, f"{project.namespace}/base", "1", busybox=True)
    project.configure(recipes, files, pins=pins)
    project.pinbot("bump")
    project.merge()
    images.push_image(project.host, f"{project.namespace}/base", "1", busybox=True, files={"release": b"2"})
    project.pinbot("bump")
    github.close(2)

    project.commit({"ci_gpu/Dockerfile": "FROM @REGISTRY@/base:1\nENV WANTED=1\n"})
    project.pinbot("bump")
    project.pinbot("bump")

    before, after = project.pins(), project.proposed
    assert len(github.open_pulls) == 1
    assert images.digest_of(after["ci_cpu"]) == images.digest_of(before["ci_cpu"])
    assert "WANTED=1" in images.config_of(after["ci_gpu"])["config"]["Env"]
