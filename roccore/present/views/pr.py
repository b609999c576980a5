"""Precision against recall. Between two points the counts grow in step, so precision follows a hyperbola."""

import math
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from roccore.analysis import Result
from roccore.i18n import _
from roccore.present.plot.figure import Entry, Floats, Layer
from roccore.present.plot.viewport import Viewport
from roccore.present.text import numbers
from roccore.present.views.rates import RateScene


class PrecisionRecall(RateScene):
    guides = ("tp", "fn", "tp", "fp")
    corners = ("lower left", "upper right", "lower right", "upper left")

    def set_up(self) -> None:
        self.x_label, self.y_label = _("Recall (sensitivity)"), _("Precision (PPV)")
        self._averages: dict[Result, float | None] = {}
        if (prevalence := self.analysis.settings.costs.prevalence) is not None:
            self.y_label = _("Precision (PPV) at a prevalence of {share}").format(share=numbers.level(prevalence))
            return  # average precision is known only at the data's own prevalence
        for result in self.curves:
            self._averages[result] = self.deferred(
                result.curve, "ap", partial(getattr, result.curve, "average_precision")
            )

    def _prevalence(self, result: Result) -> float:
        curve = result.curve
        return self.analysis.settings.costs.prevalence or curve.positives / (curve.positives + curve.negatives)

    def place(self, result: Result, fpr: Any, tpr: Any) -> tuple[Floats, Floats]:
        """Where nothing is called positive, precision is undefined: the curve starts at the height it sets off with."""
        share = self._prevalence(result)
        right, wrong = np.asarray(tpr * share), np.asarray(fpr * (1 - share))
        if (nothing := right + wrong == 0).any():
            first = result.curve.step(math.nan, 1)
            right, wrong = (
                np.where(nothing, first.tpr * share, right),
                np.where(nothing, first.fpr * (1 - share), wrong),
            )
        return np.asarray(tpr), right / (right + wrong)

    def pixel_rates(self, result: Result, viewport: Viewport) -> tuple[Floats, Floats]:
        """Precision moves by at most a quarter of the share by which either count grows."""
        curve = result.curve
        ends = curve.outline([], np.clip(viewport.x, 0, 1))
        before, after = ends[ends.tpr < viewport.x[0]][-1:], ends[ends.tpr > viewport.x[1]][:1]
        growth = 3 * (viewport.y[1] - viewport.y[0]) / len(viewport.rows)

        def steps(start: Floats, stop: Floats, rows: int) -> Floats:
            low, high = max([0.02 / rows, *start]), max([0.02 / rows, *stop]) if len(stop) else 1.0
            return np.geomspace(low, high, min(4000, 2 + int(abs(math.log(high / low)) / growth)))

        tpr = steps(before.tpr, after.tpr, curve.positive.observed)
        return steps(before.fpr, after.fpr, curve.negative.observed), np.append(tpr, viewport.columns)

    def layers(self, viewport: Viewport) -> Iterator[Layer]:
        yield self.reference(np.clip(viewport.x, 0, 1), np.full(2, self._prevalence(self.active)), viewport)
        yield from self.curve_lines(viewport)

    def detail(self, result: Result) -> str:
        average = self._averages.get(result)
        return "" if average is None else _("AP {value}").format(value=numbers.rate(average))

    def legend(self) -> list[Entry]:
        prevalence = Entry(_("Prevalence"), self.faint, detail=numbers.rate(self._prevalence(self.active)))
        return [*super().legend(), prevalence]
