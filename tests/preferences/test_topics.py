"""Scripted pages on planted subjects. They test the mechanism; only the last test measures its accuracy."""

import csv
import io
import os
import random
import subprocess
import sys
from datetime import UTC, datetime, timedelta

import pandas as pd
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from ifusion.cli.main import main
from ifusion.preferences.editing import edit_topics, reset_topic
from ifusion.preferences.summary import Preferences
from ifusion.preferences.topics import cluster
from ifusion.preferences.topics.words import MOST_TERMS, stored_terms
from ifusion.recording.forgetting import Site, forget
from tests.histories import add_session, files_holding, fill

# A sentence, then the words of each subject. The first word is on all of its pages.
LANGUAGES = {
    "en": (
        "It was the {} and the {}. ",
        "telescope nebula comet galaxy",
        "bread flour yeast oven",
        "bicycle saddle tyre gear",
    ),
    "de": (
        "Es ist {} und auch {}. ",
        "Teleskop Nebel Komet Galaxie",
        "Brot Mehl Hefe Ofen",
        "Fahrrad Sattel Reifen Kette",
    ),
    "ru": (
        "Это {} и только {}. ",
        "телескоп туманность комета галактика",
        "хлеб мука дрожжи печь",
        "велосипед седло шина цепь",
    ),
    "zh": ("这是{}和{}的。", "望远镜 星云 彗星 银河", "面包 面粉 酵母 烤箱", "自行车 轮胎 链条 头盔"),
    "ja": ("これは{}と{}です。", "望遠鏡 星雲 彗星 銀河", "パン 小麦 酵母 オーブン", "自転車 タイヤ チェーン 道路"),
}


def table_of(language, pages=30):
    sentence, *subjects = LANGUAGES[language]
    chance, rows = random.Random(0), []
    for number in range(pages):
        name, *words = subjects[number % 3].split()
        title, *text = (sentence.format(name, chance.choice(words)) for _ in range(3))
        rows.append((f"{number:03}", f"{title} | Gazette", "".join(text) + " Photo: Getty Images", name))
    return pd.DataFrame(rows, columns=["PageID", "Title", "Text", "Subject"])


def test_a_topic_is_not_named_or_described_by_the_words_of_one_of_its_pages(store):
    titles = ["Mourinho agrees deal at Tottenham", "Friday deal on AirPods", "Kayak paddles", "A kayak on the Rhine"]
    titles += ["Mourinho faces Chelsea", "Kayak rental in Oslo", "News of the plague", "News from Berlin"]
    add_session(store, datetime.now(UTC), [(f"https://a.example/{n}", title, 9) for n, title in enumerate(titles)])
    summary = Preferences().summary(store)
    topics = summary["topics"] + summary["other_topics"]
    words = {
        word.lower() for each in topics if each["pages"] > 1 for word in (*each["name"].split(", "), *each["related"])
    }
    assert {"kayak", "mourinho"} <= words <= {"kayak", "mourinho", "deal"}


def run(tmp_path, table, *options):
    table.to_csv(tmp_path / "pages.csv", index=False)
    return CliRunner().invoke(main, ["topics", str(tmp_path), *options])


def topics_of(tmp_path, table, *options):
    result = run(tmp_path, table, *options)
    assert result.exit_code == 0, result.output
    return {row["PageID"]: row["Topic"] for row in csv.DictReader(io.StringIO(result.stdout))}


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("columns", [["Title", "Text"], ["Title"]])
def test_subjects_are_found_and_named_in_any_script(tmp_path, language, columns):
    table = table_of(language)
    found = topics_of(tmp_path, table[["PageID", *columns]])
    assert [name.lower() for name in found.values()] == [name.lower() for name in table["Subject"]]
    assert list(found) == list(table["PageID"])


@pytest.mark.parametrize("count", [1, 2, 3, 7])
def test_the_number_of_topics_can_be_fixed(tmp_path, count):
    assert len(set(topics_of(tmp_path, table_of("en"), "--topics", str(count)).values()) - {""}) == count


