import base64
import html
import json
from urllib.parse import quote, quote_plus

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ifusion.signals.recording import Page
from ifusion.study.results.quotations import without_quotations

REMOVED = Page("x", "https://www.clinic.test/tests/hiv?id=12", "Getting tested for HIV")
ENCODINGS = [
    str,
    quote,
    quote_plus,
    html.escape,
    lambda text: quote(quote(text, safe=""), safe=""),
    lambda text: quote(json.dumps({"to": text}).replace("/", "\\/")),
    lambda text: "".join(f"%{byte:02x}" for byte in text.encode()),
    lambda text: quote(base64.b64encode(text.encode())),
    lambda text: "a1" + base64.urlsafe_b64encode(text.encode()).decode().rstrip("="),
    lambda text: text.encode().hex(),
    lambda text: text.removeprefix("https://www."),
]
WRAPPERS = {
    "https://other.test/share?a=1&url={}&b=2": "https://other.test/share",
    "https://other.test/#/open?u={}": "https://other.test/",
    "https://other.test/web/2020/{}": "https://other.test/…",
}


@given(
    st.text("abcxyz019é日-", min_size=1, max_size=30),
    st.sampled_from(["", "/", "?id=7", "?a=1&copy=2"]),
    st.sampled_from(ENCODINGS),
    st.sampled_from(list(WRAPPERS)),
)
def test_an_address_is_found_in_any_encoding(name, rest, encode, wrapper):
    removed = Page("x", f"https://www.clinic.test/{quote(name)}{rest}")
    (left,) = without_quotations([Page("w", wrapper.format(encode(removed.url)), "Share")], [removed])
    assert left.url in (WRAPPERS[wrapper], "https://other.test/…") and (left.id, left.title) == ("w", "")


@pytest.mark.parametrize(
    ("url", "title", "left"),
    [
        ("https://www.clinic.test/in?next=%2Ftests%2Fhiv%3Fid%3D12", "Sign in", "https://www.clinic.test/in"),
        ("https://other.test/post?text=Getting+tested+for+hiv", "Post", "https://other.test/post"),
        ("https://other.test/item?id=5", "Comments on “Getting tested for HIV”", "https://other.test/item?id=5"),
        ("https://other.test/item", "Report on clinic.test/tests/hiv?id=12", "https://other.test/item"),
    ],
)
def test_paths_and_titles_are_found(url, title, left):
    assert without_quotations([Page("w", url, title)], [REMOVED]) == [Page("w", left, "")]


def test_a_headline_is_found_without_the_sites_name():
    removed = Page("x", "https://clinic.test/a", "Getting tested for HIV | The Old Town Clinic")
    kept = [
        Page("a", "https://clinic.test/b", "Opening hours | The Old Town Clinic"),
        Page("b", "https://forum.test/7", "Getting tested for HIV - Forum"),
    ]
    assert [page.title for page in without_quotations(kept, [removed])] == [kept[0].title, ""]


def test_pages_that_only_resemble_a_removed_one_stay_whole():
    removed = [REMOVED, Page("f", "https://www.clinic.test/", "The Clinic"), Page("n", "https://a.test/n", "News")]
    kept = [
        Page("twin", REMOVED.url, REMOVED.title),
        Page("a", "https://www.clinic.test/tests/hiv/faq?page=2", "Questions - The Clinic"),
        Page("b", "https://www.clinic.test/share?url=https://www.clinic.test/tests/hiv?id=123", "Share"),
        Page("c", "https://other.test/share?url=https://a.test/new&from=https://data.test/n", "Good News"),
    ]
    assert without_quotations(kept, removed) == kept
