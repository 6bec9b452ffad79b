"""Generated histories, through the real command: in a shallow clone, killed half way, and run again."""

import itertools
import random
import subprocess
import time

import pytest

from support import images, leftovers
from support.histories import NAMES, History, cache_tag, stamp
from support.project import INI

RECIPES = """
[pinbot]
staging: {registry}/staging/{{name}}
production: {registry}/{{name}}
base: main, release/*
[image parent]
dockerfile: parent.Dockerfile
[image child]
dockerfile: child.Dockerfile
args: PARENT={{image:parent}}
"""
DOCKERFILES = {"parent.Dockerfile": "FROM scratch\n", "child.Dockerfile": "ARG PARENT\nFROM $PARENT\n"}


def push_images(history, project, github, host):
    copies = {}
    for image, store in itertools.product(history.images, ("staging", "production")):
        if (store, image) not in history.copies():
            continue
        path = "/".join([project.namespace, *(["staging"] if store == "staging" else []), image.name])
        copy = copies[store, image] = leftovers.push(
            project.host if image.signed == "referrer" else host,  # the proxy has to see a referrer to list it
            path,
            image.name,
            image.time,
            platforms=image.platforms,
            parent=copies["staging", image.parent].digest if image.parent else "",
            source=github.clone_url.removesuffix(".git"),
            signed=image.signed,
            caches=[cache_tag(image.name, branch, each) for branch in image.caches for each in image.platforms],
        )
        copy.host = host
        if store in image.marks:
            images.retag(f"{host}/{path}:{image.tag}", image.marks[store])
        if store == "production" and image.retagged:
            images.retag(f"{host}/{path}:{image.tag}", stamp(image.retagged))
    return copies


def push_commits(history, project, github, copies):
    def pin(image):
        copy = copies["production", image]
        versions = {"tag": f":{copy.tag}", "digest": f"@{copy.digest}", "platform": f"@{copy.platforms[-1]}"}
        return f"{project.host}/{copy.path}" + versions.get(image.form, f":{copy.tag}@{copy.digest}")

    refs = {f"heads/{name}": commit for name, commit in history.branches.items()}
    refs |= {f"forks/{number}": commit for number, commit in enumerate(history.pulls)}
    marks, script = {}, ""
    for commit in (each for tip in [*refs.values(), *history.tags.values()] for each in tip.line()):
        if commit not in marks:
            marks[commit] = len(marks) + 1
            pins = "".join(f"{name}: {pin(commit.pins[name])}\n" for name in NAMES)
            files = {INI: f"[pins]\n{pins}{RECIPES.format(registry=project.registry)}", **DOCKERFILES}
            script += f"commit refs/scratch\nmark :{marks[commit]}\ncommitter A <a@example.com> {commit.time} +0000\n"
            script += "data 0\n" + (f"from :{marks[commit.parent]}\n" if commit.parent else "")
            script += "".join(f"M 644 inline {path}\ndata {len(text)}\n{text}\n" for path, text in files.items())
    script += "".join(f"reset refs/{ref}\nfrom :{marks[commit]}\n" for ref, commit in refs.items())
    for name, commit in history.tags.items():
        script += f"tag {name}\nfrom :{marks[commit]}\ntagger A <a@example.com> {commit.time} +0000\ndata 0\n"
    subprocess.run(
        ["git", "fast-import", "--quiet"], cwd=github.bare, env=project.env, input=script.encode(), check=True
    )
    for number in range(len(history.pulls)):
        github.open_pull_from_fork(github.git("rev-parse", f"refs/forks/{number}"))
    project.git("fetch", "--quiet", "--depth=1", "--no-tags", f"file://{github.bare}", "main")
    project.git("reset", "--quiet", "--hard", "FETCH_HEAD")


@pytest.mark.parametrize(("seed", "referrers_api"), [(71, False), (2274, True)])
def test_exactly_what_is_spared_is_left(project, proxy, github, registry, seed, referrers_api):
    history = History(seed, int(time.time()), steps=8)
    proxy.referrers_api = referrers_api
    copies = push_images(history, project, github, registry)
    push_commits(history, project, github, copies)
    spared = history.must_stay(production=True)
    unneeded = [copies[copy] for copy in copies.keys() - spared]
    parts = sum(len(copy.manifests) for copy in unneeded)
    deletions, fatal = itertools.count(), random.Random(seed).randrange(parts // 3, 2 * parts // 3)

    with project.start("prune", "--production", "--yes") as process:
        proxy.after = lambda request: request.method == "DELETE" and next(deletions) == fatal and process.kill()
        _, said = process.communicate()
    assert process.returncode == -9, said
    assert all(copies[copy].is_whole for copy in spared)
    for copy in unneeded:
        assert copy.digest not in copy.present() or copy.present() >= set(copy.platforms)

    project.pinbot("prune", "--production", "--yes")
    assert {copy for copy in copies if not copies[copy].is_gone} == spared
    assert all(copies[copy].is_whole for copy in spared)
