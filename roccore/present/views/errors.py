"""What ROC and DET share: both plot the false positive rate against a rate of the positives."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from roccore.analysis import Result
from roccore.i18n import _
from roccore.present.plot.figure import Area, Entry, Floats, Layer
from roccore.present.plot.scales import Scale
from roccore.present.plot.viewport import Viewport
from roccore.present.views.rates import RateScene
from roccore.stats.inference.band import Band, analytic_band, bootstrap_band
from roccore.stats.inference.fixed_rates import ENOUGH_ERRORS, reliable_rates

FEWEST_FOR_BAND = 5  # rows in each class; with fewer, the band would cover about the whole plot
_SHADE = 0.5
_BAND = 0.1


class ErrorScene(RateScene):
    shades_few_errors = False
    _bootstrap: Band | None = None

    def set_up(self) -> None:
        curve, settings = self.active.curve, self.analysis.settings
        self._has_band = settings.display.band and min(side.observed for side in curve.classes) >= FEWEST_FOR_BAND
        if self._has_band:
            methods = settings.methods
            key = ("band", methods.level, methods.resamples, methods.seed)
            self._bootstrap = self.deferred(curve, key, partial(bootstrap_band, curve, methods), last=True)

    def y_rate(self, tpr: Any) -> Any:
        """The rate on the y axis from the true positive rate, and back."""
        return tpr

    def place(self, result: Result, fpr: Any, tpr: Any) -> tuple[Floats, Floats]:
        return self.x.place(fpr), self.y.place(self.y_rate(tpr))

    def pixel_rates(self, result: Result, viewport: Viewport) -> tuple[Floats, Floats]:
        return self.per_viewport(
            "rates", viewport, lambda: (self.x.value(viewport.columns), self.y_rate(self.y.value(viewport.rows)))
        )

    @property
    def smallest_rates(self) -> tuple[float, float]:
        """What one error is of the negatives and of the positives, on the curve where that is least."""
        return (
            1 / max(result.curve.negative.observed for result in self.curves),
            1 / max(result.curve.positive.observed for result in self.curves),
        )

    def layers(self, viewport: Viewport) -> Iterator[Layer]:
        if self.shades_few_errors:
            yield self._few_errors(viewport)
        if self._has_band:
            yield from self._band(viewport)
        yield from self.backdrop(viewport)
        diagonal = np.array([0.0, 1.0])
        yield self.reference(*self.transformed(self.active, diagonal, diagonal, viewport), viewport)
        yield from self.curve_lines(viewport)

    def backdrop(self, viewport: Viewport) -> Iterator[Layer]:
        yield from ()

    def legend(self) -> list[Entry]:
        name = _("Fewer than {count} errors").format(count=ENOUGH_ERRORS)
        shade = [Entry(name, fill=self.palette.warning, opacity=_SHADE)] if self.shades_few_errors else []
        if self.analysis.settings.display.band and not self._has_band and not self.exporting:
            shade.append(self.legend_note(_("Too few rows for a band")))
        return super().legend() + shade

    def _band(self, viewport: Viewport) -> Iterator[Layer]:
        """By formula until the bootstrap is done."""
        x = viewport.columns.clip(*self.x.ends)
        fpr, level = self.x.value(x), self.analysis.settings.methods.level
        edges = self._bootstrap.at(fpr) if self._bootstrap else analytic_band(self.active.curve, fpr, level)
        if np.isfinite(edges).all():
            low, high = (viewport.thinned(x, self.y.place(self.y_rate(edge)).clip(*viewport.y)) for edge in edges)
            around = (np.append(lower, upper[::-1]) for lower, upper in zip(low, high, strict=True))
            yield Area(next(around), next(around), self.strokes[self.active].colour, _BAND)

    def _few_errors(self, viewport: Viewport) -> Area:
        def edge(scale: Scale, rate: float) -> float:
            return float(scale.place(rate)) if rate < 1 else scale.limits[1]

        (left, right), (bottom, top) = self.limits
        fpr, fnr = reliable_rates(self.active.curve)
        x, y = edge(self.x, fpr), edge(self.y, fnr) if self.y.below else bottom
        corners = np.array([(left, bottom), (right, bottom), (right, y), (x, y), (x, top), (left, top)])
        return Area(corners[:, 0].clip(*viewport.x), corners[:, 1].clip(*viewport.y), self.palette.warning, _SHADE)
