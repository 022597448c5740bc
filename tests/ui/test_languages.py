"""Every screen at 1280×720, in a pseudo-language that reads from right to left, and in German.

Each tour is a generator that walks through real screens, and yields wherever there is one to inspect. A screenshot of
each is left in the test's temporary folder.
"""

import calendar
import csv
import re
import socket
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime

import pytest
from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QPainter
from PySide6.QtTest import QTest
from PySide6.QtWebEngineWidgets import QWebEngineView
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QLineEdit, QPushButton, QVBoxLayout, QWidget

from ifusion.gaze.source import CameraChoice
from ifusion.i18n import tr
from ifusion.i18n.catalogs import languages
from ifusion.i18n.translator import Translator
from ifusion.preferences.summary import Preferences
from ifusion.study.definition.reference import reference
from ifusion.study.definition.study import Study
from ifusion.study.definition.templates import TEMPLATES
from ifusion.study.definition.texts import study_texts
from ifusion.ui.browser import menus
from ifusion.ui.browser.profile import delete_now
from ifusion.ui.demo.controller import Demo
from ifusion.ui.desk.controller import Desk, open_desk
from ifusion.ui.home.controller import Home
from ifusion.ui.language import use_language
from ifusion.ui.personal.controller import PersonalBrowsing, PersonalOptions
from ifusion.ui.settings.screen import SEARCH_ENGINES
from ifusion.ui.shell import Shell
from ifusion.ui.study.controller import take_part
from tests import histories
from tests.experiments import experiment
from tests.studies import make_study
from tests.ui.wording import Inspection, PseudoTranslator

SIZE = QSize(1280, 720)
LANGUAGES = {"pseudo": PseudoTranslator(), "de": Translator("de")}


@dataclass(frozen=True)
class Stop:
    name: str
    window: QWidget | None = None  # if not the main one
    with_page: bool = False


class Visitor:
    def __init__(self, qtbot, request, tmp_path):
        self.qtbot, self.fixture, self.folder = qtbot, request.getfixturevalue, tmp_path
        self.data = set()  # what pages and studies say, which is not the program's to translate
        self.shell = Shell()
        self.shell.setFixedSize(SIZE)
        self.shell.show()
        self.shell.activateWindow()
        self.until(self.shell.isActiveWindow)

    @property
    def screen(self):
        return self.shell.currentWidget()

    def until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=60_000)

    def press(self, key):
        buttons = self.screen.findChildren(QAbstractButton)
        next(each for each in buttons if each.text() == tr(key) and each.isVisible()).click()

    def wait_for_title(self, title):
        self.until(lambda: title in self.shell.windowTitle())

    def ask_page(self, script):
        with self.qtbot.waitCallback(timeout=60_000) as answer:
            self.screen.current_tab.page().runJavaScript(script, 0, answer)
        return answer.args[0]

    def open_study(self, study, participant=None):
        self.note_data(study.content)
        take_part(self.shell, self.folder / "data", study.path, None, participant, lambda: None)

    def note_data(self, value):
        if isinstance(value, str):
            self.data.update(map(str.strip, value.splitlines()))
        elif isinstance(value, dict | list):
            for each in value.values() if isinstance(value, dict) else value:
                self.note_data(each)

    def personal(self):
        store = self.fixture("store")
        made = PersonalBrowsing(self.shell, store, PersonalOptions(CameraChoice(None)), lambda: None)
        self.shell.closing.connect(made.close_browser)
        return made


def start(visitor):
    Home(visitor.shell, visitor.folder / "home", "none").show()
    visitor.data.update(Translator(language)("language.name") for language in languages())  # each in its own words
    yield Stop("start")
    take_part(visitor.shell, visitor.folder / "data", visitor.folder / "gone.ifstudy", None, None, lambda: None)
    visitor.data.add("there is no such file")  # the cause is for the researcher
    yield Stop("study that cannot be opened")


def demo(visitor):
    Demo(visitor.shell, visitor.folder / "data", None, lambda: None).introduce()
    yield Stop("introduction")
    visitor.screen.first.click()
    yield Stop("camera check")


