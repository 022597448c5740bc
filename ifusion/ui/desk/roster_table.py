"""The table of who has returned what."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QItemSelectionModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QAbstractItemView, QTableView

from ifusion.i18n import tr
from ifusion.study.results.roster_rows import Person
from ifusion.ui.theme import colours
from ifusion.ui.widgets import tooltip

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_COLUMNS: dict[str, tuple[int, Callable[[Person], Any]]] = {  # each with its width
    "participant": (150, lambda each: each.user),
    "condition": (120, lambda each: each.condition),
    "status": (95, lambda each: tr("desk.excluded" if each.excluded else "desk.included")),
    "sessions": (95, lambda each: each.sessions),
    "views": (75, lambda each: each.views),
    "ratings": (85, lambda each: each.ratings),
    "minutes": (85, lambda each: round(each.minutes, 1)),
    "receipts": (150, lambda each: each.receipts),
    "flags": (100, lambda each: tuple(each.flags)),
}
_VALUES = [value for _, value in _COLUMNS.values()]


def _text(value: Any) -> str:
    return ", ".join(map(str, value)) if isinstance(value, tuple) else str(value)


class _People(QAbstractTableModel):
    people: Sequence[Person] = ()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.people)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(_COLUMNS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        is_name = role == Qt.ItemDataRole.DisplayRole and orientation == Qt.Orientation.Horizontal
        return tr(f"desk.column_{list(_COLUMNS)[section]}") if is_name else None

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        person = self.people[index.row()]
        if role == Qt.ItemDataRole.DisplayRole:
            return _text(_VALUES[index.column()](person))
        if role == Qt.ItemDataRole.ForegroundRole and person.excluded:
            return QColor(colours().quiet)
        if role == Qt.ItemDataRole.ToolTipRole:
            flags = (f"{flag}: {meaning}" for flag, meaning in person.flags.items())
            return tooltip("\n".join([person.user, _text(person.receipts), *flags]))
        return None


class RosterTable(QTableView):
    def __init__(self) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setTabKeyNavigation(False)
        self.setAlternatingRowColors(True)
        self._all: Sequence[Person] = ()
        self._words = ""
        self._model = _People(self)
        self.setModel(self._model)
        self.setAccessibleName(tr("desk.roster"))
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.verticalHeader().hide()
        header = self.horizontalHeader()
        header.setStretchLastSection(True)
        header.setHighlightSections(False)
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeading | Qt.AlignmentFlag.AlignVCenter)
        header.setSortIndicatorShown(True)
        header.setSortIndicator(0, Qt.SortOrder.AscendingOrder)
        header.sortIndicatorChanged.connect(lambda *_: self._arrange())
        for column, (width, _) in enumerate(_COLUMNS.values()):
            self.setColumnWidth(column, width)

    @property
    def shown(self) -> Sequence[Person]:
        return self._model.people

    @property
    def chosen(self) -> list[Person]:
        selection = self.selectionModel().selection()  # by spans, since asking for each of 500 rows is slow
        spans = map(selection.at, range(selection.count()))
        rows = {row for each in spans for row in range(each.top(), each.bottom() + 1)}
        return [self.shown[row] for row in sorted(rows)]

    def show_people(self, people: Sequence[Person]) -> None:
        self._all = people
        self._arrange()

    def look_for(self, words: str) -> None:
        self._words = words
        self._arrange()

    def _arrange(self) -> None:
        """One person who was chosen stays so."""
        header, chosen, words = self.horizontalHeader(), self.chosen, self._words.casefold().split()

        def fits(person: Person) -> bool:
            text = " ".join(_text(value(person)) for value in _VALUES).casefold()
            return all(word in text for word in words)

        self._model.beginResetModel()
        self._model.people = sorted(
            filter(fits, self._all) if words else self._all,
            key=_VALUES[header.sortIndicatorSection()],
            reverse=header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder,
        )
        self._model.endResetModel()
        flags = QItemSelectionModel.SelectionFlag
        for row, person in enumerate(self.shown if len(chosen) == 1 else ()):
            if person.user == chosen[0].user:
                self.selectionModel().setCurrentIndex(self._model.index(row, 0), flags.ClearAndSelect | flags.Rows)
