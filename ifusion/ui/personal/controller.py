"""Personal browsing: the camera question, the browser, rating, and the preferences that follow.

Screens and analysis are imported when first shown, to keep them out of the time to the first page.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial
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
from ifusion.recording.recorder import Recorder, new_session, own_user
from ifusion.signals.recording import Session
from ifusion.store.store import Store
from ifusion.ui.browser.browser import Browser
from ifusion.ui.browser.options import BrowserOptions
from ifusion.ui.browser.placeholder_pages import PlaceholderPage
from ifusion.ui.capture.recorded_browser import RecordedBrowser, provenance
from ifusion.ui.pending_writes import RETRY_MS, wait_until_saved
from ifusion.ui.personal.own_browser import equip, own_options
from ifusion.ui.personal.rating_rounds import RatingRounds
from ifusion.ui.personal.saved_tabs import SavedTabs
from ifusion.ui.personal.site_menu import SiteMenu
from ifusion.ui.personal.site_zoom import SiteZoom
from ifusion.ui.shell import Shell
from ifusion.ui.widgets import Action

if TYPE_CHECKING:
    from ifusion.gaze.camera import Camera
    from ifusion.ui.preferences.worker import PreferencesWorker
    from ifusion.ui.settings.screen import SettingsScreen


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
        self._tabs: SavedTabs | None = None
        self._resumes = False  # the browser was closed for forgetting, and Back leads to it all the same
        self._sessions: list[str] = []  # since the last rating
        self.recorded: RecordedBrowser | None = None
        self.rating = RatingRounds(
            shell, store, lambda: self.preferences_worker, self._notify, self._go_back, self.show_preferences
        )
        self._private: list[Shell] = []

    @cached_property
    def preferences_worker(self) -> "PreferencesWorker":
        from ifusion.ui.preferences.worker import PreferencesWorker

        return PreferencesWorker(self._shell, self.store)

    def browse(self, url: str | None = None, alone: bool = False) -> None:
        """With `alone`, the tabs of the last run stay saved, and are not opened beside this address."""
        if self._choice is None:
            return self._check_camera(lambda: self.browse(url, alone))
        offer = "" if url or self.recorded else self.import_offer()
        recorded = self.recorded or self._open_browser()
        browser = recorded.browser
        if offer:
            browser.notify(
                offer, (tr("importing.accept"), self.show_import), (tr("importing.decline"), self.decline_import)
            )
        browser.refresh()
        if self._tabs and not browser.tabs and not url:
            self._tabs.reopen()
        elif self._tabs and not browser.tabs and not alone:
            self._tabs.reopen_behind()
        if url:
            browser.go(url, in_new_tab=True)
        elif not browser.tabs:
            browser.open_tab(browser.options.start_url)
        return recorded.present()

    def import_offer(self) -> str:
        from ifusion.ui.importing.offer import import_offer

        return "" if self._setup.is_demo else import_offer(self.store)

    def decline_import(self) -> None:
        self.store.state.import_declined = True

    def show_import(self, back: Callable[[], object] | None = None) -> None:
        from ifusion.ui.importing.controller import ImportController

        if self.recorded:
            self.recorded.recorder.flush()  # the import reads the excluded and signed-in sites from the store
        ImportController(self._shell, self.store, back or self._go_back, self.show_preferences)

    def show_preferences(self) -> None:
        from ifusion.ui.preferences.controller import show_preferences

        self._catch_up()
        back = self._leave if self._setup.is_demo else self._go_back
        show_preferences(self._shell, self.store, self.preferences_worker, back, self.browse, self._close_to_forget)

    def show_history(self) -> None:
        from ifusion.ui.library.history import HistoryScreen
        from ifusion.ui.preferences.forgetting import Forgetting

        self._catch_up()
        forgetting = Forgetting(self.store, self.preferences_worker, self._close_to_forget)
        self._shell.present(HistoryScreen(self.store, forgetting, self.browse, self._go_back))

    def show_bookmarks(self) -> None:
        from ifusion.ui.library.bookmarks import BookmarksScreen

        self._shell.present(BookmarksScreen(self.store, self.browse, self._go_back))

    def show_settings(self, back: Callable[[], object]) -> "SettingsScreen":
        from ifusion.recording.site_choices import site_choices
        from ifusion.ui.settings.screen import SettingsActions, SettingsScreen

        def again() -> SettingsScreen:
            return self.show_settings(back)

        self._catch_up()
        actions = SettingsActions(
            back=back,
            browsing_changed=self._follow_settings,
            language_changed=lambda: again().language.setFocus(),
            check_camera=lambda: self._check_camera(lambda: again().camera.setFocus()),
            show_import=lambda: self.show_import(again),
            site_choices=lambda: site_choices(self.store, self.recorded.recorder if self.recorded else None),
        )
        self._shell.present(screen := SettingsScreen(self.store, self._choice, actions))
        return screen

    def _follow_settings(self) -> None:
        for window in (self._shell, *self._private):
            if browser := window.findChild(Browser):
                browser.use_options(own_options(browser.options, self.store))
        if self._tabs:
            self._tabs.save()
        elif not self.store.settings.reopen_tabs:
            self.store.state.tabs = []

    def _catch_up(self) -> None:
        """Before a screen that reads the store."""
        if self.recorded:
            self.recorded.settle()
            self.recorded.recorder.flush()

    def _close_to_forget(self) -> None:
        resumes = self._resumes or bool(self.recorded)
        self.close_browser()
        self._resumes = resumes

    def close_browser(self) -> None:
        for window in list(self._private):
            window.close()
        self.rating.stop_prompting()
        if self._tabs:
            self._tabs.close()
        recorded, self.recorded, self._tabs, self._resumes = self.recorded, None, None, False
        if recorded:
            recorded.close()
            recorded.recorder.end()
            recorded.recorder.close()
        else:
            wait_until_saved(self._shell, self.store)

    def _open_browser(self) -> RecordedBrowser:
        finish_forgetting(self.store)
        recorder = Recorder(self.store, PrivacyFilter(keeps_content=True), self._new_session(), renew=self._new_session)
        options = self._setup.options if self._setup.is_demo else own_options(self._setup.options, self.store)
        self.recorded = recorded = RecordedBrowser(
            self._shell, self.store, recorder, self._camera(), options, pause_lasts=True
        )
        browser = recorded.browser
        browser.end_requested.connect(self._end_session)
        browser.private_requested.connect(self._open_private_window)
        if not self._setup.is_demo:
            self._make_own(recorded)
        browser.add_menu_action(lambda: tr("personal.camera"), lambda: self._check_camera(self.browse))
        browser.add_menu_action(lambda: tr("personal.start_screen"), self._leave)
        return recorded

    def _make_own(self, recorded: RecordedBrowser) -> None:
        browser, tabs = recorded.browser, SavedTabs(recorded, self.store)
        self._tabs = tabs
        equip(browser, self._shell, self.store)
        SiteZoom(browser, self.store.state.zoom, recorded.recorder.page_content.save_zoom)
        browser.add_command("history", self.show_history, "Ctrl+H", "Ctrl+Shift+H")  # Cmd+H hides a Mac's window
        browser.add_command("manage_bookmarks", self.show_bookmarks, "Ctrl+Shift+O")
        browser.add_command("settings", lambda: self.show_settings(self._go_back), "Ctrl+,")
        browser.add_menu_action(
            lambda: tr("personal.saved_tabs", count=tabs.put_aside) if tabs.put_aside else "", tabs.reopen_behind
        )
        SiteMenu(recorded)
        browser.add_menu_action(lambda: tr("personal.preferences"), self.show_preferences, "Ctrl+Shift+M")
        browser.new_tab_opened.connect(lambda page: QTimer.singleShot(0, page, lambda: self._add_digest(page)))
        browser.tab_closed.connect(self._natural_break)
        browser.pause_toggled.connect(lambda paused: None if paused else self._natural_break())
        self.rating.offer_what_was_left()
        if notice := engine_notice(str(qWebEngineChromiumSecurityPatchVersion())):
            browser.notify(notice)

    def _add_digest(self, page: PlaceholderPage) -> None:
        from ifusion.ui.preferences.new_tab import LateDigest, is_digest_due, reading_digest

        if self.recorded:
            make = partial(reading_digest, self.store, self.recorded.browser.go, self.show_preferences)
            if digest := LateDigest(self.preferences_worker, make) if is_digest_due(self.store) else make():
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

    def _end_session(self) -> None:
        assert self.recorded
        self.recorded.settle()
        self.recorded.recorder.end()
        self.recorded.wait_until_saved()  # the pages to rate are read from the store
        sessions, self._sessions = self._sessions, []
        self.rating.finish(sessions)

    def _go_back(self) -> None:
        (self.browse if self.recorded or self._resumes else self._leave)()

    def _notify(self, text: str, *actions: Action) -> None:
        if self.recorded:
            self.recorded.browser.notify(text, *actions)

    def _natural_break(self) -> None:
        QTimer.singleShot(0, self, lambda: self.rating.natural_break() if self.recorded else None)

    def _open_private_window(self) -> None:
        from ifusion.ui.personal.private_window import open_private_window

        window = open_private_window(self.store)
        self._private.append(window)
        window.closing.connect(lambda: self._private.remove(window))
