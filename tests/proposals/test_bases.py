"""A branch and a pull request for each base and each INI."""

import re

import pytest

from support import images
from support.project import INI

pytestmark = pytest.mark.usefixtures("shared_builds")

RELEASE, VERSION = "release/1.0", "images/ci_cpu/version"


def bump(project, *args, **options):
    """Its outcome and its branch."""
    published = project.pinbot("bump", "--json", *args, **options).json["pull_request"]
    return published["outcome"], published["branch"]


def action(project, *args):
    return project.pinbot("plan", "--json", *args).images["ci_cpu"]["action"]


def pull_from(github, branch):
    (pull,) = (pull for pull in github.open_pulls if pull.head == branch)
    return pull


def only_pins(github, pull):
    return github.git("diff", "--name-only", f"{pull.base}...{pull.head}").split()


def as_released(github, pull, branch="pinbot/bump"):
    """Leaves a proposal as the first release would have: on that branch, and with no word of base or INI."""
    message = re.sub(r"Pinbot-Base: .*\n", "", github.git("log", "-1", "--format=%B", pull.head))
    commit = github.git("commit-tree", f"{pull.head}^{{tree}}", "-p", f"{pull.head}^", "-m", message)
    github.git("branch", "-D", pull.head)
    github.git("branch", branch, commit)
    body = pull.body.replace("**The gates passed.**", "**1 check passed.**")  # it counted them as one
    pull.head, pull.body = branch, re.sub(r',"ini":.*\}', "}", body)


def test_a_fix_on_a_release_branch_while_main_has_a_bump_open(project, github, share):
    project.with_images("ci_cpu", settings="base: main, release/*")
    project.git("branch", RELEASE)
    project.change("ci_cpu", 2)
    assert bump(project) == ("opened", "pinbot/bump")
    of_main = github.git("rev-parse", "pinbot/bump")

    project.git("switch", "--quiet", RELEASE)
    share({"fix.txt": ""})
    outcome, branch = bump(project)

    pull = pull_from(github, branch)
    assert (outcome, pull.base, only_pins(github, pull)) == ("opened", RELEASE, [INI])
    assert github.git("rev-parse", "pinbot/bump") == of_main

    # Both can pin one image, and a no on one base says nothing of the other.
    share({VERSION: "2\n"})
    assert bump(project) == ("updated", branch)
    assert images.digest_of(project.pins(branch)["ci_cpu"]) == images.digest_of(project.proposed["ci_cpu"])
    github.close(pull.number)
    assert action(project) == "declined"
    project.git("switch", "--quiet", "main")
    assert bump(project) == ("unchanged", "pinbot/bump")
    github.close(1)
    project.git("branch", "release/2.0")
    github.git("branch", "release/2.0", "main")
    assert (action(project), action(project, "--base", "release/2.0")) == ("declined", "build")


def test_a_release_keeps_the_branch_on_which_the_first_release_left_its_bump(project, github, share):
    project.with_images("ci_cpu")
    project.git("switch", "--quiet", "--create", RELEASE)
    share({INI: project.read().replace("[pinbot]", f"[pinbot]\nbase: {RELEASE}")})
    bump(project)
    (of_release,) = github.pulls
    as_released(github, of_release)

    project.git("switch", "--quiet", "main")
    project.change("ci_cpu", 2)
    outcome, branch = bump(project)
    project.git("switch", "--quiet", RELEASE)
    share({VERSION: "2\n"})

    assert outcome == "opened" and bump(project) == ("updated", "pinbot/bump")
    assert [(pull.base, only_pins(github, pull)) for pull in github.pulls] == [(RELEASE, [INI]), ("main", [INI])]
    assert of_release.body.count("passed.**") == 1

    github.merge(of_release.number)
    project.git("switch", "--quiet", "main")
    assert bump(project) == ("unchanged", branch)
    github.close(2)
    assert action(project) == "declined"
    assert bump(project, "--retry") == ("opened", "pinbot/bump")
    assert only_pins(github, github.pulls[2]) == [INI] and "kept" not in github.git("branch")


@pytest.mark.parametrize("is_released", [False, True], ids=["new", "left by the first release"])
def test_two_inis(project, github, is_released):
    other = "docs/images.ini"
    project.with_images("ci_cpu")
    project.commit({other: project.read()})
    _, second = bump(project, "-f", other)
    if is_released:
        as_released(github, github.pulls[0], second := "pinbot/bump")

    _, first = bump(project)

    assert "pinbot/bump" in (first, second)
    assert [only_pins(github, pull_from(github, branch)) for branch in (first, second)] == [[INI], [other]]
    assert bump(project, "-f", other) == ("unchanged", second)
    github.close(2)
    assert (action(project), action(project, "-f", other)) == ("declined", "proposed")


