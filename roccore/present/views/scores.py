"""The base of the views whose horizontal axis is the score, so that the threshold is a vertical line."""

import math
from collections.abc import Iterator

import numpy as np

from roccore.analysis import Analysis, Result
from roccore.present.plot.figure import Area, Floats, Layer, Line, Stroke, Text
from roccore.present.plot.label_placement import Spot, shortened, text_width
from roccore.present.plot.scales import Scale
from roccore.present.plot.score_scale import end_scores
from roccore.present.plot.viewport import Viewport
from roccore.present.views.markers import MarkerScene
from roccore.stats.core.arrays import distinct
from roccore.stats.core.curve import Counts, Point, Threshold
from roccore.tasks import cached

PAST_THE_END = 4.0  # units beyond the strictest score at which a press calls nothing positive


class ScoreScene(MarkerScene):
    zooms_y = False

    @property
    def forwards(self) -> int:
        return -1 if self.active.direction == "higher" else 1

    @property
    def score_scale(self) -> Scale:
        return self.x

    def line_position(self, result: Result, threshold: Threshold) -> float:
        """A threshold that is off the axis is drawn just inside its end."""
        low, high = self.score_scale.limits
        inset = (high - low) * 0.002
        if math.isnan(threshold):
            return high - inset if result.direction == "higher" else low + inset
        return min(high - inset, max(low + inset, float(self.score_scale.place(threshold))))

    def position(self, result: Result, point: Point) -> tuple[float, float]:
        return self.line_position(result, point.threshold), sum(self.y.ends) / 2

    @cached
    def _end_scores(self) -> tuple[Threshold, Threshold]:
        return end_scores(self.active.curve)

    def nearest(self, x: float, y: float, viewport: Viewport) -> Threshold:
        curve = self.active.curve
        low, high = curve.score_range
        around = curve.same_counts(min(high, max(low, float(self.score_scale.value(x)))))
        scores = [*self._end_scores, *(score for score in around if score is not None)]
        across = viewport.across(self.score_scale.place(scores)) - viewport.across(x)
        if across[0] * self.forwards > PAST_THE_END:
            return curve.strictest.threshold
        return scores[int(np.abs(across).argmin())]

    def threshold_line(self, x: float, viewport: Viewport) -> Line:
        return Line(np.array([x, x]), np.array(viewport.y), Stroke(self.palette.ink, 1.6 if self.exporting else 2.4))

    def zone_layers(self, analysis: Analysis, points: list[Point], viewport: Viewport) -> Iterator[Layer]:
        lines = [self.threshold_line(self.line_position(self.active, point.threshold), viewport) for point in points]
        first, last = lines[0], lines[-1]
        yield Area(np.append(first.x, last.x[::-1]), np.append(first.y, last.y[::-1]), self.palette.faint, 0.25)
        yield from lines

    def zone_spots(self, across: float, up: float, side: int, viewport: Viewport) -> list[Spot]:
        return [(across, share * viewport.height, side, 0) for share in (0.92, 0.85, 0.08, 0.3)]

    def threshold_label(self, analysis: Analysis, x: float, viewport: Viewport) -> Text:
        across = viewport.across(x)
        text = shortened(f"{self.active.operator} {analysis.operating.threshold_with_unit}", 230)
        sides = [side for side in (1, -1) if 0 < across + side * (text_width(text) + 10) < viewport.width] or [1]
        heights = [share * viewport.height for share in (0, 0.1, 0.3, 0.5, 1)]
        spots = [(across, up, side, 0) for up in heights for side in sides]
        return self.label_placer(viewport).place(text, self.palette.ink, spots)

    def sweep(self, result: Result, viewport: Viewport) -> tuple[Floats, Counts]:
        """The counts from left to right as steps: each position twice, with those before it and those after."""
        curve = result.curve
        # Measures swing fastest where few rows are called, or few are not.
        tail = np.geomspace(1 / max(curve.positive.observed, curve.negative.observed), 0.5, 600)
        rates = np.append(tail, 1 - tail)
        scores = curve.outline(rates, rates).thresholds[1:].astype(float)
        pixels = self.x.value(viewport.columns)
        thresholds = distinct(scores, pixels[(pixels > scores.min()) & (pixels < scores.max())])
        beyond = [math.nan]
        higher = result.direction == "higher"
        counts = curve.counts(np.concatenate((thresholds, beyond) if higher else (beyond, thresholds)))
        x = np.concatenate(([self.x.limits[0]], self.x.place(thresholds).repeat(2), [self.x.limits[1]]))
        return x, counts[np.arange(len(counts)).repeat(2)]
