"""What cb36e8c stores and 29c9a11 did not: baselines, alerts, failures, followed images' summaries and upgrades.

vendor   follows its publisher, and has moved once
tested   bumped once; a test failed on its pinned image too, which so has a baseline
tool     its upgrade was merged, and a person went back from it
app      its upgrade is in an open pull request
large    failed a gate, which opened the alert
broken   its build failed for the plan file, which has not been proposed
"""

import dataclasses
from pathlib import Path

from released import holdings
from released.fixed_registry import HOST, NAMESPACE

from support import images

_OLD = "20260101-060000-9d732d0fa"
_BUILT = "tested", "tool", "app", "large", "broken"
_PUBLISHED = {"vendor": ("1.0", "1.1"), "sdk": ("2.0.0", "2.0.1"), "os": ("1.0.0", "1.0.1")}
_RECIPES = """
[image vendor]
follow: newest
checks: smoke

[image tested]
dockerfile: tested/Dockerfile
checks: unit

[image tool]
dockerfile: tool/Dockerfile

[image app]
dockerfile: app/Dockerfile

[image large]
dockerfile: large/Dockerfile
max_size: 0.00001MB

[image broken]
dockerfile: broken/Dockerfile
network: host

[check smoke]
run: true

[check unit]
run: cp /unit.xml "$PINBOT_OUT" && ! grep -q failure /unit.xml
results: junit
"""
_FILES = {
    "tested/Dockerfile": "FROM @BASE@\nCOPY unit.xml /\nCOPY installed /lib/apk/db/installed\n",
    "tested/unit.xml": '<testsuite><testcase name="good"/><testcase name="bad"><failure/></testcase></testsuite>\n',
    "tested/installed": "P:libtested\nV:2.0\n\n",
    "tool/Dockerfile": "FROM @REGISTRY@/sdk:2.0.0\nCOPY Dockerfile /\n",
    "app/Dockerfile": "FROM @REGISTRY@/os:1.0.0\nCOPY Dockerfile /\n",
    "large/Dockerfile": "FROM scratch\nCOPY Dockerfile /\n",
    "broken/Dockerfile": "FROM @BASE@\nRUN exit 7\n",
}


def make(project, github):
    _set_up(project)
    project.pinbot("bump", "vendor", "tested", "tool", "app")
    project.merge()

    project.pinbot("upgrade", "tool")
    project.merge()
    project.git("revert", "--no-commit", "--mainline=1", "HEAD")
    project.commit(message="Go back to the old SDK")
    project.pinbot("upgrade", "app")

    project.pinbot("bump", "large", code=1)
    plan = Path(project.env["HOME"], "plan.json")
    plan.write_text(project.pinbot("plan", "broken", "--json").out)
    project.pinbot("build", "--plan", plan, code=1)

    paths = ["base", *_PUBLISHED, *_BUILT, *(f"staging/{name}" for name in ("vendor", *_BUILT))]
    return {
        "plan": plan.read_text(),
        "checks": project.pinbot("show", "vendor", "--json").json["checks"],
        "issues": [dataclasses.asdict(issue) for issue in github.issues],
        **holdings.dump(github, paths),
    }


def _set_up(project):
    images.push_image(HOST, f"{NAMESPACE}/base", "1", busybox=True)
    for name, tags in _PUBLISHED.items():
        for tag in tags:
            files = {"lib/apk/db/installed": f"P:lib{name}\nV:{tag}\n\n".encode()}
            images.push_image(HOST, f"{NAMESPACE}/{name}", tag, files=files, busybox=name == "vendor")
    files = {"unit.xml": _FILES["tested/unit.xml"].encode(), "lib/apk/db/installed": b"P:libtested\nV:1.0\n\n"}
    images.push_image(HOST, f"{NAMESPACE}/tested", _OLD, files=files, busybox=True)
    pins = f"vendor: @REGISTRY@/vendor:1.0\ntested: @REGISTRY@/tested:{_OLD}\ntool:\napp:\nlarge:\nbroken:\n"
    project.configure(_RECIPES, _FILES, settings="alerts: yes", pins=pins)
