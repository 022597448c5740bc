"""Decides when a tab begins a view and when it carries one on, and which page the view is of."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QUrl

from ifusion.recording.recorder import Recorder
from ifusion.recording.search_trail import Arrival
from ifusion.signals.addresses import is_same_page
from ifusion.signals.events import Kind
from ifusion.ui.browser.page import NavigationType, WebPage, address_of
from ifusion.ui.capture.forms import Forms
from ifusion.ui.capture.main_text import TextSource
from ifusion.ui.capture.scroll_gestures import ScrollGestures
from ifusion.ui.capture.searching import TabSearches
from ifusion.ui.capture.shown import Shown

ROUTES = ("push", "traverse", "replace")  # ways to another page within one document
_BY_THE_PERSON = {
    NavigationType.NavigationTypeTyped: "typed",
    NavigationType.NavigationTypeBackForward: "traverse",
    NavigationType.NavigationTypeReload: "typed",
}
_REMEMBERED = 4  # documents whose last reports may still be on their way


class TabViews:
    def __init__(
        self, page: WebPage, recorder: Recorder, forms: Forms, searches: TabSearches, gestures: ScrollGestures
    ) -> None:
        self._page, self._recorder = page, recorder
        self._forms, self._searches, self._gestures = forms, searches, gestures
        self.shown: Shown | None = None
        self._by_id: dict[str, Shown] = {}
        self._request: tuple[str, float] | None = None  # how the next document was asked for, and when
        self._redirected = False
        page.navigating.connect(self._navigating)

    def about(self, message: dict[str, Any]) -> Shown | None:
        """A frame cannot name its document."""
        return self._by_id.get(message["document"]) if message["document"] else self.shown

    def open(self, message: dict[str, Any], opener: "TabViews | None") -> Shown:
        url, how, titled, before = message["url"], message["how"], message["titled"], self.shown
        if self._page.url().scheme() == "view-source":  # the script is told the page's own address
            url = f"view-source:{url}"
        self._searches.opened(message["document"])
        if before and before.document.page and how == "reload" and not self._redirected:
            shown = before
            self._reload(shown, url)
        elif before and how in ROUTES and not (titled or before.is_titled) and is_same_page(url, before.url):
            shown = before  # only tracking parameters changed
        else:
            shown = self._begin(url, how, titled, None if before else opener)
        shown.text, shown.script_id, self._request = TextSource(), message["document"], None
        if shown is before:
            shown.depth_before = shown.depth
            self._searches.trail.reloaded()
        self.shown = self._by_id[message["document"]] = shown
        if len(self._by_id) > _REMEMBERED:
            del self._by_id[next(iter(self._by_id))]
        self._gestures.forget()
        return shown

    def identify(self, shown: Shown, message: dict[str, Any]) -> bool:
        """The page has shown what its fragment means, or gives a canonical link. Returns whether it is another."""
        document, recorder, before = shown.document, self._recorder, shown.document.page
        if shown.has_moved:
            shown.has_moved = message["kind"] == "canonical" or not is_same_page(message["url"], shown.url)
        elif before and message["kind"] == "canonical":
            recorder.variants.claim(document, shown.url, shown.form, message["link"], message["title"], message["gist"])
        elif before and (page := recorder.privacy.admit(message["url"], shown.form, message["titled"])):
            shown.url, shown.is_titled = message["url"], message["titled"]
            # What the first fragment held may still be on the page.
            removed, may_print = (*before.removed, *page.removed), before.may_print or page.may_print
            recorder.move(document, replace(page, removed=removed, near=before.near | page.near, may_print=may_print))
        return document.page is not before

    def _navigating(self, url: QUrl, kind: NavigationType) -> None:
        if kind != NavigationType.NavigationTypeRedirect or self._request is None:
            self._request = _BY_THE_PERSON.get(kind, "link"), self._recorder.clock()
        if kind != NavigationType.NavigationTypeRedirect:
            self._forms.submitting(address_of(url) if kind == NavigationType.NavigationTypeFormSubmitted else None)
        self._redirected = kind == NavigationType.NavigationTypeRedirect and (
            address_of(url).partition("#")[0] != address_of(self._page.url()).partition("#")[0]
        )
        self._gestures.forget()

    def _reload(self, shown: Shown, url: str) -> None:
        shown.playing_frames.clear()
        self._recorder.note(shown.document, Kind.MEDIA, playing=False)
        self._recorder.note(shown.document, Kind.RELOAD)
        shown.has_moved = not is_same_page(url, shown.url)
        if shown.was_covered:  # some cookie dialogs close by reloading
            shown.pictured, shown.is_described = -1, False

    def _begin(self, url: str, how: str, titled: bool, opener: "TabViews | None") -> Shown:
        """`opener` is given for a tab's first document."""
        recorder, before, is_route = self._recorder, self.shown, how in ROUTES
        how, asked_at = (how, recorder.clock()) if is_route else self._request or ("link", recorder.clock())
        is_followed = how in ("link", "push")
        is_untouched = bool(before and is_followed and self._gestures.pressed_at < before.began)
        form = self._forms.leading_to(url, how, is_untouched, opener._forms if opener else None)
        self._forms.is_framed &= is_route
        source = before.document if before else recorder.front if opener else None
        document = recorder.open(url, how, source if is_followed else None, form, titled)
        if before and is_untouched and recorder.left_by_itself(before.document, asked_at):
            document.how, document.source = before.document.how, before.document.source
        arrival = Arrival(document, url, how, form, self._searches.was_redirected, is_untouched)
        self._searches.arrived(arrival, opener._searches if opener else None)
        shown = Shown(document, url, form, titled)
        if before and is_route:
            # A payment frame outlives a route, and reports only once. So does a player.
            shown.has_secret_field = shown.has_secret_frame = before.has_secret_frame
            if any(before.playing_frames.values()):
                shown.playing_frames = before.playing_frames
                recorder.note(document, Kind.MEDIA, playing=True)
        return shown
