"""Numbers, dates and pages as the screen words them."""

from datetime import date, datetime

from PySide6.QtCore import QLocale

from ifusion.i18n import active, tr
from ifusion.preferences.durations import duration
from ifusion.preferences.types import PageRow, Summary

DOT = "  ·  "
_RECENT_DAYS = 180  # these need no year


def locale() -> QLocale:
    """The system's own if it is of the window's language, since that knows the country too."""
    spoken = QLocale(active().language)
    return QLocale.system() if QLocale.system().language() == spoken.language() else spoken


def number(value: float, decimals: int = 1) -> str:
    return active().format_field(value, f".{decimals}f")


def percent(share: float) -> str:
    return tr("preferences.percent", value=round(100 * share))


def period_name(first: date, unit: str = "day") -> str:
    month = locale().monthName(first.month, QLocale.FormatType.ShortFormat)
    if unit in ("year", "month"):
        return str(first.year) if unit == "year" else month
    return tr("preferences.date", day=first.day, month=month)


def day(moment: str) -> str:
    local = datetime.fromisoformat(moment).astimezone().date()
    if (date.today() - local).days > _RECENT_DAYS:
        month = period_name(local, "month")
        return tr("preferences.date_with_year", day=local.day, month=month, year=str(local.year))
    return tr("preferences.today") if local == date.today() else period_name(local)


def trend(direction: str) -> str:
    return tr(f"preferences.trend_{direction}") if direction else ""


def facts(*parts: str) -> str:
    return DOT.join(filter(None, parts))


def name_of(page: PageRow) -> str:
    return page["title"] or page["url"]


def interest(value: float | None) -> str:
    return "–" if value is None else number(value)


def page_interest(page: PageRow) -> str:
    return interest(None if page["left_out"] else page["interest"])


def totals(summary: Summary) -> str:
    total = summary["totals"]
    if total["since"] is None:
        return tr("preferences.local")
    return facts(
        tr("preferences.scripted") if summary["scripted"] else "",
        tr("preferences.pages", count=total["pages"]),
        "" if total["seconds"] is None else tr("preferences.reading_time", time=duration(total["seconds"])),
        tr("preferences.ratings", count=total["ratings"]),
        tr("preferences.since", day=day(total["since"])),
        tr("preferences.local"),
    )
