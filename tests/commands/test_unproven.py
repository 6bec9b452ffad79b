"""The commands that read pins never pass off another image as the validated one."""

import time

from validation.candidates import NEW, OLD, Case, Image, prepare, take

from support import faults, images
from support.project import INI


def test_or_pin_gives_the_pin_for_what_is_not_built_and_not_for_an_outage(project, proxy):
    project.with_images("ci_cpu")
    assert "it is not built for this tree" in project.pinbot("list", "--candidate", "--or-pin").err

    proxy.intercept = lambda request: faults.busy() if "/staging/" in request.path else None
    result = project.pinbot("list", "--candidate", "--or-pin", code=3)

    assert "503" in result.err and result.out == ""

    proxy.intercept = lambda request: faults.Reply(403, {}, b"") if "/staging/" in request.path else None
    assert "ci_cpu" in project.pinbot("list", "--candidate", "--or-pin").out, "a fork may not read staging"


def test_resolve_refuses_a_staging_image_that_failed_validation(project):
    prepare(project, {"ci": Case("checks: smoke", pinned=Image())}, "[check smoke]\nrun: false")
    take(project, "validate", code=1)
    project.write({INI: project.read().replace(OLD, NEW)})

    assert f"staging/ci:{NEW} failed validation" in project.pinbot("resolve", "ci", code=1).err
    assert not (project.root / ".docker-image-names").exists()

    project.commit({INI: project.read().replace(NEW, OLD).replace("run: false", "run: true")})
    time.sleep(1)  # verdicts are dated to the second, and in a tie the failure counts
    take(project, "validate")
    project.write({INI: project.read().replace(OLD, NEW)})
    assert f"staging/ci:{NEW}" in project.pinbot("resolve", "ci").out


def test_check_fails_a_promoted_tag_that_was_pushed_again(project):
    prepare(project, {"ci": Case(pinned=Image())})
    take(project, "bump")
    project.commit({"README.md": ""})
    project.merge()
    promoted = images.digest_of(project.pins()["ci"])
    assert "@" not in project.pins()["ci"]
    project.pinbot("check")

    Image({"other": ""}).push(project.host, f"{project.namespace}/ci", NEW)

    said = project.pinbot("check", code=1).out
    assert f"its tag {NEW} has been pushed again" in said and f"pinbot set ci {project.registry}/ci@{promoted}" in said
    project.pinbot("set", "ci", f"{project.registry}/ci@{promoted}")
    project.pinbot("check")


def test_status_says_that_a_pins_tag_is_not_its_digests(project, push, pin):
    digest = push("ci:1")
    other = push("ci:3", files={"other": b""})
    pin(good=f"ci:1@{digest}", gone=f"ci:2@{digest}", moved=f"ci:3@{digest}")

    rows = {row["name"]: (row["state"], row["reasons"]) for row in project.pinbot("status", "--json").json}

    assert rows == {
        "good": ("ok", []),
        "gone": ("broken", ["its tag 2 is now gone, not its digest"]),
        "moved": ("broken", [f"its tag 3 is now {other}, not its digest"]),
    }
