"""`get`, beside the least that a script can do to print a pin."""

import sys
from functools import partial

from benchmarks import table, usage
from benchmarks.projects import OLD, TEN, lines, project_in
from support.project import INI, PINBOT

BARE = f"""
    import argparse
    import configparser

    parser = argparse.ArgumentParser()
    parser.add_argument("name")
    ini = configparser.ConfigParser()
    ini.read("{INI}")
    print(ini["pins"][parser.parse_args().name])
"""


def measure(folder):
    with project_in(folder, "127.0.0.1:5000") as project:
        pins = {name: f"{project.registry}/{name}:{OLD}@sha256:{'0' * 64}" for name in TEN}
        recipes = "".join(f"[image {name}]\ndockerfile: images/{name}/Dockerfile\n" for name in TEN)
        project.configure(recipes, {"bare.py": BARE}, pins=lines(pins))

        def printing(*command):
            used, out = usage.run(project, *command, "ci_7")
            assert out == pins["ci_7"] + "\n", out
            return used

        contenders = partial(printing, PINBOT, "get"), partial(printing, sys.executable, "bare.py")
        ours, bare = usage.medians(*contenders, rounds=101)
    yield table.ratio("`get`", ours.seconds * 1000, "a bare script", bare.seconds * 1000, "ms", at_most=1.5)
