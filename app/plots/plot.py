"""A canvas that handles mouse and key events."""

from functools import partial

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
from app.plots.painting import HIT_DISTANCE, pen
from app.shell.theme import theme
from app.state.session import Session
from app.widgets import tooltip
from roccore.i18n import _
from roccore.present.plot.figure import Line, Stroke
from roccore.present.views.markers import MARKER_SIZE
from roccore.stats.core.curve import Point, Threshold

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
        self._has_focus_ring = False
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.setAccessibleDescription(
            _("Drag, or use the arrow, Page, Home and End keys, to move the threshold. Plus and minus zoom; 0 resets.")
        )

    # The pointer

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.plot_rect is None or self._dragging:
            return
        if event.button() == Qt.MouseButton.LeftButton and (distances := self._marker_distances(event.position())):
            self._marker_index = distances.index(min(distances))
            if self.legend.rect.contains(event.position()) and not self._on_marker(event.position()):
                return
            self._dragging, self._panned_from = True, None
            self._hover("")
            self._drag_to(event.position())
        elif event.button() == Qt.MouseButton.LeftButton and self.slider_scene:
            self._dragging, self._slid = True, None
            self._drag_to(event.position())
        elif event.button() & _PANNING:
            self._panned_from = event.position()
            self.viewport().setCursor(Qt.CursorShape.ClosedHandCursor)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.plot_rect is None:
            return
        if self._dragging:
            self._drag_to(event.position())
        elif self._panned_from is not None:
            before, now = self.plot_rect.position(self._panned_from), self.plot_rect.position(event.position())
            self._panned_from = event.position()
            self.pan(before[0] - now[0], before[1] - now[1])
        else:
            self._hover(self._cell_at(event.position()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton or not self._dragging:
            self._end_gesture()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self._show_focus_ring(False)
        self._end_gesture()  # a dialog that opens mid-drag takes the release with it

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self._end_gesture()

    def leaveEvent(self, event: QEvent) -> None:
        self._hover("")

    def _end_gesture(self) -> None:
        dragged, self._dragging, self._panned_from = self._dragging, False, None
        self.viewport().unsetCursor()
        if dragged and self._slid:
            self._slide(*self._slid)
        elif dragged:
            self.session.end_drag()
            self.reveal_marker()

    def _drag_to(self, pixel: QPointF) -> None:
        if self.marker_scene and self.plot_rect:
            self.session.begin_drag()  # every time, as a result that lands mid-drag ends the undo step
            self._move_marker(self.marker_scene.nearest(*self.plot_rect.position(pixel), self.plot_rect.viewport))
        elif (scene := self.slider_scene) and scene.stops and self.plot_rect:
            x = self.plot_rect.position(pixel)[0]
            handle = self._slid[0] if self._slid else min(scene.handles, key=lambda each: abs(each - x))
            self._slid = handle, min((handle, *scene.stops), key=lambda each: abs(each - x))
            self.show_point()

    def _slide(self, handle: float, stop: float) -> None:
        if self.slider_scene and stop != handle:
            self.session.edit(partial(self.slider_scene.moved, handle=handle, stop=stop))

    def _move_marker(self, threshold: Threshold) -> None:
        if (marker := self.marker) and (edit := marker.edit):
            self.session.move_marker(self._marker_index, lambda settings: edit(settings, threshold))
        else:
            self.session.move_to(threshold)

    def wheelEvent(self, event: QWheelEvent) -> None:
        turn, legend = event.angleDelta().y(), self.legend
        if legend.scrolls and legend.rect.contains(event.position()):
            rows, self._legend_wheel = divmod(self._legend_wheel - turn, 40)
            self.scroll_legend(rows)
        elif self.plot_rect:
            self.zoom(ZOOM_STEP ** (turn / 240), self.plot_rect.position(event.position()))

    def _marker_distances(self, pixel: QPointF) -> list[float]:
        return [(pixel - QPointF(self.position_of(marker.point))).manhattanLength() for marker in self.markers]

    def _on_marker(self, pixel: QPointF) -> bool:
        return any(distance < MARKER_SIZE for distance in self._marker_distances(pixel))

    def _cell_at(self, pixel: QPointF) -> str:
        plot_rect, analysis = self.plot_rect, self.session.analysis
        if not (plot_rect and analysis and plot_rect.rect.contains(pixel)):
            return ""
        if self._on_marker(pixel):
            return ""  # all four cells meet there
        near = [
            (plot_rect.distance(layer, pixel), cell) for layer in self.moving if (cell := getattr(layer, "cell", ""))
        ]
        distance, cell = min(near, default=(0, ""))
        return cell if distance <= HIT_DISTANCE else ""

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
        if self.plot_rect is None:
            return ""
        lines = [layer for layer in self.figure.layers if isinstance(layer, Line) and layer.name]
        distance, name = min(((self.plot_rect.distance(line, pixel), line.name) for line in lines), default=(0, ""))
        return self.legend.name_at(pixel) or (name if distance <= HIT_DISTANCE else "")

    # The keys

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self._show_focus_ring(event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason))

    def _show_focus_ring(self, shown: bool) -> None:
        """A plot has the focus most of the time, so only the Tab key makes it show."""
        self._has_focus_ring = shown
        self.viewport().update()

    def drawForeground(self, painter: QPainter, exposed: QRectF | QRect) -> None:
        if self._has_focus_ring:
            painter.setPen(pen(Stroke(theme.palette.accent, 1)))
            painter.drawRect(self.plot_rect.rect if self.plot_rect else QRectF(self.rect()).adjusted(1, 1, -1, -1))
        super().drawForeground(painter, exposed)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        if self.view_scene is None or event.modifiers() & (
            Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier
        ):
            event.ignore()
        elif key in (_Key.Key_Plus, _Key.Key_Equal, _Key.Key_Minus):
            self.zoom(1 / ZOOM_STEP if key == _Key.Key_Minus else ZOOM_STEP)
        elif key == _Key.Key_0:
            self.reset_zoom()
        elif self.slider_scene and key in (_Key.Key_Left, _Key.Key_Right):
            here, way = self.slider_scene.handles[0], 1 if key == _Key.Key_Right else -1
            beyond = (stop for stop in self.slider_scene.stops[::way] if way * (stop - here) > 0)
            self._slide(here, next(beyond, here))
        elif point := self._point_for(key):
            self._move_marker(point.threshold)
        else:
            event.ignore()

    def _point_for(self, key: int) -> Point | None:
        """Right, Up, Page Up and End move the marker to the right."""
        scene, marker = self.marker_scene, self.marker
        if scene is None or marker is None:
            return None
        curve, here, right = scene.active.curve, marker.point.threshold, scene.forwards
        way = right if key in (_Key.Key_Right, _Key.Key_Up, _Key.Key_PageUp, _Key.Key_End) else -right
        if key in (_Key.Key_Left, _Key.Key_Right, _Key.Key_Up, _Key.Key_Down):
            return curve.step(here, way)
        if key in (_Key.Key_PageUp, _Key.Key_PageDown):
            return curve.jump(here, way * PAGE)
        if key in (_Key.Key_Home, _Key.Key_End):
            return curve.most_lenient if way > 0 else curve.strictest
        return None
