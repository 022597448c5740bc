"""The message catalogs agree with the code, with each other, and with the keys that study files may already use."""

import ast
import re
import tomllib
from functools import cache
from pathlib import Path

import polib
import pytest

from ifusion.i18n.catalogs import ENGLISH, languages, message_catalog
from ifusion.i18n.translator import placeholders
from ifusion.resources import resource_path
from tests.studies import make_study

PACKAGE, LANGUAGES = resource_path("ifusion"), resource_path("data", "languages")
TABLES = sorted(file.stem for file in (LANGUAGES / ENGLISH).glob("*.po"))
FOR_RESEARCHERS = {"counts", "desk"}  # these stay English
OTHER_LANGUAGES = [language for language in languages() if language != ENGLISH]
RELEASED = tomllib.loads((Path(__file__).parents[1] / "formats" / "texts-1.toml").read_text("utf-8"))["texts"]
KEY = re.compile(rf"({'|'.join(TABLES)})\.(?!(html|toml|json|js|css|csv|py)$)[\w.]+")


def english_keys():
    return {f"{table}.{name}" for table in TABLES for name in message_catalog(ENGLISH, table).messages}


@cache
def nodes():
    return [node for file in PACKAGE.rglob("*.py") for node in ast.walk(ast.parse(file.read_bytes()))]


@cache
def literals():
    """Each string of the code, apart from the pieces of f-strings, and each quoted word of the templates."""
    pieces = {piece for node in nodes() if isinstance(node, ast.JoinedStr) for piece in node.values}
    found = {node.value for node in nodes() if isinstance(node, ast.Constant) and node not in pieces}
    for template in PACKAGE.rglob("*.html"):
        found.update(re.findall(r"""(?<=["'])[\w.]+(?=["'])""", template.read_text("utf-8")))
    return {each for each in found if isinstance(each, str)}


def built_keys():
    """A pattern for each f-string that makes a key, such as f"camera.{reason}"."""
    for node in nodes():
        if isinstance(node, ast.JoinedStr):
            parts = [part.value if isinstance(part, ast.Constant) else None for part in node.values]
            if KEY.fullmatch("".join(part or "x" for part in parts)):
                yield re.compile("".join(re.escape(part) if part else r"(\w+)" for part in parts))


def test_every_key_that_is_used_has_an_english_message():
    used, known = set(filter(KEY.fullmatch, literals())), english_keys()
    assert {"rating.title", "experiment.more_details"} <= used, "keys are found in both code and templates"
    assert sorted(used - known) == []
    assert [pattern.pattern for pattern in built_keys() if not any(map(pattern.fullmatch, known))] == []


def test_every_message_is_given_the_values_that_it_names():
    lacking = []
    for node in nodes():
        match node:
            case ast.Call(ast.Name("tr") | ast.Attribute(attr="tr"), [ast.Constant(str(key))], given):
                table, _, name = key.partition(".")
                message, names = message_catalog(ENGLISH, table).messages[name], {each.arg for each in given}
                needed = {re.match(r"\{(\w+)", each)[1] for form in message.forms for each in placeholders(form)}
                if None not in names and not needed <= names:
                    lacking.append((key, needed - names))
    assert lacking == []


def test_every_english_message_is_used():
    """The part of a built key that varies has to be made of strings or names that occur in the code."""
    words = {word.lower() for text in literals() for word in text.split()}
    words |= {node.id.lower() for node in nodes() if isinstance(node, ast.Name)}
    patterns = list(built_keys())

    def is_word(part):
        return part.isdigit() or part.lower() in words or set(part.split("_")) <= words

    def is_built(key):
        matches = filter(None, (pattern.fullmatch(key) for pattern in patterns))
        return any(all(map(is_word, match.groups())) for match in matches)

    assert sorted(key for key in english_keys() - literals() if not is_built(key)) == []


@pytest.mark.parametrize("table", sorted(set(TABLES) - FOR_RESEARCHERS))
@pytest.mark.parametrize("language", sorted({"de", *OTHER_LANGUAGES}))
def test_a_language_has_every_message_with_its_placeholders_and_plural_forms(language, table):
    english, translated = message_catalog(ENGLISH, table).messages, message_catalog(language, table)
    assert sorted(translated.messages) == sorted(english)
    plural_forms = len({translated.plural(count) for count in range(200)})
    for name, message in translated.messages.items():
        assert message.counts == english[name].counts, name
        assert len(message.forms) == (plural_forms if message.counts else 1), name
        count = {f"{{{message.counts}}}"}  # a singular may spell it out
        assert placeholders(message.forms[-1]) == placeholders(english[name].forms[-1]), name
        assert all(placeholders(form) | count >= placeholders(english[name].forms[0]) for form in message.forms), name
        assert all(placeholders(form) <= placeholders(english[name].forms[-1]) for form in message.forms), name


def test_german_says_that_it_is_model_translated():
    headers = {file.name: polib.pofile(str(file)).header for file in (LANGUAGES / "de").glob("*.po")}
    assert headers and [name for name, header in headers.items() if "Model-translated" not in header] == []


def test_a_study_may_replace_every_text_of_the_released_version(tmp_path):
    texts = {(table, name): text for table in RELEASED for name, text in RELEASED[table].items()}
    study = make_study(tmp_path, **{f"texts__{table}__{name}": text for (table, name), text in texts.items()})
    assert {key: study.tr.template(".".join(key)) for key in texts} == texts
