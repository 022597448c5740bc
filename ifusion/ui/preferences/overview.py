"""The first tab: topics, top pages, sites, and how well the model does."""

from collections.abc import Callable

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFontMetricsF, QLinearGradient, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QSizePolicy, QVBoxLayout, QWidget

from ifusion.plural import counted
from ifusion.preferences.types import Group, Score, Summary
from ifusion.ui.preferences import words
from ifusion.ui.preferences.actions import Actions
from ifusion.ui.preferences.charts import TRENDS, Bar, Bars
from ifusion.ui.preferences.drawing import DEEP, RIGHT, faded, font, line_height, write
from ifusion.ui.preferences.page_list import PageList
from ifusion.ui.theme import colours
from ifusion.ui.widgets import GAP, Button, Card, ScrollArea, beside, narrow, stacked, titled

_TILES, _SITES = 5, 5


class Tile(Button):
    def __init__(self, topic: Group, colour: str, chosen: Callable[[str], object]) -> None:
        super().__init__("", lambda: chosen(topic["name"]))
        self.topic, self._colour = topic, QColor(colour)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setAccessibleName(f"Topic: {topic['name']}")
        self.setAccessibleDescription(
            f"{counted(topic['pages'], 'page')}, interest {topic['interest']:.1f} of 5. {topic['trend']}"
        )

    def sizeHint(self) -> QSize:
        return QSize(100, line_height() * 5)

    def paintEvent(self, event: QPaintEvent) -> None:
        topic, line = self.topic, line_height()
        box = QRectF(self.rect()).adjusted(1, 1, -1, -1)
        shade = QLinearGradient(box.topLeft(), box.bottomRight())
        shade.setColorAt(0, self._colour.lighter(112 if self.underMouse() else 104))
        shade.setColorAt(1, self._colour.darker(135))
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(colours().text), 2.5) if self.hasFocus() else Qt.PenStyle.NoPen)
            painter.setBrush(shade)
            painter.drawRoundedRect(box, 11, 11)
            box.adjust(15, line * 0.55, -14, -line * 0.5)
            fit = box.width() / (QFontMetricsF(font(bold=True)).horizontalAdvance(topic["name"]) + 8)
            name = QRectF(box.left(), box.top(), box.width(), line * 1.5)
            write(painter, name, topic["name"], "white", font(min(1.6, max(1.0, fit)), bold=True))
            related = list(topic["related"])
            while len(related) > 1 and QFontMetricsF(font(0.95)).horizontalAdvance(", ".join(related)) > box.width():
                related.pop()
            write(
                painter,
                QRectF(box.left(), name.bottom(), box.width(), line),
                ", ".join(related),
                faded("white", 0.92),
                font(0.95),
            )
            foot = QRectF(box.left(), box.bottom() - line, box.width(), line)
            write(painter, foot, f"{topic['interest']:.1f} / 5", "white", font(1.05, bold=True), RIGHT)
            foot.setWidth(box.width() - line * 3.2)
            facts = f"{counted(topic['pages'], 'page')}  {TRENDS[topic['trend']]}"
            write(painter, foot, facts, faded("white", 0.92), font(0.9))


class Overview(QWidget):
    topic_chosen = Signal(str)

    def __init__(self, actions: Actions, prompts_allowed: bool) -> None:
        super().__init__()
        self.tiles: list[Tile] = []
        self.list = PageList("Your top pages", actions.thumbnail)
        self.prompts = QCheckBox("Ask me about a few pages now and then")
        self.prompts.setChecked(prompts_allowed)
        self.prompts.toggled.connect(actions.allow_prompts)
        self._strip = QHBoxLayout()
        self._strip.setSpacing(10)
        self._side = ScrollArea("Sites, and how well the model does")
        self._caption = narrow("Your topics", "heading")
        scale = narrow("By inferred interest, from 1 to 5", "quiet")
        scale.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        pages = Card(beside((narrow("Your top pages", "heading"), 1), (scale, 1)))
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
        self.list.show_rows(summary["pages"], len(summary["pages"]), current["id"] if current else "")
        self._show_topics(summary["topics"][:_TILES])
        self._side.hold(stacked(_places(summary), _scores(summary)))

    def _show_topics(self, topics: list[Group]) -> None:
        self._caption.setVisible(bool(topics))
        self._strip.setContentsMargins(0, 6 * bool(topics), 0, GAP * bool(topics))
        if topics == [tile.topic for tile in self.tiles]:
            return
        for tile in self.tiles:
            self._strip.removeWidget(tile)
            tile.hide()
            tile.deleteLater()
        self.tiles = [Tile(topic, colour, self._choose) for topic, colour in zip(topics, DEEP, strict=False)]
        before = self.list.previousInFocusChain() or self
        for tile in self.tiles:
            self._strip.addWidget(tile, round(100 + 60 * tile.topic["strength"]))
            self.setTabOrder(before, tile)
            before = tile

    def _choose(self, topic: str) -> None:
        self.topic_chosen.emit(topic)


def _places(summary: Summary) -> Card:
    if summary["totals"]["sites"] > 1:
        title, note = "Your top sites", "Much read and well liked, with mean interest"
        bars = [Bar(site["name"], site["strength"], f"{site['interest']:.1f}") for site in summary["sites"][:_SITES]]
    else:
        title, note = "Where your time went", "The pages that you read for longest"
        longest = sorted(summary["pages"], key=lambda page: -page["seconds"])[:_SITES]
        most = max(page["seconds"] for page in longest) or 1
        bars = [Bar(words.name_of(each), each["seconds"] / most, words.duration(each["seconds"])) for each in longest]
    return titled(title, note, Bars(title, bars))


def _scores(summary: Summary) -> Card:
    parts = _score(summary["score"], "picked at random")
    if summary["session_score"]["ratings"]:
        after = _score(summary["session_score"], "rated after browsing")
        parts = parts + after if summary["score"]["ratings"] else after
    measured = any(isinstance(part, Bars) for part in parts)
    note = "Points off your own ratings. Shorter is better." if measured else ""
    return titled("How well does it know you?", note, *parts)


def _score(score: Score, which: str) -> list[QWidget]:
    said = narrow(words.verdict(score, which), "quiet")
    if score["model"] is None or score["constant"] is None:
        return [said]
    most = max(score["model"], score["constant"], 1)
    bars = [
        Bar("iFusion", score["model"] / most, f"{score['model']:.2f}"),
        Bar("Constant guess", score["constant"] / most, f"{score['constant']:.2f}", muted=True),
    ]
    return [Bars(f"Error on pages {which}", bars), said]
