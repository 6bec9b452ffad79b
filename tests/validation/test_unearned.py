"""Under default settings, a check passes only on proof. The tables of cases are in tests/unit/reports."""

import re

from validation.candidates import Image, evidence, junit, prepare_checks, problems, take

from support.project import INI

PASSING = {f"t{number:02}": "passed" for number in range(21)}
# Each check's report on the candidate, and on the pinned image.
REPORTS = {
    "all_fail": (junit(a="failure", b="failure", c="failure"),) * 2,
    "on_both": (junit(a="passed", never="failure"),) * 2,
    "skipped": (junit(**dict.fromkeys(PASSING, "skipped") | {"t00": "passed"}), junit(**PASSING)),
    "vanished": (junit(t00="passed"), junit(**PASSING)),
    "replaced": (junit(cpu="passed"), junit(cuda="passed")),
}


def test_any_command_of_a_script_can_fail_it_unless_its_shell_says_otherwise(project):
    checks = {
        "lines": "run:\n  false\n  true",
        "semicolon": "run: false; true",
        "pipe": "run: false | tee log",
        "chosen": "run: false; false | true\nshell: sh -c",
        "fine": "run:\n  echo 'a \"b\"' | tee log\n  test $# = 0",
    }
    prepare_checks(project, checks)

    found = problems(evidence(take(project, "validate", code=1)))

    assert found == dict.fromkeys(("lines", "semicolon", "pipe"), "it exited with 1") | {"chosen": "", "fine": ""}


def test_failed_and_lost_tests_block_until_the_suggested_line_is_pasted(project):
    checks = {
        name: f"run: cp /{name}.xml $PINBOT_OUT; ! grep -q failure /{name}.xml && echo smoke\nresults: junit"
        for name in REPORTS
    }
    candidate, pinned = (Image({f"{name}.xml": pair[side] for name, pair in REPORTS.items()}) for side in (0, 1))
    prepare_checks(project, checks, candidate, pinned)

    blocked = problems(evidence(take(project, "bump", code=1)))

    assert blocked["all_fail"].startswith("3 tests fail, and fail on the pinned image too: a, b, c; no test passed")
    assert blocked["on_both"].startswith("1 test fails, and fails on the pinned image too: never;")
    for name in ("skipped", "vanished"):
        assert blocked[name].startswith("20 tests pass on the pinned image, and are skipped or absent here: t01, t02")
    assert project.git("branch", "--list", "pinbot/*") == ""

    ini = project.read().replace("[check all_fail]", "[check all_fail]\nknown_failures: auto, *")
    for line, section in re.findall(r"add '([^']*)' to (\[check \w+\])", "\n".join(blocked.values())):
        ini = ini.replace(section, f"{section}\n{line}")
    project.commit({INI: ini})

    found = evidence(take(project, "validate", code=1))

    assert {name for name, problem in problems(found).items() if problem} == {"all_fail"}
    assert found["on_both"]["tests"] == {"known to fail": ["never"]}
    assert found["replaced"]["tests"] == {"newly skipped": ["cuda"]}


def test_a_check_that_no_image_lists_stops_what_would_go_on_without_it(project):
    project.with_images("ci", more="[template unused]\nchecks: unit\n\n[check unit]\nrun: false")

    for command in ("plan", "bump", "try", "check"):
        said = project.pinbot(command, code=2).err
        assert "no image lists [check unit]" in said and "add 'checks: unit'" in said
    assert "no image lists" not in project.pinbot("status", code=None).err
