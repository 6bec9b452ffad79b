"""GitHub's usual refusals. With no engine to build on, each must have been found before the build."""

import json
import time

import pytest

from support import images
from support.faults import Reply, once


def refusal(project, **env):
    said = project.pinbot("bump", code=3, env=project.without_engine() | env).err
    assert "docker" not in said.replace("docker-images", "")
    return said


def test_actions_may_not_open_pull_requests(project, github):
    project.with_images("ci_cpu")
    github.may_open_pulls = False

    assert "turn on 'Allow GitHub Actions to create and approve pull requests'" in refusal(project)


@pytest.mark.parametrize("permission", ["contents", "pull_requests"])
def test_a_missing_permission(project, github, permission):
    project.with_images("ci_cpu")
    github.permissions.remove(permission)

    assert f"'{permission.replace('_', '-')}: write'" in refusal(project)


def test_no_token_or_a_wrong_one(project, github):
    project.with_images("ci_cpu")

    assert "set GITHUB_TOKEN or GH_TOKEN" in refusal(project, GITHUB_TOKEN=None)
    assert "the token is wrong or has expired" in refusal(project, GITHUB_TOKEN="an-expired-token")


def test_a_spent_rate_limit(project, github):
    project.with_images("ci_cpu")
    github.rate_limited_until = time.time() + 1800

    assert "the limit lifts in about 30 minutes" in refusal(project)


def test_a_short_rate_limit_is_waited_out(project, github):
    project.with_images("ci_cpu")
    body = json.dumps({"message": "You have exceeded a secondary rate limit."}).encode()
    github.intercept = once("GET", "/pulls", Reply(403, {"Retry-After": "1"}, body))

    project.pinbot("plan")

    refused, again, *_ = (request for request in github.requests if request.path.endswith("/pulls"))
    assert again.start - refused.start >= 1


class TestACopyInAWorkflow:
    @pytest.fixture(autouse=True)
    def copy(self, project, github):
        images.push_image(project.host, f"{project.namespace}/ci-cpu", "1", busybox=True)
        project.with_images("ci_cpu", settings="copies: .github/workflows/*.yml")
        project.pinbot("set", "ci_cpu", f"{project.registry}/ci-cpu:1")
        project.commit({".github/workflows/test.yml": "container: @REGISTRY@/ci-cpu:1\n"})
        github.permissions.remove("workflows")

    def test_with_a_personal_token_or_that_of_actions(self, project, github):
        message = ".github/workflows/test.yml holds a copy of a pin, and this token may not change workflows"
        assert message in refusal(project, PINBOT_ACTIONS_TOKEN="true")
        github.scopes = ["repo"]
        assert message in refusal(project)

    def test_with_a_token_that_does_not_tell_its_permissions(self, project, github):
        assert "use an App's token with 'workflows: write'" in refusal(project)
        github.permissions.add("workflows")

        project.pinbot("bump")
        workflow = github.git("show", "pinbot/bump:.github/workflows/test.yml")
        assert workflow == f"container: {project.proposed['ci_cpu']}"


def test_the_token_may_come_from_gh_token_or_from_gh(project, github, tmp_path):
    project.with_images("ci_cpu")
    gh = tmp_path / "gh"
    gh.write_text(f'#!/bin/sh\n[ "$*" = "auth token --hostname {github.host}" ] && echo {github.token}\n')
    gh.chmod(0o755)

    project.pinbot("plan", "--check-access", env={"GITHUB_TOKEN": None, "GH_TOKEN": github.token})
    project.pinbot("bump", env={"GITHUB_TOKEN": None, "PATH": f"{tmp_path}:{project.env['PATH']}"})

    assert len(github.pulls) == 1
