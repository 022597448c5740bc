"""Follows one tab, and tells the recorder what the person does in it."""

import json
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, QTimer, QUrl, Signal
from shiboken6 import isValid

from ifusion.recording.recorder import Document, Recorder
from ifusion.recording.search_trail import Arrival
from ifusion.recording.searches import Searches
from ifusion.signals.addresses import is_same_page
from ifusion.signals.declarations import EVENT_TYPES
from ifusion.signals.events import Kind
from ifusion.signals.query_match import query_match
from ifusion.ui.browser.page import NavigationType, address_of
from ifusion.ui.browser.tab import Tab
from ifusion.ui.capture.bridge import WORLD, Bridge
from ifusion.ui.capture.forms import Forms
from ifusion.ui.capture.main_text import MainText, TextSource
from ifusion.ui.capture.pdf import PdfMotion, PdfWords
from ifusion.ui.capture.scroll_gestures import ScrollGestures
from ifusion.ui.capture.searching import REPORTS, TabSearches
from ifusion.ui.capture.shown import Shown
from ifusion.ui.capture.sign_in import SignIns, SiteSigns
from ifusion.ui.capture.text_finder import TextFinder
from ifusion.ui.capture.thumbnails import Thumbnails

if TYPE_CHECKING:
    from ifusion.recording.pdf_text import PdfText
    from ifusion.recording.text_worker import Answer

_BY_THE_PERSON = {
    NavigationType.NavigationTypeTyped: "typed",
    NavigationType.NavigationTypeBackForward: "traverse",
    NavigationType.NavigationTypeReload: "typed",
}
_REMEMBERED = 4  # documents whose last reports may still be on their way
_CONTENT_MS = 1500
_MISSED_MS = 600


