"""Puts another browser's pages through the privacy filter.

The filter usually sees what is typed, and where the person signs in. Here both are inferred from the history, and a
doubt is settled by keeping less.
"""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from urllib.parse import parse_qsl

from ifusion.recording.importing.visits import Bookmark, Visit
from ifusion.recording.privacy import PrivacyFilter
from ifusion.recording.typed_text import Entry, Form
from ifusion.signals.addresses import EMAIL, clean, host_of, returns_from_sign_in
from ifusion.signals.recording import Page
from ifusion.store.store import Store

# The names of parameters, in lower case and without punctuation.
_SEARCH = re.compile(r"[qsk]|(search)?(query|terms?|keywords?)|search(text|string)?|wd|n?kw|suche|suchbegriff")
_NAMES_A_PAGE = re.compile(
    r"[ftvp]|id|(cur|old|[acdfnpstv])id|title|titel|slug|list|lang(uage)?|hl|locale|start|offset|sort|tab|view|action|"
    r"(article|artikel|story|news|post|(show)?topic|(show)?thread|forum|board|item|page|paged|seite|doc|video|product|"
    r"cat|category|section|chapter|issue|paper|abstract|book|tag)(id|no|num)?|doi|isbn|option"
)
_ABOUT_A_PERSON = re.compile(
    r"name|user|mail|phone|mobil|^tel|addr|adress|street|city|zip|post(al)?code|plz|birth|^dob|ssn|card|iban|account|"
    r"message|comment|patient"
)
_SIGN_IN = re.compile(r"(?i)://(accounts|auth|login|signin|sso)\.|[/:](wp-|user)?(log|sign)[-_]?(in|on)\b(?!-)")
_SIGN_OUT = re.compile(r"(?i)^[^#]*[/:=](user)?(log|sign)[-_]?(out|off)\b(?!-)")
# A sign-in may be older than the history, so these go by their looks alone.
_OWN_AREA = re.compile(
    r"(?i)^https?://((web|e)?mail\d*|owa|outlook|inbox|calendar|drive|chat|messages|teams|intranet|portal|app|"
    r"my|(my)?accounts?|(online|e)?banking|mychart|patients?)\.[^/.]+\.|"
    r"^https?://(docs\.google\.com|web\.whatsapp\.com|web\.telegram\.org|[^/]*\.sharepoint\.com|chatgpt\.com|"
    r"claude\.ai|gemini\.google\.com|discord\.com|(www\.)?(messenger\.com|notion\.so))/|"
    r"^https?://[^/]+(/[^/?]*)?[/#](inbox|(web)?mail|owa|roundcube|messages|(my-?)?account|checkout|orders)([/?#]|$)|"
    r"[?&]_task=mail"
)
_MAILBOX = re.compile(r"(?i)(^|[|:–-] |\) )(inbox|posteingang|boîte de réception|bandeja de entrada)( ?\(\d| [|–-]|$)")
_OWN_ADDRESS_FROM = 3  # an email address in this many of a host's titles is the account's


def host_in(url: str) -> str | None:
    """Empty for a local file, and None for what is no page of the web."""
    with suppress(ValueError):
        if url.startswith("file:"):
            return ""
        if url.startswith(("http://", "https://")):
            return host_of("/".join(url.split("/", 3)[:3])) or None
    return None


class Screening:
    def __init__(self, store: Store, visits: Sequence[Visit]) -> None:
        settings = store.settings
        self.privacy = PrivacyFilter(
            excluded=set(settings.excluded),
            excepted=set(settings.excepted),
            allowed_sites=set(settings.allowed_sites),
            signed_in=set(store.state.signed_in),
        )
        self._answers = {visit.url for visit in visits if visit.answers_form}
        for host in _signed_in_hosts(visits):
            self.privacy.note_sign_in(host)
        self._confidential: dict[str, bool] = {}

    def page(self, url: str, title: str) -> Page | None:
        answers_form = url in self._answers
        form = _form(url, lambda name, _: answers_form or not _NAMES_A_PAGE.fullmatch(name))
        if not (page := self.privacy.admit(url, form)):
            return None
        # What was posted is not in the history, so it could not be taken out of the title.
        was_posted = answers_form and "?" not in url
        if was_posted or self._hides_title(page.host, url, title):
            return Page(page.page, page.url)
        return Page(page.page, page.url, self.privacy.text(title, page.removed, page.near))

    def bookmark(self, mark: Bookmark) -> Bookmark | None:
        """It must still lead to its page, so it loses only the parameters that look typed."""
        answers_form = mark.url in self._answers
        form = _form(mark.url, lambda name, value: answers_form or " " in value or bool(_ABOUT_A_PERSON.search(name)))
        try:
            address, near = self.privacy.without_typed(clean(mark.url, self.privacy.excluded), form)
            host = host_of(mark.url)
        except ValueError:  # not an address
            return None
        if self._hides_title(host, mark.url, mark.title):
            return Bookmark(mark.time, address.url, host)
        return Bookmark(mark.time, address.url, self.privacy.text(mark.title, address.removed, near))

    def is_confidential(self, host: str) -> bool:
        if host not in self._confidential:
            self._confidential[host] = self.privacy.is_confidential(host)
        return self._confidential[host]

    def _hides_title(self, host: str, url: str, title: str) -> bool:
        looks_private = _OWN_AREA.search(url) or _MAILBOX.search(title) or ("@" in title and EMAIL.search(title))
        return self.is_confidential(host) or bool(looks_private and not self.privacy.is_allowed(host))


def _form(url: str, may_be_typed: Callable[[str, str], bool]) -> Form | None:
    """The form that could have made this address. Searches are kept, as in all personal browsing."""
    if "?" not in url:
        return None
    entries = {}
    with suppress(ValueError):  # the filter refuses it too
        address = clean(url).url
        for piece in address.split("#"):
            for name, value in parse_qsl(piece.partition("?")[2]):
                bare = re.sub(r"[^a-z0-9]", "", name.lower())
                if not _SEARCH.fullmatch(bare) and may_be_typed(bare, value):
                    entries[f"{name}={value}"] = Entry(value, name, is_local=True)
    return Form(entries, address) if entries else None


def _signed_in_hosts(visits: Sequence[Visit]) -> set[str]:
    """To have seen a sign-in page is not enough, but to have gone on from it is, unless that was by a link."""
    found = {visit.came_from for visit in visits if visit.answers_form is not False}
    found = set(filter(_SIGN_IN.search, found))
    named: Counter[tuple[str | None, str]] = Counter()
    for url, title in {(visit.url, visit.title) for visit in visits}:
        if _SIGN_OUT.search(url) or ("=" in url and returns_from_sign_in(url)):
            found.add(url)
        elif "@" in title and (email := EMAIL.search(title)):
            named[host_in(url), email[0]] += _OWN_ADDRESS_FROM if _MAILBOX.search(title) else 1
    hosts = {host for (host, _), count in named.items() if count >= _OWN_ADDRESS_FROM}
    return {host for host in hosts | set(map(host_in, found)) if host}
