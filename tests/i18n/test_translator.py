import polib
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ifusion.i18n import catalogs
from ifusion.i18n.catalogs import ENGLISH, best_language, languages, message_catalog
from ifusion.i18n.translator import Translator, placeholders
from ifusion.resources import resource_path

TRANSLATIONS = [file for file in resource_path("data", "languages").glob("*/*.po") if file.parent.name != ENGLISH]
POLISH_RULE = "nplurals=3; plural=(n==1 ? 0 : n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20) ? 1 : 2);"


@pytest.fixture
def polish(tmp_path, monkeypatch):
    """A language with three plural forms and one message."""
    for table in ("home", "language", "study"):
        message_catalog(ENGLISH, table)
    file = polib.POFile()
    file.metadata = {"Plural-Forms": POLISH_RULE}
    forms = dict(enumerate(["{count} strona", "{count} strony", "{count} stron"]))
    file.extend(
        [polib.POEntry(msgid="unrated", msgid_plural="count", msgstr_plural=forms), polib.POEntry(msgid="rate")]
    )
    (tmp_path / "pl").mkdir()
    file.save(tmp_path / "pl" / "home.po")
    monkeypatch.setattr(catalogs, "_FOLDER", tmp_path)
    yield Translator("pl")
    message_catalog.cache_clear()


@pytest.mark.parametrize(
    ("language", "count", "words"),
    [
        ("en", 0, "0 pages "),
        ("en", 1, "1 page "),
        ("en", 1.5, "1.5 pages "),
        ("en", 1234, "1,234 pages "),
        ("de", 1, "1 Seite "),
        ("de", 1.5, "1,5 Seiten "),
        ("de", 1234, "1.234 Seiten "),
    ],
)
def test_a_count_chooses_the_form_and_gets_the_separators(language, count, words):
    assert Translator(language)("home.unrated", count=count).startswith(words)


def test_a_language_brings_its_own_plural_rule(polish):
    said = [polish("home.unrated", count=count) for count in (1, 2, 5, 12, 22)]
    assert said == ["1 strona", "2 strony", "5 stron", "12 stron", "22 strony"]


def test_what_a_language_lacks_is_english(polish):
    assert [polish(key) for key in ("home.rate", "home.browse", "language.name")] == ["Rate them", "Browse", "English"]


@given(st.text())
def test_a_value_stays_text(site):
    assert Translator("de")("personal.exclude_site", site=site) == f"{site} nie aufzeichnen"


def test_a_study_s_wording_wins_and_may_hold_braces_where_nothing_is_filled_in():
    tr = Translator("de", {"rating.title": "{Sterne}", "rating.progress": "{number}/{total}"})
    assert (tr("rating.title"), tr("rating.progress", number=1, total=2000)) == ("{Sterne}", "1/2.000")


def test_the_direction_follows_the_script():
    assert Translator(overrides={"study.go_on": "متابعة"}).right_to_left
    assert not any(Translator(language).right_to_left for language in ("en", "de"))


@pytest.mark.parametrize(
    ("wanted", "best"),
    [(["de-AT"], "de"), (["", "fr-FR", "de"], "de"), (["en-GB", "de"], "en"), (["C"], "en"), (["../de"], "en")],
)
def test_the_first_language_with_catalogs_is_chosen(wanted, best):
    assert best_language(wanted) == best


def test_each_language_has_a_name_of_its_own():
    assert len({Translator(language)("language.name") for language in languages()}) == len(languages())


@pytest.mark.parametrize("file", TRANSLATIONS, ids=lambda file: f"{file.parent.name}/{file.stem}")
def test_a_translation_has_the_keys_and_placeholders_of_the_english(file):
    def outline(language):
        messages = message_catalog(language, file.stem).messages
        return {key: (each.counts, placeholders(" ".join(each.forms))) for key, each in messages.items()}

    assert outline(file.parent.name) == outline(ENGLISH)
