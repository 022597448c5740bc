from base64 import urlsafe_b64encode
from urllib.parse import quote, quote_plus

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ifusion.recording.privacy import PrivacyFilter
from ifusion.recording.typed_text import Entry, Form
from ifusion.signals.addresses import page_id
from ifusion.ui.capture.forms import Forms

SITE = "https://example.org"


def after_typing(*texts, name="f"):
    privacy = PrivacyFilter(keep_searches=False)
    for text in texts:
        privacy.typed.add(Entry(text, name))
    return privacy


def stored(privacy, rest, title="", form=None):
    page = privacy.admit(SITE + rest, form)
    return page.url.removeprefix(SITE), privacy.text(title, page.removed, page.near)


@pytest.mark.parametrize(
    ("text", "echo"),
    [
        ("Jörg Müller", "joerg-mueller"),
        ("Jörg Müller", "JORG_MULLER"),
        ("Jörg Müller", quote("Jörg Müller", encoding="cp1252")),
        ("редкая болезнь", quote("редкая болезнь", encoding="cp1251")),
        ("東京の病院", quote("東京の病院", encoding="cp932")),
        ("東京", "%u6771%u4EAC"),
        ("मधुमेह इलाज", quote("मधुमेह इलाज")),
        ("SW1A 1AA", "sw1a1aa"),
        ("020 7946 0018", "tel02079460018"),
        ("rare illness", urlsafe_b64encode(b"rare illness").decode()),
        ("a rather long question about my health", "a-rather-long-question-ab"),
    ],
)
def test_typed_text_is_known_in_any_spelling(text, echo):
    assert stored(after_typing(text), f"/s/{echo}?x={echo}&page=7", f"“{text}” found") == ("/s/-?page=7", "“…” found")


@given(
    st.lists(st.text("bcdßéøжλ語한7", min_size=4, max_size=9), min_size=1, max_size=4).map(" ".join),
    st.sampled_from([quote, quote_plus, lambda text: quote(quote(text)), lambda text: quote(text.upper())]),
    st.sampled_from(["/?a={}", "/in/{}", "/#/in/{}", "/#!in?a={}", "/?{}", "/?next=%2Fs%3Fq%3D{}", "/in;a={}"]),
)
def test_nothing_typed_stays_in_an_address_or_title(text, encode, shape):
    url, title = stored(after_typing(text), shape.format(encode(text)), f"On {text}")
    assert url in ("/", "/in/-", "/#/in/-", "/#!in", "/-")
    assert title == "On …"


@pytest.mark.parametrize("rest", ["/?q=node/12", "/find/a-doctor", "/?code=005930", "/category/1?page=1"])
def test_ordinary_pages_stay_as_they_are(rest):
    privacy = after_typing("a", "1", "cat", "where is the doctor")
    assert stored(privacy, rest, "Find a doctor: category 1") == (rest, "Find a doctor: category 1")
    assert privacy.admit(SITE + rest).page == page_id(SITE + rest)


def test_short_values_and_choices_go_from_their_form_and_under_their_name():
    form = Form({"a": Entry("42", "age"), "b": Entry("f", "sex", is_local=True)}, f"{SITE}/done")
    assert stored(PrivacyFilter(), "/done?age=42&sex=f&step=2", "Aged 42", form) == ("/done?step=2", "Aged …")
    assert stored(after_typing("42", name="age"), "/?age=42&id=7") == ("/?id=7", "")


def test_single_words_go_where_the_address_repeats_the_value():
    privacy = after_typing("rare illness")
    assert stored(privacy, "/?a=illness&b=rare", "Illnesses that are rare") == ("/", "… that are …")
    assert stored(privacy, "/?f=rare+ilness&page=2") == ("/?page=2", "")
    assert stored(privacy, "/stamps", "Rare stamps") == ("/stamps", "Rare stamps")


def test_email_addresses_always_go():
    assert stored(PrivacyFilter(), "/u/ann@example.com?to=bo%40example.com&a=1", "Hi ann@example.com") == (
        "/u/-?a=1",
        "Hi …",
    )


@pytest.mark.parametrize("rest", ["/?x=first+thing", "/?key=a8F3k2Lq9xa8F3k2Lq9x", "/?to=a@example.com"])
def test_an_id_confirms_no_guess_and_tells_pages_apart(rest):
    privacy, other = after_typing("first thing"), after_typing("first thing")
    ids = privacy.admit(SITE + rest).page, other.admit(SITE + rest).page, privacy.admit(SITE).page, page_id(SITE + rest)
    assert len(set(ids)) == 4
    assert privacy.admit(SITE + rest).page == ids[0]


def test_a_page_that_was_stored_before_stays_one_page():
    privacy = PrivacyFilter()
    privacy.note_stored(before := privacy.admit(f"{SITE}/ferns"))
    privacy.typed.add(Entry("ferns"))
    assert privacy.admit(f"{SITE}/ferns").page == before.page


def test_a_local_file_keeps_its_name_alone():
    privacy = PrivacyFilter()
    first, second = (privacy.admit(f"file:///home/{name}/notes.html") for name in ("ann", "bo"))
    assert first.url == second.url == "file:///notes.html"
    assert first.page != second.page
    folder = privacy.admit("file:///home/ann/my%20tax/")
    assert (folder.url, privacy.text("Index of /home/ann/my tax/", folder.removed, ())) == ("file:///", "Index of …/")


def test_sites_stored_by_a_wider_rule_stay_protected_and_allow_nothing():
    privacy = PrivacyFilter(signed_in={page_id("gouv.fr")}, allowed_sites={"gouv.fr"}, excluded={"github.io"})
    assert privacy.is_confidential("www.impots.gouv.fr")
    assert privacy.is_excluded("ann.github.io")
    privacy.allowed_sites.add("impots.gouv.fr")
    assert [privacy.is_confidential(host) for host in ("www.impots.gouv.fr", "sante.gouv.fr")] == [False, True]


def test_the_steps_of_typing_are_forgotten_and_what_was_sent_or_cleared_is_not():
    privacy = PrivacyFilter()
    forms = Forms(privacy)
    for word in ("theatre", "gardening"):
        for text in [*(word[:end] for end in range(1, len(word) + 1)), ""]:
            entry = {"field": "1", "text": text, "name": "", "search": False, "choice": False, "local": False}
            forms.hear({"kind": "entered", "document": "d", "entries": [entry]})
    assert privacy.text("The theatre garden and gardening", (), ()) == "The … garden and …"
