"""The tab that shows how topics, sites and top pages have changed."""

from datetime import date

from PySide6.QtWidgets import QGridLayout, QWidget

from ifusion.i18n import tr
from ifusion.preferences.types import Summary
from ifusion.ui.preferences import words
from ifusion.ui.preferences.charts import Timelines
from ifusion.ui.widgets import ScrollArea, beside, label, narrow, shorten, stacked, titled

_ROWS = 6


class OverTime(ScrollArea):
    def __init__(self) -> None:
        super().__init__(tr("preferences.over_time"))

    def show_summary(self, summary: Summary) -> None:
        unit = summary["period"]
        names = [words.period_name(date.fromisoformat(period["start"]), unit) for period in summary["periods"]]
        if len(names) < 2:
            note = tr("preferences.too_early_note")
            self.hold(stacked(titled(tr("preferences.too_early"), note)))
            return
        note = tr(f"preferences.share_by_{unit}")
        cards = [
            (titled(title, note, stacked(Timelines(title, groups[:_ROWS], names, groups is summary["topics"]))), 1)
            for title, groups in (
                (tr("preferences.topics"), summary["topics"]),
                (tr("preferences.sites"), summary["sites"]),
            )
            if groups
        ]
        tops = QWidget()
        grid = QGridLayout(tops)
        grid.setContentsMargins(0, 0, 0, 0)
        read = [
            (name, each["top_page"]) for name, each in zip(names, summary["periods"], strict=True) if each["top_page"]
        ]
        rows = (len(read) + 1) // 2
        for index, (name, title) in enumerate(reversed(read)):
            column = index // rows * 2
            when, what = label(name, "quiet"), narrow(shorten(title, 70))
            when.setWordWrap(False)
            what.setWordWrap(False)
            grid.addWidget(when, index % rows, column)
            grid.addWidget(what, index % rows, column + 1)
            grid.setColumnStretch(column + 1, 1)
        self.hold(stacked(beside(*cards), titled(tr(f"preferences.top_page_by_{unit}"), "", tops)))
