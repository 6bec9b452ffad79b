"""`alerts`: one issue for each base and INI, for as long as bumps fail."""

import json
import re
import shlex

from support import faults, images
from support.github import issues
from support.project import INI

FIT = '[check fit]\nrun: test "$(cat /version)" != bad'
NO_BUILD = {"images/ci_gpu/Dockerfile": "FROM @BASE@\nRUN exit 7\n"}


def rows(issue):
    """By image, the reason and the command."""
    found = re.findall(r"^\| `(\S+)` \| (.*) \| `(.*)` \|$", issue.body, re.MULTILINE)
    return {name: (why.replace("\\", "").replace("\u2060", ""), command) for name, why, command in found}


def issue_writes(github):
    return sum("/issues" in request.path for request in github.writes)


def test_one_issue_follows_the_failures_and_closes(project, github):
    files = NO_BUILD | {"images/ci_cpu/version": "bad\n"}
    recipe = "checks: fit\nnetwork: host"
    project.with_images("ci_cpu", "ci_gpu", recipe=recipe, more=FIT, settings="alerts: yes", files=files)
    github.intercept = faults.once("POST", "/issues$", faults.Lose())

    project.pinbot("bump", code=1)

    (issue,) = github.issues
    found = rows(issue)
    assert issue.title == "CI image bumps are failing on main"
    assert found["ci_cpu"] == ("check fit on linux/amd64 failed: it exited with 1", "pinbot validate ci_cpu")
    assert re.fullmatch(r"the build for linux/amd64 failed: .*exit 7.*exit code: 7", found["ci_gpu"][0])
    for why, command in found.values():
        assert why.partition(":")[0] in project.pinbot(*shlex.split(command)[1:], code=1).err

    # Anyone can copy the text, but not the label.
    copy = issues.add(github, "Mine", issue.body)
    writes = issue_writes(github)
    project.pinbot("bump", code=1)
    project.pinbot("bump", "ci_typo", code=2)
    assert issue_writes(github) == writes

    issue.state = "closed"
    project.change("ci_cpu", 2)
    project.pinbot("bump", "ci_cpu")
    assert issue.state == "open" and rows(issue) == {"ci_gpu": found["ci_gpu"]}

    project.commit({INI: project.read().replace("[image ci_gpu]", "[image ci_gpu]\nhold: until the mirror is back")})
    project.pinbot("bump")
    assert (issue.state, copy.state, rows(issue)) == ("closed", "open", {}) and github.issues == [issue, copy]


def test_stages_on_other_machines_leave_their_reasons_for_their_own_plan(project, proxy, github, tmp_path):
    child = "[image ci_child]\ndockerfile: child/Dockerfile\nargs: BASE={image:ci_gpu}"
    files = NO_BUILD | {"child/Dockerfile": "ARG BASE\nFROM $BASE\n"}
    project.with_images("ci_cpu", "ci_gpu", recipe="network: host", more=child, settings="alerts: yes", files=files)
    plan = tmp_path / "plan.json"
    plan.write_text(project.pinbot("plan", "--json").out)
    for stage in ("build", "validate"):
        project.pinbot(stage, "ci_cpu", "ci_gpu", "--plan", plan, "--platform", "linux/amd64", code=1)
    proxy.intercept = faults.always("PUT", "/ci-cpu/", faults.Reply(403))
    project.pinbot("promote", "--plan", plan, code=3)
    assert github.issues == []

    project.pinbot("propose", "--plan", plan, code=1)

    found = rows(*github.issues)
    assert "403" in found["ci_cpu"][0] and "exit code: 7" in found["ci_gpu"][0]
    assert found["ci_child"][0] == "it is built on ci_gpu, which failed"

    # The next night, the job that builds is lost.
    plan.write_text(project.pinbot("plan", "ci_gpu", "--json").out)
    project.pinbot("propose", "--plan", plan, code=1)

    later = rows(*github.issues)
    assert "its job left no reason" in later["ci_gpu"][0] and later["ci_cpu"] == found["ci_cpu"]


def test_a_stop_is_reported_for_its_own_base_and_ini_even_if_that_is_wrong(project, github):
    sound = "[pins]\n[pinbot]\nalerts: yes\nbase: main, release/*\n"
    project.commit({INI: sound + "labls: images\n", "gpu.ini": sound + "labls: images\n"})
    project.git("switch", "--quiet", "--create", "feature")
    project.pinbot("bump", code=2)
    assert github.issues == []

    project.git("switch", "--quiet", "main")
    project.pinbot("bump", code=2)
    project.pinbot("bump", "-f", "gpu.ini", code=2)
    project.write({INI: "not an INI"})
    project.pinbot("alert", "--base", "release/1")

    main, gpu, release = github.issues
    assert "has an unknown key 'labls'" in main.body and "`pinbot bump`" in main.body
    assert gpu.title.endswith("on main (gpu.ini)") and "`pinbot bump -f gpu.ini`" in gpu.body
    assert release.title.endswith("on release/1") and "outside pinbot" in release.body
    assert "`pinbot bump --base release/1`" in release.body

    project.commit({INI: sound})
    twin = issues.add(github, main.title, main.body, main.labels)
    project.pinbot("bump")
    assert [issue.state for issue in github.issues] == ["closed", "open", "open", "closed"]
    assert "duplicate" in twin.body


