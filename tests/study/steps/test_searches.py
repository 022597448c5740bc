"""A study's queries and areas, from its file to its data set."""

from contextlib import closing

import pandas as pd
import pytest
from frictionless import validate
from hypothesis import given
from hypothesis import strategies as st

from ifusion.errors import InputError
from ifusion.recording.searches import Query, Searches
from ifusion.signals.areas import area_views
from ifusion.signals.events import Event, Kind
from ifusion.signals.queries import queries
from ifusion.signals.recording import Recording, Session
from ifusion.signals.rules import Rules
from ifusion.study.definition.keys import read_key
from ifusion.study.pilot import run_pilot
from ifusion.study.results.bundle_file import read_bundle
from ifusion.study.results.merge import merge
from ifusion.study.run.consent import recorded
from ifusion.study.run.review import reviewed_details
from ifusion.study.steps.simulation import SimulatedParticipant
from ifusion.tables.export.options import ExportOptions
from tests.studies import make_study, study_with
from tests.study.run.test_steps import BROWSE, enrol

KEPT = "[privacy]\nkeep_searches = true\n"
AREA = '[[steps.areas]]\nname = "result"\nselector = {!r}\n'


def search(person, searches):
    """Each is a query with the titles of the results that are opened. All are asked on pages of their own."""
    with closing(SimulatedParticipant(person.run, 0)) as pilot:
        trail = Searches(person.store, pilot.recorder)
        for text, titles in searches.items():
            query, listing = Query(text), pilot.recorder.open(f"https://example.org/find/{len(text)}")
            trail.listed(listing, query)
            pilot.read(listing, f"List {len(text)}", 2)
            for rank, title in enumerate(titles, 1):
                trail.opened(result := pilot.recorder.open(f"https://example.org/{len(title)}"), query, rank)
                pilot.read(result, title, 5)
    person.finish_step()
    return person.whole_bundle(person.session)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("search")
    run_pilot(make_study(folder, "search"), 4, folder / "pilot")
    for name, options in {"all": ExportOptions(), "public": ExportOptions(public=True)}.items():
        merge([folder / "pilot"], folder / "researcher.key", folder / name, options, include_pilot=True)
    return folder


def test_the_template_balances_two_conditions_and_two_orders(folder):
    people = pd.read_csv(folder / "all/participants.csv")
    assert len(people.drop_duplicates(["Condition", "ConditionOrder"])) == 4
    rated = pd.read_csv(folder / "all/rated_pages.csv")
    assert set(rated["ER"].dropna()) == {0, 1, 2, 3}
    assert not rated["ResultsPage"].isin(["T", True]).any()


def test_the_tables_agree_with_the_views(folder):
    asked, views, areas = (pd.read_csv(folder / f"all/{name}.csv") for name in ("queries", "page_views", "areas"))
    for _, own in asked.groupby("SessionId"):  # the second task carries on the count
        assert own["QueryNo"].tolist() == list(range(1, len(own) + 1))
        assert own["Step"].nunique() == 2
    assert asked["Query"].str.startswith("scripted query").all()
    results = views.dropna(subset="QueryNo").groupby(["SessionId", "QueryNo"])
    opened = asked.set_index(["SessionId", "QueryNo"])["QueryClicks"]
    assert results["PageID"].nunique().to_dict() == opened[opened > 0].to_dict()
    assert (results["QueryClicks"].transform("min") == results["PageID"].transform("nunique")).all()
    assert views.loc[views["Rank"].notna(), "QueryMatch"].between(0, 1).all()
    clicked = areas.query("Area == 'result' and Clicks > 0")
    assert (clicked["HoverTime"] <= clicked["TimeInView"]).all()
    assert 0 <= len(clicked) - views["Rank"].count() <= 8  # a task's time may end on a results page
    assert validate(folder / "all/datapackage.json").valid


