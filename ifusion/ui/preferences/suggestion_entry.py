"""One suggestion, with opening, saving and dismissing it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QWidget

from ifusion.i18n import tr
from ifusion.preferences.editing import dismiss
from ifusion.preferences.types import Suggestion
from ifusion.signals.addresses import host_of, within
from ifusion.store.store import Store
from ifusion.ui.preferences import words
from ifusion.ui.widgets import Button, button, narrow, stacked, strong


@dataclass(frozen=True)
class SuggestionActions:
    store: Store
    open_url: Callable[[str], object] | None
    read_only: bool = False

    def wanted(self, suggestions: Iterable[Suggestion]) -> list[Suggestion]:
        """A stored summary may be older than a dismissal, or than the exclusion of a site."""
        dismissed, excluded = set(self.store.state.dismissed), self.store.settings.excluded
        return [
            each for each in suggestions if each["url"] not in dismissed and not within(host_of(each["url"]), excluded)
        ]


class SuggestionEntry(QWidget):
    def __init__(self, suggestion: Suggestion, actions: SuggestionActions, can_save: bool = True) -> None:
        super().__init__()
        self._store, self._url, self._title = actions.store, suggestion["url"], suggestion["title"]
        about = words.facts(suggestion["site"], suggestion["why"])
        self._line = QHBoxLayout(self)
        self._line.setContentsMargins(0, 5, 0, 0)
        self._line.addWidget(stacked(strong(self._title), narrow(about, "quiet"), gap=1), 1)
        if self._url and (open_url := actions.open_url):
            self._add("open", lambda: open_url(self._url))
        if self._url and not actions.read_only:
            if can_save:
                self._save_button = self._add("save", self._toggle_saved)
                self._show_saved()
            self._add("dismiss", self._dismiss)

    def _add(self, name: str, action: Callable[[], object]) -> Button:
        made = button(tr(f"preferences.entry_{name}"), action)
        made.setAccessibleName(tr(f"preferences.entry_{name}_named", title=self._title))
        made.setProperty("role", "compact")
        self._line.addWidget(made, 0, Qt.AlignmentFlag.AlignTop)
        return made

    def _toggle_saved(self) -> None:
        pages = self._store.pages
        if pages.is_bookmarked(self._url):
            pages.remove_bookmark(self._url)
        else:
            pages.add_bookmark(self._url, self._title)
        self._show_saved()

    def _show_saved(self) -> None:
        is_saved = self._store.pages.is_bookmarked(self._url)
        self._save_button.setCheckable(True)
        self._save_button.setChecked(is_saved)
        self._save_button.setText(tr("preferences.entry_saved" if is_saved else "preferences.entry_save"))

    def _dismiss(self) -> None:
        dismiss(self._store, self._url)
        self.hide()  # Qt passes the keyboard on to the next entry
