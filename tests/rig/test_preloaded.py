"""A run in a fork of the preloaded Python ends as one in a new Python does."""

import signal

import pytest

from support import preloaded
from support.project import PINBOT
from support.trial import without_names


@pytest.mark.parametrize(
    "args", [["--version"], ["list", "--json"], ["get", "ci_cpv"], ["status"], ["plan", "--json"], ["no-command"]]
)
def test_it_prints_and_exits_alike(project, args):
    project.with_images("ci_cpu", recipe="args: FROM_THE_CALLER=${WANTED}")
    project.env["WANTED"] = "é"

    with project.start(*args, cwd="images") as process:
        out, err = process.communicate()
    code, forks_out, forks_err = preloaded.run([PINBOT, *args], project.root / "images", project.env, 600)

    assert (code, forks_err) == (process.returncode, err)
    assert without_names(forks_out) == without_names(out)


def test_a_run_leaves_nothing_for_the_next_and_may_end_by_a_signal(tmp_path):
    script = tmp_path / "script"
    script.write_text(
        "import os, sys, time, pinbot\n"
        "print(sorted(os.environ), hasattr(pinbot, 'mark'), flush=True)\n"
        "pinbot.mark = True\n"
        "time.sleep(int(sys.argv[1]))\n"
    )

    assert preloaded.run([str(script), "0"], tmp_path, {"A": "1"}, 600) == (0, "['A'] False\n", "")
    assert preloaded.run([str(script), "0"], tmp_path, {"B": "1"}, 600) == (0, "['B'] False\n", "")
    assert preloaded.run([str(script), "600"], tmp_path, {}, 1)[0] == -signal.SIGALRM


def test_what_python_reads_as_it_starts_needs_a_new_one(project):
    assert preloaded.can_run(project.env)
    for change in ({"LANG": "C"}, {"LC_ALL": "C"}, {"PYTHONPATH": "."}, {"TZ": "Asia/Tokyo"}):
        assert not preloaded.can_run(project.env | change)
