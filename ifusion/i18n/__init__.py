"""Everything that a screen says, by its key: `tr("browser.new_tab")`.

The wording is in `data/languages/LANGUAGE/TABLE.po`, where TABLE is the key's first part.
"""

from ifusion.i18n.translator import Translator

_active = Translator()


def activate(translator: Translator) -> None:
    """Choose what `tr` speaks from here on. Until then, and in commands, it is English."""
    global _active
    _active = translator


def active() -> Translator:
    return _active


def tr(key: str, /, **values: object) -> str:
    return _active(key, **values)
