import re
import shutil

import pytest
from PySide6.QtCore import QBuffer
from PySide6.QtGui import QImage

from ifusion.errors import IFusionError
from ifusion.recording.forgetting import Site, forget
from ifusion.ui.browser import user_agent
from ifusion.ui.browser.profile import accept_language, open_profile

MARK = "zq8secret"
WORKER = """
oninstall = (event) => event.waitUntil(caches.open('c').then((cache) => cache.add('/app/stored')));
onfetch = (event) => event.respondWith(caches.match('/app/stored'));
"""


def contents(file):
    try:
        return file.read_bytes()
    except OSError:  # a folder, or one of Chromium's passing files
        return b""


def files_holding(folder, text):
    forms = (text.encode(), text.encode("utf-16-le"))
    return [file for file in folder.rglob("*") if any(form in contents(file) for form in forms)]


def test_logins_survive_a_restart_only_with_a_folder(open_browser, web, tmp_path):
    web.page("/login", "<script>localStorage.name = 'Ada'</script>", Set_Cookie="session=1")
    for folder, cookie, name in ((tmp_path / "profile", "session=1", "Ada"), (None, None, "nobody")):
        person = open_browser(folder)
        person.visit(f"{web.root}/login")
        person.close()
        person = open_browser(folder)
        person.visit(f"{web.root}/again")
        assert web.asked_for("/again")[-1]["Cookie"] == cookie
        assert person.script("localStorage.name ?? 'nobody'") == name
        person.close()


def test_no_address_or_password_reaches_the_profile(open_browser, web, tmp_path):
    folder, picture = tmp_path / "profile", QBuffer()
    QImage(16, 16, QImage.Format.Format_RGB32).save(picture, "PNG")
    lasting = {"Cache_Control": "max-age=9999"}
    web.page("/icon.png", bytes(picture.data().data()), Content_Type="image/png", **lasting)
    web.page("/big.js", "function f() { return 1 };" * 500, Content_Type="text/javascript", **lasting)
    body = (
        f"<title>{MARK}</title><link rel=icon href='/icon.png?sig={MARK}'><script src='/big.js?key={MARK}'></script>"
        "<script>localStorage.kept = 'visible'; sessionStorage.a = 1; indexedDB.open('a')</script>"
        f"<form method=post action=/next><input type=password name=password value={MARK}></form>"
    )
    web.page("/a", body, **lasting)
    person = open_browser(folder)
    for _ in range(3):  # Chromium caches compiled scripts from their third run
        person.visit(f"{web.root}/between")
        tab = person.visit(f"http://me:{MARK}@127.0.0.1:{web.port}/a?token={MARK}")
        person.until(lambda: not person.tab.icon().isNull())
    tab.web_page.runJavaScript("document.forms[0].submit()")
    person.shows("/next")
    person.browser.go(web.page("/file", "x", Content_Type="application/zip") + f"?token={MARK}")
    person.notice("Saved")
    person.close()

    person.until(lambda: files_holding(tmp_path, "visible"))
    assert files_holding(tmp_path, MARK) == files_holding(tmp_path, "/between") == []
    assert not (folder / "Visited Links").is_file()
    person.until(lambda: shutil.rmtree(folder, ignore_errors=True) or not folder.exists())
    person = open_browser(folder)
    person.visit(f"{web.root}/between")
    assert person.script("localStorage.length") == 0


def install_worker(person, web):
    web.page("/app/worker.js", WORKER, Content_Type="text/javascript")
    web.page("/app/stored", f"<title>From the worker</title>{MARK}")
    register = "navigator.serviceWorker.register('worker.js'); navigator.serviceWorker.ready.then(() => ready = true)"
    person.visit(web.page("/app/", f"<script>{register}</script>"))
    person.until(lambda: person.script("globalThis.ready"))


def test_a_service_worker_and_its_cache_last_until_anything_is_forgotten(open_browser, web, store):
    person = open_browser(store.folder.profile)
    install_worker(person, web)
    person.close()
    person = open_browser(store.folder.profile)
    person.visit(f"{web.root}/app/other?token=Qx7Secret99")
    assert person.script("document.title") == "From the worker"
    person.close()
    assert files_holding(store.folder.path, MARK)
    assert files_holding(store.folder.path, "Qx7Secret99") == []
    forget(store, Site("127.0.0.1"))
    person = open_browser(store.folder.profile)
    person.visit(f"{web.root}/app/other")
    assert person.script("document.title") == "/app/other"
    assert files_holding(store.folder.path, MARK) == files_holding(store.folder.path, "worker.js") == []


def test_a_private_window_s_service_worker_goes_with_it(open_browser, web):
    person = open_browser(None)
    install_worker(person, web)
    person.visit(f"{web.root}/app/other")
    assert person.script("document.title") == "From the worker"
    person.close()
    person = open_browser(None)
    person.visit(f"{web.root}/app/other")
    assert person.script("document.title") == "/app/other"


def test_sites_see_an_ordinary_browser(person, web):
    person.visit(f"{web.root}/a")
    (headers,) = web.asked_for("/a")
    assert "Chrome/" in headers["User-Agent"]
    assert "Qt" not in headers["User-Agent"]
    assert "en" in headers["Accept-Language"]


@pytest.mark.parametrize("redirected", [False, True])
def test_only_a_sign_in_that_refuses_embedded_browsers_sees_firefox(person, web, monkeypatch, redirected):
    monkeypatch.setattr(user_agent, "REFUSES_EMBEDDED", "localhost")
    web.page("/sign-in", f"<title>/sign-in</title><script src=/own.js></script><img src={web.root}/other.png>")
    sign_in = f"http://localhost:{web.port}/sign-in"
    person.browser.go(web.page("/start", "", 302, Location=sign_in) if redirected else sign_in)
    person.until(lambda: web.asked_for("/own.js") and web.asked_for("/other.png"))
    person.visit(f"{web.root}/after")
    agents = {path: headers["User-Agent"] for path, headers in web.requests if path != "/favicon.ico"}
    if redirected:  # Qt 6.12.1 ignores a user agent that is set on a redirect
        del agents["/sign-in"]
    assert {path for path, agent in agents.items() if "Chrome" not in agent} == {"/sign-in", "/own.js"} & set(agents)
    assert re.fullmatch(r"Mozilla/5\.0 \([^()]+; rv:(\d+\.0)\) Gecko/20100101 Firefox/\1", agents["/own.js"])


def test_languages_are_sent_in_order():
    assert accept_language(["de-Latn-CH", "de-CH", "de"]) == "de-CH,de;q=0.9,en;q=0.8"
    assert accept_language(["C"]) == "en-US,en;q=0.9"


def test_a_folder_that_cannot_be_made_is_named(qapp, tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(IFusionError, match="cannot be written"):
        open_profile(tmp_path / "file" / "profile")
