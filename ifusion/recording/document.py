"""What the recorder knows of a page in a tab."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from ifusion.recording.event_buffer import EventBuffer
from ifusion.recording.privacy import RecordablePage
from ifusion.signals.declarations import EVENT_TYPES


@dataclass(eq=False)
class Document:
    """It stays in memory, and reaches the store only if it is read while recording is on."""

    how: str
    committed: float
    source: int | None
    page: RecordablePage | None
    withheld: bool  # it was opened while paused or excluded
    title: str = ""  # as it may be stored
    real_title: str = field(default="", repr=False)
    states: dict[str, Mapping[str, Any]] = field(default_factory=dict)  # by kind, then by its `state_of`
    on_entry: list[Callable[[], None]] = field(default_factory=list)
    buffer: EventBuffer | None = None  # where it has been entered, with its number and the states entered
    number: int = 0
    lists_results: bool = False  # of a search
    entered: dict[str, Mapping[str, Any]] = field(default_factory=dict)

    def set_state(self, kind: str, details: Mapping[str, Any]) -> None:
        self.states[" ".join([kind, *(str(details[name]) for name in EVENT_TYPES[kind].state_of)])] = details

    def enter_states(self, buffer: EventBuffer) -> None:
        """Those that have changed."""
        for key, details in self.states.items():
            if self.entered.get(key) != details:
                self.entered[key] = details
                buffer.add(EVENT_TYPES[key.partition(" ")[0]].kind, self.number, **details)
