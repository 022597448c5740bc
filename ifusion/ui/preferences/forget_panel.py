"""Choosing what to forget, with what it will cost said first."""

from collections.abc import Callable
from datetime import UTC, date, datetime, time, timedelta
from typing import TypedDict, cast

from PySide6.QtCore import QDate
from PySide6.QtWidgets import QDateEdit, QRadioButton

from ifusion.i18n import tr
from ifusion.recording.forgetting import DateRange, Everything, Imported, OnePage, Site, Target
from ifusion.ui.preferences import words
from ifusion.ui.widgets import Card, button, escape_mnemonic, label, narrow, row, shorten

_COSTS = {
    OnePage: "preferences.forget_page_cost",
    Site: "preferences.forget_site_cost",
    DateRange: "preferences.forget_period_cost",
    Imported: "preferences.forget_imported_cost",
    Everything: "preferences.forget_everything_cost",
}


class NamedPage(TypedDict):
    id: str
    url: str
    title: str
    site: str


class ForgetPanel(Card):
    def __init__(
        self,
        page: NamedPage | None,
        forget: Callable[[Target], object],
        cancel: Callable[[], object],
        has_imports: bool,
    ) -> None:
        super().__init__(
            label(tr("preferences.forget_question"), "heading"),
            narrow(tr("preferences.forget_note"), "quiet"),
        )
        self.choices: dict[QRadioButton, Callable[[], Target]] = {}
        if page:
            name = shorten(page["title"] or page["url"], 80)
            self._offer(tr("preferences.forget_page", page=name), lambda: OnePage(page["url"], page["id"]))
            if page["site"]:
                self._offer(tr("preferences.forget_site", site=page["site"]), lambda: Site(page["site"]))
        self._offer(tr("preferences.forget_hour"), lambda: _last(timedelta(hours=1)))
        self._offer(tr("preferences.forget_day"), lambda: _last(timedelta(days=1)))
        self.since, self.until = (QDateEdit(QDate.currentDate().addDays(days)) for days in (-7, 0))
        between = QRadioButton(tr("preferences.forget_days"))
        self.choices[between] = self._days
        for name, edit in (
            (tr("preferences.forget_first_day"), self.since),
            (tr("preferences.forget_last_day"), self.until),
        ):
            edit.setAccessibleName(name)
            edit.setCalendarPopup(True)
            edit.setLocale(words.locale())
            edit.dateChanged.connect(lambda: between.setChecked(True))
        self.column.addLayout(row(between, self.since, label("–"), self.until, None))
        if has_imports:
            self._offer(tr("importing.forget"), Imported)
        self._offer(tr("preferences.forget_everything"), Everything)
        if page is None:
            self.column.addWidget(narrow(tr("preferences.forget_hint"), "quiet"))
        self.first = next(iter(self.choices))
        self._warning = narrow("", "warning")
        for choice in self.choices:
            choice.toggled.connect(self._warn)
        self.first.setChecked(True)
        self.confirm = button(tr("preferences.forget_confirm"), lambda: forget(self.target()), primary=True)
        self.cancel = button(tr("preferences.cancel"), cancel)
        self.column.setSpacing(12)
        self.column.addWidget(self._warning)
        self.column.addLayout(row(self.confirm, self.cancel, None))

    def suggest_day(self, day: date) -> None:
        for edit in (self.since, self.until):
            edit.setDate(QDate(day.year, day.month, day.day))
        self.first.setChecked(True)

    def target(self) -> Target:
        return next(make for choice, make in self.choices.items() if choice.isChecked())()

    def _warn(self, is_chosen: bool) -> None:
        if is_chosen:
            keys = _COSTS[type(self.target())], "preferences.forget_tabs_cost", "preferences.forget_warning"
            self._warning.setText("\n".join(map(tr, keys)))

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
