"""Whatever state the clone is in, and whoever's it is, no pin goes."""

import time

import pytest

from support import images, leftovers
from support.histories import DAY
from support.project import INI

PRUNE = "prune", "--production", "--yes"


def test_a_fork_leaves_what_it_built_and_upstream_promoted(project, github):
    project.with_images("app", settings="keep: 1s")
    before = project.git("rev-parse", "HEAD")
    fork = github.bare.parents[1] / "fork/widgets.git"
    project.git("clone", "--quiet", "--bare", str(github.bare), str(fork))
    project.git("remote", "set-url", "origin", str(fork))
    project.pinbot("build")
    project.git("remote", "set-url", "origin", github.clone_url)
    assert "pushed" not in project.pinbot("bump").err
    project.merge()
    pin = project.pins()["app"]

    project.git("reset", "--quiet", "--hard", before)
    project.git("remote", "set-url", "origin", str(fork))
    project.write({"images/app/version": "2\n"})
    project.git("commit", "--quiet", "--all", "--message", "Go another way")
    project.git("push", "--quiet", "origin", "main")
    project.pinbot("build")  # which takes over the layer cache
    time.sleep(1)
    spared = project.pinbot(*PRUNE, "--json").json["spared"]

    assert [each["reason"] for each in spared if each["store"] == "production"] == ["promoted by another project"]
    assert images.parts_of(pin)


def test_an_older_summary_tells_who_promoted_only_by_its_run_on_actions(project, github, registry, adopt):
    adopt(0, 1)
    source = github.clone_url.removesuffix(".git")
    runs = f"{source}/actions/runs/7/attempts/1", f"{source}-upstream/actions/runs/7", "https://ci.test/job/7", ""
    ours, *others = (
        leftovers.push(
            registry, f"{project.namespace}/app", "app", 10**9 + n, source=source, by={"provenance": {"run": run}}
        )
        for n, run in enumerate(runs)
    )
    said = project.pinbot(*PRUNE).out
    assert "promoted by another project (1)" in said and "it is not known who promoted it (2)" in said
    assert ours.is_gone and all(image.is_whole for image in others)


def test_a_base_that_follows_the_repository_under_the_inis_new_name_stops_a_stale_clone(project, github, adopt):
    _, (theirs, pinned) = adopt(0, 2)
    before, ini = project.git("rev-parse", "HEAD"), project.read()
    project.git("rm", "--quiet", INI)
    ini = ini.replace("[pinbot]", f"followed: {project.registry}/app:{pinned.tag}\n[pinbot]")
    project.commit({"images.conf": f"{ini}[image followed]\nfollow: newest\n"})
    project.git("reset", "--quiet", "--hard", before)
    project.pinbot(*PRUNE)
    assert theirs.is_whole


@pytest.mark.parametrize("path", ["ci/images.ini", "ci/images.cfg"])
def test_a_clone_that_is_behind_takes_the_pins_and_keep_of_the_remotes_bases(project, github, registry, adopt, path):
    _, (unneeded, previous, pinned, stale) = adopt(0, 4, settings="keep: 1d\n            base: main, release")
    source, before = github.clone_url.removesuffix(".git"), project.git("rev-parse", "HEAD")
    month_old, older = (
        leftovers.push(registry, f"{project.namespace}/app", "app", int(time.time()) - days * DAY, source=source)
        for days in (30, 100)
    )
    ini = project.read()
    project.git("mv", INI, path)
    for image in (previous, pinned):
        project.commit({path: ini.replace(stale.tag, image.tag).replace("keep: 1d", "keep: 40d")})
    project.git("reset", "--quiet", "--hard", before)

    project.pinbot(*PRUNE)
    assert pinned.is_whole and previous.is_whole and month_old.is_whole
    assert unneeded.is_gone and older.is_gone


def test_the_longest_keep_of_any_base_counts(project, github, adopt):
    _, (year_old, _) = adopt(0, 2, settings="keep: 400d\n            base: main, release")
    github.git("branch", "release", "main")
    project.commit({INI: project.read().replace("400d", "1d")})
    project.pinbot(*PRUNE)
    assert year_old.is_whole


def test_the_build_that_an_open_pull_request_reuses_stays(project, github):
    project.with_images("app", settings="keep: 1s")
    first = project.git("rev-parse", "HEAD")
    project.pinbot("build")
    project.change("app", 2)
    project.pinbot("build")
    project.git("switch", "--quiet", "--detach")
    revert = project.change("app", 1)
    project.git("push", "--quiet", str(github.bare), f"{revert}:refs/forks/1")
    github.open_pull_from_fork(revert)
    project.git("switch", "--quiet", "main")
    broken = project.git("commit-tree", f"{first}:ci", "-m", "Share no history, and have no Dockerfile")
    project.git("push", "--quiet", str(github.bare), f"{broken}:refs/forks/2")
    github.open_pull_from_fork(broken)
    time.sleep(1)

    assert project.pinbot("prune", "--json").json["images"] == []
    github.close(1)
    assert len(project.pinbot("prune", "--json").json["images"]) == 1


def test_a_pull_request_that_is_behind_reuses_the_build_of_its_merge(project, github):
    files = {"images/app/Dockerfile": "FROM @BASE@\nCOPY version other /\n", "images/app/other": "1\n"}
    project.with_images("app", settings="keep: 1s", files=files)
    parted = project.change("app", 2)
    project.commit({"images/app/version": "1\n", "images/app/other": "2\n"})
    project.pinbot("build")
    project.change("app", 2)
    project.pinbot("build")
    project.git("switch", "--quiet", "--detach", parted)
    head = project.change("app", 1)
    project.git("push", "--quiet", str(github.bare), f"{head}:refs/forks/1")
    github.open_pull_from_fork(head)
    time.sleep(1)
    assert project.pinbot("prune", "--json").json["images"] == []
    github.close(1)
    assert len(project.pinbot("prune", "--json").json["images"]) == 1


def test_a_name_only_narrows_the_list(project, registry):
    def push(name, number, **options):
        return leftovers.push(registry, f"{project.namespace}/{name}", name, 1_600_000_000 + number, **options)

    # The middle image's rollback would take the child back, and the child's old pin needs the top's oldest image.
    tops = [push("top", number) for number in range(4)]
    middles = [push("middle", number) for number in (10, 11)]
    child = push("child", 20, inputs=({"parent top": tops[0].digest, "parent middle": middles[0].digest}, "files"))
    later = [push("child", number) for number in (21, 22)]
    recipes = "".join(f"[image {name}]\ndockerfile: Dockerfile\n" for name in ("top", "middle", "child"))
    for row in zip(tops[1:], [middles[0], *middles], [child, *later], strict=True):
        pins = "".join(f"{each.path.split('/')[1]}: {registry}/{each.path}:{each.tag}\n" for each in row)
        project.configure(recipes, {"Dockerfile": "FROM scratch\n"}, pins=pins, settings="keep: 1s")
    time.sleep(2)

    def listed(*names):
        return [each["digests"][0] for each in project.pinbot("prune", "--production", "--json", *names).json["images"]]

    assert listed() == listed("top") == [tops[1].digest]
    assert listed("child") == []
