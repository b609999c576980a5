"""The legend: in a corner of the plot, or beside it, where a long one scrolls."""

from collections.abc import Sequence

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from app.plots.painting import font, pen, tinted
from roccore.i18n import _
from roccore.present.plot.figure import Entry, Figure
from roccore.present.plot.label_placement import LABEL_SIZE
from roccore.present.plot.legend_placement import ROW_HEIGHT, SAMPLE_WIDTH, WIDEST
from roccore.present.plot.palette import Palette

_PADDING = 5
_GAP = 10


def _name(entry: Entry) -> str:
    return " ".join(entry.name.split())


def _detail_width(entry: Entry) -> float:
    return QFontMetricsF(font(LABEL_SIZE)).horizontalAdvance(entry.detail) + _GAP if entry.detail else 0


def _width(entries: Sequence[Entry]) -> float:
    metrics = QFontMetricsF(font(LABEL_SIZE))
    texts = max(metrics.horizontalAdvance(_name(entry)) + _detail_width(entry) for entry in entries)
    return SAMPLE_WIDTH + texts + 2 * _PADDING + 2


def beside_width(entries: Sequence[Entry]) -> float:
    return _width(entries) + _PADDING


class Legend:
    def __init__(self, figure: Figure, plot: QRectF, bounds: QRectF, scrolled: int = 0) -> None:
        self._entries = entries = figure.legend
        place = figure.legend_place
        rows = len(entries)
        if place == "beside":
            if rows * ROW_HEIGHT > plot.height() + 30:
                rows = max(1, int((plot.height() + 30) / ROW_HEIGHT) - 1)
            left, top = plot.right() + _PADDING, plot.top() - _PADDING
            width = min(_width(entries), bounds.right() - left - 2)
        else:
            width = min(_width(entries), WIDEST * plot.width()) if entries else 0
            inset = 8 + figure.legend_inset
            left = plot.left() + inset if "left" in place else plot.right() - inset - width
            top = plot.top() + 8 if "upper" in place else plot.bottom() - 8 - rows * ROW_HEIGHT - 2 * _PADDING
        self.scrolls = rows < len(entries)
        self.scrolled = max(0, min(len(entries) - rows, scrolled))
        self._shown = entries[self.scrolled : self.scrolled + rows]
        self.rect = QRectF(round(left), round(top), width, (rows + self.scrolls) * ROW_HEIGHT + 2 * _PADDING)

    def name_at(self, pixel: QPointF) -> str:
        row = int((pixel.y() - self.rect.top() - _PADDING) // ROW_HEIGHT)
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
        row = self.rect.adjusted(_PADDING, _PADDING, -_PADDING, 0)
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
        self._write(painter, _name(entry), row.adjusted(SAMPLE_WIDTH, 0, -_detail_width(entry), 0), palette.ink)
        painter.setPen(QColor(palette.muted))
        painter.drawText(row, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, entry.detail)

    @staticmethod
    def _write(painter: QPainter, text: str, room: QRectF, colour: str) -> None:
        painter.setPen(QColor(colour))
        text = QFontMetricsF(painter.font()).elidedText(text, Qt.TextElideMode.ElideMiddle, room.width())
        painter.drawText(room, Qt.AlignmentFlag.AlignVCenter, text)
