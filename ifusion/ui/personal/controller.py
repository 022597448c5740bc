"""Personal browsing: the camera question, the browser, rating, and the preferences that follow.

Screens and analysis are imported when first shown, to keep them out of the time to the first page.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWebEngineCore import qWebEngineChromiumSecurityPatchVersion

from ifusion.diagnostics.engine_age import engine_notice
from ifusion.errors import IFusionError
from ifusion.gaze.source import CameraChoice
from ifusion.i18n import tr
from ifusion.recording import rating_backlog
from ifusion.recording.forgetting import finish_forgetting
from ifusion.recording.privacy import PrivacyFilter
from ifusion.recording.rating_queue import RatingQueue, RatingRequest, unanswered
from ifusion.recording.recorder import Recorder, new_session, own_user
from ifusion.signals.recording import Session
from ifusion.store.store import Store
from ifusion.ui.browser.options import BrowserOptions
from ifusion.ui.browser.placeholder_pages import PlaceholderPage
from ifusion.ui.capture.recorded_browser import RecordedBrowser, provenance
from ifusion.ui.pending_writes import RETRY_MS, wait_until_saved
from ifusion.ui.personal.site_menu import SiteMenu
from ifusion.ui.shell import Shell
from ifusion.ui.widgets import MessageScreen

if TYPE_CHECKING:
    from ifusion.gaze.camera import Camera
    from ifusion.ui.personal.rating_prompts import RatingPrompts
    from ifusion.ui.preferences.worker import PreferencesWorker


@dataclass(frozen=True)
class PersonalOptions:
    camera: CameraChoice | None = None  # None asks the person, once
    options: BrowserOptions = field(default_factory=BrowserOptions)
    is_demo: bool = False
    scripted: bool = False


class PersonalBrowsing(QObject):
    def __init__(self, shell: Shell, store: Store, setup: PersonalOptions, leave: Callable[[], object]) -> None:
        """`leave` shows whatever lies behind this, which is usually the start screen."""
        super().__init__(shell)
        self.store = store
        self._shell, self._setup, self._leave = shell, setup, leave
        try:
            stored = store.settings.camera
            finish_forgetting(store)
            rating_backlog.recover(store)
        except IFusionError:
            store.close()  # nobody else will, and a repair needs its lock
            raise
        self._choice = setup.camera or (CameraChoice.from_stored(stored) if stored else None)
        retry = QTimer(self, interval=RETRY_MS)
        retry.timeout.connect(store.retry)
        retry.start()
        self._saved_tabs: list[str] = []
        self._sessions: list[str] = []  # since the last rating
        self.recorded: RecordedBrowser | None = None
        self._prompts: RatingPrompts | None = None
        self._private: list[Shell] = []

    @cached_property
    def preferences_worker(self) -> "PreferencesWorker":
        from ifusion.ui.preferences.worker import PreferencesWorker

        return PreferencesWorker(self._shell, self.store)

    def browse(self, url: str | None = None) -> None:
        if self._choice is None:
            return self._check_camera(lambda: self.browse(url))
        offer = "" if url or self.recorded else self.import_offer()
        recorded = self.recorded or self._open_browser()
        if offer:
            actions = (tr("importing.accept"), self.show_import), (tr("importing.decline"), self.decline_import)
            recorded.browser.notify(offer, *actions)
        if url:
            recorded.browser.go(url, in_new_tab=True)
        elif not recorded.browser.tabs:
            recorded.browser.open_tab(self._setup.options.start_url)
        return recorded.present()

    def import_offer(self) -> str:
        from ifusion.ui.importing.offer import import_offer

        return "" if self._setup.is_demo else import_offer(self.store)

    def decline_import(self) -> None:
        self.store.state.import_declined = True

    def show_import(self) -> None:
        from ifusion.ui.importing.controller import ImportController

        if self.recorded:
            self.recorded.recorder.flush()  # the import reads the excluded and signed-in sites from the store
        ImportController(self._shell, self.store, self._go_back, self.show_preferences)

    def waiting_sessions(self) -> list[str]:
        return rating_backlog.awaiting_rating(self.store) or self.store.sessions.latest_ended()

    def still_to_rate(self, sessions: list[str]) -> int:
        from ifusion.preferences.session_pages import still_to_rate

        return still_to_rate(self.store, sessions)

    def rate_sessions(self, sessions: list[str], more_from: list[str] | None = None) -> None:
        """Ask about some ten pages of each, then offer the other pages of these sessions, or of `more_from`."""
        from ifusion.preferences.session_pages import first_round

        def finished() -> None:
            rating_backlog.stop_awaiting(self.store, sessions)
            self._offer_more(more_from or sessions)

        requests = first_round(self.store, sessions)
        if not requests:
            title, text = tr("personal.nothing_to_rate"), tr("personal.nothing_to_rate_text")
            return self._shell.present(MessageScreen(title, text, (tr("personal.back_to_browsing"), self._go_back)))
        rating_backlog.await_rating(self.store, sessions)
        return self._rate(requests, finished)

    def _offer_more(self, sessions: list[str]) -> None:
        from ifusion.preferences.session_pages import choose_pages_to_rate

        rest = unanswered(self.store, rating_backlog.requests_of(self.store, sessions))
        if not rest:
            return self.show_preferences()
        more = choose_pages_to_rate(self.store, rest)
        screen = MessageScreen(
            tr("personal.round_done"),
            tr("personal.more_pages", count=len(rest)),
            (tr("personal.see_preferences"), self.show_preferences),
            (tr("personal.rate_more", count=len(more)), lambda: self._rate(more, lambda: self._offer_more(sessions))),
        )
        return self._shell.present(screen)

    def show_preferences(self) -> None:
        from ifusion.ui.preferences.controller import show_preferences

        if self.recorded:
            self.recorded.settle()
            self.recorded.recorder.flush()
        back = self._leave if self._setup.is_demo else self._go_back
        show_preferences(self._shell, self.store, self.preferences_worker, back, self.browse, self.close_browser)

    def close_browser(self) -> None:
        for window in list(self._private):
            window.close()
        if self._prompts:
            self._prompts.close()
        recorded, self.recorded, self._prompts = self.recorded, None, None
        if recorded:
            recorded.close()
            recorded.recorder.page_content.save_tabs([])
            recorded.recorder.end()
            recorded.recorder.close()
        else:
            wait_until_saved(self._shell, self.store)

    def _open_browser(self) -> RecordedBrowser:
        finish_forgetting(self.store)
        recorder = Recorder(self.store, PrivacyFilter(keeps_content=True), self._new_session(), renew=self._new_session)
        self.recorded = recorded = RecordedBrowser(
            self._shell, self.store, recorder, self._camera(), self._setup.options, pause_lasts=True
        )
        browser = recorded.browser
        browser.end_requested.connect(self._end_session)
        browser.private_requested.connect(self._open_private_window)
        if not self._setup.is_demo:
            SiteMenu(recorded)
            browser.add_menu_action(lambda: tr("personal.preferences"), self.show_preferences, "Ctrl+Shift+M")
            browser.add_menu_action(lambda: tr("importing.menu"), self.show_import)
            browser.new_tab_opened.connect(lambda page: QTimer.singleShot(0, page, lambda: self._add_digest(page)))
            browser.tab_closed.connect(self._natural_break)
            browser.pause_toggled.connect(lambda paused: None if paused else self._natural_break())
            for signal in (recorded.moved, recorded.tabs_changed):
                signal.connect(self._save_tabs)
            self._offer_what_was_left(recorded)
        browser.add_menu_action(lambda: tr("personal.camera"), lambda: self._check_camera(self.browse))
        browser.add_menu_action(lambda: tr("personal.start_screen"), self._leave)
        return recorded

    def _add_digest(self, page: PlaceholderPage) -> None:
        from ifusion.ui.preferences.new_tab import reading_digest

        if self.recorded and (digest := reading_digest(self.store, self.recorded.browser.go, self.show_preferences)):
            page.column.addWidget(digest)

    def _new_session(self) -> Session:
        assert self._choice
        session = new_session(own_user(self.store), provenance(self._shell, self._choice), self._setup.scripted)
        self._sessions.append(session.id)
        return session

    def _camera(self) -> "Camera | None":
        if not (self._choice and self._choice.source):
            return None
        from ifusion.gaze.camera import Camera

        return Camera(self._choice.source, self._choice.calibration)

    def _check_camera(self, then: Callable[[], object]) -> None:
        from ifusion.ui.camera.check import CameraCheckScreen

        def chosen(choice: CameraChoice) -> None:
            self._choice = choice
            if self._setup.camera is None:
                self.store.settings.camera = choice.stored()
            if self.recorded:
                self.recorded.recorder.end()  # a session's provenance names one camera
                self.recorded.use_camera(self._camera())
            then()

        if self.recorded:
            self.recorded.use_camera(None)
        screen = CameraCheckScreen(self._choice.source if self._choice else None)
        screen.done.connect(chosen)
        self._shell.present(screen)

    def _offer_what_was_left(self, recorded: RecordedBrowser) -> None:
        browser, waiting = recorded.browser, rating_backlog.awaiting_rating(self.store)
        tabs = self._saved_tabs = list(self.store.state.tabs)  # quitting empties the list
        if tabs:
            browser.notify(
                tr("personal.tabs_left", count=len(tabs)),
                (
                    tr("personal.restore_tabs"),
                    lambda: [browser.open_tab(url, background=url != tabs[0]) for url in tabs],
                ),
            )
        if waiting and (count := self.still_to_rate(waiting)):
            browser.notify(
                tr("personal.unrated", count=count),
                (tr("personal.rate_now"), lambda: self.rate_sessions(waiting)),
                (tr("personal.no_thanks"), lambda: rating_backlog.stop_awaiting(self.store, waiting)),
            )
        if notice := engine_notice(str(qWebEngineChromiumSecurityPatchVersion())):
            browser.notify(notice)

    def _save_tabs(self) -> None:
        if not self.recorded:
            return
        recorder = self.recorded.recorder
        documents = filter(None, map(self.recorded.document_of, self.recorded.browser.tabs))
        pages = [each.page for each in documents if each.page and (each.buffer or not each.withheld)]
        # A local file has no host, and is kept without the folders that would lead back to it.
        tabs = [page.url for page in pages if page.host and not recorder.privacy.is_excluded(page.host)]
        if tabs and tabs != self._saved_tabs:
            self._saved_tabs = tabs
            recorder.page_content.save_tabs(tabs)

    def _end_session(self) -> None:
        from ifusion.preferences.session_pages import sessions_to_ask_about

        assert self.recorded
        self.recorded.settle()
        self.recorded.recorder.end()
        self.recorded.wait_until_saved()  # the pages to rate are read from the store
        sessions, self._sessions = self._sessions, []
        if rating_backlog.requests_of(self.store, sessions):
            self.rate_sessions(sessions_to_ask_about(self.store, sessions), more_from=sessions)
        else:
            self.rate_sessions(self.waiting_sessions())

    def _rate(self, requests: list[RatingRequest], then: Callable[[], object]) -> None:
        from ifusion.ui.rating import RatingScreen

        screen = RatingScreen(RatingQueue(self.store, requests))
        screen.rated.connect(lambda: self._prompting().rated())
        screen.finished.connect(then)
        screen.postponed.connect(self._go_back)
        self._shell.present(screen)
        QTimer.singleShot(100, screen, lambda: self._prompting().rated())  # the model is then ready at the end

    def _go_back(self) -> None:
        (self.browse if self.recorded else self._leave)()

    def _prompting(self) -> "RatingPrompts":
        from ifusion.ui.personal.rating_prompts import RatingPrompts

        def notify(text: str, *actions: tuple[str, Callable[[], object]]) -> object:
            return self.recorded and self.recorded.browser.notify(text, *actions)

        self._prompts = self._prompts or RatingPrompts(
            self.store, self.preferences_worker, notify, lambda requests: self._rate(requests, self._go_back)
        )
        return self._prompts

    def _natural_break(self) -> None:
        QTimer.singleShot(0, self, lambda: self._prompting().natural_break() if self.recorded else None)

    def _open_private_window(self) -> None:
        from ifusion.ui.personal.private_window import open_private_window

        window = open_private_window(self.store)
        self._private.append(window)
        window.closing.connect(lambda: self._private.remove(window))
