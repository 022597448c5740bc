"""Changes a study file's source, and keeps its comments and order. Statements that are not changed stay as typed.

A key is a path such as ("steps", 2, "minutes"). Every function takes valid TOML and gives valid TOML.
"""

import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import tomlkit

from ifusion.atomic import atomic_file
from ifusion.study.definition.loading import parse_toml, read_source
from ifusion.study.definition.statements import keyed_statements
from ifusion.study.settings import Key

_GAP = re.compile(r"(?:\s|#[^\n]*)*")


@dataclass(frozen=True)
class _Part:
    """A header or a setting. The last part of a source is neither, and has the closing comments above it."""

    key: Key
    table: Key  # under whose header it stands
    above: str
    text: str
    tokens: Sequence[str]

    @property
    def is_header(self) -> bool:
        return self.key == self.table and bool(self.text)

    def is_under(self, key: Key) -> bool:
        return bool(self.text) and self.key[: len(key)] == key

    def holds(self, key: Key) -> bool:
        """Whether the key is this setting, or lies within its brackets or braces."""
        return self.key != self.table and bool(self.text) and key[: len(self.key)] == self.key

    def gaps(self) -> Iterator[re.Match[str]]:
        """The spaces and comments before each token, and after the last."""
        end = 0
        for token in (*self.tokens, ""):
            gap = _GAP.match(self.text, end)
            assert gap is not None
            end = gap.end() + len(token)
            yield gap

    @property
    def tail(self) -> str:
        return [*self.gaps()][-1][0]

    @property
    def value_at(self) -> int:
        return [*self.gaps()][self.tokens.index("=") + 1].end()


@dataclass(frozen=True)
class Table:
    """One that is cut out, with its comments."""

    body: str = ""  # as a file of its own
    above: str = ""
    tail: str = "\n"  # what follows its header


def edit_study(path: Path, changes: Mapping[Key, Any]) -> None:
    """Set these keys, or remove those given None. A wrong value is written too: the check then names its line."""
    source = read_source(path)
    parse_toml(source, path)
    write_source(path, with_values(source, changes))


def write_source(path: Path, source: str) -> None:
    parse_toml(source, path)
    newline = "\r\n" if b"\r\n" in path.read_bytes() else "\n"
    with atomic_file(path) as scratch:
        scratch.write_text(source, "utf-8", newline=newline)


def value_at(content: Any, key: Key) -> Any:
    """None if there is none."""
    for name in key:
        if isinstance(name, int):
            content = content[name] if isinstance(content, list) and name < len(content) else None
        else:
            content = content.get(name) if isinstance(content, dict) else None
    return content


def is_tables(value: object) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(each, dict) for each in value)


@lru_cache(4)
def _parts(source: str) -> tuple[_Part, ...]:
    parts: list[_Part] = []
    table: Key = ()
    for key, each in keyed_statements(source and source.removesuffix("\n") + "\n"):
        table = key if each.is_header else table
        parts.append(_Part(key, table, each.above, each.text, each.tokens))
    return tuple(parts)


def _joined(parts: Iterable[_Part]) -> str:
    return "".join(each.above + each.text for each in parts)


def _dotted(key: Key) -> str:
    return ".".join(tomlkit.key(name).as_string() for name in key if isinstance(name, str))


def _header(key: Key) -> str:
    return f"[[{_dotted(key)}]]" if isinstance(key[-1], int) else f"[{_dotted(key)}]"


def _comments(gaps: Iterable[re.Match[str]]) -> str:
    return "".join(f"{comment}\n" for gap in gaps for comment in re.findall("#.*", gap[0]))


def _written(value: Any) -> str:
    """Line breaks and tabs are written as they are, since their escapes would look like a Windows path's."""
    if isinstance(value, list):
        return f"[{', '.join(map(_written, value))}]"
    if isinstance(value, dict):
        pairs = ", ".join(f"{_dotted((name,))} = {_written(each)}" for name, each in value.items())
        return f"{{ {pairs} }}" if pairs else "{}"
    is_prose = isinstance(value, str) and "\n" in value
    text = tomlkit.string(value.lstrip("\n"), multiline=True) if is_prose else tomlkit.item(value)
    return re.sub(r"\\.", lambda escape: "\t" if escape[0] == r"\t" else escape[0], text.as_string())


