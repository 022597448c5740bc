"""Bounds on a time that the program measures, from the test's own clock."""

import time
from contextlib import contextmanager

TICK = 0.5  # seconds; the program reads its clock this often


class Stopwatch:
    """The program starts or stops somewhere between an action and its visible effect, so each block holds both.

    The bounds are close on a quiet machine, and widen by just as much as a busy one is late.
    """

    def __init__(self):
        self.least = self.most = 0.0

    @contextmanager
    def starting(self):
        self._earliest = time.monotonic()
        yield
        self._latest = time.monotonic()

    @contextmanager
    def stopping(self):
        self.least += time.monotonic() - self._latest
        yield
        self.most += time.monotonic() - self._earliest

    def check(self, seconds, may_lose=TICK):
        assert self.least - may_lose <= seconds <= self.most + TICK, f"{seconds} s, not {self.least} to {self.most}"
