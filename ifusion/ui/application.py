"""The Qt application, made once, and its life from the first screen to quitting."""

import gc
import os
import signal
import socket
import sys
from collections.abc import Callable
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QEvent, QSocketNotifier, Qt, QTimer, Signal
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWebEngineWidgets import QWebEngineView
from PySide6.QtWidgets import QApplication

from ifusion.diagnostics.display import has_display
from ifusion.diagnostics.log import crash_message, start_log
from ifusion.errors import IFusionError
from ifusion.i18n import tr
from ifusion.resources import resource_path
from ifusion.store.database import DamagedError
from ifusion.store.folders import Folder
from ifusion.ui.browser.engine import prepare_engine
from ifusion.ui.input_guards import TypingGuard
from ifusion.ui.input_method import input_method_variables
from ifusion.ui.language import use_own_language
from ifusion.ui.shell import Shell
from ifusion.ui.theme import follow_system_theme
from ifusion.ui.widgets import MessageScreen, window_title


class Application(QApplication):
    file_opened = Signal(str)  # macOS passes a double-clicked file as an event, not as an argument

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            self.file_opened.emit(event.file())
        return super().event(event)


def can_show_windows() -> bool:
    return has_display() or bool(os.environ.get("QT_QPA_PLATFORM"))


def application(software_rendering: bool = False) -> Application:
    existing = QApplication.instance()
    if isinstance(existing, Application):
        return existing
    if not can_show_windows():
        raise IFusionError("There is no display to open a window on. `ifusion demo --scripted -o DIR` needs none.")
    prepare_engine(software_rendering)
    os.environ.update(input_method_variables(os.environ))
    made = Application(["ifusion"])
    made.setApplicationName("iFusion")
    follow_system_theme(made)
    return made


def run_window(start: Callable[[Shell], object], data_dir: Path, software_rendering: bool = False) -> None:
    """Show the window with what `start` puts in it, and return when the person quits."""
    app, folder = application(software_rendering), Folder.personal(data_dir)
    start_log(data_dir)
    use_own_language()
    errors = sys.excepthook = _ErrorReporter(folder, sys.excepthook)
    _show_window(app, start, errors)
    while errors.wants_repair:  # with the window closed, nothing holds the database
        _show_window(app, lambda shell: _repair(shell, folder, start), errors)


def _repair(shell: Shell, folder: Folder, start: Callable[[Shell], object]) -> None:
    from ifusion.store.repair import repair

    try:
        repaired = repair(folder)
    except IFusionError as error:
        shell.present(MessageScreen(tr("application.not_repaired"), str(error), (tr("application.quit"), shell.close)))
    else:
        shell.present(
            MessageScreen(tr("application.repaired"), str(repaired), (tr("application.carry_on"), lambda: start(shell)))
        )


def _show_window(app: Application, start: Callable[[Shell], object], errors: "_ErrorReporter") -> None:
    shell = errors.shell = Shell()
    errors.wants_repair = False
    try:
        start(shell)
    except IFusionError as error:
        if errors.can_repair(error):
            print(error, file=sys.stderr)
            actions = (tr("application.repair"), errors.ask_for_repair), (tr("application.quit"), shell.close)
            text = tr("application.damaged", file=errors.folder.database)
            shell.present(MessageScreen(tr("application.needs_repair"), text, *actions))
        elif getattr(sys, "frozen", False):  # it has no terminal
            shell.present(
                MessageScreen(tr("application.cannot_start"), str(error), (tr("application.quit"), shell.close))
            )
        else:
            raise
    if not shell.findChild(QWebEngineView):
        shell.prepare_for_pages()
    shell.closed.connect(app.quit, Qt.ConnectionType.QueuedConnection)
    shell.show()
    shell.activateWindow()
    QTimer.singleShot(500, lambda: app.setWindowIcon(QIcon(str(resource_path("data", "icon.svg")))))
    gc.freeze()  # a full collection over all that has been imported would stall the window
    with _CloseOnSignal(shell):
        app.exec()
    if errors.wants_repair:
        shell.deleteLater()
        app.sendPostedEvents()  # a request to quit that is still queued would close the next window


class _ErrorReporter:
    """Tells the person of an exception that nothing caught."""

    def __init__(
        self, folder: Folder, log: Callable[[type[BaseException], BaseException, TracebackType | None], object]
    ) -> None:
        self.folder, self._log = folder, log
        self.shell: Shell | None = None
        self.wants_repair = False

    def can_repair(self, error: BaseException) -> bool:
        return isinstance(error, DamagedError) and error.path == self.folder.database

    def ask_for_repair(self) -> None:
        assert self.shell
        self.wants_repair = True
        self.shell.close()

    def __call__(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        from PySide6.QtWidgets import QMessageBox

        is_explained = isinstance(error, IFusionError)
        if not is_explained:
            self._log(kind, error, trace)
        if self.shell and self.shell.isVisible() and not self.shell.findChild(QMessageBox, "fault"):
            box = QMessageBox(self.shell)
            box.setObjectName("fault")
            box.setWindowTitle(window_title(tr("application.problem")))
            box.setTextFormat(Qt.TextFormat.PlainText)
            box.setText(str(error) if is_explained else crash_message(self.folder.root))
            if self.can_repair(error):
                box.setText(tr("application.damaged", file=self.folder.database))
                box.addButton(tr("application.repair"), QMessageBox.ButtonRole.AcceptRole).clicked.connect(
                    self.ask_for_repair
                )
                box.addButton(tr("application.not_now"), QMessageBox.ButtonRole.RejectRole)
            box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            box.setModal(False)
            box.show()
            TypingGuard(box)


class _CloseOnSignal:
    """Ctrl+C and a request to terminate save and quit, as Ctrl+Q does."""

    def __init__(self, shell: Shell) -> None:
        # Python handles a signal only while it runs, so a socket wakes it from Qt's loop.
        self._sockets = reader, writer = socket.socketpair()
        writer.setblocking(False)
        self._notifier = QSocketNotifier(reader.fileno(), QSocketNotifier.Type.Read, shell)
        self._notifier.activated.connect(lambda: (reader.recv(64), shell.close()))

    def __enter__(self) -> None:
        signal.set_wakeup_fd(self._sockets[1].fileno())
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: None)

    def __exit__(self, *_: object) -> None:
        signal.set_wakeup_fd(-1)
        signal.signal(signal.SIGINT, signal.default_int_handler)
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        self._notifier.setEnabled(False)
        for each in self._sockets:
            each.close()
