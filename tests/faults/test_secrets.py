"""A planted credential appears in nothing that pinbot prints, stores, runs or proposes."""

import json

import pytest

from support import oci
from support.faults import Reply
from support.planted import Planted

DOCKERFILE = """
    FROM @BASE@
    RUN --mount=type=secret,id=mirror echo "@REGISTRY@ is fetching with $(cat /run/secrets/mirror)" && ENDING
"""


@pytest.fixture
def planted(project, proxy, github, tmp_path):
    return Planted(project, proxy, github, tmp_path)


def configure(project, ending="true", check="true"):
    project.with_images(
        "ci_cpu",
        recipe="network: none\nsecrets: id=mirror,env=MIRROR\nchecks: nosy",
        more=f"[check nosy]\nrun: env; find . -type f | xargs cat; {check}",
        files={"images/ci_cpu/Dockerfile": DOCKERFILE.replace("ENDING", ending)},
    )


def test_a_bump_that_passes(project, github, planted, tmp_path):
    configure(project)

    planted.pinbot("plan", "--json")
    result = planted.pinbot("bump", "--json")
    project.merge()
    for command in (("status", "--json"), ("check",), ("run", "ci_cpu", "--", "env")):
        planted.pinbot(*command)

    assert "is fetching with ***" in result.err and "PINBOT_IMAGE=ci_cpu" in result.err
    assert "buildx build" in (arguments := (tmp_path / "seen/arguments").read_text()) and " push " in arguments
    assert planted.leaks() == []


@pytest.mark.parametrize("failing", ["ending", "check"])
def test_a_bump_that_fails(project, planted, failing):
    configure(project, **{failing: "false"})

    result = planted.pinbot("bump", "--json", code=1)

    assert result.images["ci_cpu"]["error"] and "is fetching with ***" in result.err
    assert planted.leaks() == []


@pytest.mark.parametrize(
    ("method", "path"),
    [("GET", "/token"), ("PUT", "/manifests/evidence-"), ("POST", "/pulls"), ("GET", "/info/refs")],
)
def test_a_server_that_repeats_the_credential_in_its_refusal(project, proxy, github, planted, method, path):
    configure(project)
    planted.pinbot("build")

    def repeat(request):
        if request.method != method or path not in request.path:
            return None
        said = f"{request.headers.get('Authorization')} {request.basic} will not do"
        if path == "/info/refs":
            return Reply(400, {"Content-Type": "text/plain"}, said.encode())
        return Reply(400, body=json.dumps({"message": said, **json.loads(oci.error(400, "NO", said).body)}).encode())

    proxy.intercept = github.intercept = repeat
    result = planted.pinbot("bump", "--json", code=3)

    assert "***" in result.err and "will not do" in result.err
    assert planted.leaks() == []
