"""The charts. Each says its numbers in its accessible description as well."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from ifusion.i18n import tr
from ifusion.preferences.types import InterestGroup
from ifusion.ui.preferences import words
from ifusion.ui.preferences.drawing import (
    CENTRE,
    END,
    Canvas,
    faded,
    fitting,
    font,
    line_height,
    series_colour,
    text_width,
)
from ifusion.ui.theme import colours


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
        c = colours()
        names = min(self.width() * 0.46, max((text_width(bar.name) for bar in self._bars), default=0))
        values = max((text_width(bar.value) for bar in self._bars), default=0)
        room = self.width() - names - values - 16
        with QPainter(self) as painter:
            canvas = Canvas(painter, self.width())
            for index, bar in enumerate(self._bars):
                top = index * self._step
                canvas.write(QRectF(0, top, names, self._step), bar.name, c.text)
                canvas.write(QRectF(self.width() - values, top, values, self._step), bar.value, c.quiet, align=END)
                track = QRectF(names + 8, top + self._step / 2 - 4, room, 8)
                canvas.block(track, faded(c.line, 0.4), 4)
                track.setWidth(max(4, room * bar.length))
                canvas.block(track, c.quiet if bar.muted else c.accent, 4)


class Timelines(QWidget):
    """A row of columns for each topic or site, all to one scale."""

    def __init__(self, title: str, groups: Sequence[InterestGroup], periods: Sequence[str], coloured: bool) -> None:
        super().__init__()
        self._groups, self._periods, self._coloured = groups, periods, coloured
        self._step = round(line_height() * 2.6)
        self.setFixedHeight(self._step * len(groups) + line_height())
        self.setAccessibleName(title)
        self.setAccessibleDescription(
            ". ".join(
                f"{group['name']}: "
                + ", ".join(
                    f"{period} {words.percent(share)}" for period, share in zip(periods, group["shares"], strict=True)
                )
                for group in groups
            )
        )

    def paintEvent(self, event: QPaintEvent) -> None:
        c, line = colours(), line_height()
        names = min(self.width() * 0.3, line * 10)
        plot = QRectF(names + 8, 0, self.width() - names - 8, self._step - 10)
        tallest = max((share for group in self._groups for share in group["shares"]), default=0) or 1
        with QPainter(self) as painter:
            canvas = Canvas(painter, self.width())
            for index, group in enumerate(self._groups):
                plot.moveTop(index * self._step + 8)
                canvas.write(QRectF(0, plot.top(), names, line), group["name"], c.text, font(bold=True))
                latest = (
                    tr("preferences.lately", share=words.percent(group["shares"][-1])),
                    words.trend(group["trend"]),
                )
                canvas.write(
                    QRectF(0, plot.top() + line, names, line),
                    fitting(latest, words.DOT, names, font(0.92)),
                    c.quiet,
                    font(0.92),
                )
                fill = series_colour(index) if self._coloured else c.accent
                fills = [faded(fill, 0.6)] * (len(self._periods) - 1) + [QColor(fill)]
                canvas.columns(plot, [share / tallest for share in group["shares"]], fills, 5)
            step = plot.width() / len(self._periods)
            widest = max(text_width(period, font(0.85)) for period in self._periods)
            for index in range(len(self._periods) - 1, -1, -int(widest / step + 1)):
                left = min(plot.left() + (index + 0.5) * step - widest / 2, self.width() - widest)
                foot = QRectF(left, self.height() - line, widest, line)
                canvas.write(foot, self._periods[index], c.quiet, font(0.85), CENTRE)
