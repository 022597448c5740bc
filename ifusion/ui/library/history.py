"""History: the pages that were recorded, by day, with searching and forgetting."""

from collections.abc import Callable, Iterator
from datetime import date, timedelta
from typing import cast

from PySide6.QtCore import QDate, QLocale, QTime, QTimer
from PySide6.QtWidgets import QDateEdit, QWidget

from ifusion.i18n import tr
from ifusion.signals.addresses import site_of
from ifusion.store.imports import Imports
from ifusion.store.store import Store
from ifusion.store.visits import Visit, Visits
from ifusion.ui.library.entry_list import Entry
from ifusion.ui.library.list_screen import ListScreen
from ifusion.ui.preferences.forget_panel import ForgetPanel, NamedPage
from ifusion.ui.preferences.forgetting import Forgetting
from ifusion.ui.preferences.words import locale
from ifusion.ui.widgets import Alert, button, label, stacked

_AHEAD = 100  # lines kept ready below those in sight


class HistoryScreen(ListScreen):
    """It reads the history a slice at a time, and only as far as the person scrolls."""

    def __init__(
        self, store: Store, forgetting: Forgetting, open_url: Callable[[str], object], back: Callable[[], object]
    ) -> None:
        super().__init__(tr("browser.history"), back)
        self._store, self._forgetting, self._open_url = store, forgetting, open_url
        self._slices: Iterator[list[Visit]] | None = None
        self._day: date | None = None
        self.panel: ForgetPanel | None = None
        self._panel_holder = QWidget(self)
        self._reading = QTimer(self, singleShot=True, interval=0)
        self._reading.timeout.connect(self._read_on)

        self.until = QDateEdit(QDate.currentDate())
        self.until.setCalendarPopup(True)
        self.until.setDateRange(QDate(1971, 1, 1), QDate.currentDate())
        self.until.setAccessibleName(tr("library.until"))
        self.until.setLocale(locale())
        self.until.setMinimumHeight(self.back.sizeHint().height())
        self.search = self.add_search(
            tr("library.search_history"), label(tr("library.until"), "quiet", wrap=False), self.until
        )
        self.problem = Alert()
        self.column.addWidget(self.problem)
        self.open = button(tr("browser.open"), self._open, primary=True)
        self.forget = button(tr("preferences.forget"), self._offer_forgetting)
        self.set_footer(self.open, self.forget, self.status)
        self.footer.setStretch(2, 1)

        self.search.textChanged.connect(self._start)
        self.until.dateChanged.connect(self._start)
        self.list.verticalScrollBar().valueChanged.connect(lambda: self._reading.start())
        self.list.chosen.connect(self.open.click)
        self.list.delete_pressed.connect(self._offer_forgetting)
        self.list.moved.connect(lambda: self.open.setEnabled(bool(self.list.subject and self.list.subject.host)))
        forgetting.setParent(self)
        forgetting.began.connect(self._wait)
        forgetting.done.connect(lambda: self._carry_on(tr("preferences.forgotten"), ""))
        forgetting.failed.connect(lambda problem: self._carry_on("", problem))
        self._start()

    @property
    def is_reading(self) -> bool:
        return self._reading.isActive()

    def _start(self) -> None:
        until = cast(date, self.until.date().toPython())
        self._slices = Visits(self._store.sql).search(self.search.text(), None if until == date.today() else until)
        self._day = None
        self.status.clear()
        self.list.replace([])
        self._read_on()

    def _read_on(self) -> None:
        if self._slices is None or self.list.verticalScrollBar().value() + _AHEAD < len(self.list.rows):
            return
        with self._store.translate_errors():
            visits = next(self._slices, None)
        if visits is None:
            self._slices = None
            is_narrowed = self.search.text().strip() or self.until.date() != QDate.currentDate()
            self.show_list_or(tr("library.no_match" if is_narrowed else "library.no_history"))
        else:
            self.list.extend(list(self._entries(visits)))
            self.show_list_or(tr("preferences.searching"))
            self._reading.start()

    def _entries(self, visits: list[Visit]) -> Iterator[Entry]:
        formats = locale()
        clock = formats.timeFormat(QLocale.FormatType.ShortFormat)
        for visit in visits:
            if visit.time.date() != self._day:
                self._day = visit.time.date()
                yield Entry(_day_name(self._day))
            time = formats.toString(QTime(visit.time.hour, visit.time.minute), clock)
            site = visit.host.removeprefix("www.") if visit.title else ""
            yield Entry(visit.title or visit.url.partition("://")[2], site, time, visit)

    def _open(self) -> None:
        self._open_url(self.list.subject.url)

    def _offer_forgetting(self) -> None:
        visit: Visit | None = self.list.subject
        page = NamedPage(id=visit.page, url=visit.url, title=visit.title, site=site_of(visit.host)) if visit else None
        has_imports = Imports(self._store.sql).exist()
        self.panel = ForgetPanel(page, self._forgetting.start, self._close_panel, has_imports)
        if visit:
            self.panel.suggest_day(visit.time.date())
        self._panel_holder = stacked(self.panel)
        self.column.insertWidget(self.column.indexOf(self.card), self._panel_holder, 1)
        self._panel_holder.show()
        self.panel.first.setFocus()
        self._show_controls(False)

    def _show_controls(self, shown: bool) -> None:
        for widget in (self.card, self.open, self.forget, self.status):
            widget.setVisible(shown)
        self.search.setEnabled(shown)
        self.until.setEnabled(shown)

    def _close_panel(self) -> None:
        self._show_controls(True)
        (self.list if self.list.rows else self.search).setFocus()
        if self.panel:
            self.panel = None
            self._panel_holder.hide()
            self._panel_holder.deleteLater()

    def _wait(self) -> None:
        self._close_panel()
        self._slices = None
        self.list.replace([])
        self.show_list_or(tr("preferences.forgetting_note"))
        self.setEnabled(False)

    def _carry_on(self, status: str, problem: str) -> None:
        self.setEnabled(True)
        self._start()
        self._close_panel()
        self.status.setText(status)
        self.problem.say(problem)

    def escape(self) -> None:
        (self._close_panel if self.panel else super().escape)()


def _day_name(day: date) -> str:
    name = locale().toString(QDate(day.year, day.month, day.day), QLocale.FormatType.LongFormat)
    if day == date.today():
        return tr("library.today", date=name)
    return tr("library.yesterday", date=name) if day == date.today() - timedelta(days=1) else name
