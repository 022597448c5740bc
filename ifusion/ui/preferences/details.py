"""One page: what was inferred and why, with correcting, opening and forgetting."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from ifusion.i18n import tr
from ifusion.preferences.durations import duration
from ifusion.preferences.types import PageRow
from ifusion.ui.preferences import words
from ifusion.ui.preferences.actions import Actions
from ifusion.ui.widgets import Card, button, narrow, row, shorten, strong

_LONGEST_TITLE = 110


class PageDetails(Card):
    forget_wanted = Signal()

    def __init__(self, actions: Actions) -> None:
        self.title, self.address = narrow(role="heading"), narrow(role="quiet")
        self.interest, self.why = strong(""), narrow()
        self.facts = narrow(role="quiet")
        super().__init__(self.title, self.address, self.interest, self.why, self.facts)
        self.page: PageRow | None = None
        self._actions = actions
        self._before: float | None = None  # the expected rating before a correction made here
        self.address.setWordWrap(False)
        self.own = narrow(role="quiet")
        self.ratings = [button(str(value), partial(self.correct, value)) for value in range(1, 6)]
        for value, each in enumerate(self.ratings, 1):
            each.setCheckable(True)
            each.setAccessibleName(tr("preferences.rate_as", rating=value))
            each.setProperty("role", "digit")
        self.open = button(tr("preferences.open"), self._open)
        self.forget = button(tr("preferences.forget_this"), self.forget_wanted.emit)
        self.column.addStretch()
        self.column.addWidget(self.own)
        self.column.addLayout(row(*self.ratings))
        self.column.addLayout(row(self.open, self.forget, None))
        changing: list[QWidget] = [*self.ratings, self.forget]
        for widget in changing:
            widget.setHidden(actions.read_only)
        self.open.setHidden(actions.open_url is None)

    def show_page(self, page: PageRow | None) -> None:
        if page is None or self.page is None or page["id"] != self.page["id"]:
            self._before = None
        self.page = page
        self.setVisible(page is not None)
        if page is None:
            return
        self.title.setText(shorten(words.name_of(page), _LONGEST_TITLE))
        self.address.setText(page["url"].partition("://")[2][:200])
        self.interest.setText(tr("preferences.interest_of_five", rating=words.page_interest(page)))
        self.interest.setHidden(bool(page["left_out"]))
        self.why.setText("\n".join(page["why"]))
        visits, last = tr("preferences.visits", count=page["visits"]), words.day(page["last"])
        self.facts.setText(words.facts(duration(page["seconds"]), visits, tr("preferences.last_read", day=last)))
        self.own.setText(self._about_rating(page))
        for value, each in enumerate(self.ratings, 1):
            each.setChecked(value == page["rating"])

    def _about_rating(self, page: PageRow) -> str:
        if page["rating"] is None:
            return "" if self._actions.read_only else tr("preferences.correct_hint")
        if self._before is not None and round(self._before, 2) != round(page["expected"], 2):
            return tr("preferences.estimate_moved", rating=page["rating"], before=self._before, after=page["expected"])
        return tr(
            "preferences.you_rated" if self._actions.read_only else "preferences.undo_hint", rating=page["rating"]
        )

    def correct(self, value: int) -> None:
        """Choosing the present rating takes it back."""
        if self.page is None or self._actions.read_only:
            return
        rating = None if value == self.page["rating"] else value
        self._before = self.page["expected"]
        changed = self.page.copy()
        changed["rating"], changed["corrected"] = rating, rating is not None
        self.show_page(changed)
        self._actions.correct(changed, rating)

    def _open(self) -> None:
        if self.page and self._actions.open_url:
            self._actions.open_url(self.page["url"])
