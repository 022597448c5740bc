"""What the new tab shows of the person's reading. It comes from the stored summary, so it need not wait."""

from collections.abc import Callable
from datetime import date, timedelta

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QVBoxLayout, QWidget

from ifusion.i18n import tr
from ifusion.preferences.cache import last_summary
from ifusion.preferences.durations import duration
from ifusion.preferences.types import HalfRead, Suggestion, Week
from ifusion.preferences.worker import PreferencesReply, Summarise, Summarised
from ifusion.store.history import History
from ifusion.store.store import Store
from ifusion.ui.preferences import words
from ifusion.ui.preferences.suggestion_entry import SuggestionActions, SuggestionEntry
from ifusion.ui.preferences.worker import PreferencesWorker
from ifusion.ui.widgets import Card, beside, button, narrow, stacked, titled

_HALF_READ, _SUGGESTIONS = 2, 3
_WEEK_LASTS = timedelta(days=2)  # an older brief is not of this week
_STAYS_MS = 1500  # a new tab that is left at once starts no process


class LateDigest(QWidget):
    """In place of a digest that has yet to be worked out, as after an import, forgetting, or some days away."""

    def __init__(self, worker: PreferencesWorker, digest: Callable[[], QWidget | None]) -> None:
        super().__init__()
        self._digest, self._column = digest, QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        worker.answered.connect(self._show)
        QTimer.singleShot(_STAYS_MS, self, lambda: worker.ask(Summarise()) if self.isVisible() else None)

    def _show(self, answer: PreferencesReply) -> None:
        if isinstance(answer, Summarised) and self._column.isEmpty() and (digest := self._digest()):
            self._column.addWidget(digest)


def is_digest_due(store: Store) -> bool:
    """Whether there is a history, but no summary of it that is recent enough to show."""
    summary = last_summary(store)
    if summary is None or not summary["pages"]:
        return History(store.sql).has_views()
    return bool(summary["week"] and not _is_this_week(summary["week"]))


def _is_this_week(week: Week) -> bool:
    return date.today() - date.fromisoformat(week["until"]) < _WEEK_LASTS


def reading_digest(
    store: Store, open_url: Callable[[str], object], show_preferences: Callable[[], object]
) -> QWidget | None:
    """The week in brief, pages left half read, and suggestions. None if there is nothing to show.

    It wants a width of 620 or more. To keep it fresh, ask the preferences worker to `Summarise` now and then.
    """
    if (summary := last_summary(store)) is None:
        return None
    actions, cards = SuggestionActions(store, open_url), []
    if (week := summary["week"]) and _is_this_week(week):
        cards.append(_week(week, show_preferences))
    if begun := actions.wanted(map(_as_suggestion, summary["half_read"]))[:_HALF_READ]:
        entries = [SuggestionEntry(each, actions, can_save=False) for each in begun]
        cards.append(titled(tr("preferences.half_read"), "", *entries))
    if links := actions.wanted(summary["links"])[:_SUGGESTIONS]:
        cards.append(
            titled(tr("preferences.suggestions"), "", *(SuggestionEntry(each | {"why": ""}, actions) for each in links))
        )
    return stacked(*cards, gap=10) if cards else None


def _as_suggestion(page: HalfRead) -> Suggestion:
    why = tr("preferences.stopped_at", share=words.percent(page["shown"]))
    return Suggestion(title=page["title"], url=page["url"], site=page["site"], why=why)


def _week(week: Week, show_preferences: Callable[[], object]) -> Card:
    time = tr("preferences.reading_time", time=duration(week["seconds"])) if week["seconds"] else ""
    lines = [
        narrow(tr("preferences.week"), "heading"),
        narrow(words.facts(tr("preferences.pages", count=week["pages"]), time)),
    ]
    if week["topics"]:
        lines.append(narrow(tr("preferences.week_topics", topics=words.facts(*week["topics"])), "quiet"))
    return Card(beside((stacked(*lines, gap=2), 1), (button(tr("preferences.title"), show_preferences), 0)))
