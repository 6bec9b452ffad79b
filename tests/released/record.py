"""Runs a released pinbot, and writes recorded/ from what it does.

    ci/rig.sh env PYTHONPATH=tests python -m released.record RELEASE [PART]...

Run it after adding to what is recorded. It never runs today's code, so it cannot make a failing test pass.
"""

import configparser
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

from released import fixed_registry, holdings, interface, recipes, recordings, tour, unattended
from released.fixed_registry import HOST, NAMESPACE
from released.recordings import FIRST, SECOND

from support import images
from support.github import GitHub
from support.project import Project

ROOT = Path(__file__).parents[2]
_LIST_KEYS = """
from pinbot.core import checks, recipes, settings
print(*settings.SETTING_KEYS, *recipes._KEYS, *checks._CHECK_KEYS, *checks._RUNNER_KEYS)
"""


def record_interface(project, github, release):
    _require_every_key(release)
    commands = {command: interface.flags(project, command) for command in interface.commands(project)}
    interface.with_every_key(project)
    found = {
        "flags": interface.flags(project),
        "commands": commands,
        "action": interface.action(release),
        "every key": interface.read_every_key(project),
    }
    recordings.save("interface", release.name, found)
    project.pinbot("init", "--workflow", "--action", "./")
    (recordings.FOLDER / release.name / "workflow.yml").write_text(project.read(".github/workflows/bump.yml"))


def record_fingerprints(project, github, release):
    recipes.push_bases()
    found = recipes.fingerprints(project, recipes.BY_RELEASE[release.name])
    registry = fixed_registry.dump(recipes.REPOSITORIES)
    recordings.save("fingerprints", release.name, {"fingerprints": found, "registry": registry})


def record_tour(project, github, release):
    images.push_image(HOST, f"{NAMESPACE}/base", "1", busybox=True)
    project.put_on(github)
    recordings.save("tour", release.name, tour.tour(project, github))


def record_holdings(project, github, release):
    project.put_on(github)
    recordings.save("holdings", release.name, holdings.make(project, github))


def record_unattended(project, github, release):
    project.put_on(github)
    recordings.save("unattended", release.name, unattended.make(project, github))


PARTS = {
    FIRST: {
        "interface": record_interface,
        "fingerprints": record_fingerprints,
        "tour": record_tour,
        "holdings": record_holdings,
    },
    SECOND: {"fingerprints": record_fingerprints, "holdings": record_holdings, "unattended": record_unattended},
}


def main(commit, *parts):
    with tempfile.TemporaryDirectory() as temporary, socket.socket() as dead_end:
        dead_end.bind(("127.0.0.1", 0))
        release = _unpack(Path(temporary, commit))
        for part in parts or PARTS[commit]:
            folder = Path(temporary, part)
            project = Project(
                folder, HOST, f"{HOST}/{NAMESPACE}/base:1", f"http://127.0.0.1:{dead_end.getsockname()[1]}"
            )
            project.namespace, project.command = NAMESPACE, release / "run"
            with fixed_registry.serving(folder), GitHub(folder) as github:
                PARTS[commit][part](project, github, release)
            print(f"recorded {part}")


def _unpack(release):
    """Fills a folder that is named for a release with its files, and a program `run` that is its `pinbot`."""
    release.mkdir()
    archive = subprocess.run(["git", "archive", release.name], cwd=ROOT, stdout=subprocess.PIPE, check=True)
    subprocess.run(["tar", "-x"], input=archive.stdout, cwd=release, check=True)
    assert _python(release, "import pinbot; print(pinbot.__file__)").startswith(str(release))
    (release / "run").write_text(f"#!/bin/sh\nPYTHONPATH='{release}/bot' exec '{sys.executable}' -P -m pinbot \"$@\"\n")
    (release / "run").chmod(0o755)
    return release


def _python(release, code):
    return subprocess.check_output([sys.executable, "-P", "-c", code], env={"PYTHONPATH": release / "bot"}, text=True)


def _require_every_key(release):
    parser = configparser.ConfigParser(interpolation=None)
    parser.read(interface.EVERY_KEY)
    # The release spells a family of keys, such as metric.NAME, as "metric.".
    used = {"".join(key.partition(".")[:2]) for section in parser.values() for key in section}
    unused = set(_python(release, _LIST_KEYS).split()) - used
    assert not unused, f"{interface.EVERY_KEY.name} lacks {sorted(unused)}"


if __name__ == "__main__":
    main(*sys.argv[1:])
