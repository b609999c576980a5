"""The decision curve: the net benefit of acting on a score, against treating everyone and no one."""

import math
from collections.abc import Iterator

import numpy as np

from roccore.analysis import Analysis, Result
from roccore.i18n import _
from roccore.present.plot.figure import Entry, Floats, Layer, Stroke
from roccore.present.plot.scales import Scale
from roccore.present.plot.viewport import Range, Viewport
from roccore.present.text import numbers
from roccore.present.views.probabilities import ProbabilityScene
from roccore.stats.core.arrays import distinct
from roccore.stats.core.curve import Point


class NetBenefit(ProbabilityScene):
    corners = ("upper right", "lower left", "lower right", "upper left")

    def set_up(self) -> None:
        self.x_label, self.y_label = _("Threshold probability"), _("Net benefit")
        self._prevalence = self.analysis.settings.costs.prevalence
        if self._prevalence is not None:
            text = _("{measure} at a prevalence of {share}")
            self.y_label = text.format(measure=self.y_label, share=numbers.level(self._prevalence))
        from roccore.stats.models.calibration import net_benefit

        best = max(float(net_benefit(result.curve, 0, self._prevalence).model[0]) for result in self.curves)
        self.y = Scale(-0.2 * best, best, margin=0.04)
        self._none = Stroke(self.palette.muted, 1.3, "dotted")

    @property
    def default_ranges(self) -> tuple[Range, Range]:
        """Past the highest score nobody is treated."""
        reach = max(result.curve.score_range[1] for result in self.curves)
        return (-0.015 * reach, 1.2 * reach) if 0 < reach < 0.6 else self.x.limits, self.y.limits

    def layers(self, viewport: Viewport) -> Iterator[Layer]:
        risks = viewport.columns.clip(0, 1)
        yield self.reference(np.clip(viewport.x, 0, 1), np.zeros(2), viewport, self._none)
        from roccore.stats.models.calibration import net_benefit

        everyone = net_benefit(self.active.curve, risks, self._prevalence).treat_all
        yield self.reference(risks, self._bounded(everyone), viewport)
        for result in self.back_to_front:
            points = result.curve.few_points
            scores = points.thresholds[1:] if points else np.empty(0)
            x = distinct(risks, scores, np.nextafter(scores, 2))
            yield self.curve_line(
                result, x, self._bounded(net_benefit(result.curve, x, self._prevalence).model), viewport
            )

    def _bounded(self, values: Floats) -> Floats:
        """Net benefit falls without limit towards a probability of 1."""
        return np.maximum(values, 100 * self.y.low)

    def legend(self) -> list[Entry]:
        curves = [Entry(self.name(result), self.strokes[result]) for result in self.curves]
        return [*curves, Entry(_("Treat all"), self.faint), Entry(_("Treat none"), self._none), *self.not_drawn()]

    def _benefit(self, result: Result, point: Point) -> float:
        from roccore.stats.models.calibration import net_benefit

        return float(net_benefit(result.curve, point.threshold, self._prevalence).model[0])

    def position(self, result: Result, point: Point) -> tuple[float, float]:
        benefit = self._benefit(result, point)
        return self.line_position(result, point.threshold), 0 if math.isnan(benefit) else max(benefit, self.y.limits[0])

    def pin_height(self, result: Result, point: Point) -> float | None:
        benefit = self._benefit(result, point)
        return benefit if benefit >= self.y.limits[0] else None

    def marker_layers(self, analysis: Analysis, viewport: Viewport) -> list[Layer]:
        x, y = self.line_position(self.active, analysis.point.threshold), self._benefit(self.active, analysis.point)
        marker = [self.marker(x, y, 14)] if math.isfinite(y) else []
        return [self.threshold_line(x, viewport), self.threshold_label(analysis, x, viewport), *marker]
