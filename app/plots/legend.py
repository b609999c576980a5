"""Paints the legend: in a corner of the plot, or beside it, where a long one scrolls."""

import re

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from app.plots.painting import font, pen, tinted
from roccore.i18n import _
from roccore.present.plot.figure import Entry, Figure
from roccore.present.plot.label_placement import LABEL_SIZE
from roccore.present.plot.legend import DETAIL_GAP, PADDING, ROW_HEIGHT, SAMPLE_WIDTH, legend_width
from roccore.present.plot.palette import Palette

_HORIZON = re.compile(r"(.+) \((?:[^()]* = )?(\d[\d.]*)(?: [^()]*)?\)(.*)")


def shortened(name: str, metrics: QFontMetricsF, width: float) -> str:
    """A name that fits. A horizon loses its unit first, and never its number. A score is cut before its group."""
    name = " ".join(name.split())
    if metrics.horizontalAdvance(name) <= width:
        return name
    if not (found := _HORIZON.fullmatch(name)):
        score, comma, group = name.partition(", ")
        room = width - metrics.horizontalAdvance(comma + group)
        return (metrics.elidedText(score, Qt.TextElideMode.ElideMiddle, room) or score) + comma + group
    start, number, end = found.groups()
    kept = f" ({number}){end}"
    if metrics.horizontalAdvance(f"…{kept}") > width:
        kept = f" ({number})"
    room = width - metrics.horizontalAdvance(kept)
    return metrics.elidedText(start, Qt.TextElideMode.ElideMiddle, room) + kept


class Legend:
    def __init__(self, figure: Figure, plot: QRectF, bounds: QRectF, scrolled: int = 0) -> None:
        self._entries = entries = figure.legend
        rows, box = len(entries), figure.legend_box
        if box:
            left, top, width = plot.left() + box.left, plot.bottom() - box.top, box.right - box.left
        elif figure.legend_place == "beside":
            if rows * ROW_HEIGHT > plot.height() + 30:
                rows = max(1, int((plot.height() + 30) / ROW_HEIGHT) - 1)
            left, top = plot.right() + PADDING, plot.top() - PADDING
            width = min(legend_width(entries), bounds.right() - left - 2)
        else:  # there is none, or a worker is still placing it
            self._entries = entries = ()
            left = top = width = rows = 0
        self.scrolls = rows < len(entries)
        self.scrolled = max(0, min(len(entries) - rows, scrolled))
        self._shown = entries[self.scrolled : self.scrolled + rows]
        self.rect = QRectF(round(left), round(top), width, (rows + self.scrolls) * ROW_HEIGHT + 2 * PADDING)

    def name_at(self, pixel: QPointF) -> str:
        row = int((pixel.y() - self.rect.top() - PADDING) // ROW_HEIGHT)
        return self._shown[row].name if self.rect.contains(pixel) and 0 <= row < len(self._shown) else ""

    def paint(self, painter: QPainter, palette: Palette) -> None:
        if not self._entries:
            return
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(tinted(palette.paper, 0.88))
        painter.drawRoundedRect(self.rect, 4, 4)
        painter.setFont(font(LABEL_SIZE))
        row = self.rect.adjusted(PADDING, PADDING, -PADDING, 0)
        row.setHeight(ROW_HEIGHT)
        for entry in self._shown:
            self._paint_entry(painter, entry, row, palette)
            row.translate(0, ROW_HEIGHT)
        if self.scrolls:
            text = _("{first}–{last} of {count} (scroll)").format(
                first=self.scrolled + 1, last=self.scrolled + len(self._shown), count=len(self._entries)
            )
            self._write(painter, text, row, palette.muted)
        painter.restore()

    def _paint_entry(self, painter: QPainter, entry: Entry, row: QRectF, palette: Palette) -> None:
        middle, end = round(row.center().y()), row.left() + SAMPLE_WIDTH - 8
        if entry.stroke:
            painter.setPen(pen(entry.stroke))
            painter.drawLine(QLineF(row.left(), middle, end, middle))
        else:
            painter.fillRect(QRectF(row.left(), middle - 6, end - row.left(), 12), tinted(entry.fill, entry.opacity))
        detail = QFontMetricsF(painter.font()).horizontalAdvance(entry.detail) + DETAIL_GAP if entry.detail else 0
        room = row.adjusted(SAMPLE_WIDTH, 0, -detail, 0)
        self._write(painter, shortened(entry.name, QFontMetricsF(painter.font()), room.width()), room, palette.ink)
        painter.setPen(QColor(palette.muted))
        painter.drawText(row, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, entry.detail)

    @staticmethod
    def _write(painter: QPainter, text: str, room: QRectF, colour: str) -> None:
        painter.setPen(QColor(colour))
        text = QFontMetricsF(painter.font()).elidedText(text, Qt.TextElideMode.ElideMiddle, room.width())
        painter.drawText(room, Qt.AlignmentFlag.AlignVCenter, text)
