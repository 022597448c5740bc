"""Tabs, zoom and the window's size at the next start."""

from datetime import UTC, datetime, timedelta
from urllib.parse import urlsplit

import pytest
from PySide6.QtCore import QSize

from ifusion.recording.forgetting import DateRange, Site, forget
from tests.web import Web


def site(web, name):
    return f"http://{name}.localhost:{web.port}"


def views(owner):
    owner.personal.recorded.recorder.flush()
    return [title for (title,) in owner.store.sql.execute("SELECT title FROM documents JOIN pages ON page = id")]


def test_tabs_come_back_in_order_and_only_the_one_in_front_loads_or_is_a_view(owner, web):
    owner.start()
    for name in "abcd":
        owner.read(f"{web.root}/{name}")
    owner.press("Ctrl+3")
    owner.start()
    owner.until(lambda: owner.labels == ["/a", "/b", "/c", "/d"] and owner.document)
    assert owner.tab is owner.browser.tabs[1] and not owner.notices()[1:]
    assert [len(web.asked_for(f"/{name}")) for name in "abcd"] == [1, 2, 1, 1]
    assert sorted(views(owner)) == ["/a", "/b", "/b", "/c", "/d"]

    owner.browser.pages.request_close(owner.browser.tabs[3])
    owner.press("Ctrl+Shift+T")
    owner.until(lambda: views(owner).count("/d") == 2)
    owner.start()
    owner.until(lambda: owner.labels == ["/a", "/b", "/c", "/d"])
    assert owner.tab is owner.browser.tabs[3]


def test_an_address_opens_alone_and_the_saved_tabs_wait(owner, web):
    owner.start()
    owner.read(f"{web.root}/a")
    for _ in range(2):
        owner.start(f"{web.root}/b")
        owner.until(lambda: owner.document and owner.labels == ["/b"])
    owner.press("F10")
    owner.pick("Reopen 1 tab from last time")
    owner.until(lambda: owner.labels == ["/a", "/b"])
    owner.start(f"{web.root}/c")
    owner.until(lambda: owner.document)
    owner.start()
    owner.until(lambda: owner.labels == ["/a", "/b", "/c"])
    assert len(web.asked_for("/a")) == 1


def test_a_start_with_no_connection_or_quitting_at_once_loses_no_tab(owner):
    gone = Web()
    owner.start()
    urls = [owner.read(f"{gone.root}/{name}").address for name in "ab"]
    gone.close()
    owner.start()
    owner.start()
    owner.until(lambda: owner.tab.shows_placeholder and len(owner.labels) == 2)
    owner.start(browse=False)
    assert owner.store.state.tabs == urls


def test_a_tab_whose_address_lost_what_it_needs_comes_back_at_a_page_that_works(owner, web):
    def open_at(url, new_tab=True):
        owner.browser.go(url, new_tab)
        owner.until(lambda: owner.document and owner.document.real_title == urlsplit(url).path)

    send = "<button style='position: fixed; inset: 0; width: 100%; height: 100%'>Send</button>"
    web.page("/form", f"<title>/form</title><form method=post action=/answer>{send}</form>")
    owner.start()
    open_at(f"{web.root}/reset/a1b2c3d4e5f6a7b8c9d0e1f2")
    open_at(f"{web.root}/files")
    open_at(f"{web.root}/shared?rlkey=zzsecret123", new_tab=False)
    open_at(f"{web.root}/story?id=7&utm_source=mail&jsessionid=zzsecret456")
    open_at(f"{web.root}/form")
    owner.until(lambda: owner.tab.title() != "/form" or owner.click())
    owner.until(lambda: owner.document and owner.document.real_title == "/answer")
    owner.start(browse=False)
    assert owner.store.state.tabs == [web.root + path for path in ("/", "/files", "/story?id=7", "/form")]


def test_zoom_belongs_to_the_site_and_comes_back_with_the_window_s_size(owner, web):
    owner.start()
    first = owner.read(f"{site(web, 'small')}/a")
    owner.read(f"{site(web, 'small')}/b")
    owner.press("Ctrl+=", "Ctrl+=")
    assert first.zoomFactor() == pytest.approx(1.25)
    owner.read(f"{site(web, 'other')}/c", new_tab=False)
    assert owner.script("devicePixelRatio") == 1
    owner.shell.resize(701, 503)
    owner.start(f"{site(web, 'small')}/d")
    owner.until(lambda: owner.document and owner.script("devicePixelRatio") == 1.25)
    assert owner.shell.size() == QSize(701, 503)
    owner.press("Ctrl+0")
    owner.start(browse=False)
    assert owner.store.state.zoom == {}


def test_nothing_of_a_pause_an_excluded_site_or_a_private_window_is_stored(owner, web):
    def read_and_zoom(name):
        owner.read(f"{site(web, name)}/page")
        owner.press("Ctrl+=")

    owner.start(browse=False)
    owner.store.settings.excluded = ["zzexcluded.localhost"]
    owner.personal.browse()
    read_and_zoom("zzkept")
    read_and_zoom("later")
    owner.press("Ctrl+Shift+X")
    read_and_zoom("www.zzexcluded")
    owner.press("Ctrl+Shift+Space")
    read_and_zoom("zzpaused")
    owner.browser.private_requested.emit()
    private = owner.personal._private[0].currentWidget()
    with owner.qtbot.waitSignal(private.current_tab.loadFinished, timeout=60_000):
        private.go(site(web, "zzprivate"))
    private.commands["zoom_in"].trigger()
    owner.start(browse=False)
    assert (owner.store.state.tabs, owner.store.state.zoom) == (
        [f"{site(web, 'zzkept')}/page"],
        {"zzkept.localhost": 1.1},
    )
    in_database = [
        name
        for name in ("zzkept", "www.zzexcluded", "zzpaused", "zzprivate")
        if any("sqlite" in str(file) for file in owner.files_holding(name))
    ]
    assert in_database == ["zzkept"]

    owner.personal.browse()  # still paused: the tab from before the pause stays saved
    owner.until(lambda: owner.document)
    owner.start(browse=False)
    assert len(owner.store.state.tabs) == 1


def test_forgetting_takes_tabs_and_zoom_and_leaves_the_same_tab_in_front(store):
    store.state.tabs = ["https://www.gone.example/", "https://a.example/", "https://b.example/"]
    store.state.front_tab, store.state.zoom = 1, {"www.gone.example": 2, "a.example": 1.5}
    store.settings.start_page = "https://gone.example/"
    forget(store, Site("gone.example"))
    assert not store.settings.start_page
    assert (store.state.tabs[store.state.front_tab], store.state.zoom) == ("https://a.example/", {"a.example": 1.5})
    forget(store, DateRange(datetime.now(UTC) - timedelta(hours=1), datetime.now(UTC)))
    assert store.state.tabs == []  # never read, so nothing says that they are older
