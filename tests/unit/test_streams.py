"""The real command, with standard streams and Actions' files that fail, and with faults of its own."""

import os
import subprocess
import sys

import pytest

from support.project import INI, PINBOT

PIN = "localhost:5000/ci-cpu:1"


@pytest.fixture
def shell(tmp_path):
    """Runs a line of sh, in which `pinbot` is the command."""
    (tmp_path / INI).parent.mkdir()
    (tmp_path / INI).write_text(f"[pins]\nci_cpu: {PIN}\n")
    env = {"PATH": f"{os.path.dirname(PINBOT)}:{os.environ['PATH']}", "LANG": "C.UTF-8"}

    def shell(line, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
        done = subprocess.run(["sh", "-c", line], cwd=tmp_path, env=env, text=True, **options)
        return done.returncode, done.stdout, done.stderr

    return shell


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("get ci_cpu >&-", "bad file descriptor"),
        ("list --json >/dev/full", "no space left on device"),
        ("--help >/dev/full", "no space left on device"),
        ("list <&- >&-", "bad file descriptor"),
    ],
)
def test_a_result_that_cannot_be_written_is_exit_3(shell, line, reason):
    code, _, err = shell(f"pinbot {line}")

    error, help = err.splitlines()
    assert (code, error) == (3, f"error: cannot write to standard output: {reason}")
    assert "ran to its end" in help


@pytest.mark.parametrize(
    ("line", "code", "out"),
    [
        ("get ci_cpu 2>&-", 0, f"{PIN}\n"),
        ("get absent 2>&-", 2, ""),  # where print() would fall back to standard output
        ("get absent 2>/dev/full", 2, ""),
        ("list -f /dev/null --json 2>/dev/full", 0, "{}\n"),  # which warns
        ("list >/dev/full 2>&1", 3, ""),
    ],
)
def test_a_failing_standard_error_changes_neither_result_nor_exit_code(shell, line, code, out):
    assert shell(f"pinbot {line}") == (code, out, "")


def test_a_broken_pipe_is_silent_and_the_command_goes_on(shell, tmp_path):
    reader, writer = os.pipe()
    os.close(reader)

    code, _, err = shell("PYTHONUNBUFFERED=1 GITHUB_OUTPUT=outputs pinbot get ci_cpu", stdout=writer)

    os.close(writer)
    assert (code, err) == (141, "") and PIN in (tmp_path / "outputs").read_text()


@pytest.mark.parametrize("file", ["/dev/full", "absent/outputs"])
def test_lost_step_outputs_are_an_error(shell, file):
    code, out, err = shell(f"GITHUB_OUTPUT={file} pinbot get ci_cpu")

    assert (code, out) == (3, f"{PIN}\n") and "error: cannot write to $GITHUB_OUTPUT" in err


def test_a_lost_job_summary_is_a_warning(shell):
    code, _, err = shell("GITHUB_STEP_SUMMARY=/dev/full pinbot get absent")

    assert code == 2 and "warning: cannot write to $GITHUB_STEP_SUMMARY" in err


def test_a_name_that_is_not_utf_8_is_spelled_out(shell, tmp_path):
    actions = "GITHUB_ACTIONS=true GITHUB_STEP_SUMMARY=summary"

    code, _, err = shell(rf"""{actions} pinbot list -f "$(printf 'caf\351.ini')" """)

    assert code == 2 and r"error: caf\xe9.ini: " in err and r"::error file=caf\xe9.ini," in err
    assert r"caf\\xe9.ini" in (tmp_path / "summary").read_text()


FAULTY = """
import os, sys
from pinbot import cli
from pinbot.commands import get
from pinbot.util.secrets import conceal

def run(args):
    conceal(password := "-".join(["from", "helper"]))
    try:
        raise KeyError(os.environ["GITHUB_TOKEN"])
    except KeyError:
        raise ValueError(password, os.environ["https_proxy"])

get.run = run
sys.exit(cli.main(["get", "ci_cpu"]))
"""


def test_a_bug_is_no_verdict_and_shows_no_credential(shell, tmp_path):
    (tmp_path / "faulty.py").write_text(FAULTY)
    env = "GITHUB_TOKEN=from-environment https_proxy=http://me:from-url@127.0.0.1:1 GITHUB_STEP_SUMMARY=summary"

    code, _, err = shell(f"{env} {sys.executable} faulty.py")

    assert code == 3 and "KeyError: '***'" in err and "error: unexpected ValueError" in err
    assert "from-" not in err + (tmp_path / "summary").read_text()


@pytest.mark.parametrize("command", ["pinbot", f"{sys.executable} -m pinbot"])
def test_names_and_values_with_accents_work_in_an_ascii_locale(shell, tmp_path, command):
    (tmp_path / "größe.txt").write_text(f"{PIN}\n")
    (tmp_path / INI).write_text(
        f"[pins]\nci_cpu: {PIN}\n[pinbot]\ncopies: größe.txt\n[image ci_cpu]\nhold: {{file:größe.txt}}"
    )
    locale = "LC_ALL=C PYTHONUTF8=0 PYTHONCOERCECLOCALE=0"

    code, out, err = shell(f"git init -q && {locale} {command} set ci_cpu localhost:5000/ci-cpu:2 --offline --copies")

    assert code == 0 and "größe.txt" in out + err, err
    assert (tmp_path / "größe.txt").read_text() == "localhost:5000/ci-cpu:2\n"
