"""Choosing what to forget, with what it will cost said first."""

from collections.abc import Callable
from datetime import UTC, date, datetime, time, timedelta
from typing import cast

from PySide6.QtCore import QDate
from PySide6.QtWidgets import QDateEdit, QRadioButton

from ifusion.preferences.types import PageRow
from ifusion.recording.forgetting import DateRange, Everything, OnePage, Site, Target
from ifusion.ui.preferences import words
from ifusion.ui.widgets import Card, button, escape_mnemonic, label, narrow, row

WARNING = (
    "This cannot be undone. It also clears the cookies and storage of all sites, so it may sign you out of them. "
    "Files that you exported, saved or downloaded stay where they are."
)


class ForgetPanel(Card):
    def __init__(self, page: PageRow | None, forget: Callable[[Target], object], cancel: Callable[[], object]) -> None:
        super().__init__(
            label("What should iFusion forget?", "heading"),
            narrow("It goes from your history, ratings, bookmarks, pictures and topics, and from the model.", "quiet"),
        )
        self.choices: dict[QRadioButton, Callable[[], Target]] = {}
        if page:
            self._offer(f"This page: {words.name_of(page)[:80]}", lambda: OnePage(page["url"], page["id"]))
            if page["site"]:
                self._offer(f"This site: all of {page['site']}", lambda: Site(page["site"]))
        self._offer("The last hour", lambda: _last(timedelta(hours=1)))
        self._offer("The last 24 hours", lambda: _last(timedelta(days=1)))
        self.since, self.until = (QDateEdit(QDate.currentDate().addDays(days)) for days in (-7, 0))
        between = QRadioButton("The days from")
        self.choices[between] = self._days
        for name, edit in (("First day to forget", self.since), ("Last day to forget", self.until)):
            edit.setAccessibleName(name)
            edit.setCalendarPopup(True)
            edit.setDisplayFormat("d MMM yyyy")
            edit.dateChanged.connect(lambda: between.setChecked(True))
        self.column.addLayout(row(between, self.since, label("to"), self.until, None))
        self._offer("Everything", Everything)
        if page is None:
            self.column.addWidget(narrow("To forget one page or one site, choose it under All pages.", "quiet"))
        self.first = next(iter(self.choices))
        self.first.setChecked(True)
        self.confirm = button("Forget it", lambda: forget(self.target()), primary=True)
        self.cancel = button("Cancel", cancel)
        self.column.setSpacing(12)
        self.column.addWidget(narrow(WARNING, "warning"))
        self.column.addLayout(row(self.confirm, self.cancel, None))

    def target(self) -> Target:
        return next(make for choice, make in self.choices.items() if choice.isChecked())()

    def _offer(self, text: str, make: Callable[[], Target]) -> None:
        choice = QRadioButton(escape_mnemonic(text))
        self.choices[choice] = make
        self.column.addWidget(choice)

    def _days(self) -> DateRange:
        first, last = sorted(cast(date, edit.date().toPython()) for edit in (self.since, self.until))
        return DateRange(*(datetime.combine(day, time()).astimezone() for day in (first, last + timedelta(days=1))))


def _last(span: timedelta) -> DateRange:
    now = datetime.now(UTC)
    return DateRange(now - span, now + timedelta(minutes=1))
