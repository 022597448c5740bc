"""A short study on the bundled site. It keeps nothing, and never touches the person's own data."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QObject, QTimer

from ifusion.errors import IFusionError
from ifusion.gaze.source import CameraChoice
from ifusion.i18n import tr
from ifusion.store.folders import Folder
from ifusion.store.store import Store
from ifusion.ui.browser.options import BrowserOptions
from ifusion.ui.personal.controller import PersonalBrowsing, PersonalOptions
from ifusion.ui.shell import Shell
from ifusion.ui.widgets import MessageScreen

SITE = "ifusion://demo/"


class Demo(QObject):
    def __init__(
        self,
        shell: Shell,
        data_dir: Path,
        camera: CameraChoice | None,
        leave: Callable[[], object],
        scripted: bool = False,
    ) -> None:
        super().__init__(shell)
        self._shell, self._leave = shell, leave
        store = Store.open(Folder.new_demo(data_dir))
        store.folder.mark()
        options = BrowserOptions(
            SITE, lambda url: url.startswith(SITE), offers_private=False, blocked_text="demo.blocked_text"
        )
        setup = PersonalOptions(camera, options, is_demo=True, scripted=scripted)
        self.personal = PersonalBrowsing(shell, store, setup, self._finish)
        shell.closing.connect(self._erase)

    def introduce(self) -> None:
        actions = (tr("demo.start"), self.personal.browse), (tr("demo.leave"), self._finish)
        self._shell.present(MessageScreen(tr("demo.title"), tr("demo.introduction"), *actions))

    def _finish(self) -> None:
        """Later, since the request may come from the browser that is to be closed."""
        QTimer.singleShot(0, self, self._erase_and_leave)

    def _erase_and_leave(self) -> None:
        self._erase()
        self._leave()

    def _erase(self) -> None:
        self._shell.closing.disconnect(self._erase)
        self.personal.close_browser()
        if child := self.personal.preferences_worker.stop():
            child.wait()
        self.personal.store.close()
        with suppress(IFusionError):  # Windows may hold a file; the next start removes it
            self.personal.store.folder.erase()
        self.personal.deleteLater()
        self.deleteLater()
