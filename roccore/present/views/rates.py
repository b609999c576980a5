"""The base of the views that plot one rate against another: ROC, DET and precision-recall."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np

from roccore.analysis import Analysis, Result
from roccore.analysis.folds import fold_curves
from roccore.i18n import _
from roccore.present.matrix_cells import CELLS
from roccore.present.plot.figure import Dots, Entry, Floats, Layer, Line, Stroke
from roccore.present.plot.label_placement import LABEL_SIZE, LabelPlacer, Spot, around, text_width
from roccore.present.plot.palette import mixed
from roccore.present.plot.viewport import Viewport
from roccore.present.text import numbers
from roccore.present.views.markers import MARKER_SIZE, MarkerScene
from roccore.stats.core.arrays import distinct
from roccore.stats.core.curve import Counts, Curve, Point, Threshold
from roccore.stats.core.thresholds import as_number
from roccore.tasks import cached

FEW_POINTS = 13
_OVERVIEW = np.linspace(0, 1, 65)  # keeps the rough shape of what is out of sight
_AROUND = ((-1, 1), (1, -1), (-1, -1), (1, 1))
_SHARES = (0.45, 0.2, 0.7, 0.0)  # where along a guide, from its far end, its count may stand


class RateScene(MarkerScene):
    square = True
    share_axes = "xy"
    guides: ClassVar[tuple[str, str, str, str]]  # the cells left of, right of, below and above the marker

    @abstractmethod
    def place(self, result: Result, fpr: Any, tpr: Any) -> tuple[Floats, Floats]:
        """The positions of pairs of rates."""

    @abstractmethod
    def pixel_rates(self, result: Result, viewport: Viewport) -> tuple[Floats, Floats]:
        """False and true positive rates between which a curve moves by no more than a pixel."""

    @abstractmethod
    def detail(self, result: Result) -> str:
        """What the legend says of a curve."""

    def brief(self, result: Result) -> tuple[str, str] | None:
        """See `Entry.brief`."""
        return None

    @property
    def curves(self) -> tuple[Result, ...]:
        return self.analysis.curves

    @cached
    def folds(self) -> list[Curve]:
        """The active curve's folds that can be drawn."""
        return [curve for curve in fold_curves(self.active).values() if curve.has_both_classes]

    @property
    def _fold_stroke(self) -> Stroke:
        return Stroke(mixed(self.palette.paper, self.strokes[self.active].colour, 0.45), 0.8)

    def legend(self) -> list[Entry]:
        def name(result: Result) -> str:
            return _("{curve}, pooled").format(curve=self.name(result)) if fold_curves(result) else self.name(result)

        entries = [
            Entry(name(result), self.strokes[result], detail=self.detail(result), brief=self.brief(result))
            if self.style.auc_in_legend
            else Entry(name(result), self.strokes[result])
            for result in self.curves
        ]
        single = Entry(_("{curve}, single folds").format(curve=self.name(self.active)), self._fold_stroke)
        return [*entries, single] if self.folds else entries

    def fold_lines(self, viewport: Viewport) -> Iterator[Layer]:
        for curve in self.folds:
            fold = replace(self.active, curve=curve)
            points = self.outline(fold, viewport)
            yield self.reference(*self.transformed(fold, points.fpr, points.tpr, viewport), viewport, self._fold_stroke)

    def outline(self, result: Result, viewport: Viewport) -> Counts:
        def compute() -> Counts:
            fpr, tpr = self.pixel_rates(result, viewport)
            return result.curve.outline(np.append(fpr, _OVERVIEW), np.append(tpr, _OVERVIEW))

        return self.per_viewport(result, viewport, compute) if result is self.active else compute()

    def transformed(self, result: Result, fpr: Floats, tpr: Floats, viewport: Viewport) -> tuple[Floats, Floats]:
        """Place a line given in ROC space, adding points where its straight pieces curve on these axes."""
        index = np.arange(len(fpr), dtype=float)
        pixel_fpr, pixel_tpr = self.pixel_rates(result, viewport)
        along = distinct(index, np.interp(pixel_fpr, fpr, index), np.interp(pixel_tpr, tpr, index))
        return self.place(result, np.interp(along, index, fpr), np.interp(along, index, tpr))

    def curve_lines(self, viewport: Viewport) -> Iterator[Layer]:
        yield from self.fold_lines(viewport)
        for result in self.back_to_front[: -1 if self.tracing else None]:
            points = self.outline(result, viewport)
            yield self.curve_line(result, *self.transformed(result, points.fpr, points.tpr, viewport), viewport)
        few = self.active.curve.few_points
        if few is not None and len(few) <= FEW_POINTS and not self.tracing:  # show where the marker can go
            yield Dots(*self.place(self.active, few.fpr, few.tpr), self.strokes[self.active].colour)

    def position(self, result: Result, point: Point) -> tuple[float, float]:
        x, y = self.place(result, point.fp / result.curve.negatives, point.tp / result.curve.positives)
        return float(x), float(y)

    def nearest(self, x: float, y: float, viewport: Viewport) -> Threshold:
        def in_units() -> Any:
            real_x, real_y = self.place(self.active, points.fpr, points.tpr)
            return viewport.across(real_x), viewport.up(real_y)

        points = self.outline(self.active, viewport)
        across, up = self.per_viewport("units", viewport, in_units)
        index = ((across - viewport.across(x)) ** 2 + (up - viewport.up(y)) ** 2).argmin()
        return as_number(points.thresholds[index], self.active.curve.dtype)

    def marker_layers(self, analysis: Analysis, viewport: Viewport) -> list[Layer]:
        point = analysis.point
        x, y = self.position(self.active, point)
        groups = [
            self.dot(*self.position(result, _beside_marker(analysis, result)), self.strokes[result].colour)
            for result in self.curves
            if result.group is not None or result.validation
        ]
        (left, right), (bottom, top) = self.x.ends, self.y.ends
        tips = ((left, y), (right, y), (x, bottom), (x, top))
        placer = self.label_placer(viewport)
        if self.exporting and not self.style.crosshair:
            return [*groups, *self._threshold_labels(analysis, placer, viewport), self.marker(x, y)]
        width = 1.4 if self.exporting else 2.0
        guides = [
            Line(np.array([x, tip_x]), np.array([y, tip_y]), Stroke(self.palette.cells[cell], width), cell)
            for cell, (tip_x, tip_y) in zip(self.guides, tips, strict=True)
        ]
        traced = self._traced(point, viewport) if self.tracing else ()
        counts = list(self._counts(point, x, y, placer, viewport))
        labels = self._threshold_labels(analysis, placer, viewport) if self.exporting else ()
        return [*guides, *traced, *groups, *counts, *labels, self.marker(x, y)]

    def _threshold_labels(self, analysis: Analysis, labels: LabelPlacer, viewport: Viewport) -> Iterator[Layer]:
        """Beside the marker; or, with a dot for each, on the curve of every score."""
        results = {"none": (), "active": (self.active,), "all": analysis.results}[self.style.threshold_labels]
        points = [analysis.operating_of(result) for result in results]
        places = [self.position(at.result, at.point) for at in points]
        labels.taken += [around(viewport.across(x), viewport.up(y), 6) for x, y in places]
        for at, (x, y) in zip(points, places, strict=True):
            if not (viewport.holds(x, y) and at.point.tp + at.point.fp):
                continue
            colour, text = self.strokes[at.result].colour, f"{at.result.operator} {at.threshold_with_unit}"
            if self.style.threshold_rates:
                text = _("{threshold} (Se {sensitivity}, Sp {specificity})").format(
                    threshold=text,
                    sensitivity=numbers.percent(at.point.sensitivity),
                    specificity=numbers.percent(at.point.specificity),
                )
            across, up = viewport.across(x), viewport.up(y)
            spots = [
                (across + gap * side, up + gap * level, side, level) for gap in (0, 10, 22) for side, level in _AROUND
            ]
            yield labels.place(text, colour, spots)
            yield from labels.leader(x, y, colour)
            if at.result is not self.active:
                yield replace(self.marker(x, y), outline=Stroke(colour, MARKER_SIZE / 6.5))

    def zone_spots(self, across: float, up: float, side: int, viewport: Viewport) -> list[Spot]:
        """In a file, a name may move out past the curves beside its marker."""
        further = [(across + gap, up - 12, 1, -1) for gap in (20, 35, 50, 70)] if self.exporting else []
        return super().zone_spots(across, up, side, viewport) + further

    def zone_layers(self, analysis: Analysis, points: list[Point], viewport: Viewport) -> Iterator[Layer]:
        """A grey ribbon along the curve, and a dot for each threshold on the groups and the validation rows."""
        outline, lenient, strict = self.outline(self.active, viewport), points[0], points[-1]
        called = outline.tp + outline.fp
        inside = outline[(called > strict.tp + strict.fp) & (called < lenient.tp + lenient.fp)]
        fpr, tpr = np.r_[strict.fpr, inside.fpr, lenient.fpr], np.r_[strict.tpr, inside.tpr, lenient.tpr]
        ribbon = Stroke(self.palette.faint, 8 if self.exporting else 12)
        yield self.reference(*self.transformed(self.active, fpr, tpr, viewport), viewport, ribbon)
        for result in self.curves:
            for at in analysis.zones_of(result) if result.group is not None or result.validation else ():
                yield self.dot(*self.position(result, at.point), self.strokes[result].colour)
        if self.exporting:  # a file draws its layers in order, so the curve goes over the ribbon again
            yield self.reference(
                *self.transformed(self.active, fpr, tpr, viewport), viewport, self.strokes[self.active]
            )

    def _traced(self, point: Point, viewport: Viewport) -> Iterator[Layer]:
        curve, points = self.active.curve, self.outline(self.active, viewport)
        passed = points[points.tp + points.fp < point.tp + point.fp]
        fpr, tpr = np.append(passed.fpr, point.fp / curve.negatives), np.append(passed.tpr, point.tp / curve.positives)
        yield self.curve_line(self.active, *self.transformed(self.active, fpr, tpr, viewport), viewport)
        if len(points) <= FEW_POINTS:
            yield Dots(*self.place(self.active, fpr, tpr), self.strokes[self.active].colour)

    def _counts(self, point: Point, x: float, y: float, labels: LabelPlacer, viewport: Viewport) -> Iterator[Layer]:
        """Each guide's count, beside the part of it that is in sight; where it does not fit, in the guide's colour."""
        across, up, width, height = viewport.across(x), viewport.up(y), viewport.width, viewport.height
        labels.taken.append(around(across, up, MARKER_SIZE / 2))
        level, upright = 0 <= up <= height, 0 <= across <= width
        in_sight = (level and across >= 0, level and across <= width, upright and up >= 0, upright and up <= height)
        labelled = set()
        for index in (0, 3, 2, 1):  # the short guides have the least choice
            cell = CELLS[self.guides[index]]
            if not in_sight[index] or cell.key in labelled:
                continue
            labelled.add(cell.key)
            text = f"{cell.letters} {numbers.count(cell.count(point))}"
            spots: list[Spot]
            if index < 2:
                end, start = width * index, min(width, max(0, across))
                sides = _sides(up, 22, height, first=1 if index == 0 else -1)
                spots = [(end + (start - end) * share, up, 0, side) for side in sides for share in _SHARES]
                spots += [(end, up + 6 * side, 0, side) for side in sides]
            else:
                end, start = height * (index - 2), min(height, max(0, up))
                sides = _sides(across, text_width(text, LABEL_SIZE) + 11, width, first=1)
                spots = [(across, end + (start - end) * share, side, 0) for side in sides for share in _SHARES]
                spots += [(across + gap * side, end, side, 0) for gap in (6, 30) for side in sides]
            chip = self.palette.on_cells[cell.key], self.palette.cells[cell.key]
            label = labels.place(text, self.palette.ink, spots, cell.key, chip)
            too_short = abs(end - start) < (text_width(text, LABEL_SIZE) if index < 2 else LABEL_SIZE)
            yield replace(label, colour=chip[0], backing=chip[1]) if too_short else label


def _beside_marker(analysis: Analysis, result: Result) -> Point:
    return analysis.frozen_point(result).point if result.validation else result.curve.at(analysis.point.threshold)


def _sides(place: float, room: float, length: float, *, first: int) -> list[int]:
    """The sides of a guide on which a label fits."""
    return [side for side in (first, -first) if 0 <= place + side * room <= length] or [first]
