"""Every error that pinbot reports, with its exit code."""

from collections.abc import Iterable

_NEAR = 0.8  # by difflib's ratio, under which 'prune' is 0.75 like 'run'
_LONGEST_WORD = 200
_MOST_GUESSES = 3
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
    """Return help for a misspelt word: the known one that was surely meant, or else the choices."""
    choices = sorted(known)
    if not choices:
        return "none is defined"
    # 'cpu' is no nearer to 'ci_cpu' than to 'ci_gpu', but it is a part of only the first.
    wholes = [choice for choice in choices if _is_part(word, choice)]
    likely = _nearest(word, wholes) or wholes or _nearest(word, choices)
    if 1 <= len(likely) <= _MOST_GUESSES:
        guesses = " or ".join(f"'{choice}'" for choice in likely)
        return f"did you mean {guesses}?"
    listed = likely or choices
    more = ", ..." if len(listed) > _MOST_CHOICES else ""
    return f"choose from: {', '.join(listed[:_MOST_CHOICES])}{more}"


def _is_part(word: str, choice: str) -> bool:
    """Whether the word starts the choice or one of its words, and is long enough to tell."""
    if len(word.lstrip("-")) < 3 or word not in choice:
        return False
    before = choice.partition(word)[0]
    return not before[-1:].isalnum()


def _nearest(word: str, choices: list[str]) -> list[str]:
    """Return the choices most like the word, if it could be a slip for them."""
    likeness = {choice: _likeness(word.lower().lstrip("-"), choice.lower().lstrip("-")) for choice in choices}
    best = max([_NEAR, *likeness.values()])
    return [choice for choice in choices if likeness[choice] == best]


def _likeness(word: str, choice: str) -> float:
    """Return how alike two words are, from 0 to 1."""
    from difflib import SequenceMatcher

    matcher = SequenceMatcher(None, choice, word[:_LONGEST_WORD])
    if matcher.real_quick_ratio() < _NEAR:  # by their lengths alone
        return 0
    # In a short word, one wrong letter or two swapped ones would weigh too much.
    wrong = [pair for pair in zip(word, choice, strict=False) if pair[0] != pair[1]]
    is_swap = len(wrong) == 2 and wrong[0] == wrong[1][::-1]
    is_slip = len(word) == len(choice) > 2 and (len(wrong) == 1 or is_swap)
    return max(matcher.ratio(), _NEAR if is_slip else 0)
