"""A whole bump that a test can disturb at any of its requests, and what must hold of it afterwards."""

import re
import shutil
import threading
from collections import Counter
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from support import images
from support.github import GitHub
from support.project import INI, Project
from support.proxy import Proxy

# The repositories come from the environment, so that trials have one tree and can share its evidence.
RECIPE = """
    [pins]
    ci_cpu:

    [pinbot]
    staging: ${STAGING}
    production: ${PRODUCTION}
    labels: images
    reviewers: acme/ci

    [image ci_cpu]
    dockerfile: image/Dockerfile
    checks: smoke

    [check smoke]
    run: test -s /version
"""


class Step(NamedTuple):
    """The nth request of a kind: the same in every run, in whatever order threads get to it."""

    kind: str
    nth: int
    is_write: bool


class Work(NamedTuple):
    """What a trial has built and validated."""

    staging: str
    receipts: Path


def without_names(text):
    """Less what differs between two equal runs: ports, namespaces, stamps, digests and upload ids."""
    text = re.sub(r"127\.0\.0\.1:\d+|\bt[0-9a-f]{10}\b|\d{8}-\d{6}-", "", text.replace("\\", ""))
    return re.sub(r"\b[0-9a-f]{7,}(-[0-9a-f]{4,})*\b", "*", text)


def kind_of(request):
    client = request.headers.get("User-Agent", "").partition("/")[0]
    purpose = "mount" if "mount" in request.query else request.query.get("service", "")
    return f"{client} {request.method} {without_names(request.path)} {purpose}".rstrip()


class Trial:
    def __init__(self, project, proxy, github, registry, work):
        self.project, self.proxy, self.github, self._registry = project, proxy, github, registry
        self.staging = work.staging if work else f"{project.namespace}/staging"
        self.work = Work(self.staging, project.root / ".git/pinbot/receipts")
        if work:
            shutil.copytree(work.receipts, self.work.receipts)
        self.production = f"{project.namespace}/production"
        project.env |= {"STAGING": f"{proxy.host}/{self.staging}", "PRODUCTION": f"{proxy.host}/{self.production}"}
        project.put_on(github)
        project.commit({INI: RECIPE, "image/Dockerfile": "FROM @BASE@\nCOPY version /\n", "image/version": "1\n"})
        self.steps = []
        self._counts, self._lock = Counter(), threading.Lock()
        self.disturb(lambda step: None)

    @classmethod
    @contextmanager
    def set_up(cls, folder, registry, base, closed_port, work=None):
        """`work` is another trial's, to go on from."""
        project = Project(folder, registry, base, f"http://{closed_port}")
        with Proxy(registry) as proxy, GitHub(folder) as github:
            yield cls(project, proxy, github, registry, work)

    def disturb(self, before, after=lambda step: None):
        """`before` may return a fault. `after` runs once a request has taken effect, ahead of its answer."""

        def intercept(request):
            with self._lock:
                self._counts[kind := kind_of(request)] += 1
                is_write = self.proxy.is_write(request) and not request.path.endswith("/git-upload-pack")
                request.step = Step(kind, self._counts[kind], is_write)
                self.steps.append(request.step)
            return before(request.step)

        for server in (self.proxy, self.github):
            server.intercept, server.after = intercept, lambda request: after(request.step)

    def count_anew(self):
        self.steps.clear()
        self._counts.clear()

    def has_stored(self):
        """Whether the registry or GitHub has taken anything. An upload that was never finished is nothing."""
        in_registry = any(request.status == 201 for request in self.proxy.writes)
        return in_registry or any((request.status or 0) < 400 for request in self.github.writes)

    def assert_sound(self):
        """What holds at every moment: production has only what passed, and all that is proposed is in it."""
        evidence = [
            images.document_of(f"{self._registry}/{self.staging}:{tag}")
            for tag in images.tags_of(self._registry, self.staging)
            if tag.startswith("evidence-")
        ]
        passed = {(each["digest"], each["check"]) for each in evidence if each["result"] == "passed"}
        for request in self.proxy.writes:
            path, _, name = request.path.partition("/manifests/")
            if path == f"/v2/{self.production}" and request.status == 201 and not name.startswith("summary-"):
                stored = f"{self._registry}/{self.production}{'@' if ':' in name else ':'}{name}"
                for digest in _platform_digests(stored):
                    assert {(digest, "built-in gates"), (digest, "smoke")} <= passed, f"{stored} was not validated"
        if "pinbot/bump" in self._branches():
            tagged, _, digest = self.project.proposed["ci_cpu"].replace(self.proxy.host, self._registry).partition("@")
            assert images.digest_of(tagged) == digest and digest in images.parts_of(tagged)
        assert len(self.github.open_pulls) <= 1

    def outcome(self):
        """All that a person would see of the result."""
        self.assert_sound()
        return {
            "pull requests": [
                (pull.state, without_names(pull.title), pull.labels, pull.team_reviewers) for pull in self.github.pulls
            ],
            "texts": [without_names(text) for pull in self.github.pulls for text in (pull.body, *pull.comments)],
            "branches": self._branches(),
            "commits": without_names(self.github.git("log", "--patch", "--format=%B", "--branches", "^main")),
            "production": sorted(map(without_names, images.tags_of(self._registry, self.production))),
            "containers": self.project.containers(),
            "work tree": self.project.git("status", "--porcelain"),
        }

    def _branches(self):
        return self.github.git("for-each-ref", "--format=%(refname:strip=2)", "refs/heads").split()


def _platform_digests(reference):
    manifest = images.manifest_of(reference)
    if "manifests" in manifest:
        return [entry["digest"] for entry in manifest["manifests"] if entry["platform"]["os"] != "unknown"]
    is_attestation = manifest["layers"][0]["mediaType"] == "application/vnd.in-toto+json"
    return [] if is_attestation else [images.digest_of(reference)]
