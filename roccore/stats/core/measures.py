"""Measures of a confusion matrix. A new one is one row of `MEASURES`."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Literal, Protocol

import numpy as np

from roccore.i18n import N_
from roccore.settings import Costs
from roccore.stats.core.arrays import ratio
from roccore.stats.core.interval_kinds import (
    FN,
    FP,
    RATIO,
    TN,
    TP,
    DeltaMethod,
    IntervalKind,
    Proportion,
    RateDifference,
)

EQUAL_COSTS = Costs()
SHARE, SIGNED, UNBOUNDED = (0.0, 1.0), (-1.0, 1.0), (0.0, math.inf)  # the ranges that a measure can have


class Matrix(Protocol):
    """Four cells, each a number or an array."""

    @property
    def tp(self) -> Any: ...
    @property
    def fp(self) -> Any: ...
    @property
    def tn(self) -> Any: ...
    @property
    def fn(self) -> Any: ...


@dataclass(slots=True)
class Cells:
    """What a measure's formula works on."""

    tp: Any
    fp: Any
    tn: Any
    fn: Any
    costs: Costs = EQUAL_COSTS

    @property
    def total(self) -> Any:
        return self.tp + self.fp + self.tn + self.fn

    @property
    def tpr(self) -> Any:
        return ratio(self.tp, self.tp + self.fn)

    @property
    def fnr(self) -> Any:
        return ratio(self.fn, self.tp + self.fn)

    @property
    def fpr(self) -> Any:
        return ratio(self.fp, self.fp + self.tn)

    @property
    def tnr(self) -> Any:
        return ratio(self.tn, self.fp + self.tn)

    def at_prevalence(self, share: float) -> "Cells":
        """The cells' shares in a population where this share is positive."""
        return Cells(self.tpr * share, self.fpr * (1 - share), self.tnr * (1 - share), self.fnr * share, self.costs)


@dataclass(frozen=True)
class Measure:
    """One row of `MEASURES`.

    Attributes
    ----------
    key, name, explanation : str
    formula : str
        A template over {tp}, {fp}, {tn} and {fn}.
    undefined : str
        Why the value is NaN, when it is.
    compute : callable
        The value, from `Cells` that hold numbers or arrays.
    range : (float, float)
        `SHARE`, `SIGNED` or `UNBOUNDED`.
    interval : Proportion, RateDifference or DeltaMethod
        How its confidence interval is made.
    better : {"higher", "lower", "neither"}
        Which way it moves when there are fewer errors.
    uses_prevalence : bool
        Whether a target prevalence changes it.
    uses_costs : bool

    Examples
    --------
    >>> roccore.MEASURES["ppv"].formula
    '{tp} / ({tp} + {fp})'
    """

    key: str
    name: str
    explanation: str
    formula: str
    undefined: str
    compute: Callable[[Cells], Any]
    range: tuple[float, float]
    interval: IntervalKind
    better: Literal["higher", "lower", "neither"]
    uses_prevalence: bool = False
    uses_costs: bool = False

    @property
    def bounded(self) -> bool:
        return self.range != UNBOUNDED

    def value(self, counts: Matrix, costs: Costs = EQUAL_COSTS) -> Any:
        """The measure at one point or at many.

        Parameters
        ----------
        counts : Point or Counts
        costs : Costs
            For the expected cost, and for measures at a target prevalence.

        Returns
        -------
        float or ndarray
            NaN where it is undefined.

        Examples
        --------
        >>> point = roccore.Point(0.5, tp=9, fp=1, tn=9, fn=1)
        >>> round(roccore.MEASURES["ppv"].value(point, roccore.Costs(prevalence=0.1)), 3)
        0.5
        """
        return _values((self,), counts, costs)[self.key]


def _values(measures: Iterable[Measure], counts: Matrix, costs: Costs) -> dict[str, Any]:
    # Floats, because products of large counts overflow int64.
    floats, values = (counts.tp * 1.0, counts.fp * 1.0, counts.tn * 1.0, counts.fn * 1.0), {}
    for measure in measures:
        cells = Cells(*floats, costs)
        if measure.uses_costs and (rows := getattr(counts, "row_costs", None)):
            cells.costs = rows.at(counts.fp, counts.fn, costs)
        if measure.uses_prevalence and cells.costs.prevalence is not None:
            cells = cells.at_prevalence(cells.costs.prevalence)
        values[measure.key] = measure.compute(cells)
    return values


def _mcc(c: Cells) -> Any:
    margins = (c.tp + c.fp) * (c.tn + c.fn) * ((c.tp + c.fn) * (c.tn + c.fp))
    return ratio(c.tp * c.tn - c.fp * c.fn, margins**0.5)


def _kappa(c: Cells) -> Any:
    return ratio(2 * (c.tp * c.tn - c.fp * c.fn), (c.tp + c.fp) * (c.fp + c.tn) + (c.tp + c.fn) * (c.fn + c.tn))


