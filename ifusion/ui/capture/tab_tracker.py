"""Follows one tab, and tells the recorder what the person does in it."""

import json
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, QTimer, Signal
from shiboken6 import isValid

from ifusion.recording.document import Document
from ifusion.recording.recorder import Recorder
from ifusion.recording.searches import Searches
from ifusion.signals.addresses import host_of
from ifusion.signals.declarations import EVENT_TYPES
from ifusion.signals.events import Kind
from ifusion.signals.query_match import query_match
from ifusion.ui.browser.tab import Tab
from ifusion.ui.capture.bridge import WORLD, Bridge
from ifusion.ui.capture.forms import Forms
from ifusion.ui.capture.main_text import MainText
from ifusion.ui.capture.pdf import PdfMotion, PdfWords
from ifusion.ui.capture.scroll_gestures import ScrollGestures
from ifusion.ui.capture.searching import REPORTS, TabSearches
from ifusion.ui.capture.shown import Shown
from ifusion.ui.capture.sign_in import SignIns, SiteSigns
from ifusion.ui.capture.text_finder import TextFinder
from ifusion.ui.capture.thumbnails import Thumbnails
from ifusion.ui.capture.views import ROUTES, TabViews

if TYPE_CHECKING:
    from ifusion.recording.pdf_text import PdfText
    from ifusion.recording.text_worker import Answer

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
        self._pdf_words: PdfWords | None = None
        self._pdf_parts: list[QObject] = []
        self._gestures = ScrollGestures(tab, recorder.rules.scroll_gap, lambda by: self.note(Kind.SCROLL, by=by))
        self._main_text = MainText(self._page, finder)
        self._forms = Forms(recorder.privacy)
        self._searches = TabSearches(self._page, searches)
        self._views = TabViews(self._page, recorder, self._forms, self._searches, self._gestures)
        self._thumbnails = Thumbnails(tab, recorder, self._forms, lambda: self._shown)
        self._sign_ins = SignIns(self._page, signs, recorder.page_content)
        self._sign_ins.became_confidential.connect(self._signed_in)
        self._content_timer = QTimer(self, singleShot=True, interval=_CONTENT_MS)
        self._content_timer.timeout.connect(self._read_content)
        # A PDF, and a sandboxed document with its dead timers, cannot measure themselves.
        self._missed_timer = QTimer(self, singleShot=True, interval=_MISSED_MS)
        self._missed_timer.timeout.connect(self._measure_if_missed)
        bridge.listen(self._page, self._hear)
        tab.placeholder_changed.connect(self.changed)
        tab.searched.connect(self._forms.searched)
        self._page.answered.connect(self._forms.answered)
        self._page.loadFinished.connect(lambda: self._missed_timer.start())
        self._page.recentlyAudibleChanged.connect(self._audible)

    @property
    def _shown(self) -> Shown | None:
        return self._views.shown

    @property
    def document(self) -> Document | None:
        return self._shown.document if self._shown and not self._tab.shows_placeholder else None

    @property
    def article(self) -> str | None:
        """The address of the wiki's article that is shown."""
        return self._shown.url if self._shown and self._shown.is_titled and self.document else None

    def note(self, kind: Kind, **details: Any) -> None:
        if self.document:
            self._recorder.note(self.document, kind, **details)

    def catch_up(self) -> None:
        """Take what was passed over while the tab was hidden, paused or confidential."""
        shown = self._shown
        if shown and shown.missed_depth:
            shown.missed_depth, shown.depth_before = False, shown.depth
            self._main_text.restart_depth()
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
        shown = self._views.about(message)
        if shown and shown.document.page:
            self._sign_ins.hear(message, message.get("frameHost") or shown.document.page.host)
        if kind in ("entered", "submitted"):
            self._searches.trail.typed(message)
            return self._forms.hear(message)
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
            self._note_depth(shown, message)
        elif kind == "media":
            shown.playing_frames[message["frame"]] = message["playing"]
            recorder.note(document, Kind.MEDIA, playing=any(shown.playing_frames.values()))
        elif kind == "look":
            self._describe(shown, message["title"])
        elif kind in ("address", "canonical") and self._views.identify(shown, message):
            shown.pictured = -1
            self._content_timer.start()
            self.changed.emit()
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
            self._searches.trail.hear(document, message)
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
        self._pdf_words = None
        while self._pdf_parts and message["how"] not in ROUTES:
            self._pdf_parts.pop().deleteLater()
        opener = self._tab.opener.findChild(TabTracker) if self._tab.opener and not self._shown else None
        page = self._views.open(message, opener._views if opener else None).document.page
        self._sign_ins.opened(page.host if page else "")
        self.changed.emit()

    def _note_depth(self, shown: Shown, message: dict[str, Any]) -> None:
        page = shown.document.page
        shown.missed_depth |= not (page and self._recorder.privacy.is_open_to(page))
        if not shown.missed_depth:
            shown.depth = max(message["share"] or 0.0, shown.depth_before)
            self._recorder.note(shown.document, Kind.DEPTH, share=shown.depth or message["share"])
            if message["further"] and not self._content_timer.isActive():
                self._content_timer.start()

    def _watch_pdf(self, shown: Shown, is_whole_page: bool) -> None:
        if not self._pdf_parts:
            self._pdf_parts.append(
                PdfMotion(self._tab, self._gestures, lambda: self.note(Kind.CLICK) if is_whole_page else None)
            )
        if is_whole_page:
            shown.measured = False
            self._pdf_words = PdfWords(self._tab, lambda words, found: self._measured_pdf(shown, words, found))
            self._pdf_parts.append(self._pdf_words)

    def _measured_pdf(self, shown: Shown, words: int, found: "PdfText") -> None:
        query, matched = self._searches.matching(shown.document)
        matched(query_match(query, found.title, found.text) if query else None)
        self._describe(shown, found.title)
        self._counted(shown, words)

    def _find_text(self, shown: Shown, message: dict[str, Any]) -> None:
        if not message["isTop"] and self._recorder.privacy.is_excluded(host_of(message["url"])):
            shown.text.take_outline(message)
            return
        query, matched = self._searches.matching(shown.document)

        def found(answer: "Answer") -> None:
            matched(answer.query_match)
            self._counted(shown, answer.words, message["isNarrowed"])

        self._main_text.find(shown.text, message, query, shown.document.real_title, found)

    def _describe(self, shown: Shown, title: str | None) -> None:
        if title is not None and not shown.has_moved:
            self._recorder.describe(shown.document, title, self._forms.pending)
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
            writer.content(page, content, self._forms.pending, shown.text.url)
