"""A canvas that answers the pointer and the keys."""

from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import (
    QFocusEvent,
    QHelpEvent,
    QHideEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QWheelEvent,
)
from PySide6.QtWidgets import QToolTip

from app.plots.canvas import Canvas
from app.plots.painting import REACH, pen
from app.shell.theme import theme
from app.state.session import Session
from app.widgets import tooltip
from roccore.i18n import _
from roccore.present.plot.figure import Line, Stroke
from roccore.present.views.scene import MARKER_SIZE
from roccore.stats.core.curve import Point

PAGE = 0.05  # the share of all rows that a Page key passes
ZOOM_STEP = 1.5

_Key = Qt.Key
_PANNING = Qt.MouseButton.RightButton | Qt.MouseButton.MiddleButton


class Plot(Canvas):
    def __init__(self, session: Session, name: str) -> None:
        super().__init__(session, name)
        self._dragging = False
        self._panned_from: QPointF | None = None
        self._hovered = ""
        self._legend_wheel = 0
        self._ringed = False
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.setAccessibleDescription(
            _("Drag, or use the arrow, Page, Home and End keys, to move the threshold. Plus and minus zoom; 0 resets.")
        )

    # The pointer

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.stage is None or self._dragging:
            return
        if event.button() == Qt.MouseButton.LeftButton:
            if self.legend.rect.contains(event.position()) and not self._on_marker(event.position()):
                return
            self._dragging, self._panned_from = True, None
            self._hover("")
            self._drag_to(event.position())
        elif event.button() & _PANNING:
            self._panned_from = event.position()
            self.viewport().setCursor(Qt.CursorShape.ClosedHandCursor)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.stage is None:
            return
        if self._dragging:
            self._drag_to(event.position())
        elif self._panned_from is not None:
            before, now = self.stage.position(self._panned_from), self.stage.position(event.position())
            self._panned_from = event.position()
            self.pan(before[0] - now[0], before[1] - now[1])
        else:
            self._hover(self._cell_at(event.position()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton or not self._dragging:
            self._let_go()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self._ring(False)
        self._let_go()  # a dialog that opens mid-drag takes the release with it

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self._let_go()

    def leaveEvent(self, event: QEvent) -> None:
        self._hover("")

    def _let_go(self) -> None:
        dragged, self._dragging, self._panned_from = self._dragging, False, None
        self.viewport().unsetCursor()
        if dragged:
            self.session.end_drag()
            if self.session.analysis:
                self.reveal(self.session.analysis.point)

    def _drag_to(self, pixel: QPointF) -> None:
        if self.drawn and self.stage:
            self.session.begin_drag()  # every time, as a result that lands mid-drag ends the undo step
            self.session.move_to(self.drawn.nearest(*self.stage.position(pixel), self.stage.viewport))

    def wheelEvent(self, event: QWheelEvent) -> None:
        turn, legend = event.angleDelta().y(), self.legend
        if legend.scrolls and legend.rect.contains(event.position()):
            rows, self._legend_wheel = divmod(self._legend_wheel - turn, 40)
            self.scroll_legend(rows)
        elif self.stage:
            self.zoom(ZOOM_STEP ** (turn / 240), self.stage.position(event.position()))

    def _on_marker(self, pixel: QPointF) -> bool:
        assert self.session.analysis
        return (pixel - QPointF(self.position_of(self.session.analysis.point))).manhattanLength() < MARKER_SIZE

    def _cell_at(self, pixel: QPointF) -> str:
        stage, analysis = self.stage, self.session.analysis
        if not (stage and analysis and stage.rect.contains(pixel)):
            return ""
        if self._on_marker(pixel):
            return ""  # all four cells meet there
        near = [(stage.distance(layer, pixel), cell) for layer in self.moving if (cell := getattr(layer, "cell", ""))]
        distance, cell = min(near, default=(0, ""))
        return cell if distance <= REACH else ""

    def _hover(self, cell: str) -> None:
        if cell != self._hovered:
            self._hovered = cell
            self.session.cell_hovered.emit(cell)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            QToolTip.showText(event.globalPos(), tooltip(self.name_at(QPointF(event.pos()))), self)
            return True
        return bool(super().viewportEvent(event))

    def name_at(self, pixel: QPointF) -> str:
        """The whole name of the curve or the legend's row under the pointer."""
        if self.stage is None:
            return ""
        lines = [layer for layer in self.figure.layers if isinstance(layer, Line) and layer.name]
        distance, name = min(((self.stage.distance(line, pixel), line.name) for line in lines), default=(0, ""))
        return self.legend.name_at(pixel) or (name if distance <= REACH else "")

    # The keys

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self._ring(event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason))

    def _ring(self, ringed: bool) -> None:
        """A plot has the focus most of the time, so only the Tab key makes it show."""
        self._ringed = ringed
        self.viewport().update()

    def drawForeground(self, painter: QPainter, exposed: QRectF | QRect) -> None:
        if self._ringed:
            painter.setPen(pen(Stroke(theme.palette.accent, 1)))
            painter.drawRect(self.stage.rect if self.stage else QRectF(self.rect()).adjusted(1, 1, -1, -1))
        super().drawForeground(painter, exposed)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        if self.drawn is None or event.modifiers() & (
            Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier
        ):
            event.ignore()
        elif key in (_Key.Key_Plus, _Key.Key_Equal, _Key.Key_Minus):
            self.zoom(1 / ZOOM_STEP if key == _Key.Key_Minus else ZOOM_STEP)
        elif key == _Key.Key_0:
            self.reset_zoom()
        elif point := self._point_for(key):
            self.session.move_to(point.threshold)
        else:
            event.ignore()

    def _point_for(self, key: int) -> Point | None:
        """Right, Up, Page Up and End move the marker to the right."""
        assert self.drawn and self.session.analysis
        curve, here, right = self.drawn.active.curve, self.session.analysis.point.threshold, self.drawn.forwards
        way = right if key in (_Key.Key_Right, _Key.Key_Up, _Key.Key_PageUp, _Key.Key_End) else -right
        if key in (_Key.Key_Left, _Key.Key_Right, _Key.Key_Up, _Key.Key_Down):
            return curve.step(here, way)
        if key in (_Key.Key_PageUp, _Key.Key_PageDown):
            return curve.jump(here, way * PAGE)
        if key in (_Key.Key_Home, _Key.Key_End):
            return curve.most_lenient if way > 0 else curve.strictest
        return None
