"""The one way in which pinbot tries again what a service failed to do."""

from __future__ import annotations

import random
import time
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, TypeVar

from pinbot.errors import ServiceError

if TYPE_CHECKING:
    from tenacity import RetryCallState
    from tenacity.stop import stop_base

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
    deadline: float | None = None,
    notify: Callable[[E], None] = lambda _: None,
) -> R:
    """Call `attempt`, which must be safe to repeat, until it works or its error has to be raised.

    An error of the type `on` is retried if that `can_help`, once after each of the `pauses`.
    These are cut by up to a quarter, so that threads do not all come back at once. A pause that
    the service asked for takes their place. With a `deadline`, in `time.monotonic()`, the last
    pause is repeated for as long as it ends in time. `notify` is called before each pause.
    """
    import tenacity  # here, since offline commands import the services too

    def error_of(state: RetryCallState) -> E:
        error = state.outcome and state.outcome.exception()
        assert isinstance(error, on)
        return error

    def pause(state: RetryCallState) -> float:
        asked = asked_pause(error_of(state))
        if asked is not None:
            return asked
        planned = pauses[min(state.attempt_number, len(pauses)) - 1]
        return planned * random.uniform(0.75, 1)

    def is_worth_retrying(error: BaseException) -> bool:
        if not isinstance(error, on) or not can_help(error):
            return False
        return (asked_pause(error) or 0) <= LONGEST_PAUSE

    stop: stop_base = tenacity.stop_after_attempt(len(pauses) + 1)
    if deadline is not None:
        stop = tenacity.stop_before_delay(deadline - time.monotonic())
    retrying = tenacity.Retrying(
        retry=tenacity.retry_if_exception(is_worth_retrying),
        wait=pause,
        stop=stop,
        before_sleep=lambda state: notify(error_of(state)),
        reraise=True,
    )
    return retrying(attempt)
