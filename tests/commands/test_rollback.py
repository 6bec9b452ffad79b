"""`rollback`, and what going back means for later bumps."""

from support import images
from support.project import INI


def action(project, *flags):
    return project.pinbot("plan", "--json", *flags).images["ci_cpu"]["action"]


def bump_and_merge(project):
    project.pinbot("bump")
    project.merge()
    return project.pins()["ci_cpu"]


def test_proposes_the_earlier_pin_and_the_next_bump_does_not_undo_it(project, proxy, github):
    project.with_images("ci_cpu")
    good = bump_and_merge(project)
    project.change("ci_cpu", 2)
    bump_and_merge(project)
    writes = len(proxy.writes)

    result = project.pinbot("rollback", "ci_cpu", "--json", env=project.without_engine()).json
    again = project.pinbot("rollback", "ci_cpu", "--json").json

    (pull,) = github.open_pulls
    assert (result["changed"], result["pins"], again["changed"]) == (True, {"ci_cpu": good}, False)
    assert (result["pull_request"]["url"], pull.title[:16]) == (pull.html_url, "Roll back ci_cpu")
    assert project.pins("pinbot/rollback-ci_cpu") == {"ci_cpu": good} != project.pins()
    project.merge(squash=True)
    assert project.pinbot("bump", "--json", env=project.without_engine()).images["ci_cpu"]["result"] == "declined"
    assert github.open_pulls == [] and len(proxy.writes) == writes
    assert action(project, "--retry") == "build"
    project.change("ci_cpu", 3)
    assert action(project) == "build"


def test_reverting_a_first_bump_declines_it(project):
    project.with_images("ci_cpu")
    bump_and_merge(project)
    project.git("revert", "--no-edit", "HEAD")

    assert (action(project), action(project, "--retry")) == ("declined", "build")


def test_emptying_a_pin_later_on_is_a_fresh_start(project, push, pin):
    for tag in "12":
        push(f"staging/ci_cpu:{tag}")
        push(f"ci-cpu:{tag}")
        pin(ci_cpu=f"ci-cpu:{tag}")
    pin(ci_cpu="")

    assert action(project, "--tag", "2") == "take"


def test_each_rollback_goes_further_back_and_passes_the_gate(project, push, pin):
    project.write({"Jenkinsfile": "@REGISTRY@/ci-cpu:3\n"})
    for tag in "123":
        push(f"ci-cpu:{tag}")
        pin(ci_cpu=f"ci-cpu:{tag}", settings="copies: Jenkinsfile")
    push("staging/ci_cpu:3")

    for tag in "21":
        assert f"{project.registry}/ci-cpu:{tag}" in project.pinbot("rollback", "ci_cpu").out
        project.git("merge", "pinbot/rollback-ci_cpu")
        assert project.read("Jenkinsfile").strip() == project.pins()["ci_cpu"] == f"{project.registry}/ci-cpu:{tag}"
        assert "0 errors" in project.pinbot("check", "--against", "HEAD~").out

    assert "has no earlier pin" in project.pinbot("rollback", "ci_cpu", code=1).err
    assert action(project, "--tag", "newest") == "declined"


def test_goes_to_a_revision_and_keeps_the_form_of_the_pin(project, push, pin):
    digest, first = push("ci-cpu:1"), pin(ci_cpu="ci-cpu:1")
    pin(ci_cpu="ci-cpu:2")
    pin(ci_cpu=f"ci-cpu:3@{push('ci-cpu:3')}")

    assert "ci-cpu:2 no longer exists" in project.pinbot("rollback", "ci_cpu", code=1).err
    assert "was already 3" in project.pinbot("rollback", "ci_cpu", "--to", "HEAD", code=1).err
    assert project.git("branch") == "* main"
    project.pinbot("rollback", "ci_cpu", "--to", first)

    assert project.pins("pinbot/rollback-ci_cpu") == {"ci_cpu": f"{project.registry}/ci-cpu:1@{digest}"}
    assert project.git("status", "--porcelain") == ""


def test_refuses_an_image_that_is_no_longer_what_it_was(project, push, pin):
    pin(moved=f"moved:1@{push('moved:1')}", broken="broken:1")
    pin(moved="moved:2", broken="broken:2")
    push("moved:1", files={"other": b""})
    push("broken:1")
    layer = images.manifest_of(f"{project.registry}/broken:1")["layers"][0]["digest"]
    images.delete_blob(project.host, f"{project.namespace}/broken", layer)

    assert "moved:1 is no longer sha256:" in project.pinbot("rollback", "moved", code=1).err
    assert "is broken" in project.pinbot("rollback", "broken", code=1).err
    assert project.git("branch") == "* main"


def test_a_shared_tag_goes_back_by_its_variable_once_every_member_exists(project, push):
    shared = "[pins]\nci_tag: {}\nci_cpu: @REGISTRY@/ci-cpu:%(ci_tag)s\nci_gpu: @REGISTRY@/ci-gpu:%(ci_tag)s\n"
    first = project.commit({INI: shared.format(1)})
    project.commit({INI: shared.format(2)})
    push("ci-cpu:1")

    assert "ci-gpu:1 no longer exists" in project.pinbot("rollback", "ci_cpu", code=1).err
    push("ci-gpu:1")
    result = project.pinbot("rollback", "ci_tag", "--json").json

    assert list(result["pins"]) == ["ci_cpu", "ci_gpu"]
    assert project.git("diff", first, result["pull_request"]["branch"]) == ""


def test_an_edit_that_is_not_committed_stops_it(project, pin):
    pin(ci_cpu="ci-cpu:1")
    project.write({INI: project.read().replace("ci-cpu:1", "ci-cpu:2")})

    assert "not committed: " in project.pinbot("rollback", "ci_cpu", code=2).err
