"""What reading a [check] section refuses and holds a pass to, and its default shell."""

import shutil
import subprocess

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
        ("may_skip: test_a", "no tests to name"),
        ("results: junit\nmay_skip: yes", "cannot use 'yes'"),
        ("results: junit\nmay_skip: auto", "cannot use 'auto'"),
        ("submodules: some", "cannot use 'some'"),
    ],
    ids=lambda value: value[:40],
)
def test_refusals(lines, message):
    with pytest.raises(UsageError, match=f"ci.ini:[34]: .*{message}"):
        check_of(lines)


@pytest.mark.parametrize(
    ("programs", "script", "code"),
    [
        (["sh", "bash"], '[[ -n "$BASH_VERSION" ]]', 0),
        (["sh", "bash"], "(exit 3); true", 3),
        (["sh", "bash"], "(exit 3) | true", 3),
        (["sh"], 'true; test "$#" = 0', 0),
        (["sh"], "(exit 3); true", 3),
    ],
)
def test_the_default_shell_stops_at_a_failure_with_or_without_bash(tmp_path, programs, script, code):
    (folder := tmp_path / "bin").mkdir()
    for program in programs:
        (folder / program).symlink_to(shutil.which(program))

    assert subprocess.run(check_of(f"run: {script}").command, env={"PATH": str(folder)}).returncode == code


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
