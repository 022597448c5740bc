"""Browsing some sites for a set time, as in Li's study."""

import math
from collections.abc import Collection, Iterator
from dataclasses import replace
from datetime import datetime, time
from functools import cached_property, partial
from random import Random
from typing import Annotated, Literal
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field

from ifusion.recording.document import Document
from ifusion.signals.addresses import site_of
from ifusion.study.schedule import MOST_BROWSING_DAYS, windows_from
from ifusion.study.settings import PARTICIPANT, FilledLine, Line, Mistake
from ifusion.study.steps.areas import MOST_AREAS, Area, area_mistakes
from ifusion.study.steps.base import Answer, StepResults, Task
from ifusion.study.steps.daily import DAILY
from ifusion.study.steps.domains import EVERY_SITE, Place, domain_rule, place_of
from ifusion.study.steps.judgments import JudgedState
from ifusion.study.steps.rate import AFTER_PAGE, asking_after_each_page, asking_in, judged_on_leaving, start_day
from ifusion.study.steps.run import StepRun, StudyContext
from ifusion.study.steps.simulated_searches import SimulatedSearches, in_areas
from ifusion.study.steps.simulation import INTERESTED, RANDOM, SCRIPTED_ANSWER, SimulatedParticipant

_PILOT_PAGES = 600
_USUAL_SECONDS = 6.2  # a page, on average: half an hour then gives the 290 views that each of Li's participants had
_FEWEST_VIEWS = 12
_DAY_SECONDS, _DAY_PAGE_SECONDS, _DAYS_OFF = 600, 30, 0.15  # of a pilot in a field study
_LIST_INTEREST = -1.0  # of a results page, as a z-score


def _domain(text: str) -> str:
    domain_rule(text)
    return text


def _address(text: str) -> str:
    if place_of(text) is None:
        raise ValueError("must be a whole address that begins with https:// or http://")
    return text


def _search_address(text: str) -> str:
    if text and "{query}" not in _address(text):
        raise ValueError("must hold {query} where the search terms go")
    return text


class BrowseState(JudgedState):
    """Its ratings are those that were asked for as each page was left."""

    judging: float = 0.0  # the seconds that those took, which the time limit leaves out
    answer: str = ""  # as written in the panel so far


