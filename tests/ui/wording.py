"""A pseudo-language, and checks of what a window shows: is all of it translated, whole and mirrored?"""

import html
import json
import re
from contextlib import contextmanager
from string import Formatter, ascii_letters
from unittest.mock import patch

from PySide6.QtCore import QPoint, QRect, QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWebEngineWidgets import QWebEngineView
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QComboBox,
    QHBoxLayout,
    QHeaderView,
    QLabel,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QStyle,
    QStyleOptionComboBox,
    QTabBar,
    QToolButton,
    QWidget,
)

from ifusion.i18n.translator import Translator

OPENS, CLOSES = "«", "»"
_RIGHT_TO_LEFT = "\N{RIGHT-TO-LEFT MARK}"
_ACCENTED = str.maketrans(ascii_letters, "áƀçďéƒğĥíĵķļɱñóþɋřšţúʋŵχýžÁƁÇĎÉƑĞĤÍĴĶĻḾÑÓÞǪŘŠŢÚṼŴẊÝŽ")
_NOT_WORDING = re.compile(
    r"iFusion|\b(Ctrl|Alt|Shift)\+[\w+]+|\bF\d+\b"  # the name, and keys
    r"|\S*/\S*|[\w-]+\.[a-z]{2,}\b"  # paths, addresses, and the names of files and sites
)


class PseudoTranslator(Translator):
    """English with an accent on every letter, a third longer, marked at both ends, and read from right to left."""

    def template(self, key, values={}):  # noqa: B006
        english = super().template(key, values)
        if key.startswith("language.") or key == "experiment.language":  # separators and codes are no wording
            return english
        text = "".join(
            words.translate(_ACCENTED) + (f"{{{name}{f':{form}' if form else ''}}}" if name else "")
            for words, name, form, _ in Formatter().parse(english)
        )
        return f"{_RIGHT_TO_LEFT}{OPENS}{text}{(' ŵóřď' * len(english))[: len(english) // 3].rstrip()}{CLOSES}"


def visible(window):
    """Apart from Qt's own parts, such as a scroll bar or the button that clears a field."""
    inner = (each for each in window.findChildren(QWidget) if each.isVisible() and each.window() is window)
    return [window, *(each for each in inner if not each.objectName().startswith(("qt_", "Scroll")))]


def written_on(widget):
    match widget:
        case QLabel():
            return [widget.text()]
        case QToolButton() if widget.toolButtonStyle() == Qt.ToolButtonStyle.ToolButtonIconOnly:
            return [widget.text()] if widget.icon().isNull() else []
        case QAbstractButton():
            return [widget.text()]
        case QLineEdit() | QPlainTextEdit():
            return [widget.placeholderText()]
        case QComboBox():
            return [widget.itemText(index) for index in range(widget.count())]
        case QTabBar():
            return [widget.tabText(index) for index in range(widget.count())]
        case QHeaderView():
            return [str(widget.model().headerData(index, widget.orientation())) for index in range(widget.count())]
        case QMenu():
            return [
                *(action.text() for action in widget.actions()),
                *(text for action in widget.actions() if action.menu() for text in written_on(action.menu())),
            ]
    return []


@contextmanager
def painted_texts():
    """What charts and lists draw by hand, each with whether it fits its box."""
    found, draw = [], QPainter.drawText

    def record(painter, *arguments):
        match arguments:
            case [QRect() | QRectF() as box, flags, str(text)]:
                found.append((text, painter.boundingRect(box, flags, text).width() <= box.width() + 1))
            case [*_, str(text)]:
                found.append((text, True))
        return draw(painter, *arguments)

    with patch.object(QPainter, "drawText", record):
        yield found


_PAGE = """JSON.stringify({
    texts: [document.title, ...document.body.innerText.split("\\n"),
        ...[...document.querySelectorAll("*")].flatMap(e => [e.title, e.ariaLabel, e.alt, e.placeholder])],
    cut: [...document.querySelectorAll("html, h1, h2, p, dt, dd, button, label, header, footer")]
        .filter(e => e.clientWidth && e.scrollWidth > e.clientWidth + 1).map(e => e.innerText),
    direction: getComputedStyle(document.body).direction})"""


