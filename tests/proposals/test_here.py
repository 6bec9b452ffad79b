"""`--here`: the pins go on the branch that needs them."""

import pytest

from support.project import INI

pytestmark = pytest.mark.usefixtures("shared_builds")

VERSION, COPY = "images/ci_cpu/version", "Jenkinsfile"


def here(project, *args, **options):
    return project.pinbot("bump", "--here", "--json", *args, **options)


def outcome(result):
    return (result.json["pull_request"] or {}).get("outcome")


@pytest.fixture
def on_branch(project, github, share):
    """ci_cpu is pinned, with a copy, and a pull request changes it."""
    project.with_images("ci_cpu", settings=f"copies: {COPY}")
    assert outcome(here(project, "--push")) == "pushed"
    project.commit({COPY: f"image '{project.pins()['ci_cpu']}'\n", "notes.txt": "", "staged.txt": ""})
    project.git("switch", "--quiet", "--create", "gcc")
    share({VERSION: "2\n"})
    return github.open_pull("gcc")


def test_commits_pins_and_copies_and_leaves_the_rest(project, github, on_branch):
    before, old = project.git("rev-parse", "HEAD"), project.pins()["ci_cpu"]
    project.write({"notes.txt": "edited", "staged.txt": "staged", "new.txt": ""})
    project.git("add", "staged.txt")
    status, writes = project.git("status", "--porcelain"), len(github.writes)

    assert outcome(here(project)) == "committed"

    new = project.pins()["ci_cpu"]
    assert new != old and new in project.read() and project.read(COPY) == f"image '{new}'\n"
    assert project.git("diff", "--name-only", before, "gcc").split() == [COPY, INI]
    assert project.git("status", "--porcelain") == status and len(github.writes) == writes

    pushed = here(project, "--push", env=project.without_engine())

    assert outcome(pushed) == "pushed" and pushed.json["pull_request"]["url"] == on_branch.html_url
    assert project.pins("gcc") == project.pins() and github.pulls == [on_branch]
    assert len(on_branch.comments) == 1 and new in on_branch.comments[0] and "decline" not in on_branch.comments[0]

    on_branch.comments.insert(0, "\n".join(f"> {line}" for line in on_branch.comments[0].splitlines()))
    project.change("ci_cpu", 3)
    here(project, "--push")

    quoted, comment = on_branch.comments
    assert new in quoted and new not in comment and project.pins()["ci_cpu"] in comment
    assert outcome(here(project, "--push")) == "unchanged"


@pytest.mark.parametrize("squash", [False, True], ids=["merged", "squashed"])
def test_after_the_merge_nothing_is_left_to_do_and_going_back_declines(project, github, on_branch, squash):
    old = project.pins()["ci_cpu"]
    here(project, "--push")
    new = project.pins()["ci_cpu"]
    project.git("switch", "--quiet", "main")
    project.merge(squash=squash)

    assert "Nothing to do" in project.pinbot("bump", env=project.without_engine()).out
    history = project.pinbot("history", "ci_cpu", "--json").out
    assert old in history and new in history
    project.commit({INI: project.read().replace(new, old)})
    assert project.pinbot("plan", "--json").images["ci_cpu"]["action"] == "declined"


def test_pins_what_waits_in_the_bases_proposal_and_takes_nothing_else_from_it(project, github, push):
    project.with_images("ci_cpu")
    project.pinbot("bump")
    theirs = push({"theirs.txt": ""})
    project.git("switch", "--quiet", "--create", "gcc")

    here(project, env=project.without_engine())

    assert project.pins() == project.proposed and project.git("diff", "--name-only", "main") == INI
    assert github.git("rev-parse", "pinbot/bump") == theirs


def test_refuses_before_any_build(project, github, on_branch):
    def refusal(*args, **env):
        return here(project, *args, code=2, env=project.without_engine() | env).err

    head = project.commit({VERSION: "never built\n"})
    for path in (INI, COPY):
        project.write({path: project.read(path) + "\n"})
        assert "not committed" in refusal()
        project.git("restore", path)

    theirs = github.git("commit-tree", "gcc^{tree}", "-p", "gcc", "-m", "Someone else's")
    github.git("update-ref", "refs/heads/gcc", theirs)
    assert "--push never forces" in refusal("--push")

    project.git("switch", "--quiet", "--detach")
    assert "HEAD is detached" in refusal()
    of_fork = {"GITHUB_HEAD_REF": "main", "GITHUB_BASE_REF": "main"}
    assert "a merge that GitHub made" in refusal(**of_fork, GITHUB_SHA=head)
    assert "cannot write to a fork" in refusal("--push", **of_fork, GITHUB_SHA=theirs)
    assert "--push needs --here" in project.pinbot("bump", "--push", code=2).err


def test_stages_follow_a_plan_in_clones_of_their_own_and_each_can_be_run_again(project, github, on_branch, tmp_path):
    def clone(name):
        project.git("clone", "--quiet", "--depth=1", "--branch=gcc", f"file://{github.bare}", str(tmp_path / name))
        project.git("-C", str(tmp_path / name), "remote", "set-url", "origin", github.clone_url)
        project.git("-C", str(tmp_path / name), "switch", "--quiet", "--detach")
        return tmp_path / name

    project.env["PINBOT_RECEIPTS"] = str(tmp_path / "receipts")
    plan, first, second = tmp_path / "plan.json", clone("first"), clone("second")
    plan.write_text(project.pinbot("plan", "--here", "--changed", "--check-access", "--json").out)
    for stage in ("build", "validate", "promote"):
        project.pinbot(stage, "--plan", plan, cwd=first)

    runs = [
        project.pinbot("propose", "--here", "--push", "--plan", plan, "--json", cwd=cwd)
        for cwd in (first, first, second)
    ]

    assert [outcome(result) for result in runs] == ["pushed", "unchanged", "committed"]
    assert github.git("rev-parse", "gcc^") == project.git("rev-parse", "HEAD") and len(on_branch.comments) == 1
    assert project.git("-C", str(second), "rev-parse", "HEAD") == github.git("rev-parse", "gcc")
