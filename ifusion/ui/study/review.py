"""Exactly what will be sent, with any page taken out by one key or click."""

import time
from collections.abc import Collection, Iterable, Sequence
from html import escape

from PySide6.QtCore import QPoint, QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtWidgets import QHeaderView, QTabWidget, QTreeWidget, QTreeWidgetItem

from ifusion.i18n import tr
from ifusion.study.definition.study import Study
from ifusion.study.results.bundle import Bundle
from ifusion.study.results.quotations import clearing
from ifusion.study.run.review import clock_text, reviewed_details, reviewed_pages, stored_text
from ifusion.ui.study.frame import StepScreen
from ifusion.ui.widgets import button, escape_mnemonic, field, label, row, text_box

_SLICE = 0.015  # seconds
_FIND_FROM = 15  # pages, which is about what fits on the screen


def _list(name: str, headings: Sequence[str], rows: Iterable[Sequence[str]]) -> QTreeWidget:
    """The first two columns share the room that the others leave."""
    widget = QTreeWidget()
    widget.setAccessibleName(name)
    widget.setHeaderLabels(list(headings))
    widget.setRootIsDecorated(False)
    widget.setUniformRowHeights(True)
    widget.setAllColumnsShowFocus(True)
    widget.setFrameShape(QTreeWidget.Shape.NoFrame)
    widget.setProperty("role", "list")
    widget.header().setStretchLastSection(False)
    for column in (0, 1):
        widget.header().setSectionResizeMode(column, QHeaderView.ResizeMode.Stretch)
    for cells in rows:
        _set_texts(QTreeWidgetItem(widget, list(cells)), *cells[:2])
    return widget


def _set_texts(item: QTreeWidgetItem, *texts: str) -> None:
    for column, text in enumerate(texts):
        item.setText(column, text)
        item.setToolTip(column, f"<p>{escape(text)}</p>")


