"""Sentences on a field study's periods, with dates as the person's system writes them."""

from datetime import datetime, time

from PySide6.QtCore import QDate, QLocale, QTime

from ifusion.i18n import tr
from ifusion.study.definition.study import Study
from ifusion.study.run.consent import contact_line
from ifusion.study.run.enrolments import StudyHere
from ifusion.study.run.periods import Standing
from ifusion.study.schedule import DAY, Window


def _day_text(moment: datetime) -> str:
    return QLocale().toString(QDate(moment.year, moment.month, moment.day), QLocale.FormatType.LongFormat)


def _moment_text(moment: datetime) -> str:
    clock = QLocale().toString(QTime(moment.hour, moment.minute), QLocale.FormatType.ShortFormat)
    return tr("study.day_and_time", day=_day_text(moment), time=clock)


def open_text(number: int, total: int, window: Window) -> str:
    if (closes := window.closes).time() == time():
        return tr("study.period_open_all_day", number=number, total=total, day=_day_text(closes - DAY))
    return tr("study.period_open", number=number, total=total, when=_moment_text(closes))


def due_text(standing: Standing) -> str:
    number, total, opens = standing.number, standing.total, standing.window.opens
    if standing.state == "open":
        return open_text(number, total, standing.window)
    if standing.state == "early":
        when = _day_text(opens) if opens.time() == time() else _moment_text(opens)
        return tr("study.period_early", number=number, total=total, when=when)
    return tr("study.periods_over") if standing.missed else tr("study.period_over", number=number, total=total)


def ended_text(study: Study, last: Window) -> str:
    """For someone who comes too late to join."""
    ended = tr("study.study_over", day=_day_text(datetime.combine(last.dates[-1], time())))
    return "\n\n".join(filter(None, (ended, tr("study.wrong_date"), contact_line(study))))


def home_text(study: StudyHere) -> str:
    due = [due_text(study.standing) if study.standing else "", tr("study.results_waiting") if study.unsent else ""]
    return f"{study.title}\n{' '.join(due).strip()}".strip()
