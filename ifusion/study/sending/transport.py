"""One upload over HTTP, with the system's proxy and certificates, and to no host but the one that is named."""

import ssl
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import unquote, urljoin, urlsplit
from urllib.request import getproxies, proxy_bypass

import truststore
import urllib3
from urllib3 import exceptions
from urllib3.util import parse_url

from ifusion.study.sending.faults import Fault, SendError

TIMEOUT = urllib3.Timeout(connect=30, read=70)  # of silence. DataPipe may take 60 s to answer
MOST_REDIRECTS = 3
_CHUNK = 32 * 2**10
_MOST_READ = 64 * 2**10
_MOVED = (301, 307, 308)  # 302 and 303 lead to a page about the upload, such as a sign-in form
_FAULTS = {
    **dict.fromkeys((408, 423, 425, 429, 500, 502, 503, 504), Fault.BUSY),
    **dict.fromkeys((404, 409, 410), Fault.CLOSED),
    407: Fault.PROXY,
    413: Fault.TOO_LARGE,
    507: Fault.FULL,
}

OnProgress = Callable[[float], None]  # takes the share that has been sent, and may raise to break off


@dataclass(frozen=True)
class Reply:
    status: int
    body: bytes  # its beginning
    location: str
    retry_after: float

    def error(self) -> SendError:
        """What the status means where the service says no more."""
        usual = {2: Fault.UNCONFIRMED, 3: Fault.REDIRECTED}.get(self.status // 100, Fault.REFUSED)
        return SendError(_FAULTS.get(self.status, usual), f"HTTP {self.status}", self.retry_after)


def basic_auth(username: str, password: str) -> dict[str, str]:
    return urllib3.make_headers(basic_auth=f"{username}:{password}", basic_auth_encoding="utf-8")


def upload(method: str, url: str, headers: Mapping[str, str], body: bytes, progress: OnProgress) -> Reply:
    """Raises SendError if there is no reply. A redirect that is not followed is returned."""
    headers = {**headers, "Content-Length": str(len(body)), "User-Agent": "iFusion"}
    try:
        with _connections(url) as connections:
            for _ in range(MOST_REDIRECTS + 1):
                reply = _request(connections, method, url, headers, _chunks(body, progress))
                if reply.status not in _MOVED or not (target := _on_same_host(url, reply.location)):
                    break
                url = target
    except (exceptions.HTTPError, OSError) as error:
        raise _explained(error) from error
    return reply


def _connections(url: str) -> urllib3.PoolManager:
    parts, context = urlsplit(url), truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    proxies = getproxies()
    address = proxies.get("https") or proxies.get("all")
    # Plain http is only to this computer, and must not leave it by way of a proxy.
    if parts.scheme == "http" or not address or proxy_bypass(parts.netloc):
        return urllib3.PoolManager(ssl_context=context)
    try:
        proxy = parse_url(address if "://" in address else f"http://{address}")
        login = urllib3.make_headers(proxy_basic_auth=unquote(proxy.auth) if proxy.auth else None)
        return urllib3.ProxyManager(proxy.url, proxy_headers=login, ssl_context=context, proxy_ssl_context=context)
    except ValueError as error:
        raise SendError(Fault.PROXY, type(error).__name__) from error


def _chunks(body: bytes, progress: OnProgress) -> Iterator[bytes]:
    for start in range(0, len(body), _CHUNK):
        progress(start / len(body))
        yield body[start : start + _CHUNK]


def _request(
    connections: urllib3.PoolManager, method: str, url: str, headers: Mapping[str, str], body: Iterator[bytes]
) -> Reply:
    response = connections.request(
        method, url, body=body, headers=headers, timeout=TIMEOUT, retries=False, redirect=False, preload_content=False
    )
    with response:
        wait = 0.0
        with suppress(exceptions.InvalidHeader):
            wait = urllib3.Retry().get_retry_after(response) or 0
        return Reply(response.status, response.read(_MOST_READ), response.headers.get("Location", ""), wait)


def _on_same_host(url: str, location: str) -> str | None:
    """Judged by the parser that would make the connection. The scheme and the port must stay too."""

    def origin(address: str) -> tuple[object, ...]:
        parts = parse_url(address)
        return parts.scheme, parts.host, parts.port or (443 if parts.scheme == "https" else 80)

    with suppress(ValueError):
        if location and origin(target := urljoin(url, location)) == origin(url):
            return target
    return None


def _explained(error: Exception) -> SendError:
    if isinstance(error, exceptions.ProxyError):
        return SendError(Fault.PROXY, type(error.original_error).__name__)
    if any(isinstance(cause, ssl.SSLCertVerificationError) for cause in error.args):
        return SendError(Fault.CERTIFICATE)
    return SendError(Fault.UNREACHABLE, type(error).__name__)