def test_two_bases_with_one_custom_branch_and_their_rollbacks(project, github, share):
    project.with_images("ci_cpu", settings="branch: bot/images")
    for version in (2, 1):
        bump(project)
        project.merge()
        project.change("ci_cpu", version)
    project.git("switch", "--quiet", "--create", RELEASE)
    share({INI: project.read().replace("[pinbot]", f"[pinbot]\nbase: {RELEASE}")})

    for base in (RELEASE, "main"):
        project.git("switch", "--quiet", base)
        bump(project)
        project.pinbot("rollback", "ci_cpu")

    heads = [re.sub(r"-[0-9a-f]{6}$", "", pull.head) for pull in github.open_pulls]
    assert heads == ["bot/images", "pinbot/rollback-ci_cpu-release-1.0", "bot/images-main", "pinbot/rollback-ci_cpu"]
    assert [pull.base for pull in github.open_pulls] == [RELEASE, RELEASE, "main", "main"]
    assert all(only_pins(github, pull) == [INI] for pull in github.open_pulls)


def test_local_branches_are_apart_too(project):
    project.with_images("ci_cpu", settings="base: main, release/*")
    project.git("branch", RELEASE)
    project.change("ci_cpu", 2)
    bump(project)
    project.git("switch", "--quiet", RELEASE)

    _, branch = bump(project)

    assert project.git("rev-parse", f"{branch}^", "pinbot/bump^") == project.git("rev-parse", RELEASE, "main")


def test_two_bases_that_share_a_build_do_not_share_their_groups_tag(project, github, share):
    for tag in ("old", "new"):
        for name in ("ci-cpu", "ci-data"):
            images.push_image(project.host, f"{project.namespace}/{name}", tag, busybox=True, files={tag: b""})
    pins = "tag: old\nci_cpu: @REGISTRY@/ci-cpu:%(tag)s\nci_data: @REGISTRY@/ci-data:%(tag)s"
    files = {"cpu/Dockerfile": "FROM @BASE@\nLABEL of=two-bases\n"}
    project.configure("[image ci_cpu]\ndockerfile: cpu/Dockerfile", files, pins=pins, settings="base: main, release/*")
    project.git("branch", RELEASE)
    project.commit({INI: project.read().replace("tag: old", "tag: new")})
    bump(project)
    project.git("switch", "--quiet", RELEASE)
    share()

    _, branch = bump(project)

    ours, theirs = project.pins(branch), project.proposed
    assert images.digest_of(ours["ci_cpu"]) == images.digest_of(theirs["ci_cpu"])
    assert images.digest_of(ours["ci_data"]) == images.digest_of(f"{project.registry}/ci-data:old")
    assert images.digest_of(theirs["ci_data"]) == images.digest_of(f"{project.registry}/ci-data:new")


def test_a_commit_that_is_forced_off_the_base_is_dropped(project, github, push):
    def force_off(files):
        project.git("reset", "--quiet", "--hard", "HEAD^")
        project.git("push", "--quiet", "--force", str(github.bare), "main")
        return project.commit(files)

    project.with_images("ci_cpu")
    leaked = project.commit({"secret.txt": ""})
    bump(project)
    tip = force_off({"other.txt": ""})

    project.git("switch", "--quiet", "--detach", leaked)
    assert "was forced off main" in project.pinbot("bump", code=2).err
    project.git("switch", "--quiet", "main")
    assert bump(project, env=project.without_engine()) == ("updated", "pinbot/bump")
    assert github.git("rev-parse", "pinbot/bump^") == tip

    # pinbot does not rewrite a person's commits, so it asks them to.
    theirs = push({"fix.txt": ""})
    force_off({})
    assert f"git rebase --onto main {tip[:9]}" in project.pinbot("bump", code=1).err
    assert github.git("rev-parse", "pinbot/bump") == theirs and len(github.pulls[0].comments) == 1


def test_a_stale_checkout_does_not_propose_an_older_pin(project, github):
    stale = project.with_images("ci_cpu")
    project.change("ci_cpu", 2)
    bump(project)
    project.merge()
    project.git("switch", "--quiet", "--detach", stale)
    writes = len(github.writes)

    said = project.pinbot("bump", code=2, env=project.without_engine()).err

    assert "main has moved the pin of ci_cpu since this checkout" in said and len(github.writes) == writes


def test_a_local_proposal_lends_no_commit_to_an_older_branch_and_lists_another_branchs(project):
    project.with_images("ci_cpu")
    project.git("branch", "older")
    project.change("ci_cpu", 2)
    assert "Close this" not in project.pinbot("bump").out
    project.git("switch", "--quiet", "older")
    project.change("ci_cpu", 3)

    assert "add --changed or --here" in project.pinbot("build", code=2).err
    assert "this clone has no branch 'mian'" in project.pinbot("plan", "--changed", "--base", "mian").err

    project.git("switch", "--quiet", "--create", "newer", "main")
    project.change("ci_cpu", 4)
    assert "This also merges 1 commit" in project.pinbot("bump").out
