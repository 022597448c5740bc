import re

from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QLineEdit, QWidget

from ifusion import i18n
from ifusion.i18n.translator import Translator
from ifusion.study.definition.texts import study_texts
from ifusion.ui.widgets import has_keyboard
from tests.ui.browser.driver import FILL


def test_one_click_pauses_and_leaves_the_keyboard_with_the_page(person, web):
    tab, indicator = person.visit(f"{web.root}/a"), person.browser.indicator
    QTest.mouseClick(indicator, Qt.MouseButton.LeftButton)
    assert "Paused" in indicator.text()
    assert has_keyboard(tab)
    person.press("Ctrl+Shift+Space")
    assert person.heard["pause_toggled"] == [True, False]
    indicator.set_camera("Too dark", False)
    indicator.set_countdown("5 min left")
    assert indicator.accessibleName() == "Recording, ⚠ Too dark, 5 min left"


def test_a_private_window_cannot_be_made_to_say_that_it_records(open_browser):
    person = open_browser(private=True)
    person.browser.indicator.click()
    assert person.browser.indicator.state == "private"
    assert not person.heard["pause_toggled"]


def test_bookmarking_twice_keeps_the_bookmark_and_the_star_removes_it(person, web):
    tab = person.visit(f"{web.root}/a")
    person.press("Ctrl+D", "Ctrl+D")
    assert person.library.marks == {f"{web.root}/a": "/a"}
    assert set(person.heard["bookmarked"]) == {tab}
    assert QApplication.activeModalWidget() is None
    person.press("Ctrl+T", "Ctrl+D")
    assert len(person.library.marks) == 1
    person.choose(person.tab.placeholder, "/a")
    person.shows("/a")
    person.browser.toolbar.star.click()
    assert not person.library.marks


def test_find_counts_searches_and_not_keystrokes(person, web):
    tab = person.visit(web.page("/a", "<p>tide Tide tide moon</p>"))
    person.press("Ctrl+F")
    person.type("tidx")
    bar = person.browser.find_bar
    person.until(lambda: bar.count.text() == "No matches")
    person.press("Backspace")
    person.type("e")
    person.until(lambda: bar.count.text() == "1 of 3")
    person.press("Return")
    person.until(lambda: bar.count.text() == "2 of 3")
    assert person.heard["found"] == [tab]
    person.press("Ctrl+F")
    person.type("moon")
    assert person.heard["found"] == [tab, tab]
    person.press("Esc")
    assert not bar.isVisible()
    assert has_keyboard(tab)
    person.press("F3")
    assert bar.isVisible()
    person.visit(f"{web.root}/b")
    assert not bar.isVisible()


def test_zoom_steps_and_resets(person, web):
    tab = person.visit(f"{web.root}/a")
    width = person.script("innerWidth")
    person.press("Ctrl++", "Ctrl+=")
    assert person.browser.toolbar.zoom.text() == "125%"
    person.until(lambda: person.script("innerWidth") < width)
    person.press("Ctrl+0")
    assert tab.zoomFactor() == 1
    assert not person.browser.toolbar.zoom.isVisible()


def test_full_screen_keeps_the_indicator_and_escape_leaves(person, web):
    person.visit(web.page("/a", f"<button {FILL} onclick='this.requestFullscreen()'>"))
    person.click()
    person.until(person.shell.isFullScreen)
    indicator = person.browser.indicator
    assert not person.browser.toolbar.isVisible()
    assert person.browser.childAt(indicator.mapTo(person.browser, indicator.rect().center())) is indicator
    person.until(lambda: person.script("!!document.fullscreenElement"))
    person.press("Esc")
    person.until(lambda: not person.script("!!document.fullscreenElement"))
    assert not person.shell.isFullScreen()
    assert person.browser.toolbar.isAncestorOf(indicator)
    assert indicator.isVisible()


def test_full_screen_ends_when_another_screen_follows(person):
    person.press("F11")
    assert person.shell.isFullScreen()
    person.shell.present(QWidget())
    assert not person.shell.isFullScreen()


def test_a_notice_takes_no_focus_but_can_be_reached(person, web):
    tab, chosen = person.visit(f"{web.root}/a"), []
    notice = person.browser.notify("<b>Restore?</b>", ("Restore", lambda: chosen.append(True)))
    assert notice.isVisible()
    assert has_keyboard(tab)
    person.press("F6", "Return")
    assert chosen == [True]
    assert has_keyboard(tab)
    assert not person.notices()
    person.close()
    notice.dismiss()


def test_the_keys_and_menu_entries_of_the_application(person, web):
    heard = []
    person.browser.end_requested.connect(lambda: heard.append("end"))
    person.browser.private_requested.connect(lambda: heard.append("private"))
    person.browser.add_menu_action("Likes & dislikes", lambda: heard.append("own"), "Ctrl+Shift+Y")
    person.press("Ctrl+E", "Ctrl+Shift+N", "Ctrl+Shift+Y", "Alt+F")
    person.pick("Likes && dislikes")
    assert heard == ["end", "private", "own", "own"]


def test_without_navigation_there_is_only_the_page_and_the_indicator(open_browser, web):
    person = open_browser(navigation=False, end_button=False)
    person.visit(f"{web.root}/a")
    tab = person.visit(web.page("/b", f"<title>/b</title><a href=/c target=_blank {FILL}>c</a>"))
    started = []
    tab.navigating.connect(lambda url, kind: started.append(url.path()))
    person.click(Qt.MouseButton.BackButton)
    person.press("Alt+Left", "Back", "Backspace", "F5", "Ctrl+R", "Ctrl+T", "Ctrl+W", "Ctrl+L")
    person.click()
    assert person.shows("/c") is tab
    assert started == ["/c"]
    controls = person.browser.findChildren(QAbstractButton) + person.browser.findChildren(QLineEdit)
    assert [control for control in controls if control.isVisible()] == [person.browser.indicator]


def test_every_control_has_a_name_and_each_name_can_be_replaced(open_browser, web):
    names = study_texts(Translator())["browser"]
    i18n.activate(Translator(overrides={f"browser.{name}": f"§{name}" for name in names}))
    person = open_browser(start_url=f"{web.root}/a")
    person.visit(f"{web.root}/a")
    person.press("Ctrl+F")
    controls = person.browser.findChildren(QAbstractButton) + person.browser.findChildren(QLineEdit)
    names = [control.accessibleName() or control.text() for control in controls if control.isVisible()]
    person.press("Alt+F")
    names += person.menu()
    person.pick("§zoom_reset")
    assert len(names) > 20
    assert [name for name in names if not re.fullmatch(r"§\w+", name)] == []


def test_a_translation_with_stray_braces_still_shows():
    tr = Translator(overrides={"browser.failed_offline": "{site} {0} {"})
    assert tr("browser.failed_offline", site="a") == "{site} {0} {"
    assert tr("browser.failed_timeout", site="{sight}") == "{sight} took too long to answer."


def test_nothing_ticks_while_idle(person, web):
    person.visit(f"{web.root}/a")
    timers = person.browser.findChildren(QTimer)
    assert timers
    person.until(lambda: not any(timer.isActive() for timer in timers))
