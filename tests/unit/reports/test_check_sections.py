"""What reading a [check] section refuses, warns of, and holds a pass to."""

import pytest
from unit.reports.runs import check_of

from pinbot.errors import UsageError


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("metric.e: (x{99999999999})", "repeats something more than 1,000 times"),
        ("metric.e: ((?:(?:x{99}){99}){99})", "repeats something more than 1,000 times"),
        ("metric.e: (x{1,99999999999})", "bad regex"),
        ("metric.e: (?a)(?u)(x)", "bad regex"),
        ("metric.e: " + "(" * 2000 + ")" * 2000, "nested too deep"),
        ("metric.e: (" + "x" * 5000 + ")", "longer than 4,096 characters"),
        ("metric.e: (x)\nlimit.e: < " + "1" * 100_000 + "y", "cannot use"),
        ("results: tap", "cannot use 'tap'"),
        ("results: junit\nknown_failures: no", "cannot use 'no'"),
        ("results: junit\nknown_failures: none # strict", "cannot use 'none # strict'"),
        ("results: junit\nknown_failures: auto, none", "both auto and none"),
        ("known_failures: test_a", "no tests to name"),
    ],
    ids=lambda value: value[:40],
)
def test_refusals(lines, message):
    with pytest.raises(UsageError, match=f"ci.ini:[34]: .*{message}"):
        check_of(lines)


def script(text, shell=""):
    indented = "".join(f"\n    {line}" for line in text.split("\n"))
    return check_of(f"run:{indented}\nshell: {shell}")


@pytest.mark.parametrize(
    ("text", "shell"),
    [
        ("make\nmake test", ""),
        ("make\nmake test", "/bin/bash -o pipefail -c"),
        ("make\nset -e\nmake test", ""),
        ("set -x\nmake\nmake test", "bash --norc -c"),
        ("make && \\\nmake install\nmake test", ""),
        ("python - <<EOF\nassert False\nEOF\necho done", ""),
        ("echo 'set -e &&'\nmake test", "conda run -n ci bash -c"),
        ("make # and then &&\nmake test", ""),
        ("pytest; echo done", ""),
        ("make -j$(nproc); ctest", ""),
        ("set -x; make; ${RUN} test", ""),
        ('pytest; echo "exit $?"', ""),
        ("make; make test; exit $?", ""),
    ],
)
def test_a_script_whose_first_commands_cannot_fail_it_gets_a_warning(text, shell):
    ((message, place),) = script(text, shell).warnings

    assert "shell: sh -ec" in message and str(place) == "ci.ini:2"


@pytest.mark.parametrize(
    ("text", "shell"),
    [
        ("make test", ""),
        ("make\nmake test", "sh -ec"),
        ("make\nmake test", "bash -o errexit -c"),
        ("set -euo pipefail\nmake\nmake test", ""),
        ("make &&\nmake test \\\n-j4", ""),
        ("export A=1\nmake || exit 1\nmake test", ""),
        ("python - <<'EOF'\nimport a\nimport b\nEOF", ""),
        ('python -c "\nimport a\nimport b"', ""),
        ("import a\nimport b", "python -c"),
        ("make test;", ""),
        ("set -e; make; make test", ""),
        ("python -c 'import a; import b'", ""),
        ("find . -exec ldd {} \\;", ""),
        ("if test -e a; then make test; fi", ""),
        ("make || { echo no; exit 1; }", ""),
        ('mvn test; code="$?"; cp reports/* $PINBOT_OUT; exit $code', ""),
        ("mvn test\ncode=$?\ncp reports/* $PINBOT_OUT\nexit $code", ""),
    ],
)
def test_a_script_that_stops_at_a_failure_gets_none(text, shell):
    assert script(text, shell).warnings == []


@pytest.mark.parametrize(
    ("lines", "value"),
    [
        ("metric.e: (x)\nlimit.e: <= ${V:-1e-4}", "1"),
        ("env: LEVEL=${V:-full}", "quick"),
        ("env: INDEX=${V:-}", "https://ci:hunter2@127.0.0.1/simple"),
        ("shell: ${V:-sh} -c", "bash"),
        ("timeout: ${V:-1h}", "9h"),
        ("retries: ${V:-0}", "9"),
        ("results: junit\nknown_failures: ${V:-none}", "*"),
    ],
)
def test_the_definition_covers_expanded_values(lines, value):
    default, changed = check_of(lines).definition, check_of(lines, {"V": value}).definition

    assert default != changed and "hunter2" not in str(changed)
    assert default == check_of(lines, {"OTHER": value}).definition


def test_a_credential_counts_only_as_set_or_not():
    unset, one, another = (
        check_of("env: T=${HF_TOKEN:-}", environ).definition
        for environ in ({}, {"HF_TOKEN": "first-secret"}, {"HF_TOKEN": "other-secret"})
    )

    assert unset != one == another == {"run": "tests", "env": "T=***"}


def test_the_containers_own_variables_are_not_expanded():
    assert check_of("run: test ${HOME}", {"HOME": "/a"}).definition == {"run": "test ${HOME}"}


@pytest.mark.parametrize(
    ("lines", "said"),
    [
        ("run: pytest | tee log", "before '|'"),
        ("run: pytest 2>&1 |& tail -5\nshell: bash -ec", "before '|'"),
        ("run: pytest\n  results: junit", "'results:' is indented"),
        ("run: pytest | tee log\nshell: bash -eo pipefail -c", ""),
        ("run: set -o pipefail; pytest | tee log", ""),
        ("run: nvcc --version | tail -1 | grep 12", ""),
        ("run: test $(ls | head -1) = a", ""),
        ("run: pytest || cat 'a | tee'", ""),
    ],
)
def test_a_script_that_would_lose_a_failure_or_a_key_gets_a_warning(lines, said):
    warnings = [warning for warning, _ in check_of(lines).warnings]

    assert [said in warning for warning in warnings] == ([True] if said else [])
