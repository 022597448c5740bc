"""A web server on this computer, whose pages each test writes for itself."""

import ssl
import subprocess
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.web.requests.append((self.path, self.headers))
        path = self.path.partition("?")[0]
        with suppress(OSError):  # the browser may hang up at any moment
            if answer := self.server.web.answers.get(path):
                answer(self)
            else:
                self.reply(f"<title>{path}</title><p>The page at {path}</p>")

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.do_GET()

    def reply(self, body, status=200, **headers):
        body = body.encode() if isinstance(body, str) else body
        self.send_response(status)
        for name, value in ({"Content_Type": "text/html", "Content_Length": len(body)} | headers).items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


class Web:
    """Any path that was not set answers with a page titled with that path."""

    def __init__(self, port=0, certificate_folder=None):
        self.answers = {}
        self.requests = []
        self._server = ThreadingHTTPServer(("127.0.0.1", port), _Handler)
        self._server.web = self
        self._server.handle_error = lambda *arguments: None
        if certificate_folder:
            pem = certificate_folder / "self-signed.pem"
            make = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=127.0.0.1"]
            subprocess.run([*make, "-keyout", pem, "-out", pem], check=True, capture_output=True)
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(pem)
            self._server.socket = context.wrap_socket(
                self._server.socket, server_side=True, do_handshake_on_connect=False
            )
        self.port = self._server.server_port
        self.root = f"{'https' if certificate_folder else 'http'}://127.0.0.1:{self.port}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def page(self, path, body, status=200, **headers):
        return self.answer(path, lambda request: request.reply(body, status, **headers))

    def answer(self, path, function):
        self.answers[path] = function
        return self.root + path

    def asked_for(self, path):
        """The headers of each request for it."""
        return [headers for asked, headers in self.requests if asked == path]

    def close(self):
        self._server.shutdown()
        self._server.server_close()
