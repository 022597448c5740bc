"""Field studies, on a clock that the test sets."""

import csv
from collections import Counter
from contextlib import closing
from dataclasses import replace
from datetime import date, datetime, timedelta
from itertools import pairwise
from random import Random

import pytest

from ifusion.errors import InputError
from ifusion.study.definition.loading import advice, load_study
from ifusion.study.definition.packing import pack
from ifusion.study.pilot import run_pilot
from ifusion.study.reports.ethics import write_ethics_documents
from ifusion.study.results.merge import merge
from ifusion.study.run.consent import consent_form
from ifusion.study.run.enrolments import enrolments, studies_here
from ifusion.study.run.participation import Participation
from ifusion.study.run.periods import standing
from ifusion.study.run.progress import Phase
from ifusion.study.schedule import DAY, Period, period_mistakes, windows_for
from ifusion.study.steps.daily import is_new_day, pages_of_latest_day
from ifusion.study.steps.rate import start_day
from ifusion.study.steps.simulation import SimulatedParticipant
from tests.studies import PACKABLE, make_study, study_with, take_steps

MONDAY = datetime(2031, 3, 3, 10)
BROWSE = '[[steps]]\ntype = "browse"\nstart_page = "https://example.org/"\n'
ALL_PERIOD = BROWSE + 'until = "period-end"\n'
DAILY = '[[steps]]\ntype = "rate"\nask = "daily"\nsample = 3\n'


def periods(*tables):
    return "".join(f"[[periods]]\n{table.replace('; ', chr(10))}\n" for table in tables)


class Diarist:
    def __init__(self, study, data, now=MONDAY):
        self.study, self.data, self.now = study, data, now
        self.part = Participation.enrol(
            study, data, camera=False, publication=True, participant="P1", clock=lambda: self.now
        )

    def come_back(self, days=0):
        self.part.close()
        self.now += days * DAY
        self.part = Participation.resume(enrolments(self.data)[0].folder)
        self.part.clock = lambda: self.now

    def browse(self, *names):
        """As the window does. Gives the titles of the pages that are asked about first."""
        run = self.part.run
        drawn = start_day(run) if is_new_day(run) else []
        with closing(SimulatedParticipant(run, 0)) as reader:
            for name in names:
                reader.read(reader.recorder.open(f"https://example.org/{name}"), str(name), 5)
        return [self.part.store.pages.get(page).title for page in drawn]

    def finish(self):
        bundle = take_steps(self.part)
        self.part.seal()
        return bundle

    @property
    def due(self):
        found = standing(self.part.progress, self.now)
        return found and (found.state, found.number, found.missed)


@pytest.fixture
def join(tmp_path):
    joined = []

    def join(source=None, now=MONDAY, **changes):
        folder = tmp_path / "study"
        study = study_with(folder, source, camera="off") if source else make_study(folder, "diary", **changes)
        joined.append(Diarist(study, tmp_path / "data", now))
        return joined[-1]

    yield join
    for each in joined:
        each.part.close()


def table(folder, name):
    with (folder / f"{name}.csv").open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (periods('date = "2031-02-30"') + BROWSE, "periods[1].date: 2031-02-30 is not a day of the calendar"),
        (periods("date = 2031-02-30") + BROWSE, "2031-02-30 is not a day of the calendar"),
        (periods("date = 25.03.2031") + BROWSE, "year-month-day"),
        (periods('date = "03/25/2031"') + BROWSE, "year-month-day"),
        (periods("date = 2031-03-03T10:00:00") + BROWSE, "year-month-day"),
        (periods('date = "9999-12-31"') + BROWSE, "its year must be"),
        (periods("days = 2") + BROWSE, "needs either date"),
        (periods("day = 1; date = 2031-03-03") + BROWSE, "and not both"),
        (periods("day = 0") + BROWSE, "must be at least 1"),
        (periods('day = 1; opens = "22:00"; closes = "02:00"') + BROWSE, "needs days = 2"),
        (periods('day = 1; closes = "25:00"') + BROWSE, "must be a time"),
        (periods("day = 1; days = 3", "day = 3") + BROWSE, "periods[2]: opens before periods[1] has closed"),
        (periods("day = 1; days = 3; repeat = 2; every = 2") + BROWSE, "its repeats would overlap"),
        (periods("day = 1", "date = 2031-03-03") + BROWSE, "all periods need `date`, or all `day`"),
        (periods("day = 1; repeat = 100", "day = 200") + BROWSE, "100 periods at most"),
        ("sessions = 3\n" + periods("day = 1; repeat = 2") + BROWSE, "does not match the 2 periods"),
        (ALL_PERIOD, "needs [[periods]]"),
        (periods("day = 1; days = 8") + ALL_PERIOD, "7 days at most"),
        (periods("day = 1") + ALL_PERIOD + "minutes = 5\n", "minutes: has no use"),
        (periods("day = 1") + BROWSE + DAILY, 'one browse step, with until = "period-end"'),
        (periods("day = 1") + ALL_PERIOD + DAILY.replace("sample = 3\n", ""), "needs `sample`"),
        (periods('day = 1; closes = "12:00"', 'day = 1; opens = "13:00"') + ALL_PERIOD + DAILY, "share no day"),
    ],
)
def test_the_check_names_what_is_impossible_with_its_line(tmp_path, source, cause):
    with pytest.raises(InputError) as caught:
        study_with(tmp_path, source)
    assert cause in str(caught.value) and "line" in str(caught.value)


