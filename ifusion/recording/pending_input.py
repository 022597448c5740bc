"""Gathers the person's input into at most one event a second."""

from ifusion.recording.event_buffer import EventBuffer
from ifusion.signals.events import Kind

INPUT_EVERY = 1.0


class PendingInput:
    def __init__(self) -> None:
        self._entered = float("-inf")
        self._latest: float | None = None  # in the session's seconds
        self._mouse = 0.0

    def add(self, seconds: float, mouse: float) -> None:
        self._latest = seconds
        self._mouse += mouse

    def is_due(self, now: float) -> bool:
        return now - self._entered >= INPUT_EVERY

    def enter(self, buffer: EventBuffer, document: int, now: float) -> None:
        if self._latest is not None:
            mouse = {"mouse": round(self._mouse, 3)} if self._mouse else {}
            buffer.add(Kind.INPUT, document, self._latest, **mouse)
            self._entered, self._latest, self._mouse = now, None, 0.0
