"""Counts the round trips that a command waits for, whatever else the machine is doing.

The servers hold every request until nothing can go on without an answer, and then answer them all.
That is one round trip, as on a network so slow that computing takes no time.
"""

import contextlib
import os
import threading
from pathlib import Path

_POLL = 0.01


class Lockstep:
    def __init__(self, *servers):
        self.rounds = []  # how many requests each had
        self._servers = servers
        self._held = []
        self._is_over = threading.Event()
        self._watcher = threading.Thread(target=self._watch)

    def __enter__(self):
        for server in self._servers:
            server.wait = self._hold
        self._watcher.start()
        return self

    def __exit__(self, *_):
        for server in self._servers:
            del server.wait
        self._is_over.set()
        self._watcher.join()

    def _hold(self):
        released = threading.Event()
        self._held.append(released)
        released.wait()

    def _watch(self):
        before = None
        while not self._is_over.wait(_POLL):
            now = _sleepers() if self._held else None
            # A thread that woke between the two looks has been switched once more.
            if now and now == before:
                held, self._held = self._held, []
                self.rounds.append(len(held))
                for released in held:
                    released.set()
                now = None
            before = now


def _sleepers():
    """The context switches of each other thread of this process and its descendants. None unless all sleep.

    A thread that only waits for a busy processor does not sleep.
    """
    switches = {}
    for process in _family():
        for thread in process.glob("task/*"):
            if thread.name == str(threading.get_native_id()):
                continue
            try:
                status = (thread / "status").read_text()
            except OSError:  # it has just ended
                return None
            if "State:\tS" not in status and "State:\tZ" not in status:
                return None
            switches[thread.name] = [line for line in status.splitlines() if "ctxt_switches" in line]
    return switches


def _family():
    parents = {}
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):
            parents[stat.parent.name] = stat.read_text().rpartition(")")[2].split()[1]
    family = [str(os.getpid())]
    for member in family:
        family += [child for child, parent in parents.items() if parent == member]
    return [Path("/proc", member) for member in family]
