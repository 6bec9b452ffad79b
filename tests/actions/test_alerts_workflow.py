"""The workflow that `init` writes for a project with alerts, run by act."""

import pytest

from support.project import INI


@pytest.mark.long
def test_the_issue_has_the_reason_from_another_job_and_from_a_plan_that_stopped(project, github, act):
    files = {"images/ci_cpu/Dockerfile": "FROM @BASE@\nCOPY version /version\nRUN exit 7\n"}
    project.with_images("ci_cpu", recipe="network: host", settings="alerts: yes", files=files)
    project.pinbot("init", "--workflow", "--action", "./")
    project.commit()

    run = act.schedule("bump.yml")

    assert run.jobs == ["plan", "wave-1", "propose"], run.log
    (issue,) = github.issues
    assert "exit code: 7" in issue.body and "`pinbot build ci_cpu`" in issue.body

    project.commit({INI: project.read().replace("network:", "netwrok:")})
    run = act.schedule("bump.yml")

    assert (run.jobs, run.failed) == (["plan", "alert"], ["plan"]), run.log
    assert github.issues == [issue] and "unknown key 'netwrok'" in issue.body and "exit code: 7" in issue.body