def with_values(source: str, changes: Mapping[Key, Any]) -> str:
    for key, value in changes.items():
        source = _with_value(source, key, value)
    return source


def _with_value(source: str, key: Key, value: Any) -> str:
    content, parts = tomllib.loads(source), _parts(source)
    old = value_at(content, key)
    if repr(old) == repr(value):  # with ==, a mistaken 1 could not be mended to true
        return source
    holder = next((each for each in parts if each.holds(key)), None)
    if holder and not (holder.key == key and (value is None or (is_tables(value) and not is_tables(old)))):
        return _replaced(parts, holder, _within(value_at(content, holder.key), key[len(holder.key) :], value))
    if isinstance(value, dict) and isinstance(old, dict) and value:
        return with_values(source, {(*key, name): value.get(name) for name in {**value, **old}})
    if is_tables(value) and is_tables(old):
        return _with_rows(parts, key, value)
    source = source if old is None else _without(source, key)
    if is_tables(value):
        return paste(source, (*key, 0), *map(new_table, value))
    return source if value is None else _added(source, key, f"{_written(value)}\n")


def _within(outer: Any, key: Key, value: Any) -> Any:
    if not key:
        return value
    inner = _within(value_at(outer, key[:1]), key[1:], value)
    if isinstance(key[0], int):
        return [*outer[: key[0]], inner, *outer[key[0] + 1 :]]
    table = {**(outer if isinstance(outer, dict) else {}), key[0]: inner}
    return {name: each for name, each in table.items() if each is not None}


def _replaced(parts: Sequence[_Part], part: _Part, value: Any) -> str:
    """Comments among the entries of a list move above it."""
    text = _comments([*part.gaps()][:-1]) + part.text[: part.value_at] + _written(value) + part.tail
    return _joined(replace(each, text=text) if each is part else each for each in parts)


def _without(source: str, key: Key) -> str:
    """Its comments stay."""
    return "".join(
        (each.above if each.above.strip() else "") + _comments(each.gaps())
        if each.is_under(key)
        else each.above + each.text
        for each in _parts(source)
    )


def _added(source: str, key: Key, value: str, above: str = "") -> str:
    parts = _parts(source)
    table = max(
        (each.key for each in parts if each.is_header and key[: len(each.key)] == each.key), key=len, default=()
    )
    own = [at for at, each in enumerate(parts) if each.text and each.table == table]
    if len(key) > len(table) + 1 and not any(parts[at].is_under(key[: len(table) + 1]) for at in own):
        return _placed(source, key[:-1], [Table(f"{above}{_dotted(key[-1:])} = {value}")])
    end = own[-1] + 1 if own else 0
    return f"{_joined(parts[:end])}{above}{_dotted(key[len(table) :])} = {value}{_joined(parts[end:])}"


def _with_rows(parts: Sequence[_Part], key: Key, rows: Sequence[Mapping[str, Any]]) -> str:
    """A row is known by its id, and keeps its comments. Those above the first are about them all, and stay."""
    first = next(at for at, each in enumerate(parts) if each.is_under(key))
    grouped: dict[Key, list[_Part]] = {}
    for each in (replace(parts[first], above=""), *parts[first + 1 :]):
        if each.is_under(key):
            grouped.setdefault(each.key[: len(key) + 1], []).append(each)
    tables = [_table(own, row) for row, own in grouped.items()]
    known, written = {str(tomllib.loads(table.body).get("id")): table for table in tables}, []
    for row in rows:
        table = known.pop(str(row.get("id")), Table())
        body = with_values(table.body, {(name,): row.get(name) for name in {**tomllib.loads(table.body), **row}})
        written.append(_text(replace(table, body=body, above=table.above.lstrip("\n")), (*key, 0)))
    after = (each for each in parts[first:] if not each.is_under(key))
    return _joined(parts[:first]) + parts[first].above + "\n".join(written) + _joined(after)


def new_table(values: Mapping[str, Any]) -> Table:
    return Table(with_values("", {(name,): value for name, value in values.items()}))


def _table(own: Sequence[_Part], key: Key) -> Table:
    header = next((each for each in own if each.key == key), None)
    inner = [each for each in sorted(own, key=lambda each: each.table != key) if each is not header]
    body = _joined(replace(e, text=_header(e.key[len(key) :]) + e.tail) if e.is_header else e for e in inner)
    return Table(body, header.above, header.tail) if header else Table(body)


