"""What participants agree to. It is put together from the settings, so it cannot drift from what is recorded."""

import hashlib
import json
from dataclasses import astuple, dataclass

from ifusion.signals.declarations import SIGNALS
from ifusion.study.definition.study import Study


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


def consent_form(study: Study) -> ConsentForm:
    settings = study.settings
    several = study.tr("study.several_sessions", total=settings.sessions) if settings.sessions > 1 else ""
    recorded = (
        *_signal_sentences(study, camera=False),
        *study.protocol.recorded(study),
        study.tr("study.records_answers") if settings.before or settings.after else "",
        *(_signal_sentences(study, camera=True) if settings.camera != "off" else ()),
        study.tr("study.records_device"),
        f"{study.tr('study.never_recorded')} {study.tr('study.thumbnails')}"
        if study.protocol.rates_pages
        else study.tr("study.never_recorded"),
    )
    sections = (
        (study.tr("study.task_heading"), (f"{study.protocol.outline(study)} {several}".strip(),)),
        (study.tr("study.recorded_heading"), recorded),
        (study.tr("study.rights_heading"), (study.tr("study.rights"), contact_line(study))),
    )
    return ConsentForm(
        settings.title,
        settings.introduction,
        tuple((heading, tuple(filter(None, paragraphs))) for heading, paragraphs in sections),
        study.tr("study.agree"),
        {"off": "", "optional": study.tr("study.agree_camera"), "required": study.tr("study.agree_camera_required")}[
            settings.camera
        ],
        study.tr("study.agree_publish") if settings.ask_to_publish else "",
    )


def _signal_sentences(study: Study, camera: bool) -> list[str]:
    keys = dict.fromkeys(signal.consent for signal in SIGNALS if signal.needs_camera == camera)
    return [study.tr(key, seconds=f"{study.settings.measures.sample_every:g}") for key in keys]


def contact_line(study: Study) -> str:
    return study.tr("study.contact", contact=study.settings.contact) if study.settings.contact else ""
