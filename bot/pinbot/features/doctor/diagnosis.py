"""The result of trying one thing that a bump needs."""

from collections.abc import Callable
from typing import NamedTuple

from pinbot.errors import PinbotError
from pinbot.services.github.api import GitHubError
from pinbot.services.registry.errors import Outage

OK = "ok"
WARNING = "warning"  # a bump can finish, but perhaps not here, or not with all that was asked for
FAILED = "failed"
UNKNOWN = "unknown"


class Diagnosis(NamedTuple):
    state: str
    subject: str
    message: str
    help: str = ""
    is_unanswered: bool = False  # it is unknown because a service was down, and not because it does not tell


def diagnose(
    subject: str, attempt: Callable[[], str | Diagnosis | None], otherwise: str = FAILED, *, success: str = ""
) -> Diagnosis:
    """Call `attempt`. It is OK with the text that it returns, or else `success`; an error has the state `otherwise`."""
    try:
        result = attempt()
    except PinbotError as error:
        return from_error(subject, error, otherwise)
    return result if isinstance(result, Diagnosis) else Diagnosis(OK, subject, result or success)


def from_error(subject: str, error: PinbotError, state: str = FAILED) -> Diagnosis:
    """Return an error as a diagnosis with that state, or as unknown if a service was down."""
    if isinstance(error, Outage) or (isinstance(error, GitHubError) and error.is_outage):
        return Diagnosis(UNKNOWN, subject, str(error), error.help, is_unanswered=True)
    return Diagnosis(state, subject, str(error), error.help)


def not_tried(subject: str, obstacle: Diagnosis) -> Diagnosis:
    return Diagnosis(UNKNOWN, subject, f"not tried, because of '{obstacle.subject}'")
