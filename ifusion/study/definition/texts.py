"""Every text that a participant reads, and its replacement from the study file's `[texts.*]` tables."""

from collections.abc import Iterator

from ifusion.i18n.catalogs import ENGLISH, message_catalog
from ifusion.i18n.translator import Translator, placeholders
from ifusion.study.definition.errors import MOST_SHOWN, did_you_mean
from ifusion.study.settings import MAX_TEXT, Mistake

TEXT_TABLES = ("study", "camera", "browser", "rating", "experiment")


def study_texts(translator: Translator) -> dict[str, dict[str, str]]:
    """By table, then name."""
    return {
        table: {name: translator.template(f"{table}.{name}") for name in message_catalog(ENGLISH, table).messages}
        for table in TEXT_TABLES
    }


def texts_as_toml(translator: Translator) -> str:
    import tomlkit

    heading = (
        "# Paste what you change into study.toml. Words in {braces} are filled in, and must not be translated.\n\n"
    )
    return heading + tomlkit.dumps({"texts": study_texts(translator)})


def text_mistakes(tables: object) -> Iterator[Mistake]:
    """The schema reports what is not a table."""
    for name, table in tables.items() if isinstance(tables, dict) else ():
        if name not in TEXT_TABLES:
            yield Mistake(("texts", name), f"is not one of the tables {', '.join(TEXT_TABLES)}")
        elif isinstance(table, dict):
            defaults = study_texts(Translator())[name]
            for key in [key for key in table if key not in defaults][:MOST_SHOWN]:
                yield Mistake(("texts", name, key), f"is not a text{did_you_mean(key, defaults)}")
            for key in defaults:
                if name == "study" and key.startswith("agree") and not str(table.get(key, key)).strip():
                    yield Mistake(("texts", name, key), "must not be empty: it is what participants agree to")
                if (name, key) == ("study", "sends_to") and "{host}" not in str(table.get(key, "{host}")):
                    yield Mistake(("texts", name, key), "must hold {host}: the consent has to say where results go")
                if key in table and (cause := _fault(table[key], defaults[key])):
                    yield Mistake(("texts", name, key), cause)


def _fault(text: object, default: str) -> str | None:
    if not isinstance(text, str):
        return "must be text in quotes"
    if len(text) > MAX_TEXT:
        return f"is longer than {MAX_TEXT:,} characters"
    allowed = placeholders(default)
    try:
        if not allowed or placeholders(text) <= allowed:  # a text without blanks is never formatted
            return None
    except ValueError:
        pass
    return f"may hold only {', '.join(sorted(allowed))} in braces"
