"""The one way in which pinbot tries again what a service failed to do."""

import random
from collections.abc import Callable, Sequence
from typing import TypeVar

from pinbot.errors import ServiceError

E = TypeVar("E", bound=ServiceError)
R = TypeVar("R")

LONGEST_PAUSE = 120  # a service that asks for more seconds than this is not waited for


def retry(
    attempt: Callable[[], R],
    on: type[E],
    pauses: Sequence[float],
    *,
    can_help: Callable[[E], bool] = lambda _: True,
    asked_pause: Callable[[E], float | None] = lambda _: None,
) -> R:
    """Call `attempt`, which must be safe to repeat, until it works or its error has to be raised.

    An error of the type `on` is retried if that `can_help`, once after each of the `pauses`.
    These are cut by up to a quarter, so that threads do not all come back at once. A pause that
    the service asked for takes their place.
    """
    import tenacity  # here, since offline commands import the services too

    def pause(state: tenacity.RetryCallState) -> float:
        error = state.outcome and state.outcome.exception()
        assert isinstance(error, on)
        if (asked := asked_pause(error)) is not None:
            return asked
        planned = pauses[min(state.attempt_number, len(pauses)) - 1]
        return planned * random.uniform(0.75, 1)

    def is_worth_retrying(error: BaseException) -> bool:
        if not isinstance(error, on) or not can_help(error):
            return False
        return (asked_pause(error) or 0) <= LONGEST_PAUSE

    retrying = tenacity.Retrying(
        retry=tenacity.retry_if_exception(is_worth_retrying),
        wait=pause,
        stop=tenacity.stop_after_attempt(len(pauses) + 1),
        reraise=True,
    )
    return retrying(attempt)
