"""Random text is typed into forms of many shapes in the real engine, and looked for in all that is kept."""

import json
import threading
from random import Random
from urllib.parse import parse_qsl, quote, urlsplit

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QInputMethodEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from ifusion.recording.privacy import PrivacyFilter
from ifusion.recording.recorder import Recorder, new_session
from ifusion.study.results.merge import merge
from ifusion.study.run.consent import consent_form
from ifusion.study.run.participation import Participation
from ifusion.study.run.review import stored_text
from ifusion.ui.browser.options import BrowserOptions
from ifusion.ui.capture.recorded_browser import RecordedBrowser
from ifusion.ui.shell import Shell
from tests.studies import make_study

PATIENCE = 60_000
HEAD = "<!doctype html><meta charset=utf-8><title>Form</title><p>Ask us</p>"
# The answer repeats what it was sent in its title, its text and a link.
ECHO = """<!doctype html><meta charset=utf-8><main></main><script>
const said = sessionStorage.said; document.title = 'About ' + said;
document.querySelector('main').innerHTML = `<p>${said} ${said} gardens</p><a href="/more?x=${said}">More ${said}</a>`
</script>"""
SAVE = (
    "<script>oninput = (e) => { const f = e.composedPath()[0]; sessionStorage.said = f.value ?? f.innerText }</script>"
)


def on_enter(script, field="<input autofocus><input>"):
    return f"""{field}<script>onkeydown = (e) => {{ if (e.key !== 'Enter') return;
    const v = sessionStorage.said, code = encodeURIComponent; {script} }}</script>"""


def shadowed(mode):
    return f"""<div id=h></div><script>const r = h.attachShadow({{mode: '{mode}'}});
    r.innerHTML = '<form action=/echo><input name=a><input name=b><button></button></form>';
    const f = r.querySelector('input'); f.onkeyup = () => sessionStorage.said = f.value; f.focus()</script>"""


SEARCHES = {
    "marked": "<form action=/echo><input type=search name=keys autofocus></form>",
    "lone": "<form action=/echo><input name=p autofocus><select name=in><option>all</select></form>",
    "posted": "<form action=/echo method=post role=search><input name=t autofocus></form>",
}
OTHERS = {
    "enquiry": "<form action=/echo><input name=name autofocus><input name=action><button></button></form>",
    "post": "<form action=/echo method=post><input name=message autofocus></form>",
    "redirect": "<form action=/onward><input name=name autofocus></form>",
    "new tab": "<form action=/echo target=_blank rel=opener><input name=name autofocus></form>",
    "legacy": "<form action=/echo accept-charset=windows-1252><input name=name autofocus></form>",
    "frame": "<iframe src=/framed onload='this.contentDocument.forms[0][0].focus()'></iframe>",
    "open shadow": shadowed("open"),
    "closed shadow": shadowed("closed"),
    "textarea": on_enter("location = '/echo?m=' + code(code(v))", "<textarea autofocus></textarea>"),
    "editable": on_enter("location = '/echo?m=' + code(JSON.stringify({v}))", "<div contenteditable autofocus></div>"),
    "split": on_enter("location = '/echo?' + v.split(' ').reverse().map((w, i) => `w${i}=${code(w)}`).join('&')"),
    "cut": on_enter("location = '/echo?m=' + code(v.slice(0, 13))"),
    "slug": on_enter(
        "history.pushState(0, '', '/t/' + v.normalize('NFD').toUpperCase().replace(/ /g, '-').replace(/[^\\w-]/g, ''));"
        "document.title = 'About ' + v"
    ),
    "route": on_enter("location.hash = '#/find/' + v; document.title = 'About ' + v"),
}


