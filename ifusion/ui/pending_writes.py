"""Holding on to what a locked database has refused, when it would otherwise be dropped."""

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QMessageBox, QWidget

from ifusion.i18n import tr
from ifusion.store.store import Store

RETRY_MS = 500


def wait_until_saved(parent: QWidget, store: Store, flush: Callable[[], str] = str) -> None:
    """Return when the lock has gone, or the person gives up. `flush` tries the recorder, and returns its failure."""

    def is_held_up() -> bool:
        store.retry()
        if (flush() or store.failure) and store.is_locked():
            return True
        store.retry()  # the lock may have gone just now
        flush()
        return False

    if not is_held_up():
        return
    box = QMessageBox(QMessageBox.Icon.Warning, "iFusion", tr("browser.waiting_to_save"), parent=parent)
    box.setObjectName("waiting-to-save")
    again = box.addButton(tr("browser.try_again"), QMessageBox.ButtonRole.RejectRole)
    box.setDefaultButton(again)  # so that no stray key gives up
    box.addButton(tr("browser.stop_waiting"), QMessageBox.ButtonRole.DestructiveRole)
    timer = QTimer(box, interval=RETRY_MS)
    timer.timeout.connect(lambda: None if is_held_up() else again.click())
    timer.start()
    box.exec()
    while box.clickedButton() is again and is_held_up():
        box.exec()
    timer.stop()
    box.deleteLater()
