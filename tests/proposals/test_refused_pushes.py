"""Pushes that git would take and GitHub does not: each is found before the builds, or got round."""

import subprocess

import pytest

from support import images
from support.github.rules import Ruleset
from support.project import INI

WORKFLOW = ".github/workflows/test.yml"
STAGING = "staging_branch: trial\nrequired_checks: tests\nstaging_timeout: 10s"
SIGNED = {"required_signatures": None}


@pytest.fixture
def take(project, github):
    """Runs a stage on an image that is in staging already, so that nothing is built."""

    def take(*args, tag="1", **options):
        images.push_image(project.host, f"{project.namespace}/staging/ci_cpu", tag, labels={"tag": tag})
        return project.pinbot(*args, "ci_cpu", "--tag", tag, **options)

    github.on_push = lambda branch, sha: branch == "trial" and github.add_check(sha, "tests")
    return take


def set_up(project, settings=""):
    return project.configure("[image ci_cpu]", {WORKFLOW: "name: one\n"}, settings=settings, pins="ci_cpu:")


def edit_workflow(project, github, text, files=None):
    """On GitHub's main, as someone does while the images build."""
    head, branch = project.git("rev-parse", "HEAD"), project.git("branch", "--show-current")
    project.git("fetch", "--quiet", str(github.bare), "main")
    project.git("switch", "--quiet", "--detach", "FETCH_HEAD")
    edited = project.commit({WORKFLOW: text, "README": text, **(files or {})})
    project.git("push", "--quiet", str(github.bare), "HEAD:main")
    project.git("switch", "--quiet", branch)
    assert project.git("rev-parse", "HEAD") == head
    return edited


def is_signed(github, revision):
    return "\ngpgsig " in github.git("cat-file", "commit", revision)


def refusal(take, *args, **options):
    return take("plan", "--check-access", *args, code=3, **options).err


def test_a_workflow_that_the_base_edits_during_the_run_stops_no_push(project, github, take, push):
    set_up(project, STAGING)
    github.permissions.remove("workflows")
    edited = edit_workflow(project, github, "name: two\n")

    take("bump")

    assert github.git("rev-parse", "pinbot/bump^") == edited
    assert github.git("diff", "--name-only", "main...pinbot/bump") == "ci/docker-images.ini"
    assert github.git("diff", "--name-only", "main", "trial").split() == ["README", "ci/docker-images.ini"]

    # A rerun on the same checkout finds its work done.
    writes = len(github.writes)
    take("bump")
    assert len(github.writes) == writes

    own = push({"mended": "yes\n"})
    edited = edit_workflow(project, github, "name: three\n")
    github.git("branch", "--delete", "--force", "trial")
    take("bump", tag="2")

    assert github.git("merge-base", own, "pinbot/bump") == own and ":2@" in project.proposed["ci_cpu"]


def test_a_workflow_of_your_own_is_found_before_the_builds_unless_a_branch_has_it(project, github, take):
    set_up(project)
    github.permissions.remove("workflows")
    project.git("switch", "--quiet", "--create", "feature")
    project.commit({WORKFLOW: "name: mine\n"})

    assert "an unpushed commit changes a workflow" in refusal(take, "--here")

    project.git("push", "--quiet", str(github.bare), "HEAD:refs/heads/elsewhere")
    github.workflow_timeouts = 1
    take("bump", "--here", "--push")

    assert project.pins("feature")["ci_cpu"] and not github.workflow_timeouts


def test_a_rule_or_a_clash_of_names_is_found_before_the_builds(project, github, take):
    head = set_up(project, STAGING)
    github.rulesets = [Ruleset("*", {"creation": None})]
    assert "by the ruleset 'Policy 1', pinbot/bump may not be created" in refusal(take)
    github.rulesets = [Ruleset("trial", {"creation": None})]
    assert "trial may not be created" in refusal(take)

    github.git("branch", "pinbot", head)
    assert "cannot have a branch pinbot/bump beside the branch pinbot" in refusal(take)
    github.git("branch", "--delete", "pinbot")

    github.rulesets = [Ruleset("*", {"creation": None}, bypass="always"), Ruleset("p*", {"non_fast_forward": None})]
    take("bump")
    assert "pinbot/bump may not be force-pushed" in refusal(take, tag="2")

    github.rulesets = [Ruleset("p*", {"non_fast_forward": None}, is_classic=True)]
    said = take("bump", tag="2", code=3).err
    assert "warning: by the protection of 'p*'" in said and "let the bot create and force-push pinbot/bump" in said

    github.rulesets = [Ruleset("p*", {"update": None}, is_classic=True)]  # which may be untrue of an App
    assert "warning: by the protection of 'p*'" in take("plan", "--check-access", tag="2").err

    github.rulesets, github.queued = [], {"pinbot/bump"}
    assert "is in a merge queue" in take("propose", tag="2", code=1).err

    # A pull request that is no longer needed is closed, though its branch has to stay.
    github.rulesets, github.queued = [Ruleset("p*", {"deletion": None})], set()
    project.pinbot("set", "ci_cpu", project.proposed["ci_cpu"])
    project.commit()
    project.pinbot("bump")
    assert not github.open_pulls and github.git("branch", "--list", "pinbot/bump")


