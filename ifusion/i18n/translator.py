"""Turns a key and its values into a sentence of one language."""

import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from string import Formatter
from typing import Any

from ifusion.i18n.catalogs import ENGLISH, message_catalog


def placeholders(template: str) -> set[str]:
    """Each as it is written, such as `{share:.0%}`. Raises ValueError for a stray brace."""
    found = (part[1:] for part in Formatter().parse(template) if part[1] is not None)
    return {
        f"{{{name}{f'!{conversion}' if conversion else ''}{f':{form}' if form else ''}}}"
        for name, form, conversion in found
    }


@dataclass(frozen=True)
class Translator(Formatter):
    language: str = ENGLISH
    overrides: Mapping[str, str] = field(default_factory=dict)  # a study's own wording, by key

    def __call__(self, key: str, /, **values: object) -> str:
        """Values take the place of their `{names}`. In a message that takes none, braces are ordinary characters."""
        text = self.template(key, values)
        return self.vformat(text, (), values) if placeholders(Translator().template(key)) else text

    def template(self, key: str, values: Mapping[str, object] = {}) -> str:
        """The message before it is filled in. What the language lacks is given in English."""
        if key in self.overrides:
            return self.overrides[key]
        table, _, name = key.partition(".")
        catalog = message_catalog(self.language, table)
        if name not in catalog.messages:
            catalog = message_catalog(ENGLISH, table)
        message = catalog.messages[name]
        count = values.get(message.counts)
        if isinstance(count, int | float) and count == int(count):
            return message.forms[catalog.plural(int(count))]
        return message.forms[-1]

    def format_field(self, value: Any, format_spec: str) -> str:
        """Numbers get the language's separators. Give one as text, such as a year, to keep it as it is."""
        if not isinstance(value, int | float):
            return format(value, format_spec)
        written = format(value, "," + (format_spec or ("d" if isinstance(value, int) else "g")))
        return written.translate({ord(","): self("language.thousands"), ord("."): self("language.decimal")})

    @property
    def right_to_left(self) -> bool:
        """Told by the script, so that it also holds for a study that brings its own Arabic or Hebrew."""
        if self == Translator():  # spares the start of the program a catalog
            return False
        return any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in self("study.go_on"))