def test_a_public_release_has_no_queries_and_no_positions(folder):
    assert not any(b"scripted query" in path.read_bytes() for path in (folder / "public").iterdir())
    assert not (folder / "public/queries.csv").exists()
    assert {"TimeInView", "Top"} & set(pd.read_csv(folder / "public/areas.csv")) == {"TimeInView"}


@pytest.mark.parametrize(
    ("privacy", "is_kept"),
    [("", False), (KEPT, True), (KEPT + 'address = "site"\n', False)],
    ids=["usual", "kept", "site"],
)
def test_the_text_is_kept_exactly_where_the_consent_says_so(tmp_path, privacy, is_kept):
    study = study_with(tmp_path / "study", privacy + BROWSE, camera="off")
    assert ("The words that you search for." in recorded(study)) == is_kept
    with enrol(study, tmp_path) as person:
        bundle = search(person, {"otters by a@b.org": ["One"]})
    assert [(each.results_opened, each.text) for each in queries(bundle.recording)] == [
        (1, "otters by …" if is_kept else None)
    ]
    assert (("Search 1", "otters by …") in reviewed_details(study, bundle)) == is_kept


def test_review_removes_a_query_with_its_page_or_with_the_page_that_it_names(tmp_path):
    study = study_with(tmp_path / "study", KEPT + BROWSE, camera="off")
    with enrol(study, tmp_path) as person:
        whole = search(person, {"otters": ["One", "Three"], "a rare illness": ["A rare illness"], "herons!": []})
        pages = {page.title: page.id for page in whole.recording.pages}
        gone = {pages[title] for title in ("List 6", "One", "A rare illness")}
        person.set_removed(gone)
        sent = read_bundle(person.seal(), read_key(tmp_path / "study/researcher.key")).recording
        stored = b"".join(path.read_bytes() for path in person.store.folder.path.glob("*.sqlite*"))
    assert [(each.number, each.text) for each in queries(sent)] == [(2, None), (3, "herons!")]
    assert [word in stored for word in (b"otters", b"illness", b"herons")] == [False, False, True]
    assert sent.views() == [view for view in whole.recording.views() if view.page not in gone]


@pytest.mark.parametrize("selector", ["li >", "..a", "//div[@id]", "a[href", "li:not(.ad", "a::before", "a:hovr", "a,"])
def test_a_bad_selector_is_named(tmp_path, selector):
    with pytest.raises(InputError) as refusal:
        study_with(tmp_path, BROWSE + AREA.format(selector))
    assert f'"{selector}"' in str(refusal.value)


def test_areas_need_names_of_their_own_and_are_in_the_consent(tmp_path):
    area = AREA.format("#rso a:has(> h3), li:not(.ad, [data-x=y i])")
    assert "point at it" in " ".join(recorded(study_with(tmp_path / "one", BROWSE + area)))
    assert "point at it" not in " ".join(recorded(study_with(tmp_path / "none", BROWSE)))
    with pytest.raises(InputError, match="already the name"):
        study_with(tmp_path / "two", BROWSE + area + area)


@given(st.lists(st.tuples(st.integers(0, 9), st.booleans(), st.booleans(), st.booleans()), min_size=1, max_size=30))
def test_an_area_is_timed_only_while_its_page_is_read(stretches):
    events, now = [Event(0, Kind.OPEN, 1, {"page": "p", "utc": ""})], 0
    for seconds, is_shown, in_view, hovered in stretches:
        events.append(Event(now, Kind.SHOW if is_shown else Kind.HIDE, 1))
        events.append(Event(now, Kind.AREA, 1, {"name": "a", "item": 1, "in_view": in_view, "hovered": hovered}))
        now += seconds
    (area,) = area_views(Recording(Session("s", "u", "", now), events, [], []), Rules())
    assert area.time_in_view == sum(seconds for seconds, shown, in_view, _ in stretches if shown and in_view)
    assert area.hover_time == sum(seconds for seconds, shown, _, hovered in stretches if shown and hovered)
