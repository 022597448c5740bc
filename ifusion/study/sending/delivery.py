"""Sends one results file, and tries again while the fault may pass. Participants and pilots both come this way."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from threading import Event

from ifusion.i18n.translator import Translator
from ifusion.study.sending.faults import Fault, SendError
from ifusion.study.settings import Send

WAITS = (1.0, 3.0, 8.0)  # seconds before each further try
LONGEST_WAIT = 60.0  # that a server may ask for


@dataclass
class Delivery:
    """`send` blocks. Another thread may read `share` and `retrying`, and set `stop`."""

    to: Send
    waits: Sequence[float] = field(default_factory=lambda: WAITS)
    stop: Event = field(default_factory=Event)
    share: float = 0.0  # of the present file
    retrying: bool = False

    def send(self, file: Path) -> None:
        """Returns once the file has arrived, and raises SendError otherwise."""
        from ifusion.study.sending.services import SERVICES

        try:
            sealed = file.read_bytes()
        except OSError as error:
            raise SendError(Fault.UNREADABLE, error.strerror or "") from error
        # One name is then one content, so a repeat can neither replace nor be taken for another file.
        name = f"{file.stem}-{hashlib.sha256(sealed).hexdigest()[:12]}{file.suffix}"
        self.retrying = False
        for wait in (*self.waits, None):
            self._advance(0)
            try:
                SERVICES[self.to.to](self.to, name, sealed, self._advance)
                return
            except SendError as error:
                if wait is None or not error.is_passing or error.retry_after > LONGEST_WAIT:
                    raise
                self.retrying = True
                self.stop.wait(max(wait, error.retry_after))

    def _advance(self, share: float) -> None:
        if self.stop.is_set():
            raise SendError(Fault.STOPPED)
        self.share = share


def explanation(error: SendError, to: Send, tr: Translator) -> str:
    cause = tr(error.fault.value, host=to.host)
    return tr("study.send_cause", cause=cause, detail=error.detail) if error.detail else cause
