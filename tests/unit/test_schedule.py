"""Steps that depend on each other, and take turns."""

import threading
from concurrent.futures import CancelledError

import pytest

from pinbot.util.schedule import Schedule

WAIT = 30  # seconds, which only a failing test spends


def test_with_one_job_the_first_added_of_the_ready_steps_goes_next_and_nothing_overlaps():
    schedule, log = Schedule(1), []

    def add(name, after=()):
        schedule.add(name, lambda turn: log.extend([name, threading.get_ident()]), after)

    for image in "ab":
        add(f"check {image}", after=[f"build {image}"])
    for image in "ab":
        add(f"build {image}")
    schedule.run()

    assert log[::2] == ["build a", "check a", "build b", "check b"]
    assert len(set(log[1::2])) == 1


def test_as_many_steps_as_jobs_have_a_turn_at_once():
    schedule, pairs, working, seen = Schedule(2), threading.Barrier(2), set(), []

    def step(turn):
        turn.take()
        turn.take()
        working.add(turn)
        pairs.wait(WAIT)
        seen.append(len(working))
        pairs.wait(WAIT)
        working.remove(turn)

    for number in range(20):
        schedule.add(number, step)
    schedule.run()

    assert seen == [2] * 20


def test_a_step_that_ends_its_turn_lets_another_work_while_it_goes_on():
    schedule, uploading = Schedule(2), threading.Barrier(4)

    def step(turn):
        turn.take()
        turn.end()
        uploading.wait(WAIT)

    for number in range(4):
        schedule.add(number, step)
    schedule.run()

    assert not uploading.broken


def test_an_exception_ends_it_and_those_that_wait_for_a_turn_never_start():
    schedule, both_taken = Schedule(2), threading.Barrier(3)
    over, cancelled = threading.Event(), threading.Event()

    def busy(turn):
        turn.take()
        both_taken.wait(WAIT)
        over.wait(WAIT)

    def failing(turn):
        turn.take()
        both_taken.wait(WAIT)
        raise ZeroDivisionError

    def waiting(turn):
        both_taken.wait(WAIT)
        try:
            turn.take()
        except CancelledError:
            cancelled.set()

    for step in (busy, failing, waiting):
        schedule.add(step, step)
    with pytest.raises(ZeroDivisionError):
        schedule.run()
    over.set()

    assert cancelled.wait(WAIT)
