import pytest
from PySide6.QtWidgets import QApplication

from ifusion.palette import DARK, LIGHT
from ifusion.recording.privacy import PrivacyFilter
from ifusion.signals.recording import Page
from ifusion.ui.settings.screen import SEARCH_ENGINES, search_template
from ifusion.ui.settings.sites import SignedInSites
from ifusion.ui.theme import colours
from tests.histories import fill
from tests.studies import make_study


@pytest.mark.parametrize(
    ("typed", "template"),
    [
        ("example.org/?q=%s", "https://example.org/?q={query}"),
        *((address, address) for address in SEARCH_ENGINES.values()),
        *((bad, "") for bad in ("example.org", "file:///%s", "javascript:%s", "a.org/%s/%s", "%s.org", "%s", "")),
    ],
)
def test_a_search_engine_is_a_web_address_with_one_place_for_the_words(typed, template):
    assert search_template(typed) == template


def test_search_engine_and_start_page_apply_at_once_and_are_kept(owner, web):
    owner.start()
    owner.press("Ctrl+,", "End")
    screen = owner.screen
    owner.enter(screen.own_engine, "no engine")
    assert screen.engine_problem.isVisible() and not owner.store.settings.search
    owner.enter(screen.own_engine, f"{web.root}/find?q=%s")
    owner.tab_to(screen.start_page)
    owner.type(f"{web.root}/home")
    owner.press("Esc")  # with no Enter
    assert owner.browser.toolbar.home.isVisible()
    owner.enter(owner.browser.toolbar.address, "two words")
    owner.until(lambda: web.asked_for("/find?q=two+words"))
    owner.press("Alt+Home")
    owner.shows("/home")

    owner.read(f"{web.root}/last")
    owner.press("Ctrl+,")
    owner.tab_to(owner.screen.reopen.box)
    owner.press("Space")
    owner.start()
    owner.shows("/home")
    assert owner.labels == ["/home"] and not owner.store.state.tabs


def test_language_and_theme_reach_an_open_new_tab_but_no_study(owner, tmp_path):
    owner.start()
    owner.press("Ctrl+,")
    owner.tab_to(owner.screen.theme)
    owner.press("End")
    assert colours() is DARK
    owner.press("Shift+Tab", "D")
    assert (
        owner.shell.windowTitle() == "Einstellungen – iFusion" and QApplication.focusWidget() is owner.screen.language
    )
    owner.press("Esc")
    owner.until(lambda: owner.labels == ["Neuer Tab"])
    owner.start(browse=False)
    assert colours() is DARK
    owner.home.take_part(make_study(tmp_path / "study").path)
    assert colours() is LIGHT


@pytest.mark.parametrize("browsing", [True, False])
def test_the_lists_of_sites_change_what_is_recorded_with_or_without_an_open_browser(owner, web, browsing):
    owner.start(browse=False)
    store = owner.store
    fill(store, 5)
    host, sessions = store.sql.execute("SELECT host FROM pages").fetchone()[0], len(store.sessions.all())
    store.state.signed_in = [PrivacyFilter().digest(host), PrivacyFilter().digest("unseen.example")]
    store.settings.excluded = ["old.example"]
    if browsing:
        owner.personal.browse()
    screen = owner.personal.show_settings(owner.personal.browse)
    owner.enter(screen.excluded.site, "not a site")
    assert screen.excluded.problem.isVisible()
    owner.tab_to(screen.excluded.remove)
    owner.press("Space")
    owner.enter(screen.excluded.site, "http://www.Bank.localhost/login")
    owner.tab_to(screen.signed_in.list)
    owner.press("Down", "Space")
    assert screen.signed_in.list.count() == 1
    assert (store.settings.excluded, store.settings.allowed_sites) == (["bank.localhost"], [host])
    assert len(store.sessions.all()) == sessions + browsing
    owner.press("Space")
    assert not store.sql.execute("SELECT 1 FROM pages WHERE host = ? AND title != ''", (host,)).fetchone()
    owner.press("Esc")
    owner.read(f"http://bank.localhost:{web.port}/a")
    assert owner.browser.indicator.state == "unrecorded"


def test_signed_in_sites_are_found_among_many_hosts_a_slice_at_a_time(qtbot, store):
    for number in range(1200):
        store.pages.put(Page(f"p{number}", f"https://www.site{number:04}.example/"))
    store.state.signed_in = [PrivacyFilter().digest(f"site{number:04}.example") for number in (0, 1199)]
    qtbot.addWidget(card := SignedInSites(store, None))
    assert card.list.count() == 1
    qtbot.waitUntil(lambda: card.list.count() == 2)