_NO_POSITIVES = N_("There are no positive rows.")
_NO_NEGATIVES = N_("There are no negative rows.")
_ONE_CLASS = N_("Only one class has rows.")
_NO_ROWS = N_("There are no rows.")
_TOTAL = "({tp} + {fp} + {tn} + {fn})"

_ROWS = (
    Measure(
        "sensitivity",
        N_("Sensitivity (recall)"),
        N_("The share of positives that are called positive; also true positive rate (TPR), recall or hit rate."),
        "{tp} / ({tp} + {fn})",
        _NO_POSITIVES,
        lambda c: c.tpr,
        SHARE,
        Proportion((TP,), (FN,)),
        better="higher",
    ),
    Measure(
        "specificity",
        N_("Specificity"),
        N_("The share of negatives that are called negative; also true negative rate (TNR) or selectivity."),
        "{tn} / ({tn} + {fp})",
        _NO_NEGATIVES,
        lambda c: c.tnr,
        SHARE,
        Proportion((TN,), (FP,)),
        better="higher",
    ),
    Measure(
        "ppv",
        N_("PPV (precision)"),
        N_("The share of rows called positive that are positive; also positive predictive value or precision."),
        "{tp} / ({tp} + {fp})",
        N_("Nothing is called positive."),
        lambda c: ratio(c.tp, c.tp + c.fp),
        SHARE,
        Proportion((TP,), (FP,)),
        better="higher",
        uses_prevalence=True,
    ),
    Measure(
        "npv",
        N_("NPV"),
        N_("The share of rows called negative that are negative; also negative predictive value."),
        "{tn} / ({tn} + {fn})",
        N_("Nothing is called negative."),
        lambda c: ratio(c.tn, c.tn + c.fn),
        SHARE,
        Proportion((TN,), (FN,)),
        better="higher",
        uses_prevalence=True,
    ),
    Measure(
        "accuracy",
        N_("Accuracy"),
        N_("The share of all rows that are called correctly; also one minus the error rate."),
        "({tp} + {tn}) / " + _TOTAL,
        _NO_ROWS,
        lambda c: ratio(c.tp + c.tn, c.total),
        SHARE,
        Proportion((TP, TN), (FP, FN)),
        better="higher",
        uses_prevalence=True,
    ),
    Measure(
        "fpr",
        N_("FPR"),
        N_("The share of negatives that are called positive; also false positive rate, fall-out, FAR or FMR."),
        "{fp} / ({fp} + {tn})",
        _NO_NEGATIVES,
        lambda c: c.fpr,
        SHARE,
        Proportion((FP,), (TN,)),
        better="lower",
    ),
    Measure(
        "fnr",
        N_("FNR"),
        N_("The share of positives that are called negative; also false negative rate, miss rate, FRR or FNMR."),
        "{fn} / ({fn} + {tp})",
        _NO_POSITIVES,
        lambda c: c.fnr,
        SHARE,
        Proportion((FN,), (TP,)),
        better="lower",
    ),
    Measure(
        "f1",
        N_("F1"),
        N_("The harmonic mean of precision and sensitivity; also F-measure or Dice coefficient."),
        "2 × {tp} / (2 × {tp} + {fp} + {fn})",
        N_("No row is positive or called positive."),
        lambda c: ratio(2 * c.tp, 2 * c.tp + c.fp + c.fn),
        SHARE,
        Proportion((TP,), (FP, FN), lambda jaccard: 2 * jaccard / (1 + jaccard)),
        better="higher",
        uses_prevalence=True,
    ),
    Measure(
        "mcc",
        N_("MCC"),
        N_("The correlation between the calls and the truth; also Matthews correlation or phi coefficient."),
        "({tp} × {tn} − {fp} × {fn}) / √(({tp} + {fp}) × ({tp} + {fn}) × ({tn} + {fp}) × ({tn} + {fn}))",
        N_("All rows get the same call, or only one class has rows."),
        _mcc,
        SIGNED,
        DeltaMethod(),
        better="higher",
        uses_prevalence=True,
    ),
    Measure(
        "kappa",
        N_("Kappa"),
        N_("The agreement of the calls with the truth beyond chance; also Cohen's kappa or Heidke skill score."),
        "2 × ({tp} × {tn} − {fp} × {fn}) / (({tp} + {fp}) × ({fp} + {tn}) + ({tp} + {fn}) × ({fn} + {tn}))",
        _ONE_CLASS,
        _kappa,
        SIGNED,
        DeltaMethod(),
        better="higher",
        uses_prevalence=True,
    ),
    Measure(
        "balanced_accuracy",
        N_("Balanced accuracy"),
        N_("The mean of sensitivity and specificity; also one minus the half total error rate (HTER)."),
        "({tp} / ({tp} + {fn}) + {tn} / ({tn} + {fp})) / 2",
        _ONE_CLASS,
        lambda c: (c.tpr + c.tnr) / 2,
        SHARE,
        RateDifference(lambda youden: (youden + 1) / 2),
        better="higher",
    ),
    Measure(
        "youden",
        N_("Youden J"),
        N_("Sensitivity plus specificity minus one, the height above the diagonal; also informedness."),
        "{tp} / ({tp} + {fn}) + {tn} / ({tn} + {fp}) − 1",
        _ONE_CLASS,
        lambda c: c.tpr - c.fpr,
        SIGNED,
        RateDifference(),
        better="higher",
    ),
    Measure(
        "lr_positive",
        N_("LR+"),
        N_("The factor by which a positive call changes the odds of being positive; also positive likelihood ratio."),
        "({tp} / ({tp} + {fn})) / ({fp} / ({fp} + {tn}))",
        N_("There are no false positives to divide by, or only one class has rows."),
        lambda c: ratio(c.tpr, c.fpr),
        UNBOUNDED,
        RATIO,
        better="higher",
    ),
    Measure(
        "lr_negative",
        N_("LR−"),
        N_("The factor by which a negative call changes the odds of being positive; also negative likelihood ratio."),
        "({fn} / ({tp} + {fn})) / ({tn} / ({fp} + {tn}))",
        N_("There are no true negatives to divide by, or only one class has rows."),
        lambda c: ratio(c.fnr, c.tnr),
        UNBOUNDED,
        RATIO,
        better="lower",
    ),
    Measure(
        "odds_ratio",
        N_("Odds ratio"),
        N_("The odds of a positive call among positives over those among negatives; also diagnostic odds ratio."),
        "({tp} × {tn}) / ({fp} × {fn})",
        N_("There are no false positives or no false negatives to divide by."),
        lambda c: ratio(c.tp * c.tn, c.fp * c.fn),
        UNBOUNDED,
        RATIO,
        better="higher",
    ),
    Measure(
        "expected_cost",
        N_("Expected cost"),
        N_("The mean cost of the errors per row, at c₁ a false positive and c₂ a false negative; also Bayes risk."),
        "(c₁ × {fp} + c₂ × {fn}) / " + _TOTAL,
        _NO_ROWS,
        lambda c: ratio(c.costs.false_positive * c.fp + c.costs.false_negative * c.fn, c.total),
        UNBOUNDED,
        DeltaMethod(),
        better="lower",
        uses_prevalence=True,
        uses_costs=True,
    ),
    Measure(
        "flagged_share",
        N_("Share flagged"),
        N_("The share of all rows that are called positive; also alert rate or selection rate."),
        "({tp} + {fp}) / " + _TOTAL,
        _NO_ROWS,
        lambda c: ratio(c.tp + c.fp, c.total),
        SHARE,
        Proportion((TP, FP), (TN, FN)),
        better="neither",
        uses_prevalence=True,
    ),
    Measure(
        "lift",
        N_("Lift"),
        N_("How many times as common positives are among flagged rows as among all rows; also enrichment."),
        "({tp} / ({tp} + {fp})) / (({tp} + {fn}) / " + _TOTAL + ")",
        N_("Nothing is called positive, or there are no positive rows."),
        lambda c: ratio(c.tpr * c.total, c.tp + c.fp),
        UNBOUNDED,
        RATIO,
        better="higher",
        uses_prevalence=True,
    ),
)

