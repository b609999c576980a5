"""The scores of the two classes as facing histograms. Each cell's colour covers exactly that cell's rows."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from roccore.analysis import Analysis, Result
from roccore.i18n import _
from roccore.present.matrix_cells import CELLS
from roccore.present.plot.figure import Axis, Bars, Floats, Layer, Line, Stroke, Tick
from roccore.present.plot.label_placement import text_width
from roccore.present.plot.scales import GUTTER, Scale, even_steps
from roccore.present.plot.score_scale import score_axis
from roccore.present.plot.viewport import Viewport
from roccore.present.text import numbers
from roccore.present.views.scores import ScoreScene
from roccore.stats.core.curve import Point

NARROWEST, WIDEST = 10.0, 56.0  # a bar, in units
_NAME_HEIGHT = 18.0
LOWEST = 1.5  # one row among millions still shows


@dataclass(frozen=True)
class Bins:
    """From left to right. Every row is in one, but those out of sight have no width."""

    left: Floats
    right: Floats
    positives: Floats
    negatives: Floats

    def peak(self, positive: bool) -> float:
        return float((self.positives if positive else self.negatives)[self.right > self.left].max(initial=0)) or 1.0


class Distribution(ScoreScene):
    def set_up(self) -> None:
        self.x, self.x_label = score_axis(self.active)
        self.y, self.y_label = Scale(-1, 1, margin=0.07), _("Rows (each class on its own scale)")

    def bins(self, viewport: Viewport) -> Bins:
        return self.per_viewport("bins", viewport, lambda: self._count(viewport))

    def _count(self, viewport: Viewport) -> Bins:
        curve, unit = self.active.curve, (viewport.x[1] - viewport.x[0]) / viewport.width
        rows = curve.positive.observed + curve.negative.observed
        width = unit * max(NARROWEST, min(WIDEST / 2, viewport.width / (2 * math.sqrt(rows))))
        start, stop = max(self.x.low, viewport.x[0]), min(self.x.high, viewport.x[1])
        low, high = curve.score_range
        first, last = self.x.place([low, high]).tolist()
        spacing = float(np.ptp(self.x.place([low, low + 1]))) if self.x.whole and not self.x.preferred_ticks else 0.0
        if (points := curve.few_points) is not None:
            centres = self.x.place(points.thresholds[1:])
            spacing = float(np.abs(np.diff(centres)).min(initial=math.inf))
            if spacing >= width / 2:  # a bar for each score
                half = min(spacing, unit * WIDEST) / 2
                order = slice(None, None, self.forwards)
                centres, positives, negatives = centres[order], np.diff(points.tp)[order], np.diff(points.fp)[order]
                return Bins(
                    (centres - half).clip(*viewport.x), (centres + half).clip(*viewport.x), positives, negatives
                )
        if spacing > width / 20 and not self.x.preferred_ticks:  # rounded scores: as many of their values in each bar
            width = spacing * round(width / spacing + 0.01)
            start = first - spacing / 2 + width * math.floor(max(0, start - first) / width)
            edges = start + width * np.arange(max(1, math.ceil((min(stop, last) - start) / width)) + 1)
        else:
            edges = np.linspace(start, max(start, stop), max(1, round((stop - start) / width)) + 1)
        values = self.x.value(edges)
        if edges[0] <= first and self.x.below != "0":
            values[0] = low
        if edges[-1] >= last and self.x.above != "1":
            values[-1] = math.inf
        positives, negatives = curve.histogram(np.concatenate(([-math.inf], values, [math.inf])))
        half = min(width, GUTTER * (self.x.high - self.x.low) * 0.7) / 2
        below = half * bool(self.x.below and viewport.x[0] <= self.x.low)
        above = half * bool(self.x.above and viewport.x[1] >= self.x.high)
        left = np.concatenate(([self.x.ends[0] - below], edges[:-1], [self.x.ends[1] - above]))
        right = np.concatenate(([self.x.ends[0] + below], edges[1:], [self.x.ends[1] + above]))
        return Bins(left.clip(*viewport.x), right.clip(*viewport.x), positives, negatives)

    def axes(self, viewport: Viewport) -> tuple[Axis, Axis]:
        x, y = super().axes(viewport)
        ticks = [Tick(0, "0")]
        for sign in (1, -1):
            peak = self.bins(viewport).peak(sign > 0)
            steps = even_steps(
                0, peak, viewport.up(1) - viewport.up(0), vertical=True, whole=not self.active.curve.weighted
            )
            ticks += [Tick(sign * value / peak, text) for value, text in zip(*steps, strict=True) if value]
        return replace(x, grid=False), replace(y, ticks=sorted(ticks, key=lambda tick: tick.position))

    def layers(self, viewport: Viewport) -> Iterator[Layer]:
        yield Line(np.array(viewport.x), np.zeros(2), Stroke(self.palette.border, 1))
        if not self.style.marker:
            yield from self._bars(self.active.curve.most_lenient, viewport, ("tp", "tp", "tn", "tn"))
            yield from self._class_names(viewport)

    def position(self, result: Result, point: Point) -> tuple[float, float]:
        return self.line_position(result, point.threshold), 0.0

    def marker_layers(self, analysis: Analysis, viewport: Viewport) -> list[Layer]:
        x = self.line_position(self.active, analysis.point.threshold)
        bars = self._bars(analysis.point, viewport, ("tp", "fn", "fp", "tn"))
        return [*bars, self.threshold_line(x, viewport), *self.captions(analysis.point, viewport)]

    def zone_layers(self, analysis: Analysis, points: list[Point], viewport: Viewport) -> Iterator[Layer]:
        """What the most lenient threshold calls is grey, and what the strictest calls is drawn over that."""
        cells, called = ("tp", "fn", "fp", "tn"), ("tp", "fp")
        for bars in self._bars(points[0], viewport, cells):
            yield replace(bars, cell="", colour=self.palette.faint if bars.cell in called else bars.colour)
        yield from (replace(bars, cell="") for bars in self._bars(points[-1], viewport, cells) if bars.cell in called)
        yield from super().zone_layers(analysis, points, viewport)
        yield from self._class_names(viewport)

    def full_height(self, viewport: Viewport, positive: bool) -> float:
        """The count at which a class's bar reaches the edge."""
        return self.bins(viewport).peak(positive)

    def _bars(self, point: Point, viewport: Viewport, cells: tuple[str, str, str, str]) -> Iterator[Bars]:
        """The bin that holds the threshold is stacked from both colours."""
        bins, order = self.bins(viewport), slice(None, None, self.forwards)
        gap = np.minimum((viewport.x[1] - viewport.x[0]) / viewport.width * 0.75, (bins.right - bins.left) / 8)
        left, right, lowest = (
            bins.left + gap,
            bins.right - gap,
            LOWEST * (viewport.y[1] - viewport.y[0]) / viewport.height,
        )
        for sign, counts, total, pair in (
            (1, bins.positives, point.tp, cells[:2]),
            (-1, bins.negatives, point.fp, cells[2:]),
        ):
            called = np.minimum(np.maximum(total - (counts[order].cumsum()[order] - counts), 0), counts)
            called[called < counts * 1e-9] = 0  # sums of weights are rounded
            base, peak = np.zeros(len(counts)), self.full_height(viewport, sign > 0)
            for cell, part in zip(pair, (called, counts - called), strict=True):
                shown = (part > counts * 1e-9) & (right > left)
                tip = base + sign * np.maximum(part / peak, lowest) * shown
                bottom, top = (base, tip) if sign > 0 else (tip, base)
                yield Bars(left[shown], right[shown], bottom[shown], top[shown], self.palette.cells[cell], cell)
                base = tip

    def captions(self, point: Point, viewport: Viewport) -> Iterator[Layer]:
        """Each cell's count, on its side of the line."""
        labels, across = self.label_placer(viewport), viewport.across(self.position(self.active, point)[0])
        for cell in CELLS.values():
            side = -self.forwards if cell.called_positive else self.forwards
            up = viewport.height if cell.truly_positive else 0
            edge, count = viewport.width if side > 0 else 0, numbers.count(cell.count(point))
            text = f"{_(cell.name)} {count}"
            if text_width(text) + 8 > abs(edge - across):
                text = f"{cell.letters} {count}"
            yield labels.place(text, self.palette.ink, [(edge, up, -side, 0)], cell.key)

    def _class_names(self, viewport: Viewport) -> Iterator[Layer]:
        """In the corners that a useful score leaves empty."""
        labels = self.label_placer(viewport)
        lenient = viewport.width * (self.forwards > 0)
        for name, across, up in (
            (_("positives"), lenient, viewport.height),
            (_("negatives"), viewport.width - lenient, 0),
        ):
            yield labels.place(name, self.palette.muted, [(across, up, 1 if across == 0 else -1, 0)])


class Strip(Distribution):
    """The same, small, for under another view."""

    names_zones = False

    def set_up(self) -> None:
        super().set_up()
        self.y, self.style = Scale(-1, 1, margin=0.03), replace(self.style, pins=False)

    def axes(self, viewport: Viewport) -> tuple[Axis, Axis]:
        return replace(super().axes(viewport)[0], label=""), Axis("", *viewport.y)

    def full_height(self, viewport: Viewport, positive: bool) -> float:
        """More, if that keeps the bars clear of the class's name."""
        bins, room = self.bins(viewport), text_width(_("positives") if positive else _("negatives")) + 8
        on_right = (self.forwards > 0) == positive
        under = viewport.across(bins.right) > viewport.width - room if on_right else viewport.across(bins.left) < room
        tallest = (bins.positives if positive else bins.negatives)[under & (bins.right > bins.left)].max(initial=0)
        return max(bins.peak(positive), float(tallest) / max(0.4, 1 - 2 * _NAME_HEIGHT / viewport.height))

    def captions(self, point: Point, viewport: Viewport) -> Iterator[Layer]:
        return iter(self.per_viewport("names", viewport, lambda: list(self._class_names(viewport))))
