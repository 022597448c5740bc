"""The bookmark manager: search, open, edit and remove."""

from collections.abc import Callable

from PySide6.QtGui import QKeySequence, QShortcut

from ifusion.errors import IFusionError
from ifusion.i18n import tr
from ifusion.signals.addresses import MAX_TITLE, clean
from ifusion.store.store import Store
from ifusion.ui.browser.address_bar import web_address
from ifusion.ui.library.entry_list import Entry
from ifusion.ui.library.list_screen import ListScreen
from ifusion.ui.widgets import Alert, Card, button, field, label, row, shorten


class BookmarksScreen(ListScreen):
    def __init__(self, store: Store, open_url: Callable[[str], object], back: Callable[[], object]) -> None:
        super().__init__(tr("browser.bookmarks"), back)
        self._store = store
        self._all: list[tuple[str, Entry]] = []  # each with the text that is searched
        self._removed: list[tuple[str, str]] = []
        self._edited = ""
        self.search = self.add_search(tr("library.search_bookmarks"))
        self.name, self.address = field(tr("library.name")), field(tr("library.address"))
        self.name.setMaxLength(MAX_TITLE)
        self.editor = Card(label(tr("library.name")), self.name, label(tr("library.address")), self.address)
        save = button(tr("library.save"), self._save, primary=True)
        self.editor.column.addLayout(row(save, button(tr("browser.cancel"), self._stop_editing), None))
        self.problem = Alert()
        self.column.addWidget(self.editor)
        self.column.addWidget(self.problem)
        self.editor.hide()
        self.open = button(tr("browser.open"), lambda: open_url(self.list.subject[0]), primary=True)
        self.edit = button(tr("library.edit"), self._edit)
        self.remove = button(tr("library.remove"), self._remove)
        self.undo = button(tr("browser.undo"), self._undo)
        QShortcut(QKeySequence("F2"), self, self.edit.click)
        QShortcut(QKeySequence("Ctrl+Z"), self, self.undo.click)
        self.set_footer(self.open, self.edit, self.remove, self.undo, self.status)
        self.footer.setStretch(4, 1)

        self.search.textChanged.connect(lambda: self._show(0))
        self.list.chosen.connect(self.open.click)
        self.list.delete_pressed.connect(self.remove.click)
        self.list.moved.connect(self._enable)
        for each in (self.name, self.address):
            each.returnPressed.connect(self._save)
        self._load(0)

    def _load(self, current: int) -> None:
        self._all = [
            (f"{title} {url}".casefold(), Entry(title or url, url if title else "", subject=(url, title)))
            for url, title in self._store.pages.bookmarks()
        ]
        self._show(current)

    def _show(self, current: int) -> None:
        words = self.search.text().casefold().split()
        self.list.replace([entry for text, entry in self._all if all(map(text.__contains__, words))], current)
        self.show_list_or(tr("library.no_match" if self._all else "browser.no_bookmarks"))

    def _enable(self) -> None:
        for each in (self.open, self.edit, self.remove):
            each.setEnabled(self.list.subject is not None and not self._edited)
        self.undo.setEnabled(bool(self._removed) and not self._edited)
        for widget in (self.list, self.search):
            widget.setEnabled(not self._edited)

    def _change(self, change: Callable[[], object]) -> bool:
        try:
            with self._store.transaction():
                change()
        except IFusionError as error:
            self.problem.say(tr("preferences.not_changed", cause=error))
            return False
        self.problem.say("")
        return True

    def _remove(self) -> None:
        url, title = self.list.subject
        if self._change(lambda: self._store.pages.remove_bookmark(url)):
            self._removed.append((url, title))
            self.status.setText(tr("library.removed", name=shorten(title or url, 50)))
            self._load(self.list.currentIndex().row())

    def _undo(self) -> None:
        if self._change(lambda: self._store.pages.add_bookmark(*self._removed[-1])):
            self._removed.pop()
            self.status.clear()
            self._load(0)
            self.list.setFocus()

    def _edit(self) -> None:
        self._edited, title = self.list.subject
        self.name.setText(title)
        self.address.setText(self._edited)
        self.editor.show()
        self.name.setFocus()
        self.name.selectAll()
        self._enable()

    def _save(self) -> None:
        url = self.address.text()
        if url != self._edited:
            if not (url := web_address(url)):
                self.problem.say(tr("library.not_an_address"))
                return
            url = clean(url).url
            if url != self._edited and self._store.pages.is_bookmarked(url):
                self.problem.say(tr("library.already_bookmarked"))
                return
        if self._change(lambda: self._store.pages.change_bookmark(self._edited, url, self.name.text().strip())):
            self._stop_editing()

    def _stop_editing(self) -> None:
        self._edited = ""
        self.problem.say("")
        self._load(self.list.currentIndex().row())
        (self.list if self.list.rows else self.search).setFocus()
        self.editor.hide()

    def escape(self) -> None:
        (self._stop_editing if self._edited else super().escape)()
