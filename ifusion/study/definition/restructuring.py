"""Changes to a study's steps and conditions that touch several places in its source."""

import tomllib
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count
from typing import Any

from pydantic import BaseModel

from ifusion.study.definition.editing import cut, is_tables, moved, new_table, paste, renamed, value_at, with_values
from ifusion.study.definition.flow import GROUP, FlowSettings
from ifusion.study.definition.format1 import PROTOCOLS, Format1Settings, protocol_table
from ifusion.study.settings import STUDY_FORMAT, Key
from ifusion.study.steps.browse import Browse
from ifusion.study.steps.camera import CameraCheck
from ifusion.study.steps.questions import Questions
from ifusion.study.steps.rate import Rate

NAMING_KEYS = ("id", "name")  # of a table in a list, whose neighbours cannot have the same


def tables_at(content: Any, key: Key) -> list[dict[str, Any]]:
    return tables if is_tables(tables := value_at(content, key)) else []


def entries(table: Mapping[str, Any], key: Key = ()) -> Iterator[tuple[Key, dict[str, Any]]]:
    """The steps and groups in a study or a group, at any depth, whatever mistakes they hold."""
    for index, entry in enumerate(tables_at(table, ("steps",))):
        yield (*key, "steps", index), entry
        yield from entries(entry, (*key, "steps", index))


def beside(key: Key, distance: int) -> Key:
    return (*key[:-1], int(key[-1]) + distance)


def unused(name: str, taken: Collection[object]) -> str:
    stem, known = name.rstrip("0123456789")[:36], {str(each).lower() for each in taken}
    first = 1 + (name.lower() in known)
    return next(f"{stem}{number}" for number in count(first) if f"{stem}{number}".lower() not in known)


def duplicated(source: str, key: Key) -> str:
    """The copy follows the original. Its id is new, and so are those of a group's members."""
    content, table = tomllib.loads(source), cut(source, key)[1]
    original, changes = value_at(content, key), {}
    others = [entry for _, entry in entries(content)] if key[-2] == "steps" else tables_at(content, key[:-1])
    taken = [each.get(name) for each in others for name in NAMING_KEYS]
    for place, entry in (((), original), *entries(original)):
        for name in NAMING_KEYS:
            if isinstance(entry.get(name), str):
                taken.append(unused(entry[name], taken))
                changes[*place, name] = taken[-1]
    return paste(source, beside(key, 1), replace(table, body=with_values(table.body, changes)))


def grouped(source: str, keys: Sequence[Key]) -> str:
    """A new group, in the place of the first of these members of one list."""
    tables = []
    for key in sorted(keys, reverse=True):
        source, table = cut(source, key)
        tables.append(table)
    source = paste(source, min(keys), new_table({"type": GROUP}))
    return paste(source, (*min(keys), "steps", 0), *reversed(tables))


def moved_out(source: str, key: Key) -> str:
    """To just after its group, or in place of the group if it was the only member."""
    is_last = len(tables_at(tomllib.loads(source), key[:-1])) == 1
    source = moved(source, key, beside(key[:-2], 1))
    return cut(source, key[:-2])[0] if is_last else source


def with_condition(source: str, kind: str, old: str, new: str | None) -> str:
    """Rename a condition wherever it is named, or remove it together with the settings that differ in it."""

    def changed(names: list[Any]) -> list[Any]:
        return [new if name == old else name for name in names if new or name != old]

    content = tomllib.loads(source)
    source = with_values(source, {("conditions", kind): changed(value_at(content, ("conditions", kind)) or [])})
    for key, entry in entries(content):
        # An empty list would give everyone a step that was for this condition alone. The check points at it instead.
        if isinstance(only := entry.get("only"), list) and changed(only):
            source = with_values(source, {(*key, "only"): changed(only)})
        if value_at(entry, ("when", old)) is not None:
            place = (*key, "when", old)
            source = renamed(source, place, new) if new else with_values(source, {place: None})
    return source


def _former_defaults(old: type[BaseModel], new: type[BaseModel], given: Mapping[str, Any]) -> dict[str, Any]:
    return {
        name: field.default
        for name, field in old.model_fields.items()
        if name not in given and name in new.model_fields and field.default != new.model_fields[name].default
    }


def as_steps(source: str) -> str:
    """A sound study of format 1, with the steps that it stands for written out."""
    content = tomllib.loads(source)
    protocol = content["protocol"]
    kind, places = PROTOCOLS[protocol], (("steps", index) for index in count())
    top = {"format": STUDY_FORMAT, "protocol": None, **_former_defaults(Format1Settings, FlowSettings, content)}
    source = with_values(source, {(name,): value for name, value in top.items()})

    def with_questions(source: str, name: str) -> str:
        if not content.get(name):
            return with_values(source, {(name,): None})
        source = paste(source, key := next(places), new_table({"type": Questions.type_name, "id": name}))
        return moved(source, (name,), (*key, "questions"))

    source = with_questions(source, "before")
    source = paste(source, next(places), new_table({"type": CameraCheck.type_name}))
    source, table = cut(source, (protocol,))
    added = _former_defaults(protocol_table(protocol), kind, content.get(protocol, {}))
    own = new_table({"type": kind.type_name, "id": "task", **added, **({"panel": False} if kind is Browse else {})})
    source = paste(source, task := next(places), replace(table, body=own.body + table.body))
    source = moved(source, ("instructions",), (*task, "instructions"))
    if kind is Browse:
        source = paste(source, next(places), new_table({"type": Rate.type_name, "id": "rating"}))
    return with_questions(source, "after")
