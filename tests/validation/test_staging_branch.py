"""The project's own CI, on a commit that pins the staging images."""

import itertools

import pytest
from validation.candidates import NEW, OLD, Case, Image, prepare, take

from support import images
from support.faults import Reply
from support.project import INI

BRANCH = "ci-staging"
BRIEF, PATIENT = "staging_timeout: 1s", "staging_timeout: 5m"


def on_staging(project, settings, cases=None, more=""):
    return prepare(project, cases or {"ci": Case()}, more, settings=f"staging_branch: {BRANCH}\n{settings}")


def when_pushed(github, *steps):
    """CI takes the first step at the push, and one more after each time that pinbot has looked."""
    remaining = list(steps)

    def step():
        if remaining:
            remaining.pop(0)(tip(github))

    github.on_push = lambda branch, _: branch == BRANCH and step()
    github.after = lambda request: request.path.endswith("/status") and step()


def tip(github):
    return github.git("rev-parse", BRANCH)


def promoted(project, name="ci"):
    return NEW in images.tags_of(project.host, f"{project.namespace}/{name}")


def test_waits_for_check_runs_and_statuses_then_links_them(project, github):
    build = "build (linux, 3.12)"
    commit = on_staging(project, f"required_checks: {build}, jenkins/pr\n{PATIENT}", {"ci": Case(pinned=Image())})
    when_pushed(
        github,
        lambda sha: github.add_check(sha, build, "queued"),
        lambda sha: (github.add_check(sha, build), github.add_check(sha, "extra", conclusion="failure")),
        lambda sha: github.add_status(sha, "jenkins/pr", "pending"),
        lambda sha: github.add_status(sha, "jenkins/pr", "success"),
    )

    result = take(project, "bump")

    sha, (pull,) = tip(github), github.pulls
    assert project.pins(BRANCH) == {"ci": f"{project.registry}/staging/ci:{NEW}"}
    assert github.git("rev-parse", f"{BRANCH}^") == commit and github.git("diff", "--name-only", commit, sha) == INI
    assert project.proposed == {"ci": f"{project.registry}/ci:{NEW}"}
    assert "waiting for jenkins/pr, which has not started" in result.err and "waiting for jenkins/pr on" in result.err
    assert pull.body.splitlines()[0].endswith(
        f"**Validated in** [{BRANCH} at {sha[:9]}]({github.url}/acme/widgets/commit/{sha}), "
        f"[build (linux, 3.12)]({github.url}/acme/widgets/runs/1), [jenkins/pr]({github.url}/ci/1)."
    )


@pytest.mark.parametrize("kind", ["check run", "status"])
def test_a_failure_on_the_last_page_blocks_until_it_is_run_again(project, github, kind):
    def report(sha, name, state):
        if kind == "status":
            github.add_status(sha, name, state)
        else:
            github.add_check(sha, name, conclusion=state)

    jobs = [f"job {n}" for n in range(201)]
    on_staging(project, f"required_checks: {', '.join(jobs)}\n{BRIEF}")
    when_pushed(github, lambda sha: [report(sha, job, "failure" if job == "job 200" else "success") for job in jobs])

    result = take(project, "bump", code=1)

    assert "staging CI failed: job 200 failed" in result.err and "/201; if it is flaky, run it again" in result.err
    assert not promoted(project) and github.pulls == []
    assert "staging CI failed: job 200 failed" in take(project, "promote", code=1).err

    report(sha := tip(github), "job 200", "success")
    take(project, "bump", env=project.without_engine())

    assert tip(github) == sha and promoted(project)
    assert github.pulls[0].body.splitlines()[0].endswith(" and 196 more.")


def test_what_is_never_a_pass_says_its_likely_cause(project, github):
    def verdict():
        result = take(project, "bump", code=1)
        assert not promoted(project)
        return result.images["ci"]["error"]["message"], result.images["ci"]["error"]["help"]

    on_staging(project, f"required_checks: jenkins\n{BRIEF}")
    when_pushed(github, lambda sha: github.add_suite(sha, "queued", None))  # an installed app that never runs

    message, help = verdict()
    where = f"on {github.url}/acme/widgets/commit/{(sha := tip(github))} after 1s"
    assert message == f"no check has started {where}" and "Actions' own token starts no workflow" in help

    github.add_check(sha, "lint")
    held = github.add_suite(sha, "completed", "action_required")
    assert verdict() == (
        f"a workflow awaits approval {where}",
        "approve it and run again; an App's pushes are not held",
    )

    held.status, held.conclusion, held.runs = "in_progress", None, 1
    github.add_status(sha, "jenkins", "pending")
    message, help = verdict()
    assert message == f"staging CI is still waiting for jenkins {where}" and "a rerun resumes the wait" in help
    assert "staging CI has not passed with these images" in take(project, "promote", code=1).err

    held.status, held.conclusion = "completed", "success"
    github.add_status(sha, "jenkins", "success")
    take(project, "bump")
    assert promoted(project) and tip(github) == sha


def test_a_built_images_commit_that_started_no_ci_is_pushed_again(project, github):
    project.with_images("ci_cpu", settings=f"staging_branch: {BRANCH}\nrequired_checks: test\n{BRIEF}")
    assert "no check has started" in project.pinbot("bump", code=1).err
    sha = tip(github)
    github.on_push = lambda _, sha: github.add_check(sha, "test")  # as with a token whose pushes start CI

    project.pinbot("bump", env=project.without_engine())

    assert tip(github) != sha and not github.git("diff", sha, tip(github))
    assert project.pins(BRANCH)["ci_cpu"] == project.proposed["ci_cpu"].replace("ci-cpu", "staging/ci_cpu")


