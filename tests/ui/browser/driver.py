"""A browser in a window, with the means to use it as a person does."""

from PySide6.QtCore import QBuffer, QIODevice, QPoint, Qt
from PySide6.QtGui import QKeySequence, QPainter, QPdfWriter
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QMenu

from ifusion.ui.browser.browser import Browser
from ifusion.ui.browser.profile import close_profile, delete_now, open_profile
from ifusion.ui.shell import Shell

PATIENCE = 60_000
SIGNALS = ("tab_added", "tab_closed", "current_changed", "printed", "saved", "bookmarked", "found", "pause_toggled")
FILL = "style='position: fixed; inset: 0; width: 100%; height: 100%'"  # a click anywhere hits it


def pdf_of(words):
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    with QPainter(writer) as painter:
        painter.drawText(500, 500, words)
    return bytes(buffer.data().data())


class Shelf:
    def __init__(self):
        self.marks = {}
        self.history = []

    def suggestions(self, text, limit):
        return [entry for entry in self.history if text.lower() in entry[1].lower()][:limit]

    def bookmarks(self):
        return list(self.marks.items())

    def is_bookmarked(self, url):
        return url in self.marks

    def add_bookmark(self, url, title):
        self.marks[url] = title

    def remove_bookmark(self, url):
        del self.marks[url]


class Driver:
    def __init__(self, qtbot, options, folder, downloads):
        self.qtbot = qtbot
        self.library = Shelf()
        self.profile = open_profile(folder)
        self.profile.setDownloadPath(str(downloads))
        self.browser = Browser(self.profile, options, self.library)
        self.heard = {name: [] for name in SIGNALS}
        for name, values in self.heard.items():
            getattr(self.browser, name).connect(values.append)
        self.browser.open_tab(None)
        self.shell = Shell()
        self.shell.present(self.browser, keep=True)
        self.shell.show()
        self.activate()

    def close(self):
        if self.profile is not None:
            self.browser.shut_down()
            close_profile(self.profile)
            delete_now(self.shell)
            self.profile = None

    def activate(self):
        self.shell.activateWindow()
        self.until(lambda: QApplication.activeWindow() is self.shell)

    @property
    def tab(self):
        return self.browser.current_tab

    @property
    def address(self):
        return self.browser.toolbar.address.text()

    def until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE)

    def shows(self, title):
        self.until(lambda: self.browser.windowTitle() == title and self.tab.progress == 100)
        return self.tab

    def visit(self, url):
        with self.qtbot.waitSignal(self.tab.loadFinished, timeout=PATIENCE):
            self.browser.go(url)
        self.tab.changed.emit()
        return self.tab

    def script(self, source, tab=None):
        answers = []
        (tab or self.tab).web_page.runJavaScript(source, 0, answers.append)
        self.until(lambda: answers)
        return answers[0]

    def press(self, *keys):
        for key in keys:
            target = QApplication.activePopupWidget() or QApplication.focusWidget()
            combination = QKeySequence(key)[0]
            QTest.keyClick(target, combination.key(), combination.keyboardModifiers())

    def type(self, text):
        for letter in text:
            QTest.keyClicks(QApplication.activePopupWidget() or QApplication.focusWidget(), letter)

    def click(self, button=Qt.MouseButton.LeftButton):
        """Chromium drops input until the page has drawn some content, so give it some and wait for that."""
        self.script("document.documentElement.append(Object.assign(document.createElement('p'), {innerText: '.'}))")
        self.until(lambda: self.script("performance.getEntriesByName('first-contentful-paint').length"))
        QTest.mouseClick(self.tab.focusProxy(), button, pos=QPoint(100, 100))

    def notices(self):
        return [notice.text for notice in self.browser.notices.shown]

    def notice(self, part):
        self.until(lambda: any(part in text for text in self.notices()))
        return next(notice for notice in self.browser.notices.shown if part in notice.text)

    def choose(self, holder, text):
        next(button for button in holder.buttons if button.text() == text).click()

    def menu(self):
        self.until(lambda: isinstance(QApplication.activePopupWidget(), QMenu))
        return {action.text(): action for action in QApplication.activePopupWidget().actions() if action.text()}

    def pick(self, text):
        action = self.menu()[text]
        QApplication.activePopupWidget().close()
        action.trigger()
        self.activate()

    def dialog(self):
        self.until(QApplication.activeModalWidget)
        return QApplication.activeModalWidget()

    def save_to(self, file):
        dialog = self.dialog()
        assert isinstance(dialog, QFileDialog)
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(file))
        dialog.accept()
        self.activate()
