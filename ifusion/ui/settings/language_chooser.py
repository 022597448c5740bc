"""Choosing the window's language, in Settings and on the start screen."""

from PySide6.QtWidgets import QComboBox

from ifusion.i18n import tr
from ifusion.i18n.catalogs import languages
from ifusion.i18n.translator import Translator


def language_chooser(current: str) -> QComboBox:
    """Each language goes by its own name, so that anyone can find theirs."""
    chooser = QComboBox()
    chooser.setAccessibleName(tr("home.language"))
    chooser.addItem(tr("home.system_language"), "")
    for language in languages():
        chooser.addItem(Translator(language)("language.name"), language)
    chooser.setCurrentIndex(max(0, chooser.findData(current)))
    return chooser
