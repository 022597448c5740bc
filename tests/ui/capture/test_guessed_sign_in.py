import pytest

from ifusion.recording.privacy import PrivacyFilter
from ifusion.recording.recorder import Recorder, new_session
from tests.end_to_end.test_typed_text import Person


@pytest.fixture
def person(qtbot, web, store):
    made = Person(qtbot, web, store, Recorder(store, PrivacyFilter(), new_session("u", {}), watch_sleep=False))
    yield made
    made.close()


def test_a_guess_shows_on_every_page_of_the_site_and_can_be_undone(person, web):
    def titles():
        person.recorder.flush()
        return [person.store.pages.get(page.page).title for page in pages]

    indicator = person.browser.indicator
    pages = [person.visit(f"{web.root}/{name}", f"/{name}") for name in ("before", "inbox")]
    person.until(lambda: person.thumbnail(pages[1]))
    assert indicator.state == "recording"
    person.script("document.body.innerHTML += '<button>Sign out</button>'")
    person.until(lambda: indicator.state == "confidential")
    assert person.thumbnail(pages[1]) is None
    pages.append(person.visit(f"{web.root}/after", "/after"))
    assert (indicator.state, titles()) == ("confidential", ["/before", "", ""])
    person.visit(f"http://localhost:{web.port}/elsewhere", "/elsewhere")
    assert indicator.state == "recording"
    person.browsing.keep_titles("127.0.0.1", True)
    assert titles() == ["/before", "/inbox", "/after"]
