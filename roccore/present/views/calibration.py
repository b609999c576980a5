"""The reliability curve: how often rows are positive against the probability that they were given."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from roccore.analysis import Analysis, Result
from roccore.i18n import _
from roccore.present.plot.figure import Dots, Entry, Layer, Line, Stroke
from roccore.present.plot.viewport import Range, Viewport
from roccore.present.text import numbers
from roccore.present.views.probabilities import ProbabilityScene
from roccore.stats.core.curve import Point


class Reliability(ProbabilityScene):
    share_axes = "xy"
    square = True
    corners = ("upper left", "lower right", "upper right", "lower left")

    def set_up(self) -> None:
        from roccore.stats.models.calibration import calibration

        self.x_label, self.y_label = _("Predicted probability"), _("Observed share of positives")
        level = self.analysis.settings.methods.level
        fits = {
            result: self.deferred(result.curve, ("calibration", level), partial(calibration, result.curve, level))
            for result in self.curves
        }
        self._fits = {result: fit for result, fit in fits.items() if fit}

    @property
    def default_ranges(self) -> tuple[Range, Range]:
        """Rare events fill only a corner of the square."""
        reach = max((max(fit.predicted.max(), fit.high.max()) for fit in self._fits.values()), default=1.0)
        part = (-0.015 * reach, 1.2 * reach)
        return self.limits if reach > 0.6 else (part, part)

    def layers(self, viewport: Viewport) -> Iterator[Layer]:
        diagonal = np.clip(viewport.x, 0, 1)
        yield self.reference(diagonal, diagonal, viewport)
        for result in filter(self._fits.__contains__, self.back_to_front):
            fit, colour = self._fits[result], self.strokes[result].colour
            if result is self.active and self.analysis.settings.display.band:
                for x, low, high in zip(fit.predicted, fit.low, fit.high, strict=True):
                    yield Line(np.array([x, x]), np.array([low, high]), Stroke(colour, 1))
            yield self.curve_line(result, fit.predicted, fit.observed, viewport)
            yield Dots(
                fit.predicted, fit.observed, colour, Stroke(self.palette.paper, 1), 8 if result is self.active else 6
            )

    def legend(self) -> list[Entry]:
        entries = []
        for result in self.curves:
            fit = self._fits.get(result) if self.style.auc_in_legend else None
            brier = _("Brier {score}").format(score=numbers.rate(fit.brier)) if fit else ""
            entries.append(Entry(self.name(result), self.strokes[result], detail=brier))
            if fit and result is self.active:
                for name, value in ((_("slope"), fit.slope), (_("intercept"), fit.intercept)):
                    entries.append(self.legend_note(name, numbers.coefficient(value)))
        return [*entries, *self.not_drawn()]

    def position(self, result: Result, point: Point) -> tuple[float, float]:
        x, fit = self.line_position(result, point.threshold), self._fits.get(result)
        return x, float(np.interp(x, fit.predicted, fit.observed)) if fit else x

    def pin_height(self, result: Result, point: Point) -> None:
        """The curve is made of bins, and says nothing of a single threshold."""

    def marker_layers(self, analysis: Analysis, viewport: Viewport) -> list[Layer]:
        x = self.line_position(self.active, analysis.point.threshold)
        return [self.threshold_line(x, viewport), self.threshold_label(analysis, x, viewport)]
