"""The message catalogs: gettext's PO files, one for each language and table, with keys as message ids."""

import gettext
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import NamedTuple

import polib

from ifusion.resources import resource_path

ENGLISH = "en"
_FOLDER = resource_path("data", "languages")


class Message(NamedTuple):
    forms: list[str]  # one, or one for each of the language's plural forms
    counts: str  # the name of the value that chooses among them, given as `msgid_plural`


class MessageCatalog(NamedTuple):
    messages: Mapping[str, Message]
    plural: Callable[[int], int]  # which form a count takes


@cache
def message_catalog(language: str, table: str) -> MessageCatalog:
    """Empty if the language lacks the table."""
    path = _FOLDER / language / f"{table}.po"
    if not path.is_file():
        return MessageCatalog({}, bool)
    file = polib.pofile(str(path), encoding="utf-8")
    messages = {
        entry.msgid: Message(
            [form for _, form in sorted(entry.msgstr_plural.items())] or [entry.msgstr], entry.msgid_plural
        )
        for entry in file.translated_entries()
    }
    rule = file.metadata["Plural-Forms"].partition("plural=")[2].rstrip("; ")
    return MessageCatalog(messages, gettext.c2py(rule))


@cache
def languages() -> list[str]:
    return sorted(folder.name for folder in _FOLDER.iterdir() if folder.is_dir())


def best_language(wanted: Iterable[str]) -> str:
    """The first of these tags, such as `de-AT`, that there are catalogs for."""
    for tag in wanted:
        for each in (tag, tag.partition("-")[0]):
            if each in languages():
                return each
    return ENGLISH
