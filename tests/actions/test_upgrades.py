"""The workflow that `init --upgrades` writes, run by act."""

import pytest

from support import images

UPGRADE = "upgrade.yml"
RECIPES = """
    [image app]
    dockerfile: app/Dockerfile
    runner: big
    [runner big]
    labels: big-memory
"""


@pytest.mark.long
def test_a_run_proposes_one_round_and_starts_the_next(project, github, act):
    for repository in ("os", "tool"):
        for tag in ("1.0.0", "1.1.0"):
            images.push_image(project.host, f"{project.namespace}/{repository}", tag, busybox=True, env={"V": tag})
    dockerfile = "FROM @REGISTRY@/os:1.0.0\nCOPY --from=@REGISTRY@/tool:1.0.0 /bin/busybox /tool\n"
    project.configure(RECIPES, {"app/Dockerfile": dockerfile}, settings="alerts: yes")
    project.pinbot("init", "--upgrades", "--action", "./")
    project.commit()

    run = act.dispatch(UPGRADE, inputs={"level": "minor"})

    assert run.succeeded and run.jobs == ["plan", "wave-1", "propose"], run.log
    assert [(pull.head, pull.title) for pull in github.pulls] == [("pinbot/upgrade", "Upgrade os to 1.1.0")]
    tried = f"app:{project.registry}/os=1.1.0"
    inputs = {"base": "main", "images": "", "level": "minor", "retry": "false", "skip": tried}
    assert github.dispatches == [(UPGRADE, "main", inputs)]

    # It would be two more flags, if it were written into the command.
    run = act.dispatch(UPGRADE, inputs={"base": "main", "skip": "' --level 'major"})

    assert (run.jobs, run.failed) == (["plan", "alert"], ["plan"]) and "give ids as" in run.log, run.log
    assert [issue.title for issue in github.issues] == ["CI image upgrades are failing on main"]
