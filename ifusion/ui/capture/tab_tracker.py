"""Follows one tab, and tells the recorder what the person does in it."""

import json
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, QTimer, QUrl, Signal
from shiboken6 import isValid

from ifusion.recording.recorder import Document, Recorder
from ifusion.recording.search_trail import Arrival
from ifusion.recording.searches import Searches
from ifusion.signals.addresses import is_same_page, returns_from_sign_in, site_of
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
from ifusion.ui.capture.text_finder import TextFinder
from ifusion.ui.capture.thumbnails import Drawn, Painting, grab_thumbnail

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


@dataclass
class _Shown:
    """What the tab knows of a document, beyond what the recorder does."""

    document: Document
    url: str
    began: float = field(default_factory=time.monotonic)
    measured: bool = False
    words: int = 0
    text: TextSource = field(default_factory=TextSource)
    depth: float = 0.0
    depth_before: float = 0.0  # a reload starts the script's count again, while the view goes on
    has_moved: bool = False  # it was reloaded at another address, whose title and content are not its page's
    has_secret_field: bool = False
    has_secret_frame: bool = False
    pictured: int = -1  # the words that it had in its thumbnail
    playing_frames: dict[str, bool] = field(default_factory=dict)


class TabTracker(QObject):
    changed = Signal()  # the tab shows another document, or none
    became_confidential = Signal(str)  # a host

    def __init__(self, tab: Tab, bridge: Bridge, recorder: Recorder, finder: TextFinder, searches: Searches) -> None:
        super().__init__(tab)
        self._tab, self._page, self._recorder = tab, tab.web_page, recorder
        self._shown: _Shown | None = None
        self._by_id: dict[str, _Shown] = {}
        self._request: tuple[str, float] | None = None  # how the next document was asked for, and when
        self._pdf_words: PdfWords | None = None
        self._pdf_parts: list[QObject] = []
        self._signing_in = False
        self._redirected = False
        self._gestures = ScrollGestures(tab, recorder.rules.scroll_gap, lambda by: self.note(Kind.SCROLL, by=by))
        self._main_text = MainText(self._page, finder)
        self.forms = Forms(recorder.privacy)
        self.searches = TabSearches(self._page, searches)
        self._painting = Painting(tab, lambda: bool(recorder.privacy.typed), self._take_thumbnail)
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
        self._page.authenticationRequired.connect(self._challenged)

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
            self._request_thumbnail()
            self._content_timer.start()
        elif self._tab.progress == 100:
            self._missed_timer.start()

    def measure_now(self, then: Callable[[], object]) -> None:
        self._page.runJavaScript("globalThis.ifusion?.measureNow?.()", WORLD, lambda _: then())

    def read_content_now(self, then: Callable[[], object]) -> None:
        self._read_content()
        self._page.runJavaScript("0", WORLD, lambda _: then())

    def _navigating(self, url: QUrl, kind: NavigationType) -> None:
        if kind == NavigationType.NavigationTypeTyped:
            self._signing_in = False  # the person has gone elsewhere
        if kind != NavigationType.NavigationTypeRedirect or self._request is None:
            self._request = _BY_THE_PERSON.get(kind, "link"), self._recorder.clock()
        if kind != NavigationType.NavigationTypeRedirect:
            self.forms.submitting(address_of(url) if kind == NavigationType.NavigationTypeFormSubmitted else None)
        self._redirected = kind == NavigationType.NavigationTypeRedirect and (
            address_of(url).partition("#")[0] != address_of(self._page.url()).partition("#")[0]
        )
        self._signing_in |= returns_from_sign_in(address_of(url))
        self._gestures.forget()

    def _challenged(self) -> None:
        self._signing_in = True  # whatever page follows was opened with a password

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
        if kind in ("entered", "submitted"):
            self.searches.trail.typed(message)
            return self.forms.hear(message)
        shown = self._by_id.get(message["document"]) if message["document"] else self._shown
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
            if document.page and any(site_of(host) == site_of(document.page.host) for host in message["signOuts"]):
                self._sign_in(document.page.host)
            self._describe(shown, message["title"])
        elif kind == "text" and document.page and (message["isTop"] or shown is self._shown):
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
        elif kind == "password" and document.page:
            self._signing_in = True  # the site that comes next may be another, as with a shared sign-in page
            self._sign_in(document.page.host)
        return None

    def _open(self, message: dict[str, Any]) -> None:
        url, how, before = message["url"], message["how"], self._shown
        if self._page.url().scheme() == "view-source":  # the script is told the page's own address
            url = f"view-source:{url}"
        is_route = how in ("push", "traverse")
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
        elif before and is_route and is_same_page(url, before.url):  # only tracking parameters changed
            shown = before
            shown.depth_before = shown.depth
        else:
            source = before.document if before else self._opener_document()
            is_untouched = before and asked_how in ("link", "push") and self._gestures.pressed_at < before.began
            opener = self._tab.opener.findChild(TabTracker) if self._tab.opener and not before else None
            form = self.forms.leading_to(url, asked_how, bool(is_untouched), opener.forms if opener else None)
            self.forms.is_framed &= is_route
            document = self._recorder.open(url, asked_how, source if asked_how in ("link", "push") else None, form)
            if before and is_untouched and self._recorder.left_by_itself(before.document, asked_at):
                document.how, document.source = before.document.how, before.document.source
            arrival = Arrival(document, url, asked_how, form, self.searches.was_redirected, bool(is_untouched))
            self.searches.arrived(arrival, opener.searches if opener else None)
            shown = _Shown(document, url)
            if before and is_route:  # a payment frame outlives a route, and reports only once
                shown.has_secret_field = shown.has_secret_frame = before.has_secret_frame
            if before and is_route and any(before.playing_frames.values()):  # a player outlives a route
                shown.playing_frames = before.playing_frames
                self._recorder.note(document, Kind.MEDIA, playing=True)
        shown.text = TextSource()
        if shown is before:
            self.searches.trail.reloaded()
        self._shown = self._by_id[message["document"]] = shown
        if len(self._by_id) > _REMEMBERED:
            del self._by_id[next(iter(self._by_id))]
        if self._signing_in and shown.document.page:
            self._signing_in = False
            self._sign_in(shown.document.page.host)
        self._gestures.forget()
        self.changed.emit()

    def _watch_pdf(self, shown: _Shown, is_whole_page: bool) -> None:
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

    def _measured_pdf(self, shown: _Shown, words: int, found: "PdfText") -> None:
        query, matched = self.searches.matching(shown.document)
        matched(query_match(query, found.title, found.text) if query else None)
        self._describe(shown, found.title)
        self._counted(shown, words)

    def _find_text(self, shown: _Shown, message: dict[str, Any]) -> None:
        query, matched = self.searches.matching(shown.document)

        def found(answer: "Answer") -> None:
            matched(answer.query_match)
            self._counted(shown, answer.words)

        self._main_text.find(shown.text, message, query, shown.document.real_title, found)

    def _describe(self, shown: _Shown, title: str | None) -> None:
        if title is not None and not shown.has_moved:
            self._recorder.describe(shown.document, title, self.forms.pending)

    def _counted(self, shown: _Shown, words: int) -> None:
        if not shown.measured or words > shown.words:
            shown.measured, shown.words = True, max(words, shown.words)
            self._recorder.note(shown.document, Kind.WORDS, count=shown.words)
            if shown is self._shown and isValid(self):  # the tab may have closed meanwhile
                self._request_thumbnail()
                self._read_content()

    def _sign_in(self, host: str) -> None:
        if self._recorder.page_content.signed_in(host):
            self.became_confidential.emit(host)

    def _audible(self, audible: bool) -> None:
        """For sound from Web Audio or a shadow root, which the script cannot hear."""
        if self._shown and not self._shown.playing_frames:
            self._recorder.note(self._shown.document, Kind.MEDIA, playing=audible)

    def _wants_thumbnail(self) -> bool:
        """Once, and again if most of the text came later."""
        shown, recorder = self._shown, self._recorder
        if not (shown and shown.document.page and shown.document is recorder.front and recorder.is_reading):
            return False
        if shown.document.how == "traverse":  # it comes back scrolled, and its picture from before is the better one
            return False
        if shown.has_secret_field or shown.has_moved or self.forms.is_framed or not shown.measured:
            return False
        is_due = shown.pictured < 0 or (shown.pictured < 100 and shown.words > 2 * shown.pictured + 20)
        return is_due and recorder.page_content.wants_thumbnail(shown.document.page)

    def _request_thumbnail(self) -> None:
        if self._wants_thumbnail():
            self._painting.wait()

    def _take_thumbnail(self, drawn: Drawn) -> None:
        shown, privacy = self._by_id.get(drawn.document), self._recorder.privacy
        if not (shown and shown is self._shown and shown.document.page and self._wants_thumbnail()):
            return
        shown.pictured = shown.words
        near = shown.document.page.near | privacy.private(self.forms.pending)
        if all(is_search and privacy.keep_searches for is_search in drawn.fields) and not privacy.typed.is_in(
            drawn.text, near
        ):
            self._recorder.page_content.thumbnail(shown.document.page, grab_thumbnail(self._tab))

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

    def _keep_content(self, shown: _Shown, content: dict[str, Any]) -> None:
        page, writer = shown.document.page, self._recorder.page_content
        if page and shown.measured and not shown.has_moved and self._recorder.may_keep(shown.document):
            writer.content(page, content, self.forms.pending, shown.text.url)