def test_two_inis_have_an_alert_each_where_neither_is_the_usual_one(project, github):
    sound = "[pins]\n[pinbot]\nalerts: yes\n"
    project.commit({INI: sound + "labls: images\n", "cpu.ini": sound, "gpu.ini": sound + "labls: images\n"})
    project.pinbot("bump", code=2)
    (issue,) = github.issues
    issue.body = issue.body.replace("`pinbot bump`", "`pinbot bump -f gpu.ini`")  # under the usual INI's scope
    project.git("rm", "--quiet", INI)
    project.commit()

    project.pinbot("bump", "-f", "cpu.ini")
    assert issue.state == "open"
    project.pinbot("bump", "-f", "gpu.ini", code=2)
    project.pinbot("bump", "-f", "cpu.ini")
    assert [each.state for each in github.issues] == ["open"]

    project.commit({"gpu.ini": sound})
    project.pinbot("bump", "-f", "gpu.ini")
    assert issue.state == "closed"


def test_an_alert_that_cannot_be_written_says_why_and_other_projects_never_ask(project, github):
    gone = {"images/ci_cpu/Dockerfile": "FROM @REGISTRY@/deleted:1\n"}
    project.with_images("ci_cpu", files=gone)
    github.permissions.remove("issues")
    project.pinbot("bump", code=1)
    assert "Nothing to do" in project.pinbot("alert").out
    assert not any("/issues" in request.path for request in github.requests)

    project.with_images("ci_cpu", files=gone, settings="alerts: yes")
    assert "give the token 'issues: write'" in project.pinbot("bump", code=3).err
    github.permissions.add("issues")
    github.has_issues = False
    assert "turn on Issues" in project.pinbot("alert", code=3).err
    github.has_issues, github.scopes, github.permissions = True, {"public_repo"}, {"issues"}
    assert "cannot label the issue" in project.pinbot("alert", code=3).err
    assert [issue.state for issue in github.issues] == ["closed"]


def test_the_command_has_the_flags_without_which_it_would_do_something_else(project, github):
    project.with_images("ci_cpu", settings="alerts: yes")
    project.git("mv", INI, "pins.ini")
    project.commit()
    project.pinbot("bump", "-f", "pins.ini")
    github.close(1)
    project.commit({"pins.ini": project.read("pins.ini") + "checks: never\n[check never]\nrun: exit 1\n"})

    project.pinbot("bump", "--retry", "-f", "pins.ini", code=1)

    _, command = rows(*github.issues)["ci_cpu"]
    assert command.endswith("ci_cpu --retry -f pins.ini")
    assert "check never" in project.pinbot(*shlex.split(command)[1:], code=1).err


def test_a_failed_upgrade_has_an_issue_of_its_own(project, github, tmp_path):
    def publish(tag, version):
        images.push_image(project.host, f"{project.namespace}/os", tag, busybox=True, files={"version": version})

    def run_round(*flags, code):
        """As the workflow does. Returns the flags of the round that it starts."""
        plan = tmp_path / "plan.json"
        plan.write_text(json.dumps(project.pinbot("upgrade", "--dry-run", "--json", *flags).json["plan"]))
        for stage in ("build", "validate", "promote"):
            project.pinbot(stage, "--plan", plan, code=None)
        project.pinbot("propose", "--plan", plan, code=code)
        project.pinbot("upgrade", "--dispatch", "upgrade.yml", "--plan", plan, *flags)
        return "--skip", github.dispatches[-1][2]["skip"]

    publish("1.0.0", b"good")
    publish("1.0.1", b"bad")
    files = {"images/ci_cpu/Dockerfile": "FROM @REGISTRY@/os:1.0.0\n"}
    project.with_images("ci_cpu", recipe="checks: fit", more=FIT, settings="alerts: yes", files=files)
    project.pinbot("init", "--upgrades", "--action", "./")
    project.commit()

    project.pinbot("upgrade", code=1)

    (issue,) = github.issues
    failed = f"ci_cpu:{project.registry}/os=1.0.1"
    why, command = rows(issue)[failed]
    assert issue.title == "CI image upgrades are failing on main"
    assert "check fit" in why and command == "pinbot upgrade ci_cpu --level patch"
    project.pinbot("bump")
    assert issue.state == "open"

    # The round after a failure leaves that upgrade out, and must not take this for its mending.
    github.issues.clear()
    run_round(*run_round(code=1), code=0)
    (issue,) = github.issues
    assert issue.state == "open" and rows(issue)[failed][1] == command

    publish("1.0.2", b"good")
    run_round(*run_round(code=0), code=0)
    assert issue.state == "closed"

    project.commit({INI: project.read() + "netwrok: host\n"})
    project.pinbot("upgrade", code=2)
    assert issue.state == "open" and "The upgrade stopped" in issue.body and "`pinbot upgrade`" in issue.body
