"""`--help`, wrong usage, and the manual pages that have to agree with them."""

import contextlib
import functools
import io
import re
import shlex
from pathlib import Path

import pytest

from pinbot import __version__, cli
from pinbot.commands.table import COMMANDS
from pinbot.core.config import checks, recipes, settings
from support.project import INI, Project

DOCS = Path(__file__).parents[2] / "docs"
FLAG = r"(?<![\w-])--[a-z][a-z-]*"


@functools.cache
def help_of(*command):
    with contextlib.redirect_stdout(io.StringIO()) as shown, pytest.raises(SystemExit):
        cli.parse([*command, "--help"])
    return shown.getvalue()


@pytest.fixture
def project(tmp_path, closed_port):
    return Project(tmp_path, closed_port, "scratch", f"http://{closed_port}")


def sections(page):
    """A page's text, by each name in backquotes that a heading has."""
    parts = re.split(r"^#{2,3} (.*)\n", (DOCS / page).read_text(), flags=re.MULTILINE)
    pairs = zip(parts[1::2], parts[2::2], strict=True)
    return {name: text for heading, text in pairs for name in re.findall(r"`([^`]+)`", heading)}


def test_the_manual_has_a_section_for_each_command():
    listed = re.findall(r"^  ([a-z]+)  ", help_of().partition("\ncommands:")[2].partition("\n\n")[0], re.MULTILINE)

    assert sorted(listed) == sorted(sections("commands.md")) == sorted(COMMANDS)
    assert all(flag in (DOCS / "commands.md").read_text() for flag in re.findall(FLAG, help_of()))


@pytest.mark.parametrize("command", COMMANDS)
def test_the_manual_gives_a_command_the_flags_that_it_has(command):
    options = help_of(command).partition("\noptions:")[2].partition("\nexamples:")[0]
    flags = set(re.findall(rf"^  (?:-\w.*?, )?({FLAG})", options, re.MULTILINE)) - {"--help", "--file"}
    synopses = re.findall(rf"^pinbot {command}\b.*(?:\n .*)*", sections("commands.md")[command], re.MULTILINE)

    assert synopses and set(re.findall(FLAG, " ".join(synopses))) == flags


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_examples_that_parse(command):
    examples = re.findall(r"\bpinbot ([^|>#)\n]+)", help_of(command).partition("\nexamples:")[2])

    assert command in [shlex.split(example)[0] for example in examples]
    for example in examples:
        assert cli.parse(shlex.split(example)).run


@pytest.mark.parametrize(
    ("section", "keys"),
    [
        ("[pinbot]", settings.SETTING_KEYS),
        ("[image NAME]", recipes.RECIPE_KEYS),
        ("[check NAME]", checks.CHECK_KEYS),
        ("[runner NAME]", checks.RUNNER_KEYS),
    ],
)
def test_the_manual_has_a_row_for_each_key(section, keys):
    cells = re.findall(r"^\| (`.*?) \|", sections("ini.md")[section], re.MULTILINE)

    assert {key for cell in cells for key in re.findall(r"`([a-z_]+\.?)[A-Z]*`", cell)} == set(keys)


def test_the_manuals_example_is_a_sound_file(project):
    project.write({INI: re.search(r"```ini\n(.*?)```", (DOCS / "ini.md").read_text(), re.DOTALL)[1]})

    assert list(project.pinbot("list", "--json").json) == ["ci_cpu", "ci_gpu_cu124", "ci_gpu_cu130"]


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("", "commands:"),
        ("stauts", "did you mean 'status'?"),
        ("check --ofline", "did you mean '--offline'?"),
        ("get", "see 'pinbot get --help'"),
        ("list --json --env", "not allowed with"),
        ("bump --tag acme/ci:1", "give only the tag"),
    ],
)
def test_wrong_usage_is_exit_2_with_help(project, line, said):
    result = project.pinbot(*line.split(), code=2)

    assert said in result.err and result.out == ""


def test_prints_its_version(project):
    assert project.pinbot("--version").out == f"pinbot {__version__}\n"
