"""Follows a page of the manual as it is written, with loopback for its addresses."""

import configparser
import os
import re
import shlex
import subprocess
from pathlib import Path

from support.project import INI

DOCS = Path(__file__).parents[2] / "docs"
_BLOCK = re.compile(r"^(?:`(\S+)`:\n\n)?```(\w*)\n(.*?)^```", re.M | re.S)
# What differs from run to run: stamps, digests, commits, dates, ages and times, and a pull request's address.
_VARYING = re.compile(r"\d{8}-\d{6}|[0-9a-f]{9,}|\d{4}-\d\d-\d\d|\b\d+[smhd]\b|https?://\S+(?=/pull/)")


class Reader:
    """A code block is a file if a line such as "`test.sh`:" leads it, else keys for the INI, or a console.

    In a console, a command must exit with 0, or with 1 if it ends in `# fails`. It must print each line that is shown
    under it, where `...` stands for any text. With pytest's `-s`, all that it said is printed, for updating the page.
    """

    def __init__(self, project, page, addresses=None):
        self._project = project
        self._addresses = {"ghcr.io/acme": project.registry, **(addresses or {})}
        text = (DOCS / page).read_text()
        self._blocks = _BLOCK.findall(text)
        assert not commands_outside_consoles(text)
        # The reader's own pushes need no login here.
        project.git("remote", "set-url", "--push", "origin", str(project.github.bare))
        project.git("config", "branch.main.remote", "origin")
        project.git("config", "branch.main.merge", "refs/heads/main")

    def follow(self, blocks=1):
        """Follows the next code blocks, and returns the standard output of their last command."""
        output = None
        for _ in range(blocks):
            path, language, text = self._blocks.pop(0)
            if path:
                self._project.write({path: self._on_loopback(text)})
            elif language == "ini":
                self._set_keys(self._on_loopback(text))
            else:
                assert language == "console" and text.startswith("$ "), f"this block would not be run:\n{text}"
                for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", text, re.M):
                    output = self._run(command, shown)
        return output

    def finish(self):
        return self.follow(len(self._blocks))

    @property
    def is_done(self):
        return not self._blocks

    def _set_keys(self, text):
        ini = configparser.RawConfigParser(delimiters=":")
        ini.read_string(self._project.read())
        ini.read_string(text)
        with (self._project.root / INI).open("w") as file:
            ini.write(file)

    def _run(self, command, shown):
        line, project = self._on_loopback(command), self._project
        program, *args = shlex.split(line, comments=True)
        if program == "pinbot" and not re.search(r"[&|;<>$]", line):  # a fork is much cheaper than a new Python
            result = project.pinbot(*args, code=None)
            code, out, err = result.code, result.out, result.err
        else:
            env = project.env | {"PATH": f"{Path(project.command).parent}:{os.environ['PATH']}"}
            options = {"cwd": project.root, "env": env, "stdin": subprocess.DEVNULL, "capture_output": True}
            done = subprocess.run(["bash", "-c", line], text=True, **options)
            code, out, err = done.returncode, done.stdout, done.stderr
        said = err + out
        for theirs, ours in reversed(self._addresses.items()):
            said = said.replace(ours, theirs)
        print(f"$ {command}\n{said}", end="")

        assert code == (1 if command.endswith("# fails") else 0), said
        printed = [_steady(each) for each in said.splitlines()]
        for wanted in filter(None, shown.splitlines()):
            pattern = ".*".join(re.escape(part.strip()) for part in _steady(wanted).split("..."))
            assert any(re.fullmatch(pattern, each) for each in printed), f"`{command}` did not print: {wanted}\n{said}"
        return out.strip()

    def _on_loopback(self, text):
        for theirs, ours in self._addresses.items():
            text = text.replace(theirs, ours)
        return text


def commands_outside_consoles(text):
    """The commands in a page's sentences and indented blocks that none of its consoles has."""
    typed = re.findall(r"^\$ (.*)", text, re.M)
    named = re.findall(r"(?m)(?:`|^ {4})((?:pinbot|git|docker|pipx?) [^`\n]*)", _BLOCK.sub("", text))
    return [command for command in named if not any(command in line for line in typed)]


def _steady(line):
    return " ".join(_VARYING.sub("#", line).split())
