"""The charts. Each says its numbers in its accessible description as well."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from ifusion.preferences.types import Group
from ifusion.ui.preferences.drawing import (
    CENTRE,
    RIGHT,
    block,
    chance_columns,
    columns,
    faded,
    font,
    hue,
    line_height,
    write,
)
from ifusion.ui.theme import colours

TRENDS = {"rising": "↗ rising", "fading": "↘ fading", "": ""}


@dataclass(frozen=True)
class Bar:
    name: str
    length: float  # from 0 to 1
    value: str
    muted: bool = False


class Bars(QWidget):
    def __init__(self, title: str, bars: Sequence[Bar]) -> None:
        super().__init__()
        self._bars = bars
        self._step = round(line_height() * 1.3)
        self.setFixedHeight(self._step * len(bars))
        self.setAccessibleName(title)
        self.setAccessibleDescription("; ".join(f"{bar.name}: {bar.value}" for bar in bars))

    def paintEvent(self, event: QPaintEvent) -> None:
        c, measure = colours(), QFontMetricsF(font()).horizontalAdvance
        names = min(self.width() * 0.46, max((measure(bar.name) for bar in self._bars), default=0) + 4)
        values = max((measure(bar.value) for bar in self._bars), default=0) + 4
        room = self.width() - names - values - 16
        with QPainter(self) as painter:
            for index, bar in enumerate(self._bars):
                top = index * self._step
                write(painter, QRectF(0, top, names, self._step), bar.name, c.text)
                write(painter, QRectF(self.width() - values, top, values, self._step), bar.value, c.quiet, align=RIGHT)
                track = QRectF(names + 8, top + self._step / 2 - 4, room, 8)
                block(painter, track, faded(c.line, 0.4), 4)
                track.setWidth(max(4, room * bar.length))
                block(painter, track, c.quiet if bar.muted else c.accent, 4)


class Chances(QWidget):
    """The chance of each rating."""

    def __init__(self) -> None:
        super().__init__()
        self._chances: list[float] = []
        self._inferred = 0
        self.setFixedHeight(line_height() * 6)
        self.setAccessibleName("The chance of each rating")

    def show_chances(self, chances: list[float], inferred: int) -> None:
        self._chances, self._inferred = chances, inferred
        self.setAccessibleDescription("; ".join(f"{at}: {chance:.0%}" for at, chance in enumerate(chances, 1)))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._chances:
            return
        line, step = line_height(), self.width() / 5
        plot = QRectF(0, line, self.width(), self.height() - 2 * line)
        with QPainter(self) as painter:
            chance_columns(painter, plot, self._chances, self._inferred, 10)
            for index, chance in enumerate(self._chances):
                top = plot.bottom() - plot.height() * chance / max(self._chances) - line
                write(painter, QRectF(index * step, top, step, line), f"{chance:.0%}", colours().quiet, align=CENTRE)
                foot = QRectF(index * step, plot.bottom(), step, line)
                write(painter, foot, str(index + 1), colours().text, font(bold=True), CENTRE)


class Timelines(QWidget):
    """A row of columns for each topic or site, all to one scale."""

    def __init__(self, title: str, groups: Sequence[Group], periods: Sequence[str], coloured: bool) -> None:
        super().__init__()
        self._groups, self._periods, self._coloured = groups, periods, coloured
        self._step = round(line_height() * 2.6)
        self.setFixedHeight(self._step * len(groups) + line_height())
        self.setAccessibleName(title)
        self.setAccessibleDescription(
            ". ".join(
                f"{group['name']}: "
                + ", ".join(f"{period} {share:.0%}" for period, share in zip(periods, group["shares"], strict=True))
                for group in groups
            )
        )

    def paintEvent(self, event: QPaintEvent) -> None:
        c, line = colours(), line_height()
        names = min(self.width() * 0.3, line * 9)
        plot = QRectF(names + 8, 0, self.width() - names - 8, self._step - 10)
        tallest = max((share for group in self._groups for share in group["shares"]), default=0) or 1
        with QPainter(self) as painter:
            for index, group in enumerate(self._groups):
                plot.moveTop(index * self._step + 8)
                write(painter, QRectF(0, plot.top(), names, line), group["name"], c.text, font(bold=True))
                latest = f"{group['shares'][-1]:.0%} lately  {TRENDS[group['trend']]}"
                write(painter, QRectF(0, plot.top() + line, names, line), latest, c.quiet, font(0.92))
                fill = hue(index) if self._coloured else QColor(c.accent)
                fills = [faded(fill, 0.6)] * (len(self._periods) - 1) + [fill]
                columns(painter, plot, [share / tallest for share in group["shares"]], fills, 5)
            step = plot.width() / len(self._periods)
            widest = max(map(QFontMetricsF(font(0.85)).horizontalAdvance, self._periods)) + 4
            for index in range(len(self._periods) - 1, -1, -int(widest / step + 1)):
                left = min(plot.left() + (index + 0.5) * step - widest / 2, self.width() - widest)
                foot = QRectF(left, self.height() - line, widest, line)
                write(painter, foot, self._periods[index], c.quiet, font(0.85), CENTRE)
