"""However much a check prints or reports, pinbot stays small.

The checks with results have known failures, so that the pinned image's run is held in memory too.
"""

import json
import os

from benchmarks import table, usage
from benchmarks.projects import NEW, OLD, building_in
from support import images
from support.project import PINBOT

TESTS = 100_000
CHECKS = r"""
    [check prints]
    run: yes "$(seq 100 130 | tr '\n' ' ')" | head -c 1000000000; echo; echo 'Linf Error: 1e-06'; cat /summary; exit 3
    shell: sh -c
    results: bazel
    known_failures: auto
    metric.error: Linf Error: (\S+)
    limit.error: <= 1e-4

    [check one_line]
    run: yes | tr '\n' ' ' | head -c 1000000000; echo; echo 'Linf Error: 1e-06'
    shell: sh -c
    metric.error: Linf Error: (\S+)
    limit.error: <= 1e-4

    [check reports]
    run: cp /report.xml "$PINBOT_OUT"; exit 1
    results: junit
    retries: 2
    known_failures: auto
"""
WORK = {
    "prints": "a check that prints 1 GB",
    "one_line": "a check that prints 1 GB in one line",
    "reports": f"a report of {TESTS:,} tests, with two retries",
}


def measure(folder):
    files = {"summary": b"//lib:new_test PASSED in 0.1s\n//lib:old_test FAILED in 0.1s\n", "report.xml": _report()}
    for check, work in WORK.items():
        with building_in(folder / check, os.environ["RIG_REGISTRY"]) as project:
            for repository, tag in (("ci", OLD), ("staging/ci", NEW)):
                content = files | {"tag": tag.encode()}
                images.push_image(project.host, f"{project.namespace}/{repository}", tag, busybox=True, files=content)
            (section,) = (text for text in CHECKS.split("\n\n") if f"[check {check}]" in text)
            project.configure(f"    [image ci]\n    checks: {check}\n{section}", pins=f"ci: @REGISTRY@/ci:{OLD}")
            used, out = usage.run(project, PINBOT, "validate", "--tag", NEW, "--json")
            _require_read(check, json.loads(out)["images"][0]["checks"][-1])
            yield table.bound(f"`validate` of {work}: peak memory", used.peak_mb, "MB", at_most=200)


def _report():
    """As pytest writes it, with a trace for the one test in ten that fails."""
    trace = "a line of a long traceback, and its source\n" * 50
    failure = f'<failure message="AssertionError">{trace}</failure>'
    cases = (
        f'<testcase classname="tests.python.relay.test_op_level{number % 500}" time="0.001" '
        f'name="test_convolution[llvm-float32-{number}]">{failure * (number % 10 == 0)}</testcase>'
        for number in range(TESTS)
    )
    return f'<testsuites><testsuite name="pytest">{"".join(cases)}</testsuite></testsuites>'.encode()


def _require_read(check, evidence):
    """The figure counts only if pinbot read to the end."""
    if check == "reports":
        assert evidence["counts"] == {"passed": TESTS * 9 // 10, "already failing": TESTS // 10}, evidence["counts"]
    else:
        assert evidence["metrics"]["error"]["value"] == 1e-6, evidence
