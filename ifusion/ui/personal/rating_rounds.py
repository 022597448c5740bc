"""Rating in personal browsing: after Finish, when it was put off, and now and then in between."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer

from ifusion.i18n import tr
from ifusion.recording import rating_backlog
from ifusion.recording.rating_queue import RatingQueue, RatingRequest, unanswered
from ifusion.store.store import Store
from ifusion.ui.shell import Shell
from ifusion.ui.widgets import MessageScreen

if TYPE_CHECKING:
    from ifusion.ui.personal.rating_prompts import RatingPrompts
    from ifusion.ui.preferences.worker import PreferencesWorker


class RatingRounds:
    def __init__(
        self,
        shell: Shell,
        store: Store,
        worker: "Callable[[], PreferencesWorker]",
        notify: Callable[..., object],
        back: Callable[[], object],
        show_preferences: Callable[[], object],
    ) -> None:
        self._shell, self._store, self._worker, self._notify = shell, store, worker, notify
        self._back, self._show_preferences = back, show_preferences
        self._prompts: RatingPrompts | None = None

    def waiting_sessions(self) -> list[str]:
        return rating_backlog.awaiting_rating(self._store) or self._store.sessions.latest_ended()

    def still_to_rate(self, sessions: list[str]) -> int:
        from ifusion.preferences.session_pages import still_to_rate

        return still_to_rate(self._store, sessions)

    def offer_what_was_left(self) -> None:
        waiting = rating_backlog.awaiting_rating(self._store)
        if waiting and (count := self.still_to_rate(waiting)):
            self._notify(
                tr("personal.unrated", count=count),
                (tr("personal.rate_now"), lambda: self.rate_sessions(waiting)),
                (tr("personal.no_thanks"), lambda: rating_backlog.stop_awaiting(self._store, waiting)),
            )

    def finish(self, sessions: list[str]) -> None:
        """These have just ended."""
        from ifusion.preferences.session_pages import sessions_to_ask_about

        if rating_backlog.requests_of(self._store, sessions):
            self.rate_sessions(sessions_to_ask_about(self._store, sessions), more_from=sessions)
        else:
            self.rate_sessions(self.waiting_sessions())

    def rate_sessions(self, sessions: list[str], more_from: list[str] | None = None) -> None:
        """Ask about some ten pages of each, then offer the other pages of these sessions, or of `more_from`."""
        from ifusion.preferences.session_pages import first_round

        def finished() -> None:
            rating_backlog.stop_awaiting(self._store, sessions)
            self._offer_more(more_from or sessions)

        requests = first_round(self._store, sessions)
        if not requests:
            title, text = tr("personal.nothing_to_rate"), tr("personal.nothing_to_rate_text")
            return self._shell.present(MessageScreen(title, text, (tr("personal.back_to_browsing"), self._back)))
        rating_backlog.await_rating(self._store, sessions)
        return self._rate(requests, finished)

    def natural_break(self) -> None:
        self._prompting().natural_break()

    def stop_prompting(self) -> None:
        prompts, self._prompts = self._prompts, None
        if prompts:
            prompts.close()

    def _offer_more(self, sessions: list[str]) -> None:
        from ifusion.preferences.session_pages import choose_pages_to_rate

        rest = unanswered(self._store, rating_backlog.requests_of(self._store, sessions))
        if not rest:
            self._show_preferences()
            return
        more = choose_pages_to_rate(self._store, rest)
        screen = MessageScreen(
            tr("personal.round_done"),
            tr("personal.more_pages", count=len(rest)),
            (tr("personal.see_preferences"), self._show_preferences),
            (tr("personal.rate_more", count=len(more)), lambda: self._rate(more, lambda: self._offer_more(sessions))),
        )
        self._shell.present(screen)

    def _rate(self, requests: list[RatingRequest], then: Callable[[], object]) -> None:
        from ifusion.ui.rating import RatingScreen

        screen = RatingScreen(RatingQueue(self._store, requests))
        screen.rated.connect(lambda: self._prompting().rated())
        screen.finished.connect(then)
        screen.postponed.connect(self._back)
        self._shell.present(screen)
        QTimer.singleShot(100, screen, lambda: self._prompting().rated())  # the model is then ready at the end

    def _prompting(self) -> "RatingPrompts":
        from ifusion.ui.personal.rating_prompts import RatingPrompts

        self._prompts = self._prompts or RatingPrompts(
            self._store, self._worker(), self._notify, lambda requests: self._rate(requests, self._back)
        )
        return self._prompts
