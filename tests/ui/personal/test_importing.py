import sys
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from ifusion.store.imports import Imports
from ifusion.ui.home.controller import Home
from ifusion.ui.importing.screens import SitesScreen
from tests.other_browsers import chromium_profile, reading
from tests.ui.preferences.test_my_preferences import buttons, press, said, shell, until  # noqa: F401

# ruff: noqa: F811 (fixtures)

OFFER = "history and bookmarks from Chrome"
CHROME = {"win32": "AppData/Local/Google/Chrome/User Data", "darwin": "Library/Application Support/Google/Chrome"}


@pytest.fixture
def profile(tmp_path, monkeypatch):
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    for variable in ("XDG_CONFIG_HOME", "LOCALAPPDATA", "APPDATA"):
        monkeypatch.delenv(variable, raising=False)
    return chromium_profile(
        tmp_path / CHROME.get(sys.platform, ".config/google-chrome") / "Default", reading(90, sites=3)
    )


@pytest.fixture
def home(shell, tmp_path, profile):
    yield Home(shell, tmp_path / "own", "none")
    shell.close()


def click(shell, text):
    buttons(shell.currentWidget())[text].click()


def test_from_the_offer_to_preferences_by_keyboard_and_then_forgotten(shell, home, until):
    store = home.personal.store
    home.show()
    assert OFFER in said(shell)
    click(shell, "Import…")
    press(Qt.Key.Key_Return)
    until(lambda: isinstance(shell.currentWidget(), SitesScreen))
    assert "Sites: 3 of 3. Page views: 90." in said(shell) and not Imports(store.sql).exist()
    QTest.keyClicks(QApplication.focusWidget(), "site1")
    for key in ("Tab", "Tab", "Tab", "Space", "Tab"):
        press(getattr(Qt.Key, f"Key_{key}"))
    assert "Sites: 2 of 3" in said(shell)
    press(Qt.Key.Key_Return)
    until(lambda: "Import finished" in said(shell))
    assert {host for (host,) in store.sql.execute("SELECT host FROM pages")} == {
        "www.site0.example",
        "www.site2.example",
    }
    assert home.personal.import_offer() == ""
    click(shell, "See my preferences")
    until(lambda: "of reading" in said(shell))
    click(shell, "Forget…")
    click(shell, "Everything imported from other browsers")
    assert "sign-ins and the other browser are not touched" in said(shell)
    click(shell, "Forget it")
    until(lambda: not Imports(store.sql).exist() and not store.state.forgetting)


def test_the_offer_is_not_made_with_an_address_nor_once_declined(shell, home, until):
    home.personal.browse()
    until(lambda: OFFER in said(shell))
    home.personal.close_browser()
    home.personal.browse("about:blank")
    assert OFFER not in said(shell.currentWidget())
    home.show()
    click(shell, "No thanks")
    assert OFFER not in said(shell.currentWidget())


def test_a_damaged_history_is_explained_and_cancelling_leaves_no_copy(shell, home, profile, until):
    home.personal.show_import()
    click(shell, "Next")
    click(shell, "Cancel")
    assert not list(home.personal.store.folder.path.glob(".ifusion*"))
    (profile / "History").write_bytes((profile / "History").read_bytes()[:5000])
    click(shell, "Next")
    until(lambda: "damaged or cut short" in said(shell))
