"""What `capture/outline.js` reports of a document: its visible elements and text, as a tree."""

import json
import re
from dataclasses import dataclass
from enum import IntEnum

from lxml.html import Element, HtmlElement

MOST_NESTING = 120  # what lies deeper is taken to lie at this depth, since the extractor recurses
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_SPACE = re.compile(r"\s+")
_TAG = re.compile("[a-z][a-z0-9]*")
# An extractor returns text, not places. So one character in each passage is its number, taken from rare ideographs,
# which no cleaning removes and which change no length by much. There are more of them than an outline has passages.
_MARK = re.compile("[\U00020000-\U0002a6df]")
_FIRST_MARK = 0x20000


class Place(IntEnum):
    """Where a passage stands, by the page's own markup."""

    FURNITURE = 0
    ELSEWHERE = 1
    CONTENT = 2


@dataclass(slots=True)
class Passage:
    """The text between two edges of blocks."""

    words: int
    place: Place
    is_only_links: bool
    text: str = ""  # without what was typed
    element: HtmlElement = None  # that holds its longest piece


@dataclass(frozen=True)
class Outline:
    tree: HtmlElement
    passages: list[Passage]


def passages_in(text: str) -> set[int]:
    """The numbers of the passages that a text taken from the tree comes from."""
    return {ord(mark) - _FIRST_MARK for mark in _MARK.findall(text)}


def read_outline(source: str) -> Outline:
    """The tree is built element by element, so no parser of HTML meets a page outside Chromium's sandbox."""
    about, rows = json.loads(source)
    passages = [Passage(words, Place(place), bool(is_only_links)) for words, place, is_only_links in about]
    longest: dict[int, tuple[int, int]] = {}
    pieces: list[list[str]] = [[] for _ in passages]
    for number, (_, passage, text, *is_typed) in enumerate(rows):
        if isinstance(passage, int):
            pieces[passage].append(" " if is_typed[0] else text)
            longest[passage] = max(longest.get(passage, (0, 0)), (len(text.strip()), number))

    tree = Element("html")
    elements = {-1: (tree, 0)}
    texts: dict[tuple[HtmlElement, str], list[str]] = {}
    last_child: dict[HtmlElement, HtmlElement] = {}
    for number, (parent_row, name, content, *_) in enumerate(rows):
        parent, depth = elements[parent_row]
        if isinstance(name, int):
            text = _MARK.sub("字", _SPACE.sub(" ", _NOT_XML.sub(" ", content)))
            if longest[name][1] == number:
                passages[name].element, passages[name].text = parent, "".join(pieces[name]).strip()
                middle = len(text) // 2
                text = text[:middle] + chr(_FIRST_MARK + name) + text[middle:]
            slot = (last_child[parent], "tail") if parent in last_child else (parent, "text")
            texts.setdefault(slot, []).append(text)
        elif depth >= MOST_NESTING:
            elements[number] = parent, depth
        else:
            tag = "body" if parent is tree else name if _TAG.fullmatch(name) else "div"
            element = last_child[parent] = Element(tag, {key: _NOT_XML.sub("", each) for key, each in content.items()})
            parent.append(element)
            elements[number] = element, depth + 1
    for (element, side), parts in texts.items():
        setattr(element, side, "".join(parts))
    return Outline(tree, passages)
