"""Runs waiting-bound work side by side, and shared work once."""

import threading
from collections.abc import Callable, Hashable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import wraps
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar

T = TypeVar("T")
R = TypeVar("R")
P = ParamSpec("P")

LOOKUPS = 64


def parallel_map(function: Callable[[T], R], items: Iterable[T], jobs: int = LOOKUPS) -> list[R]:
    """Call a function on the items in threads, and return the results in order. An interrupt does not wait for them."""
    items = list(items)
    if len(items) < 2:
        return [function(item) for item in items]
    pool = ThreadPoolExecutor(jobs)
    try:
        return list(pool.map(function, items))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def run_both(first: Callable[[], T], second: Callable[[], R]) -> tuple[T, R]:
    """Call two functions side by side, and return their results."""
    results: list[Any] = parallel_map(lambda task: task(), (first, second))
    return results[0], results[1]


def run_all(*tasks: Callable[[], object]) -> None:
    """Call the functions side by side."""
    parallel_map(lambda task: task(), tasks)


class Once(Generic[R]):
    """Results by key. Threads that ask for the same key share one call, and its exception."""

    def __init__(self, *, keeps_failures: bool = True) -> None:
        """With `keeps_failures`, a failed call's error is raised for later askers too; without, they call again."""
        self._keeps_failures = keeps_failures
        self._results: dict[Hashable, Future[R]] = {}
        self._lock = threading.Lock()

    def get(self, key: Hashable, compute: Callable[[], R]) -> R:
        mine: Future[R] = Future()
        with self._lock:
            result = self._results.setdefault(key, mine)
        if result is mine:
            try:
                mine.set_result(compute())
            except BaseException as error:
                if not self._keeps_failures:
                    with self._lock:
                        del self._results[key]
                mine.set_exception(error)
        return result.result()

    def forget(self, key: Hashable, stale: R) -> None:
        """Drop a key's result if it is still `stale`, so that the next `get` computes it anew."""
        with self._lock:
            known = self._results.get(key)
            if known and known.done() and not known.exception() and known.result() is stale:
                del self._results[key]


def once_method(method: Callable[Concatenate[T, P], R]) -> Callable[Concatenate[T, P], R]:
    """Keep a method's results in a `Once` of its instance, by their arguments."""

    @wraps(method)
    def shared(instance: T, /, *args: P.args, **kwargs: P.kwargs) -> R:
        results: Once[R] = vars(instance).setdefault(f"_{method.__name__}_results", Once())
        return results.get((args, *kwargs.items()), lambda: method(instance, *args, **kwargs))

    return shared


class once_property(Generic[R]):
    """A `cached_property` that threads share: one computes it while the others wait.

    The standard one has had no lock since Python 3.12. As there, the value is kept in the instance,
    where it hides this descriptor from then on, and a failure is not kept.
    """

    def __init__(self, compute: Callable[[Any], R]) -> None:
        self._compute = compute
        self._name = compute.__name__
        self.__doc__ = compute.__doc__

    def __get__(self, instance: Any, _owner: type) -> R:
        attributes = vars(instance)
        # A lock for each instance and property. `setdefault` is atomic, so all get the same one.
        lock = attributes.setdefault(f"_{self._name}_lock", threading.RLock())
        with lock:
            if self._name not in attributes:
                attributes[self._name] = self._compute(instance)
        value: R = attributes[self._name]
        return value
