"""The detection error trade-off: both error rates on normal-deviate axes."""

from functools import partial
from typing import Any

from roccore.analysis import Result
from roccore.i18n import _
from roccore.present import numbers
from roccore.present.scales import normal_deviates
from roccore.present.viewport import Range
from roccore.present.views.errors import ErrorScene

WORST_OF_INTEREST = 0.85  # error rates beyond this are there for whoever zooms out or drags that far


class Det(ErrorScene):
    guides = ("fp", "tn", "fn", "tp")
    corners = ("upper right", "lower left", "lower right", "upper left")
    shades_few_errors = True

    def set_up(self) -> None:
        self.x_label, self.y_label = _("False positive rate"), _("False negative rate")
        self.x, self.y = (normal_deviates(min(rate, 0.01)) for rate in self.smallest_rates)
        self._equal_errors = {
            result: self.later(result.curve, "eer", partial(getattr, result.curve, "eer")) for result in self.curves
        }

    def upright(self, tpr: Any) -> Any:
        return 1 - tpr

    @property
    def home(self) -> tuple[Range, Range]:
        if self.active.curve.few_points is not None and len(self.active.curve.few_points) < 20:
            return self.limits
        worst = WORST_OF_INTEREST if min(result.curve.auc for result in self.analysis.results) > 0.45 else 1
        point = self.analysis.point
        rates = (point.fpr, point.fnr) if self.exporting and self.style.marker else (0, 0)
        x, y = (
            (scale.limits[0], min(scale.limits[1], float(scale.place(max(worst, rate))) + 0.15))
            for scale, rate in zip((self.x, self.y), rates, strict=True)
        )
        return x, y

    def detail(self, result: Result) -> str:
        rate = self._equal_errors[result]
        return "" if rate is None else _("EER {rate}").format(rate=numbers.rate(rate))
