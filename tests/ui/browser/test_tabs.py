import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QWidget

from tests.ui.browser.driver import FILL


def test_keys_open_switch_close_and_reopen_tabs(person, web):
    first = person.visit(f"{web.root}/a")
    person.press("Ctrl+T")
    assert person.tab.shows_placeholder
    assert QApplication.focusWidget() is person.browser.toolbar.address
    person.visit(f"{web.root}/b")
    second = person.visit(f"{web.root}/c")
    for key, expected in (("Ctrl+Tab", first), ("Ctrl+Shift+Tab", second), ("Ctrl+1", first), ("Ctrl+9", second)):
        person.press(key)
        assert person.tab is expected is person.heard["current_changed"][-1]
    person.press("Ctrl+W")
    person.until(lambda: person.heard["tab_closed"] == [second])
    assert person.browser.tabs == [first]
    person.press("Ctrl+Shift+T")
    person.shows("/c")
    person.press("Alt+Left")
    person.shows("/b")
    person.press("Alt+Right")
    person.shows("/c")


def test_the_mouses_back_button_goes_back(person, web):
    person.visit(f"{web.root}/a")
    person.visit(f"{web.root}/b")
    person.click(Qt.MouseButton.BackButton)
    person.shows("/a")


def test_closing_the_last_tab_leaves_a_new_one_and_the_page_hears_of_it(person, web):
    tab = person.visit(web.page("/a", "<script>onpagehide = () => console.debug('bye')</script>"))
    said = []
    tab.web_page.on_console = said.append
    person.press("Ctrl+W")
    person.shows("New tab")
    person.until(lambda: len(person.browser.tabs) == 1)
    assert said == ["bye"]
    assert person.shell.isVisible()
    assert QApplication.focusWidget() is person.browser.toolbar.address


def test_a_page_stuck_in_a_loop_can_be_closed(person, web):
    tab = person.visit(web.page("/a", "<script>onbeforeunload = () => {}</script>"))
    said = []
    tab.web_page.on_console = said.append
    tab.web_page.runJavaScript("console.log('stuck'); for (;;);")
    person.until(lambda: said)
    person.press("Ctrl+W")
    person.until(lambda: person.heard["tab_closed"])


def test_a_blank_link_opens_a_tab_that_is_announced_before_it_loads(person, web):
    person.visit(web.page("/a", f"<a href=/b target=_blank {FILL}>b</a>"))
    said = []
    web.page("/b", "<title>b</title><script>console.log('first words')</script>")
    person.browser.tab_added.connect(lambda tab: setattr(tab.web_page, "on_console", said.append))
    person.click()
    person.shows("b")
    assert said == ["first words"]
    assert not person.tab.shows_placeholder
    assert QApplication.focusWidget() is person.tab.focusProxy()


def test_a_middle_click_opens_a_tab_behind(person, web):
    first = person.visit(web.page("/a", f"<a href=/b {FILL}>b</a>"))
    person.click(Qt.MouseButton.MiddleButton)
    person.until(lambda: person.browser.pages.strip.tabText(1) == "/b")
    assert person.tab is first


def test_a_sign_in_pop_up_can_answer_its_opener_and_close_itself(person, web):
    web.page("/pop", "<script>opener.document.title = 'signed in'; close()</script>")
    first = person.visit(web.page("/a", f"<button {FILL} onclick=\"window.open('/pop', '', 'width=300')\">"))
    person.click()
    person.until(lambda: person.heard["tab_closed"])
    assert person.shows("signed in") is first


def test_pop_ups_without_a_gesture_are_blocked_with_one_notice(person, web):
    person.visit(web.page("/a", "<script>for (let i = 0; i < 5; i++) open('/ad')</script>"))
    notice = person.notice("pop-up")
    assert len(person.browser.tabs) == len(person.notices()) == 1
    assert not web.asked_for("/ad")
    person.choose(notice, "Open")
    person.shows("/ad")


def test_dragged_tabs_keep_their_pages(person, web):
    first = person.visit(f"{web.root}/a")
    second = person.browser.open_tab(f"{web.root}/b")
    person.browser.pages.strip.moveTab(1, 0)
    assert person.browser.tabs == [second, first]
    assert person.tab is second
    person.press("Ctrl+2")
    assert person.tab is first


def test_a_title_stays_text(person, web):
    person.visit(web.page("/a", "<title>R&amp;D <img src=x></title>"))
    strip = person.browser.pages.strip
    assert strip.tabText(0) == "R&&D <img src=x>"
    assert "<img" not in strip.tabToolTip(0)
    assert person.shell.windowTitle() == "R&D <img src=x> – iFusion"


def test_the_context_menu_fits_what_was_clicked(person, web):
    person.visit(web.page("/a", f"<a href=/b {FILL}>b</a>"))
    person.click(Qt.MouseButton.RightButton)
    person.pick("Open link in new tab")
    person.until(lambda: web.asked_for("/b"))
    assert len(person.browser.tabs) == 2
    person.visit(web.page("/field", f"<textarea {FILL}></textarea>"))
    person.click(Qt.MouseButton.RightButton)
    assert {"Paste", "Undo"} <= set(person.menu())
    person.pick("Select all")
    person.visit(web.page("/plain", "<body style='user-select: none'>"))
    person.click(Qt.MouseButton.RightButton)
    person.pick("Back")
    person.until(lambda: person.address.endswith("/field"))


def test_the_tab_menu_duplicates_and_closes_others(person, web):
    person.visit(f"{web.root}/a")
    strip = person.browser.pages.strip
    strip.customContextMenuRequested.emit(strip.tabRect(0).center())
    person.pick("Duplicate tab")
    copy = person.shows("/a")
    strip.customContextMenuRequested.emit(strip.tabRect(1).center())
    person.pick("Close other tabs")
    person.until(lambda: person.browser.tabs == [copy])


@pytest.mark.parametrize("key", ["Ctrl+T", "Ctrl+Shift+Space"])
def test_keys_do_nothing_while_another_screen_shows(person, key):
    person.shell.present(QWidget())
    person.press(key)
    assert len(person.browser.tabs) == 1
    assert not person.heard["pause_toggled"]
