"""What ROC and DET share: both plot the false positive rate against a rate of the positives."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from roccore.analysis import Result
from roccore.i18n import _
from roccore.present.plot.figure import Area, Entry, Floats, Layer, Stroke
from roccore.present.plot.palette import mixed
from roccore.present.plot.scales import Scale
from roccore.present.plot.viewport import Viewport
from roccore.present.text import numbers
from roccore.present.views.rates import RateScene
from roccore.stats.core.arrays import distinct
from roccore.stats.inference.band import Band, analytic_band, bootstrap_band
from roccore.stats.inference.fixed_rates import ENOUGH_ERRORS, reliable_rates
from roccore.stats.inference.folds import mean_curve
from roccore.stats.models.binormal import Binormal, fit_binormal

FEWEST_FOR_BAND = 5  # rows in each class; with fewer, the band would cover about the whole plot
_SHADE = 0.5
_BAND = 0.1
_STEEP_END = np.array([0, 1e-6, 1e-5, 1e-4, 1e-3, 1])  # a fitted curve rises far within the first pixel


class ErrorScene(RateScene):
    shades_few_errors = False
    _bootstrap: Band | None = None

    def set_up(self) -> None:
        curve, settings = self.active.curve, self.analysis.settings
        self._fits: dict[Result, Binormal] = {}
        for result in self.curves if settings.display.binormal else ():
            if fit := self.deferred(result.curve, "binormal", partial(fit_binormal, result.curve)):
                self._fits[result] = fit
        self._wants_band = settings.display.band and len(self.folds) < 2  # their spread takes its place
        self._has_band = self._wants_band and min(side.observed for side in curve.classes) >= FEWEST_FOR_BAND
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
        fpr = distinct(self.pixel_rates(self.active, viewport)[0].clip(0, 1), _STEEP_END)
        for result, fit in self._fits.items():
            if fit.is_defined:
                yield self.reference(*self.place(result, fpr, fit.tpr(fpr)), viewport, self._fit_stroke(result))

    def _fit_stroke(self, result: Result) -> Stroke:
        own = self.strokes[result]
        return replace(own, colour=mixed(self.palette.paper, own.colour, 0.55), width=1.3)

    def _fit_entries(self) -> Iterator[Entry]:
        for result, fit in self._fits.items():
            name = _("{curve}, binormal").format(curve=self.name(result))
            if fit.is_defined:
                auc = _("AUC {auc}").format(auc=numbers.rate(fit.auc)) if self.style.auc_in_legend else ""
                own = self.brief(result)
                yield Entry(name, self._fit_stroke(result), detail=auc, brief=own and (own[0], numbers.rate(fit.auc)))
            else:
                yield self.legend_note(name, _("too few points"))

    def backdrop(self, viewport: Viewport) -> Iterator[Layer]:
        yield from ()

    def legend(self) -> list[Entry]:
        name = _("Fewer than {count} errors").format(count=ENOUGH_ERRORS)
        shade = [Entry(name, fill=self.palette.warning, opacity=_SHADE)] if self.shades_few_errors else []
        if self._wants_band and not self._has_band and not self.exporting:
            shade.append(self.legend_note(_("Too few rows for a band")))
        return super().legend() + list(self._fit_entries()) + self._mean_entries() + shade

    def fold_detail(self) -> str:
        """What the legend says of the folds' mean."""
        return ""

    @property
    def _mean_stroke(self) -> Stroke:
        return Stroke(self.strokes[self.active].colour, 1.9, "dash-dot")

    def _mean_entries(self) -> list[Entry]:
        if len(self.folds) < 2:
            return []
        name = _("Mean of {count} folds").format(count=len(self.folds)) if self.exporting else _("Mean")
        mean = Entry(name, self._mean_stroke, detail=self.fold_detail() if self.style.auc_in_legend else "")
        spread = Entry(_("± 1 SD"), fill=self._mean_stroke.colour, opacity=_BAND)
        return [mean, spread] if self.analysis.settings.display.band else [mean]

    def fold_lines(self, viewport: Viewport) -> Iterator[Layer]:
        if len(self.folds) < 2:
            yield from super().fold_lines(viewport)
            return
        x = viewport.columns.clip(*self.x.ends)
        mean, sd = mean_curve(self.folds, self.x.value(x))
        if self.analysis.settings.display.band:
            yield self._between(x, np.clip([mean - sd, mean + sd], 0, 1), viewport)
        yield from super().fold_lines(viewport)
        yield self.reference(x, self.y.place(self.y_rate(mean)), viewport, self._mean_stroke)

    def _band(self, viewport: Viewport) -> Iterator[Layer]:
        """By formula until the bootstrap is done."""
        x = viewport.columns.clip(*self.x.ends)
        fpr, level = self.x.value(x), self.analysis.settings.methods.level
        edges = self._bootstrap.at(fpr) if self._bootstrap else analytic_band(self.active.curve, fpr, level)
        if np.isfinite(edges).all():
            yield self._between(x, edges, viewport)

    def _between(self, x: Floats, edges: Iterable[Floats], viewport: Viewport) -> Area:
        """The area between a lower and an upper true positive rate."""
        low, high = (viewport.thinned(x, self.y.place(self.y_rate(edge)).clip(*viewport.y)) for edge in edges)
        around = (np.append(lower, upper[::-1]) for lower, upper in zip(low, high, strict=True))
        return Area(next(around), next(around), self.strokes[self.active].colour, _BAND)

    def _few_errors(self, viewport: Viewport) -> Area:
        def edge(scale: Scale, rate: float) -> float:
            return float(scale.place(rate)) if rate < 1 else scale.limits[1]

        (left, right), (bottom, top) = self.limits
        fpr, fnr = reliable_rates(self.active.curve)
        x, y = edge(self.x, fpr), edge(self.y, fnr) if self.y.below else bottom
        corners = np.array([(left, bottom), (right, bottom), (right, y), (x, y), (x, top), (left, top)])
        return Area(corners[:, 0].clip(*viewport.x), corners[:, 1].clip(*viewport.y), self.palette.warning, _SHADE)
