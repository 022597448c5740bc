"""Finds a mistyped `{participant}` or `{condition}`, which would give everybody the same text or address."""

import re
from collections.abc import Iterator
from difflib import get_close_matches

from ifusion.study.settings import CONDITION, PARTICIPANT, Key, Mistake

_BRACED = re.compile(r"\{\{? ?([\w-]{1,40}) ?\}\}?")
_ADDRESSES = ("start_page", "search", "completion_link")


def blank_mistakes(value: object, key: Key) -> Iterator[Mistake]:
    """In an address, any other word in braces is one. Prose may quote code, so there it must look like a blank."""
    if isinstance(value, dict | list):
        for name, each in value.items() if isinstance(value, dict) else enumerate(value):
            yield from blank_mistakes(each, (*key, name))
    elif isinstance(value, str):
        known = (PARTICIPANT, CONDITION, *(["{query}"] if key[-1] == "search" else []))
        for blank, word in {found[0]: found[1] for found in _BRACED.finditer(value)}.items():
            is_close = get_close_matches(word.lower(), ("participant", "condition"), cutoff=0.8)
            if blank not in known and (is_close or key[-1] in _ADDRESSES):
                yield Mistake(key, f"{blank} is not filled in; only {', '.join(known[:-1])} and {known[-1]} are")
                return
