"""Finds a `run` script in which a command can fail unnoticed."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Sequence

_SHELLS = {"sh", "bash", "dash", "ash", "ksh", "zsh"}
_ERREXIT = re.compile(r"-[a-zA-Z]*e[a-zA-Z]*|errexit")
# Escaped newlines, other escapes, quotes and comments. An unclosed quote runs to the end.
_NOT_SYNTAX = re.compile(r"""\\.|'[^']*'?|"(?:[^"\\]|\\.)*"?|(?<!\S)#[^\n]*""", re.DOTALL)
_HEREDOC = re.compile(r"""(?<!<)<<-?[ \t]*["']?([A-Za-z_]\w*)""")
_CONTINUES = "&&", "||", "|", "(", "{"
_ENDS_IN_FILTER = re.compile(r"(?<!\|)\|&?[ \t]*+(?:tee|tail|head|cat)\b[^|)`]*+$")
_LOOKS_AFTER_ITSELF = re.compile(r"\|\|\s*(?:exit|true|:)(?:\s|;|$)|^(?:export\s+)?\w+=[^\s`(]*$")


def hides_failures(shell: Sequence[str], script: str) -> bool:
    """Whether the shell goes on to a later line after one has failed, so that only the last one counts."""
    if not _is_shell(shell) or _sets_errexit(shell):
        return False
    for line in _lines(script)[:-1]:
        words = line.replace(";", " ").split()
        if words[:1] == ["set"]:
            if _sets_errexit(words):
                return False
        elif not line.endswith(_CONTINUES) and not _LOOKS_AFTER_ITSELF.search(line):
            return True
    return False


def pipes_away_failures(shell: Sequence[str], script: str) -> bool:
    """Whether a command's output goes to a filter that always succeeds, as in `pytest | tee log`."""
    if not _is_shell(shell) or "pipefail" in shell or "pipefail" in script or "PIPESTATUS" in script:
        return False
    return any(_ENDS_IN_FILTER.search(line) for line in _lines(script))


def _is_shell(command: Sequence[str]) -> bool:
    return any(posixpath.basename(word) in _SHELLS for word in command)


def _sets_errexit(words: Sequence[str]) -> bool:
    return any(_ERREXIT.fullmatch(word[:20]) for word in words)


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
    bare = _NOT_SYNTAX.sub(lambda match: "" if match[0].startswith("#") else "_", "\n".join(kept))
    return [line.strip() for line in bare.splitlines() if line.strip()]
