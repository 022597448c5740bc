import pytest

from ifusion.preferences.articles import is_article

STORY = "https://a.example/2026/lander-reaches-the-far-side"


@pytest.mark.parametrize(
    ("url", "text"),
    [
        (STORY, "A lander reaches the far side of the Moon"),
        ("https://a.example/news/8271", "Warum der Mond uns immer dieselbe Seite zeigt"),
        ("https://a.example/novosti/luna-i-ee-storony", "Почему Луна повёрнута к нам одной стороной"),
        ("https://a.example/?p=12", "天文学家发现了新的行星和卫星"),
        ("https://a.example/wiki/Arctic_tern", "Arctic tern"),
    ],
)
def test_headlines(url, text):
    assert is_article(url, text)


@pytest.mark.parametrize(
    ("url", "text"),
    [
        (STORY, "said that the lander reaches it"),
        (STORY, "Engineers watch from mission control on Tuesday"),
        (STORY, "The lander on the far side. Photo: Getty Images"),
        (STORY, "The lander"),
        ("https://a.example/news/8271", "Engineers watch from mission control on Tuesday."),
        ("https://a.example/lander.jpg", "A lander reaches the far side"),
        ("https://a.example/tag/moon/2", "More Stories About The Moon"),
        ("https://a.example/", "The Daily Moon And Stars"),
    ],
)
def test_fragments_captions_and_navigation(url, text):
    assert not is_article(url, text)