class ReviewScreen(StepScreen):
    removed_changed = Signal()
    confirmed = Signal()

    def __init__(self, study: Study, bundle: Bundle, removed: Collection[str]) -> None:
        super().__init__(tr("study.review_title"), 1100)
        self._bundle, self.removed = bundle, set(removed)
        pages = reviewed_pages(study, bundle)
        # Without it, an address's last slash comes first.
        self._mark = "\N{LEFT-TO-RIGHT MARK}" if self.isRightToLeft() else ""
        self.pages = _list(
            tr("study.review_pages"),
            (
                tr("study.column_title"),
                tr("study.column_address"),
                tr("study.column_views"),
                tr("study.column_time"),
                tr("study.column_rating"),
            ),
            ((page.title, page.url, str(page.views), clock_text(page.seconds), page.rating) for page in pages),
        )
        if self.isRightToLeft():  # Workaround: Qt 6.12.1 mirrors the cells, but not their headings
            self.pages.header().setDefaultAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignAbsolute)
        self._ids = [page.id for page in pages]
        self._items = [item for at in range(len(pages)) if (item := self.pages.topLevelItem(at))]
        self._searched = [f"{page.title} {page.url}".casefold() for page in pages]
        self._found: list[int] = []
        for page, item in zip(self._ids, self._items, strict=True):
            item.setCheckState(0, Qt.CheckState.Unchecked if page in self.removed else Qt.CheckState.Checked)
            if page in self.removed:
                self._strike(item)
        self._slices = QTimer(self, interval=0)
        self._slices.timeout.connect(self._show_slice)
        self._show_what_is_left()
        self.pages.setCurrentIndex(self.pages.model().index(0, 0))
        self.pages.itemChanged.connect(self._follow_tick)
        self.pages.currentItemChanged.connect(lambda item: self.pages.setCurrentItem(item, 0))  # so that Space ticks

        details = _list(tr("study.review_rest"), ("", ""), reviewed_details(study, bundle))
        details.setHeaderHidden(True)
        self.stored = text_box(tr("study.review_raw"), read_only=True)
        self.tabs = QTabWidget()
        for widget in (self.pages, details, self.stored):
            self.tabs.addTab(widget, escape_mnemonic(widget.accessibleName()))
        self.tabs.currentChanged.connect(self._show_stored)
        self.count = label(role="quiet")
        self._count()

        self.column.addWidget(label(tr("study.review_help") if pages else tr("study.review_empty")))
        self.query = field(tr("study.review_find"), width=360)
        self.query.setPlaceholderText(tr("study.review_find"))
        self.query.textChanged.connect(self._find)
        self.all_found = button("", self._tick_found)
        self.column.addLayout(row(self.query, self.all_found, None))
        self.query.setVisible(len(pages) >= _FIND_FROM)
        self.all_found.hide()
        self.column.addWidget(self.tabs, 1)
        self.column.addWidget(self.count)
        if pages and bundle.removed_pages is not None:
            self.column.addWidget(label(tr("study.review_removed"), "quiet"))
        self.confirm = self.add_footer(tr("study.make_file"), self.confirmed.emit)
        self.first = self.pages if pages else self.confirm

    def _strike(self, item: QTreeWidgetItem) -> None:
        font = self.pages.font()
        font.setStrikeOut(item.checkState(0) == Qt.CheckState.Unchecked)
        for column in range(item.columnCount()):
            item.setFont(column, font)

    def _follow_tick(self, item: QTreeWidgetItem) -> None:
        page = self._ids[self.pages.indexOfTopLevelItem(item)]
        if (item.checkState(0) == Qt.CheckState.Unchecked) != (page in self.removed):
            self.removed ^= {page}
            self._strike(item)
            self._follow_removal()

    def _follow_removal(self) -> None:
        self._show_what_is_left()
        self._count()
        self._offer_all()
        self.removed_changed.emit()

    def _find(self, text: str) -> None:
        words = text.casefold().split()
        found = [at for at, each in enumerate(self._searched) if all(word in each for word in words)]
        shown = set(found)
        for at, item in enumerate(self._items):
            if item.isHidden() == (at in shown):
                item.setHidden(at not in shown)
        self._found = found if words else []
        self._offer_all()

    def _are_all_unticked(self) -> bool:
        return all(self._ids[at] in self.removed for at in self._found)

    def _offer_all(self) -> None:
        key = "study.review_tick_found" if self._are_all_unticked() else "study.review_untick_found"
        self.all_found.setText(escape_mnemonic(tr(key, count=len(self._found))))
        self.all_found.setVisible(bool(self._found))

    def _tick_found(self) -> None:
        ticks, pages = self._are_all_unticked(), {self._ids[at] for at in self._found}
        self.removed = self.removed - pages if ticks else self.removed | pages
        with QSignalBlocker(self.pages):
            for at in self._found:
                self._items[at].setCheckState(0, Qt.CheckState.Checked if ticks else Qt.CheckState.Unchecked)
                self._strike(self._items[at])
        self._follow_removal()

    def _show_what_is_left(self) -> None:
        """A page that quotes an unticked one loses that part of its address or title.

        Finding those among a week's pages takes too long for one go, so it begins with the rows in sight.
        """
        pages = self._bundle.recording.pages
        kept, gone = ([page for page in pages if (page.id in self.removed) is wanted] for wanted in (False, True))
        clear, top = clearing(kept, gone), max(0, self.pages.indexAt(QPoint()).row())
        order = (*range(top, len(pages)), *range(min(top, len(pages))))
        self._left = ((at, pages[at] if pages[at].id in self.removed else clear(pages[at])) for at in order)
        self._slices.start()
        self._show_slice()

    def _show_slice(self) -> None:
        end = time.perf_counter() + _SLICE
        for at, page in self._left:
            item, texts = self._items[at], (page.title or page.url, page.url + self._mark)
            if texts != (item.text(0), item.text(1)):
                _set_texts(item, *texts)
            if time.perf_counter() > end:
                return
        self._slices.stop()

    def _count(self) -> None:
        kept = len(set(self._ids) - self.removed)
        self.count.setText(tr("study.review_count", kept=kept, total=len(self._ids)))

    def _show_stored(self) -> None:
        if self.tabs.currentIndex() == self.tabs.indexOf(self.stored):
            self.stored.setPlainText(stored_text(self._bundle.without(self.removed)))
