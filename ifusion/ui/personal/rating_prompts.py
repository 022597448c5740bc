"""Light rating during personal browsing, and keeping the model up to date."""

import random
import time
from collections.abc import Callable

from ifusion.i18n import tr
from ifusion.preferences.rating_prompts import Schedule, allow_prompts, choose_requests
from ifusion.preferences.worker import Learn, Nominate, Nominated, PreferencesReply, Summarise
from ifusion.recording.rating_queue import RatingRequest
from ifusion.store.store import Store
from ifusion.ui.preferences.worker import PreferencesWorker

_BREAK_LASTS = 20  # seconds; an answer that takes longer would interrupt the next thing
_SUMMARY_LASTS = 30 * 60  # seconds; working it out takes a process with the numeric libraries
_FIRST_SUMMARY_AFTER = 2 * 60  # seconds after the first break, so that a quick visit starts no process


class RatingPrompts:
    def __init__(
        self,
        store: Store,
        worker: PreferencesWorker,
        notify: Callable[..., object],
        rate: Callable[[list[RatingRequest]], object],
        clock: Callable[[], float] = time.time,
    ) -> None:
        self._store, self._notify, self._rate, self._clock = store, notify, rate, clock
        self._schedule = Schedule(store, clock)
        self._break: float | None = None
        self._summarised = clock() - _SUMMARY_LASTS + _FIRST_SUMMARY_AFTER
        self._worker = worker
        self._listening = self._worker.answered.connect(self._offer)

    def natural_break(self) -> None:
        if self._schedule.is_due():
            self._schedule.note_check()
            self._break = self._clock()
            self._worker.ask(Nominate())
        if abs(self._clock() - self._summarised) >= _SUMMARY_LASTS:
            self._summarise()

    def rated(self) -> None:
        self._worker.ask(Learn())
        self._summarise()

    def _summarise(self) -> None:
        """The new tab shows the stored summary."""
        self._summarised = self._clock()
        self._worker.ask(Summarise())

    def close(self) -> None:
        """No prompt comes after this. An update that is under way still finishes."""
        self._break = None
        PreferencesWorker.disconnect(self._listening)

    def _offer(self, answer: PreferencesReply) -> None:
        if not isinstance(answer, Nominated) or self._break is None:
            return
        began, self._break = self._break, None
        requests = choose_requests(answer.candidates, random.Random())
        if requests and self._clock() - began <= _BREAK_LASTS:
            self._schedule.note_offer()
            self._notify(
                tr("personal.prompt", count=len(requests)),
                (tr("personal.accept_prompt"), lambda: self._rate(requests)),
                (tr("personal.stop_prompts"), lambda: allow_prompts(self._store, False)),
            )
