"""Shows a scene. The still part is kept as two pictures, so a drag repaints only a few strokes between and over them.

From the back: axes and bands (the view's cached background), guides and bars, curves and legend, marker and counts.
"""

import threading
from collections.abc import Hashable
from dataclasses import replace
from functools import partial
from itertools import filterfalse

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPoint, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPixmap, QResizeEvent

from app.plots.frame import lay_out, paint_frame, paint_message
from app.plots.legend import Legend
from app.plots.painting import Stage
from app.shell.theme import theme
from app.state.session import Session
from roccore.present.plot.figure import Dots, Figure, Layer, Line, Text
from roccore.present.plot.viewport import Range, panned, zoomed
from roccore.present.views.scene import Scene, Work, carry_out
from roccore.stats.core.curve import Point

MANY_CURVES = 4  # more than this are thinned in the background


class Canvas(pg.GraphicsView):  # type: ignore[misc]
    """Nothing is worked out until it is painted or asked for, so several changes in a row cost as much as one."""

    zoom_changed = Signal()

    def __init__(self, session: Session, name: str) -> None:
        self.drawn: Scene | None = None  # set first, as the base class resizes itself
        self._stage: Stage | None = None
        self._figure: Figure | None = None
        self._moving: list[Layer] | None = None
        self._front: QPixmap | None = None
        self.indent = 0  # extra room on the left, to line up with a plot that has an upright axis
        super().__init__(background=None)
        self.session = session
        self._name = name
        self._ranges: tuple[Range, Range] | None = None  # None until the user zooms
        self._subject: Hashable = None
        self._awaited: list[Hashable] = []
        self._stale = Figure()  # stands in while many curves are thinned again
        self._painted = threading.Event()
        self._scrolled = 0
        self._lit = ""
        self._tracing = False
        self.setAcceptDrops(False)  # a dropped file is the window's
        self.viewport().setAcceptDrops(False)
        session.cell_hovered.connect(self._light)
        session.tracing.connect(self._trace)
        theme.changed.connect(self._rebuild)

    def show_scene(self, kind: type[Scene] | None) -> None:
        """Draw the session's analysis in this way, or with None let go of it."""
        analysis, jobs = self.session.analysis, self.session.jobs
        self.drawn = scene = kind(analysis, theme.palette) if kind and analysis else None
        if scene:
            scene.tracing = self._tracing
        subject = scene and (kind, id(scene.active.curve), scene.limits)
        if subject != self._subject:
            self._subject, self._ranges, self._scrolled, self._stale = subject, None, 0, Figure()
        work = scene.pending if scene else {}
        if not work:
            jobs.cancel(f"{self._name} preparation")
        elif list(work) != self._awaited:
            self._painted.clear()
            jobs.submit(f"{self._name} preparation", partial(_carry_out_after, self._painted, work), self._prepared)
        self._awaited = list(work)
        self._invalidate()
        self.zoom_changed.emit()

    def show_point(self) -> None:
        self._moving = None
        self.viewport().update()

    def _prepared(self, _nothing: None) -> None:
        self._awaited = []
        self._rebuild()

    def _rebuild(self) -> None:
        self.show_scene(type(self.drawn) if self.drawn else None)

    def _invalidate(self) -> None:
        self._stage = self._figure = None
        if self.drawn is None or len(self.drawn.curves) <= MANY_CURVES:
            self.session.jobs.cancel(f"{self._name} lines")
        self._repaint_all()

    def _repaint_all(self) -> None:
        self._front = None
        self.resetCachedContent()
        self.show_point()

    def _trace(self, tracing: bool) -> None:
        self._tracing = tracing
        self._rebuild()

    def _light(self, cell: str) -> None:
        self._lit = cell
        self.viewport().update()

    # What is on show

    @property
    def stage(self) -> Stage | None:
        """None when there is nothing to drag."""
        if self._stage is None and self.drawn and not self.drawn.message:
            ranges = self._ranges or self.drawn.home
            self._stage = lay_out(self.drawn, ranges, self.size(), self.devicePixelRatioF(), self.indent)
        return self._stage

    @property
    def figure(self) -> Figure:
        """The still part."""
        scene, stage = self.drawn, self.stage
        if scene is None or stage is None:
            return Figure(message=scene.message if scene else "")
        if self._figure is None and len(scene.curves) <= MANY_CURVES:
            self._figure = scene.still(stage.viewport)
        elif self._figure is None:
            empty = scene.empty(stage.viewport)
            same_legend = self._stale.legend == empty.legend
            self._figure = replace(
                self._stale if same_legend else empty, x=empty.x, y=empty.y, layers=self._stale.layers
            )
            self.session.jobs.submit(f"{self._name} lines", partial(scene.still, stage.viewport), self._thinned)
        return self._figure

    def _thinned(self, figure: Figure) -> None:
        if self._figure is not None:
            self._figure = self._stale = figure
            self._repaint_all()

    @property
    def moving(self) -> list[Layer]:
        scene, stage, analysis = self.drawn, self.stage, self.session.analysis
        if scene is None or stage is None or analysis is None:
            return []
        if self._moving is None:
            self.figure  # noqa: B018  (the labels keep clear of its legend)
            self._moving = scene.moving(analysis, stage.viewport)
        return self._moving

    @property
    def legend(self) -> Legend:
        return Legend(self.figure, self.stage.rect if self.stage else QRectF(), QRectF(self.rect()), self._scrolled)

    def position_of(self, point: Point) -> QPoint:
        """Where in `viewport()` a point of the active curve is drawn."""
        assert self.drawn and self.stage
        x, y = self.drawn.position(self.drawn.active, point)
        return QPoint(round(self.stage.x(x)), round(self.stage.y(y)))

    def scroll_legend(self, rows: int) -> None:
        self._scrolled = self.legend.scrolled + rows
        self._repaint_all()

    # Zoom

    @property
    def is_zoomed(self) -> bool:
        return self._ranges is not None

    def zoom(self, factor: float, centre: tuple[float, float] | None = None) -> None:
        """Closer by this factor, around a position or else the marker."""
        scene, stage = self.drawn, self.stage
        if scene and stage and self.session.analysis:
            shown, limits = stage.viewport, scene.limits
            x, y = centre or scene.position(scene.active, self.session.analysis.point)
            x, y = min(shown.x[1], max(shown.x[0], x)), min(shown.y[1], max(shown.y[0], y))
            y_range = zoomed(shown.y, limits[1], factor, y) if scene.zooms_y else shown.y
            self._look_at((zoomed(shown.x, limits[0], factor, x), y_range))

    def pan(self, x: float, y: float) -> None:
        if self.drawn and self.stage:
            shown, limits = self.stage.viewport, self.drawn.limits
            self._look_at((panned(shown.x, limits[0], x), panned(shown.y, limits[1], y)))

    def reveal(self, point: Point) -> None:
        """Pan just enough to bring a point well into sight."""
        if self.drawn and self.stage:
            shown, (x, y) = self.stage.viewport, self.drawn.position(self.drawn.active, point)
            if not shown.holds(x, y):
                self.pan(_shift(x, shown.x), _shift(y, shown.y))

    def reset_zoom(self) -> None:
        if self.drawn and self.stage:
            self._look_at(self.drawn.home)

    def _look_at(self, ranges: tuple[Range, Range]) -> None:
        assert self.drawn and self.stage
        if ranges != (self.stage.viewport.x, self.stage.viewport.y):
            self._ranges = None if ranges == self.drawn.home else ranges
            self._invalidate()
            self.zoom_changed.emit()

    # Painting

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        self._stage = self._figure = self._moving = self._front = None
        self.resetCachedContent()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.DevicePixelRatioChange:
            self.resizeEvent(None)
        return bool(super().event(event))

    def drawBackground(self, painter: QPainter, _exposed: QRectF | QRect) -> None:
        palette, bounds, figure = theme.palette, QRectF(self.rect()), self.figure
        painter.fillRect(bounds, QColor(palette.paper))
        if self.stage is None:
            paint_message(painter, figure.message, palette, bounds)
            return
        paint_frame(painter, self.stage, figure, palette, bounds)
        self.stage.paint(painter, filterfalse(_in_front, figure.layers))

    def drawForeground(self, painter: QPainter, _exposed: QRectF | QRect) -> None:
        if self.stage:
            self.stage.paint(painter, filterfalse(_in_front, self.moving), self._lit)
            self._front = self._front or self._draw_front(self.stage)
            painter.drawPixmap(0, 0, self._front)
            self.stage.paint(painter, filter(_in_front, self.moving), self._lit)
        self._painted.set()

    def _draw_front(self, stage: Stage) -> QPixmap:
        layers = list(filter(_in_front, self.figure.layers))
        picture = QPixmap(self.size() * stage.viewport.density if layers or self.figure.legend else QSize(1, 1))
        picture.setDevicePixelRatio(stage.viewport.density)
        picture.fill(Qt.GlobalColor.transparent)
        with QPainter(picture) as painter:
            stage.paint(painter, layers)
            self.legend.paint(painter, theme.palette)
        return picture


def _carry_out_after(painted: threading.Event, work: Work) -> None:
    """The first frame does not share the interpreter with slow work, unless that frame is not coming."""
    painted.wait(0.2)
    carry_out(work)


def _in_front(layer: Layer) -> bool:
    return isinstance(layer, Dots | Text) or (isinstance(layer, Line) and bool(layer.name))


def _shift(position: float, shown: Range) -> float:
    margin = (shown[1] - shown[0]) * 0.15
    if shown[0] <= position <= shown[1]:
        return 0
    return position - shown[0] - margin if position < shown[0] else position - shown[1] + margin
