"""How far a page's canonical link can be believed, judged by the two addresses alone.

Sites get these links wrong: one for the whole site, one for all pages of a list, or that of the route before.
"""

import re
from enum import IntEnum
from urllib.parse import parse_qsl, unquote, urlsplit

from ifusion.signals.addresses import host_of, site_of

_SELECTS = re.compile(
    r"id|p|pg|pag(e|ed|ina)|page_?(id|no|num|number)|seite|start|offset|after|before|cursor|q|query|search|v|title|"
    r"(article|item|post|story|product|topic|thread|doc|video|cat|category)_?(id)?|slug|name|file|path|tag|chapter|"
    r"tab|view|action|oldid|diff|version|lang|language|locale|hl|sort|order|filter|date|year",
    re.IGNORECASE,
)
_MAY_SELECT = re.compile(r".*id|[a-z]", re.IGNORECASE)
_SWITCH = re.compile(r"amp|mobile|m|print|shared?|rss|app", re.IGNORECASE)
_DRESSING = re.compile(r"amp|index\.\w+|ref=.*", re.IGNORECASE)  # a segment that names no page
_SCRIPT = re.compile(r"\.(php|aspx?|jsp|cgi|cfm|pl|do)$", re.IGNORECASE)
_DATE = re.compile(r"(19|20)\d{4}(\d\d)?")


class Trust(IntEnum):
    NONE = 0
    IF_ALIKE = 1  # once another address with this link has shown the same article
    UNLESS_UNLIKE = 2  # until another address with this link shows something else


def trust_in(canonical: str, url: str, title: str) -> Trust:
    """Both addresses have been cleaned."""
    ours, theirs = urlsplit(url), urlsplit(canonical)
    if not theirs.hostname or site_of(host_of(url)) != site_of(host_of(canonical)) or ours.fragment != theirs.fragment:
        return Trust.NONE
    own_path, path = _segments(ours.path), _segments(theirs.path)
    own_query, query = (set(parse_qsl(each.query, keep_blank_values=True)) for each in (ours, theirs))
    if query - own_query:
        return Trust.NONE
    dropped = own_query - query
    if own_path == path:
        # One script may serve the whole site.
        is_general = dropped and not query and (not path or _SCRIPT.search(path[-1]))
        trust = Trust.IF_ALIKE if is_general else Trust.UNLESS_UNLIKE
    elif path == own_path[: len(path)]:  # the front page, a section, or the first page of several
        return Trust.NONE
    elif moved := {(name, value) for name, value in dropped if value.casefold() == path[-1]}:
        trust, dropped = Trust.UNLESS_UNLIKE, dropped - moved
    else:
        is_named = (own_path and _name_the_same(own_path[-1], path[-1])) or _spells(path[-1], title)
        is_numbered_apart = any(re.fullmatch(r"v?\d{1,3}(\.\d+)*", each) for each in set(own_path) - set(path))
        trust = Trust.UNLESS_UNLIKE if is_named and not is_numbered_apart else Trust.IF_ALIKE
    return min([trust, *(_trust_without(name, value) for name, value in dropped)])


def _trust_without(name: str, value: str) -> Trust:
    if _SELECTS.fullmatch(name):
        return Trust.NONE
    if _SWITCH.fullmatch(name) or not (_MAY_SELECT.fullmatch(name) or value.isdigit() or not value):
        return Trust.UNLESS_UNLIKE
    return Trust.IF_ALIKE


def _segments(path: str) -> list[str]:
    segments = (re.sub(r"\.amp(?=\.|$)", "", unquote(each).casefold()) for each in path.split("/"))
    return [each for each in segments if each and not _DRESSING.fullmatch(each)]


def _name_the_same(one: str, other: str) -> bool:
    """By being one headline, or by holding one article's number."""
    numbers = [
        {word for word in re.findall(r"[^\W_]{5,}", each) if re.search(r"\d{3}|\d\D+\d", word)} for each in (one, other)
    ]
    return (one == other and one.count("-") > 1) or any(not _DATE.fullmatch(each) for each in numbers[0] & numbers[1])


def _spells(segment: str, title: str) -> bool:
    words = set(re.findall(r"[^\W\d_]{3,}", re.sub(r"\.\w+$", "", segment)))
    return len(words) > 2 and words <= set(re.findall(r"[^\W\d_]+", title.casefold()))
