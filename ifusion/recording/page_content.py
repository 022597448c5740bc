"""What is kept of a page beside its measures: title, thumbnail and content; and the person's choices of sites."""

import time
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from ifusion.recording.event_buffer import EventBuffer
from ifusion.recording.privacy import PrivacyFilter, RecordablePage
from ifusion.recording.typed_text import Form
from ifusion.recording.withheld import Withheld
from ifusion.signals.addresses import EMAIL, clean_title, host_of, site_of, within
from ifusion.signals.recording import Page, QueryText
from ifusion.store.store import Store

THUMBNAIL_DAYS = 14


def drop_old_thumbnails(store: Store) -> None:
    with store.translate_errors():
        store.pages.drop_thumbnails_before(time.time() - THUMBNAIL_DAYS * 86400)


def _drop_tabs_and_zoom(store: Store, site: str) -> None:
    store.state.keep_tabs(lambda url: not within(host_of(url), [site]))
    store.state.zoom = {host: zoom for host, zoom in store.state.zoom.items() if not within(host, [site])}


class PageContentWriter:
    def __init__(self, store: Store, privacy: PrivacyFilter, buffer: Callable[[], EventBuffer]) -> None:
        self._privacy = privacy
        self._buffer = buffer
        self._withheld = Withheld()
        self._as_seen = store.pages.as_seen
        privacy.excluded.update(store.settings.excluded)
        privacy.excepted.update(store.settings.excepted)
        privacy.allowed_sites.update(store.settings.allowed_sites)
        privacy.signed_in.update(store.state.signed_in)
        buffer().change(drop_old_thumbnails)

    def page(self, page: RecordablePage, title: str) -> None:
        """The title has been through the privacy filter."""
        kept = Page(page.page, page.url, title if self._privacy.keeps_title(page) else "")
        self._privacy.note_stored(page)
        self._buffer().change(lambda store: store.pages.put(kept))
        if title and self._privacy.is_confidential(page.host) and self._privacy.detail != "site":

            def put_title(store: Store) -> None:
                if store.pages.get(page.page):  # it may have turned out to be no view, or another page
                    store.pages.put(replace(kept, title=title))

            self._withheld.hold(page.page, "title", page.host, put_title)

    def take_back(self, page: RecordablePage, title: str) -> None:
        """Withhold what was stored of a page just before it showed that the person is signed in."""
        self._blank(lambda _: [page.page])
        self.page(page, title)

    def remind(self, page: RecordablePage, title: str) -> None:
        """Let the rating card tell apart searches that are stored alike."""
        if page.near and page.may_print and self._privacy.keeps_title(page):
            self._as_seen[page.page] = Page(page.page, page.real_url, clean_title(title, ()))

    def query(self, page: RecordablePage, document: int, number: int, text: str) -> None:
        """Like a title, and only where the title is kept."""
        privacy, session = self._privacy, self._buffer().session.id
        if privacy.keeps_queries and privacy.keeps_title(page):
            kept = QueryText(document, number, privacy.text(text, page.removed, page.near))
            self._buffer().change(lambda store: store.sessions.put_query(session, kept))

    def wants_thumbnail(self, page: RecordablePage) -> bool:
        """A picture cannot be cleaned."""
        return not page.may_print

    def thumbnail(self, page: RecordablePage, encode: Callable[[], bytes]) -> None:
        """`encode` runs in the writer's thread."""
        if not self.wants_thumbnail(page):
            return
        encoded: list[bytes] = []  # so that a withheld picture does not hold the screen's pixels in memory
        taken = time.time()

        def put(store: Store) -> None:
            store.pages.put_thumbnail(page.page, encoded[0], taken)
            drop_old_thumbnails(store)

        self._buffer().change(lambda _: encoded.append(encode()))
        if self._privacy.is_confidential(page.host):
            self._withheld.hold(page.page, "thumbnail", page.host, put)
        else:
            self._buffer().change(put)

    def drop_thumbnail(self, page: RecordablePage) -> None:
        self._withheld.drop(page.page, "thumbnail")
        self._buffer().change(lambda store: store.pages.drop_thumbnail(page.page))
        self._buffer().flush(scrub=True)

    def wants_content(self, page: RecordablePage) -> bool:
        return self._privacy.keeps_content and not self._privacy.is_confidential(page.host)

    def content(
        self, page: RecordablePage, content: Mapping[str, Any], form: Form | None = None, frame: str | None = None
    ) -> None:
        """`form` is what has been entered in the page itself. `frame` is the address of a frame that holds the text."""
        if frame and not frame.startswith("about:"):
            inner = self._privacy.admit(frame)
            if not inner or self._privacy.is_excluded(inner.host) or not self.wants_content(inner):
                return
            page = replace(page, removed=(*page.removed, *inner.removed), near=page.near | inner.near)
        if self.wants_content(page):
            cleaned = self._cleaned(page, content, form)
            self._buffer().change(lambda store: store.pages.put_content(page.page, cleaned))

    def _cleaned(self, page: RecordablePage, content: Mapping[str, Any], form: Form | None) -> dict[str, Any]:
        """A page may print its own secret parameters and what was typed, and its links may carry more."""
        privacy, near = self._privacy, page.near | self._privacy.private(form)
        secrets = [value.casefold() for value in page.removed if len(value) > 3]
        # A term is one or two words, so of a longer value it can only be a part.
        printed = near | privacy.typed.repeated_in(content["terms"])

        def is_safe(*values: object) -> bool:
            text = " ".join(map(str, values)).casefold()
            is_secret = any(secret in text or (len(text) > 7 and text in secret) for secret in secrets)
            return not (is_secret or EMAIL.search(text) or privacy.typed.is_in(text, printed))

        links = []
        for url, text in content["links"]:
            link = privacy.admit(url, Form({str(number): entry for number, entry in enumerate(near)}))
            if link and not privacy.is_excluded(link.host) and not privacy.is_confidential(link.host):
                links.append([link.url, privacy.text(text, link.removed, link.near)])
        return {
            "terms": {term: count for term, count in content["terms"].items() if is_safe(term)},
            "links": [link for link in links if not any(secret in str(link).casefold() for secret in secrets)],
            "items": [item for item in content["items"] if is_safe(*item.values())],
        }

    def signed_in(self, host: str, is_certain: bool = True) -> bool:
        """Returns whether the site has just become confidential. A certain sign-in blanks its pages of this session."""
        if not host:
            return False
        if is_news := self._privacy.note_sign_in(host):
            self._save_sites()
        if is_certain and self._privacy.is_confidential(host):
            session, site = self._buffer().session.id, site_of(host)
            self._blank(
                lambda store: [page.id for page in store.sessions.pages(session) if site_of(host_of(page.url)) == site]
            )
        return is_news and self._privacy.is_confidential(host)

    def allow(self, host: str, on: bool) -> None:
        """Keep titles, thumbnails and text of a site although the person has signed in there."""
        (self._privacy.allowed_sites.add if on else self._privacy.allowed_sites.discard)(site_of(host))
        for change in self._withheld.release(site_of(host)) if on else ():
            self._buffer().change(change)
        self._save_sites()
        if not on:
            self._blank(lambda store: store.pages.of_domain(site_of(host)))

    def exclude(self, host: str, on: bool) -> None:
        privacy = self._privacy
        if on:
            privacy.excluded.add(site_of(host))
            self._buffer().change(lambda store: _drop_tabs_and_zoom(store, site_of(host)))
        else:
            privacy.excluded -= {host, site_of(host)}
        # A wider domain may be excluded too, and its other sites stay so.
        is_exception = not on and within(host, privacy.excluded)
        (privacy.excepted.add if is_exception else privacy.excepted.discard)(privacy.digest(site_of(host)))
        self._save_sites()

    def _save_sites(self) -> None:
        privacy = self._privacy
        lists = [
            sorted(each) for each in (privacy.excluded, privacy.excepted, privacy.allowed_sites, privacy.signed_in)
        ]

        def save(store: Store) -> None:
            store.settings.excluded, store.settings.excepted, store.settings.allowed_sites, store.state.signed_in = (
                lists
            )

        self._buffer().change(save)
        self._buffer().flush()

    def save_tabs(self, tabs: list[str], front: int) -> None:
        """They are written with the next events, which keeps the disk off a page's load path."""

        def save(store: Store) -> None:
            store.state.tabs, store.state.front_tab = tabs, front

        self._buffer().change(save)

    def save_zoom(self, host: str, factor: float) -> None:
        def save(store: Store) -> None:
            store.state.zoom = {each: zoom for each, zoom in {**store.state.zoom, host: factor}.items() if zoom != 1}

        if not (self._privacy.paused or self._privacy.is_excluded(host)):
            self._buffer().change(save)

    def _blank(self, pages: Callable[[Store], list[str]]) -> None:
        def blank(store: Store) -> None:
            for page in pages(store):
                store.pages.blank(page)

        self._buffer().change(blank)
        self._buffer().flush(scrub=True)
