"""A scripted participant's searches, and what they do in a study's areas."""

import math
from collections.abc import Sequence
from urllib.parse import quote_plus

from ifusion.recording.document import Document
from ifusion.recording.searches import Query, Searches
from ifusion.recording.typed_text import Entry, Form
from ifusion.signals.events import Kind
from ifusion.study.steps.areas import Area
from ifusion.study.steps.simulation import Happening, SimulatedParticipant

_RESULTS = 10  # on a page, and the elements of each area there
_ROW = 100  # pixels
_MOST_OPENED = 4


class SimulatedSearches:
    """Each page is reached from a list of results. With `signal`, better pages rank higher and match more."""

    def __init__(self, participant: SimulatedParticipant, address: str, signal: float) -> None:
        self._participant, self._address, self._signal = participant, address, signal
        self._searches = Searches(participant.run.store, participant.recorder)
        self._query = Query("")
        self._ranks: list[int] = []  # those of the query's results that have been opened
        self._left = 0

    def choose_rank(self, interest: float) -> int:
        random = self._participant.random
        if not self._left:
            self._query, self._ranks = Query(f"scripted query {random.randrange(1000)}"), []
            self._left = random.randint(1, _MOST_OPENED)
        self._left -= 1
        wanted = math.exp(1 - 0.5 * self._signal * interest + random.gauss(0, 0.6))
        free = (rank for rank in range(1, _RESULTS + 1) if rank not in self._ranks)
        self._ranks.append(min(free, key=lambda rank: abs(rank - wanted)))
        return self._ranks[-1]

    def results_page(self) -> tuple[Document, str]:
        """Not yet shown, and its title."""
        text = self._query.text
        form = Form({"": Entry(text, is_search=True)})
        document = self._participant.recorder.open(
            self._address.replace("{query}", quote_plus(text)), "typed", form=form
        )
        self._searches.listed(document, self._query)
        return document, f"Results for {text}"

    def open_result(self, document: Document, interest: float) -> None:
        self._searches.opened(document, self._query, self._ranks[-1])
        match = self._participant.random.gauss(0.5 + 0.12 * self._signal * interest, 0.18)
        self._searches.matched(document, self._query, round(min(1.0, max(0.0, match)), 4))


def in_areas(areas: Sequence[Area], seconds: float, clicked: int | None = None) -> list[Happening]:
    """No real page is at hand. A results page has ten of each area, read down to the one clicked; another has one."""
    happenings: list[Happening] = []
    for area in areas:
        for item in range(1, (_RESULTS if clicked else 1) + 1):
            name = {"name": area.name, "item": item}
            state = {**name, "left": 0, "top": item * _ROW, "width": 6 * _ROW, "height": _ROW, "hovered": False}
            happenings.append((0, Kind.AREA, {**state, "in_view": item <= 6}))
            if 6 < item <= (clicked or 0):
                happenings.append((seconds / 2, Kind.AREA, {**state, "in_view": True}))
            if item == clicked:
                happenings.append((0.75 * seconds, Kind.AREA, {**state, "in_view": True, "hovered": True}))
                happenings.append((seconds, Kind.AREA_CLICK, name))
    return happenings
