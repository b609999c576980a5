"""A column's histogram, on which a range is chosen by dragging."""

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from app.shell.theme import theme
from roccore.data.question.column_summary import ColumnSummary
from roccore.i18n import _

_MARGIN, _AXIS = 12, 22


class Histogram(QWidget):
    dragged = Signal(int, int)  # the places of two edges, in order; equal for a click

    def __init__(self) -> None:
        super().__init__()
        self.summary = ColumnSummary()
        self._chosen = range(0)
        self._start = 0
        self.setAccessibleName(_("Histogram"))
        self.setCursor(Qt.CursorShape.CrossCursor)

    def choose(self, bins: range) -> None:
        self._chosen = bins
        self.update()

    def x_of(self, edge: int) -> float:
        return _MARGIN + (self.width() - 2 * _MARGIN) * edge / max(len(self.summary.counts), 1)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._start = self._edge_at(event)
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.summary.counts:
            self.dragged.emit(*sorted((self._start, self._edge_at(event))))

    def paintEvent(self, event: QPaintEvent) -> None:
        palette, counts, edges = theme.palette, self.summary.counts, self.summary.edges
        floor, tallest = self.height() - _AXIS, max((1, *counts))
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(palette.paper))
            if self._chosen:
                left, right = self.x_of(self._chosen.start), self.x_of(self._chosen.stop)
                painter.fillRect(QRectF(left, 0, right - left, floor), QColor(palette.selected))
            for place, count in enumerate(counts):
                height = max((floor - 10) * count / tallest, min(count, 1))
                left, right = round(self.x_of(place)), round(self.x_of(place + 1))
                colour = QColor(palette.accent if place in self._chosen else palette.faint)
                painter.fillRect(QRectF(left, floor - height, right - left - 1, height), colour)
            painter.setPen(QColor(palette.border))
            painter.drawRect(self.rect().adjusted(0, 0, -1, -1))
            painter.setPen(QColor(palette.muted))
            width = max(map(self.fontMetrics().horizontalAdvance, edges), default=0) + 4
            every = next((n for n in (1, 2, 5, 10, 20, 25) if self.x_of(n) - _MARGIN > width + 14), 50)
            for place in range(0, len(edges), every):
                x = self.x_of(place)
                painter.drawLine(round(x), floor, round(x), floor + 3)
                box = QRectF(min(max(x - width / 2, 1), self.width() - width), floor + 2, width, _AXIS - 2)
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter, edges[place])

    def _edge_at(self, event: QMouseEvent) -> int:
        share = (event.position().x() - _MARGIN) / (self.width() - 2 * _MARGIN)
        return round(min(max(share, 0), 1) * len(self.summary.counts))
