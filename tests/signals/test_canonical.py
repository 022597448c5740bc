import pytest

from ifusion.signals.canonical import Trust, trust_in

SITE = "https://www.example.org"


def trust(address, link, title="Glaciers are melting fast | Example"):
    return trust_in(*(each if "://" in each else SITE + each for each in (link, address)), title)


@pytest.mark.parametrize(
    ("address", "link"),
    [
        ("/item.html?si=Ab3dE", "/item.html"),
        ("/item.html?amp=1", "/item.html"),
        ("/watch?v=abc&feature=share", "/watch?v=abc"),
        ("/story/7/amp/", "/story/7"),
        ("/docs/index.html", "/docs/"),
        ("http://m.example.org/story", "/story"),
        ("/article/markets/shares-soft-idUSKBN1XT00W", "/article/markets-idUSKBN1XT00W"),
        ("/dp/B0123ABCDE/ref=sr_1_1", "/Kettle/dp/B0123ABCDE"),
        ("/index.php?title=Rivers", "/wiki/Rivers"),
        ("/s/Ab3d", "/2024/glaciers-are-melting"),
    ],
)
def test_a_link_that_names_the_same_article_is_believed(address, link):
    assert trust(address, link) is Trust.UNLESS_UNLIKE


@pytest.mark.parametrize(
    ("address", "link"),
    [
        ("/story?s=20", "/story"),
        ("/show?nr=5", "/show"),
        ("/?piece=ferns", "/"),
        ("/index.php?piece=ferns", "/index.php"),
        ("/ferns", "/home"),
        ("/news/20240105-ferns", "/news/20240105-moss"),
        ("/1.0/how-to-install-it", "/stable/how-to-install-it"),
    ],
)
def test_a_link_that_may_be_that_of_many_pages_needs_proof(address, link):
    assert trust(address, link) is Trust.IF_ALIKE


@pytest.mark.parametrize(
    ("address", "link"),
    [
        ("/ferns", "/"),
        ("/blog/ferns", "/blog/"),
        ("/glaciers-are-melting/2", "/glaciers-are-melting"),
        ("/list?page=2", "/list"),
        ("/show?id=ferns", "/show"),
        ("/watch?v=b", "/watch?v=a"),
        ("/#/ferns", "/"),
        ("/story", "https://other.org/story"),
        ("https://ann.github.io/story", "https://bo.github.io/story"),
        ("/story", "file:///story"),
    ],
)
def test_a_link_to_another_page_or_site_is_ignored(address, link):
    assert trust(address, link) is Trust.NONE
