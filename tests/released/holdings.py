"""All that a user of a release holds: a registry, a git history, pull requests and a plan file.

ci_cpu    bumped twice, and current
ci_gpu    pinned, and its next version is in the open pull request
ci_lint   its second version was merged and rolled back, and that image is deleted
ci_docs   its pull request was closed
ci_data   built and validated, but not promoted
ci_large  built, and failed a gate
ci_new    not built; the plan file covers it and ci_data
"""

import dataclasses
import subprocess

from released import fixed_registry
from released.fixed_registry import HOST, NAMESPACE

from support import images
from support.github.issues import Issue
from support.github.pulls import Pull

_WITH_PACKAGES = "ci_cpu", "ci_gpu"
_FROM_SCRATCH = "ci_lint", "ci_docs", "ci_data", "ci_large", "ci_new"  # these still run once restored
_NAMES = *_WITH_PACKAGES, *_FROM_SCRATCH
_KEYS = {
    "ci_cpu": "checks: unit",
    "ci_gpu": "checks: unit",
    "ci_lint": "platforms: linux/amd64, linux/arm64",
    "ci_large": "max_size: 0.00001MB",
}
_CHECK = """
[check unit]
run: echo took 3; echo '<testsuite><testcase name="good"/></testsuite>' >"$PINBOT_OUT/unit.xml"
results: junit
metric.seconds: took (\\S+)
limit.seconds: <= 2x
"""


def make(project, github):
    images.push_image(HOST, f"{NAMESPACE}/base", "1", busybox=True)
    _set_up(project)
    project.pinbot("bump", "ci_cpu", "ci_gpu", "ci_lint")
    project.merge(squash=True)

    project.commit(_versions("2.0", "ci_cpu", "ci_lint"), "Update ci_cpu and ci_lint")
    project.pinbot("bump", "ci_cpu", "ci_lint")
    project.merge()
    before_rollback, undone = project.git("rev-parse", "HEAD"), project.pins()["ci_lint"]
    project.pinbot("rollback", "ci_lint")
    project.merge()
    images.delete(undone)

    project.pinbot("bump", "ci_docs")
    github.close(github.open_pulls[0].number)

    project.commit(_versions("2.0", "ci_gpu"), "Update ci_gpu")
    project.pinbot("bump", "ci_gpu")
    project.pinbot("build", "ci_data", "ci_large")
    project.pinbot("validate", "ci_data", "ci_large", code=1)

    paths = ["base", *(f"staging/{name}" for name in _NAMES), *(name.replace("_", "-") for name in _NAMES)]
    return {
        "plan": project.pinbot("plan", "ci_data", "ci_new", "--json").out,
        "diff": project.pinbot("diff", "ci_cpu", "--json").json,
        "before rollback": before_rollback,
        **dump(github, paths),
    }


def dump(github, paths):
    return {
        "pulls": [dataclasses.asdict(pull) for pull in github.pulls],
        "git": github.git("fast-export", "--all") + "\n",
        "registry": fixed_registry.dump(f"{NAMESPACE}/{path}" for path in paths),
    }


def restore(recording, project, github, registry):
    fixed_registry.restore(registry, recording["registry"])
    history = recording["git"].encode()
    subprocess.run(["git", "fast-import", "--quiet"], input=history, cwd=github.bare, env=project.env, check=True)
    project.git("pull", "--quiet", str(github.bare), "main")
    for fields in recording["pulls"]:
        address = f"{github.url}/acme/widgets/pull/{fields['number']}"
        github.pulls.append(Pull(**fields | {"html_url": address}))
    github.issues += [Issue(**fields) for fields in recording.get("issues", [])]


def _set_up(project):
    recipes = "".join(
        f"\n[image {name}]\ndockerfile: images/{name}/Dockerfile\n{_KEYS.get(name, '')}\n" for name in _NAMES
    )
    files = _versions("1.0", *_NAMES)
    for name in _NAMES:
        base = "@BASE@" if name in _WITH_PACKAGES else "scratch"
        files[f"images/{name}/Dockerfile"] = f"FROM {base}\nCOPY installed /lib/apk/db/installed\n"
    project.configure(recipes + _CHECK, files, pins="".join(f"{name}:\n" for name in _NAMES))


def _versions(version, *names):
    return {f"images/{name}/installed": f"P:{name.replace('ci_', 'lib')}\nV:{version}\n\n" for name in names}
