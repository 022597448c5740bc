"""Numbers and dates as the screen says them."""

from datetime import date, datetime

from ifusion.plural import counted
from ifusion.preferences.types import FEWEST_TO_SCORE, PageRow, Score, Summary


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:,.{int(seconds < 36000)}f} h"


def day(moment: str) -> str:
    local = datetime.fromisoformat(moment).astimezone().date()
    if local == date.today():
        return "today"
    return f"{local.day} {local:%b}" + (f" {local.year}" if local.year != date.today().year else "")


def on_day(moment: str) -> str:
    return f"on {day(moment)}".replace("on today", "today")


def period_name(start: str, unit: str) -> str:
    first = date.fromisoformat(start)
    return {"year": f"{first:%Y}", "month": f"{first:%b}"}.get(unit, f"{first.day} {first:%b}")


def name_of(page: PageRow) -> str:
    return page["title"] or page["url"]


def inference(page: PageRow) -> str:
    return f"Inferred {page['inferred']}, {page['sure']:.0%} sure"


def own_rating(page: PageRow) -> str:
    if page["rating"] is None:
        return ""
    return f"You corrected it to {page['rating']}" if page["corrected"] else f"You said {page['rating']}"


def reasons(page: PageRow) -> str:
    text = "; ".join(page["why"])
    return text[:1].upper() + text[1:]


def totals(summary: Summary) -> str:
    total = summary["totals"]
    if total["since"] is None:
        return "Worked out on this computer, and kept here."
    since = day(total["since"])
    return (
        f"{'Scripted data. ' * summary['scripted']}From {counted(total['pages'], 'page')}, "
        f"{duration(total['seconds'])} of reading and {counted(total['ratings'], 'rating')} "
        f"{since if since == 'today' else f'since {since}'}. Worked out on this computer."
    )


def verdict(score: Score, which: str) -> str:
    """`which` says what the ratings were, such as "picked at random"."""
    if score["verdict"] == "too few":
        return f"Too few to tell: {score['ratings']} of the {FEWEST_TO_SCORE} ratings needed on pages {which}."
    judgement = {
        "better": "Better than a constant guess",
        "worse": "Worse than a constant guess so far",
        "unclear": "No clear difference yet",
    }
    return f"{judgement[score['verdict']]}, on {counted(score['ratings'], 'page')} {which}."
