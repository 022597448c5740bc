"""The camera's picture, as in a mirror."""

from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from ifusion.gaze.samples import Preview
from ifusion.palette import DARK
from ifusion.ui.theme import colours


class CameraPreview(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFixedSize(480, 360)
        self.preview: Preview | None = None

    def display(self, preview: Preview | None) -> None:
        self.preview = preview
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
            outline = QPainterPath()
            outline.addRoundedRect(QRectF(self.rect()), 10, 10)
            painter.fillPath(outline, QColor(colours().line))
            painter.setClipPath(outline)
            painter.translate(self.width() / 2, self.height() / 2)
            if self.preview:
                self._draw_picture(painter, self.preview)
            else:
                self._draw_camera(painter)

    def _draw_picture(self, painter: QPainter, preview: Preview) -> None:
        width, height = preview.width, preview.height
        scale = QSizeF(width, height).scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio).width() / width
        painter.scale(-scale, scale)
        painter.translate(-width / 2, -height / 2)
        painter.drawImage(0, 0, QImage(preview.pixels, width, height, 3 * width, QImage.Format.Format_BGR888))
        if preview.face:  # shows whose face is being followed
            x, y, size = preview.face
            painter.setPen(QPen(QColor(DARK.accent), 2.5 / scale))
            painter.drawRoundedRect(QRectF(x - size * 0.55, y - size * 0.6, size * 1.1, size * 1.2), size / 6, size / 6)

    def _draw_camera(self, painter: QPainter) -> None:
        painter.setPen(QPen(QColor(colours().quiet), 3, c=Qt.PenCapStyle.RoundCap))
        painter.drawEllipse(-28, -38, 56, 56)
        painter.drawEllipse(-10, -20, 20, 20)
        painter.drawLine(0, 18, 0, 34)
        painter.drawLine(-20, 34, 20, 34)