def test_pages_beyond_the_sample_join_their_subject_whatever_the_order(tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "MOST_COMPARED", 30)
    table = table_of("en", 300)
    found = topics_of(tmp_path, table)
    assert [name.lower() for name in found.values()] == list(table["Subject"])
    assert topics_of(tmp_path, table[::-1]) == found


def test_a_page_that_says_nothing_has_no_topic_and_bad_tables_say_why(tmp_path):
    assert topics_of(tmp_path, pd.DataFrame({"PageID": ["a", "b", "a"], "Title": ["", "42", ""]})) == {"a": "", "b": ""}
    assert "no column Title" in run(tmp_path, table_of("en")[["PageID", "Text"]]).output
    assert "too few" in run(tmp_path, table_of("en", 3), "--topics", "5").output
    assert "PageID is empty" in run(tmp_path, table_of("en").replace("004", "")).output


@given(st.text(), st.text())
def test_any_text_gives_a_few_counted_terms(title, text):
    terms = stored_terms(title, text)
    assert len(terms) <= MOST_TERMS
    assert all(term.strip() and count >= 1 for term, count in terms.items())


def by_name(store, kind="topics"):
    return {topic["name"]: topic for topic in Preferences().summary(store)[kind]}


def test_a_subject_that_is_opened_most_and_only_skimmed_is_not_liked(store):
    table = table_of("en", 90)
    table = table[(table["Subject"] != "telescope") | (table.index < 15)]
    visits = [
        (f"https://a.example/{n}", title, 200 if name == "telescope" else 12) for n, title, _, name in table.values
    ]
    add_session(store, datetime.now(UTC) - timedelta(hours=2), visits)
    assert (set(by_name(store)), set(by_name(store, "other_topics"))) == ({"Telescope"}, {"Bread", "Bicycle"})


def test_edits_last_as_history_grows_and_can_be_undone(store):
    fill(store, 100, rated=0)
    topics = by_name(store)
    edit_topics(store, [topics["Telescopes"]], "The sky")
    edit_topics(store, [topics["Hiking"], topics["Jazz piano"]], "Weekends")
    edit_topics(store, [topics["Sourdough"]], hidden=True)
    fill(store, 900, rated=0, seed=1, days=0)
    summary = Preferences().summary(store)

    def pages_of(*sites):
        return sum(len(store.pages.of_domain(f"{site}.example")) for site in sites)

    topics, (hidden,) = by_name(store), summary["hidden_topics"]
    assert topics["The sky"]["pages"] == pages_of("nightsky")
    assert topics["Weekends"]["pages"] == pages_of("ridgeline", "bluenote")
    assert (hidden["name"], hidden["pages"]) == ("Sourdough", pages_of("crumb"))
    assert "crumb.example" not in {link["site"] for link in summary["links"]}
    reset_topic(store, topics["Weekends"])
    assert {"Hiking", "Jazz piano", "The sky"} <= by_name(store).keys()


def test_an_edit_is_forgotten_with_its_pages(store):
    fill(store, 100, rated=0)
    topics = by_name(store)
    edit_topics(store, [topics["Telescopes"]], "zzname")
    edit_topics(store, [topics["Hiking"]], "Walks")
    store.state.dismissed = ["https://nightsky.example/zzlink"]
    forget(store, Site("nightsky.example"))
    for trace in ("zzname", "zzlink", topics["Telescopes"]["sample"][0]):
        assert files_holding(store.folder.root, trace) == []
    assert "Walks" in by_name(store)


@pytest.mark.parametrize(("corpus", "least"), [("web", 0.80), ("bbc", 0.72)])
def test_real_pages_are_grouped_by_their_subjects(shared, corpus, least):
    command = [shared / "checks/score_topics.py", shared / f"data/topics/{corpus}.csv", f"--at-least={least}"]
    environment = os.environ | {"IFUSION": f'"{sys.executable}" -m ifusion'}
    done = subprocess.run([sys.executable, *command], capture_output=True, text=True, env=environment, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
