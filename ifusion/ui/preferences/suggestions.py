"""The "You may like" tab: unopened links, items from a catalog, and what the person leans to."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QWidget

from ifusion.plural import counted
from ifusion.preferences.types import CatalogSuggestions, ItemProfile, Suggestion, Summary
from ifusion.ui.preferences.actions import Actions
from ifusion.ui.preferences.charts import Bar, Bars
from ifusion.ui.widgets import Card, ScrollArea, beside, button, narrow, row, stacked, strong, titled

_TABLES = "Tables (*.csv *.tsv *.txt *.xlsx *.xls *.ods *.parquet);;All files (*)"


class SuggestionsTab(ScrollArea):
    def __init__(self, actions: Actions) -> None:
        super().__init__("You may like")
        self._actions = actions
        self._shown: object = None

    def show_summary(self, summary: Summary) -> None:
        showing = (summary["links"], summary["catalog"], summary["leanings"])
        if showing == self._shown:
            return
        self._shown = showing
        note = (
            "Ranked by what you like. Nothing is fetched until you open one."
            if summary["links"]
            else "None yet. Links that you scroll past appear here when they match what you like."
        )
        links = titled("Links that you saw and did not open", note, *map(self._entry, summary["links"]))
        side = [_leaning(leaning) for leaning in summary["leanings"]] or [
            titled(
                "What you lean to", "Look at a few products, books, films or recipes, and your leanings appear here."
            )
        ]
        if summary["catalog"] or not self._actions.read_only:
            side.insert(1, self._catalog(summary["catalog"]))
        self.hold(beside((stacked(links), 13), (stacked(*side), 9)))

    def _entry(self, suggestion: Suggestion) -> QWidget:
        about = "  ·  ".join(filter(None, (suggestion["site"], suggestion["why"])))
        text = stacked(strong(suggestion["title"]), narrow(about, "quiet"), gap=1)
        entry = beside((text, 1))
        entry.setContentsMargins(0, 5, 0, 0)
        if suggestion["url"] and self._actions.open_url and (line := entry.layout()):
            opener = button("Open", partial(self._actions.open_url, suggestion["url"]))
            opener.setAccessibleName(f"Open {suggestion['title']}")
            line.addWidget(opener)
            line.setAlignment(opener, Qt.AlignmentFlag.AlignTop)
        return entry

    def _catalog(self, picks: CatalogSuggestions | None) -> Card:
        if picks is None:
            card = titled("From a catalog", "Load a table of books, films or products, and see which would suit you.")
            card.column.addLayout(row(button("Load a catalog…", self._choose_catalog), None))
            return card
        card = titled(f"From {picks['file']}", picks["note"], *map(self._entry, picks["items"]))
        if not self._actions.read_only:
            unload = button("Unload", partial(self._actions.use_catalog, None))
            card.column.addLayout(row(button("Load another…", self._choose_catalog), unload, None))
        return card

    def _choose_catalog(self) -> None:
        dialog = QFileDialog(self, "Load a catalog – iFusion", str(Path.home()), _TABLES)
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.fileSelected.connect(lambda file: self._actions.use_catalog(Path(file)))
        dialog.open()


def _leaning(leaning: ItemProfile) -> Card:
    parts: list[QWidget] = []
    for attribute, weights in leaning["weights"].items():
        most = max(map(abs, weights.values()))
        bars = [
            Bar(value, abs(weight) / most, "drawn to" if weight > 0 else "less so", muted=weight < 0)
            for value, weight in weights.items()
        ]
        parts += [strong(attribute.capitalize()), Bars(attribute, bars)]
    for attribute, ideal in leaning["ideals"].items():
        number = f"{ideal:,.2f}" if attribute.startswith("price") else f"{ideal:,.0f}"
        parts.append(strong(f"{attribute[0].upper()}{attribute[1:]}: around {number}"))
    note = f"From the {counted(leaning['items'], 'item')} that you looked at"
    return titled(f"What you lean to in {leaning['kind']}", note, *parts)
