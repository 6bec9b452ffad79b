"""Tab, pressed in a real bash and a real zsh."""

import os
import pty
import re
import select
import subprocess

import pytest

from support import tools
from support.project import INI, PINBOT

SETUP = {
    "bash": 'eval "$(pinbot completion bash)"',
    "zsh": 'bindkey -e; autoload -U compinit; compinit -u -D; eval "$(pinbot completion zsh)"',
}
# What is typed before Tab, and what the shell adds to it.
TYPED = [
    ("rol", "lback"),
    ("--vers", "ion"),
    ("get l", "int"),
    ("get ", ""),  # several
    ("get ci_cpu l", ""),
    ("bump ci_cpu ci_g", "pu"),
    ("bump --json ci_cpu l", "int"),
    ("bump --jobs 2 l", "int"),
    ("-f other.ini get ", "only"),
    ("get -f other.ini ", "only"),
    ("get --file=other.ini ", "only"),
    ("-f absent.ini get l", ""),
    ("-f oth", "er.ini"),
    ("build --plan oth", "er.ini"),
    ("check --off", "line"),
    ("check --against ma", "in"),
    ("rollback lint --to=ma", "in"),
    ("bump --tag ", "newest"),
    ("bump --tag=n", "ewest"),
    ("build --platform linux/ar", "m64"),
    ("resolve --lookup-only l", "int"),
    ("run lint --check l", ""),
    ("run lint -- l", ""),
    ("run lint -- cat oth", "er.ini"),
    ("completion z", "sh"),
]


@pytest.fixture(params=["bash", "zsh"])
def press_tab(request, project):
    """Gives the line as it stands after Tab."""
    shell = request.param
    command = ["bash", "--norc", "-i"] if shell == "bash" else [tools.folder("zsh") / "zsh", "-f", "-i"]
    project.commit({INI: "[pins]\nci_cpu: a/b:1\nci_gpu:\nlint: a/c:1\n", "other.ini": "[pins]\nonly: a/d:1\n"})
    env = project.env | {"PATH": f"{os.path.dirname(PINBOT)}:{project.env['PATH']}", "TERM": "dumb"}
    ours, theirs = pty.openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    process = subprocess.Popen(command, cwd=project.root, env=env, start_new_session=True, **streams)

    def answer(keys):
        os.write(ours, keys.encode())
        shown = b""
        while not (found := re.search(rb"<<(.*)>>", shown)):
            assert select.select([ours], [], [], 60)[0], shown
            shown += os.read(ours, 4096)
        return found[1].decode()

    answer(f"""tell() {{ printf '<''<%s>''>\\n' "$*"; }}; {SETUP[shell]}; tell\n""")
    yield lambda line: answer(f"{line}\t\x01tell \n")  # Ctrl-A goes to the line's start
    process.kill()
    process.wait()
    os.close(ours)
    os.close(theirs)


def test_completes_commands_flags_pins_revisions_and_files(press_tab):
    completed = [press_tab(f"pinbot {typed}") for typed, _ in TYPED]

    assert completed == [f"pinbot {typed}{added}".strip() for typed, added in TYPED]
