"""Every error that pinbot reports, with its exit code."""

from collections.abc import Iterable

_NEAR = 0.75  # by difflib's ratio: one slip in four letters
_MOST_CHOICES = 20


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

    def to_json(self) -> dict[str, str]:
        return {"message": self.message, "help": self.help}


class Refusal(PinbotError):
    """The answer is no: a build or check failed, or something may not be done."""

    exit_code = 1


class UsageError(PinbotError):
    """The command line, the INI or a file that it names is wrong."""

    exit_code = 2


class UnsetArgument(UsageError):
    """A recipe's `args` read a variable that is not set."""

    def __init__(self, error: UsageError, variable: str) -> None:
        super().__init__(error.message, error.help, error.place)
        self.variable = variable


class ServiceError(PinbotError):
    """An outside service failed, so the answer is unknown."""

    exit_code = 3


class Bug(PinbotError):
    """pinbot itself failed, so the answer is unknown."""

    exit_code = 3


def suggest(word: str, known: Iterable[str]) -> str:
    """Return help for a misspelt word: the nearest known one, or else the choices."""
    from difflib import get_close_matches

    choices = sorted(known)
    if not choices:
        return "none is defined"
    # 'ci_gpu' is nearest to 'ci_cpu', but more likely stands for 'ci_gpu_cu124'.
    choices = [choice for choice in choices if word in choice] or choices
    if nearest := get_close_matches(word, choices, n=1, cutoff=_NEAR):
        return f"did you mean '{nearest[0]}'?"
    more = ", ..." if len(choices) > _MOST_CHOICES else ""
    return f"choose from: {', '.join(choices[:_MOST_CHOICES])}{more}"
