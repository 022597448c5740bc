import json
import tempfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ifusion import i18n
from ifusion.i18n.translator import Translator
from ifusion.preferences.cache import current_summary, last_summary
from ifusion.preferences.inference import Inference, Views
from ifusion.preferences.scoring import held_out
from ifusion.preferences.summary import Preferences
from ifusion.preferences.types import PageQuery, empty_summary
from ifusion.signals.addresses import page_id
from ifusion.store.folders import Folder
from ifusion.store.history import History
from ifusion.store.store import Store
from tests.histories import add_session, fill, summary_of_pages

EARLIER = datetime.now(UTC) - timedelta(hours=2)


@pytest.fixture(scope="module")
def history(tmp_path_factory):
    with Store.open(Folder.personal(tmp_path_factory.mktemp("history"))) as store:
        fill(store, 2000, rated=150, folded=False)
        yield store


@pytest.fixture(scope="module")
def summary(history):
    return Preferences().summary(history)


def ordinary(count, seconds=20):
    return [(f"https://plain.example/{n}", f"Plain {n}", seconds + n % 3) for n in range(count)]


def test_no_data_gives_a_valid_empty_summary(store):
    assert Preferences().summary(store) == empty_summary()
    assert Preferences().find(store, PageQuery("anything")).total == 0


def test_a_site_of_one_page_has_that_page_s_number(store):
    visits = [(f"https://site{n}.example/", f"Page {n}", 10 + 9 * n) for n in range(6)]
    add_session(store, EARLIER, visits, ratings=[(visits[0][0], 5, "session"), (visits[5][0], 1, "session")])
    summary = Preferences().summary(store)
    of_pages = {page["site"]: page["interest"] for page in summary["pages"]}
    assert {site["name"]: site["interest"] for site in summary["sites"]} == of_pages


def test_the_planted_taste_is_found_again(summary):
    assert [topic["name"] for topic in summary["topics"][:4]] == ["Telescopes", "Sourdough", "Hiking", "Jazz piano"]
    assert not {"Taxes", "Celebrities"} & {topic["name"] for topic in summary["topics"]}
    assert [topic["trend"] for topic in summary["topics"][:3]] == ["", "rising", "fading"]
    assert (summary["sites"][0]["name"], summary["sites"][-1]["name"]) == ("nightsky.example", "glitter.example")
    assert summary["scripted"]
    assert summary["totals"]["views"] == 2000
    assert json.loads(json.dumps(summary, allow_nan=False)) == summary


def test_the_sites_shares_add_up_in_every_period(summary):
    assert summary["period"] == "month"
    for shares in zip(*(site["shares"] for site in summary["sites"]), strict=True):
        assert sum(shares) == pytest.approx(1, abs=0.001)


def test_pages_are_ranked_and_say_how_sure_and_why(summary):
    interests = [page["interest"] for page in summary["pages"]]
    assert interests == sorted(interests, reverse=True)
    for page in summary["pages"]:
        assert sum(page["chances"]) == pytest.approx(1, abs=0.001)
        assert page["sure"] == page["chances"][page["inferred"] - 1]
        assert page["why"]


def test_reasons_are_the_plain_facts_and_need_no_ratings(store):
    loved, skipped = ("https://a.example/", "Loved", 63, 2, 800, True), ("https://b.example/", "Skipped", 2)
    add_session(store, EARLIER, [loved, skipped, *ordinary(200)])
    found = Preferences().find(store, PageQuery(limit=300)).rows
    assert (found[0]["title"], found[-1]["title"]) == ("Loved", "Skipped")
    assert set(found[0]["why"]) == {"You read it for 63 s, 3 times as long as usual.", "You bookmarked it."}
    assert found[-1]["why"] == ["You left after 2 s, far sooner than usual."]


def test_usual_means_usual_for_this_person_even_with_few_pages(store):
    add_session(store, EARLIER, [(f"https://a.example/{seconds}", "", seconds) for seconds in (1, 2, 3, 4, 5)])
    for page in Preferences().summary(store)["pages"]:
        assert any("You left" in reason for reason in page["why"]) == (page["seconds"] < 3)


def test_files_are_pages_but_no_site(store):
    add_session(store, EARLIER, [("file:///notes.html", "Notes", 30)])
    summary = Preferences().summary(store)
    assert (len(summary["pages"]), summary["sites"], summary["totals"]["sites"]) == (1, [], 0)


def test_a_glance_later_does_not_undo_a_close_reading(store):
    add_session(store, EARLIER - timedelta(days=1), [("https://a.example/", "Loved", 200), *ordinary(10)])
    add_session(store, EARLIER, [("https://a.example/", "Loved", 1), *ordinary(10)])
    top = Preferences().summary(store)["pages"][0]
    assert (top["title"], top["visits"], top["seconds"]) == ("Loved", 2, 201)