class Person:
    def __init__(self, qtbot, web, store, recorder):
        self.qtbot, self.web, self.store, self.recorder = qtbot, web, store, recorder
        self.random = Random(12)
        self.shell = Shell()
        options = BrowserOptions(search_url=web.root + "/engine/{query}")
        self.browsing = RecordedBrowser(self.shell, store, recorder, None, options)
        self.browser = self.browsing.browser
        self.browser.open_tab(None)
        self.browsing.present()
        self.shell.show()
        self.shell.activateWindow()
        web.page("/echo", ECHO)
        web.page("/framed", f"{HEAD}{SAVE}<form action=/echo target=_top><input name=name></form>")
        web.answer("/onward", self._redirect)

    @staticmethod
    def _redirect(request):
        ((_, text),) = parse_qsl(urlsplit(request.path).query)
        request.reply("", 302, Location=f"/echo?other={quote(text.upper())}")

    def close(self):
        self.browsing.close()
        self.recorder.end()
        self.shell.close()
        self.shell.deleteLater()

    def until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE)

    def script(self, source):
        answers = []
        self.browser.current_tab.web_page.runJavaScript(source, 0, answers.append)
        self.until(lambda: answers)
        return answers[0]

    def arrive(self, action, title):
        before = self.recorder.front
        action()

        def is_there():
            self.browsing.settle()  # which spares the wait for the script's own first look
            front = self.recorder.front
            return front and front is not before and front.real_title.startswith(title) and self.recorder.is_reading

        self.until(is_there)
        return self.recorder.front.page

    def visit(self, url, title):
        return self.arrive(lambda: self.browser.go(url), title)

    def words(self):
        return ["".join(self.random.choices("bcdfghjklmnpqrstvwxz", k=9)) for _ in range(3)]

    def fill(self, form, words):
        """The first word is typed, the second pasted, and the third composed with an accent."""
        self.visit(self.web.page("/form", HEAD + SAVE + form), "Form")
        self.until(lambda: self.script("performance.getEntriesByName('first-contentful-paint').length"))
        self.until(lambda: self.script("document.activeElement !== document.body"))
        self.script("sessionStorage.said = ''")
        keyboard = self.browser.current_tab.focusProxy()
        QTest.keyClicks(keyboard, f"{words[0]} ")
        QApplication.clipboard().setText(words[1])
        QTest.keyClick(keyboard, Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)
        self.until(lambda: words[1] in self.script("sessionStorage.said"))
        composed = QInputMethodEvent()
        composed.setCommitString(f" é{words[2]}")
        QApplication.sendEvent(keyboard, composed)
        QTest.keyClick(keyboard, Qt.Key.Key_Shift)
        self.until(lambda: words[2] in self.script("sessionStorage.said"))
        return keyboard

    def send(self, form, words):
        keyboard = self.fill(form, words)
        page = self.arrive(lambda: QTest.keyClick(keyboard, Qt.Key.Key_Return), "About")
        self.browser.bookmark(self.browser.current_tab)
        return page

    def send_all(self, forms):
        typed = {name: self.words() for name in forms}
        for name, form in forms.items():
            self.send(form, typed[name])
        return typed

    def thumbnail(self, page):
        self.recorder.flush()
        return self.store.pages.thumbnail(page.page)


@pytest.fixture
def person(qtbot, web, store):
    made = Person(
        qtbot, web, store, Recorder(store, PrivacyFilter(keeps_content=True), new_session("u", {}), watch_sleep=False)
    )
    yield made
    made.close()


def found_in(data, typed):
    """The shapes of which even half a word is there."""
    data = data.lower()
    return {name for name, words in typed.items() if any(word[:6].encode() in data for word in words)}


def database_of(store):
    return b"".join(file.read_bytes() for file in store.folder.path.glob("*.sqlite*"))


