"""What every view has in common. A scene is a view of one analysis in one palette."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar, TypeVar

import numpy as np

from roccore.analysis import Analysis, Result
from roccore.i18n import _
from roccore.present.plot.curve_styles import curve_strokes, line_styles, printed_strokes
from roccore.present.plot.figure import Axis, Box, Dots, Entry, Figure, Floats, Layer, LegendPlace, Line, Stroke
from roccore.present.plot.label_placement import CurveMask, LabelPlacer
from roccore.present.plot.legend import place_legend
from roccore.present.plot.palette import Palette
from roccore.present.plot.scales import Scale
from roccore.present.plot.viewport import Range, Viewport
from roccore.settings import FigureStyle
from roccore.stats.core.curve import Curve
from roccore.tasks import cached, checkpoint

_PLACES: dict[str, LegendPlace] = {
    "lower-right": "lower right",
    "lower-left": "lower left",
    "upper-right": "upper right",
    "upper-left": "upper left",
    "right": "beside",
    "below": "below",
}

T = TypeVar("T")
Work = dict[Hashable, Callable[[], object]]


class Scene(ABC):
    """A view without markers; `MarkerScene` adds them.

    Making one is quick: slow results are requested with `deferred`, and a scene made after they are ready draws them.
    A scene caches its layout, so it belongs to one thread at a time. A worker makes its own.
    """

    square: ClassVar[bool] = False
    share_axes: ClassVar[str] = ""  # "x", "y" or both: those that can be given in percent
    zooms_y: ClassVar[bool] = True
    corners: ClassVar[tuple[LegendPlace, ...]] = ("lower right", "upper left", "upper right", "lower left")

    def __init__(
        self, analysis: Analysis, palette: Palette, style: FigureStyle | None = None, *, tracing: bool = False
    ) -> None:
        """Only files have a `style`. With `tracing`, the active curve is drawn only as far as the marker."""
        self.analysis = analysis
        self.active = analysis.active
        self.palette = palette
        self.exporting = style is not None
        self.style = style or FigureStyle()
        self.strokes = printed_strokes(analysis, palette, style) if style else curve_strokes(analysis, palette)
        self.x = self.y = Scale()
        self.x_label = self.y_label = ""
        self.message = self.why_not(analysis)
        self.tracing = tracing
        self._taken: list[Box] = []  # by the legend and the pins' names, in the last static figure
        self._mask: CurveMask | None = None
        self._work: tuple[Work, Work] = ({}, {})
        self._per_viewport: dict[Hashable, tuple[Viewport, Any]] = {}
        if not self.message:
            self.set_up()
            if self.in_percent and "x" in self.share_axes:
                self.x, self.x_label = replace(self.x, percent=True), _percent_label(self.x_label)
            if self.in_percent and "y" in self.share_axes:
                self.y, self.y_label = replace(self.y, percent=True), _percent_label(self.y_label)

    @property
    def in_percent(self) -> bool:
        return self.style.percent_axes

    @staticmethod
    def why_not(analysis: Analysis) -> str:
        """Why the view does not apply to this analysis, or "" if it does. It must be quick."""
        return ""

    @abstractmethod
    def set_up(self) -> None:
        """Set the scales and the axes' names, and request slow results."""

    @abstractmethod
    def layers(self, viewport: Viewport) -> Iterator[Layer]:
        """The layers that do not depend on a threshold."""

    def annotations(self, viewport: Viewport, labels: LabelPlacer) -> Iterator[Layer]:
        """Static layers whose text must keep clear of the curves and the legend."""
        yield from ()

    def legend(self) -> list[Entry]:
        return []

    @property
    def curves(self) -> tuple[Result, ...]:
        """The curves that this view draws."""
        return (self.active,)

    @property
    def limits(self) -> tuple[Range, Range]:
        return self.x.limits, self.y.limits

    @property
    def default_ranges(self) -> tuple[Range, Range]:
        """The part of the limits that is worth showing at first."""
        return self.limits

    @cached
    def home(self) -> tuple[Range, Range]:
        """The ranges before any zoom."""
        return self.limits if self.message else self.default_ranges

    def axes(self, viewport: Viewport) -> tuple[Axis, Axis]:
        ticks = Scale.printed_ticks if self.exporting else Scale.ticks
        return (
            Axis(self.x_label, *viewport.x, ticks(self.x, viewport.x, viewport.width)),
            Axis(self.y_label, *viewport.y, ticks(self.y, viewport.y, viewport.height, vertical=True)),
        )

    def frame(self, viewport: Viewport) -> Figure:
        """The figure without its layers."""
        if self.message:
            return Figure(message=self.message)
        legend = self.legend()
        if len(self.curves) > (limit := len(line_styles(self.palette))):
            legend.insert(0, self.legend_note(_("Line styles repeat after {count} curves").format(count=limit)))
        place = self.corners[0] if len(legend) <= viewport.legend_rows else "beside"
        chosen, legend = _PLACES.get(self.style.legend), [] if self.style.legend == "none" else legend
        return Figure(*self.axes(viewport), (), legend, chosen or place, legend_fixed=bool(chosen), square=self.square)

    def static_figure(self, viewport: Viewport) -> Figure:
        """Everything but the markers. Its cost grows with the pixels, not with the rows."""
        figure = self.frame(viewport)
        if figure.message:
            return figure
        layers = []
        for layer in self.layers(viewport):
            checkpoint()
            layers.append(layer)
        mask = CurveMask(layers, viewport)
        labels = LabelPlacer(viewport, self.palette.paper, (), mask)
        if figure.legend and figure.legend_place not in ("beside", "below"):
            corners = (figure.legend_place,) if figure.legend_fixed else self.corners
            corner, box = place_legend(figure.legend, mask, corners, viewport)
            figure = replace(figure, legend_place=corner, legend_box=box)
            labels.taken.append(box)
        layers += self.annotations(viewport, labels)
        self._taken, self._mask = labels.taken, mask
        return replace(figure, layers=layers)

    def label_placer(self, viewport: Viewport) -> LabelPlacer:
        """For labels that keep clear of the static figure."""
        return LabelPlacer(viewport, self.palette.paper, self._taken, self._mask)

    # Slow results

    def deferred(self, curve: Curve, key: Hashable, compute: Callable[[], T], *, last: bool = False) -> T | None:
        """The result, or None until `pending` has been run. `key` names every setting that it depends on."""
        key = "view", key
        if key not in curve.cache:
            self._work[last][id(curve), key] = partial(curve.cache.get, key, compute)
        result: T | None = curve.cache.peek(key)
        return result

    @property
    def pending(self) -> Work:
        """The next batch of slow work. None of it refers to the scene."""
        return self._work[0] or self._work[1]

    def per_viewport(self, key: Hashable, viewport: Viewport, compute: Callable[[], T]) -> T:
        known = self._per_viewport.get(key)
        if known is None or known[0] != viewport:
            known = self._per_viewport[key] = viewport, compute()
        result: T = known[1]
        return result

    # Parts that several views draw

    def name(self, result: Result) -> str:
        return self.style.curve_names.get(result.own_name) or result.name

    @property
    def back_to_front(self) -> list[Result]:
        return [*(result for result in reversed(self.curves) if result is not self.active), self.active]

    def curve_line(self, result: Result, x: Floats, y: Floats, viewport: Viewport) -> Line:
        return Line(*viewport.thinned(x, y), self.strokes[result], name=self.name(result))

    def reference(self, x: Floats, y: Floats, viewport: Viewport, stroke: Stroke | None = None) -> Line:
        return Line(*viewport.thinned(x, y), stroke or self.faint)

    @property
    def faint(self) -> Stroke:
        return Stroke(self.palette.faint, 1.4, "dashed")

    def legend_note(self, text: str, detail: str = "") -> Entry:
        """A row of the legend without a sample."""
        return Entry(text, fill=self.palette.paper, opacity=0, detail=detail)

    def dot(self, x: float, y: float, colour: str) -> Dots:
        return Dots(np.array([x]), np.array([y]), colour, Stroke(self.palette.paper, 1.2), 9)


def _percent_label(name: str) -> str:
    return (_("{axis}, %") if name.endswith((")", "）")) else _("{axis} (%)")).format(axis=name)


def run_work(work: Work) -> None:
    for job in work.values():
        checkpoint()
        job()
