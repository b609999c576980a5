"""The detection error trade-off: both error rates on normal-deviate axes."""

import math
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from roccore.analysis import Result
from roccore.i18n import _
from roccore.present.plot.figure import Dots, Layer, Stroke
from roccore.present.plot.label_placement import LabelPlacer, around
from roccore.present.plot.scales import normal_deviates
from roccore.present.plot.viewport import Range, Viewport
from roccore.present.text import numbers
from roccore.present.views.errors import ErrorScene

WORST_OF_INTEREST = 0.88  # error rates beyond this are there for whoever zooms out or drags that far


class Det(ErrorScene):
    guides = ("fp", "tn", "fn", "tp")
    corners = ("upper right", "lower left", "lower right", "upper left")
    shades_few_errors = True

    def set_up(self) -> None:
        super().set_up()
        self.x_label, self.y_label = _("False positive rate"), _("False negative rate")
        self.x, self.y = (normal_deviates(min(rate, 0.01)) for rate in self.smallest_rates)
        self._equal_errors = {
            result: self.deferred(result.curve, "eer", partial(getattr, result.curve, "eer")) for result in self.curves
        }

    def y_rate(self, tpr: Any) -> Any:
        return 1 - tpr

    @property
    def default_ranges(self) -> tuple[Range, Range]:
        if min(self.smallest_rates) > 0.01 or min(result.curve.auc for result in self.analysis.results) < 0.5:
            return self.limits
        # A weak score leaves the square of interest long before its errors become rare.
        worst = WORST_OF_INTEREST
        outlines = [result.curve.outline([worst], [1 - worst]) for result in self.analysis.results]
        least_fpr = min(points.fpr[points.tpr >= 1 - worst].min() for points in outlines)
        least_fnr = min(1 - points.tpr[points.fpr <= worst].max() for points in outlines)
        x, y = (
            (max(scale.limits[0], float(scale.place(min(least, 0.01))) - 0.6), float(scale.place(worst)))
            for scale, least in ((self.x, least_fpr), (self.y, least_fnr))
        )
        return x, y

    @property
    def in_percent(self) -> bool:
        """On screen too, as the field prints it."""
        return True

    def annotations(self, viewport: Viewport, labels: LabelPlacer) -> Iterator[Layer]:
        """Each curve's point of equal errors, and the pins."""
        for result, rate in self._equal_errors.items():
            x, y = (math.nan, math.nan) if rate is None else map(float, self.place(result, rate, 1 - rate))
            if viewport.holds(x, y):
                yield Dots(np.array([x]), np.array([y]), self.palette.accent, Stroke(self.palette.paper, 1.5), 11)
                if result is self.active:
                    across, up = viewport.across(x), viewport.up(y)
                    labels.taken.append(around(across, up, 4))
                    spots = [(across + 4 * side, up + 4 * side, side, side) for side in (-1, 1)]
                    yield labels.place(_("EER"), self.palette.accent, spots)
        yield from super().annotations(viewport, labels)

    def detail(self, result: Result) -> str:
        rate = self._equal_errors[result]
        return "" if rate is None else _("EER {rate}").format(rate=numbers.percent(rate))
