"""`show` says where an image came from."""

import os
import re
from datetime import UTC, datetime

APK = "FROM @BASE@\nARG FLAVOUR\nCOPY version /version\nCOPY installed /lib/apk/db/installed\n"
RUN = {
    "GITHUB_ACTOR": "a-maintainer",
    "GITHUB_SERVER_URL": "http://localhost",
    "GITHUB_REPOSITORY": "acme/widgets",
    "GITHUB_RUN_ID": "7",
    "RUNNER_NAME": "runner-3",
}


def test_names_who_built_validated_and_promoted_an_image(project):
    files = {"images/ci/Dockerfile": APK, "images/ci/installed": "P:zlib\nV:1.3\n"}
    check = "[check unit]\nrun: grep 1 /version"
    commit = project.with_images("ci", recipe="checks: unit\nargs: FLAVOUR=mild", more=check, files=files)
    started = f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"
    project.pinbot("build", env=RUN)
    project.pinbot("bump", "ci")
    project.merge()

    shown = project.pinbot("show", "ci", "--json", env=project.without_engine()).json
    text = project.pinbot("show", "ci").out

    (platform,) = shown["platforms"].values()
    by_hand = {"who": "A maintainer", "machine": os.uname().nodename, "run": "", "command": "pinbot bump ci"}
    in_ci = {"who": "a-maintainer", "machine": "runner-3", "run": "http://localhost/acme/widgets/actions/runs/7"}
    records = [platform["built"], *(each["provenance"] for each in shown["checks"]), shown["promoted"]]
    times = [record.pop("when") for record in records]
    assert records == [in_ci | {"command": "pinbot build"}, by_hand, by_hand, by_hand]
    assert [started, *times] == sorted([started, *times])
    assert (shown["commit"], shown["pinned"]["commit"]) == (commit, project.git("rev-parse", "HEAD"))
    assert list(shown["bases"]) == [project.base] and "images/ci/version" in shown["inputs"]["files"]
    assert platform["packages"]["apk"] == {"zlib": "1.3"} and shown["signature"]["state"] == "unsigned"

    assert len(text.splitlines()) <= 24
    for said in (commit, "FLAVOUR=mild", "by a-maintainer on runner-3", in_ci["run"], "packages: 1 apk"):
        assert said in text
    assert re.search(r"^unit +linux/amd64 +passed \(native\) +grep 1 /version$", text, re.MULTILINE)


def test_a_retired_image_from_elsewhere_can_still_be_shown_and_run(project, push, pin):
    digest = push("old:1", busybox=True, labels={"dev.pinbot.provenance": "[" * 5000})
    then = pin(old="old:1", lost="lost:1")
    pin(ci="ci:1")

    text = project.pinbot("show", "old", "--at", then).out

    assert f"old:1@{digest}" in text and then[:9] in text and "there is no evidence of validation" in text
    assert project.pinbot("run", "old", "--at", then, "--", "cat", "/version").out == "1"
    lost = project.pinbot("show", "lost", "--at", then, code=1).err
    assert "does not exist" in lost and "'pinbot history lost'" in lost
    assert "ci was not pinned at" in project.pinbot("show", "ci", "--at", then, code=2).err
    project.pinbot("show", "old", code=2)
