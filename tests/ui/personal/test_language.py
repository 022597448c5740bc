import os
import subprocess
import sys

import pytest
from PySide6.QtCore import QLocale, Qt, QTimer
from PySide6.QtWidgets import QApplication, QDialog, QDialogButtonBox, QLabel, QMenu

from ifusion.i18n import tr
from ifusion.ui.home.controller import Home
from ifusion.ui.language import locale_for, use_own_language
from ifusion.ui.shell import Shell
from tests.ui.browser.conftest import downloads, open_browser, person  # noqa: F401
from tests.ui.browser.test_page_prompts import FILL

# ruff: noqa: F811 (fixtures)


@pytest.fixture
def open_home(qtbot, tmp_path):
    shells = []

    def start():
        shells.append(shell := Shell())
        home = Home(shell, tmp_path / "data", "none")
        shell.prepare_for_pages()
        shell.show()
        return shell, home

    yield start
    for shell in shells:
        shell.close()


def menu_of(browser):
    browser.show_menu()
    menu = QApplication.activePopupWidget()
    assert isinstance(menu, QMenu)
    texts = [action.text() for action in menu.actions()]
    menu.close()
    return texts


def cancel_text():
    box = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
    return box.buttons()[0].text().replace("&", "")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems keep the language elsewhere")
@pytest.mark.parametrize(
    ("variables", "setting", "name"),
    [
        ({"LANG": "de_AT.UTF-8"}, "", "Deutsch"),
        ({"LANG": "fr_FR.UTF-8", "LANGUAGE": "fr:de"}, "", "Deutsch"),
        ({"LANG": "fr_FR.UTF-8"}, "", "English"),
        ({"LANG": "de_DE.UTF-8"}, "en", "English"),
        ({"LANG": "de_DE.UTF-8"}, "xx", "Deutsch"),
    ],
)
def test_the_setting_comes_first_and_then_the_system(variables, setting, name):
    program = f"""
from PySide6.QtWidgets import QApplication
from ifusion.i18n import tr
from ifusion.ui.language import use_own_language
app = QApplication(["", "-platform", "offscreen"])
use_own_language({setting!r})
print(tr("language.name"))
"""
    environment = {key: value for key, value in os.environ.items() if not key.startswith(("LC_", "LANG"))} | variables
    done = subprocess.run([sys.executable, "-c", program], env=environment, capture_output=True, text=True, check=True)
    assert done.stdout.strip() == name


@pytest.mark.parametrize(
    ("language", "system", "formats"),
    [("de", "de_AT", "de_AT"), ("en", "en_GB", "en_GB"), ("en", "fr_FR", "fr_FR"), ("de", "en_GB", "de_DE")],
)
def test_the_system_s_formats_stay_unless_another_language_is_chosen(language, system, formats):
    assert locale_for(language, QLocale(system)).name() == formats


def test_a_choice_takes_effect_at_once_everywhere_and_is_kept(open_home, qtbot, web):
    shell, home = open_home()
    home.personal.browse(web.page("/a", "<title>T</title>"))
    browser = home.personal.recorded.browser
    qtbot.waitUntil(lambda: "Never record 127.0.0.1" in menu_of(browser), timeout=20_000)
    home.show()
    qtbot.keyClick(shell.currentWidget().language, Qt.Key.Key_D)
    assert shell.currentWidget().first.text() == "Surfen"
    assert shell.focusWidget() is shell.currentWidget().language
    assert (cancel_text(), shell.locale().toString(1.5), QLocale().toString(1.5)) == ("Abbrechen", "1,5", "1,5")

    home.personal.browse()
    qtbot.waitUntil(lambda: browser.toolbar.end.text() == "Beenden")
    assert browser.toolbar.back.accessibleName() == "Zurück" and "Aufzeichnung" in browser.indicator.text()
    assert {"Neuer Tab", "Startbildschirm", "127.0.0.1 nie aufzeichnen"} <= set(menu_of(browser))
    assert browser.current_tab.title() == "T"

    shell.close()
    use_own_language("en")
    assert cancel_text() == "Cancel"
    open_home()
    assert tr("home.browse") == "Surfen"


def test_a_warning_of_unsaved_work_is_recognised_in_qt_s_translation(person, qtbot, web):
    use_own_language("de")
    tab = person.visit(web.page("/a", f"<button {FILL} onclick='onbeforeunload = e => e.preventDefault()'>"))
    person.click()
    person.until(lambda: person.script("!!onbeforeunload"))
    said, timer = [], QTimer(interval=20)

    def answer():
        if isinstance(dialog := QApplication.activeModalWidget(), QDialog):
            said.extend(each.text() for each in dialog.findChildren(QLabel))
            dialog.reject()

    timer.timeout.connect(answer)
    timer.start()
    tab.visit(web.page("/b", "<title>B</title>"))
    qtbot.waitUntil(lambda: bool(said), timeout=20_000)
    timer.stop()
    assert any(tr("browser.leave_page") in text for text in said)


def test_back_and_forward_point_the_other_way_from_right_to_left(open_home):
    shell, home = open_home()
    home.personal.browse()
    toolbar = home.personal.recorded.browser.toolbar

    def arrows():
        return [each.icon().pixmap(18).toImage() for each in (toolbar.back, toolbar.forward)]

    left, right = arrows()
    shell.setLayoutDirection(Qt.LayoutDirection.RightToLeft)
    assert left != right and arrows() == [right, left]
