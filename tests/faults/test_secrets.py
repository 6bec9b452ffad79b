"""A planted credential appears in nothing that pinbot prints, stores, runs or proposes."""

import gzip
import json
import shlex
import shutil
import uuid
from contextlib import suppress

import pytest

from support import images, logins, oci
from support.faults import Reply
from support.images.client import Repository

DOCKERFILE = """
    FROM @BASE@
    RUN --mount=type=secret,id=mirror echo "@REGISTRY@ is fetching with $(cat /run/secrets/mirror)" && ENDING
"""


class Planted:
    """Puts a credential wherever pinbot takes one, and notes the arguments of the programs that it starts."""

    def __init__(self, project, proxy, github, folder):
        self._project, self._proxy, self._github, self._folder = project, proxy, github, folder / "seen"
        self._mirror, self._unrelated = (f"planted-{uuid.uuid4().hex}" for _ in range(2))
        self._results = []
        proxy.bearer = proxy.redirect_blobs = True
        logins.log_in(project, proxy)
        self._folder.mkdir()
        (spies := folder / "spies").mkdir()
        for program in ("git", "docker"):
            notes = shlex.quote(str(self._folder / "arguments"))
            (spies / program).write_text(f'#!/bin/sh\necho "$@" >>{notes}\nexec {shutil.which(program)} "$@"\n')
            (spies / program).chmod(0o755)
        self.env = {
            "PATH": f"{spies}:{project.env['PATH']}",
            "MIRROR": self._mirror,
            "CLOUD_KEY": self._unrelated,
            "GITHUB_ACTIONS": "true",
            "GITHUB_OUTPUT": str(self._folder / "outputs"),
            "GITHUB_STEP_SUMMARY": str(self._folder / "summary"),
        }

    def pinbot(self, *args, **options):
        self._results.append(self._project.pinbot(*args, env=self.env, **options))
        return self._results[-1]

    def leaks(self):
        proxy, github = self._proxy, self._github
        tokens = {request.credential("bearer") for request in proxy.requests} - {None}
        assert tokens
        secrets = {self._mirror, self._unrelated, proxy.password, github.token, *tokens}
        secrets |= {logins.encoded(proxy.username, proxy.password), logins.encoded("x-access-token", github.token)}
        return [(place, secret) for place, text in self._places() for secret in secrets if secret in text]

    def _places(self):
        project, github = self._project, self._github
        yield from (("output", result.out + result.err) for result in self._results)
        for path in (*self._folder.iterdir(), *project.root.rglob("*")):
            if path.is_file():
                yield str(path), path.read_text(errors="replace")
        yield "pull requests", repr(github.pulls)
        yield "commits", github.git("log", "--all", "--patch", "--format=fuller")
        yield from (("a URL", request.target) for request in (*self._proxy.requests, *github.requests))
        for path in (f"{project.namespace}/staging/ci_cpu", f"{project.namespace}/ci-cpu"):
            yield from ((path, text) for text in _contents(project.base.partition("/")[0], path))


def _contents(host, path):
    """Every manifest, config, layer and document of a repository."""
    repository = Repository(host, path)
    for digest in {part for tag in repository.tags() for part in images.parts_of(f"{host}/{path}:{tag}")}:
        try:
            data = repository.get_blob(digest)
        except RuntimeError:
            data = repository.get_manifest(digest).content
        with suppress(gzip.BadGzipFile):
            data = gzip.decompress(data)
        yield data.decode(errors="replace")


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
