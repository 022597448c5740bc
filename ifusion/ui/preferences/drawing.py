"""What the charts and rows are painted with."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPen
from PySide6.QtWidgets import QApplication

from ifusion.ui.theme import colours

START = Qt.AlignmentFlag.AlignLeft
END = Qt.AlignmentFlag.AlignRight
CENTRE = Qt.AlignmentFlag.AlignHCenter


def series_colour(index: int) -> str:
    series = colours().series
    return series[index % len(series)]


def faded(colour: QColor | str, alpha: float) -> QColor:
    made = QColor(colour)
    made.setAlphaF(alpha)
    return made


def font(scale: float = 1.0, bold: bool = False) -> QFont:
    made = QApplication.font()
    made.setPointSizeF(max(made.pointSizeF(), 9.5) * scale)
    made.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    return made


def text_width(text: str, style: QFont | None = None) -> float:
    return QFontMetricsF(style or font()).horizontalAdvance(text) + 4


def fitting(parts: Sequence[str], separator: str, width: float, style: QFont) -> str:
    """The first part, and as many more as fit whole."""
    parts = [part for part in parts if part]
    while len(parts) > 1 and text_width(separator.join(parts), style) > width:
        parts.pop()
    return separator.join(parts)


def line_height() -> int:
    """The unit of every size here, so that larger system text gets more room."""
    return round(QFontMetricsF(font()).capHeight() * 2.1)


class Canvas:
    """Takes boxes laid out from left to right, and mirrors them within `width` in a right-to-left layout."""

    def __init__(self, painter: QPainter, width: int) -> None:
        self.painter, self._width = painter, width
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        painter.setLayoutDirection(QApplication.layoutDirection())  # which swaps START and END

    def placed(self, box: QRectF) -> QRectF:
        return box.translated(self._width - box.left() - box.right(), 0) if QApplication.isRightToLeft() else box

    def write(
        self, box: QRectF, text: str, colour: QColor | str, style: QFont | None = None, align: Qt.AlignmentFlag = START
    ) -> None:
        """One line, cut short if it must be."""
        self.painter.setFont(style or font())
        self.painter.setPen(QColor(colour))
        shown = QFontMetricsF(self.painter.font()).elidedText(text, Qt.TextElideMode.ElideRight, box.width())
        flags = align | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip
        self.painter.drawText(self.placed(box), flags, shown)

    def block(self, box: QRectF, colour: QColor | str, radius: float = 3) -> None:
        self.painter.setPen(Qt.PenStyle.NoPen)
        self.painter.setBrush(QColor(colour))
        self.painter.drawRoundedRect(self.placed(box), radius, radius)

    def outline(self, box: QRectF, colour: str, width: float, radius: float) -> None:
        self.painter.setPen(QPen(QColor(colour), width))
        self.painter.setBrush(Qt.BrushStyle.NoBrush)
        self.painter.drawRoundedRect(self.placed(box), radius, radius)

    def columns(self, box: QRectF, heights: list[float], fills: list[QColor], gap: float) -> None:
        """Side by side on the box's floor. A height of 1 fills the box."""
        step = box.width() / len(heights)
        for index, (share, fill) in enumerate(zip(heights, fills, strict=True)):
            height = max(1.5, share * box.height())
            column = QRectF(box.left() + index * step + gap / 2, box.bottom() - height, step - gap, height)
            self.block(column, fill, min(3, step / 6))
