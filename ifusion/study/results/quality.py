"""Signs that a session deserves a look. They are reported, and remove nobody."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

from ifusion.signals.fold import PageView
from ifusion.study.results.bundle import STEP, Bundle, TakenStep
from ifusion.tables.export.codebook import as_markdown, markdown_table

ENOUGH_RATINGS = 5
SAME_SHARE = 0.9
SAME_RUN = 20
RUSHED_SECONDS = 0.7
RUSHED_ITEM_SECONDS = 1.5
LOW_SHARE = 0.5
LATE_DAYS = 2

FLAGS = {
    "straight-lining": f"Of {ENOUGH_RATINGS} or more ratings, {SAME_SHARE:.0%} are equal; or {SAME_RUN} in a row are.",
    "rushed ratings": f"The median rating took under {RUSHED_SECONDS} s.",
    "few ratings": f"Under {LOW_SHARE:.0%} of the pages that were asked about were rated.",
    "failed attention check": "An attention check got another answer than the expected one, or none.",
    "low camera coverage": f"The camera was agreed to, but measured under {LOW_SHARE:.0%} of the reading time.",
    "short session": f"Reading time is under {LOW_SHARE:.0%} of the planned minutes "
    "or, with no plan, of the condition's median.",
    "rushed experiment": f"A basket or pairs step's median item or pair took under {RUSHED_ITEM_SECONDS} s.",
    "missed period": "In a field study, this period or the one before it was missed.",
    "few days": f"Pages were read on under {LOW_SHARE:.0%} of the period's days. It stands in for a short session.",
    "late": f"The period's steps were finished more than {LATE_DAYS} days after it closed.",
    "incomplete": "The participant stopped early, and sent what there was.",
}


@dataclass(frozen=True)
class Quality:
    minutes: float
    planned_minutes: float | None
    views: int
    pages_to_rate: int
    ratings: int
    commonest_share: float | None
    longest_run: int
    median_latency: float | None
    camera_coverage: float | None
    failed_checks: int
    median_item_time: float | None
    incomplete: bool
    is_timed: bool = True  # False if the person chose how long to browse, or missed the period
    after_missed: bool = False
    days: int | None = None  # on which pages were read
    open_days: int = 0
    days_late: float = 0.0

    def flags(self, usual_minutes: float) -> list[str]:
        same = self.ratings >= ENOUGH_RATINGS and (self.commonest_share or 0) >= SAME_SHARE
        raised = (
            same or self.longest_run >= SAME_RUN,
            self.median_latency is not None and self.median_latency < RUSHED_SECONDS,
            self.ratings < LOW_SHARE * self.pages_to_rate,
            self.failed_checks > 0,
            self.camera_coverage is not None and self.camera_coverage < LOW_SHARE,
            self.is_timed and self.minutes < LOW_SHARE * (self.planned_minutes or usual_minutes),
            self.median_item_time is not None and self.median_item_time < RUSHED_ITEM_SECONDS,
            self.after_missed,
            self.days is not None and self.days < LOW_SHARE * self.open_days,
            self.days_late > LATE_DAYS,
            self.incomplete,
        )
        return [flag for flag, is_raised in zip(FLAGS, raised, strict=True) if is_raised]

    def row(self, flags: Sequence[str]) -> dict[str, Any]:
        return {
            "Minutes": self.minutes,
            "Views": self.views,
            "Ratings": self.ratings,
            "CommonestShare": self.commonest_share,
            "LongestRun": self.longest_run,
            "MedianLatency": self.median_latency,
            "MedianItemTime": self.median_item_time,
            "CameraCoverage": self.camera_coverage,
            "Flags": ";".join(flags) or None,
        }


def _asked_pages(step: TakenStep, read: Collection[tuple[str, str]]) -> Collection[str]:
    """`read` has each task's id with each of its pages."""
    return {page for task, page in read if task in step.rated_steps} if step.asked is None else step.asked


def measure(bundle: Bundle, views: Sequence[PageView]) -> Quality:
    answers = [rating for step in bundle.steps for rating in sorted(step.ratings, key=lambda rating: rating.position)]
    read = {(step.id, view.page) for view in views if (step := bundle.step_of(view.document))}
    values = [answer.value for answer in answers if answer.value is not None]
    latencies = [answer.latency / (1 + len(answer.further)) for answer in answers]
    seconds = sum(view.reading_time for view in views)
    every = bundle.recording.session.rules.sample_every
    covered = sum(min(view.reading_time, view.samples * every) for view in views)
    quality = Quality(
        minutes=round(seconds / 60, 2),
        planned_minutes=bundle.study.minutes,
        views=len(views),
        pages_to_rate=sum(len(_asked_pages(step, read)) for step in bundle.steps if step.rated_steps),
        ratings=len(values),
        commonest_share=round(max(Counter(values).values()) / len(values), 3) if values else None,
        longest_run=max((len(list(run)) for _, run in groupby(values)), default=0),
        median_latency=round(statistics.median(latencies), 3) if answers else None,
        camera_coverage=round(covered / seconds, 3) if bundle.consent.camera and seconds else None,
        failed_checks=sum(answer.passed is False for answer in bundle.answers),
        median_item_time=_median_item_time(bundle),
        incomplete=bundle.incomplete,
    )
    if not (period := bundle.period):
        return quality
    number = bundle.session_number
    return replace(
        quality,
        is_timed=period.days is None and number not in period.missed,
        after_missed=not {number - 1, number}.isdisjoint(period.missed),
        days=period.days_with(view.document for view in views),
        open_days=period.open_days(number),
        days_late=0.0 if number in period.missed else period.days_late,
    )


def _median_item_time(bundle: Bundle) -> float | None:
    """Items and pairs count apart, since someone may read the first with care and click through the second."""
    times: defaultdict[tuple[str, str | None], list[float]] = defaultdict(list)
    for table in ("trials", "choices"):
        for row in bundle.tables.get(table, ()):
            if row.get("RT") is not None:
                times[table, row.get(STEP)].append(row["RT"])
    return min((round(statistics.median(each), 3) for each in times.values()), default=None)


def report(sessions: int, flagged: Mapping[str, Sequence[str]], notes: Sequence[str], problems: Sequence[str]) -> str:
    """QUALITY.md. `flagged` has the flags of each session that has any, under the session's name."""
    rows = [(as_markdown(name), ", ".join(flags)) for name, flags in flagged.items()]
    parts = [
        "# Quality report",
        f"Sessions merged: {sessions:,}. Flagged: {len(flagged):,}. A flag removes nobody. "
        "`quality.csv` has every session's figures, and `receipts.csv` lists who was merged.",
        markdown_table(["Session", "Flags"], rows) if rows else "",
        "## What the flags mean",
        markdown_table(["Flag", "Raised when"], FLAGS.items()),
    ]
    for heading, lines in (("## Bundles that could not be merged", problems), ("## Notes", notes)):
        if lines:
            parts += [heading, "\n".join(f"- {as_markdown(line)}" for line in lines)]
    return "\n\n".join(filter(None, parts)) + "\n"
