"""A culprit is held back by a second run of the workflow that `init` writes."""

import pytest

from support.releases import CONSTRAINTS, pin_then_break


@pytest.mark.long
def test_a_failed_run_starts_one_that_holds_the_culprit_back(project, github, act):
    pin_then_break(project, settings="alerts: yes")
    project.pinbot("init", "--workflow", "--action", "./")
    project.commit()

    failed = act.dispatch("bump.yml")

    assert not failed.succeeded and len(github.dispatches) == 1 and not github.open_pulls, failed.log

    held = act.dispatch(*github.dispatches[0])

    assert held.succeeded and len(github.dispatches) == 1, held.log
    assert github.git("show", f"pinbot/bump:{CONSTRAINTS}") == "markupsafe!=2.1.0"
    assert "which broke check fit of ci" in github.open_pulls[0].body
