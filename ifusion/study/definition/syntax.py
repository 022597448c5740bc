"""Says in plain words why a study file is not TOML, or is TOML that does not say what was meant."""

import re
import tomllib
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ifusion.errors import InputError
from ifusion.study.definition.statements import Statement, keyed_statements, statements
from ifusion.study.settings import BACKSLASH, Mistake

_BAD_ESCAPE = re.compile(r'(?<!\\)(?:\\\\)*+\\(?![btnfr"]|u[\dA-Fa-f]{4}|U[\dA-Fa-f]{8}|[ \t]*\n)')
_ESCAPED_END = re.compile(r'[^\\]\\"$')
_TEXT_OPENING = re.compile(r'\n[ \t]*[\w.]+[ \t]*=[ \t]*"""$')
# These match source in which each doubled backslash has become a NUL, so that every backslash begins an escape.
_CONTROL = re.compile(r"\\(?:[bf]|r(?!\\n))|(?<![\s\"])(?<!\\[nt])\\t[a-z]")
_ROOTED_PATH = re.compile(
    r"""(?: (?<![\w\\])[A-Za-z]: | %\w++% | (?<![^\s"(])(?:~|\.\.?) | \0[^\s\\\0]++ )  # S: %TEMP% .. \\server
    \\[nt] (?:[a-z_] | \d++(?![.)]))  # but a new sentence or a numbered item is no folder""",
    re.X,
)


def swallowed_backslashes(source: str) -> Iterator[Mistake]:
    r"""TOML reads the `\n` of `S:\new` as a line break, and likewise `\t`, `\r`, `\b` and `\f`."""
    if "\\" not in source:
        return
    for key, statement in keyed_statements(source):
        texts = [token.replace("\\\\", "\0") for token in statement.tokens if token.startswith('"')]
        if any(_CONTROL.search(text) or _ROOTED_PATH.search(text) for text in texts):
            yield Mistake(key, f'{BACKSLASH}; if a line break is meant, type it in text between """ and """')


def syntax_error(source: str, path: Path) -> InputError:
    """For source that tomllib refused. Its error has neither a kind nor, before Python 3.14, a line."""
    parts = list(statements(source))
    if wrong := next((each for each in parts if _is_unclosed_text(each) or not _is_toml(each.above + each.text)), None):
        cause, line = _cause(wrong), wrong.line + _line_within(wrong)
    else:
        texts = [each.text for each in parts]
        first = bisect_left(range(len(parts) - 1), True, key=lambda last: not _is_toml("".join(texts[: last + 1])))
        cause, line = "this is set twice", parts[first].line
    return InputError(f"not valid TOML: {cause}", path, line)


def _is_toml(text: str) -> bool:
    with suppress(ValueError, RecursionError):
        tomllib.loads(text)
        return True
    return False


def _line_within(statement: Statement) -> int:
    """Counted from 0. A long text or list is wrong at one of its lines, unless it never ends."""
    import tomlkit
    from tomlkit.exceptions import ParseError, TOMLKitError

    if not _is_toml(statement.above):
        above = statement.above.split("\n")
        return next(number for number, line in enumerate(above, 1) if not _is_toml(line)) - len(above)
    if not _is_unclosed_text(statement) and statement.tokens.count("[") == statement.tokens.count("]"):
        try:
            tomlkit.parse(statement.text)
        except (TOMLKitError, ValueError, RecursionError) as error:
            if isinstance(error, ParseError):
                return min(error.line - 1, statement.text.rstrip().count("\n"))
    return 0


def _is_unclosed_text(statement: Statement) -> bool:
    """A parser takes the next text's opening quotes for the closing ones, and complains far below the mistake."""
    texts = [token for token in statement.tokens if token.startswith('"""')]
    return any(not text[3:].endswith('"""') or _TEXT_OPENING.search(text) for text in texts)


def _cause(statement: Statement) -> str:
    tokens = statement.tokens
    texts = [token for token in tokens if token[0] in "\"'"]
    if re.search("[\0-\b\v-\x1f\x7f]", statement.above + statement.text):
        return "this line has an invisible control character; type the line again"
    if "\xa0" in statement.text.partition('"')[0].partition("#")[0] or not _is_toml(statement.above):
        return "this line has a no-break space, as pasted text can; type an ordinary space in its place"
    if _is_unclosed_text(statement):
        return 'the text that begins here has no closing """'
    if any(text[0] == '"' and (_BAD_ESCAPE.search(text) or _ESCAPED_END.search(text)) for text in texts):
        return BACKSLASH
    if any(len(text) == 1 or text[0] != text[-1] for text in texts if text[0] == '"'):
        return 'a closing quote is missing; text over several lines goes between """ and """'
    if statement.is_header:
        return "a table's name stands alone on its line, as [name] or [[name]]"
    if not re.match(r"""[\w"'-]""", tokens[0], re.A):
        return "this line is not a setting; a comment begins with #"
    value = tokens[tokens.index("=") + 1 :] if "=" in tokens else []
    if "=" not in tokens or not _is_toml(f"{statement.text.partition('=')[0]}= 0"):
        return "a setting is written as name = value, with no space in the name"
    if any(token[0] in "“”„‘’" for token in value):
        return 'text needs straight quotes ("), not curly ones'
    if value[:1] == ["["]:
        return "a list needs commas between its entries, quotes around its texts, and ] at its end"
    if value[:1] == ["{"]:
        return 'a table in braces stands on one line and names each key once, as { a = "this", b = "that" }'
    if value and re.match(r"\d{1,4}([-/.])\d\d?\1\d{1,4}$", value[0]):
        return f"{value[0]} is not a day of the calendar; a date is written as year-month-day, like 2030-03-25"
    if value and re.match(r"\d\d?:\d\d$", value[0]):
        return f'a time of day needs quotes, like "{value[0]}"'
    if value and (value[0][0].isdigit() or _is_toml(f"value = {value[0]}")):
        return 'something follows the value: a number is written as 2.5, with no unit, and a quote within text as \\"'
    return "this is not a value: text needs quotes, and true and false take small letters"
