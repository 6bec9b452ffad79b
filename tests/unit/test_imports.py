"""A command loads only what it uses. `.importlinter` has the rules for what may import what."""

import ast
import graphlib
import json
import re
import subprocess
import sys
from pathlib import Path

import grimp
import pytest

import pinbot
from pinbot.commands.table import COMMANDS
from support.project import Project

PACKAGE = Path(pinbot.__file__).parent
# Runs each command line in turn, and notes what had been loaded by its end.
PROBE = """
import sys
before = set(sys.modules)
from pinbot import cli
noted = {}
for line in sys.argv[2:]:
    noted[line] = cli.main(line.split()), sorted(set(sys.modules) - before)
import json
open(sys.argv[1], "w").write(json.dumps(noted))
"""


@pytest.fixture
def loaded(tmp_path, closed_port):
    project = Project(tmp_path, closed_port, f"{closed_port}/base:1", f"http://{closed_port}")
    recipe = "[image ci_cpu]\ndockerfile: cpu/Dockerfile"
    files = dict.fromkeys(["cpu/Dockerfile", "gpu/Dockerfile"], "FROM @BASE@\n")
    project.configure(recipe, files, pins="ci_cpu: @REGISTRY@/ci-cpu:1")

    def loaded(*lines):
        notes = tmp_path / "notes.json"
        command = [sys.executable, "-c", PROBE, notes, *lines]
        subprocess.run(command, cwd=project.root, env=project.env, check=True)
        noted = json.loads(notes.read_text())
        assert {line: code for line, (code, _) in noted.items()} == dict.fromkeys(lines, 0)
        return {line: set(modules) for line, (_, modules) in noted.items()}

    loaded.registry = project.registry
    return loaded


def libraries(modules):
    own = {"pinbot", "_missing_stdlib_info"}  # Python 3.15 loads the second, and does not list it
    return {name.partition(".")[0] for name in modules} - sys.stdlib_module_names - own


def test_help_and_offline_commands_load_only_the_standard_library(loaded):
    helps = [f"{command} --help" for command in COMMANDS]
    runs = [
        "get ci_cpu",
        "get ci_cpu --at HEAD",
        "list",
        "history ci_cpu",
        "check --offline",
        "resolve --lookup-only ci_cpu",
        f"set ci_cpu {loaded.registry}/ci-cpu:2 --offline",
        "init",
    ]

    *others, (_, completion) = loaded("--help", *helps, *runs, "completion bash").items()

    for line, modules in others:
        assert libraries(modules) == set(), line
    assert libraries(completion) == {"shtab"}


def test_get_loads_no_other_command_and_no_service(loaded):
    (modules,) = loaded("get ci_cpu").values()

    assert {name for name in modules if name.startswith("pinbot.commands.")} == {
        "pinbot.commands.table",
        "pinbot.commands.get",
    }
    assert not {"pinbot.services", "dataclasses", "subprocess", "threading"} & modules


def names_in(file):
    """Each `module.name` that a file imports or spells out."""
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
            yield f"{node.value.id}.{node.attr}"


@pytest.fixture(scope="module")
def uses():
    files = PACKAGE.rglob("*.py")
    return {(file.relative_to(PACKAGE).as_posix(), name) for file in files for name in names_in(file)}


def test_only_services_start_programs_or_connect_in_ways_that_import_rules_cannot_see(uses):
    ways = r"os\.(exec\w+|spawn\w+|posix_spawnp?|system|popen|fork\w*|kill\w*)|urllib\.request.*"
    files = {file for file, name in uses if re.fullmatch(ways, name)}

    assert {file.partition("/")[0] for file in files} == {"services"}, files


def test_nothing_uses_cached_property_which_has_no_lock(uses):
    assert [file for file, name in uses if name == "functools.cached_property"] == []


def test_no_modules_import_each_other():
    """Imports inside a function or under TYPE_CHECKING count too."""
    imports = grimp.build_graph("pinbot", cache_dir=None)
    graph = {module: imports.find_modules_directly_imported_by(module) for module in imports.modules}

    order = list(graphlib.TopologicalSorter(graph).static_order())  # a CycleError names the modules

    assert order.index("pinbot.errors") < order.index("pinbot.cli")
