"""The base of the views that plot one rate against another: ROC, DET and precision-recall."""

from abc import abstractmethod
from collections.abc import Iterator
from typing import Any, ClassVar

import numpy as np

from roccore.analysis import Analysis, Result
from roccore.present import numbers
from roccore.present.cells import CELLS
from roccore.present.figure import Entry, Floats, Layer, Line, Stroke
from roccore.present.lettering import Lettering, Spot, around
from roccore.present.viewport import Viewport
from roccore.present.views.scene import MARKER_SIZE, Scene
from roccore.stats.curve import Counts, Point, Threshold
from roccore.stats.thresholds import as_number

_OVERVIEW = np.linspace(0, 1, 65)  # keeps the rough shape of what is out of sight


class RateScene(Scene):
    square = True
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

    @property
    def curves(self) -> tuple[Result, ...]:
        return self.analysis.curves

    def legend(self) -> list[Entry]:
        return [
            Entry(
                self.name(result), self.strokes[result], detail=self.detail(result) if self.style.auc_in_legend else ""
            )
            for result in self.curves
        ]

    def outline(self, result: Result, viewport: Viewport) -> Counts:
        def compute() -> Counts:
            fpr, tpr = self.pixel_rates(result, viewport)
            return result.curve.outline(np.append(fpr, _OVERVIEW), np.append(tpr, _OVERVIEW))

        return self.per_viewport(result, viewport, compute) if result is self.active else compute()

    def bent(self, result: Result, fpr: Floats, tpr: Floats, viewport: Viewport) -> tuple[Floats, Floats]:
        """The positions of a rising line that is straight between its points in ROC space, and so may not be here."""
        index = np.arange(len(fpr), dtype=float)
        pixel_fpr, pixel_tpr = self.pixel_rates(result, viewport)
        along = np.unique(np.concatenate((index, np.interp(pixel_fpr, fpr, index), np.interp(pixel_tpr, tpr, index))))
        return self.place(result, np.interp(along, index, fpr), np.interp(along, index, tpr))

    def curve_lines(self, viewport: Viewport) -> Iterator[Layer]:
        for result in self.back_to_front:
            points = self.outline(result, viewport)
            yield self.curve_line(result, *self.bent(result, points.fpr, points.tpr, viewport), viewport)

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

    def moving(self, analysis: Analysis, viewport: Viewport) -> list[Layer]:
        point = analysis.point
        x, y = self.position(self.active, point)
        groups = [
            self.dot(*self.position(result, result.curve.at(point.threshold)), self.strokes[result].colour)
            for result in self.curves
            if result.group is not None
        ]
        (left, right), (bottom, top) = self.x.ends, self.y.ends
        tips = ((left, y), (right, y), (x, bottom), (x, top))
        width = 1.4 if self.exporting else 2.0
        guides = [
            Line(np.array([x, tip_x]), np.array([y, tip_y]), Stroke(self.palette.cells[cell], width), cell)
            for cell, (tip_x, tip_y) in zip(self.guides, tips, strict=True)
        ]
        return [*guides, *groups, *self._counts(point, x, y, viewport), self.marker(x, y)]

    def _counts(self, point: Point, x: float, y: float, viewport: Viewport) -> Iterator[Layer]:
        """Each guide's count, beside it and on the side that the curve usually leaves free."""
        across, up, width, height = viewport.across(x), viewport.up(y), viewport.width, viewport.height
        lettering = Lettering(viewport, self.palette.paper, [*self.taken, around(across, up, MARKER_SIZE / 2 + 1)])
        rising = 1 if self.guides[2] == "tp" and self.guides[0] == "fp" else -1
        spots: list[list[Spot]] = [[], [], [], []]
        if 0 <= up <= height:
            level = 1 if up < 24 else -1 if up > height - 24 else 0
            for side in (1, -1):
                spots[0] += [(min(across, width) * share, up, 0, level or side * rising) for share in (0.4, 0)]
                spots[1] += [
                    (width - (width - max(across, 0)) * share, up, 0, level or -side * rising)
                    for share in (0.45, 0.2, 0)
                ]
        if 0 <= across <= width:
            way = 1 if across < 80 else -1 if across > width - 80 else 0
            for side in (1, -1):
                spots[2] += [(across, min(up, height) * share, way or side * rising, 0) for share in (0.5, 0.7, 0.25)]
                spots[3] += [
                    (across, height - (height - max(up, 0)) * share, way or -side * rising, 0) for share in (0.3, 0)
                ]
        in_sight = (across >= 0, across <= width, up >= 0, up <= height)
        labelled = set()
        for index in (0, 3, 2, 1):  # the short guides have the least choice
            cell = CELLS[self.guides[index]]
            if spots[index] and in_sight[index] and cell.key not in labelled:
                labelled.add(cell.key)
                text = f"{cell.letters} {numbers.count(cell.count(point))}"
                yield lettering.label(text, self.palette.ink, spots[index], cell.key)