def test_the_model_follows_a_correction(store):
    fill(store, 40, rated=0)
    preferences = Preferences()
    top, second = preferences.summary(store)["pages"][:2]
    store.sessions.rate(top["session"], top["id"], 1, 0, "correction")
    found = preferences.find(store, PageQuery(limit=1, follow=top["id"]))
    assert (found.followed["rating"], found.followed["interest"], found.followed["corrected"]) == (1, 1, True)
    assert found.followed["expected"] < top["expected"]
    assert preferences.find(store, PageQuery(follow=second["id"])).followed["expected"] < second["expected"]
    assert top["id"] != found.rows[0]["id"]


def test_only_random_prompts_score_the_model(history, summary):
    (random,) = history.sql.execute("SELECT count(*) FROM ratings WHERE prompt = 'random'").fetchone()
    assert summary["score"]["ratings"] == random < summary["totals"]["ratings"]
    assert summary["score"]["model"] < summary["score"]["constant"]
    assert summary["score"]["verdict"] == "better"
    assert summary["session_score"]["ratings"] == 0


def test_too_few_ratings_give_no_score(store):
    visits = ordinary(30)
    prompts = ["random"] * 7 + ["uncertain", "correction"] * 10
    add_session(store, EARLIER, visits, ratings=[(v[0], 4, prompt) for v, prompt in zip(visits, prompts, strict=False)])
    assert Preferences().summary(store)["score"] == {
        "ratings": 7,
        "model": None,
        "constant": None,
        "verdict": "too few",
    }


def test_a_rating_cannot_affect_its_own_score(history, summary):
    views = Views()
    views.update(History(history.sql))
    table = Inference.of(views, History(history.sql)).table
    before = held_out(table)
    same_fold = table["PageID"].isin(before["PageID"].unique()[::4])
    after = held_out(table.assign(ER=table["ER"].mask(same_fold, 6 - table["ER"])))
    assert after["PR"][same_fold[after.index]].equals(before["PR"][same_fold[before.index]])
    assert not after["PR"].equals(before["PR"])


def test_search_and_filters(history, summary):
    preferences = Preferences()

    def rows(**query):
        found = preferences.find(history, PageQuery(limit=5000, **query))
        assert found.total == len(found.rows)
        return found.rows

    everything = rows()
    assert len(everything) == summary["totals"]["pages"]
    by_title = {page["id"] for page in everything if "rye" in page["title"]}
    assert set() < by_title < {page["id"] for page in rows(text="RYE crûmb")}
    assert {page["site"] for page in rows(text="RYE crûmb")} == {"crumb.example"}
    assert rows(text="(.* %") == []
    assert rows(topic="Hiking") == rows(site="ridgeline.example") != []
    assert rows(only="rated") == [page for page in everything if page["rating"]] != []
    assert len(rows(only="rated")) + len(rows(only="unrated")) == len(everything)
    assert {page["url"] for page in rows(only="kept")} == {url for url, _ in history.pages.bookmarks()}
    assert 0 < len(rows(days=1)) <= 50
    assert [page["last"] for page in rows(order="latest")] == sorted((p["last"] for p in everything), reverse=True)
    assert preferences.find(history, PageQuery(offset=50, limit=10)).rows == everything[50:60]


def test_an_update_gives_what_a_fresh_start_does(store):
    fill(store, 150)
    running = Preferences()
    first = running.summary(store)
    assert current_summary(store) == first
    fill(store, 100, seed=1, days=1, folded=False)
    store.pages.put_content(first["pages"][0]["id"], {"terms": {"marmalade": 9}})
    assert (current_summary(store), last_summary(store)) == (None, first)
    updated = running.summary(store)
    store.sql.execute("DELETE FROM caches")
    assert updated == Preferences().summary(store) != first


def test_what_every_page_of_a_site_says_is_no_topic(store):
    subjects = ["kayaks", "kayaks", "origami", "origami", "bonsai", "bonsai"]
    furniture = {"Gazette Premium": 9, "however": 12, "Subscribe": 9, "people": 9}
    pages = [("", {"terms": {subject: 3 + n % 2 * 3, **furniture}}) for n, subject in enumerate(subjects)]
    topics = summary_of_pages(store, pages)["topics"]
    assert {(topic["name"], *topic["related"]) for topic in topics} == {("Kayaks",), ("Origami",), ("Bonsai",)}


