"""A study file that is being edited, while it may also be changed by hand. What was changed by hand always stays."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ifusion.study.definition.editing import edit_study, is_tables, value_at, write_source
from ifusion.study.definition.loading import parse_toml, read_source
from ifusion.study.settings import Key


@dataclass(frozen=True)
class HandEdit:
    overruled: dict[Key, Any]  # what was not saved, since the same setting was changed or its table has gone


class Draft:
    """Its methods raise InputError while the file is not TOML or cannot be written, and keep what is pending."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.pending: dict[Key, Any] = {}  # None removes a key
        self.earlier: list[str] = []  # sources, for undoing
        self.later: list[str] = []
        self._last_saved: set[Key] = set()
        self._take(read_source(path))

    def _take(self, source: str) -> None:
        self.content = parse_toml(source, self.path)
        self.source = source

    def value(self, key: Key) -> Any:
        return self.pending[key] if key in self.pending else value_at(self.content, key)

    def read(self) -> HandEdit | None:
        """Take in what was changed by hand, if anything. Call it before each of the methods that write."""
        if (source := read_source(self.path)) == self.source:
            return None
        before, pending, overruled = self.content, self.pending, {}
        self._take(source)
        self.pending, self.earlier, self.later, self._last_saved = {}, [], [], set()
        for key, value in pending.items():
            place = _followed(key, before, self.content)
            if place and value_at(self.content, place) in (value_at(before, key), value):
                self.pending[place] = value
            else:
                overruled[key] = value
        return HandEdit(overruled)

    def save(self) -> None:
        if not self.pending:
            return
        edit_study(self.path, self.pending)
        if set(self.pending) != self._last_saved:  # typing on in one field is undone as one change
            self.earlier.append(self.source)
        self._last_saved, self.pending, self.later = set(self.pending), {}, []
        self._take(read_source(self.path))

    def change(self, change: Callable[[str], str]) -> None:
        before = self.source
        self._write(change(before))
        self.earlier.append(before)
        self.later = []

    def undo(self) -> None:
        self._go(self.earlier, self.later)

    def redo(self) -> None:
        self._go(self.later, self.earlier)

    def _go(self, towards: list[str], behind: list[str]) -> None:
        if towards:
            before = self.source
            self._write(towards[-1])
            towards.pop()
            behind.append(before)

    def _write(self, source: str) -> None:
        write_source(self.path, source)
        self._last_saved = set()
        self._take(source)


def _followed(key: Key, before: Any, after: Any) -> Key | None:
    """Where a setting is now, if the tables around it can still be told from their neighbours."""
    place: Key = ()
    for name in key:
        new = _index_now(name, before, after) if isinstance(name, int) else name
        if new is None:
            return None
        place, before, after = (*place, new), value_at(before, (name,)), value_at(after, (new,))
    return place


def _index_now(index: int, before: Any, after: Any) -> int | None:
    if before == after:
        return index
    if not is_tables(after):
        return None
    likenesses: tuple[Callable[[Any], object], ...] = (
        lambda each: each,
        lambda each: (each.get("type"), each.get("id")),
    )
    for likeness in likenesses:
        old, new = (
            [at for at, each in enumerate(side) if likeness(each) == likeness(before[index])]
            for side in (before, after)
        )
        if len(old) == len(new) == 1:
            return new[0]
    return None
