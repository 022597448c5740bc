"""Numbers, dates and pages as the screen words them."""

from datetime import date, datetime

from PySide6.QtCore import QLocale

from ifusion.i18n import active, tr
from ifusion.preferences.types import PageRow, Summary


def locale() -> QLocale:
    """The system's own if it is of the window's language, since that knows the country too."""
    spoken = QLocale(active().language)
    return QLocale.system() if QLocale.system().language() == spoken.language() else spoken


def number(value: float, decimals: int = 1) -> str:
    return active().format_field(value, f".{decimals}f")


def percent(share: float) -> str:
    return tr("preferences.percent", value=round(100 * share))


def duration(seconds: float) -> str:
    if seconds < 90:
        return tr("preferences.seconds", value=round(seconds))
    if seconds < 5400:
        return tr("preferences.minutes", value=round(seconds / 60))
    return tr("preferences.hours", value=number(seconds / 3600, int(seconds < 36000)))


def period_name(first: date, unit: str = "day") -> str:
    month = locale().monthName(first.month, QLocale.FormatType.ShortFormat)
    if unit in ("year", "month"):
        return str(first.year) if unit == "year" else month
    if unit == "day" and first.year != date.today().year:
        return tr("preferences.date_with_year", day=first.day, month=month, year=str(first.year))
    return tr("preferences.date", day=first.day, month=month)


def day(moment: str) -> str:
    local = datetime.fromisoformat(moment).astimezone().date()
    return tr("preferences.today") if local == date.today() else period_name(local)


def trend(direction: str) -> str:
    return tr(f"preferences.trend_{direction}") if direction else ""


def facts(*parts: str) -> str:
    return "  ·  ".join(filter(None, parts))


def name_of(page: PageRow) -> str:
    return page["title"] or page["url"]


def inference(page: PageRow) -> str:
    return tr("preferences.inferred", rating=page["inferred"], chance=percent(page["sure"]))


def own_rating(page: PageRow) -> str:
    if page["rating"] is None:
        return ""
    return tr("preferences.you_corrected" if page["corrected"] else "preferences.you_rated", rating=page["rating"])


def reasons(page: PageRow) -> str:
    return " ".join(page["why"])


def totals(summary: Summary) -> str:
    total = summary["totals"]
    if total["since"] is None:
        return tr("preferences.local")
    return facts(
        tr("preferences.scripted") if summary["scripted"] else "",
        tr("preferences.pages", count=total["pages"]),
        tr("preferences.reading_time", time=duration(total["seconds"])),
        tr("preferences.ratings", count=total["ratings"]),
        tr("preferences.since", day=day(total["since"])),
        tr("preferences.local"),
    )
