import pytest
from hypothesis import given
from hypothesis import strategies as st

from ifusion.study.steps.browse import Browse
from ifusion.study.steps.domains import domain_rule


def matches(rule, url):
    return Browse(start_page="https://start.test/", domains=[rule]).records(url)


@pytest.mark.parametrize(
    ("rule", "url", "expected"),
    [
        ("example.org", "https://example.org/a", True),
        ("Example.ORG", "http://News.EXAMPLE.org.:8080/", True),
        ("example.org", "https://notexample.org/", False),
        ("example.org", "https://example.org.evil.test/", False),
        ("example.org", "https://example.org@evil.test/", False),
        ("example.org", "https://evil.test\\@example.org/", False),
        ("example.org", "https://evil.test/?example.org#.example.org", False),
        ("news.example.org", "https://example.org/", False),
        ("bücher.example", "https://xn--bcher-kva.example/", True),
        ("xn--bcher-kva.example", "https://www.BÜCHER.example/", True),
        ("faß.example", "https://fass.example/", False),
        ("example.org", "https://exаmple.org/", False),  # a Cyrillic letter
        ("localhost:8000", "http://localhost:8000/", True),
        ("localhost:8000", "http://localhost:8001/", False),
        ("example.org:443", "https://example.org/", True),
        ("[::1]", "http://[0:0:0:0:0:0:0:1]:80/", True),
        ("*", "https://anything.test/", True),
        ("*", "file:///home/notes.html", False),
        ("example.org", "http://[broken/", False),
    ],
)
def test_a_rule_matches_its_host_and_subdomains_only(rule, url, expected):
    assert matches(rule, url) is expected


@pytest.mark.parametrize("text", ["*.example.org", "a b.org", "a@b.org", "a..org", "a.org:port", "a.org,b.org", "."])
def test_what_is_no_domain_is_refused(text):
    with pytest.raises(ValueError, match="domain"):
        domain_rule(text)


@given(st.from_regex(r"[a-z0-9]{1,8}", fullmatch=True))
def test_only_a_dot_makes_a_subdomain(label):
    assert matches("example.org", f"https://{label}.example.org/")
    assert not matches("example.org", f"https://{label}example.org/")
    assert not matches("example.org", f"https://example.org.{label}/")
