"""Why a file did not arrive."""

from enum import Enum

from ifusion.errors import IFusionError


class Fault(Enum):
    """Each value is the key of what the participant is told."""

    UNREACHABLE = "study.send_unreachable"
    BUSY = "study.send_busy"
    CERTIFICATE = "study.send_certificate"
    PROXY = "study.send_proxy"
    REDIRECTED = "study.send_redirected"
    REFUSED = "study.send_refused"
    CLOSED = "study.send_closed"
    FULL = "study.send_full"
    TOO_LARGE = "study.send_too_large"
    UNCONFIRMED = "study.send_unconfirmed"
    UNREADABLE = "study.file_gone"
    STOPPED = "study.send_stopped"


class SendError(IFusionError):
    def __init__(self, fault: Fault, detail: str = "", retry_after: float = 0) -> None:
        """`detail` is for the researcher, such as `HTTP 403`. It never holds the address, which may be a secret."""
        super().__init__(detail)
        self.fault, self.detail, self.retry_after = fault, detail, retry_after

    @property
    def is_passing(self) -> bool:
        return self.fault in (Fault.UNREACHABLE, Fault.BUSY)
