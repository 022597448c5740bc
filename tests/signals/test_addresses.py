from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ifusion.signals.addresses import (
    MAX_URL,
    carries_token,
    clean,
    clean_title,
    is_for_signing_in,
    page_id,
    returns_from_sign_in,
    shortened,
    site_of,
    within,
)

SECRET = "Zx81kQw7Lm42Rt95Vb"


@pytest.mark.parametrize(
    ("url", "cleaned"),
    [
        ("https://ann:pw@Example.ORG:443/a?b=1#part", "https://example.org/a?b=1"),
        ("http://example.org", "http://example.org/"),
        ("http://example.org/?z=1&utm_source=x&a=2&fbclid=y&GCLID=3", "http://example.org/?z=1&a=2"),
        ("http://example.org/#/inbox?page=2&token=x#top", "http://example.org/#/inbox?page=2"),
        ("http://example.org/app#/", "http://example.org/app"),
        ("http://example.org/dp/7?ref_=nav_1&pd_rd_r=f97c&smid=tw-share", "http://example.org/dp/7"),
        ("http://example.org/#!inbox", "http://example.org/#!inbox"),
        ("http://example.org/a;jsessionid=AB12?b=1", "http://example.org/a?b=1"),
        ("file:///home/notes.html", "file:///home/notes.html"),
        ("view-source:http://ann:pw@example.org/?token=x", "view-source:http://example.org/"),
        ("data:text/plain,hello", "data:text/plain,hello"),
        ("http://example.org/login?ticket=123456&pk_campaign=x", "http://example.org/login"),
    ],
)
def test_a_page_is_its_address_without_credentials_anchor_tracking_and_secrets(url, cleaned):
    assert clean(url).url == cleaned


@pytest.mark.parametrize(
    "rest",
    [
        "?code=FR&state=ohio&key=title&author=ann&page=2",
        "?next=%2Fnews%3Fid%3D7",
        "wiki/E=mc2;Q&A",
        "blog/how-to-reset/a-router-in-2024-without-tears",
        "login/help",
        "story?sid=4211&session=2023&ticket=123&pk_id=7",
        "authors/lessons/presets/designing?state=ohio&key=title",
        "tokens/2024/internationalization-in-2024",
        "?q=token&keyword=password",
        "?code=005930",
    ],
)
def test_ordinary_addresses_stay_whole(rest):
    assert clean(f"https://example.org/{rest}").url == f"https://example.org/{rest}"


@pytest.mark.parametrize(
    "rest",
    [
        *(f"?{name}=SECRET" for name in ("access_token", "apiKey", "PHPSESSID", "X-Amz-Signature", "user[password]")),
        *(f"?{name}=SECRET" for name in ("code", "sig", "sid", "otp", "client_secret", "key", "auth", "%74oken")),
        "?a=1;token=SECRET",
        "?resourcekey=SECRET&rlkey=SECRET",
        "#!token=SECRET",
        "#access_token=SECRET",
        "#/callback?id_token=SECRET",
        "#/token=SECRET",
        "password-reset/SECRET",
        "api/eyJhbGciOiJIUzI1.eyJzdWIiOiIxMjM0.SECRET/view",
        "?next=" + quote("https://example.org/?token=SECRET", safe=""),
        "?next=" + quote("/go?to=" + quote("https://ann:SECRET@example.org/", safe=""), safe=""),
    ],
)
def test_secrets_leave_the_address_and_the_title(rest):
    url = f"https://example.org/{rest.replace('SECRET', SECRET)}"
    address = clean(url)
    assert SECRET not in address.url
    assert SECRET not in clean_title(f"Welcome, {url}", address.removed)
    assert "eyJ" in url or SECRET not in clean_title(f"Your code is {SECRET}.", address.removed)


def test_a_title_loses_the_secrets_of_any_address_that_it_quotes():
    assert clean_title(f"From example.org/a?token={SECRET}&b=1", ()) == "From example.org/a?b=1"


@pytest.mark.parametrize(("detail", "kept"), [("path", "https://example.org/a/b"), ("site", "https://example.org/")])
def test_less_detail_keeps_less(detail, kept):
    assert shortened("https://example.org/a/b?c=1#/d", detail) == kept


@given(st.text("ab=&?#/;!%2F token", max_size=60))
def test_cleaning_again_changes_nothing(rest):
    once = clean(f"https://example.org/{rest}").url
    assert clean(once).url == once


@pytest.mark.parametrize("piece", ["reset", "!", "eyJ", ";code=a", "&token=a"])
def test_an_address_of_two_megabytes_is_cut_to_the_limit(piece):
    """A pattern that backtracks would take hours over one of these."""
    address = clean("https://example.org/" + piece * (2_000_000 // len(piece)))
    assert address.url.startswith("https://example.org/")
    assert len(address.url) <= MAX_URL


def test_a_page_id_depends_on_the_address_and_the_study():
    assert len({page_id("a", "x"), page_id("a", "x"), page_id("b", "x"), page_id("a", "y")}) == 3


def test_domains_match_whole_labels():
    assert within("news.example.org", ["example.org"])
    assert not within("badexample.org", ["example.org"])


@pytest.mark.parametrize(
    "site", ["bbc.co.uk", "example.org", "impots.gouv.fr", "ann.github.io", "example.xn--p1ai", "site.test"]
)
def test_a_site_is_one_label_more_than_a_public_suffix(site):
    assert site_of(f"www.{site}") == site_of(site) == site


@pytest.mark.parametrize("host", ["127.0.0.1", "::1", "localhost", ""])
def test_a_host_with_no_suffix_is_its_own_site(host):
    assert site_of(host) == host


def test_a_fragment_is_kept_when_it_is_an_article_s_title():
    assert clean("http://example.org/#Big%20Rivers", titled=True).url == "http://example.org/#Big%20Rivers"
    assert clean("http://example.org/#Big%20Rivers").url == "http://example.org/"


@pytest.mark.parametrize(
    ("rest", "has_token", "signs_in"),
    [
        (f"auth/callback?token={SECRET}", True, True),
        (f"magic-link/{SECRET}", True, True),
        (f"l/{SECRET}", True, False),
        ("m?t=3f2b8c1e-77aa-4f0e-9c1d-0b6e5a4d3c2f", True, False),
        ("login", False, True),
        ("news/police-confirm-the-2024-arrests-in-town", False, False),
    ],
)
def test_a_link_that_signs_in_has_a_token_and_often_says_so(rest, has_token, signs_in):
    url = f"https://example.org/{rest}"
    assert (carries_token(url), is_for_signing_in(url)) == (has_token, signs_in)


def test_a_return_from_signing_in_is_recognised():
    assert returns_from_sign_in("https://example.org/cb?code=a8F3k2Lq9x&state=b")
    assert not returns_from_sign_in("https://example.org/?code=FR")
    assert not returns_from_sign_in("https://example.org/?code=FR&state=ohio")
    assert not returns_from_sign_in("https://example.org/issues?ticket=123")
