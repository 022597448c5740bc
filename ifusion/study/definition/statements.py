"""Cuts TOML source into its statements, since neither tomllib nor tomlkit says where a key stands."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ifusion.study.settings import Key

_TOKEN = re.compile(
    r'''"""(?:[^"\\]++|\\.|"(?!""))*+(?:"{3,5})?'''
    r"""|'''(?:[^']++|'(?!''))*+(?:'{3,5})?"""
    r"""|"(?:[^"\\\n]++|\\[^\n])*+"?|'[^'\n]*+'?"""
    r"""|#[^\n]*+|[^\s"'#=\[\]{},]++|[^\S\n]++|.""",
    re.S,
)


@dataclass(frozen=True)
class Statement:
    """A table's header, or a key with its value. The statements of a source, joined, are that source."""

    line: int  # on which `text` begins
    above: str  # comments and blank lines
    text: str
    tokens: list[str]  # of `text`, without spaces and comments; a string is one token, with its quotes

    @property
    def is_header(self) -> bool:
        return self.tokens[:1] == ["["]


def statements(source: str) -> Iterator[Statement]:
    """The source need not be valid. The last statement is empty, and has the closing comments above it."""
    line, depth, end, start = 1, 0, 0, 0
    tokens: list[str] = []
    for found in _TOKEN.finditer(f"{source}\n"):
        token = found[0]
        if token.strip() and not token.startswith("#"):
            tokens.append(token)
            depth += (token in "[{") - (token in "]}")
        if token == "\n" and not tokens:
            start = found.end()
        elif (token == "\n" and depth <= 0) or (tokens and found.end() > len(source)):
            above, text = source[end:start], source[start : found.end()]
            yield Statement(line + above.count("\n"), above, text, tokens)
            line += above.count("\n") + text.count("\n")
            depth, tokens, end, start = 0, [], found.end(), found.end()
    yield Statement(line + source.count("\n", end), source[end:], "", [])


def keyed_statements(source: str) -> Iterator[tuple[Key, Statement]]:
    """Each statement of valid source with its whole key, such as ("before", 1, "text")."""
    table: Key = ()
    lengths: Counter[Key] = Counter()  # of the arrays of tables
    for statement in statements(source):
        if statement.is_header:
            names, table = _names(statement.text), ()
            for place, name in enumerate(names, 1):
                table = (*table, name)
                if place == len(names) and statement.tokens[1] == "[":
                    lengths[table] += 1
                if table in lengths:
                    table = (*table, lengths[table] - 1)
            yield table, statement
        elif statement.tokens:
            written = "".join(statement.tokens[: statement.tokens.index("=")])
            yield (*table, *_names(f"{written} = 0")), statement
        else:
            yield (), statement


def _names(text: str) -> list[str]:
    names: list[str] = []
    inner: Any = tomllib.loads(text)
    while isinstance(inner, dict) and inner:
        ((name, inner),) = inner.items()
        names.append(name)
    return names
