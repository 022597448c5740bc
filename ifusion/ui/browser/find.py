"""Find in page."""

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWebEngineCore import QWebEngineFindTextResult, QWebEnginePage
from PySide6.QtWidgets import QFrame, QHBoxLayout, QToolButton

from ifusion.i18n import tr
from ifusion.ui.browser.tab import Tab
from ifusion.ui.widgets import IconButton, escape_mnemonic, field, has_keyboard, label

_Flag = QWebEnginePage.FindFlag


class FindBar(QFrame):
    searched = Signal(Tab)  # once for each search, however it is typed, corrected or stepped through

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("find")
        self._tab: Tab | None = None
        self._counted = ""
        self.field = field("", width=300, inline=True)
        self.field.textEdited.connect(lambda: self.step(1))
        self.count = label(role="quiet", wrap=False)
        self.match_case = QToolButton()
        self.match_case.setCheckable(True)
        self.match_case.toggled.connect(lambda: self.step(1))
        row = QHBoxLayout(self)
        row.setContentsMargins(10, 4, 8, 5)
        row.addWidget(self.field)
        row.addWidget(IconButton("up", "browser.find_previous", lambda: self.step(-1), "Shift+F3"))
        row.addWidget(IconButton("down", "browser.find_next", lambda: self.step(1), "F3"))
        row.addWidget(self.match_case)
        row.addSpacing(10)
        row.addWidget(self.count, 1)
        row.addWidget(IconButton("close", "browser.close", self.finish, size=16))
        self.setFocusProxy(self.field)
        self._set_texts()

    def _set_texts(self) -> None:
        self.field.setPlaceholderText(tr("browser.find"))
        self.field.setAccessibleName(tr("browser.find"))
        self.match_case.setText(escape_mnemonic(tr("browser.find_case")))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.LanguageChange:
            self._set_texts()
        super().changeEvent(event)

    def begin(self, tab: Tab) -> None:
        if self._tab is None:
            self._tab = tab
            tab.web_page.findTextFinished.connect(self._show_result)
            tab.navigating.connect(self.finish)
        self.show()
        self.field.setFocus()
        self.field.selectAll()

    def step(self, direction: int) -> None:
        if self._tab is None:
            return
        text = self.field.text()
        flags = _Flag.FindBackward if direction < 0 else _Flag(0)
        self._tab.findText(text, flags | _Flag.FindCaseSensitively if self.match_case.isChecked() else flags)
        if not text:
            self.count.clear()
        elif not self._counted or self._counted[0] != text[0]:
            self.searched.emit(self._tab)
        self._counted = text

    def finish(self) -> None:
        if self._tab is not None:
            tab, self._tab, self._counted = self._tab, None, ""
            tab.web_page.findTextFinished.disconnect(self._show_result)
            tab.navigating.disconnect(self.finish)
            tab.findText("")
            self.count.clear()
            if has_keyboard(self):
                tab.take_keyboard()
            self.hide()

    def _show_result(self, result: QWebEngineFindTextResult) -> None:
        if self.field.text():
            count = tr("browser.find_count", number=result.activeMatch(), count=result.numberOfMatches())
            self.count.setText(count if result.numberOfMatches() else tr("browser.find_nothing"))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.finish()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.step(-1 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1)
        else:
            super().keyPressEvent(event)
