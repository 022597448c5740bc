"""A browser joined to a recorder and a camera. Personal browsing, the demo and studies all use this."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QEventLoop, QObject, QTimer, Signal
from PySide6.QtWebEngineCore import qWebEngineChromiumVersion
from PySide6.QtWidgets import QWidget

from ifusion.gaze.source import CameraChoice
from ifusion.i18n import tr
from ifusion.recording.bookmarks import StoredLibrary
from ifusion.recording.document import Document
from ifusion.recording.recorder import Recorder, software
from ifusion.recording.searches import Searches
from ifusion.signals.addresses import site_of
from ifusion.signals.events import Kind
from ifusion.store.store import Store
from ifusion.ui.browser.browser import Browser
from ifusion.ui.browser.indicator import State
from ifusion.ui.browser.notices import Notice
from ifusion.ui.browser.options import BrowserOptions
from ifusion.ui.browser.profile import close_profile, delete_now, open_profile
from ifusion.ui.browser.tab import Tab
from ifusion.ui.capture.bridge import Bridge
from ifusion.ui.capture.focus import FocusTracker
from ifusion.ui.capture.sign_in import SiteSigns
from ifusion.ui.capture.tab_tracker import TabTracker
from ifusion.ui.capture.text_finder import TextFinder
from ifusion.ui.pending_writes import wait_until_saved
from ifusion.ui.shell import Shell

if TYPE_CHECKING:
    from ifusion.gaze.camera import Camera

_CAMERA_FAULTS = ("dark", "busy", "denied", "not_found", "unplugged", "frozen")  # those with a message of their own
_TICK_MS = 500
_CAMERA_TICK_MS = 200
_LAST_MEASURE_MS = 400
_LAST_TEXT_MS = 3000


class RecordedBrowser(QObject):
    moved = Signal()  # another page is in front, or recording has started or stopped
    tabs_changed = Signal()  # one has closed, or shows another page

    def __init__(
        self,
        shell: Shell,
        store: Store,
        recorder: Recorder,
        camera: "Camera | None",
        options: BrowserOptions,
        pause_lasts: bool = False,
    ) -> None:
        """A pause holds over a restart: in this session or, with `pause_lasts`, in later ones too."""
        super().__init__(shell)
        self._store, self._pause_lasts = store, pause_lasts
        recorder.pause(store.state.paused in (True, recorder.session.id))
        self._shell, self.recorder, self._camera = shell, recorder, camera
        self._profile = open_profile(store.folder.profile)
        self._bridge = Bridge(self._profile, options.areas)
        self._searches = Searches(store, recorder)
        self._finder = TextFinder(self)
        self._signs = SiteSigns(self._profile)
        self._trackers: dict[Tab, TabTracker] = {}
        self._being_read: Document | None = None
        self._failure: Notice | None = None
        library = StoredLibrary(store, recorder.privacy, self._article_at)
        self.browser = browser = Browser(self._profile, options, library)
        shell.addWidget(browser)
        self._focus = FocusTracker(browser, recorder)
        self._focus.changed.connect(self.refresh)
        browser.tab_added.connect(self._track)
        browser.tab_closed.connect(lambda tab: self._trackers.pop(tab, None))
        browser.tab_closed.connect(self.tabs_changed)
        browser.current_changed.connect(self.refresh)
        browser.pause_toggled.connect(self._pause)
        for signal, kind in (
            (browser.printed, Kind.PRINT),
            (browser.saved, Kind.SAVE),
            (browser.bookmarked, Kind.BOOKMARK),
            (browser.found, Kind.FIND),
        ):
            signal.connect(lambda tab, kind=kind: self._note(tab, kind))
        self._timer = QTimer(self, interval=_CAMERA_TICK_MS if camera else _TICK_MS)
        self._timer.timeout.connect(self._tick)
        self._timer.start()
        self._show_state()

    def present(self) -> None:
        self._shell.present(self.browser, keep=True)

    def document_of(self, tab: Tab | None) -> Document | None:
        return self._trackers[tab].document if tab in self._trackers else None

    def use_camera(self, camera: "Camera | None") -> None:
        if self._camera:
            self._camera.close()
        self._camera = camera
        self._timer.setInterval(_CAMERA_TICK_MS if camera else _TICK_MS)
        self.refresh()

    def settle(self) -> None:
        """Have the page in front report what it has not yet, before its session ends."""
        tab = self.browser.current_tab
        tracker = self._trackers.get(tab) if tab and self.recorder.is_reading else None
        if tracker:
            _wait(_LAST_MEASURE_MS, tracker.measure_now)
        if self._finder.is_busy:
            _wait(_LAST_TEXT_MS, self._finder.finished.connect)
        if tracker and tab in self._trackers:
            _wait(_LAST_MEASURE_MS, tracker.read_content_now)

    def close(self) -> None:
        """Afterwards the profile's folder can be deleted, or opened again."""
        self.settle()
        self._timer.stop()
        self._trackers.clear()
        self.use_camera(None)
        self.browser.shut_down()
        self._shell.removeWidget(self.browser)
        delete_now(self.browser)
        self._finder.close()
        close_profile(self._profile)
        self.wait_until_saved()
        self.deleteLater()

    def refresh(self) -> None:
        """Bring the recorder, the camera and the indicator into line with what is in front."""
        recorder, tab = self.recorder, self.browser.current_tab
        self._take_samples()
        recorder.show(self.document_of(tab))
        reading = recorder.front if recorder.is_reading else None
        if self._camera:
            is_off = recorder.privacy.paused or not self.browser.isVisibleTo(self._shell)
            self._camera.want("sampling" if reading else "off" if is_off else "standby")
        if reading is not self._being_read:
            self._being_read = reading
            if reading and tab:
                self._trackers[tab].catch_up()
                if self._camera:
                    self._camera.view_started()
            self.moved.emit()
        self._show_state()

    def wait_until_saved(self) -> None:
        wait_until_saved(self._shell, self._store, self._flush)

    def _flush(self) -> str:
        self.recorder.flush()
        return self.recorder.failure

    def _track(self, tab: Tab) -> None:
        tracker = self._trackers[tab] = TabTracker(
            tab, self._bridge, self.recorder, self._finder, self._searches, self._signs
        )
        tracker.changed.connect(self.refresh)
        tracker.changed.connect(self.tabs_changed)
        tracker.changed.connect(lambda: self._show_star(tab))
        tracker.became_confidential.connect(self.tabs_changed)
        tracker.became_confidential.connect(lambda host: self._offer_keeping(tab, host))

    def _article_at(self, url: str) -> str | None:
        articles = (tracker.article for tab, tracker in self._trackers.items() if tab.address == url)
        return next(filter(None, articles), None)

    def _show_star(self, tab: Tab) -> None:
        """Which article a fragment names is known only after the address has changed."""
        if tab is self.browser.current_tab and "#" in tab.address:
            self.browser.toolbar.show_star(self.browser.library.is_bookmarked(tab.address))

    def _note(self, tab: Tab, kind: Kind) -> None:
        if tab in self._trackers:
            self._trackers[tab].note(kind)

    def _pause(self, on: bool) -> None:
        self.recorder.pause(on)
        self._store.state.paused = on and (self._pause_lasts or self.recorder.session.id)
        self.refresh()

    def _tick(self) -> None:
        self.recorder.tick()
        self._store.retry()
        self.refresh()

    def _take_samples(self) -> None:
        for sample in self._camera.poll() if self._camera else ():
            self.recorder.sample(sample)

    def _show_state(self) -> None:
        recorder, indicator = self.recorder, self.browser.indicator
        front, failure = recorder.front, recorder.failure or self._store.failure
        state: State = "recording"
        if recorder.privacy.paused:
            state = "paused"
        elif failure:
            state = "failing"
        elif front and self.browser.options.navigation and not (front.page and recorder.privacy.is_open_to(front.page)):
            state = "unrecorded"
        elif front and front.page and recorder.privacy.is_confidential(front.page.host):
            state = "confidential"
        indicator.set_state(state)
        if not self._camera or state == "paused":
            indicator.set_camera("", True)
        else:
            status = self._camera.status
            is_well = status in ("", "starting")
            indicator.set_camera(
                tr(f"browser.camera_{'on' if is_well else status if status in _CAMERA_FAULTS else 'missing'}"),
                is_well,
            )
        if failure and not self._failure:
            self._failure = self.browser.notify(tr("browser.disk_full", cause=failure))
        elif self._failure and not failure:
            self._failure.dismiss()
            self._failure = None

    def _offer_keeping(self, tab: Tab, host: str) -> None:
        keep = tr("browser.keep_titles"), lambda: self.keep_titles(host, True)
        self.browser.notices.add(tr("browser.signed_in", site=site_of(host)), keep, tab=tab, topic="signed-in")

    def keep_titles(self, host: str, on: bool) -> None:
        self.recorder.page_content.allow(host, on)
        if self.browser.current_tab in self._trackers:
            self._trackers[self.browser.current_tab].catch_up()


def _wait(most_ms: int, begin: Callable[[Callable[[], None]], object]) -> None:
    """`begin` is given what to call once the wait is over."""
    loop = QEventLoop()
    QTimer.singleShot(most_ms, loop, loop.quit)
    begin(loop.quit)
    loop.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)


def provenance(window: QWidget, choice: CameraChoice) -> dict[str, str]:
    screen, source = window.screen(), choice.source
    facts = {
        **software(),
        "EngineVersion": str(qWebEngineChromiumVersion()),
        "Screen": f"{screen.size().width()}x{screen.size().height()}@{screen.devicePixelRatio():g}",
        "Camera": "none",
    }
    if source:  # a video's path would name the person's folders
        facts["Camera"] = "video file" if source.index is None else f"camera {source.index}"
        facts["CalibrationQuality"] = choice.quality
    return facts
