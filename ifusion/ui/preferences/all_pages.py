"""The tab that searches and filters every page."""

from collections.abc import Iterable
from dataclasses import replace
from typing import get_args

from PySide6.QtCore import QSignalBlocker, QTimer
from PySide6.QtWidgets import QComboBox, QLineEdit, QVBoxLayout, QWidget

from ifusion.i18n import tr
from ifusion.preferences.types import PAGES_AT_ONCE, FoundPages, PageFilter, PageOrder, PageQuery, PageRow, Summary
from ifusion.ui.preferences.actions import Actions
from ifusion.ui.preferences.details import PageDetails
from ifusion.ui.preferences.page_list import PageList
from ifusion.ui.widgets import GAP, Card, ScrollArea, beside, narrow, row

_TYPING_PAUSE = 150  # milliseconds
_DAYS = {"any": None, "day": 1, "week": 7, "month": 31, "year": 366}


class AllPages(QWidget):
    def __init__(self, actions: Actions) -> None:
        super().__init__()
        self._actions = actions
        self._asked: PageQuery | None = None
        self._answered = True
        self.search = QLineEdit(placeholderText=tr("preferences.search_hint"), clearButtonEnabled=True, maxLength=200)
        self.search.setAccessibleName(tr("preferences.search"))
        self.search.setObjectName("search")
        self.topic = self._choice(tr("preferences.topic"), [(tr("preferences.all_topics"), "")])
        self.site = self._choice(tr("preferences.site"), [(tr("preferences.all_sites"), "")])
        self.only = self._choice(
            tr("preferences.which_pages"), [(tr(f"preferences.only_{each}"), each) for each in get_args(PageFilter)]
        )
        self.days = self._choice(
            tr("preferences.when_read"), [(tr(f"preferences.past_{name}"), days) for name, days in _DAYS.items()]
        )
        self.order = self._choice(
            tr("preferences.order"), [(tr(f"preferences.order_{each}"), each) for each in get_args(PageOrder)]
        )
        self.count = narrow(role="quiet")
        self.list = PageList(tr("preferences.pages_found"), actions.thumbnail)
        self.details = PageDetails(actions)
        side = ScrollArea(tr("preferences.chosen_page"))
        side.hold(beside((self.details, 1)))
        self.details.show_page(None)

        filters = row(self.search, self.topic, self.site, self.only, self.days, self.order)
        filters.setStretch(0, 1)
        self.search.setMinimumHeight(self.order.minimumHeight())
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(GAP)
        column.addLayout(filters)
        column.addWidget(beside((Card(self.count, self.list), 15), (side, 7)), 1)

        self._typing = QTimer(self, singleShot=True, interval=_TYPING_PAUSE)
        self._typing.timeout.connect(self._ask_afresh)
        self.search.textChanged.connect(lambda: self._typing.start())
        self.search.returnPressed.connect(self.list.setFocus)
        self.list.pages.more_wanted.connect(self._ask_for_more)
        self.list.selectionModel().selectionChanged.connect(self._follow_selection)
        self.list.digit_pressed.connect(self.details.correct)

    def _choice(self, name: str, options: Iterable[tuple[str, object]]) -> QComboBox:
        box = QComboBox()
        box.setAccessibleName(name)
        box.setMinimumHeight(box.sizeHint().height() + 8)
        box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        box.setMaximumWidth(180)
        for text, value in options:
            box.addItem(text, value)
        box.currentIndexChanged.connect(self._ask_afresh)
        return box

    def _query(self) -> PageQuery:
        boxes = (self.topic, self.site, self.only, self.days, self.order)
        return PageQuery(self.search.text().strip(), *(box.currentData() for box in boxes))

    def show_summary(self, summary: Summary) -> None:
        topics = [*summary["topics"], *summary["other_topics"]]
        for box, groups in ((self.topic, topics), (self.site, summary["sites"])):
            with QSignalBlocker(box):
                chosen = box.currentData()
                while box.count() > 1:
                    box.removeItem(1)
                for group in groups:
                    box.addItem(group["name"], group["name"])
                box.setCurrentIndex(max(0, box.findData(chosen)))
        self.topic.setHidden(not topics)
        if self._query() == PageQuery() and not self.list.pages.rows:
            self._show_rows(summary["pages"], summary["totals"]["pages"], None)
        else:
            self.reload()

    def reload(self) -> None:
        """Ask for the same rows again, staying with the chosen page."""
        page = self.details.page
        limit = max(PAGES_AT_ONCE, len(self.list.pages.rows))
        self._ask(replace(self._query(), limit=limit, follow=page["id"] if page else ""))

    def show_only(self, topic: str = "", page: PageRow | None = None) -> None:
        """Clear the filters, then show one topic's pages, or go to one page."""
        before = self._query()
        for widget in (self.search, self.topic, self.site, self.only, self.days, self.order):
            with QSignalBlocker(widget):
                if isinstance(widget, QComboBox):
                    widget.setCurrentIndex(max(0, widget.findData(topic)) if widget is self.topic else 0)
                else:
                    widget.clear()
        if page:
            self._show_rows(self.list.pages.rows, self.list.pages.total, page)
            self.list.scrollTo(self.list.currentIndex())
        if self._query() != before:
            self._ask(replace(self._query(), follow=page["id"] if page else ""))
        self.list.setFocus()

    def show_found(self, found: FoundPages) -> None:
        if found.query != self._asked:
            return
        self._answered = True
        if found.query.offset:
            if found.query.offset == len(self.list.pages.rows):
                self.list.pages.extend(found.rows, found.total)
            return
        if not found.query.follow:
            self.list.scrollToTop()
            self._show_rows(found.rows, found.total, None)
            return
        shown = self.details.page  # the person may have moved on while this was being worked out
        known = [*found.rows, *filter(None, [found.followed])]
        self._show_rows(found.rows, found.total, next((p for p in known if shown and p["id"] == shown["id"]), None))

    def clear(self) -> None:
        self._asked, self._answered = None, True
        with QSignalBlocker(self.search):
            self.search.clear()
        self.list.clear()
        self.details.show_page(None)

    def _show_rows(self, rows: list[PageRow], total: int, page: PageRow | None) -> None:
        page = page or next(iter(rows), None)
        self.list.show_rows(rows, total, page["id"] if page else "")
        self.details.show_page(page)
        self.count.setText(tr("preferences.pages", count=total) if total else tr("preferences.no_match"))

    def _follow_selection(self) -> None:
        if page := self.list.current_page():
            self.details.show_page(page)

    def _ask_afresh(self) -> None:
        self.count.setText(tr("preferences.searching"))
        self._ask(self._query())

    def _ask_for_more(self) -> None:
        if self._answered and self.isVisible() and not self._typing.isActive():
            self._ask(replace(self._query(), offset=len(self.list.pages.rows)))

    def _ask(self, query: PageQuery) -> None:
        self._asked, self._answered = query, False
        self._actions.search(query)
