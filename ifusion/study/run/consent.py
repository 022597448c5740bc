"""What participants agree to. It is put together from the settings, so it cannot drift from what is recorded."""

import hashlib
import json
from collections import Counter
from dataclasses import astuple, dataclass
from functools import reduce
from operator import or_
from typing import Any

from ifusion.signals.declarations import SEARCHING, SIGNALS
from ifusion.study.definition.flow import listed_steps
from ifusion.study.definition.study import Study
from ifusion.study.schedule import Period, last_day, may_start_next_day, windows_from
from ifusion.study.steps.base import Step, Task
from ifusion.study.steps.browse import Browse
from ifusion.study.steps.questions import Questions
from ifusion.study.steps.registry import STEP_TYPES

_MOST_LISTED = 4  # periods that are each named, rather than as repeats


@dataclass(frozen=True)
class ConsentForm:
    title: str
    introduction: str
    sections: tuple[tuple[str, tuple[str, ...]], ...]  # each a heading and its paragraphs
    agree: str
    camera: str  # empty when not asked
    publish: str

    @property
    def hash(self) -> str:
        return hashlib.sha256(json.dumps(astuple(self)).encode()).hexdigest()


def outline(study: Study) -> list[str]:
    """What participants will do. They have no condition yet, so it holds for all."""
    by_condition = [_outlines(study, between) for between in study.conditions.between or [""]]
    most = reduce(or_, (counts for counts, _ in by_condition))
    varies = any(counts != most or depends for counts, depends in by_condition)
    repeats = "study.outline_repeats_at_most" if varies else "study.outline_repeats"
    texts = [study.tr(repeats, outline=text, count=count) if count > 1 else text for text, count in most.items()]
    return [study.tr("study.outline_varies"), *texts] if varies else texts


def _outlines(study: Study, between: str) -> tuple[Counter[str], bool]:
    """How often someone in this condition may meet each, and whether that depends on the order that they get."""
    counts: Counter[str] = Counter()
    depends = False
    for listed in listed_steps(study.flow):
        texts = [_step_outline(study, each.step) for case, each in listed.variants.items() if case[0] == between]
        if not listed.repeats:
            is_assigned = any(within for _, within in listed.variants)
            depends |= is_assigned and any(texts) and texts != texts[:1] * len(study.conditions.within)
            texts = list(dict.fromkeys(texts))
        counts.update(filter(None, texts))
    return counts, depends


def _step_outline(study: Study, step: Step[Any]) -> str:
    if isinstance(step, Questions):
        asked = (
            {step.session if each.ask == "every" else each.ask for each in step.questions} if study.periods else set()
        )
        return " ".join(study.tr(f"study.questionnaire_{when}") for when in ("first", "every", "last") if when in asked)
    if not (text := step.outline(study)) or step.session == "every":
        return text
    return study.tr("study.outline_first" if step.session == "first" else "study.outline_last", outline=text)


def timetable(study: Study) -> list[str]:
    """How long a field study lasts, and when its periods are. It is the same text whenever someone agrees."""
    tr, periods, total = study.tr, study.periods, study.settings.sessions
    if not periods:
        return []
    if periods[0].date:
        windows = windows_from(periods)
        first, last = windows[0].dates[0], windows[-1].dates[-1]
        lasts = tr("study.runs_dated", first=str(first), last=str(last), count=(last - first).days + 1)
    else:
        lasts = tr(
            "study.runs_days_or_next" if may_start_next_day(periods) else "study.runs_days", count=last_day(periods)
        )
    listed = [each for period in periods for each in period.repeats()] if total <= _MOST_LISTED else periods
    spans = "; ".join(_span(study, each) for each in sorted(listed, key=lambda each: windows_from([each])[0].opens))
    return [lasts, tr("study.periods_are", count=total, periods=spans)]


def _span(study: Study, period: Period) -> str:
    tr = study.tr
    if period.day is None:
        first, last = period.date, str(windows_from([period])[0].dates[-1])
    else:
        first, last = (tr("study.day_number", number=day) for day in (period.day, period.day + period.days - 1))
    if (period.opens, period.closes) != ("00:00", "24:00"):
        first, last = (
            tr("study.day_and_time", day=day, time=at) for day, at in ((first, period.opens), (last, period.closes))
        )
    span = first if first == last else tr("study.from_to", first=first, last=last)
    if period.repeat == 1:
        return span
    return tr("study.span_repeats", span=span, days=period.every or period.days, count=period.repeat)


def recorded(study: Study) -> list[str]:
    steps = sorted(study.steps, key=lambda step: list(STEP_TYPES).index(step.type_name))
    never = [study.tr("study.never_recorded"), *([study.tr("study.thumbnails")] if study.has(Browse) else [])]
    sentences = (
        *(_signal_sentences(study, camera=False) if study.has(Task) else ()),
        *dict.fromkeys(sentence for step in steps for sentence in step.recorded(study)),
        *(_signal_sentences(study, camera=True) if study.settings.camera != "off" else ()),
        study.tr("study.records_periods") if study.periods else "",
        study.tr("study.records_conditions") if study.conditions.between or study.conditions.within else "",
        study.tr("study.records_device"),
        " ".join(never),
    )
    return list(filter(None, sentences))


def consent_form(study: Study) -> ConsentForm:
    settings = study.settings
    has_several = settings.sessions > 1 and not study.periods
    several = study.tr("study.several_sessions", total=settings.sessions) if has_several else ""
    parts = [*timetable(study), *outline(study), several]
    task = " ".join(parts).strip() or study.tr("study.outline_screens")
    counted = study.tr("study.records_removed") if settings.count_removed else ""
    sections = (
        (study.tr("study.task_heading"), [task]),
        (study.tr("study.recorded_heading"), recorded(study)),
        (
            study.tr("study.rights_heading"),
            [
                study.tr("study.field_rights" if study.periods else "study.rights"),
                counted,
                _destination(study),
                contact_line(study),
            ],
        ),
    )
    publish = "study.agree_publish" if settings.format == 1 else "study.agree_publish_steps"
    return ConsentForm(
        settings.title,
        settings.introduction,
        tuple((heading, tuple(filter(None, paragraphs))) for heading, paragraphs in sections),
        study.tr("study.agree"),
        {"off": "", "optional": study.tr("study.agree_camera"), "required": study.tr("study.agree_camera_required")}[
            settings.camera
        ],
        study.tr(publish) if settings.ask_to_publish else "",
    )


def _signal_sentences(study: Study, camera: bool) -> list[str]:
    keys = dict.fromkeys(signal.consent for signal in SIGNALS if signal.needs_camera == camera)
    if not study.has(Browse):
        keys.pop(SEARCHING, None)
    return [study.tr(key, seconds=study.settings.measures.sample_every) for key in keys]


def _destination(study: Study) -> str:
    if not (send := study.settings.send).is_on:
        return ""
    onward = study.tr("study.sends_on") if send.to == "datapipe" else ""
    return f"{study.tr('study.sends_to', host=send.host)} {onward}".strip()


def contact_line(study: Study) -> str:
    return study.tr("study.contact", contact=study.settings.contact) if study.settings.contact else ""
