"""Leads from choosing a profile to the finished import, which a worker process carries out."""

from collections.abc import Callable, Collection
from pathlib import Path

from PySide6.QtCore import QObject

from ifusion import i18n
from ifusion.i18n import tr
from ifusion.recording.importing.importer import Outcome
from ifusion.recording.importing.profiles import find_profiles
from ifusion.recording.importing.worker import Progress, Reply, serve
from ifusion.store.store import Store
from ifusion.ui.importing.screens import ProfileScreen, SitesScreen, WaitingScreen
from ifusion.ui.shell import Shell
from ifusion.ui.widgets import MessageScreen, Screen
from ifusion.ui.worker_watcher import WorkerWatcher
from ifusion.worker import WorkerProcess


class ImportController(QObject):
    """It ends, and its process with it, as soon as a screen is shown that is not its own."""

    def __init__(
        self, shell: Shell, store: Store, back: Callable[[], object], show_preferences: Callable[[], object]
    ) -> None:
        super().__init__(shell)
        self._shell, self._store, self._back, self._show_preferences = shell, store, back, show_preferences
        self._watcher: WorkerWatcher[Collection[str], Reply] | None = None
        self._choose_profile()
        shell.currentChanged.connect(self._end_if_left)
        shell.closing.connect(self._stop)

    def _present(self, screen: Screen) -> None:
        self._screen = screen
        self._shell.present(screen)

    def _end_if_left(self) -> None:
        if self._shell.currentWidget() is not self._screen:
            self._stop()
            self.deleteLater()

    def _choose_profile(self) -> None:
        self._stop()
        self._present(ProfileScreen(find_profiles(), self._read, self._back))

    def _read(self, path: Path) -> None:
        cancel = tr("importing.cancel"), self._choose_profile
        self._present(WaitingScreen(tr("importing.reading"), tr("importing.reading_note"), cancel))
        process = WorkerProcess(serve, self._store.folder, path, i18n.active())
        self._watcher = WorkerWatcher(self, process, self._show, self._ended)

    def _import(self, leave_out: Collection[str]) -> None:
        assert self._watcher
        self._watcher.worker.send(leave_out)
        stop = tr("importing.stop"), self._choose_profile
        self._present(WaitingScreen(tr("importing.running"), tr("importing.running_note"), stop))

    def _show(self, reply: Reply) -> None:
        if isinstance(reply, Progress):
            assert isinstance(self._screen, WaitingScreen)
            self._screen.bar.setMaximum(reply.total)
            self._screen.bar.setValue(reply.done)
        elif isinstance(reply, Outcome):
            title = tr("importing.done" if reply.views or reply.bookmarks else "importing.nothing_new")
            actions = (tr("personal.see_preferences"), self._show_preferences), (tr("importing.back"), self._back)
            self._present(MessageScreen(title, "\n\n".join([str(reply), *reply.notes]), *actions))
        elif reply:
            self._present(SitesScreen(reply, self._import, self._choose_profile))
        else:
            self._import(())

    def _ended(self, failure: str) -> None:
        self._watcher = None
        if failure:
            self._store.folder.remove_import_copies()
            self._present(MessageScreen(tr("importing.failed"), failure, (tr("importing.back"), self._choose_profile)))

    def _stop(self) -> None:
        watcher, self._watcher = self._watcher, None
        if watcher:
            watcher.stop()
            watcher.worker.wait()
            self._store.folder.remove_import_copies()
