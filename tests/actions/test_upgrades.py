"""The workflow that `init --upgrades` writes, run by act."""

import pytest

from support import images

UPGRADE = "upgrade.yml"
RECIPES = """
    [image app]
    dockerfile: app/Dockerfile
    checks: sound
    runner: big
    [check sound]
    run: test ! -e /broken
    [runner big]
    labels: big-memory
"""


@pytest.mark.long
def test_after_a_round_that_fails_the_next_proposes_what_is_left(project, github, act):
    for tag, name in {"1.0.0": "old", "1.0.1": "new", "1.1.0": "broken"}.items():
        images.push_image(project.host, f"{project.namespace}/os", tag, busybox=True, files={name: b""})
    project.configure(RECIPES, {"app/Dockerfile": "FROM @REGISTRY@/os:1.0.0\n"})
    project.pinbot("init", "--upgrades", "--action", "./")
    project.commit()

    first = act.dispatch(UPGRADE, inputs={"level": "minor"})

    assert (first.jobs, first.failed) == (["plan", "wave-1", "propose", "next"], ["wave-1", "propose"]), first.log
    failed = f"app:{project.registry}/os=1.1.0"
    inputs = {"base": "main", "images": "", "level": "minor", "retry": "false", "skip": failed}
    assert (github.pulls, github.dispatches) == ([], [(UPGRADE, "main", inputs)])

    second = act.dispatch(*github.dispatches[0])

    assert second.succeeded, second.log
    assert [(pull.head, pull.title) for pull in github.pulls] == [("pinbot/upgrade", "Upgrade os to 1.0.1")]

    writes = len(github.writes)
    last = act.dispatch(*github.dispatches[1])

    assert last.succeeded and last.jobs == ["plan", "propose", "next"], last.log
    assert (len(github.writes), len(github.dispatches)) == (writes, 2)
