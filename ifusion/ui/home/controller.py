"""The program as a whole: personal browsing, with the start screen behind it and all that it leads to.

Each part is imported when it is first chosen, to keep it out of the time to the first page.
"""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer

from ifusion.errors import IFusionError
from ifusion.gaze.source import CameraChoice
from ifusion.i18n import tr
from ifusion.store.folders import Folder, finish_erasing
from ifusion.store.store import Store
from ifusion.ui.application import application
from ifusion.ui.home.window_size import keep_window_size
from ifusion.ui.language import use_own_language
from ifusion.ui.personal.controller import PersonalBrowsing, PersonalOptions
from ifusion.ui.shell import Shell
from ifusion.ui.theme import use_theme
from ifusion.ui.widgets import MessageScreen, window_title

if TYPE_CHECKING:
    from ifusion.study.run.enrolments import StudyHere
    from ifusion.ui.home.screen import Choice, StartScreen

_AFTER_FIRST_PAGE_MS = 2000


def given_camera(camera: str | None) -> CameraChoice | None:
    """What `--camera` settles, if it was given."""
    if camera is None or camera == "none":
        return CameraChoice(None) if camera else None
    from ifusion.gaze.camera import check_source, parse_camera

    source = parse_camera(camera)
    check_source(source)
    return CameraChoice(source)


def tidy_up(data_dir: Path) -> None:
    """The code for studies is loaded only where there are some."""
    if (data_dir / "studies").is_dir():
        from ifusion.study.run.cleanup import tidy

        tidy(data_dir)
    else:
        finish_erasing(data_dir)


def show_home(shell: Shell, data_dir: Path, camera: str | None) -> None:
    """For a window that began elsewhere, as a study's does."""
    try:
        Home(shell, data_dir, camera).show()
    except IFusionError as error:
        shell.present(MessageScreen("iFusion", str(error), (tr("application.quit"), shell.close)))


class Home(QObject):
    def __init__(self, shell: Shell, data_dir: Path, camera: str | None) -> None:
        super().__init__(shell)
        self._shell, self._data_dir, self._camera = shell, data_dir, camera
        self._choice = given_camera(camera)
        store = Store.open(Folder.personal(data_dir))
        self.personal = PersonalBrowsing(shell, store, PersonalOptions(self._choice), self.show)
        if language := store.settings.language:
            use_own_language(language)
        use_theme(store.settings.theme)
        shell.closing.connect(self.personal.close_browser)
        keep_window_size(shell, store)
        shell.closed.connect(store.close)
        application().file_opened.connect(self._open_file)
        self._is_tidy = False
        QTimer.singleShot(_AFTER_FIRST_PAGE_MS, self, self._tidy)
        shell.closed.connect(self._tidy)

    def _tidy(self) -> None:
        if not self._is_tidy:
            self._is_tidy = True
            tidy_up(self._data_dir)

    def show(self) -> None:
        use_theme(self.personal.store.settings.theme)
        self._show_start_screen()

    def _show_start_screen(self) -> "StartScreen":
        from ifusion.ui.home.screen import Choice, StartScreen

        self._tidy()
        actions = {
            "browse": self.personal.browse,
            "preferences": self.personal.show_preferences,
            "demo": self._demo,
            "study": self._choose_study,
            "desk": self._desk,
        }
        choices = [Choice(tr(f"home.{name}"), tr(f"home.{name}_about"), action) for name, action in actions.items()]
        question = self.personal.import_offer()
        answers = {"importing.accept": self.personal.show_import, "importing.decline": self._decline_import}
        offer = [Choice(tr(key), question, action) for key, action in answers.items() if question]
        screen = StartScreen(choices, self._unfinished(), self.personal.store.settings.language, offer)
        screen.language_chosen.connect(self._change_language)
        screen.settings_wanted.connect(lambda: self.personal.show_settings(self.show))
        self._shell.present(screen)
        return screen

    def _decline_import(self) -> None:
        self.personal.decline_import()
        self.show()

    def _change_language(self, language: str) -> None:
        self.personal.store.settings.language = language
        use_own_language(language)
        self._show_start_screen().language.setFocus()

    def take_part(self, study: Path) -> None:
        from ifusion.ui.study.controller import take_part

        self.personal.close_browser()
        use_theme("")  # pages can follow the theme, and a study shows them as it would without this start screen
        take_part(self._shell, self._data_dir, study, self._camera, None, self.show)

    def _reopen(self, study: "StudyHere") -> None:
        self.take_part(study.path())

    def _open_file(self, file: str) -> None:
        from ifusion.ui.home.screen import StartScreen

        if isinstance(self._shell.currentWidget(), StartScreen) or self.personal.recorded:  # never in mid-study
            self.take_part(Path(file))

    def _unfinished(self) -> "list[Choice]":
        from ifusion.ui.home.screen import Choice

        found = []
        sessions = self.personal.rating.waiting_sessions()
        if count := self.personal.rating.still_to_rate(sessions):
            about = tr("home.unrated", count=count)
            found.append(Choice(tr("home.rate"), about, partial(self.personal.rating.rate_sessions, sessions)))
        if (self._data_dir / "studies").is_dir():
            from ifusion.study.run.enrolments import stranded_results, studies_here
            from ifusion.ui.study.frame import show_folder
            from ifusion.ui.study.period_texts import home_text

            found += [
                Choice(
                    tr("home.reopen" if study.finished else "home.resume"),
                    home_text(study),
                    partial(self._reopen, study),
                    is_due=study.standing is not None and study.standing.state != "early",
                )
                for study in studies_here(self._data_dir)
            ]
            found += [
                Choice(tr("study.show_file"), tr("study.stranded"), partial(show_folder, folder))
                for folder in stranded_results(self._data_dir)
            ]
        return found

    def _choose_study(self) -> None:
        from PySide6.QtWidgets import QFileDialog

        from ifusion.resources import PACKED_SUFFIX

        kinds = f"{tr('home.study_files')} (*{PACKED_SUFFIX} *.toml)"
        dialog = QFileDialog(self._shell, window_title(tr("home.study")), "", kinds)
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.fileSelected.connect(lambda file: self.take_part(Path(file)))
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def _demo(self) -> None:
        from ifusion.ui.demo.controller import Demo

        self.personal.close_browser()
        Demo(self._shell, self._data_dir, self._choice, self.show).introduce()

    def _desk(self) -> None:
        from ifusion.ui.desk.controller import open_desk

        open_desk(self._shell, self.show, self.personal.store.state)
