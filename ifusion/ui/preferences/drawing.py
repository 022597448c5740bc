"""What the charts and rows are painted with."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter
from PySide6.QtWidgets import QApplication

from ifusion.palette import DARK
from ifusion.ui.theme import colours

LEFT = Qt.AlignmentFlag.AlignLeft
RIGHT = Qt.AlignmentFlag.AlignRight
CENTRE = Qt.AlignmentFlag.AlignHCenter

# White text reads on each of these. Everything coloured also has its name beside it, so no meaning rests on hue.
DEEP = ("#1f62d0", "#b4500f", "#00775c", "#a13d7d", "#5f4bc0", "#0a6f8c")
_BRIGHT = ("#82b1ff", "#f5a263", "#4fd0ac", "#ec92c9", "#b0a1ff", "#62c8e6")


def hue(index: int) -> QColor:
    """For marks on a card."""
    return QColor((_BRIGHT if colours() is DARK else DEEP)[index % len(DEEP)])


def faded(colour: QColor | str, alpha: float) -> QColor:
    made = QColor(colour)
    made.setAlphaF(alpha)
    return made


def font(scale: float = 1.0, bold: bool = False) -> QFont:
    made = QApplication.font()
    made.setPointSizeF(max(made.pointSizeF(), 9.5) * scale)
    made.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    return made


def line_height() -> int:
    """The unit of every size here, so that larger system text gets more room."""
    return round(QFontMetricsF(font()).capHeight() * 2.1)


def write(
    painter: QPainter,
    box: QRectF,
    text: str,
    colour: QColor | str,
    style: QFont | None = None,
    align: Qt.AlignmentFlag = LEFT,
) -> None:
    """One line, cut short if it must be."""
    painter.setFont(style or font())
    painter.setPen(QColor(colour))
    shown = QFontMetricsF(painter.font()).elidedText(text, Qt.TextElideMode.ElideRight, box.width())
    painter.drawText(box, align | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip, shown)


def block(painter: QPainter, box: QRectF, colour: QColor | str, radius: float = 3) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colour))
    painter.drawRoundedRect(box, radius, radius)


def columns(painter: QPainter, box: QRectF, heights: list[float], fills: list[QColor], gap: float) -> None:
    """Side by side on the box's floor. A height of 1 fills the box."""
    step = box.width() / len(heights)
    for index, (share, fill) in enumerate(zip(heights, fills, strict=True)):
        height = max(1.5, share * box.height())
        column = QRectF(box.left() + index * step + gap / 2, box.bottom() - height, step - gap, height)
        block(painter, column, fill, min(3, step / 6))


def chance_columns(painter: QPainter, box: QRectF, chances: list[float], inferred: int, gap: float) -> None:
    fills = [faded(colours().accent, 1 if rating == inferred else 0.32) for rating in range(1, 6)]
    columns(painter, box, [chance / max(chances) for chance in chances], fills, gap)
