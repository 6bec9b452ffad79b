"""Reports that are untidy, odd, large or broken."""

import io

import pytest
from unit.reports.runs import JUNIT, case, judged, problem, read, reported, suite

from pinbot.core.validation.reader import RunReader
from pinbot.core.validation.reports import untidy_xml
from pinbot.util import limits

GOOD = suite(case("a"))
NOT_XML = "it is not well-formed XML"
BROKEN = {
    "cut": (GOOD[:-5], NOT_XML),
    "cut between tags": (GOOD.removesuffix("</testsuite>"), NOT_XML),
    "second root cut": (GOOD + "<testsuite>", NOT_XML),
    "cut in a comment": (GOOD + "<!-- ", NOT_XML),
    "closes too much": (GOOD + "</document>", NOT_XML),
    "empty": ("", NOT_XML),
    "text": ("Segmentation fault", NOT_XML),
    "binary": (bytes(range(256)), NOT_XML),
    "encoding": ('<?xml version="1.0" encoding="klingon"?><testsuite/>', NOT_XML),
    "no text encoding": ('<?xml version="1.0" encoding="zlib"?><testsuite/>', NOT_XML),
    "entities": ('<!DOCTYPE t [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><testsuite name="&b;"/>', "it declares XML ent"),
    "deep": ("<testsuite>" * 101 + "</testsuite>" * 101, "it is nested more than 100 deep"),
    "unknown element": (suite(case("b", "crashed")), "it has the unknown element <crashed>"),
    "unknown in a suite": (suite("<aborted/>"), "it has the unknown element <aborted>"),
    "unknown status": ('<testcase name="b" status="exploded"/>', "test b has the unknown status 'exploded'"),
}
DECLARED = '<?xml version="1.0" encoding="{}"?>\n'
NAMED = suite(case("é"))
UNTIDY = {
    "control characters": suite("<system-out>\x00\x08\x1b[0m\ufffe</system-out>", case("é")),
    "references to them": suite('<system-out a="&#0;">&#x1B;&#xD800;&#99999999;&#xffff;</system-out>', case("&#233;")),
    "ampersands": suite('<system-out a="b && c">&nbsp; & &#;</system-out>', case("é")),
    "colours": suite(case("\x1b[32mé&#27;[0m")),
    "several roots": f"{DECLARED.format('utf-8')}{suite()}\n{DECLARED.format('utf-8')}{NAMED}",
    "text before it": f"Randomness seeded to: 7\n{DECLARED.format('UTF-8')}{NAMED}",
    "a document type": f'<!DOCTYPE testsuite SYSTEM "junit.dtd">{NAMED}',
    "a page in its output": suite('<system-out><![CDATA[<!ENTITY a "b"><?xml v?><error/>]]></system-out>', case("é")),
    "markup in its output": suite("<system-out><error>of the program</error></system-out>", case("é")),
    "empty suites": f'<testsuites><testsuite tests="0" failures=""/>{NAMED}</testsuites>',
    "a wrapper": f"<report><summary/>{NAMED}</report>",
    "byte-order mark": (DECLARED.format("utf-8") + NAMED).encode("utf-8-sig"),
    "UTF-16": (DECLARED.format("utf-16") + NAMED).encode("utf-16"),
    "UTF-16 without a mark": NAMED.encode("utf-16-be"),
    "UTF-16 only in name": DECLARED.format("utf-16") + NAMED,
    "Latin-1": (DECLARED.format("ISO-8859-1") + NAMED).encode("latin-1"),
    "Shift JIS": (DECLARED.format("Shift_JIS") + suite("<!-- 表 -->", case("&#xe9;"))).encode("shift_jis"),
    "stray bytes": NAMED.encode().replace(b"</testsuite>", b"<system-out>\xff\xc3</system-out></testsuite>"),
}


def names(run):
    assert (run.unreadable, run.unattributed) == ("", "")
    return {test.title: outcome for test, outcome in run.tests.items()}


@pytest.mark.parametrize("name", BROKEN)
def test_a_report_that_cannot_be_read_blocks_with_the_reason(name):
    data, reason = BROKEN[name]

    said = problem(read(JUNIT, 0, {"a.xml": GOOD, "bad.xml": data}))

    assert said.startswith(f"its report cannot be read: bad.xml: {reason}")


@pytest.mark.parametrize("name", UNTIDY)
def test_untidy_xml_is_read_wherever_its_pieces_end(name, monkeypatch):
    for size in (1 << 20, *range(50, 70)):
        monkeypatch.setattr(untidy_xml, "_PIECE", size)

        assert names(read(JUNIT, 0, {"a.xml": UNTIDY[name]})) == {"é": "passed"}


@pytest.mark.parametrize(
    ("xml", "outcome"),
    [
        ('<testcase name="t" status="run" result="skipped"/>', "skipped"),
        ('<testcase name="t"><ignored/></testcase>', "skipped"),
        ('<testcase name="t" status="FAILED"/>', "failed"),
        ('<testcase name="t" failure="why"/>', "failed"),
        ('<testcase name="t"><Failure/></testcase>', "failed"),
        ('<testcase name="t"><j:failure/></testcase>', "failed"),
        ('<testcase name="t"><failure/><skipped/></testcase>', "skipped"),
        ('<testcase name="t"><error/><skipped/></testcase>', "error"),
        ('<testcase name="t"><failure/><flakyFailure/></testcase>', "failed"),
        ('<testcase name="t"><error/><flakyError/></testcase>', "error"),
        ('<testcase name="t"><rerunFailure/></testcase>', "failed"),
        ('<testcase name="t"><flakyFailure><stackTrace/></flakyFailure></testcase>', "flaky"),
        ('<testcase name="t"><properties><property name="a"/></properties></testcase>', "passed"),
    ],
)
def test_outcomes(xml, outcome):
    assert names(reported(xml, 0)) == {"t": outcome}


def test_a_skipped_test_with_a_failure_has_failed_if_its_runner_has():
    assert names(reported('<testcase name="t"><skipped/><failure/></testcase>', 1)) == {"t": "failed"}


def test_reports_are_found_at_any_depth_and_other_files_are_passed_over():
    long = "x" * 400
    files = {
        "one.xml": GOOD,
        "a/b/TWO.XML": suite(case("b")),
        "coverage.xml": "<coverage><package name='a'/></coverage>",
        "core": b"\x7fELF",
        "chatty.xml": f'<testcase name="c"><system-out>{"output " * 2_000_000}</system-out></testcase>',
        "long_names.xml": suite(case(f"{long}1"), case(f"{long}2")),
    }

    assert judged(read(JUNIT, 0, files)).counts == {"passed": 5}


def test_limits(monkeypatch):
    huge = RunReader(JUNIT).finish(0, [("a.xml", 501 * limits.MB, io.BytesIO())])
    long_tag = reported(f'<testcase name="a"><failure message="{"x" * 12_000_000}"/></testcase>')
    monkeypatch.setattr(limits, "REPORT_TESTS", 10)

    assert huge.unreadable == "a.xml: the reports are larger than 500 MB"
    assert long_tag.unreadable == "unit.xml: it has a tag or comment longer than 10 MB"
    assert reported(case("a") * 11).unreadable == "unit.xml: it has more than 10 tests"
