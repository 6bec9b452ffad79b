"""Keeps to the rate that a host allows those who have not logged in."""

from __future__ import annotations

import threading
import time

_INTERVAL = 1.1  # public ECR allows one such request a second


class Pace:
    """Requests go side by side until the host says that they are too many, and from then on in turn."""

    def __init__(self) -> None:
        self._turn = threading.Lock()
        self._is_slow = False

    def slow_down(self) -> None:
        self._is_slow = True

    def wait(self) -> None:
        if self._is_slow:
            with self._turn:
                time.sleep(_INTERVAL)
