import pytest
from hypothesis import given
from hypothesis import strategies as st

from ifusion.recording.typed_text import Entry, Form
from ifusion.signals.addresses import page_id
from ifusion.store.folders import Folder
from ifusion.store.store import Store
from tests.recording.test_recorder import Sitting

SITE = "http://a.test"


@pytest.fixture
def person(store):
    made = Sitting(store)
    yield made
    made.recorder.close()


def read(person, rest, link, story="ferns", title="Garden", form=None):
    recorder, form = person.recorder, form or Form()
    recorder.touch()
    document = recorder.open(SITE + rest, "link", None, form)
    recorder.show(document)
    person.wait(1)
    recorder.variants.claim(document, SITE + rest, form, SITE + link, title, {story: 900})
    recorder.describe(document, title)
    person.wait(1)
    return document


def addresses(person):
    return [url.removeprefix(SITE) for session in person.views() for url, _ in session]


def test_an_article_is_one_page_and_its_share_codes_are_not_kept(person):
    for query in ("?si=Ab3dE", "", "?amp=1"):
        read(person, f"/item{query}", "/item")
    assert person.views() == [[(f"{SITE}/item", 2)] * 3]
    assert person.store.pages.of_domain("a.test") == [page_id(f"{SITE}/item")]


@pytest.mark.parametrize("second", [{"story": "moss"}, {"title": "Pond"}])
def test_a_link_that_different_pages_give_joins_none_of_them(person, second):
    first = read(person, "/show?piece=ferns", "/show")
    person.recorder.page_content.thumbnail(first.page, lambda: b"ferns")
    other = read(person, "/show?piece=moss", "/show", **second)
    assert addresses(person) == ["/show?piece=ferns", "/show?piece=moss"]
    assert [person.store.pages.thumbnail(each.page.page) for each in (first, other)] == [b"ferns", None]


def test_the_link_s_own_page_does_not_inherit_another_s_picture(person):
    first = read(person, "/show?piece=ferns", "/show")
    person.recorder.page_content.thumbnail(first.page, lambda: b"ferns")
    own = read(person, "/show", "/show", "all pieces", "Index")
    assert addresses(person) == ["/show?piece=ferns", "/show"]
    assert (person.store.pages.thumbnail(own.page.page), person.store.pages.get(own.page.page).title) == (None, "Index")


def test_a_doubtful_parameter_goes_once_the_same_text_was_seen_without_it(person):
    read(person, "/item?s=20", "/item")
    assert addresses(person) == ["/item?s=20"]
    read(person, "/item", "/item")
    assert addresses(person) == ["/item", "/item"]


@given(st.lists(st.sampled_from(["/a", "/a?x=one", "/a?x=two", "/a?n=7", "/b", "/a/2", "/"]), max_size=6))
def test_pages_with_different_text_never_share_an_id(tmp_path_factory, visited):
    with Store.open(Folder.personal(tmp_path_factory.mktemp("data"))) as store:
        person = Sitting(store)
        for rest in visited:
            read(person, rest, "/a", story=rest)
        stored = addresses(person)
        person.recorder.close()
    assert len(set(stored)) == len(set(visited)) == len(set(zip(stored, visited, strict=True)))


def test_after_a_restart_the_stored_title_tells_a_variant_from_another_page(person, store):
    read(person, "/item", "/item")
    person.recorder.end()
    later = Sitting(store)
    read(later, "/item?piece=moss", "/item", "moss", "Pond")
    later.recorder.close()
    later = Sitting(store)
    read(later, "/item?si=Ab3dE", "/item")
    assert addresses(later) == ["/item", "/item?piece=moss", "/item"]
    later.recorder.close()


def test_a_page_that_was_stored_under_its_own_address_stays_that_page(person):
    person.read(f"{SITE}/item/")
    person.recorder.end()
    read(person, "/item/", "/item")
    assert set(addresses(person)) == {"/item/"}


def test_a_link_brings_no_typed_text_back_and_joins_no_searches(person):
    person.recorder.privacy.keep_searches = False
    for text in ("rare illness", "other matter"):
        person.recorder.privacy.typed.add(Entry(text))
    read(person, "/t/90210", "/t/90210-rare-illness")
    pages = [read(person, f"/find?words={words}", "/find").page.page for words in ("rare+illness", "other+matter")]
    read(person, "/done/77123", "/done/77123-uncommon-disease", form=Form({"a": Entry("rare illness")}, SITE))
    assert addresses(person) == ["/t/90210", "/find", "/find", "/done/77123"]
    assert (len(set(pages)), person.holds("illness"), person.holds("disease")) == (2, False, False)


def test_a_link_does_not_spell_out_the_title_of_a_signed_in_site_s_page(person):
    person.recorder.page_content.signed_in("a.test")
    read(person, "/d/77123", "/d/77123-my-diagnosis")
    read(person, "/item?si=Ab3dE", "/item")
    assert addresses(person) == ["/d/77123", "/item"]


def test_nothing_is_stored_of_a_link_that_comes_during_a_pause(person):
    document = person.read(f"{SITE}/d/77123")
    person.recorder.pause(True)
    person.recorder.variants.claim(document, f"{SITE}/d/77123", Form(), f"{SITE}/d/77123-later", "", {})
    assert addresses(person) == ["/d/77123"]


def test_a_guessed_sign_in_deletes_nothing_and_what_it_withholds_can_be_kept(person):
    content = person.recorder.page_content
    person.read(f"{SITE}/1", title="Public gardens")
    assert content.signed_in("a.test", is_certain=False)
    page = person.read(f"{SITE}/2", title="Zanzibar").page
    content.thumbnail(page, lambda: b"Quixote")
    assert [person.holds(text) for text in ("Public gardens", "Zanzibar", "Quixote")] == [True, False, False]
    content.allow("a.test", True)
    person.recorder.flush()
    assert (person.store.pages.get(page.page).title, person.store.pages.thumbnail(page.page)) == (
        "Zanzibar",
        b"Quixote",
    )


def test_a_password_after_a_guess_still_takes_back_the_session_s_titles(person):
    person.read(f"{SITE}/1", title="Zanzibar")
    person.recorder.page_content.signed_in("a.test", is_certain=False)
    assert not person.recorder.page_content.signed_in("a.test")
    assert not person.holds("Zanzibar")
