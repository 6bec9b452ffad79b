"""Work that threads share."""

import threading
import time

import pytest

from pinbot.util.parallel import once_method, once_property, parallel_map, run_both


def test_threads_that_ask_together_share_one_computation():
    together = threading.Barrier(8)

    class Slow:
        @once_property
        def value(self):
            time.sleep(0.05)  # without a lock, the others come in meanwhile
            return object()

    def ask(slow):
        together.wait(10)
        return slow.value

    assert len(set(parallel_map(ask, [Slow()] * 8))) == 1


def test_one_instance_does_not_wait_for_another():
    inside = threading.Barrier(2)

    class Meeting:
        @once_property
        def place(self):
            return inside.wait(10)

    assert set(run_both(lambda: Meeting().place, lambda: Meeting().place)) == {0, 1}


def test_a_failure_is_not_kept():
    divisors = [0, 2]

    class Flaky:
        @once_property
        def value(self):
            return 1 / divisors.pop(0)

    flaky = Flaky()
    with pytest.raises(ZeroDivisionError):
        _ = flaky.value
    assert flaky.value == flaky.value == 0.5


def test_a_method_runs_once_for_each_instance_and_its_arguments():
    calls = []

    class Reader:
        @once_method
        def read(self, name):
            time.sleep(0.01)  # without a lock, the others come in meanwhile
            calls.append(name)
            return name.upper()

    for reader in (Reader(), Reader()):
        assert parallel_map(reader.read, "abab") == list("ABAB")
    assert sorted(calls) == list("aabb")
