"""GitHub's refusals of auto-merge, each with its remedy."""

import pytest

from pinbot.services.github import api, auto_merge
from pinbot.services.github.address import Address
from pinbot.services.github.client import GitHub as Client
from support import faults
from support.github import GitHub


@pytest.fixture
def github(tmp_path, monkeypatch):
    monkeypatch.setattr(api, "_PAUSES", (0, 0))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with GitHub(tmp_path) as stand_in:
        tree = stand_in.git("mktree")
        first = stand_in.git("commit-tree", tree, "-m", "First")
        stand_in.git("branch", "main", first)
        stand_in.git("branch", "bump", stand_in.git("commit-tree", tree, "-p", first, "-m", "Second"))
        stand_in.open_pull("bump")
        stand_in.auto_merge.allowed = True
        stand_in.auto_merge.required_checks["main"] = ["tests"]
        yield stand_in


def arm(github, head="bump", method="squash"):
    client = Client(Address(github.api_url, github.url, "acme/widgets"), github.token)
    return auto_merge.arm(client, *client.pulls("bump"), method, github.git("rev-parse", head))


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda github: setattr(github.auto_merge, "allowed", False), "needs 'Allow auto-merge'"),
        (lambda github: github.auto_merge.required_checks.clear(), "not configured for this branch; it needs"),
        (lambda github: github.add_check(github.pulls[0].head_sha, "tests"), "in clean status; it needs"),
        (lambda github: github.permissions.remove("contents"), "contents: write"),
    ],
)
def test_a_refusal_says_what_to_do(github, change, said):
    change(github)

    assert said in arm(github)
    assert not github.pulls[0].auto_merge and github.pulls[0].state == "open"


@pytest.mark.parametrize("method", ["merge", "squash", "rebase"])
def test_a_forbidden_method_is_refused_in_githubs_words_with_the_remedy(github, method):
    github.auto_merge.methods.remove(method)

    said = arm(github, method=method)

    assert "not allowed on this repository" in said and "the method of 'automerge'" in said


def test_it_is_only_for_the_head_that_was_judged_and_outlasts_a_lost_reply(github):
    assert "Head branch was modified" in arm(github, head="main") and not github.pulls[0].auto_merge
    github.intercept = faults.once("POST", "graphql", faults.Lose())

    assert arm(github) == "" and github.pulls[0].auto_merge == "squash"
