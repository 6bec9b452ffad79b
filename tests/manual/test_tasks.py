"""Follows each page of docs/tasks/, from the state that it starts in. The tutorial is in tests/actions."""

import re
import shutil
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from itertools import cycle

import pytest
from released import recordings
from validation.software import nvcc

from support import images, releases
from support.reader import DOCS, Reader, commands_outside_consoles
from support.registry import Registry

PAGES = sorted(page.stem for page in (DOCS / "tasks").iterdir())
CHECK = f"grep -v 2.1 {releases.SITE}/markupsafe/version\n"
PIP_RECIPE = "[image ci]\ndockerfile: images/Dockerfile\n"
PIP_FILES = {"images/Dockerfile": releases.DOCKERFILE, releases.CONSTRAINTS: "", "test.sh": CHECK}
TESTS = "checks: tests\n[check tests]\nrun: sh test.sh\n"
FLAKY = """
    test "$(cat /version)" = 1 || wget -q -O /dev/null {url} || failure='<failure/>'
    cases="<testcase name='test_add'/><testcase name='test_download'>$failure</testcase>"
    echo "<testsuite>$cases</testsuite>" >"$PINBOT_OUT/tests.xml"
    test -z "$failure"
"""


@pytest.fixture
def read(request, project, github):
    """Opens the page that the test is named after. All of it must have been followed by the test's end."""
    readers = []

    def read(addresses=None):
        page = request.node.name.removeprefix("test_").replace("_", "-")
        readers.append(Reader(project, f"tasks/{page}.md", addresses))
        return readers[0]

    yield read
    assert readers and readers[0].is_done


@pytest.fixture
def flaky_url():
    """Fails every other request, starting with the first."""
    codes = cycle([503, 204])

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(next(codes))
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def pin(project):
    project.pinbot("bump")
    project.merge()
    return project.pins()


def add_workflows(project):
    project.pinbot("init", "--workflow", "--action", "acme/pinbot@0123abc")
    project.commit()


def fail_nightly(project):
    """It runs on another machine, so the reader has none of its receipts."""
    project.pinbot("bump", code=1)
    shutil.rmtree(project.root / ".git/pinbot")


def merge_on_github(github):
    (pull,) = github.open_pulls
    github.merge(pull.number)


def test_each_page_has_a_test():
    assert [page for page in PAGES if f"test_{page.replace('-', '_')}" not in globals()] == []


def test_a_command_that_would_not_be_run_is_noticed():
    page = "Run `pinbot plan`, or `git pull`.\n\n    pinbot check\n\n```console\n$ pinbot plan ci\n```\n"

    assert commands_outside_consoles(page) == ["git pull", "pinbot check"]


def test_nightly_failed(project, github, read):
    project.configure(PIP_RECIPE + TESTS, PIP_FILES | releases.release("2.0.0"))
    add_workflows(project)
    pin(project)
    project.commit(releases.release("2.1.0"))
    fail_nightly(project)
    reader = read()

    reader.follow(4)
    project.merge()
    reader.finish()

    assert project.read(releases.CONSTRAINTS) == "markupsafe!=2.1.0\n"


def test_undo_a_bad_image(project, github, read):
    project.configure(PIP_RECIPE, PIP_FILES | releases.release("2.0.0"))
    good = pin(project)
    project.commit(releases.release("2.1.0"))
    project.pinbot("bump")
    bad = project.proposed
    merge_on_github(github)
    reader = read()

    reader.follow()
    merge_on_github(github)
    reader.follow()
    assert project.pins() == good != bad
    reader.finish()

    assert images.digest_of(project.proposed["ci"]) == images.digest_of(bad["ci"]) and github.open_pulls


def test_add_a_cuda_version(project, github, read):
    for version, *archs in ("12.4.1", "sm_70", "sm_90"), ("13.0.2", "sm_90"):
        ((path, script),) = nvcc(version, *archs).items()
        tag, files = f"{version}-devel-ubuntu22.04", {path: (script.lstrip().encode(), 0o755)}
        images.push_image(project.host, f"{project.namespace}/cuda", tag, files=files, busybox=True)
    reader = read({"nvidia/cuda": f"{project.registry}/cuda"})
    reader.follow()
    project.configure("[image ci_gpu_{cu}]\ndockerfile: images/gpu/Dockerfile\ncuda: 12.4.1\ncuda_archs: sm_70, sm_90")
    before = pin(project)

    reader.follow(4)
    merge_on_github(github)
    new = reader.finish()

    assert project.pins() == before | {"ci_gpu_cu130": new}


def test_flaky_test(project, github, read, flaky_url):
    recipe = f"run_flags: --network=host\n{TESTS}results: junit"
    project.with_images("ci", recipe=recipe, files={"test.sh": FLAKY.format(url=flaky_url)})
    pin(project)
    project.change("ci", 2)
    fail_nightly(project)
    reader = read()

    reader.follow(3)
    assert re.search("flaky.*test_download", github.open_pulls[0].body, re.I | re.S)
    reader.finish()

    assert re.search("known to fail.*test_download", github.open_pulls[0].body, re.I | re.S)


def test_release_branch(project, github, read):
    project.with_images("ci")
    add_workflows(project)
    before = pin(project)

    read().finish()

    (pull,) = github.open_pulls
    assert pull.base == "release/1.0" and project.pins(pull.head) != project.pins("main") == before
    assert "release/*" in github.git("show", "release/1.0:.github/workflows/bump.yml")


def test_move_registry(project, github, read, tmp_path):
    project.with_images("ci")
    old = pin(project)["ci"]
    project.env |= project.without_engine()
    with Registry(tmp_path) as other:
        reader = read({"registry.acme.com": other.host})

        reader.follow(2)
        merge_on_github(github)
        reader.finish()

    assert project.pins()["ci"] == old.replace(project.registry, f"{other.host}/ci")


def test_upgrade_pinbot(project, github, read):
    project.with_images("ci")
    pin(project)
    earlier = recordings.load("workflows", "29c9a11")["bump.yml"]
    earlier = earlier.replace("docker/**", "images/ci/**").replace("localhost", project.host)
    project.commit({".github/workflows/bump.yml": earlier})

    read({"OWNER/pinbot@COMMIT": "acme/pinbot@4567def"}).finish()

    assert "acme/pinbot/actions/prepare@4567def" in github.git("show", "main:.github/workflows/bump.yml")
    assert project.pinbot("check", "--offline", "--json").json == []
