from base64 import b64encode

import pytest
from PySide6.QtCore import QObject, QTimer, QUrl, Slot
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QApplication, QCheckBox, QLabel, QLineEdit

from ifusion.ui.widgets import has_keyboard
from tests.ui.browser.driver import FILL, PATIENCE

READ_CLIPBOARD = "navigator.clipboard.readText().then(() => document.title = 'yes', () => document.title = 'no')"


@pytest.fixture
def on_dialog(person):
    """A page's dialog runs its own event loop, so it is answered from a timer."""
    timer = QTimer(interval=20)

    def answer_with(function):
        timer.timeout.connect(lambda: (dialog := QApplication.activeModalWidget()) and function(dialog))
        timer.start()

    yield answer_with
    timer.stop()


@pytest.mark.parametrize(("choice", "title"), [("Allow", "yes"), ("Block", "no"), (None, "no")])
def test_a_permission_is_asked_for_and_always_answered(person, web, choice, title):
    person.visit(web.page("/a", f'<button {FILL} onclick="{READ_CLIPBOARD}">'))
    person.click()
    notice = person.notice("wants to read what you have copied")
    if choice:
        person.choose(notice, choice)
    else:
        notice.dismiss()
    person.shows(title)


def test_one_answer_serves_repeated_requests_and_can_be_taken_back(person, web):
    ask = "Promise.all([1, 2, 3].map(() => navigator.clipboard.readText())).then(() => document.title = 'all')"
    person.visit(web.page("/a", f'<button {FILL} onclick="{ask}">'))
    person.click()
    person.choose(person.notice("wants to read"), "Allow")
    person.shows("all")
    assert not person.notices()
    person.press("Alt+F")
    person.pick("Reset this site's permissions")
    person.click()
    person.notice("wants to read")


def test_notifications_are_refused_without_asking(person, web):
    person.visit(web.page("/a", "<script>Notification.requestPermission(answer => document.title = answer)</script>"))
    person.shows("denied")
    assert not person.notices()


def test_a_question_stays_with_its_tab_and_goes_with_its_page(person, web):
    person.visit(web.page("/a", f'<button {FILL} onclick="{READ_CLIPBOARD}">'))
    person.click()
    notice = person.notice("wants to read")
    person.press("Ctrl+T")
    assert not notice.isVisible()
    person.press("Ctrl+1")
    assert notice.isVisible()
    person.visit(f"{web.root}/b")
    assert not person.notices()


def test_http_authentication_sends_only_what_was_typed(person, web):
    wrong, right = (f"Basic {b64encode(pair).decode()}" for pair in (b"ada:wrong", b"ada:right"))

    def members_only(request):
        if request.headers["Authorization"] == right:
            request.reply("<title>inside</title>")
        else:
            request.reply("<title>outside</title>Sign in", 401, WWW_Authenticate='Basic realm="club"')

    person.visit(web.answer("/club", members_only))
    for password in ("wrong", "right"):
        notice = person.notice("user name and password")
        person.shows("outside")
        assert has_keyboard(notice)
        person.type("ada")
        person.press("Tab")
        person.type(password)
        with person.qtbot.waitSignal(person.tab.loadFinished, timeout=PATIENCE):
            person.press("Return")
    person.shows("inside")
    assert [sent for headers in web.asked_for("/club") if (sent := headers["Authorization"])] == [wrong, right]


def test_a_picture_from_another_site_cannot_ask_for_a_password(person, web):
    web.page("/picture", "", 401, WWW_Authenticate='Basic realm="x"')
    person.visit(web.page("/a", f"<img src='http://localhost:{web.port}/picture'>"))
    assert web.asked_for("/picture")
    assert not person.notices()


def test_many_alerts_make_one_notice_and_no_dialog(person, web):
    tab = person.visit(web.page("/a", "<script>for (let i = 1; i <= 100; i++) alert('<b>' + i)</script>"))
    assert person.notices() == ["127.0.0.1 says: <b>100"]
    assert has_keyboard(tab)


def test_confirm_and_prompt_return_the_answer(person, web, on_dialog):
    def answer(dialog):
        dialog.findChild(QLineEdit).setText("Ada")
        dialog.accept()

    person.visit(f"{web.root}/a")
    on_dialog(answer)
    assert person.script("confirm('Sure?') + ' ' + prompt('Name?', 'x')") == "true Ada"


def test_a_page_that_keeps_asking_can_be_silenced(person, web, on_dialog):
    offered = []

    def refuse(dialog):
        box = dialog.findChild(QCheckBox)
        offered.append(box.isVisible())
        box.setChecked(box.isVisible())
        dialog.reject()

    person.visit(f"{web.root}/a")
    on_dialog(refuse)
    assert person.script("let yes = 0; for (let i = 0; i < 20; i++) yes += confirm('Stay?'); yes") == 0
    assert offered == [False, True]


def test_unsaved_work_is_asked_about_before_its_tab_closes(person, web, on_dialog):
    asked = []

    def stay_and_then_leave(dialog):
        asked.append(dialog.findChild(QLabel).text())
        dialog.done(len(asked) - 1)

    tab = person.visit(web.page("/a", f"<button {FILL} onclick='onbeforeunload = e => e.preventDefault()'>"))
    person.click()
    person.until(lambda: person.script("!!onbeforeunload"))
    person.press("Ctrl+T")
    on_dialog(stay_and_then_leave)
    person.browser.pages.request_close(tab)
    person.until(lambda: asked)
    assert person.script("location.pathname", tab) == "/a"
    person.browser.pages.request_close(tab)
    person.until(lambda: person.heard["tab_closed"] == [tab])
    assert asked == ["127.0.0.1 says: Leave this page? Changes that you made may not be saved."] * 2


def test_a_session_can_end_while_a_page_is_asking(person, web, on_dialog):
    tab = person.visit(f"{web.root}/a")
    on_dialog(lambda dialog: person.close())
    tab.web_page.runJavaScript("confirm('Still there?')")
    person.until(lambda: person.profile is None)
    assert QApplication.activeModalWidget() is None


def test_a_session_can_end_while_a_file_is_being_chosen(person, web, on_dialog):
    person.visit(web.page("/a", f"<input type=file {FILL}>"))
    on_dialog(lambda dialog: person.close())
    person.click()
    person.until(lambda: person.profile is None)
    assert QApplication.activeModalWidget() is None


def test_another_program_is_started_only_when_the_person_agrees(person, web):
    class Mail(QObject):
        @Slot(QUrl)
        def open(self, url):
            opened.append(url.toString())

    opened, mail = [], Mail()
    QDesktopServices.setUrlHandler("mailto", mail, "open")
    try:
        person.visit(web.page("/a", f"<a href='mailto:a@example.org' {FILL}>write</a>"))
        person.click()
        notice = person.notice("another program")
        assert not opened
        person.choose(notice, "Open")
        assert opened == ["mailto:a@example.org"]
        assert not person.tab.shows_placeholder
    finally:
        QDesktopServices.unsetUrlHandler("mailto")