def browser(visitor):
    web, personal = visitor.fixture("web"), visitor.personal()
    personal.browse()
    yield Stop("new tab")
    window = visitor.screen
    window.go(web.page("/", "<title>Ψ</title>Ψ"))
    visitor.wait_for_title("Ψ")
    visitor.until(lambda: window.current_tab.progress == 100)
    window.commands["bookmark"].trigger()
    window.commands["find"].trigger()
    visitor.qtbot.keyClicks(QApplication.focusWidget(), "7")
    yield Stop("page, bookmarked, with the find bar")
    window.commands["menu"].trigger()
    with closing(QApplication.activePopupWidget()) as menu:
        yield Stop("main menu", menu)
    with closing(menus.tab_menu(window, window.current_tab)) as menu:
        menu.show()
        yield Stop("tab menu", menu)
    page = window.current_tab.focusProxy()
    visitor.until(
        lambda: QApplication.activePopupWidget() or visitor.qtbot.mouseClick(page, Qt.MouseButton.RightButton)
    )
    with closing(QApplication.activePopupWidget()) as menu:
        yield Stop("page menu", menu)
    visitor.ask_page("navigator.geolocation.getCurrentPosition(() => {})")
    visitor.until(lambda: any(notice.buttons and notice.tab for notice in window.notices.shown))
    yield Stop("notice")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))  # ours, and not listening
        window.go(f"http://127.0.0.1:{deaf.getsockname()[1]}/")
        visitor.until(lambda: any(each.isVisible() for each in window.current_tab.findChildren(QPushButton)))
    visitor.data.add("ERR_CONNECTION_REFUSED")
    yield Stop("error page")


def history(visitor):
    store = visitor.fixture("store")
    histories.fill(store, 150)
    sources = [*histories.HEADLINES, *histories.AUTHORS, "Book author price EUR"]
    sources += [f"{theme.site} {theme.subject} {theme.terms}" for theme in histories.THEMES]
    visitor.data.update(re.findall(r"\w+", " ".join(sources)))
    visitor.data.update(calendar.month_abbr)  # dates are Qt's to word
    return store


def rating(visitor):
    personal = visitor.personal()
    personal.rating.rate_sessions([])
    yield Stop("nothing to rate")
    personal.rating.rate_sessions([session.id for session in history(visitor).sessions.all()])
    yield Stop("rating")
    visits = [(f"https://a.example/{number}", "", 9) for number in range(13)]
    personal.rating.rate_sessions([histories.add_session(personal.store, datetime(2020, 1, 1, tzinfo=UTC), visits)])
    for _ in range(10):
        QTest.keyClick(visitor.screen, Qt.Key.Key_3)
    yield Stop("more to rate")


def preferences(visitor):
    personal = visitor.personal()
    personal.show_preferences()
    yield Stop("empty")
    Preferences().summary(history(visitor))
    personal.show_preferences()
    screen = visitor.screen
    visitor.until(lambda: screen.summary and not screen.status.text())
    for number, tab in enumerate(screen.tabs, 1):
        tab.click()
        yield Stop(f"tab {number}")
    screen.forget.click()
    yield Stop("forget panel")


def library(visitor):
    personal = visitor.personal()
    personal.browse()
    commands = visitor.screen.commands
    visitor.data.update([*calendar.month_name, *calendar.day_name, "AM", "PM", "kB", "bytes", "bin"])
    for name in ("history", "manage_bookmarks", "download_list"):
        commands[name].trigger()
        yield Stop(f"empty {name}")
    history(visitor).pages.add_bookmark("https://a.example/", "Ψ")
    commands["history"].trigger()
    yield Stop("history")
    visitor.press("preferences.forget")
    yield Stop("forgetting from the history")
    commands["manage_bookmarks"].trigger()
    visitor.press("library.edit")
    visitor.screen.address.setText("?")
    visitor.press("library.save")
    yield Stop("bookmark with a bad address")
    browser = personal.recorded.browser
    browser.profile.setDownloadPath(str(visitor.folder))
    browser.go(visitor.fixture("web").page("/1.bin", "1", Content_Type="application/octet-stream"))
    visitor.until(lambda: browser.files.all and browser.files.all[0].state == "saved")
    commands["download_list"].trigger()
    yield Stop("downloads")
    commands["help"].trigger()
    visitor.data.update(re.findall(r"\w+", " ".join(key for _, key in browser.shortcuts())))  # Qt names the keys
    yield Stop("help")


