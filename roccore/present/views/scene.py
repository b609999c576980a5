"""What every view has in common. A scene is a view of one analysis in one palette."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar, TypeVar

import numpy as np

from roccore.analysis import Analysis, Result
from roccore.present.plot.curve_styles import curve_strokes
from roccore.present.plot.figure import Axis, Dots, Entry, Figure, Floats, Layer, LegendPlace, Line, Stroke
from roccore.present.plot.label_placement import Box, Ink, Lettering, around, shortened
from roccore.present.plot.legend_placement import INSIDE_ROWS, emptiest_place
from roccore.present.plot.palette import Palette
from roccore.present.plot.scales import Scale
from roccore.present.plot.viewport import Range, Viewport
from roccore.settings import FigureStyle
from roccore.stats.core.curve import Curve, Point, Threshold
from roccore.tasks import cached, checkpoint

T = TypeVar("T")
Work = dict[Hashable, Callable[[], object]]

MARKER_SIZE = 18.0
NAMED_PINS = 30  # no plot has room for more names, and each has to keep clear of all the others
_PIN_SIDES = ((1, -1), (1, 1), (-1, -1))  # the upper left of an ROC curve is needed for the counts


class Scene(ABC):
    """Making one is quick. `still` takes time by the pixel; `moving` and `nearest` take next to none.

    Slow results are asked for with `later`. The scene draws without them, and one made after `prepare` has them.
    """

    square: ClassVar[bool] = False
    zooms_y: ClassVar[bool] = True
    corners: ClassVar[tuple[LegendPlace, ...]] = ("lower right", "upper left", "upper right", "lower left")

    def __init__(self, analysis: Analysis, palette: Palette, style: FigureStyle | None = None) -> None:
        """A `style` is given for a file, and not for the screen."""
        self.analysis = analysis
        self.active = analysis.active
        self.palette = palette
        self.exporting = style is not None
        self.style = style or FigureStyle()
        self.strokes = curve_strokes(analysis, palette)
        self.x = self.y = Scale()
        self.x_label = self.y_label = self.message = ""
        self.tracing = False  # the active curve is drawn only as far as the marker
        self.inside_rows = INSIDE_ROWS  # a longer legend stands beside the plot
        self._taken: list[Box] = []  # by the legend and the pins' names, when `still` last ran
        self._ink: Ink | None = None
        self._work: tuple[Work, Work] = ({}, {})
        self._per_viewport: dict[Hashable, tuple[Viewport, Any]] = {}
        self.set_up()

    @abstractmethod
    def set_up(self) -> None:
        """Set the scales and the axes' names, or the message, and ask for slow results."""

    @abstractmethod
    def layers(self, viewport: Viewport) -> Iterator[Layer]:
        """What does not depend on the threshold."""

    @abstractmethod
    def moving(self, analysis: Analysis, viewport: Viewport) -> list[Layer]:
        """What does. `analysis` is this scene's with the threshold moved."""

    @abstractmethod
    def position(self, result: Result, point: Point) -> tuple[float, float]:
        """Where a point of a curve is drawn."""

    @abstractmethod
    def nearest(self, x: float, y: float, viewport: Viewport) -> Threshold:
        """The real point of the active curve that a press here chooses."""

    def pin_height(self, result: Result, point: Point) -> float | None:
        """None where the view has no value for this threshold. The pin then sits on the axis, under an upright line."""
        return self.position(result, point)[1]

    def legend(self) -> list[Entry]:
        return []

    @property
    def curves(self) -> tuple[Result, ...]:
        """Those that this view draws."""
        return (self.active,)

    @property
    def forwards(self) -> int:
        """1 where moving right calls more rows positive, and -1 where it calls fewer."""
        return 1

    @property
    def limits(self) -> tuple[Range, Range]:
        return self.x.limits, self.y.limits

    @property
    def interest(self) -> tuple[Range, Range]:
        """The part that is usually worth the room."""
        return self.limits

    @cached
    def home(self) -> tuple[Range, Range]:
        """What is in sight before any zoom: the part of interest and the marker."""
        if self.message:
            return self.limits
        marker = self.position(self.active, self.analysis.point)
        x, y = map(_holding, self.interest, self.limits, marker)
        return x, y

    def axes(self, viewport: Viewport) -> tuple[Axis, Axis]:
        return (
            Axis(self.x_label, *viewport.x, self.x.ticks(viewport.x, viewport.width)),
            Axis(self.y_label, *viewport.y, self.y.ticks(viewport.y, viewport.height, upright=True)),
        )

    def empty(self, viewport: Viewport) -> Figure:
        """The figure without its layers."""
        if self.message:
            return Figure(message=self.message)
        legend = self.legend()
        place = self.corners[0] if len(legend) <= self.inside_rows else "beside"
        return Figure(*self.axes(viewport), (), legend, place, square=self.square)

    def still(self, viewport: Viewport) -> Figure:
        figure = self.empty(viewport)
        if figure.message:
            return figure
        layers = []
        for layer in self.layers(viewport):
            checkpoint()
            layers.append(layer)
        ink = Ink(layers, viewport)
        lettering = Lettering(viewport, self.palette.paper, (), ink)
        if figure.legend and figure.legend_place != "beside":
            corner, inset, box = emptiest_place(figure.legend, ink, self.corners, viewport)
            figure = replace(figure, legend_place=corner, legend_inset=inset)
            lettering.taken.append(box)
        if self.style.pins:
            layers += self._pins(viewport, lettering)
        self._taken, self._ink = lettering.taken, ink
        return replace(figure, layers=layers)

    def lettering(self, viewport: Viewport) -> Lettering:
        """For labels that keep clear of the still part."""
        return Lettering(viewport, self.palette.paper, self._taken, self._ink)

    def _pins(self, viewport: Viewport, lettering: Lettering) -> Iterator[Layer]:
        drawn, foot = set(self.curves), viewport.y[0]
        pins: list[tuple[str, str, float, float]] = []
        for pin, at in self.analysis.pins:
            if at.result in drawn:
                x, y = self.position(at.result, at.point)[0], self.pin_height(at.result, at.point)
                colour = self.strokes[at.result].colour
                if viewport.holds(x, foot if y is None else y):
                    pins.append((pin.name, colour, x, foot if y is None else y))
                    if y is None:
                        yield Line(np.array([x, x]), np.array(viewport.y), Stroke(colour, 1, "dotted"))
        for colour in dict.fromkeys(pin[1] for pin in pins):
            places = np.array([pin[2:] for pin in pins if pin[1] == colour])
            yield Dots(places[:, 0], places[:, 1], colour, Stroke(self.palette.paper, 1.2), 12, "diamond")
        named = [(name, colour, viewport.across(x), viewport.up(y)) for name, colour, x, y in pins[-NAMED_PINS:]]
        lettering.taken += [around(across, up, 6) for _name, _colour, across, up in named]
        for name, colour, across, up in named:
            spots = [(across + 3 * side, up + 3 * level, side, level) for side, level in _PIN_SIDES]
            yield lettering.label(shortened(name, 130), colour, spots)

    # Slow results

    def later(self, curve: Curve, key: Hashable, compute: Callable[[], T], *, last: bool = False) -> T | None:
        """The result if it is there. It stays on the curve, so `key` names every setting that it depends on."""
        ready: dict[Hashable, T] = curve.remember("drawn", dict)
        if key not in ready:
            self._work[last][id(curve), key] = partial(_store, ready, key, compute)
        return ready.get(key)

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
        return self.style.curve_names.get(result.name) or result.name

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

    def marker(self, x: float, y: float, size: float = MARKER_SIZE) -> Dots:
        outline = Stroke(self.strokes[self.active].colour, size / 6.5)
        return Dots(np.array([x]), np.array([y]), self.palette.paper, outline, size * (0.7 if self.exporting else 1))

    def remark(self, text: str, detail: str = "") -> Entry:
        """A row of the legend without a sample."""
        return Entry(text, fill=self.palette.paper, opacity=0, detail=detail)

    def dot(self, x: float, y: float, colour: str) -> Dots:
        return Dots(np.array([x]), np.array([y]), colour, Stroke(self.palette.paper, 1.2), 9)


def _holding(part: Range, limits: Range, position: float) -> Range:
    margin = 0.06 * (part[1] - part[0])
    return max(limits[0], min(part[0], position - margin)), min(limits[1], max(part[1], position + margin))


def _store(ready: dict[Hashable, T], key: Hashable, compute: Callable[[], T]) -> None:
    ready[key] = compute()


def carry_out(work: Work) -> None:
    for job in work.values():
        checkpoint()
        job()