def _text(table: Table, key: Key) -> str:
    inner = (replace(e, text=_header((*key, *e.key)) + e.tail) if e.is_header else e for e in _parts(table.body))
    return table.above + _header(key) + table.tail + _joined(inner)


def _split(above: str) -> tuple[str, str]:
    """Comments that a blank line sets apart, and those that belong to the statement."""
    at = max((blank.end() for blank in re.finditer(r"^[ \t]*\n", above, re.M)), default=0)
    return (f"{above[:at].rstrip()}\n" if above[:at].strip() else ""), above[at:]


def _under_headers(source: str, key: Key) -> str:
    """With this table, and those around it, no longer in braces or dotted keys."""
    for part in _parts(source):
        if part.holds(key) or (part.is_under(key) and len(part.table) < len(key)):
            at = min(part.key, key, key=len)
            value, source = value_at(tomllib.loads(source), at), _without(source, at)
            if isinstance(value, dict):
                source = _placed(source, at, [new_table(value)])
            elif is_tables(value):
                source = _placed(source, (*at, 0), [new_table(each) for each in value])
            return _under_headers(source, key)
    return source


def cut(source: str, key: Key) -> tuple[str, Table]:
    """The source without this table, and the table."""
    parts = _parts(_under_headers(source, key))
    table = _table([each for each in parts if each.is_under(key)], key)
    apart, attached = _split(table.above)
    rest = (apart if each.key == key else "" if each.is_under(key) else each.above + each.text for each in parts)
    return "".join(rest), replace(table, above=attached)


def paste(source: str, key: Key, *tables: Table) -> str:
    """`key` ends in the place that the first is to have in its list."""
    return _placed(_under_headers(source, key), key, tables)


def _placed(source: str, key: Key, tables: Sequence[Table]) -> str:
    parts, text = _parts(source), "".join(f"\n{_text(table, key)}" for table in tables)
    if isinstance(key[-1], int) and (following := [at for at, each in enumerate(parts) if each.key == key]):
        at = following[0]
        apart, attached = _split(parts[at].above)
        return f"{_joined(parts[:at])}{apart}{text}\n{attached}{parts[at].text}{_joined(parts[at + 1 :])}"
    kin = ([at for at, each in enumerate(parts) if each.is_under(key[:length])] for length in range(len(key), -1, -1))
    last = next(filter(None, kin), [-1])[-1]
    end = next(at for at in range(last + 1, len(parts)) if parts[at].is_header or not parts[at].text)
    return _joined(parts[:end]) + text + _joined(parts[end:])


def moved(source: str, key: Key, target: Key) -> str:
    """Move a setting, a table or a list of tables. `target` counts places as they are once it has been taken out."""
    value = value_at(tomllib.loads(source), key)
    if isinstance(value, dict):
        source, table = cut(source, key)
        return paste(source, target, table)
    if is_tables(value):
        parts = _parts(_under_headers(source, (*key, 0)))
        own = [each for each in parts if each.is_under(key)]
        tables = [_table([e for e in own if e.key[len(key)] == at], (*key, at)) for at in range(len(value))]
        rest = _joined(each for each in parts if not each.is_under(key))
        return paste(rest, (*target, 0), *(replace(each, above=each.above.lstrip("\n")) for each in tables))
    if part := next((each for each in _parts(source) if each.key == key), None):
        rest = _joined(each for each in _parts(source) if each.key != key)
        return _added(rest, target, part.text[part.value_at :], part.above.lstrip("\n"))
    return with_values(source, {target: value, key: None})


def renamed(source: str, key: Key, name: str) -> str:
    """Give a table another name, where it stands."""
    parts, target = _parts(source), (*key[:-1], name)
    if any(each.holds(key[:-1]) for each in parts):
        return with_values(source, {target: value_at(tomllib.loads(source), key), key: None})

    def text(part: _Part) -> str:
        new = (*target, *part.key[len(key) :])
        if part.is_header:
            return _header(new) + part.tail
        is_dotted = len(part.table) < len(key)
        return f"{_dotted(new[len(part.table) :])} = {part.text[part.value_at :]}" if is_dotted else part.text

    return _joined(replace(each, text=text(each)) if each.is_under(key) else each for each in parts)