class Browse(Task[BrowseState]):
    """Opens the recorded browser for a set time, or for the rest of a field study's period."""

    type_name = "browse"
    state_type = BrowseState
    table_names = ("queries", "areas")
    behaviours = (INTERESTED, RANDOM)

    start_page: Annotated[FilledLine, AfterValidator(_address)]
    """Where browsing begins. `ifusion://demo/` is the bundled site."""
    domains: list[Annotated[FilledLine, AfterValidator(_domain)]] = Field([], max_length=1000)
    """The sites of the study, each with its subdomains. Empty means the start page's site, and `*` every site."""
    outside: Literal["unrecorded", "block"] = "unrecorded"
    """Whether other sites open without being recorded, or do not open."""
    search: Annotated[Line, AfterValidator(_search_address)] = ""
    """The search engine of the address bar, such as `https://example.org/?q={query}`. Empty is DuckDuckGo."""
    until: Literal["time-up", "period-end"] = "time-up"
    """With `period-end` there are no `minutes`: the browser is opened and closed at will while the period lasts."""
    minutes: float = Field(30, gt=0, le=1440)
    """The time limit."""
    finish_early: bool = True
    """Whether participants may go on before the time is up."""
    areas: list[Area] = Field([], max_length=MOST_AREAS)
    """One table for each part of the pages that is measured by itself, such as the results of a search."""
    panel: bool = True
    """Whether `instructions` stay in sight, in a panel beside the page."""
    answer: Line = ""
    """A question that the panel asks, with a box for the answer. Using the panel does not count as reading the page."""

    @property
    def sites(self) -> list[str]:
        start = place_of(self.start_page)
        assert start is not None
        host = start.host
        if host.startswith("www.") and site_of(host) != host:  # `gov.uk` is many sites, and `www.gov.uk` one
            host = host.removeprefix("www.")
        return self.domains or [f"[{host}]" if ":" in host else host]

    @cached_property
    def _rules(self) -> list[Place]:
        return [domain_rule(site) for site in self.sites]

    def planned_minutes(self) -> float:
        return self.minutes if self.until == "time-up" else 0

    def records(self, url: str) -> bool:
        place = place_of(url)
        return place is not None and any(rule.covers(place) for rule in self._rules)

    def mistakes(self, study: StudyContext) -> Iterator[Mistake]:
        if not self.records(self.start_page):
            yield Mistake(("start_page",), "is outside the study's domains; add its site to them")
        if self.search and self.outside == "block" and not self.records(self.search):
            yield Mistake(("search",), "is outside the study's domains, so it would be blocked; add its site to them")
        yield from area_mistakes(self.areas)
        if self.until == "period-end":
            if "minutes" in self.model_fields_set:
                yield Mistake(("minutes",), 'has no use with until = "period-end"; take it out')
            if not study.periods:
                yield Mistake(("until",), "needs [[periods]]")
            elif any(window.day_count > MOST_BROWSING_DAYS for window in windows_from(study.periods)):
                longer = f"needs periods of {MOST_BROWSING_DAYS} days at most; for a longer study, use `repeat`"
                yield Mistake(("until",), longer)

    def outline(self, study: StudyContext) -> str:
        names = [study.tr("study.demo_site") if site == "demo" else site for site in self.sites]
        sites = study.tr("study.any_site") if EVERY_SITE in names else ", ".join(names)
        if study.settings.format == 1:  # whose consent text, and so its hash, must not change
            return study.tr("study.surfing_outline", sites=sites, minutes=self.minutes)
        # The rule for other sites stands here because it can differ from step to step.
        key = "study.browse_outline" if self.until == "time-up" else "study.field_outline"
        return " ".join([study.tr(key, sites=sites, minutes=self.minutes), *self._outside(study)])

    def _outside(self, study: StudyContext) -> Iterator[str]:
        if EVERY_SITE not in self.sites:
            yield study.tr("study.outside_blocked" if self.outside == "block" else "study.outside_unrecorded")

    def recorded(self, study: StudyContext) -> Iterator[str]:
        privacy = study.settings.privacy
        yield study.tr(
            {"full": "study.records_full", "path": "study.records_path", "site": "study.records_site"}[privacy.address]
        )
        if privacy.address != "site":
            yield study.tr("study.searches_kept" if privacy.keep_searches else "study.searches_removed")
            if privacy.keep_searches:
                yield study.tr("study.records_queries")
        if self.areas:
            yield study.tr("study.records_areas")
        if study.settings.format == 1:
            yield from self._outside(study)
        if PARTICIPANT in self.start_page + self.search:
            yield study.tr("study.site_gets_id")
        if self.answer:
            yield study.tr("study.records_panel_answer")

    def task_in_sight(self, study: StudyContext) -> str:
        return self.instructions if self.panel and study.settings.format > 1 else ""

    def results(self, run: StepRun[BrowseState]) -> StepResults:
        state, rate = run.state, asking_in(run)
        answers = [Answer("answer", text, self.answer, "text")] if (text := state.answer.strip()) else []
        if not (rate and (ratings := judged_on_leaving(run))):
            return StepResults(answers=answers)
        return StepResults(
            answers=answers,
            rated_steps=[run.id],
            ratings=ratings,
            judgments=[scale.id for scale in rate.scales(run.study)],
            asked=[rating.page for rating in ratings],
        )

    def without(self, state: BrowseState, pages: Collection[str]) -> BrowseState:
        return state.without(pages)

    def simulate(self, run: StepRun[BrowseState], participant: SimulatedParticipant) -> None:
        signal = 0.7 if participant.behaviour == INTERESTED else 0.0  # the correlation of interest and reading
        pace = math.exp(participant.own_random("pace").gauss(0, 0.2))
        if self.answer:
            run.save(BrowseState(answer=SCRIPTED_ANSWER))
        searches = SimulatedSearches(participant, self.search, signal) if self.search else None
        if self.until == "time-up" or not run.window:
            end = self.minutes * 60
            self._simulate_until(
                run, participant, end, min(_USUAL_SECONDS, end / _FEWEST_VIEWS) * pace, signal, searches
            )
            return
        for at, date in enumerate(run.window.dates):
            if at and participant.random.random() < _DAYS_OFF:
                continue
            _simulate_morning(replace(run, now=partial(datetime.combine, date, time())), participant)
            end = participant.now + _DAY_SECONDS * participant.random.lognormvariate(0, 0.4)
            self._simulate_until(run, participant, end, _DAY_PAGE_SECONDS * pace, signal, searches)

    def _simulate_until(
        self,
        run: StepRun[BrowseState],
        participant: SimulatedParticipant,
        end: float,
        usual: float,
        signal: float,
        searches: SimulatedSearches | None,
    ) -> None:
        """`usual` is the seconds of an average page."""
        random, start = participant.random, urlsplit(self.start_page)
        while participant.now < end:
            number = int(_PILOT_PAGES * random.random() ** 1.5) + 1
            page = Random(f"{participant.seed} {number}")
            words, appeal = round(page.lognormvariate(6.2, 0.6)) + 1, page.gauss(0, 1)
            interest = 0.5 * appeal + 0.85 * participant.own_random(f"page {number}").gauss(0, 1)
            engagement = signal * interest + math.sqrt(1 - signal**2) * random.gauss(0, 1)
            seconds = usual * math.exp(0.6 * engagement + random.gauss(0, 0.3) - 0.21)
            if searches:
                clicked, (listing, title) = searches.choose_rank(interest), searches.results_page()
                looking = min(usual / 2, end - participant.now + 0.001)
                self._simulate_view(run, participant, listing, title, looking, _LIST_INTEREST, clicked=clicked)
                if participant.now >= end:
                    break
            document = participant.recorder.open(f"{start.scheme}://{start.netloc}/pilot/page-{number}")
            seconds = min(seconds, end - participant.now + 0.001)
            if searches:
                searches.open_result(document, interest)
            self._simulate_view(
                run, participant, document, f"Pilot page {number}", seconds, interest, engagement, words
            )

    def _simulate_view(
        self,
        run: StepRun[BrowseState],
        participant: SimulatedParticipant,
        document: Document,
        title: str,
        seconds: float,
        interest: float,
        engagement: float = 0.0,
        words: int = 300,
        clicked: int | None = None,
    ) -> None:
        """`clicked` is the rank of the result that is followed, on a results page."""
        participant.read(document, title, seconds, engagement, words, in_areas(self.areas, seconds, clicked))
        if document.page:
            participant.interest[document.page.page] = interest
            if self.until == "period-end" or participant.now < self.minutes * 60:
                _simulate_leaving(run, participant, document.page.page, is_results_page=clicked is not None)


def _simulate_morning(run: StepRun[BrowseState], participant: SimulatedParticipant) -> None:
    participant.recorder.flush()
    drawn, given = start_day(run), run.state.ratings or []
    if rate := asking_in(run):
        new = [rate.simulated_rating(participant, page, at, DAILY) for at, page in enumerate(drawn, len(given) + 1)]
        run.save(run.state.model_copy(update={"ratings": [*given, *new]}))


def _simulate_leaving(
    run: StepRun[BrowseState], participant: SimulatedParticipant, page: str, is_results_page: bool
) -> None:
    if (rate := asking_after_each_page(run)) and rate.asks_on_leaving(run, page, is_results_page):
        given = run.state.ratings or []
        rating = rate.simulated_rating(participant, page, len(given) + 1, AFTER_PAGE)
        run.save(run.state.model_copy(update={"ratings": [*given, rating]}))
