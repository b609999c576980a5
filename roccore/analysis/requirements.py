"""The requirements of a release gate, such as "sensitivity.low>=0.9", and the quantities that they can name."""

import math
import operator
import re
from collections.abc import Callable
from dataclasses import dataclass

from roccore.errors import InputError
from roccore.i18n import N_, _
from roccore.stats.core.measures import MEASURES

OPERATORS: dict[str, Callable[[float, float], bool]] = {
    ">=": operator.ge,
    ">": operator.gt,
    "<=": operator.le,
    "<": operator.lt,
}
SIGNS = {">=": "≥", ">": ">", "<=": "≤", "<": "<"}
NAMES = {
    "auc": N_("AUC"),
    "average_precision": N_("Average precision"),
    "eer": N_("Equal error rate"),
    "partial_auc": N_("Partial AUC"),
    **{key: measure.name for key, measure in MEASURES.items()},
    "tp": N_("True positives"),
    "fp": N_("False positives"),
    "tn": N_("True negatives"),
    "fn": N_("False negatives"),
    "threshold": N_("Threshold"),
    "positives": N_("Positives"),
    "negatives": N_("Negatives"),
    "excluded": N_("Left out"),
    "auc_se": N_("Standard error"),
    "auc_p": N_("p against 0.5"),
}
PARTS = ("calibration", "detection", "folds")  # of a curve's JSON; their numbers are named like "folds.mean"

_SYNONYMS = {"tpr": "sensitivity", "recall": "sensitivity", "precision": "ppv"}
_SHARES = {"auc", "average_precision", "eer", "partial_auc", "auc_p"} | {k for k, m in MEASURES.items() if m.bounded}
_FORM = re.compile(r"(difference\.)?([\w.]+?)(?:\.(low|high))? *(>=|<=|>|<) *([-+]?[\d.]+(?:e[-+]?\d+)?) *(%?)")


@dataclass(frozen=True)
class Requirement:
    key: str
    operator: str
    limit: float
    end: str = ""  # "low" or "high": that end of the interval
    difference: bool = False  # the curve's value minus the reference's

    def __str__(self) -> str:
        name = ".".join(filter(None, ("difference" * self.difference, self.key, self.end)))
        return f"{name}{self.operator}{self._limit_text}"

    @property
    def text(self) -> str:
        """For people."""
        name = _(NAMES[self.key]) if self.key in NAMES else self.key
        if self.difference:
            name = _("{measure} minus the reference's").format(measure=name)
        if self.end:
            name = (_("{measure}, lower end") if self.end == "low" else _("{measure}, upper end")).format(measure=name)
        return f"{name} {SIGNS[self.operator]} {self._limit_text.replace('-', '−')}"

    @property
    def has_interval(self) -> bool:
        return self.key == "auc" or (not self.difference and self.key in (*MEASURES, "partial_auc"))

    @property
    def is_share(self) -> bool:
        """Whether the value cannot pass 1."""
        return self.key in _SHARES

    @property
    def _limit_text(self) -> str:
        return repr(self.limit).removesuffix(".0")

    def is_met(self, value: float) -> bool:
        """Never by NaN. A value that misses the limit only by floating-point rounding is on the limit."""
        is_on_limit = math.isclose(value, self.limit, rel_tol=1e-13, abs_tol=1e-14 * self.difference)
        return OPERATORS[self.operator](self.limit if is_on_limit else value, self.limit)

    @staticmethod
    def parse(text: str) -> "Requirement":
        plain = text.strip().lower().replace("≥", ">=").replace("≤", "<=").replace("−", "-")
        found = _FORM.fullmatch(plain)
        try:
            limit = float(found[5] + "e-2" * bool(found[6])) if found else math.nan
        except ValueError:
            limit = math.nan
        if not found or not math.isfinite(limit):
            message = _("“{text}” is not a requirement. Write it like 'auc>=0.8', in quotes, with >=, >, <= or <.")
            raise InputError(message.format(text=text))
        requirement = Requirement(_SYNONYMS.get(found[2], found[2]), found[4], limit, found[3] or "", bool(found[1]))
        requirement._check(text)
        return requirement

    def _check(self, text: str) -> None:
        part, dot, _name = self.key.partition(".")
        if self.key not in NAMES and not (dot and part in PARTS):
            from difflib import get_close_matches

            raise unknown_measure(text, get_close_matches(self.key, NAMES) or list(NAMES))
        if self.end and not self.has_interval:
            raise InputError(
                _("“{text}” names an end of an interval, and that value has no interval.").format(text=text)
            )
        if self.is_share and abs(self.limit) > 1:
            message = _("“{text}” has a limit beyond 1, which that measure never passes. Write 0.9 or 90%.")
            raise InputError(message.format(text=text))


def unknown_measure(text: str, known: list[str]) -> InputError:
    message = _("“{text}” names no measure that is known here. Try: {measures}.")
    return InputError(message.format(text=text, measures=", ".join(known)))
