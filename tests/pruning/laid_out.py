"""A generated history as a real registry and repository. Its images have the fingerprints that a bump would give."""

import itertools
import subprocess

from support import images, leftovers
from support.histories import NAMES, cache_tag, stamp
from support.project import INI

_SETTINGS = """
[pinbot]
staging: {registry}/staging/{{name}}
production: {registry}/{{name}}
base: main, release/*
"""
_RECIPE = """
[image {image.name}]
dockerfile: {image.name}.Dockerfile
platforms: {platforms}
args:
    VERSION={image.time}
    {parent}
"""
_FILES = {
    "parent.Dockerfile": "FROM scratch\nARG VERSION\nCOPY file /parent-$VERSION\n",
    "child.Dockerfile": "ARG PARENT\nFROM $PARENT\nARG VERSION\nCOPY file /child-$VERSION\n",
    "file": "text\n",
}


def lay_out(history, project, host):
    """Leaves the project a shallow clone. Returns each image's copies, by store and image."""
    copies = _push_images(history, project, host)
    _push_commits(history, project, copies)
    project.git("fetch", "--quiet", "--depth=1", "--no-tags", f"file://{project.github.bare}", "main")
    project.git("reset", "--quiet", "--hard", "FETCH_HEAD")
    return copies


def _files(project, wants, pins):
    ini = "[pins]\n" + "".join(f"{name}: {pins.get(name, '')}\n" for name in NAMES)
    ini += _SETTINGS.format(registry=project.registry)
    for image in wants.values():
        parent = "PARENT={image:parent}" if image.parent else ""
        ini += _RECIPE.format(image=image, platforms=", ".join(image.platforms), parent=parent)
    return {INI: ini, **_FILES}


def _push_images(history, project, host):
    project.commit(_files(project, history.branches["main"].wants, {}))
    planned, copies = project.pinbot("plan", "--json").images, {}
    for image, store in itertools.product(history.images, ("staging", "production")):
        if (store, image) not in history.copies():
            continue
        settings = planned[image.name]["settings"] | {"argument VERSION": str(image.time)}
        settings["platforms"] = ", ".join(image.platforms)
        if image.parent:
            settings["parent parent"] = copies["staging", image.parent].digest
        path = "/".join([project.namespace, *(["staging"] if store == "staging" else []), image.name])
        copy = copies[store, image] = leftovers.push(
            project.host if image.signed == "referrer" else host,  # the proxy has to see a referrer to list it
            path,
            image.name,
            image.time,
            platforms=image.platforms,
            inputs=(settings, planned[image.name]["files_hash"]),
            source=project.github.clone_url.removesuffix(".git"),
            signed=image.signed,
            caches=[cache_tag(image.name, branch, each) for branch in image.caches for each in image.platforms],
        )
        copy.host = host
        if store in image.marks:
            images.retag(f"{host}/{path}:{image.tag}", image.marks[store])
        if store == "production" and image.retagged:
            images.retag(f"{host}/{path}:{image.tag}", stamp(image.retagged))
    return copies


def _push_commits(history, project, copies):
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
            files = _files(project, commit.wants, {name: pin(image) for name, image in commit.pins.items()})
            script += f"commit refs/scratch\nmark :{marks[commit]}\ncommitter A <a@example.com> {commit.time} +0000\n"
            script += "data 0\n" + (f"from :{marks[commit.parent]}\n" if commit.parent else "")
            script += "".join(f"M 644 inline {path}\ndata {len(text)}\n{text}\n" for path, text in files.items())
    script += "".join(f"reset refs/{ref}\nfrom :{marks[commit]}\n" for ref, commit in refs.items())
    for name, commit in history.tags.items():
        script += f"tag {name}\nfrom :{marks[commit]}\ntagger A <a@example.com> {commit.time} +0000\ndata 0\n"

    github, command = project.github, ["git", "fast-import", "--quiet", "--force"]
    subprocess.run(command, cwd=github.bare, env=project.env, input=script.encode(), check=True)
    for number in range(len(history.pulls)):
        github.open_pull_from_fork(github.git("rev-parse", f"refs/forks/{number}"))
