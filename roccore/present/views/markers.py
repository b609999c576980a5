"""The base of the views in which thresholds are shown and dragged."""

from abc import abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import ClassVar

import numpy as np

from roccore.analysis import Analysis, Result, zones
from roccore.present.plot.figure import Dots, Layer, Line, Stroke
from roccore.present.plot.label_placement import LabelPlacer, Spot, around, shortened
from roccore.present.plot.viewport import Range, Viewport
from roccore.present.text.zones import short_of, zone_names
from roccore.present.views.scene import Scene
from roccore.settings import Settings
from roccore.stats.core.curve import Point, Threshold
from roccore.tasks import cached

MARKER_SIZE = 18.0
NAMED_PINS = 30  # no plot has room for more names
_PIN_SIDES = ((1, -1), (1, 1), (-1, -1))  # the upper left of an ROC curve is needed for the counts


@dataclass(frozen=True)
class Marker:
    """A draggable point of the active curve. `edit` stores a new threshold; None means the active score's own."""

    point: Point
    edit: Callable[[Settings, Threshold], Settings] | None = None


class MarkerScene(Scene):
    """A scene with one marker, or as many as `markers` gives. Its methods run on every frame of a drag."""

    shows_zones: ClassVar[bool] = True
    names_zones: ClassVar[bool] = True

    def markers(self, analysis: Analysis) -> list[Marker]:
        """A press drags the nearest of these, and the keys move the one last pressed."""
        edges = sorted(analysis.zone_edges(self.active), key=lambda edge: edge.place) if self.shows_zones else []
        markers = [Marker(edge.at.point, partial(zones.moved, self.active, edge.place)) for edge in edges]
        return markers or [Marker(analysis.point)]

    def threshold_layers(self, analysis: Analysis, viewport: Viewport) -> list[Layer]:
        """The zones, if the active score has any; otherwise `marker_layers`."""
        edges = analysis.zones_of(self.active) if self.shows_zones and not self.tracing else ()
        if not edges:
            return self.marker_layers(analysis, viewport)
        layers = list(self.zone_layers(analysis, [at.point for at in edges], viewport))
        places = [self.position(self.active, at.point) for at in edges]
        labels, names = self.label_placer(viewport), zone_names(len(edges) + 1)
        labels.taken += [around(viewport.across(x), viewport.up(y), 6) for x, y in places]
        is_named = self.names_zones and not (self.exporting and self.style.threshold_labels == "none")
        for index, (at, (x, y)) in enumerate(zip(edges, places, strict=True)):
            if is_named and viewport.holds(x, y):
                name, operator = (
                    (names[index + 1], self.active.operator) if index else (names[0], short_of(self.active))
                )
                side = -self.forwards if index else self.forwards
                spots = self.zone_spots(viewport.across(x), viewport.up(y), side, viewport)
                text = shortened(f"{name} {operator} {at.threshold_with_unit}", 230)
                layers.append(labels.place(text, self.palette.ink, spots))
                layers += labels.leader(x, y, self.palette.ink) if self.exporting else []
        return [*layers, *(self.marker(x, y, MARKER_SIZE if self.names_zones else 10) for x, y in places)]

    def zone_spots(self, across: float, up: float, side: int, viewport: Viewport) -> list[Spot]:
        """Where a zone's name may stand, given its marker. The zone is towards 1 or -1 along the axis."""
        return [(across + 3 * way, up + 3 * level, way, level) for way, level in (*_PIN_SIDES, (-1, 1))]

    def zone_layers(self, analysis: Analysis, points: list[Point], viewport: Viewport) -> Iterator[Layer]:
        """What lies behind the markers of the zones. The points come least strict first."""
        yield from ()

    @abstractmethod
    def marker_layers(self, analysis: Analysis, viewport: Viewport) -> list[Layer]:
        """The layers that depend on the thresholds. `analysis` is this scene's, with the thresholds moved."""

    @abstractmethod
    def position(self, result: Result, point: Point) -> tuple[float, float]:
        """Where a point of a curve is drawn."""

    @abstractmethod
    def nearest(self, x: float, y: float, viewport: Viewport) -> Threshold:
        """The threshold of the active curve's point that is nearest to this position."""

    def pin_height(self, result: Result, point: Point) -> float | None:
        """None where the view has no value for this threshold. The pin then sits on the axis, under a vertical line."""
        return self.position(result, point)[1]

    @property
    def forwards(self) -> int:
        """1 where moving right calls more rows positive, and -1 where it calls fewer."""
        return 1

    @cached
    def home(self) -> tuple[Range, Range]:
        """The default ranges, widened to hold every marker."""
        if self.message:
            return self.limits
        x, y = self.default_ranges
        for marker in self.markers(self.analysis):
            x, y = map(_widened, (x, y), self.limits, self.position(self.active, marker.point))
        return x, y

    def marker(self, x: float, y: float, size: float = MARKER_SIZE) -> Dots:
        outline = Stroke(self.strokes[self.active].colour, size / 6.5)
        return Dots(np.array([x]), np.array([y]), self.palette.paper, outline, size * (0.55 if self.exporting else 1))

    def annotations(self, viewport: Viewport, labels: LabelPlacer) -> Iterator[Layer]:
        """The pins."""
        drawn, foot = set(self.curves), viewport.y[0]
        pins: list[tuple[str, str, float, float]] = []
        for pin, at in self.analysis.pins if self.style.pins else ():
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
        labels.taken += [around(across, up, 6) for _name, _colour, across, up in named]
        for name, colour, across, up in named:
            spots = [(across + 3 * side, up + 3 * level, side, level) for side, level in _PIN_SIDES]
            yield labels.place(shortened(name, 130), colour, spots)


def _widened(shown: Range, limits: Range, position: float) -> Range:
    margin = 0.06 * (shown[1] - shown[0])
    return max(limits[0], min(shown[0], position - margin)), min(limits[1], max(shown[1], position + margin))
