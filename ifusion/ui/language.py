"""The language of the window: iFusion's own texts, Qt's dialogs, dates and sizes, and the direction of the layout."""

from PySide6.QtCore import QEvent, QLibraryInfo, QLocale, Qt, QTranslator
from PySide6.QtWidgets import QApplication

from ifusion import i18n
from ifusion.i18n.catalogs import ENGLISH, best_language
from ifusion.i18n.translator import Translator

_QT_CATALOGS = ("qtbase", "qtwebengine")


def use_own_language(setting: str = "") -> None:
    """The person's setting or, if it is empty or there is no such language, the system's language."""
    use_language(Translator(best_language([setting, *QLocale.system().uiLanguages()])))


def use_language(translator: Translator) -> None:
    """For the screens that are made from here on. A widget that stays rewords itself on Qt's `LanguageChange`."""
    before = i18n.active()
    i18n.activate(translator)
    direction = Qt.LayoutDirection.RightToLeft if translator.right_to_left else Qt.LayoutDirection.LeftToRight
    QApplication.setLayoutDirection(direction)
    locale = locale_for(translator.language, QLocale.system())
    QLocale.setDefault(locale)  # Chromium takes its language from this, once, as it starts
    for window in QApplication.topLevelWidgets():
        window.setLocale(locale)
    if translator.language != before.language:
        _translate_qt(translator.language)


def locale_for(language: str, system: QLocale) -> QLocale:
    """The system's formats, such as Austria's or Britain's, unless the language is another than they lead to."""
    return system if best_language([system.bcp47Name()]) == language else QLocale(language)


def _translate_qt(language: str) -> None:
    app = QApplication.instance()
    assert app
    for old in app.findChildren(QTranslator, options=Qt.FindChildOption.FindDirectChildrenOnly):
        app.removeTranslator(old)
        old.deleteLater()
    if language != ENGLISH:
        for catalog in _QT_CATALOGS:
            new = QTranslator(app)
            new.load(f"{catalog}_{language}", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath))
            app.installTranslator(new)
    app.sendEvent(app, QEvent(QEvent.Type.LanguageChange))  # also for a language that Qt lacks
