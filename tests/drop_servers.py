"""Places to send results to, on loopback: a real WebDAV server, and stand-ins for Nextcloud and DataPipe.

The stand-ins follow each service's source: Nextcloud's `publicremote.php`, `PublicAuth.php` and `FilesDropPlugin.php`;
DataPipe's `api-data.ts`, `api-messages.ts`, `validate-json.ts` and its API reference.
"""

import base64
import json
import select
import socket
import ssl
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from pathlib import Path
from urllib.parse import unquote

HANG_UP, STORE_AND_HANG_UP, STALL = "hang up", "store and hang up", "stall"


@contextmanager
def webdav_server(folder, users=None):
    """WsgiDAV, serving `folder`. Gives its address."""
    from cheroot.wsgi import Server
    from wsgidav.wsgidav_app import WsgiDAVApp

    folder.mkdir(parents=True, exist_ok=True)
    logins = {name: {"password": password} for name, password in users.items()} if users else True
    app = WsgiDAVApp(
        {
            "provider_mapping": {"/drop": str(folder)},
            "simple_dc": {"user_mapping": {"*": logins}},
            "logging": {"enable": False},
            "verbose": 0,
        }
    )
    server = Server(("127.0.0.1", 0), app, numthreads=2)
    server.prepare()
    threading.Thread(target=server.serve, daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.bind_addr[1]}/drop/"
    finally:
        server.stop()


class _Handler(BaseHTTPRequestHandler):
    def do_PUT(self):
        server, body = self.server, self.rfile.read(int(self.headers["Content-Length"]))
        server.requests.append((self.path, self.headers))
        fault = server.faults.pop(0) if server.faults else None
        if fault == STALL:
            server.closing.wait()
        if fault in (HANG_UP, STALL):
            return
        reply = fault if isinstance(fault, tuple) else server.answer(self, body)
        if fault != STORE_AND_HANG_UP:
            status, text, headers = (*reply, {})[:3]
            self.send_response(status)
            for name, value in {"Content-Length": len(text), **headers}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(text.encode())

    do_POST = do_PUT

    def do_CONNECT(self):
        """As a proxy, but only to the one server that the test names."""
        self.server.requests.append((self.path, self.headers))
        with socket.create_connection(self.server.tunnel_to) as far:
            self.send_response(200)
            self.end_headers()
            other = {self.connection: far, far: self.connection}
            while data := (ready := select.select(list(other), [], [])[0][0]).recv(65_536):
                other[ready].sendall(data)

    def log_message(self, *_):
        pass


class Drop(ThreadingHTTPServer):
    """Stores whatever is put. Each of `faults` is used up by one request: a name above, or a reply."""

    path = "/drop/"

    def __init__(self, folder, certificate=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.folder, self.requests, self.faults, self.closing = folder, [], [], threading.Event()
        folder.mkdir(parents=True, exist_ok=True)
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate)
            self.socket = context.wrap_socket(self.socket, server_side=True, do_handshake_on_connect=False)
        self.root = f"{'https' if certificate else 'http'}://127.0.0.1:{self.server_port}"
        self.address = self.root + self.path
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        pass

    def stored(self):
        return sorted(self.folder.iterdir())

    def answer(self, request, body):
        (self.folder / unquote(Path(request.path).name)).write_bytes(body)
        return 201, ""


class Nextcloud(Drop):
    path = "/cloud/index.php/s/Tok3n"
    password, is_file_request, quota, largest = None, False, 10**9, 10**9

    def answer(self, request, body):
        share, _, name = unquote(request.path).rpartition("/")
        login = base64.b64decode(request.headers.get("Authorization", "").removeprefix("Basic ")).decode()
        nickname = request.headers["X-NC-Nickname"]
        refusals = {
            413: len(body) > self.largest,
            404: share != "/cloud/public.php/dav/files/Tok3n",
            401: request.headers["X-Requested-With"] != "XMLHttpRequest"
            or (self.password and login.partition(":")[2] != self.password),
            405: request.command != "PUT",
            400: self.is_file_request and not nickname,
            507: len(body) > self.quota,
        }
        if status := next((status for status, applies in refusals.items() if applies), None):
            return status, '<?xml version="1.0"?><d:error xmlns:d="DAV:"/>'
        file = self.folder / (nickname or "") / name
        file.parent.mkdir(exist_ok=True)
        names = (file if number == 1 else file.with_stem(f"{file.stem} ({number})") for number in count(1))
        next(each for each in names if not each.exists()).write_bytes(body)
        return 201, ""


class DataPipe(Drop):
    """With a new experiment's validation: JSON that has a `trial_type`."""

    path = "/admin/abc123XYZ"
    active, finalized, most_sessions, queued, prefix = True, False, None, False, ""

    def answer(self, request, body):
        if request.path != "/api/data/":
            return 404, "<h1>Not found</h1>"
        if len(body) > 32 * 2**20:
            return 413, "<h1>Too large</h1>"
        is_json = request.command == "POST" and request.headers["Content-Type"] == "application/json"
        given = json.loads(body) if is_json else {}
        if code := self._refusal(*map(given.get, ("experimentID", "filename", "data"))):
            return 400, json.dumps({"error": code, "message": "Refused."})
        (self.folder / given["filename"]).write_text(given["data"])
        return (202, '{"error": null}') if self.queued else (201, '{"message": "Success"}')

    def _refusal(self, experiment, name, data):
        if not (experiment and name and data):
            return "MISSING_PARAMETER"
        refusals = {
            "EXPERIMENT_NOT_FOUND": experiment != "abc123XYZ",
            "EXPERIMENT_FINALIZED": self.finalized,
            "DATA_COLLECTION_NOT_ACTIVE": not self.active,
            "SESSION_LIMIT_REACHED": self.most_sessions is not None and len(self.stored()) >= self.most_sessions,
            "INVALID_DATA": not any("trial_type" in trial for trial in json.loads(data)),
            f"{self.prefix}FILE_EXISTS": (self.folder / name).exists(),
        }
        return next((code for code, applies in refusals.items() if applies), None)
