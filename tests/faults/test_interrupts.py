"""Ctrl-C, a cancelled job and a kill, during a build and during a check."""

import os
import signal
import time

import pytest

from support import images
from support.processes import command_lines

STOPS = {
    "Ctrl-C": lambda process: os.killpg(process.pid, signal.SIGINT),  # a terminal signals the whole group
    "cancelled": lambda process: process.terminate(),
    "killed": lambda process: process.kill(),
}
# Each sleeps for $PAUSE seconds, which changes neither the commit nor, being a secret, the fingerprint.
DOCKERFILE = "FROM @BASE@\nRUN --mount=type=secret,id=pause sleep $(cat /run/secrets/pause) && echo @REGISTRY@ >/done\n"
NAMES = "ci_cpu", "ci_lint"
IN_BUILD = {
    "recipe": "network: none\nsecrets: id=pause,env=PAUSE",
    "files": {f"images/{name}/Dockerfile": f"{DOCKERFILE.rstrip()}-{name}\n" for name in NAMES},
}
IN_CHECK = {"recipe": "checks: slow", "more": "[check slow]\nrun: sleep $PAUSE\nenv: PAUSE=${PAUSE}"}


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)


@pytest.mark.parametrize("stop", STOPS)
@pytest.mark.parametrize("during", [IN_BUILD, IN_CHECK], ids=["build", "check"])
def test_nothing_is_left_and_a_rerun_finishes(project, github, tmp_path, during, stop):
    project.with_images(*NAMES, **during)
    (temporary := tmp_path / "tmp").mkdir()
    pause = str(int(project.namespace[1:], 16))  # which tells this test's `sleep` from any other

    def sleeping():
        return command_lines().count(f"sleep {pause}")

    with project.start("bump", env={"PAUSE": pause, "TMPDIR": str(temporary)}, start_new_session=True) as process:
        try:
            wait_until(lambda: sleeping() == len(NAMES) or process.poll() is not None)
            STOPS[stop](process)
            _, err = process.communicate(timeout=120)
        finally:
            process.kill()

    if stop != "killed":
        assert process.returncode == 130 and err.endswith("interrupted; a rerun goes on from here\n"), err
        assert "error" not in err and "failed" not in err
        assert project.containers() == [] and list(temporary.iterdir()) == []
    if stop != "killed" or during is IN_BUILD:  # the container of a killed run is for the next to remove
        wait_until(lambda: not sleeping())
    assert images.tags_of(project.host, f"{project.namespace}/ci-cpu") == [] and github.pulls == []

    rerun = project.pinbot("bump", env={"PAUSE": "0"})

    assert ("pushed, in" in rerun.err) == (during is IN_BUILD)
    assert len(github.pulls) == 1 and all(images.parts_of(project.proposed[name]) for name in NAMES)
    assert project.containers() == [] and not sleeping()
