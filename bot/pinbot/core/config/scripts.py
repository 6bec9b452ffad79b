"""Finds a `run` script in which a command can fail, or never run, unnoticed."""

from __future__ import annotations

import itertools
import posixpath
import re
from collections.abc import Sequence

_SHELLS = {"sh", "bash", "dash", "ash", "ksh", "zsh"}
_ERREXIT = re.compile(r"-[a-zA-Z]*e[a-zA-Z]*|errexit")
# Escaped newlines, other escapes, quotes and comments. An unclosed quote runs to the end.
_NOT_SYNTAX = re.compile(r"""\\.|'[^']*'?|"(?:[^"\\]|\\.)*"?|(?<!\S)#[^\n]*""", re.DOTALL)
_TELLING = re.compile(r"\$\?|PINBOT_OUT")  # what still matters inside quotes
_HEREDOC = re.compile(r"""(?<!<)<<-?[ \t]*["']?([A-Za-z_]\w*)""")
_CONTINUES = "&&", "||", "|", "(", "{"
_COMPOUND = re.compile(r"\b(?:then|do|case)\b|(?<!\$)[({]")
_ENDS_IN_FILTER = re.compile(r"(?<!\|)\|&?[ \t]*+(?:tee|tail|head|cat)\b[^|)`]*+$")
_LOOKS_AFTER_ITSELF = re.compile(r"\|\|\s*(?:exit|true|:)(?:\s|;|$)|^(?:export\s+)?\w+=[^\s`(]*$")
_PREPARES = re.compile(r"(?:mkdir|cd|export|rm|echo)\s|\w+=\S*$")
_FAIL_FAST = "--exitfirst", "--maxfail", "--bail", "-failfast", "--gtest_fail_fast", "--stop-on-failure", "--abort"
_PYTEST_X = re.compile(r"-[lqsv]*x[lqsv]*")


def hides_failures(shell: Sequence[str], script: str) -> bool:
    """Whether the shell goes on to a later command after one has failed, so that only the last one counts."""
    if not _is_shell(shell) or _sets_errexit(shell):
        return False
    for statement, following in itertools.pairwise(_statements(script)):
        words = statement.replace(";", " ").split()
        if words[:1] == ["set"]:
            if _sets_errexit(words):
                return False
        elif "$?" in following and not following.startswith("echo"):
            return False  # from here on, the script sees to its own exit code
        elif not statement.endswith(_CONTINUES) and not _LOOKS_AFTER_ITSELF.search(statement):
            return True
    return False


def pipes_away_failures(shell: Sequence[str], script: str) -> bool:
    """Whether a command's output goes to a filter that always succeeds, as in `pytest | tee log`."""
    if not _is_shell(shell) or "pipefail" in shell or "pipefail" in script or "PIPESTATUS" in script:
        return False
    return any(_ENDS_IN_FILTER.search(line) for line in _lines(script))


def stops_after_failed_tests(shell: Sequence[str], script: str) -> bool:
    """Whether the command that writes the report has another after it, which runs only if it succeeds."""
    if not _is_shell(shell):
        return False
    statements = _statements(script)
    errexit = _sets_errexit(shell) or any(
        each.startswith("set ") and _sets_errexit(each.split()) for each in statements
    )
    for number, statement in enumerate(statements, 1):
        commands = [command.strip() for command in statement.split("&&")]
        reports = ["PINBOT_OUT" in command and not _PREPARES.match(command) for command in commands]
        if any(reports[:-1]):
            return True
        if reports[-1] and errexit and number < len(statements) and "||" not in commands[-1]:
            return True
    return False


def fail_fast_flag(script: str) -> str | None:
    """The flag that ends a test runner at its first failures."""
    for statement in _statements(script):
        is_pytest = False
        for word in statement.split():
            is_pytest = word.endswith("pytest") or (is_pytest and word not in ("&&", "||", "|"))
            if word.partition("=")[0] in _FAIL_FAST or (is_pytest and _PYTEST_X.fullmatch(word)):
                return word
    return None


def _is_shell(command: Sequence[str]) -> bool:
    return any(posixpath.basename(word) in _SHELLS for word in command)


def _sets_errexit(words: Sequence[str]) -> bool:
    return any(_ERREXIT.fullmatch(word[:20]) for word in words)


def _statements(script: str) -> list[str]:
    """Its lines, split at each `;` unless they hold a loop, a condition or a group."""
    parts = [part for line in _lines(script) for part in ([line] if _COMPOUND.search(line) else line.split(";"))]
    return [part.strip() for part in parts if part.strip()]


def _lines(script: str) -> list[str]:
    """Those that hold commands, less their here-documents, quoted text and comments."""
    kept, delimiter = [], ""
    for line in script.splitlines():
        if delimiter:
            delimiter = "" if line.strip() == delimiter else delimiter
            continue
        kept.append(line)
        if heredoc := _HEREDOC.search(line):
            delimiter = heredoc[1]
    bare = _NOT_SYNTAX.sub(_blanked, "\n".join(kept))
    return [line.strip() for line in bare.splitlines() if line.strip()]


def _blanked(match: re.Match[str]) -> str:
    if match[0].startswith("#"):
        return ""
    return " " if match[0] == "\\\n" else "_" + "".join(_TELLING.findall(match[0]))
