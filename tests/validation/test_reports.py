"""Reports and output that are large, odd or broken."""

import os

from validation.candidates import Image, evidence, junit, prepare_checks, problems, take

GOOD = junit(a="passed")


def copying(*folders):
    return {name: f"run: cp -a /{name}/. $PINBOT_OUT\nresults: junit" for name in folders}


def test_a_report_that_cannot_be_read_blocks_with_the_reason(project):
    reports = {
        "cut": GOOD[:-5],
        "empty": "",
        "binary": bytes(range(256)),
        "encoding": '<?xml version="1.0" encoding="klingon"?><testsuite/>',
        "entities": '<!DOCTYPE t [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;">]><testsuite name="&b;"/>',
        "deep": "<testsuite>" * 101 + "</testsuite>" * 101,
        "long_tag": f'<testsuite><testcase name="a"><failure message="{"x" * 30_000_000}"/></testcase></testsuite>',
    }
    files = {f"{name}/bad.xml": data for name, data in reports.items()} | {f"{name}/a.xml": GOOD for name in reports}
    sparse = "run: dd if=/dev/null of=$PINBOT_OUT/bad.xml bs=1000000 seek=501\nresults: junit"
    prepare_checks(project, copying(*reports) | {"huge": sparse}, Image(files))

    found = problems(evidence(take(project, "validate", code=1)))

    reasons = {name: said.removeprefix("its report cannot be read: bad.xml: ") for name, said in found.items()}
    assert {name: reason.partition(" (")[0] for name, reason in reasons.items()} == {
        **dict.fromkeys(("cut", "empty", "binary", "encoding"), "it is not well-formed XML"),
        "entities": "it declares XML entities",
        "deep": "it is nested more than 100 deep",
        "long_tag": "it has a tag or comment longer than 10 MB",
        "huge": "the reports are larger than 500 MB",
    }


def test_reports_are_found_at_any_depth_and_other_files_are_passed_over(project):
    long = "x" * 400
    files = {
        "mixed/one.xml": GOOD,
        "mixed/a/b/TWO.XML": junit(b="passed").encode("utf-16"),
        "mixed/coverage.xml": "<coverage><package name='a'/></coverage>",
        "mixed/core": b"\x7fELF",
        "mixed/chatty.xml": f'<testcase name="c"><system-out>{"output " * 4_000_000}</system-out></testcase>',
        "mixed/older_googletest.xml": '<testcase name="d" status="run" result="skipped"/>',
        "mixed/long_names.xml": junit(**{f"{long}1": "passed", f"{long}2": "passed"}),
        "one.xml": GOOD,
    }
    checks = copying("mixed") | {
        "link": "run: ln -s /one.xml $PINBOT_OUT/one.xml\nresults: junit",
        "removed": "run: rm -r $PINBOT_OUT\nresults: junit",
        "replaced": "run: rm -r $PINBOT_OUT; cp /one.xml $PINBOT_OUT\nresults: junit",
    }
    prepare_checks(project, checks, Image(files))

    found = evidence(take(project, "validate", code=1))

    nothing = "no test ran, going by $PINBOT_OUT/**/*.xml"
    assert problems(found) == {"mixed": "", "link": nothing, "removed": nothing, "replaced": nothing}
    assert found["mixed"]["counts"] == {"passed": 5, "skipped": 1}


def test_many_tests_are_all_counted_and_few_are_named(project):
    def listing(number):
        return f"run: seq {number} | sed 's|.*|//t:& FAILED|'; exit 3\nresults: bazel"

    prepare_checks(project, {"many": listing(100_000), "too_many": listing(500_001)}, pinned=Image())

    found = evidence(take(project, "validate", code=1))

    assert found["many"]["counts"] == {"already failing": 100_000}
    assert len(found["many"]["tests"]["already failing"]) == 100
    assert problems(found)["too_many"].startswith("its report cannot be read: it has more than 500,000 tests")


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
