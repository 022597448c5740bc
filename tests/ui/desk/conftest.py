import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox

from ifusion.ui.browser.profile import delete_now
from ifusion.ui.desk.controller import Desk
from ifusion.ui.shell import Shell
from ifusion.ui.widgets import Option


class Researcher:
    """Works the desk with keys and clicks."""

    def __init__(self, qtbot):
        self.qtbot, self.shell = qtbot, Shell()
        self.shell.resize(1280, 720)
        self.shell.show()
        qtbot.waitUntil(self.shell.isActiveWindow)

    def open(self, path, tab=None):
        Desk(self.shell, path, lambda: None)
        if tab:
            self.turn(tab)
        return self.screen

    @property
    def desk(self):
        return self.shell.findChildren(Desk)[-1]

    @property
    def screen(self):
        return self.desk.screen

    @property
    def form(self):
        return self.screen.steps.area.widget()

    def turn(self, name):
        bar = self.screen.tabs.tabBar()
        place = bar.tabRect(self.screen.tabs.indexOf(getattr(self.screen, name))).center()
        QTest.mouseClick(bar, Qt.MouseButton.LeftButton, pos=place)

    def click(self, target):
        QApplication.processEvents()
        if isinstance(target, str):
            target = next(e for e in self.shell.findChildren(QAbstractButton) if e.isVisible() and e.text() == target)
        target = target.box if isinstance(target, Option) else target
        assert target.isVisible() and target.isEnabled()
        target.setFocus()
        QTest.mouseClick(target, Qt.MouseButton.LeftButton, pos=QPoint(8, target.height() // 2))
        QApplication.processEvents()

    def keys(self, *sequences):
        for each in sequences:
            QTest.keySequence(QApplication.activePopupWidget() or QApplication.focusWidget(), each)
            QApplication.processEvents()

    def enter(self, widget, value):
        """Give a field, a choice or a tick this value."""
        if isinstance(widget, Option):
            if widget.box.isChecked() != value:
                self.click(widget)
            return
        QApplication.processEvents()
        widget.setFocus()
        if isinstance(widget, QComboBox):
            self.keys("Home", *["Down"] * widget.findText(value))
            assert widget.currentText() == value
            return
        self.keys("Ctrl+A", "Backspace")
        for number, line in enumerate(value if isinstance(value, list) else str(value).strip().split("\n")):
            self.keys(*["Return"] * bool(number))
            QTest.keyClicks(widget, line)

    def checked(self):
        """What the desk says once all is saved and checked."""
        document = self.desk.document
        self.qtbot.waitUntil(lambda: not document.draft.pending and document.verdict is not None, timeout=120_000)
        return self.screen.status.text()

    def finished(self):
        self.qtbot.waitUntil(lambda: not self.desk.runner.is_busy, timeout=240_000)
        return self.screen.outcome.toPlainText()

    def work(self, target):
        self.click(target)
        assert self.desk.runner.child, "the work is done by another process"
        return self.finished()


@pytest.fixture
def researcher(qapp, qtbot, store):
    """The store has the recent studies, and so must outlast the desk."""
    made = Researcher(qtbot)
    yield made
    made.shell.close()
    delete_now(made.shell)