def test_a_phrase_names_the_topic_and_plurals_are_one_term(store):
    pages = [("", {"terms": {"solar": 6, "system": 7, "solar system": 6, "comet": 2, "comets": 1}})]
    (topic,) = summary_of_pages(store, pages)["topics"]
    assert (topic["name"], topic["related"]) == ("Solar system", ["comet"])


def test_links_are_unopened_liked_and_safe_to_open(store):
    visits = [("https://a.example/liked", "Liked", 200), ("https://a.example/dull", "Dull", 2), *ordinary(6)]
    add_session(store, EARLIER, visits)
    links = {
        "https://b.example/new": "Why volcanoes erupt twice",
        "https://b.example/tax": "Why invoices come twice",
        "https://a.example/liked": "Volcanoes that were opened already",
        "https://b.example/logout": "Leave the volcanoes club",
        "https://my.bank.example/": "Volcanoes on an excluded site",
        "javascript:alert(1)": "Volcanoes by script",
        "file:///volcanoes": "Volcanoes in a file",
    }
    store.settings.excluded = ["bank.example"]
    store.pages.put_content(page_id(visits[0][0]), {"terms": {"volcanoes": 8}})
    store.pages.put_content(page_id(visits[1][0]), {"terms": {"invoices": 8}, "links": list(links.items())})
    (link,) = Preferences().summary(store)["links"]
    assert link["url"] == "https://b.example/new"
    assert "volcanoes" in link["why"]
    assert "Dull" in link["why"]


def test_leanings_are_desires_profile_of_the_items_seen(summary):
    (books,) = summary["leanings"]
    assert books["kind"] == "books"
    assert books["weights"]["author"]["Liked Author"] > 0 > books["weights"]["author"]["Disliked Author"]
    assert 10 < books["ideals"]["price in EUR"] < 20  # the planted price is 45 less 7 for each point of interest


def test_a_catalog_is_ranked_from_the_items_looked_at(store, tmp_path):
    catalog = tmp_path / "books.csv"
    catalog.write_text("id,title,author\n1,Dune,Herbert\n2,Emma,Austen\n3,Whipping Star,Herbert\n4,Persuasion,Austen\n")
    visits = [("https://a.example/1", "Emma by Jane Austen | Shop", 200), ("https://a.example/2", "Dune - Shop", 2)]
    add_session(store, EARLIER, visits)
    store.settings.catalog = str(catalog)
    picks = Preferences().summary(store)["catalog"]
    assert [item["title"] for item in picks["items"]] == ["Persuasion", "Whipping Star"]
    assert "Austen" in picks["items"][0]["why"]

    catalog.write_text("id,title\n1,Twice\n1,Again\n")
    assert "line 3: duplicate ids" in Preferences().summary(store)["catalog"]["note"]
    catalog.unlink()
    assert "books.csv" in Preferences().summary(store)["catalog"]["note"]


def test_an_unvisited_catalog_is_matched_by_words_and_says_so(store, tmp_path):
    fill(store, 200)
    (tmp_path / "c.csv").write_text("id,title\n1,Payroll and taxes\n2,Baking sourdough\n3,Moby Dick\n")
    store.settings.catalog = str(tmp_path / "c.csv")
    picks = Preferences().summary(store)["catalog"]
    assert [item["title"] for item in picks["items"]] == ["Baking sourdough"]
    assert "not looked at any" in picks["note"]


_text = st.text(st.characters(), max_size=12) | st.sampled_from(["kayak", "-", "Book", "a;b", ";", " ", "NA", "\ud800"])
_any = st.recursive(
    st.none() | st.floats() | st.integers() | _text, lambda inner: st.lists(inner, max_size=3), max_leaves=4
)
_item = st.fixed_dictionaries(
    {"type": st.just("Book"), "name": _text}, optional=dict.fromkeys(("author", "price", "currency", "pages"), _any)
)
_link = st.tuples(st.sampled_from(["https://b.example/", "http://[", "https://"]), _text.map(lambda text: text * 12))
_content = _any | st.fixed_dictionaries(
    {
        "terms": st.dictionaries(_text, st.integers(1, 9) | _any, max_size=5),
        "links": st.lists(_link | _any, max_size=3),
        "items": st.lists(_item | _any, max_size=3),
    }
)


@settings(max_examples=25)
@given(st.lists(_content, min_size=1, max_size=3))
def test_no_content_can_break_the_summary(contents):
    with tempfile.TemporaryDirectory() as folder, Store.open(Folder.personal(Path(folder))) as store:
        add_session(store, EARLIER, visits := [(f"https://a.example/{n}", "", 9**n) for n in range(3)])
        for (url, *_), content in zip(visits, contents, strict=False):
            store.pages.put_content(page_id(url), content)
        summary = Preferences().summary(store)
    assert summary["totals"]["pages"] == 3
    json.dumps(summary, allow_nan=False, ensure_ascii=False).encode()


