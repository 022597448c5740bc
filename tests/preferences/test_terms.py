import pandas as pd
import pytest

from ifusion.preferences.topics.contents import Contents
from ifusion.preferences.topics.tfidf import Terms
from ifusion.store.history import History
from tests.histories import summary_of_pages

ENGLISH = ["however", "although"]
GERMAN = ["jedoch", "während", "zwischen"]
SPANISH = ["también", "mientras", "después"]
RUSSIAN = ["однако", "только", "между"]


def topics(store, *terms, stop_words=ENGLISH):
    pages = [("", {"terms": {term: 6, **dict.fromkeys(stop_words, 2)}}) for term in terms]
    return {topic["name"] for topic in summary_of_pages(store, pages)["topics"]}


@pytest.mark.parametrize("pair", [("Chile", "Child"), ("Planet", "Plane"), ("Trail", "Train"), ("Parish", "Paris")])
def test_words_that_only_begin_alike_are_two_topics(store, pair):
    assert topics(store, *pair) == set(pair)


@pytest.mark.parametrize(
    ("forms", "stop_words"),
    [
        (("Tomato", "Tomatoes"), ENGLISH),
        (("Black hole", "black-holes"), ENGLISH),
        (("Vogel", "Vögeln"), GERMAN),
        (("Volcán", "Volcanes"), SPANISH),
        (("Галактика", "Галактиками"), RUSSIAN),
    ],
)
def test_the_forms_of_a_word_are_one_topic(store, forms, stop_words):
    assert topics(store, forms[0], *forms, stop_words=stop_words) == {forms[0]}


def test_an_everyday_word_is_a_topic_only_in_a_phrase(store):
    assert topics(store, "people", "Time travel", "time") == {"Time travel"}


def test_a_links_text_is_matched_in_any_form(store):
    topics(store, "planets", "tomato")
    (contents := Contents()).update(History(store.sql))
    terms = Terms.of(contents, pd.DataFrame({"site": "a.example", "title": ""}, index=list(contents.pages)))
    assert [terms.names[key] for key in terms.keys_in("Tomatoes on a plane")] == ["tomato"]