def test_a_required_check_must_itself_pass(project, github):
    on_staging(project, f"required_checks: gpu\n{BRIEF}")
    when_pushed(github, lambda sha: github.add_check(sha, "lint"))

    assert "is still waiting for gpu, which has not started" in take(project, "validate", code=1).err
    for conclusion, said in {"skipped": "gpu is required and was skipped", "cancelled": "gpu failed"}.items():
        github.add_check(tip(github), "gpu", conclusion=conclusion)
        assert f"staging CI failed: {said}" in take(project, "validate", code=1).err


def test_a_staging_branch_needs_required_checks(project):
    on_staging(project, "")

    said = take(project, "plan", code=2).err

    assert "staging_branch: nothing says when its CI is complete" in said and "required_checks: " in said


def test_a_killed_wait_is_resumed_and_a_verdict_is_kept(project, github):
    on_staging(project, f"required_checks: test\n{PATIENT}")
    with project.start("validate", "--tag", NEW) as process:
        github.after = lambda request: request.path.endswith("/status") and process.kill()
        process.communicate()
    github.after, writes = None, len(github.writes)
    github.add_check(tip(github), "test")

    resumed = take(project, "validate", "--staging-only", env=project.without_engine())
    again = take(project, "validate", env=project.without_engine())

    assert "staging CI: passed, in" in resumed.err and "staging CI: passed, earlier" in again.err
    assert len(github.writes) == writes


def test_an_outage_does_not_end_the_wait_but_a_bad_token_does(project, github):
    on_staging(project, f"required_checks: test\n{PATIENT}")
    when_pushed(github, lambda _: None, lambda sha: github.add_check(sha, "test"))
    github.permissions.remove("checks")

    refused = take(project, "validate", code=3)

    github.permissions.add("checks")
    looks, busy = itertools.count(), Reply(429, {"Retry-After": "0"}, b"{}")
    github.intercept = lambda request: busy if "/check-suites" in request.path and 0 < next(looks) < 6 else None
    result = take(project, "validate")

    assert "give the token 'checks: read and statuses: read'" in refused.err
    assert "GitHub answered 429" in result.err and "staging CI: passed" in result.err


def test_only_candidates_that_passed_are_tried_and_the_verdict_covers_that_set(project, github):
    cases = {"a": Case(), "b": Case(), "bad": Case("checks: fails", pinned=Image()), "gpu": Case("checks: kernel")}
    on_staging(project, "required_checks: test", cases, "[check fails]\nrun: false\n[check kernel]\nrun: :\ngpu: yes")
    when_pushed(github, lambda sha: github.add_check(sha, "test"))

    take(project, "validate", "a", "--platform", "linux/amd64")
    assert github.git("branch", "--list", BRANCH) == ""
    take(project, "validate", code=1)

    tried = {name: pin.partition("@")[0].removeprefix(project.registry) for name, pin in project.pins(BRANCH).items()}
    assert tried == {"a": f"/staging/a:{NEW}", "b": f"/staging/b:{NEW}", "bad": f"/bad:{OLD}", "gpu": ""}
    assert "staging CI has not passed with these images" in take(project, "promote", "a", code=1).err
    take(project, "promote", "a", "b")
    assert promoted(project, "a") and promoted(project, "b")


def test_a_tag_that_moves_during_the_wait_voids_the_verdict(project, github):
    def swap(sha):
        Image({"other": ""}).push(project.host, f"{project.namespace}/staging/ci", NEW)
        github.add_check(sha, "test")
        github.push_tokens.clear()  # as an App's does after an hour

    on_staging(project, "required_checks: test")
    github.push_tokens.append("token-of-an-app")
    when_pushed(github, lambda _: None, swap)

    result = take(project, "validate", code=1, env={"PINBOT_PUSH_TOKEN": "token-of-an-app"})

    assert f"staging/ci:{NEW} was moved to another image" in result.err
    assert not promoted(project) and github.git("branch", "--list", BRANCH) == ""


def test_a_persons_commit_on_the_branch_is_kept(project, github):
    on_staging(project, "required_checks: test")
    project.git("switch", "--quiet", "--create", "mine")
    theirs = project.commit({"experiment": ""})
    project.git("push", "--quiet", str(github.bare), f"mine:{BRANCH}")
    project.git("switch", "--quiet", "main")
    when_pushed(github, lambda sha: github.add_check(sha, "test"))

    take(project, "validate")

    assert github.git("rev-parse", f"{BRANCH}-kept-{theirs[:9]}") == theirs != tip(github)


def test_a_staging_branch_needs_github(project):
    on_staging(project, "required_checks: test")

    result = take(project, "validate", code=2, env=project.without_engine())

    assert "staging_branch needs a remote on GitHub" in result.err


@pytest.mark.parametrize("awaits_first", [False, True])
def test_bases_take_turns_each_with_its_own_required_checks(project, github, awaits_first):
    on_staging(project, f"required_checks: old, older\n{PATIENT}")
    github.git("branch", "release", "main")
    with project.start("validate", "--tag", NEW, "--base", "release") as process:
        github.after = lambda request: request.path.endswith("/status") and process.kill()
        process.communicate()
    theirs, events = tip(github), []
    github.add_check(theirs, "old")
    project.commit({INI: project.read().replace("old, older", "test")})

    def finish_theirs(request):
        if request.path.endswith(f"{theirs}/status"):
            events.append("looked")
            github.add_check(theirs, "older", conclusion="failure")

    github.after = finish_theirs
    github.on_push = lambda _, sha: (events.append("pushed"), github.add_check(sha, "test"))
    if awaits_first:
        project.pinbot("validate", "--tag", NEW, "--await-turn")
        assert events == ["looked", "looked"] and tip(github) == theirs
        events.pop()  # the next step looks once more, and does not wait
    take(project, "validate")

    assert events == ["looked", "looked", "pushed"]