def test_dates_need_no_quotes_survive_packing_and_are_noted_when_past(tmp_path):
    study = study_with(tmp_path, periods("date = 2001-03-03; opens = 09:00:00; repeat = 2") + BROWSE, **PACKABLE)
    assert load_study(pack(study, None)).hash == study.hash
    assert "the last period ended on 2001-03-04, so nobody can join" in advice(study)


def test_sound_periods_give_windows_that_never_overlap():
    random, sound = Random(0), 0
    for _ in range(300):
        listed = [
            Period(day=random.randint(1, 30), days=random.randint(1, 4), repeat=random.randint(1, 3), every=every)
            for every in random.choices([None, 2, 7], k=2)
        ]
        days = Counter(day for period in listed for window in period.windows(date(2031, 3, 3)) for day in window.dates)
        assert (max(days.values()) == 1) == (not list(period_mistakes(listed)))
        if max(days.values()) == 1:
            sound += 1
            assert all(one.closes <= two.opens for one, two in pairwise(windows_for(listed, MONDAY)))
    assert 50 < sound < 250


@pytest.mark.parametrize(
    ("source", "said"),
    [
        (
            "day = 1; days = 7; repeat = 2",
            "14 days, and day 1 is the day on which you agree. It has 2 periods: day 1 to",
        ),
        ("date = 2031-03-03; days = 2; repeat = 3; every = 7", "16 days, from 2031-03-03 to 2031-03-18. It has 3"),
        (
            'day = 1; opens = "9:00"; closes = "17:00"',
            "over by then. It has 1 period: day 1 at 09:00 to day 1 at 17:00.",
        ),
    ],
)
def test_consent_and_the_ethics_documents_state_the_dates_and_the_questions(tmp_path, source, said):
    study = study_with(tmp_path / "study", periods(source) + ALL_PERIOD + DAILY)
    documents = [file.read_text("utf-8") for file in write_ethics_documents(study, tmp_path / "ethics")]
    for text in (consent_form(study).sections[0][1][0], *documents):
        assert said.split(". It has")[0] in text and said.split(". ")[-1] in text and "up to 3 pages" in text
    assert "30 minutes" not in documents[1] and "periods: One row" in documents[0]


def test_consent_names_a_few_periods_and_gives_the_rule_for_many(tmp_path):
    def task(name, **changes):
        return consent_form(make_study(tmp_path / name, "diary", **changes)).sections[0][1][0]

    assert "2 periods: day 1 to day 3; day 4 to day 6. There is a questionnaire at the start." in task("few")
    many = task("many", periods=[{"date": "2031-03-03", "repeat": 9, "every": 7}])
    assert "2031-03-03, and then every 7 days (9 in all)." in many and "Each period has a questionnaire." in many


def test_nothing_begins_before_its_window(join):
    person = join(periods('day = 1; opens = "8:00"; closes = "9:00"; repeat = 2') + BROWSE)
    assert person.part.progress.windows[0].opens == datetime(2031, 3, 4, 8)  # today's was over
    person.part.next_session()
    assert person.part.phase is Phase.WAITING and person.due == ("early", 1, 0)
    person.now = datetime(2031, 3, 4, 8)
    person.come_back()
    person.part.next_session()
    person.finish()
    person.part.next_session()
    assert person.part.phase is Phase.FINISHED and person.due == ("early", 2, 0)
    assert studies_here(person.data)[0].unsent


def test_missed_periods_are_skipped_and_show_in_the_data(join, tmp_path):
    person = join(periods=[{"day": 2, "days": 2, "repeat": 5}])
    person.come_back(3)
    assert person.due == ("open", 2, 1)
    person.part.next_session()
    assert [step.id for step in person.finish().steps] == ["entry", "task", "rating", "period"]
    person.come_back(2)
    person.part.next_session()
    assert person.part.progress.place == "task"  # the entry questions were for the first session that was taken
    person.browse("a", "b")
    person.come_back(30)
    assert person.part.is_cut_short
    person.part.end_period()
    assert [step.id for step in person.finish().steps] == ["task", "rating", "period"]
    assert person.due == ("over", 5, 2)
    person.part.next_session()
    assert [step.id for step in person.finish().steps] == ["exit"] and person.part.progress.complete

    files = [file.path for file in person.part.outbox()]
    for given, statuses in (
        (files, ["missed", "returned", "returned", "missed", "missed"]),
        (files[1:2], ["missed", "not returned", "returned", "not returned", "not returned"]),
    ):
        merged = merge(given, person.study.folder / "researcher.key", tmp_path / "merged")
        rows = table(tmp_path / "merged", "periods")
        assert [row["Status"] for row in rows] == statuses
        assert [rows[2][name] for name in ("Opens", "Days", "Views")] == ["2031-03-08T00:00", "1", "2"]
        assert rows[0]["Views"] == "" and float(rows[2]["DaysLate"]) == pytest.approx(28.42)
        assert next(each.flags for each in merged.sessions if each.number == 3) == ["late"]
    person.come_back()  # the database is gone from a shared computer
    assert person.part.progress.complete and [file.path for file in person.part.outbox()] == files


