"""Draws a figure's layers with a QPainter."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import numpy as np
from pyqtgraph.functions import create_qpolygonf, ndarray_from_qpolygonf
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPen, QPolygonF

from roccore.present.plot.figure import DASHES, TEXT_SIZE, Area, Bars, Dots, Layer, Line, Stroke, Text
from roccore.present.plot.viewport import Viewport, distance_to_chord

HIT_DISTANCE = 6.0  # how near the pointer must be to a line to be on it
_DIMMED = 0.3
_FAR = 1e5  # pixels; Qt draws nothing useful beyond this


@lru_cache(maxsize=16)
def font(size: float = TEXT_SIZE, bold: bool = False) -> QFont:
    made = QFont()
    made.setPixelSize(round(size))
    made.setBold(bold)
    return made


def pen(stroke: Stroke | None, extra_width: float = 0) -> QPen:
    if stroke is None:
        return QPen(Qt.PenStyle.NoPen)
    made = QPen(QColor(stroke.colour), stroke.width + extra_width)
    made.setCapStyle(Qt.PenCapStyle.FlatCap)
    made.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    if DASHES[stroke.dash]:
        made.setDashPattern(DASHES[stroke.dash])
    return made


def tinted(colour: str, opacity: float) -> QColor:
    made = QColor(colour)
    made.setAlphaF(opacity)
    return made


class PlotRect:
    """A viewport and the rectangle of a widget that shows it."""

    def __init__(self, viewport: Viewport, left: float, top: float) -> None:
        self.viewport = viewport
        self.rect = QRectF(left, top, viewport.width, viewport.height)
        self._left, self._bottom = left, top + viewport.height

    def x(self, position: Any) -> Any:
        return self._left + self.viewport.across(position)

    def y(self, position: Any) -> Any:
        return self._bottom - self.viewport.up(position)

    def position(self, pixel: QPointF) -> tuple[float, float]:
        return self.viewport.at(pixel.x() - self._left, self._bottom - pixel.y())

    def paint(self, painter: QPainter, layers: Iterable[Layer], highlighted: str = "") -> None:
        """The layers of the other three cells are dimmed while one is `highlighted`."""
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setClipRect(self.rect)
        for layer in layers:
            cell = getattr(layer, "cell", "")
            painter.setOpacity(_DIMMED if highlighted and cell and cell != highlighted else 1)
            match layer:
                case Line():
                    painter.setPen(pen(layer.stroke, 2.5 if highlighted and cell == highlighted else 0))
                    painter.drawPolyline(self._polygon(layer))
                case Area():
                    painter.setPen(Qt.PenStyle.NoPen)
                    painter.setBrush(tinted(layer.colour, layer.opacity))
                    painter.drawPolygon(self._polygon(layer))
                case Bars():
                    self._paint_bars(painter, layer)
                case Dots():
                    self._paint_dots(painter, layer)
                case Text():
                    self._paint_text(painter, layer)
        painter.restore()

    def _polygon(self, layer: Line | Area) -> QPolygonF:
        polygon: QPolygonF = create_qpolygonf(len(layer.x))
        points = ndarray_from_qpolygonf(polygon)
        points[:, 0], points[:, 1] = self.x(layer.x), self.y(layer.y)
        if getattr(layer, "cell", "") or (len(points) == 2 and (points[0] == points[1]).any()):
            points[:] = self._snapped(points.clip(-_FAR, _FAR))  # horizontal and vertical lines stay crisp
        return polygon

    def _snapped(self, pixels: Any) -> Any:
        return np.rint(pixels * self.viewport.density) / self.viewport.density

    def _paint_bars(self, painter: QPainter, bars: Bars) -> None:
        edges = np.array([self.x(bars.left), self.y(bars.top), self.x(bars.right), self.y(bars.bottom)])
        edges = self._snapped(edges)
        edges[2:] -= edges[:2]
        colour = QColor(bars.colour)
        for left, top, width, height in edges.T.tolist():
            if bars.rounding:
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(colour)
                painter.drawRoundedRect(QRectF(left, top, width, height), bars.rounding, bars.rounding)
            else:
                painter.fillRect(QRectF(left, top, width, height), colour)

    def _paint_dots(self, painter: QPainter, dots: Dots) -> None:
        painter.setClipping(False)
        painter.setPen(pen(dots.outline))
        painter.setBrush(QColor(dots.fill))
        radius = dots.size / 2
        for x, y in zip(dots.x.tolist(), dots.y.tolist(), strict=True):
            if not self.viewport.holds(x, y):
                continue
            centre = QPointF(self.x(x), self.y(y))
            if dots.shape == "circle":
                painter.drawEllipse(centre, radius, radius)
            else:
                tips = ((1, 0), (0, 1), (-1, 0), (0, -1))
                painter.drawPolygon(QPolygonF([centre + QPointF(*tip) * radius * 1.15 for tip in tips]))
        painter.setClipping(True)

    def _text_rect(self, text: Text) -> QRectF:
        size = QFontMetricsF(font(text.size, text.bold)).size(0, text.text)
        left = self.x(text.x) - size.width() * {"left": 0, "center": 0.5, "right": 1}[text.align]
        top = self.y(text.y) - size.height() * {"top": 0, "center": 0.5, "bottom": 1}[text.level]
        return QRectF(QPointF(round(left), round(top)), size)

    def _paint_text(self, painter: QPainter, text: Text) -> None:
        rect = self._text_rect(text)
        if text.backing:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(tinted(text.backing, 0.82))
            painter.drawRoundedRect(rect.adjusted(-2, 0, 2, 0), 3, 3)
        painter.setPen(QColor(text.colour))
        painter.setFont(font(text.size, text.bold))
        align = Qt.AlignmentFlag.AlignLeft if text.align == "left" else Qt.AlignmentFlag.AlignHCenter
        painter.drawText(rect, align | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip, text.text)

    def distance(self, layer: Layer, pixel: QPointF) -> float:
        """From the pointer to a line, to a bar straight above or below it, or to a text that it is on."""
        match layer:
            case Line() if len(layer.x) > 1:
                points = self.x(layer.x) + 1j * self.y(layer.y)
                return float(distance_to_chord(complex(pixel.x(), pixel.y()) - points[:-1], np.diff(points)).min())
            case Text() if self._text_rect(layer).contains(pixel):
                return 0.0
            case Bars():
                beside = np.maximum(self.x(layer.left) - pixel.x(), pixel.x() - self.x(layer.right))
                beyond = np.maximum(self.y(layer.top) - pixel.y(), pixel.y() - self.y(layer.bottom))
                return float(np.maximum(beyond, 0)[beside <= 1].min(initial=np.inf))
        return np.inf