MEASURES = {measure.key: measure for measure in _ROWS}

TARGET_PREVALENCE = "target_prevalence"  # a column of every table whose measures it moves
_COUNT_COLUMNS = ("threshold", "tp", "fp", "tn", "fn")
TABLE_MEASURES = {"tpr": "sensitivity", "fpr": "fpr"} | {key: key for key in MEASURES}  # column: measure


def total(key: str, counts: Matrix, costs: Costs) -> Any:
    """A measure that is a mean over all rows, as their sum."""
    return MEASURES[key].value(counts, costs) * (counts.tp + counts.fp + counts.tn + counts.fn)


def table_columns(counts: Any, costs: Costs = EQUAL_COSTS) -> dict[str, Any]:
    """The threshold table of a `Counts`, by column. A `Point` gives columns of one row."""
    thresholds = counts.thresholds if hasattr(counts, "thresholds") else counts.threshold
    cells = map(np.atleast_1d, (thresholds, counts.tp, counts.fp, counts.tn, counts.fn))
    values = _values(MEASURES.values(), counts, costs)
    columns = dict(zip(_COUNT_COLUMNS, cells, strict=True))
    columns |= {name: np.atleast_1d(values[key]) for name, key in TABLE_MEASURES.items()}
    if costs.prevalence is not None:
        columns[TARGET_PREVALENCE] = np.full(len(columns["tp"]), costs.prevalence)
    return columns
