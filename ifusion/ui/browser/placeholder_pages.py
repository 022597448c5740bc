"""What stands in for a page: the new tab, and why a page cannot be shown. These are widgets, never page views."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt, QUrl
from PySide6.QtWidgets import QFrame, QGridLayout, QHBoxLayout, QVBoxLayout, QWidget

from ifusion.i18n import tr
from ifusion.ui.widgets import Action, Button, ScrollArea, escape_mnemonic, label, shorten, tooltip

_WIDTH = 620
_MOST_BOOKMARKS = 12
# By Chromium's error number, or the HTTP status of an answer that came with no page.
_CAUSES = {
    -6: "browser.failed_missing",
    -7: "browser.failed_timeout",
    -102: "browser.failed_refused",
    -105: "browser.failed_name",
    -106: "browser.failed_offline",
    -118: "browser.failed_timeout",
    -137: "browser.failed_name",
    -310: "browser.failed_redirects",
    -400: "browser.failed_resend",
    404: "browser.failed_missing",
    410: "browser.failed_missing",
}


def site_name(url: QUrl) -> str:
    return shorten(url.host() or url.fileName() or url.scheme(), 80)


def failure_text(code: int, url: QUrl) -> str:
    return tr(_CAUSES.get(code, "browser.failed_other"), site=site_name(url))


class PlaceholderPage(ScrollArea):
    """The first action is the obvious next step."""

    def __init__(self, title: str, text: str, *actions: Action, detail: str = "") -> None:
        super().__init__()
        self.title, self.text = title, text
        self.setAccessibleName(f"{title}. {text}")
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        body = QWidget()
        body.setMaximumWidth(_WIDTH)
        self.column = QVBoxLayout(body)
        self.column.setSpacing(14)
        for line in (label(title, "title"), label(text), label(detail, "quiet")):
            if line.text():
                self.column.addWidget(line)
        self.buttons = [Button(*action, click_focus=False) for action in actions]
        if self.buttons:
            self.buttons[0].setProperty("role", "primary")
            self.setFocusProxy(self.buttons[0])
            row = QHBoxLayout()
            for button in self.buttons:
                row.addWidget(button)
            row.addStretch()
            self.column.addLayout(row)
        centred = QHBoxLayout()
        centred.addWidget(body)
        background = QFrame()
        background.setObjectName("placeholder")
        page = QVBoxLayout(background)
        page.addStretch(1)
        page.addLayout(centred)
        page.addStretch(3)
        self.setWidget(background)


class NewTabPage(PlaceholderPage):
    """Unlike the others, it is made anew when what it shows may have changed."""


def new_tab_page(
    private: bool, bookmarks: Sequence[tuple[str, str]], visit: Callable[[str], object]
) -> PlaceholderPage:
    if private:
        placeholder = NewTabPage(tr("browser.private"), tr("browser.private_hint"))
    else:
        placeholder = NewTabPage(tr("browser.bookmarks"), "" if bookmarks else tr("browser.no_bookmarks"))
    placeholder.title = tr("browser.new_tab")
    grid = QGridLayout()
    grid.setSpacing(10)
    for index, (url, title) in enumerate(bookmarks[:_MOST_BOOKMARKS]):
        button = Button("", partial(visit, url), click_focus=False)
        words = button.fontMetrics().elidedText(
            shorten(title or url, 80), Qt.TextElideMode.ElideRight, _WIDTH // 2 - 70
        )
        button.setText(escape_mnemonic(words))
        button.setToolTip(tooltip(url))
        button.setProperty("role", "link")
        placeholder.buttons.append(button)
        grid.addWidget(button, *divmod(index, 2))
        grid.setColumnStretch(0, 1)
        grid.setColumnStretch(1, 1)
    placeholder.column.addLayout(grid)
    return placeholder
