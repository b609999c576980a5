"""What surrounds a plot: its place in the widget, the axes and the grid."""

from PySide6.QtCore import QLineF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen

from app.plots.painting import PlotRect, font
from roccore.present.plot.figure import Figure
from roccore.present.plot.label_placement import LABEL_SIZE
from roccore.present.plot.legend import MAX_WIDTH, PADDING, legend_width
from roccore.present.plot.palette import Palette
from roccore.present.plot.viewport import Range, Viewport
from roccore.present.views.scene import Scene

_TICK = 4
_LINE = 20  # the room for a line of text
_EDGE = 14
_TICK_TEXT = 26
_MIN_HEIGHT_FOR_LEGEND = 380  # in a lower square plot, a legend of several rows would hide the curves
AXIS_WIDTH = _TICK_TEXT + _LINE  # of a y axis with short ticks


def lay_out(scene: Scene, ranges: tuple[Range, Range], size: QSize, density: float, indent: int) -> PlotRect:
    """The largest plot that leaves room for its axes' texts and a legend beside it."""
    rows = 1 if scene.square and size.height() < _MIN_HEIGHT_FOR_LEGEND else Viewport.legend_rows
    draft = scene.frame(Viewport(*ranges, max(40, size.width() - 90), max(40, size.height() - 60), density, rows))
    metrics = QFontMetricsF(font(LABEL_SIZE))
    widest = max((metrics.horizontalAdvance(tick.text) for tick in draft.y.ticks), default=0)
    left = _EDGE + 10 + (round(max(widest, _TICK_TEXT)) + _LINE if draft.y.label else indent)
    right = _EDGE + 10
    top, bottom = 11 if draft.y.label else 2, _TICK + _LINE + (_LINE + 2 if draft.x.label else 2)
    height = max(40, size.height() - top - bottom)
    spare = size.width() - left - _EDGE - height if scene.square else 0
    if MAX_WIDTH * height < min(spare, legend_width(draft.legend, metrics.horizontalAdvance)):
        rows = 0  # names would be cut short in the plot, and there is more room beside it
    if draft.legend_place == "beside" or not rows:
        right = _EDGE + round(min(legend_width(draft.legend) + PADDING, max(spare, size.width() * 0.36)))
    width = max(40, size.width() - left - right)
    if scene.square:
        side = min(width, height)
        left, top = left + (width - side) // 2, top + (height - side) // 2
        width = height = side
    return PlotRect(Viewport(*ranges, width, height, density, rows), left, top)


def paint_frame(painter: QPainter, plot_rect: PlotRect, figure: Figure, palette: Palette, bounds: QRectF) -> None:
    rect, metrics = plot_rect.rect, QFontMetricsF(font(LABEL_SIZE))
    hair = max(1, int(plot_rect.viewport.density)) / plot_rect.viewport.density

    def rule(line: QLineF, colour: str) -> None:
        painter.setPen(QPen(QColor(colour), hair))
        painter.drawLine(line)

    def write(text: str, centre_x: float, centre_y: float, colour: str) -> None:
        painter.setPen(QColor(colour))
        painter.drawText(QRectF(centre_x - 2000, centre_y - 20, 4000, 40), Qt.AlignmentFlag.AlignCenter, text)

    painter.setFont(font(LABEL_SIZE))
    for tick in figure.x.ticks:
        x, half = plot_rect.x(tick.position), metrics.horizontalAdvance(tick.text) / 2 + 2
        if figure.x.grid:
            rule(QLineF(x, rect.top(), x, rect.bottom()), palette.grid)
        rule(QLineF(x, rect.bottom(), x, rect.bottom() + _TICK), palette.faint)
        write(tick.text, max(half, min(bounds.right() - half, x)), rect.bottom() + _TICK + 10, palette.muted)
    widest = 0.0
    for tick in figure.y.ticks:
        y, width = plot_rect.y(tick.position), metrics.horizontalAdvance(tick.text)
        widest = max(widest, width)
        if figure.y.grid:
            rule(QLineF(rect.left(), y, rect.right(), y), palette.grid)
        rule(QLineF(rect.left() - _TICK, y, rect.left(), y), palette.faint)
        write(tick.text, rect.left() - _TICK - 4 - width / 2, y, palette.muted)
    painter.setPen(QPen(QColor(palette.border), hair))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(rect)

    def fitted(text: str, room: float) -> str:
        return QFontMetricsF(font()).elidedText(" ".join(text.split()), Qt.TextElideMode.ElideMiddle, room)

    painter.setFont(font())
    write(fitted(figure.x.label, rect.width() + 30), rect.center().x(), rect.bottom() + _TICK + _LINE + 10, palette.ink)
    painter.save()
    painter.translate(max(9, round(rect.left() - _TICK - max(widest, 20) - 19)), rect.center().y())
    painter.rotate(-90)
    write(fitted(figure.y.label, rect.height() + 20), 0, 0, palette.ink)
    painter.restore()


def paint_message(painter: QPainter, message: str, palette: Palette, bounds: QRectF) -> None:
    margin = max(24.0, (bounds.width() - 440) / 2)
    painter.setFont(font(14))
    painter.setPen(QColor(palette.muted))
    painter.drawText(
        bounds.adjusted(margin, 0, -margin, 0), Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, message
    )
