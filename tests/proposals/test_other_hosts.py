"""A remote that is not GitHub: a bare repository, whose hooks answer as GitLab does."""

import re
import subprocess
from pathlib import Path

import pytest

from support import tools

PAGE = Path(__file__).parents[2] / "docs/other-ci.md"
URL = "http://127.0.0.1/acme/widgets/-/merge_requests/7"
AS_GITLAB = f"""
    [ "${{GIT_PUSH_OPTION_COUNT:-0}}" -gt 0 ] || exit 0
    printenv | grep '^GIT_PUSH_OPTION_[0-9]' | sort | cut -d= -f2- > options
    printf 'View merge request for pinbot/bump:\\n  {URL}\\n'
"""


class Host:
    def __init__(self, project):
        self.bare = project.root.with_name("widgets.git")
        self._project = project
        project.git("init", "--quiet", "--bare", "--initial-branch=main", str(self.bare))
        project.git("remote", "add", "origin", str(self.bare))
        self.git("config", "receive.advertisePushOptions", "true")
        self.hook("post-receive", AS_GITLAB)

    def git(self, *args):
        return self._project.git("-C", str(self.bare), *args)

    def hook(self, name, script):
        (self.bare / "hooks" / name).write_text(f"#!/bin/sh\n{script}")
        (self.bare / "hooks" / name).chmod(0o755)

    @property
    def options(self):
        lines = (self.bare / "options").read_text().splitlines()
        return dict(line.removeprefix("merge_request.").partition("=")[::2] for line in lines)

    @property
    def tip(self):
        return self.git("for-each-ref", "--format=%(objectname)", "refs/heads/pinbot/bump")


@pytest.fixture
def host(project):
    return Host(project)


def test_a_merge_request_from_its_opening_to_its_merge(project, host):
    def change(version):
        project.git("switch", "--quiet", "main")
        project.change("ci", version)
        project.git("push", "--quiet", "origin", "main")
        project.git("switch", "--quiet", "--detach")  # as CI checks out

    project.with_images("ci", settings="labels: images")
    assert "the remote has no default branch" in project.pinbot("bump", code=2).err
    change(1)
    opened = project.pinbot("bump", "--json").json["pull_request"]
    assert (opened["outcome"], opened["url"]) == ("opened", URL) and not project.git("branch", "--list", "pinbot/*")
    assert host.options.pop("description").replace(r"\n", "\n") == opened["body"]
    expected = {"create": "", "target": "main", "title": opened["title"], "label": "images", "remove_source_branch": ""}
    assert host.options.items() >= expected.items()

    first = host.tip
    assert "is waiting" in project.pinbot("bump").out and host.tip == first  # so a closed one stays closed

    project.git("switch", "--quiet", "--detach", first)
    theirs = project.commit({"fix": "1"}, "Mend the tests")
    project.git("push", "--quiet", "origin", "HEAD:pinbot/bump")
    change(2)
    assert f"updated: {URL}" in project.pinbot("bump").out
    assert theirs in host.git("rev-list", "pinbot/bump")
    assert "Mend the tests" in host.options["description"] and "label" not in host.options

    project.git("switch", "--quiet", "main")
    project.git("merge", "--quiet", host.tip)
    project.git("push", "--quiet", "origin", "main")
    assert "Nothing to do" in project.pinbot("bump").out


def test_a_server_may_refuse_the_options_or_the_push_and_a_person_may_push_first(project, host):
    head = project.with_images("ci")
    project.git("push", "--quiet", "origin", "main")
    host.hook("pre-receive", "echo not today; exit 1")
    assert "not today" in project.pinbot("bump", code=3).err

    # Between the refused push and the one without options, someone makes the branch.
    make = f"env -u GIT_QUARANTINE_PATH git update-ref refs/heads/pinbot/bump {head}"
    host.hook("pre-receive", f'[ "$GIT_PUSH_OPTION_COUNT" = 0 ] || {{ {make}; exit 1; }}')
    assert "someone pushed to pinbot/bump" in project.pinbot("bump", code=1).err and host.tip == head

    host.git("config", "receive.advertisePushOptions", "false")
    host.hook("pre-receive", "echo Visit the forge")
    pushed = project.pinbot("bump")
    assert "named no merge request: open one into main. Visit the forge" in pushed.err
    assert host.git("log", "-1", "--format=%s", "pinbot/bump") in pushed.out


def test_the_push_token_logs_in_over_http(project, github):
    project.with_images("ci")
    elsewhere = {"GITHUB_API_URL": None, "GITHUB_TOKEN": None}
    project.pinbot("bump", env=elsewhere, code=3)

    project.pinbot("bump", env=elsewhere | {"PINBOT_PUSH_TOKEN": github.token})

    assert project.proposed["ci"] and not github.pulls


@pytest.mark.long
def test_the_gitlab_pipeline_as_the_page_gives_it(project, host):
    section = PAGE.read_text().partition("\n## GitLab\n")[2].partition("\n## ")[0]
    files = {name: text.encode() for name, text in re.findall(r"```\w+\n# (\S+)\n(.*?)```", section, re.DOTALL)}
    more = """
        [image child]
        dockerfile: child/Dockerfile
        args: BASE={image:ci}
        checks: own
        [check own]
        run: test -e /version
        runner: gpu
        [runner gpu]
        labels: big
    """
    project.with_images("ci", more=more, files=files | {"child/Dockerfile": "ARG BASE\nFROM $BASE\nENV A=1\n"})
    project.git("push", "--quiet", "origin", "main")
    jobs = project.pinbot("plan", "--json").json["jobs"]
    assert [(job["wave"], job["images"], job["runner"], job["labels"], job["builds"]) for job in jobs] == [
        (1, ["ci"], "default", [], True),
        (2, ["child"], "default", [], True),
        (3, ["child"], "gpu", ["big"], False),
    ]

    path = f"{Path(project.command).parent}:{tools.path('gitlab-ci-local', 'node', 'rsync-jq')}"
    command = ["gitlab-ci-local", "--shell-isolation", "--no-artifacts-to-source"]  # each job has a checkout of its own
    done = subprocess.run(command, cwd=project.root, env=project.env | {"PATH": path}, capture_output=True, text=True)

    assert done.returncode == 0 and URL in done.stdout, done.stdout + done.stderr
    pins = host.git("show", "pinbot/bump:ci/docker-images.ini")
    assert re.search(r"^ci: \S+@sha256", pins, re.MULTILINE) and re.search(r"^child: \S+@sha256", pins, re.MULTILINE)
