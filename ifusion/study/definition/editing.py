"""Changes a study file's values and keeps its comments and layout."""

import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomlkit

from ifusion.atomic import atomic_file
from ifusion.study.definition.loading import parse_toml, read_source
from ifusion.study.definition.statements import keyed_statements
from ifusion.study.settings import Key


def edit_study(path: Path, changes: Mapping[Key, Any]) -> None:
    """Set these keys, or remove those given None. A wrong value is written too: the check then names its line."""
    source = read_source(path)
    parse_toml(source, path)
    for key, value in changes.items():
        is_array_of_tables = isinstance(value, list) and any(each == (*key, 0) for each, _ in keyed_statements(source))
        source = _with_tables(source, key, value) if is_array_of_tables else _with_value(source, key, value)
    parse_toml(source, path)
    with atomic_file(path) as scratch:
        scratch.write_text(source, "utf-8")


def _with_value(source: str, key: Key, value: Any) -> str:
    table: Any = (document := tomlkit.parse(source))
    for name in key[:-1]:
        if not isinstance(table.get(name), dict):
            table[name] = {}
        table = table[name]
    _set(table, str(key[-1]), value)
    return tomlkit.dumps(document)


def _set(table: Any, name: str, value: Any) -> None:
    old = table.unwrap().get(name)
    if repr(old) == repr(value):  # with ==, a mistaken 1 could not be mended to true
        return
    if value is None:
        del table[name]
    elif isinstance(value, dict) and isinstance(old, dict) and value:
        for each in [*value, *(old.keys() - value.keys())]:
            _set(table[name], each, value.get(each))
    else:
        if isinstance(old, dict):  # a [table] cannot be replaced where it stands
            table.pop(name, None)
        table[name] = _item(value)


def _item(value: Any) -> Any:
    """Line breaks and tabs are written as they are, since their escapes would look like a Windows path's."""
    if isinstance(value, list) and any(isinstance(each, dict) for each in value):
        return [{name: _item(inner) for name, inner in each.items()} for each in value]
    item: Any = tomlkit.item(value)
    if isinstance(value, dict):
        item = tomlkit.inline_table()
        item.update(value)
    elif isinstance(value, str) and "\n" in value:
        item = tomlkit.string(value.lstrip("\n"), multiline=True)  # TOML drops a break after the opening quotes
    return tomlkit.value(re.sub(r"\\.", lambda escape: "\t" if escape[0] == r"\t" else escape[0], item.as_string()))


def _with_tables(source: str, key: Key, rows: list[Mapping[str, Any]]) -> str:
    """A question keeps its comments wherever it moves. Those above the first are about them all, and stay."""
    header = f"[[{'.'.join(map(str, key))}]]\n"
    before, after = "", ""
    blocks: dict[str | int, str] = {}
    for inner, statement in keyed_statements(source.removesuffix("\n") + "\n"):
        if inner[: len(key)] == key:
            place = inner[len(key)]
            before += "" if blocks else statement.above
            blocks[place] = blocks.get(place, "") + (statement.above if blocks else "") + statement.text
        elif blocks:
            after += statement.above + statement.text
        else:
            before += statement.above + statement.text
    known = {str(_only_table(tomllib.loads(block), key).get("id")): block for block in blocks.values()}
    written = []
    for row in rows:
        document = tomlkit.parse(known.pop(str(row.get("id")), header).lstrip("\n"))
        table = _only_table(document, key)
        for name in dict.fromkeys([*table, *row]):
            _set(table, name, row.get(name))
        written.append(tomlkit.dumps(document))
    return before + "\n".join(written) + after


def _only_table(document: Any, key: Key) -> Any:
    for name in key:
        document = document[name]
    return document[0]
