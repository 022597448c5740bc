"""What each service expects of an upload, and what its answers mean. Each function returns once the file is there."""

import json
from collections.abc import Callable
from urllib.parse import quote

from ifusion.study.results.text_form import as_text
from ifusion.study.sending.faults import Fault, SendError
from ifusion.study.sending.transport import OnProgress, Reply, basic_auth, upload
from ifusion.study.settings import Send

DATAPIPE_BYTES = 32 * 10**6  # of a request
_BINARY = {"Content-Type": "application/octet-stream"}
_DATAPIPE_FAULTS = {  # by error code, less the OSF_ with which some began until 2026
    "EXPERIMENT_NOT_FOUND": Fault.CLOSED,
    "EXPERIMENT_FINALIZED": Fault.CLOSED,
    "DATA_COLLECTION_NOT_ACTIVE": Fault.CLOSED,
    "SESSION_LIMIT_REACHED": Fault.FULL,
    "UPLOAD_ERROR": Fault.BUSY,
    "UPLOAD_EXCEPTION": Fault.BUSY,
}


def _expect_stored(reply: Reply) -> None:
    # An ordinary web site may answer any request with 200 and a page.
    if reply.status not in (201, 204) and (reply.status != 200 or b"<" in reply.body):
        raise reply.error()


def webdav(send: Send, name: str, sealed: bytes, progress: OnProgress) -> None:
    """Writes over a file of that name, which can only be this one, or what a broken upload left of it."""
    login = basic_auth(send.username, send.password) if send.username or send.password else {}
    _expect_stored(upload("PUT", f"{send.address.rstrip('/')}/{quote(name)}", _BINARY | login, sealed, progress))


def nextcloud(send: Send, name: str, sealed: bytes, progress: OnProgress) -> None:
    """A drop link keeps a second upload under a numbered name, which a merge counts once."""
    root, token = send.root_and_id()
    url = f"{root}/public.php/dav/files/{token}/{quote(name)}"
    login = basic_auth("anonymous", send.password) if send.password else {}
    headers = _BINARY | login | {"X-Requested-With": "XMLHttpRequest"}
    reply = upload("PUT", url, headers, sealed, progress)
    if reply.status == 400:  # a "file request" wants the sender's name, which some versions' drop links refuse
        reply = upload("PUT", url, headers | {"X-NC-Nickname": "iFusion"}, sealed, progress)
    _expect_stored(reply)


def datapipe(send: Send, name: str, sealed: bytes, progress: OnProgress) -> None:
    """As text, because base64 uploads need a switch of their own there, and escape the researcher's session limit."""
    root, experiment = send.root_and_id()
    body = json.dumps({"experimentID": experiment, "filename": f"{name}.json", "data": as_text(sealed)}).encode()
    if len(body) > DATAPIPE_BYTES:
        raise SendError(Fault.TOO_LARGE)
    reply = upload("POST", f"{root}/api/data/", {"Content-Type": "application/json"}, body, progress)
    code = _error_code(reply)
    if reply.status in (201, 202) or code == "FILE_EXISTS":  # 202: DataPipe holds it until the storage answers
        return
    error = reply.error()
    raise SendError(_DATAPIPE_FAULTS.get(code, error.fault), f"{error.detail} {code}".strip(), reply.retry_after)


def _error_code(reply: Reply) -> str:
    try:
        code = json.loads(reply.body)["error"]
    except (ValueError, LookupError, TypeError, RecursionError):
        return ""
    return code.removeprefix("OSF_")[:60] if isinstance(code, str) and code.isidentifier() else ""


SERVICES: dict[str, Callable[[Send, str, bytes, OnProgress], None]] = {
    "webdav": webdav,
    "nextcloud": nextcloud,
    "datapipe": datapipe,
}
