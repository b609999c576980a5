"""The ROC curve, with a linear or a logarithmic false positive rate."""

from roccore.analysis import Result
from roccore.i18n import _
from roccore.present import numbers
from roccore.present.scales import logarithmic
from roccore.present.views.errors import ErrorScene


class Roc(ErrorScene):
    guides = ("fp", "tn", "tp", "fn")

    def set_up(self) -> None:
        self.x_label = _("False positive rate (1 − specificity)")
        self.y_label = _("True positive rate (sensitivity)")
        if self.analysis.settings.display.log_fpr:
            self.x, self.shades_few_errors = logarithmic(self.smallest_rates[0]), True

    def detail(self, result: Result) -> str:
        return _("AUC {auc}").format(auc=numbers.rate(result.curve.auc))
