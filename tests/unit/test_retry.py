"""The retry policy, on a clock that only its own pauses move."""

import time

import pytest
import requests

from pinbot.errors import Refusal, ServiceError
from pinbot.services.registry.errors import RegistryError, Transient, retrying
from pinbot.services.registry.transport import Reply, TransientReply
from pinbot.util.retry import retry


@pytest.fixture
def slept(monkeypatch):
    pauses = []
    monkeypatch.setattr(time, "sleep", pauses.append)
    monkeypatch.setattr(time, "monotonic", lambda: 1000 + sum(pauses))
    return pauses


def busy_for(seconds):
    response = requests.Response()
    response.status_code, response.headers["Retry-After"] = 429, str(seconds)
    return TransientReply(Reply("GET", "http://127.0.0.1/v2/", response))


def failing(*errors):
    left = list(errors)

    def attempt():
        if left:
            raise left.pop(0)
        return "done"

    return attempt


def test_it_tries_once_after_each_pause_and_raises_the_last_error(slept):
    errors = [ServiceError(str(number)) for number in range(9)]

    with pytest.raises(ServiceError) as caught:
        retry(failing(*errors), ServiceError, (4, 40))

    assert caught.value is errors[2]
    first, second = slept
    assert 3 <= first <= 4 and 30 <= second <= 40


@pytest.mark.parametrize("error", [Refusal("no"), KeyboardInterrupt(), ServiceError("denied")], ids=repr)
def test_what_a_retry_cannot_help_is_raised_at_once(slept, error):
    with pytest.raises(type(error)):
        retry(failing(error), ServiceError, (1,), can_help=lambda error: error.message != "denied")

    assert slept == []


@pytest.mark.parametrize("asked", [0, 7, 120])
def test_a_pause_that_the_service_asks_for_is_kept_exactly(slept, asked):
    assert retrying(failing(busy_for(asked))) == "done"
    assert slept == [asked]


def test_it_does_not_wait_for_hours(slept):
    with pytest.raises(RegistryError, match="asks for a pause of 121s"):
        retrying(failing(busy_for(121)))

    assert slept == []


def test_nested_retries_do_not_multiply(slept):
    attempt = failing(*[Transient("busy")] * 99)

    with pytest.raises(RegistryError):
        retrying(lambda: retrying(attempt))

    assert len(slept) == 4
