"""Finds a page's main text: its article if it has one, else what it shows apart from its menus."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from lxml.html import HtmlElement
from trafilatura import bare_extraction

from ifusion.recording.outline import Outline, Passage, Place, passages_in

_SHORTEST_PARAGRAPH = 20  # words; what has no paragraph is no article
_FEWEST_IN_FEED = 4
_NEARLY_ALL = 0.9


@dataclass(frozen=True)
class MainText:
    passages: list[int]  # their numbers in the outline
    words: int
    is_article: bool
    text: str  # a passage on each line, without what was typed


def find_main_text(outline: Outline) -> MainText:
    passages = outline.passages

    def words(numbers: Iterable[int]) -> int:
        return sum(passages[number].words for number in numbers)

    best_place = max((passage.place for passage in passages if passage.words), default=Place.CONTENT)
    content = {number for number, passage in enumerate(passages) if passage.place == best_place}
    chosen = _extracted(outline)
    # The extractor falls back on all text when it finds little, and then the page's own markup knows better.
    for place in (Place.CONTENT, Place.ELSEWHERE):
        within = {number for number in chosen if passages[number].place >= place}
        if 2 * words(within) >= words(chosen):
            chosen = within
            break
    is_article = any(passages[n].words >= _SHORTEST_PARAGRAPH and not passages[n].is_only_links for n in chosen)
    if not is_article:
        chosen = max(content, chosen, key=words)
    else:
        chosen |= _rest_of_feed(passages, chosen)
        # On a page that is all article, the little that the extractor leaves out is its headings and captions.
        if words(chosen & content) >= _NEARLY_ALL * words(content):
            chosen |= content
    numbers = sorted(chosen)
    return MainText(numbers, words(numbers), is_article, "\n".join(passages[number].text for number in numbers))


def _extracted(outline: Outline) -> set[int]:
    found = bare_extraction(outline.tree, include_comments=False, prune_xpath="//dialog")
    return set() if found is None or isinstance(found, dict) else passages_in("".join(found.body.itertext()))


def _rest_of_feed(passages: list[Passage], chosen: set[int]) -> set[int]:
    """Of a feed or a thread, the extractor may take one post. The others are those beside it that are built alike."""
    held: dict[HtmlElement, list[int]] = {}
    for number, passage in enumerate(passages):
        for element in (passage.element, *passage.element.iterancestors()):
            held.setdefault(element, []).append(number)
    taken: Counter[HtmlElement] = Counter()
    for number in chosen:
        for element in (passages[number].element, *passages[number].element.iterancestors()):
            taken[element] += passages[number].words
    [(_, all_taken)] = taken.most_common(1)
    for post in (element for element, count in taken.items() if 2 * count > all_taken and element.tag != "html"):
        alike = [each for each in post.getparent() if each in held and _build(each) == _build(post)]
        has_the_headline = post.find(".//h1") is not None and sum(each.find(".//h1") is not None for each in alike) == 1
        if len(alike) >= _FEWEST_IN_FEED and not has_the_headline:
            feed = {number for each in alike for number in held[each]}
            if sum(passages[number].words for number in feed) >= 3 * taken[post]:
                return feed
    return set()


def _build(element: HtmlElement) -> tuple[str, ...]:
    """Later classes, and digits, tell one post from another."""
    first_class = "".join(element.get("class", "").split()[:1]).rstrip("0123456789")
    return element.tag, first_class, *(child.tag for child in element[:1])
