"""Gives inputs to a target, and keeps those that crash it, hang it or take far more than linear time."""

import random
import signal
import time
import traceback

from pinbot.errors import PinbotError

from .mutations import mutate, stretcher

HANG_SECONDS = 5  # of CPU time, as all times here are, so that a busy machine finds nothing more
STRETCH_EVERY = 100  # runs
SMALL, LARGE = 4_000, 32_000  # bytes
# Linear work takes 8 times as long on the large input, and quadratic work 64 times.
WORST_RATIO = 24
NOTICEABLE_SECONDS = 0.05
CORPUS_SIZE = 500


class Hang(BaseException):
    pass


class Fuzzer:
    def __init__(self, target, seed, *, timed=True):
        """Unless it is `timed`, it looks only for crashes, and its result depends on nothing but the seed."""
        self.runs = 0
        self.findings = {}  # for each kind of fault, the shortest input that shows it
        self._target = target
        self._timed = timed
        self._rng = random.Random(seed)
        self._corpus = list(target.SEEDS)
        if timed:
            signal.signal(signal.SIGVTALRM, _raise_hang)

    def step(self):
        """Try a mutation. Those that the parser accepts are mutated further."""
        source = self._rng.choice([self._target.SEEDS, self._corpus])
        data = mutate(self._rng.choice(source), self._target, self._rng)
        if self.try_input(data):
            self._corpus = [*self._corpus[-CORPUS_SIZE:], data]

    def try_input(self, data):
        self.runs += 1
        if self._timed and self.runs % STRETCH_EVERY == 0:
            self._try_growth(stretcher(data, self._target, self._rng))
        return self._is_accepted(data)

    def _try_growth(self, stretched):
        small, large = stretched(SMALL), stretched(LARGE)

        def is_steep():
            seconds = self._seconds(large)
            return seconds > NOTICEABLE_SECONDS and seconds > WORST_RATIO * self._seconds(small)

        if is_steep() and is_steep():  # once may be the garbage collector
            self._note("far more than linear time", large)

    def _seconds(self, data):
        start = time.process_time()
        self._is_accepted(data)
        return time.process_time() - start

    def _is_accepted(self, data):
        try:
            self._set_alarm(HANG_SECONDS)
            self._target.run(data)
        except PinbotError:
            return False
        except (Exception, Hang) as error:
            frame = traceback.extract_tb(error.__traceback__)[-2 if isinstance(error, Hang) else -1]
            self._note(f"{type(error).__name__} at {frame.filename}:{frame.lineno}", data)
            return False
        finally:
            self._set_alarm(0)
        return True

    def _set_alarm(self, seconds):
        if self._timed:
            signal.setitimer(signal.ITIMER_VIRTUAL, seconds)

    def _note(self, fault, data):
        self.findings[fault] = min(self.findings.get(fault, data), data, key=len)


def _raise_hang(_signal, _frame):
    raise Hang
