"""Turns what is wrong with a study file into a line number and plain words."""

import re
from collections.abc import Iterable, Iterator, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Any, get_args

from pydantic import BaseModel, ValidationError

from ifusion.errors import InputError
from ifusion.study.definition.statements import keyed_statements
from ifusion.study.settings import Key, Mistake

MOST_SHOWN = 20

_CAUSES = {
    "missing": "is missing",
    "string_type": 'must be text in quotes, like "this"',
    "int_type": "must be a whole number, without quotes",
    "float_type": "must be a number, without quotes",
    "finite_number": "must be an ordinary number",
    "bool_type": "must be true or false, without quotes",
    "list_type": 'must be a list in square brackets, like ["this", "that"]',
    "dict_type": "must be a table",
    "model_type": "must be a table",
    "string_too_short": "must not be empty",
    "string_too_long": "is longer than {max_length:,} characters",
    "too_short": "must not be empty",
    "too_long": "has more than {max_length:,} entries",
    "greater_than": "must be above {gt:g}",
    "greater_than_equal": "must be at least {ge:g}",
    "less_than_equal": "must be at most {le:g}",
    "value_error": "{error}",
}


class StudyError(InputError):
    """Every mistake found, one to a line of the message."""

    def __init__(self, file: Path, source: str, mistakes: Sequence[Mistake]) -> None:
        lines = _key_lines(source)
        placed = sorted(((_line_of(each.key, lines), each) for each in mistakes), key=lambda pair: pair[0] or 0)
        messages = [str(InputError(f"{key_name(m.key)}: {m.cause}", file, line)) for line, m in placed[:MOST_SHOWN]]
        if len(placed) > MOST_SHOWN:
            messages.append(f"and {len(placed) - MOST_SHOWN} more")
        super().__init__("\n".join(messages))
        self.mistakes = mistakes


def key_name(key: Key) -> str:
    return "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part[:60]}" for part in key).lstrip(".")


def did_you_mean(word: object, known: Iterable[str]) -> str:
    close = get_close_matches(str(word)[:100].lower(), list(known), 1)
    return f'; did you mean "{close[0]}"?' if close else ""


def table_in(annotation: Any) -> type[BaseModel] | None:
    """The model of a field that is a table or a list of tables."""
    models = (each for each in (annotation, *get_args(annotation)) if isinstance(each, type))
    return next((each for each in models if issubclass(each, BaseModel)), None)


def keys_of(model: type[BaseModel], under: Key = ()) -> Iterator[Key]:
    for name, field in model.model_fields.items():
        yield (*under, name)
        if inner := table_in(field.annotation):
            yield from keys_of(inner, (*under, name))


def validation_mistakes(error: ValidationError, under: Key, known: Sequence[Key]) -> Iterator[Mistake]:
    """`known` holds every key of the file, for telling a misspelt key from one in the wrong table."""
    problems = error.errors(include_url=False)[: 10 * MOST_SHOWN]
    unknown = [_unknown_key((*under, *each["loc"]), known) for each in problems if each["type"] == "extra_forbidden"]
    yield from unknown
    for problem in problems:
        key, kind, context = (*under, *problem["loc"]), problem["type"], problem.get("ctx", {})
        if kind == "extra_forbidden" or (kind == "missing" and any(f'"{key[-1]}"?' in m.cause for m in unknown)):
            continue
        if kind == "literal_error":
            choices = context["expected"].replace("'", '"')
            hint = did_you_mean(problem["input"], re.findall('"(.*?)"', choices))
            yield Mistake(key, f"must be {choices}{hint}")
        elif kind == "list_type" and isinstance(problem["input"], dict):
            yield Mistake(key, f"needs double brackets: [[{key_name(_table_of(key))}]]")
        else:
            yield Mistake(key, _CAUSES[kind].format(**context) if kind in _CAUSES else problem["msg"])


def _table_of(key: Key) -> Key:
    """As a header spells it."""
    return tuple(part for part in key if isinstance(part, str))


def _unknown_key(key: Key, known: Sequence[Key]) -> Mistake:
    table = _table_of(key[:-1])
    if home := next((each for each in known if each[-1] == key[-1]), None):
        place = f"under [{key_name(home[:-1])}]" if home[:-1] else "at the top of the file, before the first [table]"
        return Mistake(key, f"belongs {place}")
    siblings = [str(each[-1]) for each in known if each[:-1] == table]
    return Mistake(key, f"is not a setting{did_you_mean(key[-1], siblings)}")


def _line_of(key: Key, lines: dict[Key, int]) -> int | None:
    """A missing key is reported at the table that lacks it."""
    return next((lines[key[:length]] for length in range(len(key), 0, -1) if key[:length] in lines), None)


def _key_lines(source: str) -> dict[Key, int]:
    lines: dict[Key, int] = {}
    for key, statement in keyed_statements(source):
        for length in range(1, len(key) + 1):
            lines.setdefault(key[:length], statement.line)
    return lines
