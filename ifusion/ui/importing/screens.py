"""Choosing a profile, leaving out sites, and waiting."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QButtonGroup, QFileDialog, QHeaderView, QProgressBar, QRadioButton, QTreeView

from ifusion.i18n import active, tr
from ifusion.recording.importing.importer import SiteCount
from ifusion.recording.importing.profiles import Profile
from ifusion.ui.widgets import Action, Card, Option, Screen, button, field, label, row, window_title

_Index = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole
_ROOT = QModelIndex()


class ProfileScreen(Screen):
    def __init__(self, profiles: Sequence[Profile], read: Callable[[Path], object], back: Callable[[], object]) -> None:
        super().__init__(tr("importing.title"))
        self._read = read
        self.column.addWidget(label(tr("importing.about")))
        choices, card = QButtonGroup(self), Card()
        for index, profile in enumerate(profiles):
            option = Option(QRadioButton(), tr("importing.profile", browser=profile.browser, name=profile.name))
            option.box.setChecked(index == 0)
            choices.addButton(option.box, index)
            card.column.addWidget(option)
        self.column.addWidget(card)
        others = (
            button(tr("importing.choose_folder"), self._choose_folder, not profiles),
            button(tr("importing.back"), back),
        )
        if profiles:
            self.first = button(tr("importing.next"), lambda: read(profiles[choices.checkedId()].history), True)
            self.set_footer(self.first, *others, None)
        else:
            card.column.addWidget(label(tr("importing.none_found")))
            self.first = others[0]
            self.set_footer(*others, None)
        self.column.addStretch()
        QShortcut(QKeySequence("Esc"), self, back)

    def _choose_folder(self) -> None:
        dialog = QFileDialog(self, window_title(tr("importing.choose_folder")))
        dialog.setFileMode(QFileDialog.FileMode.Directory)
        dialog.fileSelected.connect(lambda folder: self._read(Path(folder)))
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()


class WaitingScreen(Screen):
    def __init__(self, title: str, note: str, stop: Action) -> None:
        super().__init__(title)
        self.bar = QProgressBar(maximum=0, textVisible=False)
        self.bar.setAccessibleName(title)
        self.column.addWidget(self.bar)
        self.column.addWidget(label(note, "quiet"))
        self.set_footer(button(*stop), None)  # not focused, or the Enter that led here might press it
        self.column.addStretch()
        QShortcut(QKeySequence("Esc"), self, stop[1])


class _Sites(QAbstractTableModel):
    """A model of its own, since making an item for each of many thousand sites would stall the window."""

    def __init__(self, sites: Sequence[SiteCount]) -> None:
        super().__init__()
        self._all = self._shown = sites
        self.left_out: set[str] = set()

    def show_matching(self, text: str) -> None:
        self.beginResetModel()
        self._shown = [each for each in self._all if text.strip().lower() in _name(each).lower()]
        self.endResetModel()

    def tick_shown(self, on: bool) -> None:
        (self.left_out.difference_update if on else self.left_out.update)(each.site for each in self._shown)
        self.dataChanged.emit(self.index(0, 0), self.index(len(self._shown) - 1, 0))

    def rowCount(self, parent: _Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self._shown)

    def columnCount(self, parent: _Index = _ROOT) -> int:
        return 4

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> object:
        keys = "importing.site", "importing.views", "importing.bookmarks", "importing.titles"
        return tr(keys[section]) if role == _Role.DisplayRole else None

    def flags(self, index: _Index) -> Qt.ItemFlag:
        return Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsUserCheckable

    def data(self, index: _Index, role: int = _Role.DisplayRole) -> object:
        each = self._shown[index.row()]
        if role == _Role.CheckStateRole and index.column() == 0:
            return Qt.CheckState.Unchecked if each.site in self.left_out else Qt.CheckState.Checked
        if role != _Role.DisplayRole:
            return None
        counts = (active().format_field(count, "") if count else "" for count in (each.views, each.bookmarks))
        return [_name(each), *counts, "" if each.keeps_titles else tr("importing.without_titles")][index.column()]

    def setData(self, index: _Index, value: object, role: int = _Role.EditRole) -> bool:
        self.left_out ^= {self._shown[index.row()].site}
        self.dataChanged.emit(index, index)
        return True


def _name(each: SiteCount) -> str:
    return each.site or tr("importing.local_files")


class SitesScreen(Screen):
    def __init__(
        self, sites: Sequence[SiteCount], start: Callable[[set[str]], object], back: Callable[[], object]
    ) -> None:
        super().__init__(tr("importing.sites_title"))
        self._sites, self._model = sites, _Sites(sites)
        self._model.setParent(self)
        self.first = search = field(tr("importing.find_site"), inline=True)
        search.textChanged.connect(self._model.show_matching)
        tick = button(tr("importing.tick_all"), lambda: self._model.tick_shown(True))
        untick = button(tr("importing.untick_all"), lambda: self._model.tick_shown(False))
        self.list = QTreeView(rootIsDecorated=False, uniformRowHeights=True, allColumnsShowFocus=True)
        self.list.setAccessibleName(tr("importing.sites_title"))
        self.list.setModel(self._model)
        self.list.header().setStretchLastSection(False)
        self.list.header().setDefaultSectionSize(130)
        self.list.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self._count = label("", "quiet", wrap=False)
        self._start = button(tr("importing.start"), lambda: start(self._model.left_out), primary=True)
        self.column.addWidget(label(tr("importing.sites_note")))
        self.column.addLayout(row(search, tick, untick))
        self.column.addWidget(self.list, 1)
        self.set_footer(self._start, button(tr("importing.back"), back), None, self._count)
        self._model.dataChanged.connect(self._recount)
        self._recount()
        QShortcut(QKeySequence("Esc"), self, back)

    def _recount(self) -> None:
        views = [each.views for each in self._sites if each.site not in self._model.left_out]
        self._count.setText(tr("importing.chosen", sites=len(views), all=len(self._sites), views=sum(views)))
        self._start.setEnabled(bool(views))
