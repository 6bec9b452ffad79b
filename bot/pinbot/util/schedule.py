"""Runs steps that depend on each other, a few at a time."""

import heapq
import threading
from collections.abc import Callable, Hashable, Iterable
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, ThreadPoolExecutor, wait
from functools import partial
from graphlib import TopologicalSorter
from typing import NamedTuple

_STEPS_PER_JOB = 3  # one at work, while the others wait for a network or for their turn


class JobSlot(NamedTuple):
    """A step's right to do heavy work. Taking or ending it twice does nothing."""

    take: Callable[[], None]
    end: Callable[[], None]


class Schedule:
    """A step starts once those that it comes after have ended. Of those that could, the first added goes first.

    It does its heavy work in a `JobSlot`, of which there are `jobs` at once. With one job, nothing overlaps.
    """

    def __init__(self, jobs: int) -> None:
        self._slots = _Slots(jobs)
        self._most = 1 if jobs == 1 else jobs * _STEPS_PER_JOB
        self._steps: dict[Hashable, Callable[[JobSlot], object]] = {}
        self._order: TopologicalSorter[Hashable] = TopologicalSorter()

    def add(self, name: Hashable, step: Callable[[JobSlot], object], after: Iterable[Hashable] = ()) -> None:
        self._steps[name] = step
        self._order.add(name, *after)

    def run(self) -> None:
        """Run all steps. An interrupt, or a step's exception, does not wait for those that are running."""
        names = list(self._steps)
        ranks = {name: rank for rank, name in enumerate(names)}
        ready: list[int] = []
        running: dict[Future[None], Hashable] = {}
        self._order.prepare()
        pool = ThreadPoolExecutor(self._most)
        try:
            while self._order.is_active():
                for name in self._order.get_ready():
                    heapq.heappush(ready, ranks[name])
                while ready and len(running) < self._most:
                    rank = heapq.heappop(ready)
                    running[pool.submit(self._run_step, names[rank], rank)] = names[rank]
                for ended in wait(running, return_when=FIRST_COMPLETED).done:
                    ended.result()
                    self._order.done(running.pop(ended))
        finally:
            self._slots.close()
            pool.shutdown(wait=False, cancel_futures=True)

    def _run_step(self, name: Hashable, rank: int) -> None:
        turn = JobSlot(partial(self._slots.acquire, rank), partial(self._slots.release, rank))
        self._steps[name](turn)
        turn.end()  # not after an exception, which ends the schedule


class _Slots:
    """A semaphore that serves the lowest rank first."""

    def __init__(self, number: int) -> None:
        self._number = number
        self._holders: set[int] = set()
        self._waiting: set[int] = set()
        self._is_closed = False
        self._change = threading.Condition()

    def acquire(self, rank: int) -> None:
        def is_next() -> bool:
            return len(self._holders) < self._number and rank == min(self._waiting)

        with self._change:
            if rank in self._holders:
                return
            self._waiting.add(rank)
            self._change.wait_for(lambda: self._is_closed or is_next())
            if self._is_closed:
                raise CancelledError
            self._waiting.remove(rank)
            self._holders.add(rank)
            self._change.notify_all()

    def release(self, rank: int) -> None:
        with self._change:
            self._holders.discard(rank)
            self._change.notify_all()

    def close(self) -> None:
        with self._change:
            self._is_closed = True
            self._change.notify_all()
