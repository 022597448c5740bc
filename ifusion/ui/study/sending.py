"""The button that uploads a participant's results, with its progress and what came of it."""

import logging
from collections.abc import Sequence
from threading import Thread

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QProgressBar

from ifusion import i18n
from ifusion.i18n import tr
from ifusion.study.sending.delivery import Delivery, explanation
from ifusion.study.sending.faults import Fault, SendError
from ifusion.study.sending.outbox import ResultsFile
from ifusion.study.settings import Send
from ifusion.ui.widgets import Alert, Card, button, escape_mnemonic, has_keyboard, row, selectable

_POLL_MS = 50


class _Upload(Thread):
    """Touches no widget, and never keeps the program from ending: a file that was cut off is sent again."""

    def __init__(self, to: Send, files: Sequence[ResultsFile]) -> None:
        super().__init__(name="sending", daemon=True)
        self.delivery, self.files = Delivery(to), files
        self.arrived: list[ResultsFile] = []
        self.error = SendError(Fault.UNCONFIRMED)  # stands if the thread dies of anything else

    def run(self) -> None:
        for file in self.files:
            try:
                self.delivery.send(file.path)
            except SendError as error:
                self.error = error
                if error.fault not in (Fault.UNREADABLE, Fault.TOO_LARGE):  # which concern that file alone
                    return
            else:
                file.note("sent")
                self.arrived.append(file)


class SendCard(Card):
    arrived = Signal()
    failed = Signal()

    def __init__(self, to: Send, files: Sequence[ResultsFile]) -> None:
        super().__init__()
        self._to, self._upload = to, _Upload(to, ())
        self.unsent = [file for file in files if not file.was("sent")]
        self.status, self.alert = selectable(""), Alert()
        self.send = button(tr("study.send"), self._start, primary=True)
        self.stop = button(tr("study.send_stop"), self._stop)
        self.bar = QProgressBar(textVisible=False)
        self.bar.setAccessibleName(tr("study.sending", host=to.host))
        self._timer = QTimer(self, interval=_POLL_MS)
        self._timer.timeout.connect(self._follow)
        for widget in (self.status, self.alert, self.bar):
            self.column.addWidget(widget)
        self.column.addLayout(row(self.send, self.stop, None))
        self._show_state()

    def _show_state(self) -> None:
        busy, had_keyboard = self._timer.isActive(), has_keyboard(self)
        key = "study.sending" if busy else "study.send_help" if self.unsent else "study.send_arrived"
        self.status.setText(tr(key, host=self._to.host))
        self.bar.setVisible(busy)
        self.stop.setVisible(busy)
        self.send.setVisible(bool(self.unsent) and not busy)
        if had_keyboard:  # not to Stop, which a second press of Enter would hit
            (self.status if self.send.isHidden() else self.send).setFocus()

    def _start(self) -> None:
        self._upload = _Upload(self._to, self.unsent)
        stop = self._upload.delivery.stop
        self.destroyed.connect(lambda: stop.set())
        self.alert.say("")
        self.bar.setValue(0)
        self._upload.start()
        self._timer.start()
        self._show_state()

    def _stop(self) -> None:
        self._upload.delivery.stop.set()
        self._end(SendError(Fault.STOPPED))  # at once, though the thread may still wait for a silent server

    def _follow(self) -> None:
        upload = self._upload
        if not upload.is_alive():
            self._end(upload.error)
            return
        self.bar.setValue(round(100 * (len(upload.arrived) + upload.delivery.share) / len(upload.files)))
        self.status.setText(
            tr("study.send_retrying" if upload.delivery.retrying else "study.sending", host=self._to.host)
        )

    def _end(self, error: SendError) -> None:
        self._timer.stop()
        self.unsent = [file for file in self.unsent if file not in self._upload.arrived]
        self._show_state()
        if not self.unsent:
            self.arrived.emit()
            return
        logging.getLogger(__name__).warning("Results were not sent: %s %s", error.fault.name, error.detail)
        self.status.setText(tr("study.send_failed"))
        self.alert.say(explanation(error, self._to, i18n.active()))
        self.send.setText(escape_mnemonic(tr("study.try_again")))
        self.send.setAccessibleDescription(self.alert.text())
        self.failed.emit()
