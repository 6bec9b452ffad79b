import base64
import os
import subprocess
import time

import github as pygithub
import pytest

from support.faults import Lose, once
from support.github import GitHub, payloads, schema


class Clone:
    def __init__(self, hub, path):
        self.hub, self.path = hub, path
        path.mkdir()
        self.git("init", "-b", "main")
        self.git("remote", "add", "origin", hub.clone_url)

    def git(self, *args, check=True):
        env = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1", "GIT_TERMINAL_PROMPT": "0"}
        command = ["git", "-c", "user.name=Maintainer", "-c", "user.email=maintainer@example.invalid", *args]
        return subprocess.run(command, cwd=self.path, env=env, check=check, capture_output=True, text=True)

    def commit(self, name, content=b"text\n"):
        (self.path / name).parent.mkdir(parents=True, exist_ok=True)
        (self.path / name).write_bytes(content)
        self.git("add", name)
        self.git("commit", "-m", f"Write {name}")
        return self.git("rev-parse", "HEAD").stdout.strip()

    def push(self, branch, token=None, source="HEAD"):
        basic = base64.b64encode(f"x-access-token:{token or self.hub.token}".encode()).decode()
        header = f"http.extraHeader=Authorization: Basic {basic}"
        return self.git("-c", header, "push", "origin", f"+{source}:refs/heads/{branch}", check=False)


def connect(hub, token=None):
    auth = pygithub.Auth.Token(token or hub.token)
    pauses = {"seconds_between_requests": None, "seconds_between_writes": None}
    return pygithub.Github(auth=auth, base_url=hub.api_url, retry=None, **pauses).get_repo("acme/widgets")


def refusal(call, *args, **options):
    with pytest.raises(pygithub.GithubException) as caught:
        call(*args, **options)
    return str(caught.value)


@pytest.fixture
def hub(tmp_path):
    with GitHub(tmp_path) as hub:
        yield hub


@pytest.fixture
def clone(hub, tmp_path):
    """On bot/bump, one commit ahead of main; both are pushed."""
    clone = Clone(hub, tmp_path / "clone")
    clone.commit("README")
    clone.push("main")
    clone.commit("pins")
    clone.push("bot/bump")
    return clone


@pytest.mark.parametrize("squash", [False, True])
def test_a_pull_request_from_opening_to_merge(hub, clone, squash):
    repo = connect(hub)
    pull = repo.create_pull("main", "bot/bump", title="Bump", body="first")
    pull.edit(body="second")
    pull.add_to_labels("ci")
    pull.create_review_request(["maintainer"], ["infra"])
    pull.create_issue_comment("note")
    [held] = hub.open_pulls
    assert (held.body, held.labels, held.comments) == ("second", ["ci"], ["note"])
    assert (held.reviewers, held.team_reviewers) == (["maintainer"], ["infra"])
    assert [comment.body for comment in pull.get_issue_comments()] == ["note"]

    last = clone.commit("pins", b"newer\n")
    clone.push("bot/bump")
    assert repo.get_pull(1).mergeable
    hub.merge(1, squash=squash)
    clone.commit("pins", b"too late\n")
    clone.push("bot/bump")
    [merged] = repo.get_pulls(state="closed", head="acme:bot/bump")
    assert (merged.head.sha, merged.merged, bool(merged.merged_at)) == (last, True, True)
    assert hub.git("show", "main:pins") == "newer"
    assert len(repo.get_commit("main").parents) == (1 if squash else 2)


def test_pull_requests_are_refused_as_on_github(hub, clone):
    repo = connect(hub)
    clone.push("same", source="HEAD~")
    assert "No commits between" in refusal(repo.create_pull, "main", "same", title="Bump")
    assert '"field": "head"' in refusal(repo.create_pull, "main", "absent", title="Bump")
    assert "too long" in refusal(repo.create_pull, "main", "bot/bump", title="Bump", body="x" * 65_537)
    pull = repo.create_pull("main", "bot/bump", title="Bump")
    assert "already exists" in refusal(repo.create_pull, "main", "bot/bump", title="Bump")
    assert [len(list(repo.get_pulls(head=head))) for head in ("same", "acme:same")] == [1, 0]
    hub.non_collaborators = {"outsider"}
    assert "collaborators" in refusal(pull.create_review_request, ["outsider"])
    hub.may_open_pulls = False
    assert "not permitted" in refusal(repo.create_pull, "main", "bot/bump", title="Bump")
    hub.permissions.remove("pull_requests")
    assert "not accessible" in refusal(pull.edit, title="Other")
    assert "Bad credentials" in refusal(connect, hub, "wrong")
    hub.rate_limited_until = time.time() + 60
    with pytest.raises(pygithub.RateLimitExceededException):
        connect(hub)


