"""The first tab: topics, top pages, sites, and how well the model does."""

from collections.abc import Callable

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QSizePolicy, QVBoxLayout, QWidget

from ifusion.i18n import tr
from ifusion.palette import LIGHT
from ifusion.preferences.durations import duration
from ifusion.preferences.types import FEWEST_TO_SCORE, ModelScore, Summary, TopicGroup
from ifusion.ui.preferences import words
from ifusion.ui.preferences.actions import Actions
from ifusion.ui.preferences.charts import Bar, Bars
from ifusion.ui.preferences.drawing import END, Canvas, faded, fitting, font, line_height, text_width
from ifusion.ui.preferences.page_list import PageList
from ifusion.ui.theme import colours
from ifusion.ui.widgets import GAP, Button, Card, ScrollArea, beside, narrow, stacked, titled

_TILES, _BARS = 5, 5
_STORY, _STORY_SHARE = 5, 0.02  # fewer pages than both are one story, and get no tile


class Tile(Button):
    def __init__(self, topic: TopicGroup, colour: str, chosen: Callable[[str], object]) -> None:
        super().__init__("", lambda: chosen(topic["name"]))
        self.topic, self._colour = topic, QColor(colour)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setAccessibleName(tr("preferences.topic_named", name=topic["name"]))
        self._facts = (tr("preferences.pages", count=topic["pages"]), words.trend(topic["trend"]))
        self._interest = tr("preferences.out_of_five", rating=words.interest(topic["interest"]))
        self.setAccessibleDescription(words.facts(*self._facts, self._interest))

    def sizeHint(self) -> QSize:
        return QSize(100, line_height() * 5)

    def paintEvent(self, event: QPaintEvent) -> None:
        topic, line = self.topic, line_height()
        box = QRectF(self.rect()).adjusted(1, 1, -1, -1)
        with QPainter(self) as painter:
            canvas = Canvas(painter, self.width())
            canvas.block(box, self._colour.lighter(112 if self.underMouse() else 100), 11)
            if self.hasFocus():
                canvas.outline(box, colours().text, 2.5, 11)
            box.adjust(15, line * 0.55, -14, -line * 0.5)
            fit = box.width() / (text_width(topic["name"], font(bold=True)) + 4)
            name = QRectF(box.left(), box.top(), box.width(), line * 1.5)
            canvas.write(name, topic["name"], "white", font(min(1.6, max(1.0, fit)), bold=True))
            related = fitting(topic["related"], ", ", box.width(), font(0.95))
            canvas.write(
                QRectF(box.left(), name.bottom(), box.width(), line),
                related,
                faded("white", 0.92),
                font(0.95),
            )
            foot = QRectF(box.left(), box.bottom() - line, box.width(), line)
            canvas.write(foot, self._interest, "white", font(1.05, bold=True), END)
            foot.setWidth(box.width() - line * 3.2)
            canvas.write(
                foot, fitting(self._facts, words.DOT, foot.width(), font(0.9)), faded("white", 0.92), font(0.9)
            )


