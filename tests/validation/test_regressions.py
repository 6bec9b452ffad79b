"""Retries, excuses and regressions, through the command. The tables of cases are in tests/unit/reports."""

import shlex

from validation.attempts import WAITING, conduct
from validation.candidates import NEW, Image, evidence, junit, prepare_checks, problems, take

UNIT = "run: cp /unit.xml $PINBOT_OUT; seq 100; ! grep -q failure /unit.xml\nresults: junit"


def reporting(code=None, **tests):
    code = int("failure" in tests.values()) if code is None else code
    return f"echo '{junit(**tests)}' >$PINBOT_OUT/unit.xml; exit {code}"


def test_flaky_and_already_failing_tests_are_shown_and_do_not_block(project):
    check = f"{WAITING}\nresults: junit\nretries: 1\nknown_failures: auto\nmay_skip: optional"
    prepare_checks(project, {"unit": check}, pinned=Image())

    result, sides = conduct(
        project,
        reporting(steady="passed", early="failure", late="passed", known="failure", optional="skipped"),
        reporting(steady="passed", early="passed", late="failure", known="failure", optional="skipped"),
        reporting(steady="passed", early="passed", late="passed", known="failure", optional="passed"),
        command="bump",
    )

    assert (result.code, sides) == (0, ["candidate", "candidate", "pinned"])
    assert evidence(result)["unit"]["counts"] == {"passed": 1, "flaky": 2, "already failing": 1, "newly skipped": 1}
    first_screen = result.json["pull_request"]["body"].partition("###")[0]
    for kind, tests in {"flaky": "early, late", "already failing": "known", "newly skipped": "optional"}.items():
        assert f"warning: ci: check unit on linux/amd64: {kind}: {tests}\n" in result.err
        assert f"**{kind.capitalize()}**: `{tests.replace(', ', '`, `')}`" in first_screen


def test_a_new_failure_blocks_and_its_message_reproduces_it(project):
    candidate, pinned = (Image({"unit.xml": junit(a="passed", b=end)}) for end in ("failure", "passed"))
    prepare_checks(project, {"unit": UNIT}, candidate, pinned)

    result = take(project, "bump", code=1)

    assert "ci: check unit on linux/amd64 failed: 1 test newly failed: b\n" in result.err
    assert "  | 100\n" in result.err and "  | 50\n" not in result.err
    with open(result.err.split("the whole log: ")[1].splitlines()[0]) as log:
        assert log.read().split() == [str(number) for number in range(1, 101)]
    assert project.git("branch", "--list", "pinbot/*") == ""
    assert "1 test newly failed: b" in take(project, "promote", code=1).err
    again = shlex.split(result.err.split("help: to reproduce it: pinbot ")[1].splitlines()[0])
    assert again == ["run", "ci", "--candidate", "--platform", "linux/amd64", "--tag", NEW, "--check", "unit"]
    assert project.pinbot(*again, code=1).out.endswith("99\n100\n")


def test_the_message_of_a_built_image_reproduces_it_too(project):
    project.with_images("ci_cpu", recipe="checks: smoke", more="[check smoke]\nrun: cat /version; exit 7")

    result = project.pinbot("bump", code=1)

    again = "run ci_cpu --candidate --platform linux/amd64 --check smoke"
    assert "failed: it exited with 7\n  | 1\n" in result.err and f"to reproduce it: pinbot {again}\n" in result.err
    assert project.pinbot(*again.split(), code=7).out == "1\n"


def test_a_time_out_blocks_whatever_the_report_says(project):
    hangs = "run: cp /unit.xml $PINBOT_OUT; trap '' TERM; sleep 900\nresults: junit\ntimeout: 1s"
    image = Image({"unit.xml": junit(a="passed")})
    prepare_checks(project, {"unit": hangs}, image, image)

    assert problems(evidence(take(project, "validate", code=1))) == {"unit": "it timed out after 1s"}
    assert project.containers() == []


def test_a_flaky_test_does_not_hide_a_later_command_that_always_fails(project):
    prepare_checks(project, {"unit": f"{WAITING}\nresults: junit\nretries: 1"}, pinned=Image())

    result, sides = conduct(project, reporting(code=1, a="passed"), *[reporting(a="failure")] * 2, command="bump")

    assert (result.code, sides) == (1, ["candidate", "candidate", "pinned"])
    assert "no attempt passed: on attempt 1, it exited with 1 though no test failed" in result.err


def test_a_test_that_came_with_a_misspelt_install_is_not_already_failing(project):
    check = "[check unit]\nrun: cp unit.xml $PINBOT_OUT; ! grep -q failure unit.xml\nresults: junit"
    check += "\nknown_failures: auto"
    project.with_images("ci_cpu", recipe="checks: unit", more=check)
    project.commit({"unit.xml": junit(old="passed")})
    project.pinbot("bump")
    project.git("merge", "--ff-only", "pinbot/bump")

    project.commit({"unit.xml": junit(old="failure", imports="failure")})
    result = project.pinbot("bump", "--force", "ci_cpu", "--json", code=1)

    assert evidence(result, "ci_cpu")["unit"]["tests"] == {"already failing": ["old"], "failed": ["imports"]}
    assert "roster" not in result.out


def test_a_pass_is_reused_only_for_the_values_that_it_had(project):
    check = "run: echo error: 0.5\nmetric.e: error: (\\S+)\nlimit.e: <= ${TOLERANCE:-1e-4}"
    prepare_checks(project, {"conv": check})

    take(project, "validate", env={"TOLERANCE": "1"})

    assert "there is no evidence for check conv" in take(project, "promote", code=1).err