def settings(visitor):
    personal = visitor.personal()
    visitor.data.update([*SEARCH_ENGINES, *(Translator(language)("language.name") for language in languages())])
    personal.show_settings(lambda: None)
    yield Stop("settings")
    personal.store.settings.excluded = personal.store.settings.allowed_sites = ["127.0.0.1"]
    personal.store.settings.search = "http://127.0.0.1/?q={query}"
    screen = personal.show_settings(lambda: None)
    for field in (screen.own_engine, screen.start_page, screen.excluded.site):
        field.setText("? ?")
        QTest.keyClick(field, Qt.Key.Key_Return)
    yield Stop("settings with sites and mistakes")


def study(visitor):
    page = visitor.fixture("web").page("/", "<title>Ψ</title>Ψ")
    questions = [{"id": "age", "text": "Age", "type": "number"}, {"id": "mood", "text": "Mood"}]
    made = make_study(visitor.folder / "study", before=questions, after=[], surfing__start_page=page)
    visitor.open_study(made)
    visitor.press("study.consent_given")
    yield Stop("consent")
    for box in visitor.screen.findChildren(QAbstractButton):
        if box.isCheckable():
            box.setChecked(True)
    visitor.press("study.consent_given")
    yield Stop("identity")
    visitor.screen.findChild(QLineEdit).setText("P1")
    visitor.press("study.go_on")
    visitor.screen.findChild(QLineEdit).setText("?")
    visitor.press("study.go_on")
    yield Stop("questionnaire")
    visitor.screen.findChild(QLineEdit).setText("30")
    visitor.press("study.go_on")
    yield Stop("camera check")
    visitor.press("camera.without_camera")
    yield Stop("ready")
    visitor.press("study.withdraw")
    yield Stop("withdrawal")
    visitor.press("study.keep")
    visitor.press("study.begin")
    visitor.wait_for_title("Ψ")
    visitor.until(lambda: visitor.screen.current_tab.progress == 100)
    yield Stop("browsing")
    visitor.screen.end_requested.emit()
    visitor.wait_for_title(tr("rating.title"))
    yield Stop("rating")
    visitor.qtbot.keyClick(visitor.screen, Qt.Key.Key_4)
    yield Stop("review")
    visitor.press("study.make_file")
    visitor.data.update(re.findall(r"\b[A-Z\d]{4}(?:-[A-Z\d]{4})+", " ".join(Inspection(visitor.shell).texts())))
    yield Stop("finish")
    visitor.press("study.done")
    visitor.open_study(made)
    yield Stop("returning")


def catalog(visitor, template, **settings):
    made = experiment(visitor.folder / "study", template, **settings)
    for file in made.folder.glob("*.csv"):
        with file.open(encoding="utf-8") as rows:
            visitor.note_data(list(csv.reader(rows)))
    visitor.open_study(made, "P1")
    visitor.screen.take_part.click()
    visitor.press("study.consent_given")
    visitor.press("study.begin")
    window, seen = visitor.screen, set()
    for number in range(100):
        is_there = f"document.readyState === 'complete' && document.body?.dataset.at === '{number}'"
        visitor.until(lambda script=is_there: visitor.screen is not window or visitor.ask_page(script))
        if visitor.screen is not window:
            return
        if (kind := visitor.ask_page("document.body.className")) not in seen:
            seen.add(kind)
            visitor.wait_for_title(visitor.ask_page("document.title"))  # the window follows a moment later
            yield Stop(kind, with_page=True)
        if kind in ("basket-page", "pair-page"):
            return
        visitor.ask_page("document.querySelector('[data-do=next]').click()")


def basket(visitor):
    yield from catalog(visitor, "basket", items=2)


def pairs(visitor):
    yield from catalog(visitor, "pairs", items=3)


