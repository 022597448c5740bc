"""The window comes back where it was, and as large."""

from contextlib import suppress

from PySide6.QtCore import QByteArray, Qt

from ifusion.errors import IFusionError
from ifusion.store.store import Store
from ifusion.ui.shell import Shell


def keep_window_size(shell: Shell, store: Store) -> None:
    """Qt moves and shrinks a window that would not fit today's screens."""

    def save() -> None:
        geometry = bytes(shell.saveGeometry().toBase64().data()).decode()
        if geometry != stored:
            with suppress(IFusionError):  # no reason to hold up quitting
                store.state.window = geometry

    stored = store.state.window
    if stored and not shell.isVisible():
        shell.restoreGeometry(QByteArray.fromBase64(stored.encode()))
        shell.setWindowState(shell.windowState() & ~Qt.WindowState.WindowFullScreen)
    shell.closing.connect(save)
