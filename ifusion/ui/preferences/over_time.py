"""The tab that shows how topics, sites and top pages have changed."""

from PySide6.QtWidgets import QGridLayout, QWidget

from ifusion.preferences.types import Summary
from ifusion.ui.preferences import words
from ifusion.ui.preferences.charts import Timelines
from ifusion.ui.widgets import ScrollArea, beside, label, narrow, stacked, titled

_ROWS = 6


class OverTime(ScrollArea):
    def __init__(self) -> None:
        super().__init__("Over time")

    def show_summary(self, summary: Summary) -> None:
        unit = summary["period"]
        names = [words.period_name(period["start"], unit) for period in summary["periods"]]
        if len(names) < 2:
            note = "All your reading so far is from one day. Come back after another, and see what rises and fades."
            self.hold(stacked(titled("Too early to see a change", note)))
            return
        note = f"Share of your interest in each {unit}"
        cards = [
            (titled(title, note, stacked(Timelines(title, groups[:_ROWS], names, title == "Topics"))), 1)
            for title, groups in (("Topics", summary["topics"]), ("Sites", summary["sites"]))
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
            when, what = label(name, "quiet"), narrow(title if len(title) < 70 else f"{title[:68]}…")
            when.setWordWrap(False)
            what.setWordWrap(False)
            grid.addWidget(when, index % rows, column)
            grid.addWidget(what, index % rows, column + 1)
            grid.setColumnStretch(column + 1, 1)
        self.hold(stacked(beside(*cards), titled(f"The top page of each {unit}", "", tops)))
