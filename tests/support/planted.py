"""Plants credentials around a run of pinbot, and searches all that it wrote for them."""

import gzip
import shlex
import shutil
import uuid
from contextlib import suppress

from support import images, logins
from support.images.client import Repository


class Planted:
    """Puts a credential wherever pinbot takes one, and notes the arguments of the programs that it starts."""

    def __init__(self, project, proxy, github, folder):
        self._project, self._proxy, self._github, self._folder = project, proxy, github, folder / "seen"
        self._mirror, self._unrelated = (f"planted-{uuid.uuid4().hex}" for _ in range(2))
        self._results = []
        self.values = {self._mirror, self._unrelated}
        self.staging = f"{project.namespace}/staging/ci_cpu"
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
        secrets = {*self.values, proxy.password, github.token, *tokens}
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
        yield from self.in_registry()

    def in_registry(self):
        project = self._project
        for path in (self.staging, f"{project.namespace}/ci-cpu"):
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
