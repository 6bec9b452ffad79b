"""Reports and output on their way out of a container. What they may hold is in tests/unit/reports."""

import os

from validation.candidates import Image, evidence, junit, prepare_checks, problems, take

GOOD = junit(a="passed")


def test_reports_are_read_from_the_folder_and_from_each_stream(project):
    files = {"mixed/one.xml": GOOD, "mixed/a/b/TWO.XML": junit(b="passed").encode("utf-16"), "one.xml": GOOD}
    scripts = {
        "mixed": "cp -a /mixed/. $PINBOT_OUT",
        "link": "ln -s /one.xml $PINBOT_OUT/one.xml",
        "removed": "rm -r $PINBOT_OUT",
        "replaced": "rm -r $PINBOT_OUT; cp /one.xml $PINBOT_OUT",
        "huge": "dd if=/dev/null of=$PINBOT_OUT/bad.xml bs=1000000 seek=501",
    }
    checks = {name: f"run: {script}\nresults: junit" for name, script in scripts.items()}
    in_pieces = "printf 'Error: 1'; sleep 0.2; echo //a:b PASSED >&2; sleep 0.2; echo 000"
    checks["streams"] = f"run: {in_pieces}\nresults: bazel\nmetric.error: Error: (\\S+)"
    prepare_checks(project, checks, Image(files))

    found = evidence(take(project, "validate", code=1))

    assert problems(found) == {
        **dict.fromkeys(("mixed", "streams"), ""),
        **dict.fromkeys(("link", "removed", "replaced"), "no test ran, going by $PINBOT_OUT/**/*.xml"),
        "huge": "its report cannot be read: bad.xml: the reports are larger than 500 MB",
    }
    assert (found["mixed"]["counts"], found["streams"]["counts"]) == ({"passed": 2}, {"passed": 1})
    assert found["streams"]["metrics"] == {"error": {"value": 1000}}


def test_a_log_is_cut_at_its_limit_and_keeps_its_end(project):
    flood = "run: dd if=/dev/zero bs=1000000 count=120 2>/dev/null | tr '\\0' x; echo; echo error: 2"
    prepare_checks(project, {"flood": f"{flood}\nmetric.error: error: (\\S+)\nlimit.error: < 1"})

    result = take(project, "validate", code=1)

    assert "metric error is 2; the limit is < 1" in result.err and len(result.err) < 5000
    path = result.err.split("the whole log: ")[1].splitlines()[0]
    assert 100e6 < os.path.getsize(path) < 102e6
    with open(path, "rb") as log:
        log.seek(-100, os.SEEK_END)
        assert log.read().endswith(b"x\nerror: 2\n")
    os.remove(path)


def test_output_cannot_drive_the_terminal_or_the_actions_runner(project):
    noisy = r"run: printf '\033[2J\377\n::error::forged\n##[error]forged\n'; exit 1"
    prepare_checks(project, {"noisy": noisy})

    result = take(project, "validate", code=1, env={"GITHUB_ACTIONS": "true"})

    assert "forged" in result.err and "\x1b" not in result.err and "##[" not in result.err + result.out
    assert not any(line.lstrip().startswith("::error::forged") for line in result.err.splitlines())
