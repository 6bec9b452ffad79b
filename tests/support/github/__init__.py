"""A stateful stand-in for GitHub, over a real bare repository: acme/widgets, which starts empty."""

import secrets
import tempfile
import threading
from collections import defaultdict
from pathlib import Path

from support.github import git_data, issues, people  # noqa: F401 (they add routes)
from support.github.auto_merge import AutoMergeSettings, merge_what_is_ready
from support.github.checks import Checks, Suite
from support.github.pulls import Pulls
from support.github.repository import Repository
from support.github.rest import Rest
from support.github.smart_http import SmartHttp, is_push
from support.server import Server


class GitHub(Server):
    def __init__(self, tmp_path):
        super().__init__()
        tmp_path.mkdir(parents=True, exist_ok=True)
        self.bare = Path(tempfile.mkdtemp(prefix="github-", dir=tmp_path), "acme", "widgets.git")
        self.api_url = f"{self.url}/api/v3"
        self.clone_url = f"{self.url}/acme/widgets.git"
        self.token = "token-" + secrets.token_hex(16)
        self.push_tokens = []  # others that are valid
        self.scopes = None  # set for a classic personal token; None for an installation's
        self.permissions = {"contents", "pull_requests", "workflows", "checks", "actions", "members", "issues"}
        self.may_open_pulls = True
        self.validates_first = False  # whether an impossible pull request gets its 422 before that refusal
        self.rulesets = []
        self.shows_rules = True
        self.queued = set()  # branches whose pull request is in a merge queue
        self.workflow_timeouts = 0  # how many more pushes the check of their workflows times out on
        self.labels = []
        self.teams = []
        self.has_issues = True
        self.issues = []
        self.auto_merge = AutoMergeSettings()
        self.unseen_pulls = 0  # how many more requests for a review find their pull request too new
        self.rate_limited_until = 0
        self.non_collaborators = set()
        self.dispatches = []  # the workflow, branch and inputs of each run that was asked for
        self.on_push = None  # called with each branch that a push over HTTP made or moved, and its commit

        self._lock = threading.RLock()
        self._repository = Repository(self.bare)
        self._pulls = Pulls(self._repository, f"{self.url}/acme/widgets")
        self._checks = defaultdict(Checks)
        self._rest = Rest(self, self._repository, self._pulls, self._checks)
        self._smart_http = SmartHttp(self, self._repository)

    def handle(self, request):
        _ = request.body  # a slow sender must not hold the lock
        if request.path.startswith("/api/"):
            with self._lock:
                return self._rest.handle(request)
        return self._push(request) if is_push(request) else self._smart_http.handle(request)

    def is_write(self, request):
        if request.path == "/api/graphql":
            return b"mutation" in request.body
        return super().is_write(request) if request.path.startswith("/api/") else is_push(request)

    def _push(self, request):
        with self._lock:
            before = self._repository.branches()
            response = self._smart_http.handle(request)
            moved = self._repository.branches().items() - before.items()
            self._pulls.follow_branches()
        if on_push := self.on_push:
            for branch, sha in sorted(moved):
                on_push(branch, sha)
        return response

    def git(self, *args):
        """Git's output in the bare repository, less its last newline."""
        return self._repository.git(*args)

    @property
    def pulls(self):
        """Oldest first."""
        with self._lock:
            self._pulls.follow_branches()
            return self._pulls.all

    @property
    def open_pulls(self):
        return [pull for pull in self.pulls if pull.state == "open"]

    def open_pull(self, head, base="main", title="A person's change"):
        with self._lock:
            return self._pulls.create(title, "", head, base)

    def open_pull_from_fork(self, sha, base="main"):
        """Its commit must be in the bare repository, and needs no branch there."""
        with self._lock:
            return self._pulls.create_from_fork(sha, base)

    def close(self, number):
        with self._lock:
            self.pulls[number - 1].close()

    def merge(self, number, squash=False):
        """Merges into the base and keeps the branch. Returns the new commit."""
        with self._lock:
            return self._pulls.merge(self.pulls[number - 1], squash)

    def add_check(self, sha, name, status="completed", conclusion="success"):
        with self._lock:
            self._checks[sha].runs[name] = status, conclusion if status == "completed" else None
            merge_what_is_ready(self.auto_merge, self._pulls, self._checks)

    def add_suite(self, sha, status, conclusion, runs=0):
        """Adds a suite beside the one that holds the check runs. Change what is returned to move it on."""
        suite = Suite(status, conclusion, runs)
        with self._lock:
            self._checks[sha].other_suites.append(suite)
        return suite

    def add_status(self, sha, context, state):
        with self._lock:
            self._checks[sha].statuses[context] = state
