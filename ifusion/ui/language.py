"""The language of the window: iFusion's own texts, Qt's dialogs, and the direction of the layout."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from ifusion import i18n
from ifusion.i18n.translator import Translator


def use_language(translator: Translator) -> None:
    """For the screens that are made from here on."""
    i18n.activate(translator)
    direction = Qt.LayoutDirection.RightToLeft if translator.right_to_left else Qt.LayoutDirection.LeftToRight
    QApplication.setLayoutDirection(direction)
