"""Every error that pinbot reports, with its exit code."""

from __future__ import annotations

from collections.abc import Iterable


class Place:
    """A line of a file, for messages and annotations."""

    def __init__(self, file: str, line: int = 0) -> None:
        self.file = file
        self.line = line

    def __str__(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file


class PinbotError(Exception):
    """Says what is wrong, where, and what to do about it."""

    exit_code: int

    def __init__(self, message: str, help: str = "", place: Place | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.help = help
        self.place = place

    def __str__(self) -> str:
        return f"{self.place}: {self.message}" if self.place else self.message


class Refusal(PinbotError):
    """The answer is no: a build or check failed, or something may not be done."""

    exit_code = 1


class UsageError(PinbotError):
    """The command line, the INI or a file that it names is wrong."""

    exit_code = 2


class ServiceError(PinbotError):
    """An outside service failed, so the answer is unknown."""

    exit_code = 3


def suggest(word: str, known: Iterable[str]) -> str:
    """Help for a misspelt word: the nearest known one, or else what there is to choose from."""
    import difflib

    choices = sorted(known)
    holding = [choice for choice in choices if word in choice]  # 'cpu' is no nearer to 'ci_cpu' than to 'ci_gpu'
    if nearest := difflib.get_close_matches(word, holding, n=1) or difflib.get_close_matches(word, choices, n=1):
        return f"did you mean '{nearest[0]}'?"
    if not choices:
        return "none is defined"
    return f"choose from: {', '.join(choices[:20])}{', ...' if len(choices) > 20 else ''}"
