"""The one filter before the store: pause, exclusions, secrets, typed text, and sites where the person signed in."""

import secrets
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from ifusion.recording.typed_text import Entry, Form, TypedText
from ifusion.signals.addresses import (
    Address,
    UrlDetail,
    clean,
    clean_title,
    host_of,
    page_id,
    shortened,
    site_of,
    within,
    without_folders,
)
from ifusion.signals.declarations import EVENTS_VERSION

_RECORDED_SCHEMES = frozenset({"http", "https", "file", "ifusion"})


@dataclass(frozen=True)
class RecordablePage:
    """A page as it may be stored, in its first three fields. The others stay in memory."""

    page: str
    url: str
    host: str
    removed: tuple[str, ...] = field(repr=False)
    near: frozenset[Entry]  # what was entered on the way here
    may_print: bool  # the page may well show what must not be kept
    real_url: str = field(repr=False)
    leads_back: bool  # opening `url` shows this page again


@dataclass
class PrivacyFilter:
    salt: str = ""
    detail: UrlDetail = "full"
    keep_searches: bool = True
    records: Callable[[str], bool] = lambda url: True
    item_of: Callable[[str], str | None] = lambda url: None
    keeps_content: bool = False
    keeps_queries: bool = False  # search terms are stored as such, and not only in addresses and titles
    events_version: int = EVENTS_VERSION  # signals of later versions are not recorded

    paused: bool = False
    excluded: set[str] = field(default_factory=set)  # domains
    excepted: set[str] = field(default_factory=set)  # digests of sites recorded again within an excluded domain
    allowed_sites: set[str] = field(default_factory=set)  # signed in, yet titles and text may be kept
    signed_in: set[str] = field(default_factory=set)  # digests, since a sign-in during a pause counts too

    typed: TypedText = field(default_factory=TypedText)
    _key: str = field(default_factory=secrets.token_hex, repr=False)  # never stored, so an id confirms no guess
    _ordinary: set[str] = field(default_factory=set, repr=False)  # ids of pages stored with nothing taken out
    _echoes: dict[str, frozenset[Entry]] = field(default_factory=dict, repr=False)  # by id, for coming back

    def is_private(self, entry: Entry) -> bool:
        return not (self.keep_searches and entry.is_search)

    def private(self, form: Form | None) -> frozenset[Entry]:
        return frozenset(filter(self.is_private, form.entries.values() if form else ()))

    def admit(self, url: str, form: Form | None = None, titled: bool = False) -> RecordablePage | None:
        """None for an address that is never recorded, whatever the person chooses. `form` is what led to it.

        `titled` says that the fragment is the title of a wiki's article.
        """
        try:
            if urlsplit(url).scheme not in _RECORDED_SCHEMES:
                return None
            host = host_of(url)
            if not self.records(url):
                return None
            address = clean(url, self.excluded, titled)
        except ValueError:  # not an address
            return None
        untyped, near = self.without_typed(address, form)
        kept, folders = without_folders(untyped.url)
        kept = shortened(kept, self.detail)
        entries = form.entries.values() if form and form.is_posted else ()
        posted = sorted({(each.name, each.text) for each in entries if each.name})
        if self.detail == "site" or not (posted or address.hidden or kept != address.url):
            page = page_id(kept, self.salt)
        else:
            page = page_id(repr((address.url, address.hidden, posted)), self._key)
        may_print = bool(untyped.removed or (folders and kept.endswith("/")) or (near and form and form.action))
        removed = untyped.removed + folders + tuple(each.text for each in near if form and form.action)
        # The report of a form's method may come late, but only a posted form leaves its address without a query.
        is_answer = form and (form.is_posted or (form.action == url and "?" not in url))
        leads_back = kept == address.url and not (address.hidden or is_answer)
        return RecordablePage(self.item_of(url) or page, kept, host, removed, near, may_print, address.url, leads_back)

    def without_typed(self, address: Address, form: Form | None = None) -> tuple[Address, frozenset[Entry]]:
        """Also gives the entries whose words the page may repeat."""
        near = self.private(form)
        if page_id(address.url, self.salt) in self._ordinary:  # it was stored before, so typing did not make it
            return address, near
        known_as = page_id(address.url, self._key)
        near |= self.typed.echoed_by(address.url) | self._echoes.get(known_as, frozenset())
        url, removed = self.typed.out_of_address(address.url, near, form.action if form else None)
        if removed:
            self._echoes[known_as] = near
        return Address(url, (*address.removed, *removed), address.hidden), near

    def note_stored(self, page: RecordablePage) -> None:
        if page.url == page.real_url:
            self._ordinary.add(page_id(page.url, self.salt))

    def is_excluded(self, host: str) -> bool:
        return within(host, self.excluded) and self.digest(site_of(host)) not in self.excepted

    def is_open_to(self, page: RecordablePage) -> bool:
        """Whether the page may be recorded just now."""
        return not self.paused and not self.is_excluded(page.host)

    def note_sign_in(self, host: str) -> bool:
        """Returns whether this is news."""
        known = self.is_signed_in(host)
        self.signed_in.add(self.digest(site_of(host)))
        return not known

    def is_signed_in(self, host: str) -> bool:
        """Any domain above the host counts, since where a site ends depends on the edition of the suffix list."""
        labels = host.split(".")
        return any(self.digest(".".join(labels[start:])) in self.signed_in for start in range(len(labels)))

    def is_confidential(self, host: str) -> bool:
        """Whether the site keeps no title, thumbnail or text."""
        return self.is_signed_in(host) and not self.is_allowed(host)

    def is_allowed(self, host: str) -> bool:
        return site_of(host) in self.allowed_sites

    def keeps_title(self, page: RecordablePage) -> bool:
        # A title names the page, which a study that keeps only sites has promised not to do.
        return self.detail != "site" and not self.is_confidential(page.host)

    def text(self, text: str, removed: Collection[str], near: Collection[Entry]) -> str:
        """A title or a link's text, without secrets and typed text."""
        return clean_title(text, removed, lambda words: self.typed.out_of_text(words, near))

    def digest(self, site: str) -> str:
        return page_id(site, self.salt)
