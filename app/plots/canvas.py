"""Shows a scene. Its static figure is cached as two pixmaps, so a drag repaints only the marker layers.

From the back: axes and bands (the view's cached background), guides and bars, curves and legend, marker and counts.
"""

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial
from itertools import filterfalse

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPoint, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPixmap, QResizeEvent

from app.plots.frame import lay_out, paint_frame, paint_message
from app.plots.legend import Legend
from app.plots.painting import PlotRect
from app.shell.theme import theme
from app.state.session import Session
from roccore.present.plot.figure import Dots, Figure, Layer, Line, Text
from roccore.present.plot.viewport import Range, Viewport, panned, zoomed
from roccore.present.views.markers import Marker, MarkerScene
from roccore.present.views.scene import Scene, run_work
from roccore.present.views.slider import SliderScene
from roccore.stats.core.curve import Point

MANY_CURVES = 4
_LARGE_CURVE = 500_000  # rows


class Canvas(pg.GraphicsView):  # type: ignore[misc]
    """Layout is computed lazily, so several changes in a row cost as much as one."""

    zoom_changed = Signal()

    def __init__(self, session: Session, name: str) -> None:
        self.view_scene: Scene | None = None  # set first, as the base class resizes itself
        self._plot_rect: PlotRect | None = None
        self._figure: Figure | None = None
        self._moving: list[Layer] | None = None
        self._front: QPixmap | None = None
        self.indent = 0  # extra room on the left, to line up with a plot that has a y axis
        super().__init__(background=None)
        self.session = session
        self._name = name
        self._ranges: tuple[Range, Range] | None = None  # None until the user zooms
        self._subject: Hashable = None
        self._awaited: list[Hashable] = []
        self._stale = Figure()  # stands in while many or large curves are thinned again
        self._scrolled = 0
        self._highlighted = ""
        self._tracing = False
        self._marker_index = 0
        self._slid: tuple[float, float] | None = None  # a slider's handle, and the stop that it is being dragged to
        self.setAcceptDrops(False)  # a dropped file is the window's
        self.viewport().setAcceptDrops(False)
        session.cell_hovered.connect(self._highlight)
        session.tracing.connect(self._trace)
        theme.changed.connect(self._rebuild)

    def show_scene(self, kind: type[Scene] | None) -> None:
        """Draw the session's analysis as this kind of scene. None releases the data."""
        analysis, jobs = self.session.analysis, self.session.jobs
        self.view_scene = scene = kind(analysis, theme.palette, tracing=self._tracing) if kind and analysis else None
        self._slid = None
        subject = scene and (kind, id(scene.active.curve), scene.limits)
        if subject != self._subject:
            self._subject, self._ranges, self._scrolled, self._stale = subject, None, 0, Figure()
            self._marker_index = 0
        work = scene.pending if scene else {}
        if not work:
            jobs.cancel(f"{self._name} preparation")
        elif list(work) != self._awaited:
            jobs.submit(f"{self._name} preparation", partial(run_work, work), self._prepared)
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
        self.show_scene(type(self.view_scene) if self.view_scene else None)

    def _invalidate(self) -> None:
        self._plot_rect = self._figure = None
        self.session.jobs.cancel(f"{self._name} lines")
        self._repaint_all()

    def _repaint_all(self) -> None:
        self._front = None
        self.resetCachedContent()
        self.show_point()

    def _trace(self, tracing: bool) -> None:
        self._tracing = tracing
        self._rebuild()

    def _highlight(self, cell: str) -> None:
        self._highlighted = cell
        self.viewport().update()

    # What is on show

    @property
    def plot_rect(self) -> PlotRect | None:
        """None when there is no plot: no data, or a message."""
        if self._plot_rect is None and self.view_scene and not self.view_scene.message:
            ranges = self._ranges or self.view_scene.home
            self._plot_rect = lay_out(self.view_scene, ranges, self.size(), self.devicePixelRatioF(), self.indent)
        return self._plot_rect

    @property
    def figure(self) -> Figure:
        """Everything but the markers."""
        scene, plot_rect = self.view_scene, self.plot_rect
        if scene is None or plot_rect is None:
            return Figure(message=scene.message if scene else "")
        if self._figure is None and not _is_slow(scene, self._stale):
            self.session.jobs.cancel(f"{self._name} lines")
            self._stale = self._figure = scene.static_figure(plot_rect.viewport)
        elif self._figure is None:
            empty = scene.frame(plot_rect.viewport)
            same_legend = self._stale.legend == empty.legend
            self._figure = replace(
                self._stale if same_legend else empty, x=empty.x, y=empty.y, layers=self._stale.layers
            )
            make = partial(type(scene), scene.analysis, scene.palette, tracing=scene.tracing)
            self.session.jobs.submit(f"{self._name} lines", partial(_build, make, plot_rect.viewport), self._built)
        return self._figure

    def _built(self, built: tuple[Scene, Figure]) -> None:
        if self._figure is not None:
            self.view_scene, self._figure = built
            self._stale = self._figure
            self._repaint_all()

    @property
    def marker_scene(self) -> MarkerScene | None:
        """The scene, if it has markers to show."""
        scene = self.view_scene
        return scene if isinstance(scene, MarkerScene) and not scene.message else None

    @property
    def slider_scene(self) -> SliderScene | None:
        scene = self.view_scene
        return scene if isinstance(scene, SliderScene) and not scene.message else None

    @property
    def markers(self) -> list[Marker]:
        scene, analysis = self.marker_scene, self.session.analysis
        return scene.markers(analysis) if scene and analysis else []

    @property
    def marker(self) -> Marker | None:
        """The marker that was last pressed."""
        markers = self.markers
        return markers[min(self._marker_index, len(markers) - 1)] if markers else None

    @property
    def moving(self) -> list[Layer]:
        """The layers that follow the thresholds."""
        scene, plot_rect, analysis = self.marker_scene, self.plot_rect, self.session.analysis
        if self.slider_scene and plot_rect:
            return self.slider_scene.handle_layers(plot_rect.viewport, self._slid)
        if scene is None or plot_rect is None or analysis is None:
            return []
        if self._moving is None:
            self.figure  # noqa: B018  (the labels keep clear of its legend)
            self._moving = scene.threshold_layers(analysis, plot_rect.viewport)
        return self._moving

    @property
    def legend(self) -> Legend:
        return Legend(
            self.figure, self.plot_rect.rect if self.plot_rect else QRectF(), QRectF(self.rect()), self._scrolled
        )

    def position_of(self, point: Point) -> QPoint:
        """Where in `viewport()` a point of the active curve is drawn."""
        assert self.marker_scene and self.plot_rect
        x, y = self.marker_scene.position(self.marker_scene.active, point)
        return QPoint(round(self.plot_rect.x(x)), round(self.plot_rect.y(y)))

    def _marker_position(self) -> tuple[float, float] | None:
        scene, marker = self.marker_scene, self.marker
        return scene.position(scene.active, marker.point) if scene and marker else None

    def scroll_legend(self, rows: int) -> None:
        self._scrolled = self.legend.scrolled + rows
        self._repaint_all()

    # Zoom

    @property
    def is_zoomed(self) -> bool:
        return self._ranges is not None

    def zoom(self, factor: float, centre: tuple[float, float] | None = None) -> None:
        """Zoom in by this factor: around `centre`, or else the marker, or else the middle."""
        scene, plot_rect = self.view_scene, self.plot_rect
        if scene and plot_rect:
            shown, limits = plot_rect.viewport, scene.limits
            x, y = centre or self._marker_position() or shown.at(shown.width / 2, shown.height / 2)
            x, y = min(shown.x[1], max(shown.x[0], x)), min(shown.y[1], max(shown.y[0], y))
            y_range = zoomed(shown.y, limits[1], factor, y) if scene.zooms_y else shown.y
            self._set_ranges((zoomed(shown.x, limits[0], factor, x), y_range))

    def pan(self, x: float, y: float) -> None:
        if self.view_scene and self.plot_rect:
            shown, limits = self.plot_rect.viewport, self.view_scene.limits
            self._set_ranges((panned(shown.x, limits[0], x), panned(shown.y, limits[1], y)))

    def reveal_marker(self) -> None:
        """Pan just enough to bring the marker well into sight."""
        if self.plot_rect and (position := self._marker_position()):
            shown, (x, y) = self.plot_rect.viewport, position
            if not shown.holds(x, y):
                self.pan(_shift(x, shown.x), _shift(y, shown.y))

    def reset_zoom(self) -> None:
        if self.view_scene and self.plot_rect:
            self._set_ranges(self.view_scene.home)

    def _set_ranges(self, ranges: tuple[Range, Range]) -> None:
        assert self.view_scene and self.plot_rect
        if ranges != (self.plot_rect.viewport.x, self.plot_rect.viewport.y):
            self._ranges = None if ranges == self.view_scene.home else ranges
            self._invalidate()
            self.zoom_changed.emit()

    # Painting

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        self._plot_rect = self._figure = self._moving = self._front = None
        self.resetCachedContent()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.DevicePixelRatioChange:
            self.resizeEvent(None)
        return bool(super().event(event))

    def drawBackground(self, painter: QPainter, _exposed: QRectF | QRect) -> None:
        palette, bounds, figure = theme.palette, QRectF(self.rect()), self.figure
        painter.fillRect(bounds, QColor(palette.paper))
        if self.plot_rect is None:
            paint_message(painter, figure.message, palette, bounds)
            return
        paint_frame(painter, self.plot_rect, figure, palette, bounds)
        self.plot_rect.paint(painter, filterfalse(_in_front, figure.layers))

    def drawForeground(self, painter: QPainter, _exposed: QRectF | QRect) -> None:
        if self.plot_rect:
            self.plot_rect.paint(painter, filterfalse(_in_front, self.moving), self._highlighted)
            self._front = self._front or self._draw_front(self.plot_rect)
            painter.drawPixmap(0, 0, self._front)
            self.plot_rect.paint(painter, filter(_in_front, self.moving), self._highlighted)

    def _draw_front(self, plot_rect: PlotRect) -> QPixmap:
        layers = list(filter(_in_front, self.figure.layers))
        picture = QPixmap(self.size() * plot_rect.viewport.density if layers or self.figure.legend else QSize(1, 1))
        picture.setDevicePixelRatio(plot_rect.viewport.density)
        picture.fill(Qt.GlobalColor.transparent)
        with QPainter(picture) as painter:
            plot_rect.paint(painter, layers)
            self.legend.paint(painter, theme.palette)
        return picture


def _build(make_scene: Callable[[], Scene], viewport: Viewport) -> tuple[Scene, Figure]:
    """The worker makes its own scene and hands it over when it is done, so two threads never share one."""
    scene = make_scene()
    return scene, scene.static_figure(viewport)


def _is_slow(scene: Scene, stale: Figure) -> bool:
    """Whether its lines are thinned in the background. A large curve counts twice, or always if it has a stand-in."""
    large = sum(sum(map(len, result.curve.classes)) > _LARGE_CURVE for result in scene.curves)
    return len(scene.curves) + large > MANY_CURVES or bool(large and stale.layers)


def _in_front(layer: Layer) -> bool:
    return isinstance(layer, Dots | Text) or (isinstance(layer, Line) and bool(layer.name))


def _shift(position: float, shown: Range) -> float:
    margin = (shown[1] - shown[0]) * 0.15
    if shown[0] <= position <= shown[1]:
        return 0
    return position - shown[0] - margin if position < shown[0] else position - shown[1] + margin
