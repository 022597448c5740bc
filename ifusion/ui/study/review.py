"""Exactly what will be sent, with any page taken out by one key or click."""

from collections.abc import Collection, Iterable, Sequence
from html import escape

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QHeaderView, QTabWidget, QTreeWidget, QTreeWidgetItem

from ifusion.i18n import tr
from ifusion.study.definition.study import Study
from ifusion.study.results.bundle import Bundle
from ifusion.study.run.review import clock_text, reviewed_details, reviewed_pages, stored_text
from ifusion.ui.study.frame import StepScreen
from ifusion.ui.widgets import escape_mnemonic, label, text_box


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
        for index, page in enumerate(self._ids):
            if item := self.pages.topLevelItem(index):
                item.setCheckState(0, Qt.CheckState.Unchecked if page in removed else Qt.CheckState.Checked)
                self._strike(item)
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
            self._show_what_is_left()
            self._count()
            self.removed_changed.emit()

    def _show_what_is_left(self) -> None:
        """A page that quotes an unticked one loses that part of its address or title."""
        left = {page.id: page for page in self._bundle.without(self.removed).recording.pages}
        for index, whole in enumerate(self._bundle.recording.pages):
            if item := self.pages.topLevelItem(index):
                page = left.get(whole.id, whole)
                _set_texts(item, page.title or page.url, page.url + self._mark)

    def _count(self) -> None:
        kept = len(set(self._ids) - self.removed)
        self.count.setText(tr("study.review_count", kept=kept, total=len(self._ids)))

    def _show_stored(self) -> None:
        if self.tabs.currentIndex() == self.tabs.indexOf(self.stored):
            self.stored.setPlainText(stored_text(self._bundle.without(self.removed)))