def test_error_pages_sign_in_forms_and_untouched_tabs_rank_last_and_join_no_topic(store):
    odd = [
        ("https://a.example/gone", "404 Not Found", 300),
        ("https://a.example/lost", "Page not found | Gazette", 300),
        ("https://a.example/login", "Gazette", 300),
        ("https://a.example/door", "Sign in – Gazette", 300),
        ("https://a.example/open", "Plain and open", 300, 0),
    ]
    alike = [("https://a.example/500", "500 plain albums", 200), ("https://a.example/e", "Plain error handling", 200)]
    add_session(store, EARLIER, [*odd, *alike, *ordinary(6)])
    summary = Preferences().summary(store)
    assert [page["left_out"] for page in summary["pages"][:8]] == [""] * 8
    assert sorted(page["left_out"] for page in summary["pages"][8:]) == ["error"] * 2 + ["sign_in"] * 2 + ["untouched"]
    assert {page["title"] for page in summary["pages"][:2]} == {title for _, title, _ in alike}
    assert sum(topic["pages"] for topic in summary["topics"] + summary["other_topics"]) <= 8
    assert summary["week"]["pages"] == 8


def test_lists_of_search_results_are_no_favourites(store):
    lists = [
        "https://duckduckgo.com/?t=h_&q=comets",
        "https://www.google.com/search?q=comets",
        "https://www.startpage.com/sp/search?query=comets",
        "https://www.youtube.com/results?search_query=comets",
        "https://www.amazon.de/s?k=comets",
    ]
    others = ["https://a.example/?q=node/12", "https://a.example/research?p=2", "https://a.example/search/how-it-works"]
    add_session(store, EARLIER, [(url, "Comets", 60) for url in lists + others])
    found = {page["url"]: page["left_out"] for page in Preferences().summary(store)["pages"]}
    assert found == dict.fromkeys(lists, "search") | dict.fromkeys(others, "")


def test_pages_with_only_a_title_and_no_time_have_topics_and_no_figures(store, monkeypatch):
    titles = ["Kayak paddles", "A kayak on the Rhine", "Origami cranes", "Paper for origami"]
    add_session(store, EARLIER, [(f"https://a.example/{n}", title, 9) for n, title in enumerate(titles)])
    bare = [(*view[:3], *[None] * len(view[3:])) for view in History(store.sql).views([1])]
    monkeypatch.setattr(History, "views", lambda *_: bare)
    summary = Preferences().summary(store)
    assert {topic["name"] for topic in summary["topics"]} == {"Kayak", "Origami"}
    assert {(page["left_out"], page["seconds"]) for page in summary["pages"]} == {("untimed", None)}
    assert {(topic["interest"], topic["seconds"]) for topic in summary["topics"]} == {(None, None)}
    assert summary["week"]["seconds"] is None
    json.dumps(summary, allow_nan=False)


def test_search_finds_a_page_by_a_term_in_any_form(store):
    summary_of_pages(store, [("One", {"terms": {"volcano": 4, "Crème": 2}}), ("Two", {"terms": {"kayak": 4}})])
    for text, titles in (("volcanoes", ["One"]), ("volc", ["One"]), ("creme one", ["One"]), ("kayak one", [])):
        assert [row["title"] for row in Preferences().find(store, PageQuery(text)).rows] == titles


def test_a_long_page_that_was_begun_is_half_read(store):
    visits = [(f"https://a.example/{name}", name, seconds, 3, 2000) for name, seconds in (("half", 90), ("glance", 4))]
    add_session(store, EARLIER, [*visits, ("https://a.example/read", "read", 500, 3, 2000)])
    add_session(store, EARLIER - timedelta(days=30), [("https://a.example/old", "old", 90, 3, 2000)])
    store.sql.execute("UPDATE views SET scroll_depth = 0.4")
    summary = Preferences().summary(store)
    assert [(page["title"], page["shown"]) for page in summary["half_read"]] == [("half", 0.4)]
    assert (summary["week"]["pages"], summary["week"]["seconds"]) == (3, 594)


def test_each_language_has_its_own_summary(store, monkeypatch):
    fill(store, 30)
    english = Preferences().summary(store)
    with monkeypatch.context() as patch:
        patch.setattr(i18n, "_active", Translator("de"))
        assert last_summary(store) is None
        assert "Gesehen auf" in Preferences().summary(store)["links"][0]["why"]
    assert current_summary(store) == english
