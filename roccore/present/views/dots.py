"""Each class's scores as dots over a box plot, with the threshold across them."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from roccore.analysis import Analysis, Result
from roccore.analysis.results import OperatingPoint
from roccore.i18n import _
from roccore.present.plot.figure import Area, Axis, Dots, Floats, Layer, Line, Stroke, Tick
from roccore.present.plot.label_placement import Spot, shortened
from roccore.present.plot.palette import mixed
from roccore.present.plot.scales import Scale
from roccore.present.plot.score_scale import score_axis
from roccore.present.plot.viewport import Viewport
from roccore.present.text import numbers
from roccore.present.text.zones import zone_names
from roccore.present.views.scores import ScoreScene
from roccore.stats.core.box_plot import box_plot, spread_scores
from roccore.stats.core.curve import Point, Threshold

MOST_DOTS = 500  # of a class
_SWARM, _BOX, _CAP = 0.4, 0.27, 0.1  # half widths, where the classes are 1 apart
_ZONE_MARGIN = 0.55


class DotsAndBoxes(ScoreScene):
    """The score runs upwards, with the negatives on the left."""

    zooms_y = True

    def set_up(self) -> None:
        curve, margin = self.active.curve, _ZONE_MARGIN * bool(self.analysis.zones_of(self.active))
        self.x, (self.y, self.y_label) = Scale(-0.55, 1.55 + margin), score_axis(self.active)
        self.y = replace(self.y, margin=max(self.y.margin, 0.035))
        self._classes = ((curve.negative, self.palette.cells["tn"]), (curve.positive, self.palette.cells["tp"]))
        self.x_label = self.active.dataset.truth_name
        if max(curve.negative.observed, curve.positive.observed) > MOST_DOTS:
            text = _("{truth} (dots: up to {count} evenly ranked rows of each class)")
            self.x_label = text.format(truth=self.x_label, count=MOST_DOTS)

    @property
    def score_scale(self) -> Scale:
        return self.y

    def axes(self, viewport: Viewport) -> tuple[Axis, Axis]:
        x, y = super().axes(viewport)
        names = _("Negative (n = {count})"), _("Positive (n = {count})")
        ticks = [
            Tick(at, names[at].format(count=numbers.count(side.observed)))
            for at, (side, _colour) in enumerate(self._classes)
            if viewport.x[0] <= at <= viewport.x[1]
        ]
        if self.exporting:  # in two lines, which fit a narrow panel
            ticks = [replace(tick, text=tick.text.replace(" (", "\n(")) for tick in ticks]
        return replace(x, ticks=ticks, grid=False), y

    def layers(self, viewport: Viewport) -> Iterator[Layer]:
        ink, paper = self.palette.ink, self.palette.paper
        shown = [spread_scores(side, MOST_DOTS) for side, _colour in self._classes]
        size = float(np.clip(0.17 * math.sqrt(viewport.width * viewport.height / max(map(len, shown))), 3, 7))
        for at, ((side, colour), scores) in enumerate(zip(self._classes, shown, strict=True)):
            low, first, median, third, high = self.y.place(box_plot(side)).tolist()
            x, y = at + _BOX * np.array([-1, 1, 1, -1, -1]), np.array([first, first, third, third, first])
            yield Area(x, y, colour, 0.1)
            heights = self.y.place(scores)
            yield Dots(at + _swarm(heights, size, viewport), heights, mixed(paper, colour, 0.7), None, size, under=True)
            yield Line(x, y, Stroke(ink, 1.1))
            for end, start in ((low, first), (high, third)):
                yield Line(at + np.array([0, 0, -_CAP, _CAP]), np.array([start, end, end, end]), Stroke(ink, 1.1))
            yield Line(x[:2], np.full(2, median), Stroke(ink, 2.4))

    def position(self, result: Result, point: Point) -> tuple[float, float]:
        return 0.5, self.line_position(result, point.threshold)

    def nearest(self, x: float, y: float, viewport: Viewport) -> Threshold:
        return super().nearest(y, x, Viewport(viewport.y, viewport.x, viewport.height, viewport.width))

    def threshold_line(self, x: float, viewport: Viewport) -> Line:
        return Line(np.array(viewport.x), np.full(2, x), Stroke(self.palette.muted, 1.4, "dashed"))

    def zone_spots(self, across: float, up: float, side: int, viewport: Viewport) -> list[Spot]:
        return [(across, up + 6 * side, 0, side)]

    def marker_layers(self, analysis: Analysis, viewport: Viewport) -> list[Layer]:
        line = self.threshold_line(self.position(self.active, analysis.point)[1], viewport)
        return [line, *self._labelled([analysis.operating], viewport)]

    def threshold_layers(self, analysis: Analysis, viewport: Viewport) -> list[Layer]:
        """The zones are named in a margin on the right, clear of the dots."""
        if not (edges := analysis.zones_of(self.active)):
            return self.marker_layers(analysis, viewport)
        zones = self.zone_layers(analysis, [at.point for at in edges], viewport)
        return [*zones, *self._zone_names(edges, viewport), *self._labelled(edges, viewport)]

    def _zone_names(self, edges: Sequence[OperatingPoint], viewport: Viewport) -> Iterator[Layer]:
        """The first beyond the first line, and each other just past the line at which it starts."""
        if self.exporting and self.style.threshold_labels == "none":
            return
        labels = self.label_placer(viewport)
        for index, (name, at) in enumerate(zip(zone_names(len(edges) + 1), (edges[0], *edges), strict=True)):
            x, y = self.position(self.active, at.point)
            if viewport.holds(x, y):
                spot = viewport.width, viewport.up(y), -1, -self.forwards if index else self.forwards
                yield replace(labels.place(name, self.palette.ink, [spot]), backing="")

    def _labelled(self, thresholds: Sequence[OperatingPoint], viewport: Viewport) -> Iterator[Layer]:
        """Between the classes, on the side of each line that it calls positive."""
        labels, side = self.label_placer(viewport), -self.forwards
        for at in thresholds:
            x, y = self.position(self.active, at.point)
            if viewport.holds(x, y) and not (self.exporting and self.style.threshold_labels == "none"):
                text = shortened(f"{self.active.operator} {at.threshold_with_unit}", 230)
                spot = viewport.across(x), viewport.up(y) + 4 * side * (not self.exporting), 0, side
                yield replace(labels.place(text, self.palette.ink, [spot]), backing="")
            if not self.exporting:
                yield self.marker(x, y, 14)


def _swarm(heights: Floats, size: float, viewport: Viewport) -> Floats:
    """Sideways offsets of ascending dots: those at about one height stand side by side, closer if they must."""
    rows = np.floor(viewport.up(heights) / size)
    _rows, first, row, counts = np.unique(rows, return_index=True, return_inverse=True, return_counts=True)
    rank = np.arange(len(heights)) - first[row]
    slots = (rank + 1) // 2 * np.where(rank % 2, 1, -1) - 0.5 * (counts[row] % 2 == 0)  # from the middle outwards
    apart = 1.05 * size * (viewport.x[1] - viewport.x[0]) / viewport.width
    offsets: Floats = slots * min(apart, 2 * _SWARM / counts.max())
    return offsets
