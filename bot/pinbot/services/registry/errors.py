"""How a registry fails, and which failures are tried again."""

from collections.abc import Callable
from typing import TypeVar

from pinbot.errors import ServiceError
from pinbot.util.retry import LONGEST_PAUSE, retry

R = TypeVar("R")

_PAUSES = (0.25, 1, 2, 4)  # seconds before each retry, unless the server names its own


class RegistryError(ServiceError):
    def __init__(self, message: str, help: str, status: int = 0) -> None:
        super().__init__(message, help)
        self.status = status


class Denied(RegistryError):
    """401 or 403. Some registries say the same of a repository that does not exist yet."""


class Transient(RegistryError):
    """A failure that a retry can help with."""

    def __init__(self, message: str, status: int = 0, pause: float | None = None) -> None:
        remedy = "log in, or wait for the limit to reset" if status == 429 else "check the registry"
        super().__init__(message, f"{remedy}; a rerun goes on where this run stopped", status)
        self.pause = pause  # the seconds that the server asks for


class Outage(RegistryError):
    """Retries did not help. It is not Transient, so that an outer retry does not multiply the tries."""


class Corrupt(RegistryError):
    """What the registry sent does not match its digest."""

    def __init__(self, repository: str, digest: str) -> None:
        super().__init__(f"{repository} sent content that does not match {digest}", "check the registry and any proxy")


class TooLarge(RegistryError):
    def __init__(self, excess: str, help: str = "check that the reference names an image") -> None:
        super().__init__(f"{excess}, which is pinbot's limit", help)


class NoTls(RegistryError):
    """The host answered TLS with plain HTTP."""


def retrying(attempt: Callable[[], R]) -> R:
    """Call `attempt` again while it raises Transient, a few times at most, and then raise Outage."""
    try:
        return retry(attempt, Transient, _PAUSES, asked_pause=lambda error: error.pause)
    except Transient as error:
        message = error.message
        if error.pause and error.pause > LONGEST_PAUSE:
            message += f", and asks for a pause of {error.pause:.0f}s"
        raise Outage(message, error.help, error.status) from None