def test_closing_and_reopening(hub, clone):
    pull = connect(hub).create_pull("main", "bot/bump", title="Bump")
    hub.close(1)
    pull.edit(state="open")
    clone.push("bot/bump", source="HEAD~")
    assert (hub.pulls[0].state, hub.pulls[0].merged) == ("closed", False)
    assert "No commits between" in refusal(pull.edit, state="open")


def test_checks_come_in_pages(hub, clone):
    hub.on_push = lambda branch, sha: [hub.add_check(sha, f"{branch} {n}") for n in range(35)]
    sha = clone.commit("more")
    clone.push("ci/staging")
    commit = connect(hub).get_commit("ci/staging")
    assert commit.get_combined_status().state == "pending"
    hub.add_check(sha, "ci/staging 0", status="queued")
    hub.add_suite(sha, "queued", None)
    for n in range(35):
        hub.add_status(sha, f"job {n}", "success" if n < 34 else "error")
    assert [run.conclusion for run in commit.get_check_runs()] == [None] + ["success"] * 34
    suites = [(suite.status, suite.latest_check_runs_count) for suite in commit.get_check_suites()]
    assert suites == [("in_progress", 35), ("queued", 0)]
    combined = commit.get_combined_status()
    assert (combined.state, combined.total_count, len(combined.statuses)) == ("failure", 35, 30)


def test_pushes_need_their_permissions(hub, clone):
    hub.permissions.remove("workflows")
    clone.commit("other")
    assert clone.push("bot/bump", token="wrong").returncode
    assert clone.push("bot/bump").returncode == 0
    clone.commit(".github/workflows/ci.yml")
    reason = "refusing to allow a GitHub App to create or update workflow `.github/workflows/ci.yml` without"
    assert f"[remote rejected] HEAD -> bot/bump ({reason}" in clone.push("bot/bump").stderr
    clone.git("push", str(hub.bare), "HEAD:main")
    assert clone.push("bot/bump").returncode == 0
    hub.permissions.remove("contents")
    assert "Permission to acme/widgets.git denied" in clone.push("new").stderr


def test_large_pushes_and_shallow_fetches(hub, clone, tmp_path):
    clone.commit("large", os.urandom(2_000_000))
    assert clone.push("main").returncode == 0
    assert hub.writes[-1].headers["Transfer-Encoding"] == "chunked"
    for n in range(25):
        hub.git("branch", f"extra-{n}", hub.git("commit-tree", "main^{tree}", "-m", str(n)))
    hub.requests.clear()
    shallow = Clone(hub, tmp_path / "shallow")
    shallow.git("fetch", "--depth=1", "origin")
    shallow.git("fetch", "--unshallow", "origin")
    assert shallow.git("rev-list", "--count", "origin/main").stdout == "3\n"
    assert any(request.headers.get("Content-Encoding") == "gzip" for request in hub.requests)
    assert hub.writes == []


def test_a_lost_answer_still_opens_the_pull_request(hub, clone):
    hub.intercept = once("POST", "/pulls$", Lose())
    with pytest.raises(OSError, match="Connection aborted"):
        connect(hub).create_pull("main", "bot/bump", title="Bump")
    assert len(hub.open_pulls) == 1


def test_the_schema_check_can_fail(tmp_path, monkeypatch):
    assert "Field required" in schema.violation("list[Label]", b"[{}]")
    real = payloads.Payloads.repository
    monkeypatch.setattr(payloads.Payloads, "repository", lambda self: real(self) | {"id": "1"})
    with pytest.raises(AssertionError, match="not a valid FullRepository"), GitHub(tmp_path) as hub:
        connect(hub)