@pytest.mark.parametrize("keep_searches", [False, True])
def test_a_study_keeps_of_typed_text_just_what_its_consent_says(qtbot, web, tmp_path, keep_searches):
    changes = {"surfing__start_page": web.root, "surfing__domains": [], "privacy__keep_searches": keep_searches}
    study = make_study(tmp_path / "study", camera="off", before=[], after=[], **changes)
    said = json.dumps(consent_form(study).sections)
    assert ("Search terms that appear in an address or title are kept" in said) == keep_searches
    taking_part = Participation.enrol(study, tmp_path / "data", camera=False, publication=True, participant="p1")
    with taking_part.store as store:
        person = Person(qtbot, web, store, taking_part.recorder({}, watch_sleep=False))
        try:
            typed = person.send_all(SEARCHES | ({"enquiry": OTHERS["enquiry"]} if keep_searches else OTHERS))
            typed["prompt"] = person.words()
            person.browser.current_tab.web_page.ask = lambda *question: " ".join(typed["prompt"])
            person.visit(web.page("/asks", "<script>location = '/answer/' + prompt()</script>"), "/answer")
            typed["address bar"] = person.words()
            person.visit(" ".join(typed["address bar"]), "/engine")
            person.visit(f"{web.root}/find/a-doctor?q=node/12&code=005930", "/find")
        finally:
            person.close()
        taking_part.finish_step()
        taking_part.finish_step()
        assert taking_part.progress.place == "review"
        bundle = stored_text(taking_part.whole_bundle(taking_part.session)).encode()
        merge([taking_part.seal()], tmp_path / "study" / "researcher.key", tmp_path / "set")
        database = database_of(store)
    data_set = b"".join(file.read_bytes() for file in (tmp_path / "set").rglob("*") if file.is_file())
    for data in (database, bundle, data_set):
        assert found_in(data, typed) == ({*SEARCHES, "address bar"} if keep_searches else set())
        assert b"/find/a-doctor?q=node/12&code=005930" in data


def test_personal_browsing_keeps_searches_and_no_other_field(person):
    typed = person.send_all(SEARCHES | {name: OTHERS[name] for name in ("enquiry", "post", "textarea", "slug")})
    person.recorder.flush()
    assert b"gardens" in database_of(person.store)
    assert found_in(database_of(person.store), typed) == set(SEARCHES)


@pytest.mark.parametrize("shape", ["lone", "posted"])
def test_different_searches_are_different_pages_and_the_same_search_is_one(person, shape):
    person.recorder.privacy.keep_searches = False
    first, second = person.words(), person.words()
    pages = [person.send(SEARCHES[shape], words) for words in (first, second, first)]
    assert pages[0].page == pages[2].page != pages[1].page
    assert {page.url for page in pages} == {f"{person.web.root}/echo"}
    assert second[0] in person.store.pages.as_seen[pages[1].page].title


def test_a_thumbnail_waits_for_its_own_document_to_be_drawn(person, web):
    styled = threading.Event()
    web.answer("/slow.css", lambda request: (styled.wait(30), request.reply("", Content_Type="text/css")))
    slow = web.page("/slow", "<title>Slow</title><link rel=stylesheet href=/slow.css><body bgcolor=blue><p>Ferns")
    red = person.visit(web.page("/red", "<title>Red</title><body bgcolor=red><p>Diary"), "Red")
    person.until(lambda: person.thumbnail(red))
    page = person.arrive(lambda: person.script(f"location = '{slow}'"), "Slow")
    person.browsing.settle()
    assert person.thumbnail(page) is None
    styled.set()
    person.until(lambda: person.thumbnail(page))
    colour = QImage.fromData(person.thumbnail(page)).pixelColor(300, 200)
    assert colour.blue() > 200 > colour.red()


def test_no_thumbnail_shows_what_was_typed_on_another_page(person, web):
    words = person.words()
    person.send(OTHERS["post"], words)
    greeting = person.visit(
        web.page("/hello", f"<title>Hello</title><p>Dear {' '.join(words[:2])} é{words[2]}"), "Hello"
    )
    person.until(lambda: person.browsing._trackers[person.browser.current_tab]._shown.pictured >= 0)
    plain = person.visit(web.page("/plain", "<title>Plain</title><p>Ferns"), "Plain")
    person.until(lambda: person.thumbnail(plain))
    assert person.thumbnail(greeting) is None