class Inspection:
    """Of a window as it stands. With `qtbot`, the web page in it is the program's own, and is inspected too."""

    def __init__(self, window, qtbot=None):
        with painted_texts() as self._painted:
            self.picture = window.grab()
        self._window, self._widgets = window, visible(window)
        self._page = {"texts": [], "cut": [], "direction": "rtl"}
        if qtbot:
            (view,) = (each for each in self._widgets if isinstance(each, QWebEngineView))
            with qtbot.waitCallback(timeout=60_000) as answer:
                view.page().runJavaScript(_PAGE, 0, answer)
            self._page = json.loads(answer.args[0])

    def texts(self):
        found = [self._window.windowTitle(), *(text for text, _ in self._painted), *self._page["texts"]]
        for each in self._widgets:
            found += [*written_on(each), each.toolTip(), each.accessibleName(), each.accessibleDescription()]
        return {html.unescape(re.sub("<[^>]*>", " ", text)).strip() for text in found if text}

    def untranslated(self, data=()):
        """The pseudo-language has no plain letters. `data` is what pages, studies and people wrote."""
        return sorted(text for text in self.texts() if re.search("[A-Za-z]{2}", _without(data, text)))

    def cut_off(self, data=()):
        """A page's title may be shortened with dots, but not the program's own words."""
        found = [text for text, fits in self._painted if not fits] + self._page["cut"]
        shortened = (text for text, _ in self._painted if text.endswith("…"))
        found += [text for text in shortened if re.search(r"[^\W\d]", _without(data, text.rpartition(" ")[0]))]
        found += [text for text in self.texts() if "…" in text and text.count(OPENS) > text.count(CLOSES)]
        for each in self._widgets:
            if any(written_on(each)) and (_is_too_small(each) or _sticks_out(each)):
                found.append(" | ".join(written_on(each)))
        return sorted(set(found))

    def unmirrored(self):
        """Fields are left out, since an address or a number reads from the left in any language."""
        found = [each for each in self._widgets if not each.isRightToLeft() and not isinstance(each, QLineEdit)]
        for layout in self._window.findChildren(QHBoxLayout):
            items = map(layout.itemAt, range(layout.count()))
            places = [item.widget().x() for item in items if item.widget() in self._widgets]
            if places != sorted(places, reverse=True):
                found.append(layout.parentWidget())
        return sorted({type(each).__name__ for each in found}) + ["the page"] * (self._page["direction"] != "rtl")


def _without(data, text):
    own = "|".join(map(re.escape, sorted((each for each in data if each.lower() in text.lower()), key=len)[::-1]))
    return _NOT_WORDING.sub("", re.sub(rf"(?<![a-z])(?:{own})(?![a-z])", "", text, flags=re.IGNORECASE))


def _is_too_small(widget):
    measure, room = widget.fontMetrics().horizontalAdvance, widget.contentsRect().width()
    match widget:
        case QLabel() if widget.wordWrap():
            longest = max(map(measure, re.split(r"[\s/-]", widget.text())))
            return widget.heightForWidth(widget.width()) > widget.height() or longest > room
        case QLineEdit():
            return not widget.text() and measure(widget.placeholderText()) > room
        case QComboBox():
            widget.initStyleOption(option := QStyleOptionComboBox())
            part = QStyle.SubControl.SC_ComboBoxEditField
            field = widget.style().subControlRect(QStyle.ComplexControl.CC_ComboBox, option, part, widget)
            return measure(widget.currentText()) > field.width()
        case QLabel() | QAbstractButton() | QMenu():
            return widget.sizeHint().width() > widget.width()
    return False


def _sticks_out(widget):
    """Beyond the side of anything that holds it, or below something that does not scroll."""
    holder, scrolls = widget, False
    while not holder.isWindow():
        holder = holder.parentWidget()
        scrolls = scrolls or isinstance(holder.parentWidget(), QAbstractScrollArea)
        box = QRect(widget.mapTo(holder, QPoint()), widget.size())
        if box.left() < 0 or box.right() > holder.width() or (box.bottom() > holder.height() and not scrolls):
            return True
    return False
