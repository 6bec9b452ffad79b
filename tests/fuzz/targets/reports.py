"""Any report or output gives a verdict, and a failure is not excused by a run that has none."""

import io

from pinbot.core.config.checks import read_check
from pinbot.core.pins.ini import Ini
from pinbot.core.validation.reader import RunReader
from pinbot.core.validation.results import FAILURES
from pinbot.core.validation.verdict import judge

INI = rb"""
[check junit]
run: tests
results: junit
known_failures: auto, *known*

[check bazel]
run: tests
results: bazel
metric.error: Error: (\S+)
limit.error: <= 1.2x
"""
CHECKS = [read_check(section, {}, {}) for section in Ini(INI, "ci.ini").of_kind("check")]
SEEDS = [
    b'<?xml version="1.0" encoding="UTF-8"?><testsuites failures="1"><testsuite name="png" errors="0" failures="1">'
    b'<testcase classname="k" name="opens"><failure message="a &amp; b"/></testcase><testcase name="b@1b6d3586"/>'
    b"<system-out><![CDATA[\x1b[0m]]></system-out></testsuite></testsuites>",
    b'<testsuite name="go"><properties><property name="go.version"/></properties><testcase name="a"><error/>'
    b'</testcase><testcase name="a"/></testsuite><testsuite name="b"><testcase name="a" file="a.js"/></testsuite>',
    b'<!DOCTYPE t><testcase name="a" status="notrun"><skipped message="SKIP_RETURN_CODE=77"/></testcase>'
    b'<testcase name="known" result="completed"><flakyFailure><stackTrace/></flakyFailure></testcase><!-- &#27; -->',
    '<testsuite><testcase name="é"/></testsuite>'.encode("utf-16"),
    b"//a:b (cached) PASSED in 1s\r\n@@z//:c \x1b[31mFAILED\x1b[0m in 2s\n//d:e FAILED TO BUILD\nError: 1e-4\n",
]
WORDS = [
    *b'<testsuite> </testsuite> <testcase> </testcase> <failure/> <error/> <skipped/> name="a" hostname="h"'.split(),
    *b'& &# &#x ; < > " <!-- --> <![CDATA[ ]]> <!ENTITY <!DOCTYPE <?xml ?> </document> 0x7f3a5c0d /tmp/ @'.split(),
    *b"utf-7 utf-16 latin-1 idna punycode unicode_escape rot13 \x1b[ \x00 \xff // FLAKY nan Error:".split(),
]


def read(check, exit_code, data):
    reader = RunReader(check)
    reader.feed(data[: len(data) // 2])
    reader.feed(data[len(data) // 2 :])
    return reader.finish(exit_code, [("unit.xml", len(data), io.BytesIO(data))])


def run(data):
    for check in CHECKS:
        green, red = read(check, 0, data), read(check, 1, data)
        alone = judge(check, [green], lambda: None)
        if alone.result == "passed":
            assert green.tests and not green.unreadable and not green.unattributed
            assert not green.has(*FAILURES) or "known to fail" in alone.counts
        compared = judge(check, [red, red], lambda red=red: red)
        assert "newly failing" not in compared.counts and "newly skipped" not in compared.counts
        assert compared.result == "failed" or red.has(*FAILURES)