def test_a_wrong_clock_closes_nothing_and_asks_no_more(join):
    person = join()
    take_steps(person.part, 1)
    person.browse(*range(9))
    person.come_back(365)
    assert person.part.is_cut_short and person.due == ("over", 1, 0)
    person.come_back(-364)
    assert not person.part.is_cut_short and len(person.browse(*range(10, 19))) == 4
    for days in (-400, 399, 1):
        person.come_back(days)
        assert not person.part.is_cut_short and person.browse(f"at{days}") == []
    person.part.finish_step()
    assert len(person.part.whole_bundle(person.part.session).recording.pages) == 21


def test_a_period_s_end_skips_its_tasks_and_keeps_its_questions(join, tmp_path):
    asks = '[[steps]]\ntype = "questions"\n[[steps.questions]]\nid = "{}"\ntext = "Well?"\nask = "{}"\n'
    person = join(
        periods("day = 1; repeat = 2") + BROWSE + BROWSE + asks.format("a", "every") + asks.format("z", "last")
    )
    person.come_back(5)
    person.part.end_period()
    bundle = person.finish()
    assert [step.id for step in bundle.steps] == ["browse-1", "questions-1"] and bundle.period.days is None
    person.part.next_session()
    assert [step.id for step in person.finish().steps] == ["questions-2"]
    merged = merge([file.path for file in person.part.outbox()], person.study.folder / "researcher.key", tmp_path / "m")
    assert [each.flags for each in merged.sessions] == [["short session", "late"], ["missed period"]]


def test_a_page_that_was_unticked_once_begins_unticked_in_later_periods(join):
    person = join(periods("day = 1; repeat = 2") + ALL_PERIOD)
    person.browse("mail", "bank", "news")
    person.part.finish_step()
    mail, bank, _ = (page.id for page in person.part.store.sessions.pages(person.part.session.session))
    person.part.set_removed([mail, bank])
    person.part.seal()
    person.come_back(1)
    person.part.next_session()
    person.browse("news", "mail")
    person.part.finish_step()
    assert person.part.session.removed == [mail]


def test_each_day_is_asked_about_once_whatever_the_restarts(join):
    person = join(periods("day = 1; days = 4") + ALL_PERIOD + DAILY)
    assert person.browse(*range(5)) == []
    person.come_back()
    assert person.browse(*range(5, 10)) == []
    person.come_back(1)
    first = person.browse(*range(10))
    person.come_back()
    assert len(first) == 3 and person.browse() == []
    person.come_back(2)
    second = person.browse("last")
    assert len(second) == 3 and not set(first) & set(second)
    person.part.finish_step()
    put_off = [person.part.store.pages.get(page).title for page in person.part.run.state.pages]
    assert put_off == [*first, *second, "last"]


def test_every_page_of_a_day_has_the_same_chance(join):
    person = join(periods("day = 1") + ALL_PERIOD + DAILY)
    person.browse(*range(30), *[0] * 10)  # coming back to a page must not raise its chance
    run, drawn = person.part.run, Counter()
    pages = list(dict.fromkeys(run.pages()))
    for number in range(2000):
        day = run.session.days[0].model_copy(update={"first_document": -number})  # which seeds the draw
        other = replace(run, session=run.session.model_copy(update={"days": [day]}))
        drawn.update(pages.index(page) for page in pages_of_latest_day(other)[:3])
    assert len(drawn) == 30 and min(drawn.values()) > 150 and max(drawn.values()) < 250  # 200 each, with an SD of 13


def test_a_pilot_plays_days_and_misses_some_periods(tmp_path):
    study = study_with(
        tmp_path / "study", periods("date = 2031-03-03; days = 2; repeat = 4; every = 7") + ALL_PERIOD + DAILY
    )
    files = run_pilot(study, 4, tmp_path / "pilot")
    merge(files, study.folder / "researcher.key", tmp_path / "merged", include_pilot=True)
    rows = table(tmp_path / "merged", "periods")
    assert len(rows) == 16 and {row["Status"] for row in rows} == {"returned", "missed"}
    assert all(0 < int(row["Ratings"]) <= 3 * int(row["Days"]) for row in rows if row["Status"] == "returned")
    days = {row["Start"][:10] for row in table(tmp_path / "merged", "page_views")}
    assert days == {str(MONDAY.date() + timedelta(days=7 * week + day)) for week in range(4) for day in (0, 1)}
