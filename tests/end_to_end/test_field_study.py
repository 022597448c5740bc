"""The diary template in the real program, by keyboard, over a week that passes as the test sets the clock."""

import time
from pathlib import Path

from ifusion.atomic import atomic_file
from ifusion.signals.events import Kind
from ifusion.store.store import Store
from ifusion.study.run.enrolments import enrolments
from ifusion.ui.input_guards import EARLY_SECONDS, QUIET_SECONDS
from tests.drop_servers import Nextcloud
from tests.end_to_end.desktop import wait_for
from tests.end_to_end.test_study import ARTICLES, Lab, ifusion, rows
from tests.studies import make_study


class Diary(Lab):
    def __init__(self, desktop, launch, data, study):
        self.desktop, self.data, self._clock = desktop, data, data.with_name("clock")
        command = (self._clock, "run", study.path, "--participant", "P1")
        self._launch = lambda: launch(*command, module="tests.end_to_end.set_clock", cwd=Path(__file__).parents[2])

    def set_clock(self, moment):
        with atomic_file(self._clock) as scratch:
            scratch.write_text(f"2031-03-{moment}")

    def open_at(self, moment, to):
        self.set_clock(moment)
        self.process = self._launch()
        self.desktop.wait_for_title(to)

    def wait_for_page(self, title):
        """Until it is stored as one of today's."""

        def is_stored():
            session = self.progress.sessions[-1]
            with Store.join(enrolments(self.data)[0].folder) as store:
                opened = store.sessions.opened(session.session, Kind.OPEN)
                today = [page for document, page in opened if document >= session.days[-1].first_document]
                return any(title in store.pages.get(page).title for page in today)

        wait_for(is_stored, title)

    def answer(self, then):
        self.press("Right", "space", "Tab", "Tab", "Return", then=then)

    @property
    def ratings(self):
        return self.progress.sessions[-1].steps["task"].state["ratings"] or []


def test_the_diary_is_taken_across_periods_killed_and_resumed(desktop, launch, tmp_path):
    with Nextcloud(tmp_path / "drop") as server:
        study = make_study(tmp_path / "study", "diary", send__to="nextcloud", send__address=server.address)
        diary = Diary(desktop, launch, tmp_path / "data", study)
        diary.open_at("03T19:00", to="A diary")
        diary.press("Tab", "space", "Tab", "Tab", "Return", then="Before you start")
        diary.answer(then="Ready to begin")
        diary.press("Return", then="Small Wonders")
        diary.read(*ARTICLES)
        diary.press("ctrl+e", then="Done for now?")
        diary.press("Tab", "Return", then="Voyagers")
        diary.end(crash=True)

        diary.open_at("04T08:00", to="Ready to carry on")
        diary.press("Return", then="Rate your pages")
        time.sleep(EARLY_SECONDS)
        desktop.key("5", "1")
        wait_for(lambda: len(diary.ratings) == 2, "two of the day's four ratings")
        diary.end(crash=True)

        diary.open_at("04T09:00", to="Ready to carry on")
        diary.press("Return", then="Voyagers")  # the day's questions have been put
        diary.read("aurora")
        diary.set_clock("06T00:00")
        desktop.wait_for_title("This period has ended")
        diary.end(crash=True)

        diary.open_at("06T08:00", to="This period has ended")
        diary.press("Return", then="Rate your pages")
        left = len(diary.progress.sessions[0].steps["rating"].state["pages"])
        diary.press(*"3" * left, then="About these days")
        diary.answer(then="Review")
        diary.press("Tab", "Return", then="Send this period")
        diary.press("Return", then="have been sent")
        diary.press("Return", then="Ready to begin")
        diary.press("Return", then="Small Wonders")
        diary.wait_for_page("Small Wonders")
        diary.read("bicycle")
        diary.set_clock("09T00:00")
        desktop.wait_for_title("This period has ended")
        time.sleep(QUIET_SECONDS)
        diary.press("Return", then="Rate your pages")
        diary.press("2", "4", then="About these days")
        diary.answer(then="A few last questions")
        diary.answer(then="Review")
        diary.press("Tab", "Return", then="send your results")
        diary.press("Return", then="have been sent")
        diary.end(crash=False)

    ifusion("merge", server.folder, "--key", study.folder / "researcher.key", "-o", tmp_path / "merged")
    periods = [(row["Status"], row["Days"], int(row["Ratings"])) for row in rows(tmp_path / "merged" / "periods.csv")]
    assert left in (2, 3, 4) and periods == [("returned", "2", 2 + left), ("returned", "1", 2)]
    asked = [row["Questionnaire"] for row in rows(tmp_path / "merged" / "answers.csv")]
    assert asked == ["entry", "period", "period", "exit"]
