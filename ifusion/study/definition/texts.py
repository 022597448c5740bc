"""Every text that a participant reads, and its replacement from the study file's `[texts.*]` tables."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict
from string import Formatter
from typing import Any

from ifusion.study.browser_texts import BrowserTexts
from ifusion.study.camera_texts import CameraTexts
from ifusion.study.definition.errors import MOST_SHOWN, did_you_mean
from ifusion.study.definition.schema import MAX_TEXT
from ifusion.study.experiment_texts import ExperimentTexts
from ifusion.study.rating_texts import RatingTexts
from ifusion.study.steps.base import Mistake
from ifusion.study.texts import StudyTexts

# Frozen dataclasses whose fields are texts.
TEXT_TABLES: dict[str, type] = {
    "study": StudyTexts,
    "camera": CameraTexts,
    "browser": BrowserTexts,
    "rating": RatingTexts,
    "experiment": ExperimentTexts,
}


def replaced_texts(tables: Mapping[str, Mapping[str, Any]]) -> dict[type, Any]:
    return {kind: kind(**tables.get(name, {})) for name, kind in TEXT_TABLES.items()}


def texts_as_toml(texts: Mapping[type, Any]) -> str:
    import tomlkit

    heading = (
        "# Paste what you change into study.toml. Words in {braces} are filled in, and must not be translated.\n\n"
    )
    return heading + tomlkit.dumps({"texts": {name: asdict(texts[kind]) for name, kind in TEXT_TABLES.items()}})


def text_mistakes(tables: object) -> Iterator[Mistake]:
    """The schema reports what is not a table."""
    for name, table in tables.items() if isinstance(tables, dict) else ():
        if name not in TEXT_TABLES:
            yield Mistake(("texts", name), f"is not one of the tables {', '.join(TEXT_TABLES)}")
        elif isinstance(table, dict):
            defaults = asdict(TEXT_TABLES[name]())
            for key in [key for key in table if key not in defaults][:MOST_SHOWN]:
                yield Mistake(("texts", name, key), f"is not a text{did_you_mean(key, defaults)}")
            for key in defaults:
                if name == "study" and key.startswith("agree") and not str(table.get(key, key)).strip():
                    yield Mistake(("texts", name, key), "must not be empty: it is what participants agree to")
                if key in table and (cause := _fault(table[key], defaults[key])):
                    yield Mistake(("texts", name, key), cause)


def _fault(text: object, default: str) -> str | None:
    if not isinstance(text, str):
        return "must be text in quotes"
    if len(text) > MAX_TEXT:
        return f"is longer than {MAX_TEXT:,} characters"
    allowed = _blanks(default)
    try:
        if not allowed or _blanks(text) <= allowed:  # a text without blanks is never formatted
            return None
    except ValueError:
        pass
    names = ", ".join(sorted(f"{{{name}{f':{form}' if form else ''}}}" for name, form, _ in allowed))
    return f"may hold only {names} in braces"


def _blanks(text: str) -> set[tuple[str | None, ...]]:
    return {blank[1:] for blank in Formatter().parse(text) if blank[1] is not None}
