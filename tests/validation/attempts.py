"""A check whose every run waits to be told what to do. Runs share nothing, so none can tell its own number."""

import json
import subprocess
import time

from validation.candidates import NEW, OLD

from support.project import Result

WAITING = "run: until test -e /tmp/go; do sleep 0.05; done; . /tmp/go"


def waiting_container(project, process, known=()):
    """The next container of the project that waits, or None once pinbot has ended."""
    while process.poll() is None:
        for line in project.docker("ps", "--no-trunc", "--format", "{{.ID}} {{.Image}} {{.Command}}").splitlines():
            if project.namespace in line and "/tmp/go" in line and line.split()[0] not in known:
                return line.split()[0]
        time.sleep(0.25)  # a look costs a start of the docker command
    return None


def conduct(project, *scripts, command="validate"):
    """Gives each run the next script. Returns the result, and which image each run was in."""
    containers, sides = [], []
    with project.start(command, "--tag", NEW, "--json") as process:
        try:
            while container := waiting_container(project, process, containers):
                sides.append({NEW: "candidate", OLD: "pinned"}[project.docker("exec", container, "cat", "/tag")])
                assert len(sides) <= len(scripts), f"one run too many: {sides}"
                # The container may end before this command does.
                tell = ["docker", "exec", "--env", f"SCRIPT={scripts[len(containers)]}", container, "sh", "-c"]
                subprocess.run([*tell, 'echo "$SCRIPT" >/tmp/new; mv /tmp/new /tmp/go'], env=project.env)
                containers.append(container)
            out, err = process.communicate()
        finally:
            process.terminate()
    assert json.loads(out), err
    return Result(process.returncode, out, err), sides