def desk(visitor):
    """The forms show the study file's own keys, reference and templates, which are English as the file is."""
    made = make_study(visitor.folder / "study")
    visitor.note_data(made.content)
    visitor.note_data(study_texts(Translator()))
    visitor.data.update(re.findall(r"[A-Za-z]+", reference()), ["Parquet", "Excel", "SPSS"])
    visitor.data.update(["interested", "texts.study.recorded_heading"])  # a pilot's behaviour, and a key
    visitor.data.update(template.summary for template in TEMPLATES.values())
    open_desk(visitor.shell, lambda: None)
    yield Stop("choice of study")
    tabs = Desk(visitor.shell, made.path, lambda: None).screen.tabs
    for index in range(tabs.count()):
        tabs.setCurrentIndex(index)
        yield Stop(f"tab {index + 1}")


@pytest.fixture
def visitor(qapp, qtbot, request, tmp_path, store):
    made = Visitor(qtbot, request, tmp_path)
    yield made
    made.shell.close()
    delete_now(made.shell)


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(
    "tour", [start, demo, browser, rating, preferences, library, settings, study, basket, pairs, desk]
)
def test_every_screen_is_translated_whole_and_mirrored(visitor, monkeypatch, tour, language):
    monkeypatch.setattr(Study, "tr", LANGUAGES[language])
    use_language(LANGUAGES[language])
    faults, cut_off = [], []
    for stop in tour(visitor):
        QApplication.processEvents()  # lays out what was just shown
        seen = Inspection(stop.window or visitor.shell, visitor.qtbot if stop.with_page else None)
        seen.picture.save(str(visitor.folder / f"{stop.name}.png"))
        assert seen.texts(), stop.name
        cut_off += [f"{stop.name}: {text!r}" for text in seen.cut_off(visitor.data)]
        if language == "pseudo":
            faults += [f"{stop.name}: untranslated: {text!r}" for text in seen.untranslated(visitor.data)]
            faults += [f"{stop.name}: not mirrored: {name}" for name in seen.unmirrored()]
    assert not faults, "\n".join(faults)
    assert not cut_off, "\n".join(cut_off)


class Painting(QWidget):
    def paintEvent(self, event):
        with QPainter(self) as painter:
            painter.drawText(QRect(0, 0, 10, 20), Qt.AlignmentFlag.AlignLeft, "Painted")
            painter.drawText(0, 0, "Ƀéĝíññíñğ óƒ…")


def test_each_check_can_fail(qapp, qtbot):
    use_language(PseudoTranslator())
    window, wording = QWidget(), tr("rating.not_saved")
    qtbot.addWidget(window)
    column, label, button = QVBoxLayout(window), QLabel(wording, wordWrap=True), QPushButton(tr("rating.later"))
    column.addWidget(label)
    column.addWidget(button)
    window.show()
    seen = Inspection(window)
    assert (seen.untranslated(), seen.cut_off(), seen.unmirrored()) == ([], [], [])

    button.setToolTip("A tip")
    button.setAccessibleName(tr("rating.progress", number=1, total="many"))
    button.setFixedWidth(30)
    button.setLayoutDirection(Qt.LayoutDirection.LeftToRight)
    label.setFixedSize(150, 20)
    column.addWidget(Painting(minimumHeight=20))
    column.addWidget(QLabel(wording[:9] + "…"))
    QApplication.processEvents()
    seen = Inspection(window)
    assert set(seen.untranslated()) == {"A tip", "Painted", button.accessibleName()}
    assert set(seen.cut_off()) == {wording, wording[:9] + "…", button.text(), "Painted", "Ƀéĝíññíñğ óƒ…"}
    assert seen.unmirrored() == ["QPushButton"]


def test_each_check_of_a_page_can_fail(qapp, qtbot):
    use_language(PseudoTranslator())
    view = QWebEngineView()
    qtbot.addWidget(view)
    view.show()
    with qtbot.waitSignal(view.loadFinished, timeout=60_000):
        view.setHtml("<p style='width: 10px; overflow: hidden'>English")
    seen = Inspection(view, qtbot)
    assert (seen.untranslated(), seen.cut_off(), seen.unmirrored()) == (["English"], ["English"], ["the page"])
