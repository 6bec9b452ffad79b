"""The commit that a plan is built from, and how another machine makes it again."""

import json
import os
from dataclasses import replace
from unittest import mock

import pytest

from pinbot.core.plan import Plan
from pinbot.core.upgrade import Edit, Upgrade
from pinbot.errors import Refusal, UsageError
from pinbot.project.project import Project
from pinbot.proposal.bot_branch import Proposal, require_current
from pinbot.tree.source import Source
from support import project as user
from support.project import INI

STAMP = "20230318-060139-2ff41c615"
UPGRADE = Upgrade("base", "1", "2", ["ci"], edits=[Edit("version", 0, 1, "2")], images=["ci"])


@pytest.fixture
def repository(tmp_path, closed_port):
    made = user.Project(tmp_path, closed_port, "", f"http://{closed_port}")
    made.configure("[image ci]\ndockerfile: Dockerfile\n", {"Dockerfile": "FROM scratch\n", "version": "1\n"})
    with mock.patch.dict(os.environ, made.env, clear=True):
        yield made


def opened(repository):
    return Project(str(repository.root / INI)).clone


def with_branch(repository, theirs, ours):
    repository.git("switch", "--quiet", "--create", "bot")
    repository.commit(theirs)
    repository.git("switch", "--quiet", "main")
    repository.commit(ours)
    clone = opened(repository)
    return Source.with_branch(clone, "bot", clone.git.find("bot"))


def of_head(repository):
    return Source.of_head(opened(repository))


def merged(repository):
    return with_branch(repository, {"version": "2\n"}, {"other": ""})


def upgraded(repository):
    return Source.with_edits(opened(repository), [UPGRADE])


@pytest.mark.parametrize("has_field", [True, False], ids=["today's plan", "an earlier release's"])
@pytest.mark.parametrize(("make", "version"), [(of_head, b"1\n"), (merged, b"2\n"), (upgraded, b"2\n")])
def test_another_persons_clone_makes_the_same_commit_from_the_plan(repository, tmp_path, make, version, has_field):
    source = make(repository)
    document = source.plan(STAMP, []).to_json()
    assert document["source_commit"] == source.commit
    assert (source.commit == document["commit"]) == (make is of_head)
    if not has_field:
        del document["source_commit"]

    folder = tmp_path / "clone"
    flags = "--quiet", "--no-local", "--single-branch", "--config=user.name=Other", "--config=user.email=o@example.com"
    repository.git("clone", *flags, str(repository.root), str(folder))
    clone = Project(str(folder / INI)).clone
    assert bool(clone.git.find(source.commit)) == (make is of_head)
    again = Source.of_plan(clone, Plan.parse(json.dumps(document).encode(), "plan.json"))
    assert (again.commit, again.upgrades) == (source.commit, source.upgrades)
    assert clone.git.find(again.commit, "tree") == document["tree"]
    assert clone.git.read(again.commit, "version") == version


@pytest.mark.parametrize("make", [of_head, merged, upgraded])
@pytest.mark.parametrize("field", ["source_commit", "tree"])
def test_a_plan_that_names_another_source_is_refused(repository, make, field):
    plan = replace(make(repository).plan(STAMP, []), **{field: "1" * 40})
    with pytest.raises(UsageError, match="does not make the plan's source commit"):
        Source.of_plan(opened(repository), plan)


def test_an_image_names_the_first_commit_that_holds_its_inputs(repository):
    source = merged(repository)
    git = opened(repository).git

    def revision(*needs):
        return source.revision(lambda tree: all(git.read(tree.id, path) == text for path, text in needs))

    assert revision(("other", b"")) == ""
    assert revision(("version", b"2\n")) == git.find("bot")
    (merge,) = git.commits([revision(("other", b""), ("version", b"2\n"))])
    assert (merge.tree, merge.parents) == (source.snapshot.id, [git.find("bot"), git.head.id])


def test_a_conflict_leaves_head_and_refuses_to_build(repository):
    source = with_branch(repository, {"version": "2\n"}, {"version": "3\n"})
    assert source.commit == source.head
    with pytest.raises(Refusal, match="commits on bot conflict with this branch in version") as refused:
        source.require_no_conflict()
    assert "pull request" not in refused.value.help


def test_a_merge_of_the_bots_branch_needs_a_push():
    with pytest.raises(UsageError) as refused:
        require_current(Proposal("bot", base="main", is_in_checkout=True))
    assert "if you merged it into main, run 'git push'" in refused.value.help


def test_the_work_trees_commit_leaves_nothing_in_the_repository(repository):
    repository.write({"version": "edited\n", "untracked": "new\n"})
    before = sorted((repository.root / ".git/objects").rglob("*"))
    clone = opened(repository)
    with Source.of_work_tree(clone) as source:
        assert clone.git.commits([source.commit])[0].parents == [clone.git.head.id]
        assert [clone.git.read(source.commit, path) for path in ("version", "untracked")] == [b"edited\n", b"new\n"]
    assert sorted((repository.root / ".git/objects").rglob("*")) == before
