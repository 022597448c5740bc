"""The frame of "My preferences": its title, tabs, and empty, waiting and error states."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QButtonGroup, QHBoxLayout, QProgressBar, QStackedWidget, QVBoxLayout, QWidget

from ifusion.i18n import tr
from ifusion.preferences.types import PageRow, Summary
from ifusion.ui.preferences import words
from ifusion.ui.preferences.actions import Actions
from ifusion.ui.preferences.all_pages import AllPages
from ifusion.ui.preferences.forget_panel import ForgetPanel
from ifusion.ui.preferences.over_time import OverTime
from ifusion.ui.preferences.overview import Overview
from ifusion.ui.preferences.suggestions import SuggestionsTab
from ifusion.ui.preferences.topics_tab import TopicsTab
from ifusion.ui.widgets import ScrollArea, beside, button, label, narrow, row, stacked, titled

_WIDEST = 1400


class PreferencesScreen(QWidget):
    def __init__(self, actions: Actions, prompts_allowed: bool) -> None:
        super().__init__()
        self.setWindowTitle(tr("preferences.title"))
        self.setAccessibleName(tr("preferences.title"))
        self.setProperty("slim", True)  # its scroll bars
        self.summary: Summary | None = None
        self.forget_panel: ForgetPanel | None = None
        self._actions = actions
        self.totals, self.status, self.problem = narrow(role="quiet"), label(role="quiet"), narrow(role="warning")
        self.status.setWordWrap(False)
        self.back = button(tr("preferences.back"), actions.back)
        self.forget = button(tr("preferences.forget"), partial(self._offer_forgetting, None))
        self.retry = button(tr("preferences.retry"), self._retry)
        self.overview, self.pages = Overview(actions, prompts_allowed), AllPages(actions)
        self.over_time, self.suggestions = OverTime(), SuggestionsTab(actions)
        self.topics = TopicsTab(actions)
        self._views = (self.overview, self.pages, self.over_time, self.suggestions, self.topics)
        names = (
            tr("preferences.overview"),
            tr("preferences.all_pages"),
            tr("preferences.over_time"),
            tr("preferences.suggestions"),
            tr("preferences.topics"),
        )
        self.tabs = [button(name, partial(self.show_tab, index)) for index, name in enumerate(names)]
        group = QButtonGroup(self)
        for number, tab in enumerate(self.tabs, 1):
            QShortcut(QKeySequence(f"Ctrl+{number}"), self, tab.click)
            tab.setCheckable(True)
            tab.setMinimumWidth(tab.sizeHint().width() + 10)  # room for its text in bold
            group.addButton(tab)
        self._tab = 0
        self._aside = ScrollArea(tr("preferences.message"))  # takes the tabs' place
        self._stack = QStackedWidget()
        self._arrange()

        self.overview.topic_chosen.connect(self._go_to_topic)
        self.topics.topic_chosen.connect(self._go_to_topic)
        self.overview.list.chosen.connect(self._go_to_page)
        self.pages.details.forget_wanted.connect(lambda: self._offer_forgetting(self.pages.details.page))
        QShortcut(QKeySequence.StandardKey.Find, self, self._find)
        QShortcut(QKeySequence(Qt.Key.Key_Escape), self, self._escape)
        QShortcut(QKeySequence("Alt+Left"), self, self._escape)
        self.setFocusProxy(self.back)

    def _arrange(self) -> None:
        body = QWidget()
        body.setMaximumWidth(_WIDEST)
        column = QVBoxLayout(body)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        title = label(tr("preferences.title"), "title")
        top = row(title, None, *self.tabs, self.forget, self.back)
        top.insertSpacing(top.indexOf(self.forget), 18)
        column.addLayout(top)
        column.addWidget(beside((self.totals, 1), (self.status, 0)))
        self._problem_row = beside((self.problem, 1), (self.retry, 0))
        column.addWidget(self._problem_row)
        self._problem_row.hide()
        column.addSpacing(12)
        column.addWidget(self._stack, 1)
        for view in (*self._views, self._aside):
            self._stack.addWidget(view)
        margins = QHBoxLayout(self)
        margins.setContentsMargins(26, 16, 26, 16)
        margins.addWidget(body)
        self.forget.setHidden(self._actions.read_only)

    def show_summary(self, summary: Summary) -> None:
        """A choice of what to forget that is under way stays on top."""
        if summary == self.summary:
            return
        self.summary = summary
        self.totals.setText(words.totals(summary))
        if summary["pages"]:
            for view in self._views:
                view.show_summary(summary)
        if self.forget_panel is None and (
            self._stack.currentWidget() is self._aside or not self.tabs[self._tab].isChecked() or not summary["pages"]
        ):
            self._show_content()

    def show_tab(self, index: int) -> None:
        self._tab = index
        self.tabs[index].setChecked(True)
        self._stack.setCurrentIndex(index)

    def show_waiting(self, title: str, note: str, can_leave: bool = True) -> None:
        """Nothing of the earlier summary is shown again."""
        self.summary = self.forget_panel = None
        self.totals.setText("")
        self.pages.clear()
        self.overview.list.clear()
        self.topics.clear()
        progress = QProgressBar(minimum=0, maximum=0, textVisible=False)
        progress.setAccessibleName(title)
        self._put_aside(titled(title, note, progress))
        self.back.setEnabled(can_leave)

    def show_status(self, text: str) -> None:
        self.status.setText(text)

    def show_problem(self, text: str) -> None:
        self.problem.setText(text)
        self._problem_row.show()
        self.status.clear()
        self.back.setEnabled(True)
        if self.summary is None:
            self._put_aside(titled(tr("preferences.failed"), tr("preferences.failed_note")))
            self.retry.setFocus()

    def _retry(self) -> None:
        self._problem_row.hide()
        self._actions.retry()

    def _show_content(self) -> None:
        self.forget_panel = None
        if self.summary is None or not self.summary["pages"]:
            self._put_aside(titled(tr("preferences.empty"), tr("preferences.empty_note")))
            self.forget.setEnabled(True)  # there may still be bookmarks and cookies
            return
        for widget in (*self.tabs, self.forget):
            widget.setEnabled(True)
        self.show_tab(self._tab)
        self.setFocusProxy(self.tabs[self._tab])
        self.tabs[self._tab].setFocus()

    def _put_aside(self, card: QWidget) -> None:
        self.back.setFocus()
        for widget in (*self.tabs, self.forget):
            widget.setEnabled(False)
        holder = beside((QWidget(), 1), (stacked(card), 3), (QWidget(), 1))
        holder.setContentsMargins(0, 50, 0, 0)
        self._aside.hold(holder)
        self._stack.setCurrentWidget(self._aside)

    def _offer_forgetting(self, page: PageRow | None) -> None:
        self.forget_panel = ForgetPanel(page, self._actions.forget, self._show_content, self._actions.has_imports())
        self._put_aside(self.forget_panel)
        self.forget_panel.first.setFocus()

    def _go_to_topic(self, topic: str) -> None:
        self.show_tab(1)
        self.pages.show_only(topic=topic)

    def _go_to_page(self, page: PageRow) -> None:
        self.show_tab(1)
        self.pages.show_only(page=page)

    def _find(self) -> None:
        if self.tabs[1].isEnabled():
            self.show_tab(1)
            self.pages.search.setFocus()
            self.pages.search.selectAll()

    def _escape(self) -> None:
        if self.forget_panel is not None:
            self._show_content()
        else:
            self.back.click()
