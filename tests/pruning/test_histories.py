"""Generated histories, through the real command: in a shallow clone, killed half way, and beside a real bump.

PRUNE_SEEDS=100-120 runs those histories in place of the usual ones.
"""

import itertools
import random
import re
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from pruning.laid_out import lay_out

from support import images
from support.histories import History, seeds

PRUNE = "prune", "--production", "--yes"


@pytest.fixture
def history(seed):
    return History(seed, int(time.time()), steps=8)


@pytest.fixture
def copies(history, seed, project, proxy, github, registry):
    proxy.referrers_api = seed % 2 == 0
    return lay_out(history, project, registry)


@pytest.fixture
def elsewhere(copies, project, github):
    """A whole clone, in which bumps run."""
    folder = project.root.with_name("elsewhere")
    project.git("clone", "--quiet", str(github.bare), str(folder))
    project.git("-C", str(folder), "remote", "set-url", "origin", github.clone_url)
    return folder


def work_of(project, clone, base):
    """What a bump on a base would do with each image, and the platforms that it would have to build."""
    project.git("-C", str(clone), "switch", "--quiet", base)
    planned = project.pinbot("plan", "--json", cwd=clone).images
    return {name: (image["action"], image["to_build"]) for name, image in planned.items()}


def prune_until_killed(project, proxy, deletions):
    done = itertools.count(1)
    with project.start(*PRUNE) as process:
        proxy.after = lambda request: request.method == "DELETE" and next(done) == deletions and process.kill()
        _, said = process.communicate()
    proxy.after = None
    assert process.returncode == (-9 if deletions else 0), said


@pytest.mark.parametrize("seed", seeds(946))
def test_exactly_what_is_spared_is_left_and_no_bump_has_more_to_build(project, proxy, history, copies, elsewhere, seed):
    spared = history.must_stay(production=True)
    unneeded = [copies[copy] for copy in copies.keys() - spared]
    parts = sum(len(copy.manifests) for copy in unneeded)
    work = {base: work_of(project, elsewhere, base) for base in history.bases}
    assert not any(each["parent"][1] for each in work.values())  # so the planner does know these images

    prune_until_killed(project, proxy, random.Random(seed).randint(parts // 3, 2 * parts // 3))
    assert all(copies[copy].is_whole for copy in spared)
    for copy in unneeded:
        assert copy.digest not in copy.present() or copy.present() >= set(copy.platforms)

    project.pinbot(*PRUNE)
    assert {copy for copy in copies if not copies[copy].is_gone} == spared
    assert all(copies[copy].is_whole for copy in spared)
    assert {base: work_of(project, elsewhere, base) for base in history.bases} == work


@pytest.mark.long
@pytest.mark.parametrize("seed", seeds(15689))
def test_a_bump_at_the_same_time_loses_nothing(project, proxy, github, history, copies, elsewhere, seed):
    work = work_of(project, elsewhere, "main")
    parts = sum(len(copies[copy].manifests) for copy in copies.keys() - history.must_stay(production=True))

    with ThreadPoolExecutor() as pool:
        bump = pool.submit(project.pinbot, "bump", cwd=elsewhere)
        prune_until_killed(project, proxy, parts // 2)
        project.pinbot(*PRUNE)
    project.pinbot(*PRUNE)

    built = set(re.findall(r"build (\w+) \((\S+)\): pushed", bump.result().err))
    assert built == {(name, platform) for name, (_, platforms) in work.items() for platform in platforms}
    assert all(copies["production", image].is_whole for image in history.at_tips() | history.in_the_past())
    moved = [name for name, (action, _) in work.items() if action == "build"]
    assert all(images.parts_of(project.proposed[name]) for name in moved)
    assert work_of(project, elsewhere, "main") == work | dict.fromkeys(moved, ("proposed", []))
