"""Tells a link to an article from a caption, a credit, a few words of a sentence or a site's own navigation."""

import re
from urllib.parse import unquote, urlsplit

from ifusion.preferences.topics.words import words_in

_FEWEST_WORDS, _FEWEST_IN_SLUG = 4, 3
_IN_COMMON = 1 / 3  # of the words in an address's slug, that its headline has too
_NO_ARTICLE = re.compile(
    r"\.(jpe?g|png|gif|webp|avif|svg|mp[34]|zip|exe|dmg)$|/(tags?|topics?|categor(y|ies)|authors?|profiles?|users?|"
    r"search|newsletters?|events?|status|hashtag)/|/(file|datei|special|help):",
    re.IGNORECASE,
)
_CREDIT = re.compile(
    r"©|\b(getty|shutterstock|istock|alamy|unsplash)\b|/ ?(AP|AFP|EPA|Reuters|dpa)\b|\bAP Photo|"
    r"\b(photo(graph)?|image|picture|credit|source|foto|bild|quelle)( by\b| credit|:)|https?://",
    re.IGNORECASE,
)
_FRAGMENT = re.compile(
    r"^[,.;:)…]|[,;:(]$|^.{120,}…$|^(click|read more|learn more|see (all|more)|follow us|sign up)\b", re.IGNORECASE
)


def is_article(url: str, text: str) -> bool:
    parts = urlsplit(url)
    path = unquote(parts.path).rstrip("/")
    if not (path or parts.query) or _NO_ARTICLE.search(path) or _CREDIT.search(text) or _FRAGMENT.search(text):
        return False
    words = [word.casefold() for word in words_in(text) if word]
    slug = max(
        ([word.casefold() for word in words_in(re.sub(r"[\W_]+", " ", part)) if word] for part in path.split("/")),
        key=len,
    )
    if len(words) > 1 and words == slug and "/wiki/" in path:
        return True
    if len(words) < _FEWEST_WORDS or text.split()[0].islower():
        return False
    if len(slug) < _FEWEST_IN_SLUG or "".join(slug).isascii() != "".join(words)[:1].isascii():  # or transliterated
        return not text.endswith(".") or text.endswith("...")  # headlines have no full stop, and captions do
    beginnings = {word[:4] for word in words}
    return sum(word[:4] in beginnings for word in slug) >= _IN_COMMON * len(slug)
