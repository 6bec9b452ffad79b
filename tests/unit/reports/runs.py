"""Checks, their runs and their verdicts, made without a container."""

import io
import textwrap

from pinbot.core.config.checks import read_check
from pinbot.core.pins.ini import Ini
from pinbot.core.validation import verdict
from pinbot.core.validation.reader import RunReader


def check_of(lines="", environ=None, name="unit"):
    lines = textwrap.dedent(lines).strip()
    command = "" if lines.startswith("run") else "run: tests\n"
    ini = Ini(f"[check {name}]\n{command}{lines}\n".encode(), "ci.ini")
    (section,) = ini.of_kind("check")
    return read_check(section, {}, environ or {})


JUNIT = check_of("results: junit")
AUTO = check_of("results: junit\nknown_failures: auto")


def read(check, code=0, files=None, output=""):
    reader = RunReader(check)
    reader.feed(output.encode())
    contents = {path: data.encode() if isinstance(data, str) else data for path, data in (files or {}).items()}
    return reader.finish(code, ((path, len(data), io.BytesIO(data)) for path, data in contents.items()))


def case(name, end="passed", group=""):
    """`end` is "passed", or the element in the test: "failure", "error" or "skipped"."""
    inside = "" if end == "passed" else f"<{end}/>"
    return f'<testcase classname="{group}" name="{name}">{inside}</testcase>'


def suite(*content, name=""):
    return f'<testsuite name="{name}">{"".join(content)}</testsuite>'


def reported(xml, code=None):
    """A run that left this report, or these by path. It exits as a runner would, unless `code` says otherwise."""
    files = xml if isinstance(xml, dict) else {"unit.xml": xml}
    if code is None:
        code = int(any("<failure" in data or "<error" in data for data in files.values()))
    return read(JUNIT, code, files)


def ran(code=None, **tests):
    return reported(suite(*(case(name, end) for name, end in tests.items())), code)


def judged(*attempts, pinned=None, check=JUNIT, promoted=()):
    found = verdict.judge(check, list(attempts), lambda: pinned, lambda: promoted)
    assert (found.result == "passed") == (not found.problems)
    return found


def problem(*attempts, **options):
    """What blocks, as one text. It is empty for a pass."""
    return "; ".join(judged(*attempts, **options).problems)
