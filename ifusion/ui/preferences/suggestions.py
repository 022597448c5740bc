"""The tr("preferences.suggestions") tab: unopened links, items from a catalog, and what the person leans to."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QWidget

from ifusion.i18n import tr
from ifusion.preferences.types import CatalogSuggestions, ItemProfile, Suggestion, Summary
from ifusion.ui.preferences.actions import Actions
from ifusion.ui.preferences.charts import Bar, Bars
from ifusion.ui.preferences.suggestion_entry import SuggestionEntry
from ifusion.ui.widgets import Card, ScrollArea, beside, button, prepare_dialog, row, stacked, strong, titled

_TABLES = "*.csv *.tsv *.txt *.xlsx *.xls *.ods *.parquet"


class SuggestionsTab(ScrollArea):
    def __init__(self, actions: Actions) -> None:
        super().__init__(tr("preferences.suggestions"))
        self._actions = actions
        self._shown: object = None

    def show_summary(self, summary: Summary) -> None:
        showing = (summary["links"], summary["catalog"], summary["leanings"])
        if showing == self._shown:
            return
        self._shown = showing
        links = self._actions.suggestions.wanted(summary["links"])
        note = tr("preferences.links_note") if links else tr("preferences.no_links")
        card = titled(tr("preferences.links"), note, *map(self._entry, links))
        side = [_item_profile(each) for each in summary["leanings"]] or [
            titled(tr("preferences.profiles"), tr("preferences.no_profiles"))
        ]
        if summary["catalog"] or not self._actions.read_only:
            side.insert(1, self._catalog(summary["catalog"]))
        self.hold(beside((stacked(card), 13), (stacked(*side), 9)))

    def _entry(self, suggestion: Suggestion) -> QWidget:
        return SuggestionEntry(suggestion, self._actions.suggestions)

    def _catalog(self, catalog: CatalogSuggestions | None) -> Card:
        if catalog is None:
            card = titled(tr("preferences.from_catalog"), tr("preferences.no_catalog"))
            card.column.addLayout(row(button(tr("preferences.load_catalog"), self._choose_catalog), None))
            return card
        card = titled(
            tr("preferences.from_file", file=catalog["file"]), catalog["note"], *map(self._entry, catalog["items"])
        )
        if not self._actions.read_only:
            unload = button(tr("preferences.unload"), partial(self._actions.use_catalog, None))
            card.column.addLayout(row(button(tr("preferences.load_another"), self._choose_catalog), unload, None))
        return card

    def _choose_catalog(self) -> None:
        dialog = QFileDialog(self, "", str(Path.home()), tr("preferences.table_files", patterns=_TABLES))
        prepare_dialog(dialog, tr("preferences.load_catalog"))
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.fileSelected.connect(lambda file: self._actions.use_catalog(Path(file)))
        dialog.open()


def _item_profile(profile: ItemProfile) -> Card:
    parts: list[QWidget] = []
    for attribute, weights in profile["weights"].items():
        most, name = max(map(abs, weights.values())), tr(f"preferences.attribute_{attribute}")
        bars = [
            Bar(
                value, abs(weight) / most, tr("preferences.liked" if weight > 0 else "preferences.disliked"), weight < 0
            )
            for value, weight in weights.items()
        ]
        parts += [strong(name), Bars(name, bars)]
    for attribute, ideal in profile["ideals"].items():
        name, _, currency = attribute.partition(" in ")
        parts.append(strong(tr(f"preferences.ideal_{name}", value=ideal, currency=currency)))
    kind = profile["kind"].split()[0]
    return titled(tr(f"preferences.profile_{kind}"), tr("preferences.from_items", count=profile["items"]), *parts)
