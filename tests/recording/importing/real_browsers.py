"""Has a real Chromium or Firefox read a small site. Run it as `BROWSER FOLDER` in a network namespace of its own.

It prints "browsed" and keeps the browser running until its input ends. Then it quits the browser by its keys.
"""

import os
import queue
import socket
import struct
import subprocess
import sys
import threading
import time
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

SITE = "http://news.localhost:8000"
READ_FOR = {"/comets": 5, "/moons": 2}  # seconds
LINK = "<a id=next href='{}'>Next</a>"
# Enter leads from each page to the next.
PAGES = {
    "/start": ("Start", LINK.format("/comets")),
    "/comets": ("Comets and their tails", "<iframe src='/frame'></iframe>" + LINK.format("/server-hop")),
    "/frame": ("A frame", ""),
    "/script-hop": ("Redirecting", "<script>location.replace('/moons?token=zztoken12345')</script>"),
    "/moons": ("Moons of Jupiter", "<form action=/thanks><input id=next name=patient value='Zzname Zzfamily'></form>"),
    "/thanks": ("Thank you, Zzname", LINK.format("/last")),
    "/last": ("Last", "<p id=next tabindex=0>The end</p>"),
}
READY = "<script>onload = () => { next.focus(); fetch('/ready?' + location.pathname) }</script>"
FIREFOX_SETTINGS = """
user_pref("browser.aboutwelcome.enabled", false);
user_pref("browser.preonboarding.enabled", false);
user_pref("browser.warnOnQuitShortcut", false);
user_pref("datareporting.policy.dataSubmissionEnabled", false);
user_pref("termsofuse.bypassNotification", true);
user_pref("network.manage-offline-status", false);
"""
ready = queue.Queue()


class Site(BaseHTTPRequestHandler):
    def do_GET(self):
        path, _, query = self.path.partition("?")
        self.send_response(302 if path == "/server-hop" else 200 if path in PAGES else 204)
        self.send_header("Location", "/script-hop")
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        if path in PAGES:
            title, body = PAGES[path]
            self.wfile.write(f"<!doctype html><title>{title}</title>{body}{READY * ('id=next' in body)}".encode())
        elif path == "/ready":
            ready.put(query)

    def log_message(self, *_):
        pass


def command(browser, folder):
    if browser == "chromium":  # the namespace makes us root, for whom Chromium has no sandbox
        options = ["--no-sandbox", "--no-first-run", "--disable-gpu", "--password-store=basic"]
        return ["chromium", *options, f"--user-data-dir={folder / '.config' / 'chromium'}"]
    profile = folder / ".mozilla" / "firefox" / "abcd.default"
    profile.mkdir(parents=True)
    (profile / "user.js").write_text(FIREFOX_SETTINGS)
    return ["firefox-esr", "--no-remote", "--profile", profile]


def main(browser, folder):
    import fcntl  # Windows has none, and must still be able to collect the test

    assert [name for _, name in socket.if_nameindex()] == ["lo"], "the browser must have no way out"
    with socket.socket() as any_socket:
        fcntl.ioctl(any_socket, 0x8914, struct.pack("16sH22x", b"lo", 0x41))  # SIOCSIFFLAGS: up and running
    threading.Thread(target=ThreadingHTTPServer(("127.0.0.1", 8000), Site).serve_forever, daemon=True).start()
    os.environ = {"PATH": os.environ["PATH"], "HOME": str(folder), "LANG": "C.UTF-8"}  # noqa: B003
    with ExitStack() as running:

        def start(*arguments, stdout=subprocess.DEVNULL):
            process = subprocess.Popen(arguments, env=os.environ, stdout=stdout, stderr=subprocess.DEVNULL)
            running.enter_context(process)
            running.callback(process.terminate)
            return process

        def press(key):
            subprocess.run(["xdotool", "key", key], env=os.environ, check=True)

        # A number of its own, since other namespaces' displays cannot be seen from here.
        number = 20_000 + os.getpid() % 20_000
        start("Xvfb", f":{number}", "-displayfd", "1", stdout=subprocess.PIPE).stdout.readline()
        os.environ["DISPLAY"] = f":{number}"
        start("openbox")
        process = start(*command(browser, folder), f"{SITE}/start")
        while (page := ready.get(timeout=90)) != "/last":
            time.sleep(READ_FOR.get(page, 2))
            press("Return")
        time.sleep(2)
        press("ctrl+d")
        time.sleep(3)
        press("Return")
        print("browsed", flush=True)
        sys.stdin.read()
        press("ctrl+shift+w" if browser == "chromium" else "ctrl+q")
        process.wait(60)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
