"""What can be found out about a token, a branch, labels and reviewers, and what stays unknown."""

import pytest

from pinbot.services.github import permissions
from pinbot.services.github.address import Address
from pinbot.services.github.client import GitHub
from pinbot.services.github.rules import branch_rules
from support.github.rules import Ruleset


@pytest.fixture
def client(project, github, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    project.commit()
    return GitHub(Address(github.api_url, github.url, "acme/widgets"), github.token)


def test_a_token(github, client):
    refs = github.git("for-each-ref")
    assert permissions.may_change_workflows(client) and client.signs_commits()
    assert permissions.actions_may_open_pulls(client) is None

    github.permissions ^= {"workflows", "administration"}
    assert permissions.may_change_workflows(client) is False
    assert permissions.actions_may_open_pulls(client) is True

    github.scopes = ["repo", "workflow"]
    assert permissions.may_change_workflows(client) and not client.signs_commits()

    github.scopes, github.permissions = None, set()
    assert permissions.may_change_workflows(client) is None
    assert github.git("for-each-ref") == refs


def test_labels_and_reviewers(github, client):
    github.labels, github.teams, github.non_collaborators = ["CI"], ["infra"], {"outsider"}

    assert permissions.missing_labels(client, ["ci", "images"]) == ["images"]
    reviewers = ["maintainer", "outsider", "acme/infra", "acme/other"]
    assert [permissions.can_review(client, each) for each in reviewers] == [True, False, True, None]
    github.permissions.remove("members")
    assert permissions.can_review(client, "acme/infra") is None


def test_rules(github, client):
    def binding(branch):
        found = branch_rules(client, branch)
        return {rule.kind: rule.binds for rule in found.rules}, found.is_complete

    github.rulesets = [
        Ruleset("pinbot/*", {"creation": None}),
        Ruleset("pinbot/*", {"update": None}, bypass="always"),
        Ruleset("pinbot/*", {"deletion": None}, bypass=None),
        Ruleset("main", {"required_signatures": None}, is_classic=True),
    ]

    assert binding("pinbot/bump") == ({"creation": True, "update": False, "deletion": None}, True)
    assert binding("main") == ({"required_signatures": True}, True)
    github.shows_rules = False
    assert binding("pinbot/bump") == ({}, False)
