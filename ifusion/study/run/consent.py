"""What participants agree to. It is put together from the settings, so it cannot drift from what is recorded."""

import hashlib
import json
from dataclasses import astuple, dataclass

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
    settings, texts = study.settings, study.texts
    several = texts.several_sessions.format(total=settings.sessions) if settings.sessions > 1 else ""
    recorded = (
        texts.records_reading,
        *study.protocol.recorded(study),
        texts.records_answers if settings.before or settings.after else "",
        texts.records_camera.format(seconds=f"{settings.measures.sample_every:g}") if settings.camera != "off" else "",
        texts.records_device,
        f"{texts.never_recorded} {texts.thumbnails}" if study.protocol.rates_pages else texts.never_recorded,
    )
    sections = (
        (texts.task_heading, (f"{study.protocol.outline(study)} {several}".strip(),)),
        (texts.recorded_heading, recorded),
        (texts.rights_heading, (texts.rights, contact_line(study))),
    )
    return ConsentForm(
        settings.title,
        settings.introduction,
        tuple((heading, tuple(filter(None, paragraphs))) for heading, paragraphs in sections),
        texts.agree,
        {"off": "", "optional": texts.agree_camera, "required": texts.agree_camera_required}[settings.camera],
        texts.agree_publish if settings.ask_to_publish else "",
    )


def contact_line(study: Study) -> str:
    return study.texts.contact.format(contact=study.settings.contact) if study.settings.contact else ""
