"""With per-test results, only regressions block."""

import shlex

from validation.attempts import WAITING, conduct
from validation.candidates import NEW, Image, evidence, junit, prepare_checks, problems, take

UNIT = "run: cp /unit.xml $PINBOT_OUT; seq 100; ! grep -q failure /unit.xml\nresults: junit"
BAZEL = """
    INFO: Found 6 test targets...
    FAIL: //lib:known_test (see /cache/testlogs/lib/known_test/test.log)
    //lib:cached_test                                     (cached) PASSED in 0.4s
    //lib:sharded_test                                (1/4 cached) PASSED in 9.1s
      Stats over 4 runs: max = 9.1s, min = 2.0s, avg = 4.4s, dev = 2.8s
    @@zlib+//:all_test                                             \x1b[32mPASSED\x1b[0m in 0.1s
    //lib:windows_test                                            SKIPPED
    //lib:network_test                                              FLAKY, failed in 1 out of 2 in 3.0s
    //lib:known_test                                               FAILED in 3 out of 3 in 1.2s
      /cache/testlogs/lib/known_test/test.log
"""


def reporting(code=None, **tests):
    code = int("failure" in tests.values()) if code is None else code
    return f"echo '{junit(**tests)}' >$PINBOT_OUT/unit.xml; exit {code}"


def test_flaky_and_already_failing_tests_are_shown_and_do_not_block(project):
    prepare_checks(project, {"unit": f"{WAITING}\nresults: junit\nretries: 1"}, pinned=Image())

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


def test_retries_stop_at_the_first_pass_and_leave_the_pinned_image_alone(project):
    prepare_checks(project, {"unit": f"{WAITING}\nresults: junit\nretries: 5"}, pinned=Image())

    result, sides = conduct(project, "exit 139", reporting(a="failure"), reporting(a="passed"))

    assert (result.code, sides) == (0, ["candidate"] * 3)
    assert evidence(result)["unit"]["tests"] == {"flaky": ["a"]}
    assert "flaky: on attempt 1, it exited with 139" in result.err


def test_a_failure_that_is_skipped_on_retry_has_not_passed(project):
    prepare_checks(project, {"unit": f"{WAITING}\nresults: junit\nretries: 1"}, pinned=Image())

    runs = [reporting(a=outcome, b="passed") for outcome in ("failure", "skipped", "passed")]
    result, _ = conduct(project, *runs)

    assert (result.code, problems(evidence(result))) == (1, {"unit": "1 test newly failed: a"})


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


def test_with_nothing_to_compare_with_every_failure_blocks(project):
    prepare_checks(project, {"unit": UNIT}, Image({"unit.xml": junit(a="passed", b="failure")}))

    assert problems(evidence(take(project, "validate", code=1))) == {"unit": "1 test failed: b"}


def test_what_failing_on_both_images_does_not_excuse(project):
    known, good = junit(a="passed", b="failure"), junit(a="passed")
    scripts = {  # the candidate's, and the pinned image's if it differs
        "no_report": ["true"],
        "no_tests": ["echo '<testsuites/>' >$PINBOT_OUT/a.xml"],
        "all_skipped": [reporting(a="skipped")],
        "unexplained": [reporting(code=1, a="passed")],
        "killed": [reporting(code=137, a="passed", b="failure")],
        "other_code": [reporting(code=3, a="passed", b="failure"), reporting(a="passed", b="failure")],
        "exit_hidden": [reporting(code=0, a="failure"), reporting(a="passed")],
        "added": [reporting(a="passed", b="failure"), reporting(a="passed")],
        "pin_crashes": [reporting(a="failure"), "exit 139"],
        "same_name": [f"cd $PINBOT_OUT; echo '{known}' >1.xml; echo '{each}' >2.xml" for each in (known, good)],
    }
    checks = {name: f"run: . /{name}\nresults: junit" for name in scripts} | {"no_results": "run: false"}
    prepare_checks(project, checks, *(Image({name: each[side] for name, each in scripts.items()}) for side in (0, -1)))

    assert problems(evidence(take(project, "validate", code=1))) == {
        "no_report": "no test ran, going by $PINBOT_OUT/**/*.xml",
        "no_tests": "no test ran, going by $PINBOT_OUT/**/*.xml",
        "all_skipped": "no test ran: every one was skipped",
        "unexplained": "it exited with 1, which its results do not explain",
        "killed": "it exited with 137 (SIGKILL, as when memory runs out), which its results do not explain; "
        "1 test failed: b",
        "other_code": "it exited with 3, which its known failures do not explain: the pinned image gives 1",
        "exit_hidden": "1 test newly failed: a",
        "added": "1 test newly failed: b",
        "pin_crashes": "1 test failed: a; the pinned image gave no results to compare with",
        "same_name": "1 test newly failed: b",
        "no_results": "it exited with 1",
    }


def test_a_time_out_blocks_whatever_the_report_says(project):
    hangs = "run: cp /unit.xml $PINBOT_OUT; trap '' TERM; sleep 900\nresults: junit\ntimeout: 1s"
    image = Image({"unit.xml": junit(a="passed")})
    prepare_checks(project, {"unit": hangs}, image, image)

    assert problems(evidence(take(project, "validate", code=1))) == {"unit": "it timed out after 1s"}
    assert project.containers() == []


def test_bazels_summary(project):
    fine = "//lib:other_test PASSED in 0.2s\n"
    endings = {  # the candidate's last line and exit code, then the pinned image's
        "same": [(fine, 3), (fine, 3)],
        "fails": [("//lib:other_test FAILED in 0.2s", 3), (fine, 3)],
        "hangs": [("//lib:other_test TIMEOUT in 300.0s\n", 3), (fine, 3)],
        "unbuilt": [("//lib:other_test FAILED TO BUILD\n", 1), (fine, 3)],
        "library_unbuilt": [(fine, 1), (fine, 3)],
        "library_mended": [(fine, 3), (fine, 1)],
    }

    def image(side):
        scripts = {name: "cat /summary; printf '{}'; exit {}".format(*each[side]) for name, each in endings.items()}
        return Image({"summary": BAZEL} | scripts)

    prepare_checks(project, {name: f"run: . /{name} >&2\nresults: bazel" for name in endings}, image(0), image(1))

    found = evidence(take(project, "validate", code=1))

    assert problems(found) == {
        "same": "",
        **dict.fromkeys(("fails", "hangs", "unbuilt"), "1 test newly failed: //lib:other_test"),
        "library_unbuilt": "it exited with 1, which its known failures do not explain: the pinned image gives 3",
        "library_mended": "",
    }
    assert found["same"]["counts"] == {"passed": 4, "skipped": 1, "flaky": 1, "already failing": 1}
    assert found["same"]["tests"] == {"flaky": ["//lib:network_test"], "already failing": ["//lib:known_test"]}