def test_a_rule_on_messages_is_explained_at_the_push(project, github, take):
    set_up(project)
    github.rulesets = [Ruleset("pinbot/*", {"commit_message_pattern": {"operator": "regex", "pattern": "^ci: "}})]

    said = take("bump", code=3).err

    assert "must match a given regex pattern: ^ci:" in said and "in the repository's rules" in said


def test_github_signs_on_every_branch_that_asks(project, github, take):
    set_up(project, STAGING)
    github.rulesets = [Ruleset("*", SIGNED)]

    for tag in "12":
        take("bump", tag=tag)
        assert is_signed(github, "pinbot/bump") and is_signed(github, "trial")
        assert "This also merges" not in github.pulls[-1].body
        project.merge()

    project.pinbot("rollback", "ci_cpu")
    assert is_signed(github, "pinbot/rollback-ci_cpu")

    project.git("switch", "--quiet", "--create", "feature")
    take("bump", "--here", "--push", tag="3")
    assert is_signed(github, "feature") and project.git("rev-parse", "HEAD") == github.git("rev-parse", "feature")
    assert not github.git("for-each-ref", "refs/pinbot")

    unsigned = project.commit({"mine": "unsigned\n"})
    assert f"the push would carry {unsigned[:9]}" in refusal(take, "--here", tag="4")


def test_an_upgrade_is_signed_throughout_and_undoes_nothing_of_a_base_that_moved(project, github):
    for tag in ("1.0.0", "1.0.1"):
        images.push_image(project.host, f"{project.namespace}/tool", tag, busybox=True, labels={"tag": tag})
    files = {WORKFLOW: "name: one\n", "images/ci_cpu/Dockerfile": "FROM @REGISTRY@/tool:1.0.0\n"}
    project.with_images("ci_cpu", files=files)
    github.rulesets = [Ruleset("pinbot/*", SIGNED)]
    github.permissions.remove("workflows")
    edit_workflow(project, github, "name: two\n", {INI: project.read() + "\n# Added meanwhile\n"})

    project.pinbot("upgrade")

    commits = github.git("rev-list", "main..pinbot/upgrade").split()
    assert len(commits) == 2 and all(is_signed(github, commit) for commit in commits)
    assert github.git("diff", "--name-only", "main", "pinbot/upgrade").split() == [INI, "images/ci_cpu/Dockerfile"]
    assert "# Added meanwhile" in github.git("show", f"pinbot/upgrade:{INI}")


def test_with_a_personal_token_it_takes_a_key_of_your_own(project, github, take, tmp_path):
    set_up(project)
    github.scopes = ["repo"]
    github.rulesets = [Ruleset("pinbot/*", SIGNED)]
    assert "pinbot/bump takes only signed commits, and GitHub does not sign for this token" in refusal(take)

    github.rulesets = [Ruleset("main", SIGNED, is_classic=True)]
    assert "warning: main takes only signed commits" in take("bump").err

    key = tmp_path / "key"
    project.git("config", "gpg.format", "ssh")
    project.git("config", "user.signingkey", str(key))
    assert "cannot sign a commit" in refusal(take, tag="2")

    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key], check=True)
    (tmp_path / "signers").write_text(f"maintainer@example.com {key.with_suffix('.pub').read_text()}")
    take("bump", tag="2")
    github.git("-c", f"gpg.ssh.allowedSignersFile={tmp_path}/signers", "verify-commit", "pinbot/bump")


def test_labels_and_reviewers_that_cannot_be_had_cost_no_others(project, github, take):
    set_up(project, "labels: new, CI\nreviewers: maintainer, acme/infra")
    github.labels, github.unseen_pulls = ["ci"], 1
    github.permissions -= {"issues", "members"}

    said = take("bump").err

    assert (github.pulls[0].labels, github.pulls[0].reviewers) == (["CI"], ["maintainer"])
    assert "cannot create the label new" in said and "'issues: write'" in said and "'Members: read'" in said


def test_a_check_that_is_not_required_does_not_stop_promotion(project, github, take):
    def run_ci(branch, sha):
        github.add_check(sha, "tests")
        github.add_check(sha, "experimental", conclusion="failure")

    set_up(project, STAGING)
    github.on_push = run_ci
    # Nothing says that GitHub gives this refusal first. If it does not, it comes last, and a rerun finishes.
    github.may_open_pulls, github.validates_first = False, True

    said = take("bump", code=3).err

    assert "staging CI: passed" in said and "turn on 'Allow GitHub Actions to create and approve" in said
    github.may_open_pulls = True
    take("bump")
    assert len(github.open_pulls) == 1
