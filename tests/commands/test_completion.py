"""The completion script, in a real bash."""

import os
import subprocess

import pytest

from support.project import INI, PINBOT

TAB = """
eval "$(pinbot completion bash)"
COMP_WORDS=(pinbot "$@") COMP_CWORD=$#
$(complete -p pinbot | sed 's/.*-F \\([^ ]*\\).*/\\1/')
echo "${COMPREPLY[@]}"
"""


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("r", "run resolve rollback"),
        ("get ", "ci_cpu ci_gpu lint"),
        ("bump ci_cpu ci_g", "ci_gpu"),
        ("get ci_cpu ", ""),
        ("-f other.ini get ", "other"),
        ("get --file = other.ini ", "other"),  # as bash splits --file=other.ini
        ("check --", "--help --file --offline --against --json"),
        ("check --against ma", "main"),
        ("bump --tag ", "newest"),
        ("bump --tag = n", "newest"),
        ("resolve --lookup-only l", "lint"),
        ("run ci_cpu -- ", ""),
        ("-f absent.ini get ", ""),
    ],
)
def test_completes_commands_flags_and_pin_names(project, line, offered):
    project.commit({INI: "[pins]\nci_cpu: a/b:1\nci_gpu:\nlint: a/c:1\n", "other.ini": "[pins]\nother: a/d:1\n"})
    env = project.env | {"PATH": f"{os.path.dirname(PINBOT)}:{project.env['PATH']}"}

    done = subprocess.run(["bash", "-c", TAB, "-", *line.split(" ")], cwd=project.root, env=env, capture_output=True)

    assert (done.stdout.decode().strip(), done.stderr) == (offered, b"")


def test_zsh_gets_the_same_script_through_its_bash_layer(project):
    first, _, rest = project.pinbot("completion", "zsh").out.partition("\n")

    assert "bashcompinit" in first and rest == project.pinbot("completion", "bash").out