class TabTracker(QObject):
    changed = Signal()  # the tab shows another document, or none
    became_confidential = Signal(str)  # a host

    def __init__(
        self, tab: Tab, bridge: Bridge, recorder: Recorder, finder: TextFinder, searches: Searches, signs: SiteSigns
    ) -> None:
        super().__init__(tab)
        self._tab, self._page, self._recorder = tab, tab.web_page, recorder
        self._shown: Shown | None = None
        self._by_id: dict[str, Shown] = {}
        self._request: tuple[str, float] | None = None  # how the next document was asked for, and when
        self._pdf_words: PdfWords | None = None
        self._pdf_parts: list[QObject] = []
        self._redirected = False
        self._gestures = ScrollGestures(tab, recorder.rules.scroll_gap, lambda by: self.note(Kind.SCROLL, by=by))
        self._main_text = MainText(self._page, finder)
        self.forms = Forms(recorder.privacy)
        self.searches = TabSearches(self._page, searches)
        self._thumbnails = Thumbnails(tab, recorder, self.forms, lambda: self._shown)
        self._sign_ins = SignIns(self._page, signs, recorder.page_content)
        self._sign_ins.became_confidential.connect(self._signed_in)
        self._content_timer = QTimer(self, singleShot=True, interval=_CONTENT_MS)
        self._content_timer.timeout.connect(self._read_content)
        # A PDF, and a sandboxed document with its dead timers, cannot measure themselves.
        self._missed_timer = QTimer(self, singleShot=True, interval=_MISSED_MS)
        self._missed_timer.timeout.connect(self._measure_if_missed)
        bridge.listen(self._page, self._hear)
        tab.placeholder_changed.connect(self.changed)
        tab.searched.connect(self.forms.searched)
        self._page.answered.connect(self.forms.answered)
        self._page.navigating.connect(self._navigating)
        self._page.loadFinished.connect(lambda: self._missed_timer.start())
        self._page.recentlyAudibleChanged.connect(self._audible)

    @property
    def document(self) -> Document | None:
        return self._shown.document if self._shown and not self._tab.shows_placeholder else None

    def note(self, kind: Kind, **details: Any) -> None:
        if self.document:
            self._recorder.note(self.document, kind, **details)

    def catch_up(self) -> None:
        """Take what was passed over while the tab was hidden, paused or confidential."""
        shown = self._shown
        if shown and shown.measured and shown.document.page and self._recorder.may_keep(shown.document):
            if shown.pictured < 0:
                self._recorder.page_content.page(shown.document.page, shown.document.title)
            self._thumbnails.request()
            self._content_timer.start()
        elif self._tab.progress == 100:
            self._missed_timer.start()

    def measure_now(self, then: Callable[[], object]) -> None:
        self._page.runJavaScript("globalThis.ifusion?.measureNow?.()", WORLD, lambda _: then())

    def read_content_now(self, then: Callable[[], object]) -> None:
        self._read_content()
        self._page.runJavaScript("0", WORLD, lambda _: then())

    def _navigating(self, url: QUrl, kind: NavigationType) -> None:
        if kind != NavigationType.NavigationTypeRedirect or self._request is None:
            self._request = _BY_THE_PERSON.get(kind, "link"), self._recorder.clock()
        if kind != NavigationType.NavigationTypeRedirect:
            self.forms.submitting(address_of(url) if kind == NavigationType.NavigationTypeFormSubmitted else None)
        self._redirected = kind == NavigationType.NavigationTypeRedirect and (
            address_of(url).partition("#")[0] != address_of(self._page.url()).partition("#")[0]
        )
        self._gestures.forget()

    def _measure_if_missed(self) -> None:
        shown = self._shown
        if not shown or shown.measured or not self._recorder.may_keep(shown.document):
            return
        if self._pdf_words:
            self._pdf_words.begin()
        else:
            self._page.runJavaScript("globalThis.ifusion?.measureIfUnable?.()", WORLD)

    def _hear(self, message: dict[str, Any]) -> None:
        kind = message["kind"]
        if kind == "open":
            return self._open(message)
        shown = self._by_id.get(message["document"]) if message["document"] else self._shown
        if shown and shown.document.page:
            self._sign_ins.hear(message, message.get("frameHost") or shown.document.page.host)
        if kind in ("entered", "submitted"):
            self.searches.trail.typed(message)
            return self.forms.hear(message)
        if shown is None:
            return None
        document, recorder = shown.document, self._recorder
        if kind == "moved":
            self._gestures.moved(message["sign"])
        elif kind == "typing":
            recorder.touch()
        elif kind == "scrollbar":
            self._gestures.scrollbar_pressed()
        elif kind in EVENT_TYPES and EVENT_TYPES[kind].from_page:
            if (details := EVENT_TYPES[kind].details_in(message)) is not None:
                recorder.note(document, kind, **details)
        elif kind == "depth" and shown.text.gives_depth(message):
            shown.depth = max(message["share"] or 0.0, shown.depth_before)
            recorder.note(document, Kind.DEPTH, share=shown.depth or message["share"])
            if message["further"] and not self._content_timer.isActive():
                self._content_timer.start()
        elif kind == "media":
            shown.playing_frames[message["frame"]] = message["playing"]
            recorder.note(document, Kind.MEDIA, playing=any(shown.playing_frames.values()))
        elif kind == "look":
            self._describe(shown, message["title"])
        elif kind in ("address", "canonical"):
            self._identify(shown, message)
        elif kind == "uncovered":
            shown.pictured = -1
            self._thumbnails.request()
        elif kind in ("outline", "text") and document.page and (message["isTop"] or shown is self._shown):
            if kind == "outline":
                shown.text.add_piece(message)
            else:
                self._find_text(shown, message)
        elif kind in ("filled", "frame") and shown is self._shown:
            self._main_text.follow_frames(shown.text, message)
        elif kind == "content":
            self._keep_content(shown, json.loads(message["content"]))
        elif kind in REPORTS:
            self.searches.trail.hear(document, message)
        elif kind == "pdf":
            self._watch_pdf(shown, is_whole_page=bool(message["document"]))
        elif kind == "pdf-file" and self._pdf_words:
            self._pdf_words.receive(message["file"])
        elif kind == "secret":
            shown.has_secret_field = True
            shown.has_secret_frame |= not message["document"]
            if document.page:
                recorder.page_content.drop_thumbnail(document.page)
        return None

    def _open(self, message: dict[str, Any]) -> None:
        url, how, titled, before = message["url"], message["how"], message["titled"], self._shown
        if self._page.url().scheme() == "view-source":  # the script is told the page's own address
            url = f"view-source:{url}"
        is_route = how in ("push", "traverse", "replace")
        asked_how, asked_at = (
            (how, self._recorder.clock()) if is_route else self._request or ("link", self._recorder.clock())
        )
        self._request = self._pdf_words = None
        self.searches.opened(message["document"])
        while self._pdf_parts and not is_route:
            self._pdf_parts.pop().deleteLater()
        if before and before.document.page and how == "reload" and not self._redirected:
            before.playing_frames.clear()
            self._recorder.note(before.document, Kind.MEDIA, playing=False)
            self._recorder.note(before.document, Kind.RELOAD)
            shown = before
            shown.depth_before, shown.has_moved = shown.depth, not is_same_page(url, shown.url)
            if shown.was_covered:  # some cookie dialogs close by reloading
                shown.pictured, shown.is_described = -1, False
        elif before and is_route and not (titled or before.is_titled) and is_same_page(url, before.url):
            shown = before  # only tracking parameters changed
            shown.depth_before = shown.depth
        else:
            source = before.document if before else self._opener_document()
            is_untouched = before and asked_how in ("link", "push") and self._gestures.pressed_at < before.began
            opener = self._tab.opener.findChild(TabTracker) if self._tab.opener and not before else None
            form = self.forms.leading_to(url, asked_how, bool(is_untouched), opener.forms if opener else None)
            self.forms.is_framed &= is_route
            source = source if asked_how in ("link", "push") else None
            document = self._recorder.open(url, asked_how, source, form, titled)
            if before and is_untouched and self._recorder.left_by_itself(before.document, asked_at):
                document.how, document.source = before.document.how, before.document.source
            arrival = Arrival(document, url, asked_how, form, self.searches.was_redirected, bool(is_untouched))
            self.searches.arrived(arrival, opener.searches if opener else None)
            shown = Shown(document, url, form, titled)
            if before and is_route:  # a payment frame outlives a route, and reports only once
                shown.has_secret_field = shown.has_secret_frame = before.has_secret_frame
            if before and is_route and any(before.playing_frames.values()):  # a player outlives a route
                shown.playing_frames = before.playing_frames
                self._recorder.note(document, Kind.MEDIA, playing=True)
        shown.text, shown.script_id = TextSource(), message["document"]
        if shown is before:
            self.searches.trail.reloaded()
        self._shown = self._by_id[message["document"]] = shown
        if len(self._by_id) > _REMEMBERED:
            del self._by_id[next(iter(self._by_id))]
        self._sign_ins.opened(shown.document.page.host if shown.document.page else "")
        self._gestures.forget()
        self.changed.emit()

    def _identify(self, shown: Shown, message: dict[str, Any]) -> None:
        """The page has shown what its fragment means, or gives a canonical link."""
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
        if document.page is not before:
            shown.pictured = -1
            self._content_timer.start()
            self.changed.emit()

    def _watch_pdf(self, shown: Shown, is_whole_page: bool) -> None:
        if not self._pdf_parts:
            self._pdf_parts.append(
                PdfMotion(self._tab, self._gestures, lambda: self.note(Kind.CLICK) if is_whole_page else None)
            )
        if is_whole_page:
            shown.measured = False
            self._pdf_words = PdfWords(self._tab, lambda words, found: self._measured_pdf(shown, words, found))
            self._pdf_parts.append(self._pdf_words)

    def _opener_document(self) -> Document | None:
        return self._recorder.front if self._tab.opener else None

    def _measured_pdf(self, shown: Shown, words: int, found: "PdfText") -> None:
        query, matched = self.searches.matching(shown.document)
        matched(query_match(query, found.title, found.text) if query else None)
        self._describe(shown, found.title)
        self._counted(shown, words)

    def _find_text(self, shown: Shown, message: dict[str, Any]) -> None:
        query, matched = self.searches.matching(shown.document)

        def found(answer: "Answer") -> None:
            matched(answer.query_match)
            self._counted(shown, answer.words, message["isNarrowed"])

        self._main_text.find(shown.text, message, query, shown.document.real_title, found)

    def _describe(self, shown: Shown, title: str | None) -> None:
        if title is not None and not shown.has_moved:
            self._recorder.describe(shown.document, title, self.forms.pending)
        shown.is_described = True
        self._thumbnails.request()

    def _counted(self, shown: Shown, words: int, is_narrowed: bool = False) -> None:
        if not shown.measured and shown.pictured >= 0:
            shown.pictured = words
        if is_narrowed and not shown.is_narrowed:
            shown.is_narrowed, shown.measured, shown.words = True, False, 0
        if not shown.measured or words > shown.words:
            shown.measured, shown.words = True, max(words, shown.words)
            self._recorder.note(shown.document, Kind.WORDS, count=shown.words)
            if shown is self._shown and isValid(self):  # the tab may have closed meanwhile
                self._thumbnails.request()
                self._read_content()

    def _signed_in(self, host: str) -> None:
        """The page that shows it may have been described a moment before."""
        shown = self._shown
        page = shown.document.page if shown and shown.is_described else None
        if shown and page and page.host == host and self._recorder.may_keep(shown.document):
            self._recorder.page_content.take_back(page, shown.document.title)
            shown.pictured = -1
        self.became_confidential.emit(host)

    def _audible(self, audible: bool) -> None:
        """For sound from Web Audio or a shadow root, which the script cannot hear."""
        if self._shown and not self._shown.playing_frames:
            self._recorder.note(self._shown.document, Kind.MEDIA, playing=audible)

    def _read_content(self) -> None:
        document = self.document
        if (
            self._shown
            and document
            and document.page
            and self._recorder.may_keep(document)
            and self._recorder.page_content.wants_content(document.page)
        ):
            self._main_text.ask_for_content(self._shown.text)

    def _keep_content(self, shown: Shown, content: dict[str, Any]) -> None:
        page, writer = shown.document.page, self._recorder.page_content
        if page and shown.measured and not shown.has_moved and self._recorder.may_keep(shown.document):
            writer.content(page, content, self.forms.pending, shown.text.url)
