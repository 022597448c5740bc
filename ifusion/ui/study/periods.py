"""A field study's periods on screen: what is due, when to come back, and a period that ends while pages are open."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer, Signal

from ifusion.i18n import tr
from ifusion.study.run.periods import Standing
from ifusion.ui.shell import Shell
from ifusion.ui.study.frame import StepScreen
from ifusion.ui.study.period_texts import due_text
from ifusion.ui.study.step_host import StepHost
from ifusion.ui.widgets import Card, MessageScreen, button, label, row

POLL_MS = 250  # the clock is asked, because a timer that is set for the moment knows nothing of sleep or a new date


class NextPeriodCard(Card):
    """Follows the clock, so that the period can be begun once it opens."""

    def __init__(self, standing: Callable[[], Standing], begin: Callable[[], object]) -> None:
        super().__init__()
        self._standing, self.due, self._note = standing, label(role="strong"), label(role="quiet")
        self.begin = button(tr("study.go_on"), begin)
        for widget in (self.due, self._note):
            self.column.addWidget(widget)
        self.column.addLayout(row(self.begin, None))
        timer = QTimer(self, interval=POLL_MS)
        timer.timeout.connect(self._follow)
        timer.start()
        self._follow()

    def _follow(self) -> None:
        standing = self._standing()
        notes = [tr("study.periods_missed", count=standing.missed), tr("study.wrong_date")] if standing.missed else []
        self.due.setText(due_text(standing))
        self._note.setText(" ".join([*notes, *([tr("study.come_back")] if standing.state == "early" else [])]))
        self._note.setVisible(bool(self._note.text()))
        self.begin.setVisible(standing.state != "early")
        self.begin.setAccessibleDescription(self.due.text())


class WaitingScreen(StepScreen):
    left = Signal()

    def __init__(self, title: str, card: NextPeriodCard) -> None:
        super().__init__(title)
        self.card = card
        self.column.addWidget(card)
        leave = self.add_footer(tr("study.leave"), self.left.emit)
        self.first = leave if card.begin.isHidden() else card.begin
        self.column.addStretch(1)


def period_over_screen(go_on: Callable[[], object], *others: tuple[str, Callable[[], object]]) -> MessageScreen:
    text = f"{tr('study.period_over_help')}\n\n{tr('study.wrong_date')}"
    return MessageScreen(tr("study.period_over_title"), text, (tr("study.go_on"), go_on), *others)


class PeriodEnd(QObject):
    """Stops a task's recording when its period ends. The tabs stay, since the person may be in the middle of a form."""

    def __init__(self, shell: Shell, host: StepHost, is_over: Callable[[], bool], go_on: Callable[[], object]) -> None:
        super().__init__(host)
        self._shell, self._host, self._is_over, self._go_on = shell, host, is_over, go_on
        self._timer = QTimer(self, interval=POLL_MS)
        self._timer.timeout.connect(self._follow)
        self._timer.start()

    def _follow(self) -> None:
        if not self._is_over():
            return
        self._timer.stop()
        self._host.expire()
        if recorded := self._host.recorded_browser:
            for signal in (recorded.browser.pause_toggled, recorded.browser.end_requested):
                signal.disconnect()
                signal.connect(self._show)
        self._show()

    def _show(self) -> None:
        recorded = self._host.recorded_browser
        back = (
            [(tr("study.back_to_tabs"), recorded.present)] if recorded and recorded.browser.options.navigation else []
        )
        self._shell.interrupt(period_over_screen(self._go_on, *back, (tr("study.leave"), self._host.left.emit)))