class Overview(QWidget):
    topic_chosen = Signal(str)

    def __init__(self, actions: Actions, prompts_allowed: bool) -> None:
        super().__init__()
        self.tiles: list[Tile] = []
        self.list = PageList(tr("preferences.top_pages"), actions.thumbnail)
        self.prompts = QCheckBox(tr("preferences.allow_prompts"))
        self.prompts.setChecked(prompts_allowed)
        self.prompts.toggled.connect(actions.allow_prompts)
        self._strip = QHBoxLayout()
        self._strip.setSpacing(10)
        self._side = ScrollArea(tr("preferences.sites_and_score"))
        self._caption = narrow(tr("preferences.your_topics"), "heading")
        scale = narrow(tr("preferences.top_pages_note"), "quiet")
        scale.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        pages = Card(beside((narrow(tr("preferences.top_pages"), "heading"), 1), (scale, 1)))
        pages.column.addWidget(self.list, 1)
        side = QWidget()
        side_column = QVBoxLayout(side)
        side_column.setContentsMargins(0, 0, 0, 0)
        side_column.addWidget(self._side, 1)
        side_column.addWidget(self.prompts)
        self.prompts.setHidden(actions.read_only)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self._caption)
        column.addLayout(self._strip)
        column.addWidget(beside((pages, 15), (side, 7)), 1)

    def show_summary(self, summary: Summary) -> None:
        current = self.list.current_page()
        best = [page for page in summary["pages"] if page["left_out"] in ("", "untimed")]
        self.list.show_rows(best, len(best), current["id"] if current else "")
        fewest = min(_STORY, summary["totals"]["pages"] * _STORY_SHARE)
        self._show_topics([topic for topic in summary["topics"] if topic["pages"] >= fewest][:_TILES])
        self._side.hold(stacked(*filter(None, (_time_spent(summary), _top_sites(summary), _scores(summary)))))

    def _show_topics(self, topics: list[TopicGroup]) -> None:
        self._caption.setVisible(bool(topics))
        self._strip.setContentsMargins(0, 6 * bool(topics), 0, GAP * bool(topics))
        if topics == [tile.topic for tile in self.tiles]:
            return
        for tile in self.tiles:
            self._strip.removeWidget(tile)
            tile.hide()
            tile.deleteLater()
        self.tiles = [Tile(topic, colour, self._choose) for topic, colour in zip(topics, LIGHT.series, strict=False)]
        before = self.list.previousInFocusChain() or self
        for tile in self.tiles:
            self._strip.addWidget(tile, 1)
            self.setTabOrder(before, tile)
            before = tile

    def _choose(self, topic: str) -> None:
        self.topic_chosen.emit(topic)


def _time_spent(summary: Summary) -> Card | None:
    """By topic, or by page where there are no topics."""
    spent = {each["name"]: each["seconds"] for each in (*summary["topics"], *summary["other_topics"])}
    note = tr("preferences.time_by_topic" if spent else "preferences.time_by_page")
    spent = spent or {words.name_of(page): page["seconds"] for page in summary["pages"] if not page["left_out"]}
    longest = sorted(((seconds, name) for name, seconds in spent.items() if seconds), reverse=True)[:_BARS]
    bars = [Bar(name, seconds / longest[0][0], duration(seconds)) for seconds, name in longest]
    return titled(tr("preferences.time_spent"), note, Bars(tr("preferences.time_spent"), bars)) if bars else None


def _top_sites(summary: Summary) -> Card | None:
    best = sorted(
        ((site["interest"], site["name"]) for site in summary["sites"][:_BARS] if site["interest"]), reverse=True
    )
    bars = [Bar(name, interest / 5, words.number(interest)) for interest, name in best]
    title = tr("preferences.top_sites")
    return titled(title, tr("preferences.top_sites_note"), Bars(title, bars)) if len(bars) > 1 else None


def _scores(summary: Summary) -> Card:
    parts = _score(summary["score"], "random")
    if summary["session_score"]["ratings"]:
        after = _score(summary["session_score"], "session")
        parts = parts + after if summary["score"]["ratings"] else after
    measured = any(isinstance(part, Bars) for part in parts)
    return titled(tr("preferences.score"), tr("preferences.score_note") if measured else "", *parts)


def _score(score: ModelScore, prompt: str) -> list[QWidget]:
    if score["model"] is None or score["constant"] is None:
        return [narrow(tr(f"preferences.too_few_{prompt}", ratings=score["ratings"], needed=FEWEST_TO_SCORE), "quiet")]
    most = max(score["model"], score["constant"], 1)
    bars = [
        Bar("iFusion", score["model"] / most, words.number(score["model"], 2)),
        Bar(tr("preferences.constant"), score["constant"] / most, words.number(score["constant"], 2), muted=True),
    ]
    measured_on = tr(f"preferences.measured_on_{prompt}", count=score["ratings"])
    verdict = tr(f"preferences.verdict_{score['verdict']}")
    return [Bars(measured_on, bars), narrow(f"{verdict} {measured_on}", "quiet")]
