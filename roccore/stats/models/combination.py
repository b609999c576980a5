"""Several markers as one score: a logistic regression, and each row's score from a fit that has not seen it.

The constants were set by simulation: `python -m tests.benchmarks.combination` measures what they give.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from roccore.errors import InputError
from roccore.i18n import _
from roccore.stats.core.arrays import Array, Floats, run_edges
from roccore.stats.core.curve import Curve
from roccore.stats.inference.chance import NOISE_FACTOR
from roccore.stats.inference.distributions import critical_value
from roccore.stats.models.folds import stratified_folds
from roccore.stats.models.logistic import Fit, Regression, probability, refuse_far_values
from roccore.tasks import cached, checkpoint

LEAST_EVENTS = 5
MOST_COEFFICIENTS = 100
MOST_CELLS = 250_000_000  # rows times coefficients: 2 GB
NOISE = 2  # a Wald statistic up to this many times its degrees of freedom gets the full widening
PAIRED_NOISE_FACTOR = 3.0
_COLLINEAR = 1e-7  # the share of a term's variance that the terms before it leave unexplained
_QUANTILES = 4096


@dataclass(frozen=True, eq=False)
class Predictor:
    name: str
    values: Array  # numbers, or places in `categories`
    categories: tuple[str, ...] = ()  # each occurs; the first is the reference


@dataclass(frozen=True)
class Term:
    """One coefficient of a combination: a number's, or one category's against the reference category.

    Attributes
    ----------
    score : str
        The column.
    category, reference : str or None
        None for a number.
    coefficient, se : float
        The change in log odds for one unit, and its standard error.
    odds_ratio, ci
        The exponential of the coefficient, and Wald's interval for it.
    p : float
        For dropping the whole column: the likelihood-ratio test, or with weights or clusters the robust Wald test.
    auc_without : float
        The cross-validated AUC of the other columns alone.
    undefined : str
        Why the term is left out of the model, with a coefficient of 0; otherwise empty.

    Examples
    --------
    >>> model = roccore.combine([0, 0, 0, 1, 0, 1, 0, 1, 1, 1], {"age": range(10)})
    >>> round(model.terms[0].odds_ratio, 2)
    1.97
    """

    score: str
    category: str | None
    reference: str | None
    coefficient: float
    se: float
    odds_ratio: float
    ci: tuple[float, float]
    p: float
    auc_without: float
    undefined: str = ""


class LogisticModel:
    """Making one fits it and cross-validates it. No value may be missing, and no weight 0."""

    def __init__(
        self,
        is_positive: Array,
        predictors: Sequence[Predictor],
        weights: Array | None = None,
        clusters: Array | None = None,
        seed: int = 0,
    ) -> None:
        clusters = None if clusters is None else np.unique(clusters, return_inverse=True)[1]
        self.categories = {each.name: each.categories for each in predictors}
        # What each coefficient after the intercept belongs to: a column, and the place of its category or None.
        self._slots = [(each.name, code) for each in predictors for code in range(1, len(each.categories)) or [None]]
        self.events = _checked_events(is_positive, predictors, clusters, len(self._slots))
        self.rows, self.is_robust = len(is_positive), weights is not None or clusters is not None
        self._folds = stratified_folds(is_positive, clusters, seed)
        order = self._folds.order
        self._is_positive, self._clusters = is_positive[order], None if clusters is None else clusters[order]
        self._signs = self._is_positive.astype(np.int8) * 2 - 1

        design, to_units = self._standardised({each.name: each.values for each in predictors})
        self._kept = _independent(design)
        design = design if self._kept.all() else design[self._kept]
        design *= self._signs
        self._to_units = to_units[:, self._kept]
        self._regression = Regression(design, None if weights is None else weights[order] / np.mean(weights))
        self._fit = self._regression.fit()
        for predictor in predictors if self._fit.penalised else ():
            refuse_far_values(predictor.name, predictor.values)
        self._covariance = self._regression.covariance(self._fit, self._clusters)
        self.intercept, *self._coefficients = (self._to_units @ self._fit.coefficients).tolist()
        self.scores: Floats = self._folds.restored(probability(self._out_of_fold(self._regression, self._fit)))

    @property
    def is_separated(self) -> bool:
        return self._fit.penalised

    @property
    def size(self) -> int:
        """The number of coefficients, apart from the intercept."""
        return int(self._kept.sum()) - 1

    @property
    def collinear(self) -> list[str]:
        """The terms that repeat those before them, and so have a coefficient of 0."""
        dropped = (slot for slot, kept in zip(self._slots, self._kept[1:], strict=True) if not kept)
        return [name if code is None else f"{name} = {self.categories[name][code]}" for name, code in dropped]

    def coefficients(self, name: str) -> list[float]:
        """One for a number; for categories one each, with 0 for the reference."""
        own = [value for (owner, _code), value in zip(self._slots, self._coefficients, strict=True) if owner == name]
        return [0.0, *own] if self.categories[name] else own

    def predict(self, columns: Sequence[Array]) -> Floats:
        """The probability for new rows, given as the predictors' values were."""
        log_odds = np.full(len(columns[0]), self.intercept)
        for name, values in zip(self.categories, columns, strict=True):
            own = np.array(self.coefficients(name))
            log_odds += own[values] if self.categories[name] else own * values
        return probability(log_odds)

    @cached
    def apparent_auc(self) -> float:
        return self._auc(self._log_odds(self._regression, self._fit))

    @cached
    def variance_factor(self) -> float:
        """How much more than for a fixed score the results vary, because each row also trained the other folds.

        It is highest where the fit is all noise, and falls towards 1 as the evidence for it grows.
        """
        return self._factor(np.arange(self.size + 1) > 0, NOISE_FACTOR)

    @cached
    def paired_variance_factor(self) -> float:
        """The same for a difference from another score, which may be one of the model's own columns."""
        others = [~self._of(name) & (np.arange(self.size + 1) > 0) for name in self.categories]
        return max(self.variance_factor, *(self._factor(which, PAIRED_NOISE_FACTOR) for which in others))

    def terms(self, level: float) -> list[Term]:
        """Slow the first time: it fits the model again without each column."""
        errors = np.sqrt(np.diag(self._to_units @ self._covariance @ self._to_units.T))[1:].tolist()
        reach = critical_value(level, self._degrees)
        terms = []
        for (name, code), value, error, kept in zip(
            self._slots, self._coefficients, errors, self._kept[1:], strict=True
        ):
            error = error if kept else math.nan
            with np.errstate(over="ignore"):
                ratio, low, high = np.exp([value, value - reach * error, value + reach * error]).tolist()
            words = self.categories[name]
            category, reference = (None, None) if code is None else (words[code], words[0])
            why = "" if kept else _("It repeats what the terms before it say.")
            terms.append(Term(name, category, reference, value, error, ratio, (low, high), *self._without[name], why))
        return terms

    @property
    def _degrees(self) -> float:
        return math.inf if self._clusters is None else int(self._clusters.max())

    @cached
    def _without(self) -> dict[str, tuple[float, float]]:
        """For each column, the p value for dropping it, and the cross-validated AUC of the others."""
        from scipy.special import chdtrc, fdtrc

        found = {}
        for place, name in enumerate(self.categories):
            checkpoint(place / len(self.categories))
            own = self._of(name)
            size = int(own.sum())
            if not size:
                p = math.nan
            elif self._clusters is not None:
                p = float(fdtrc(size, self._degrees, self._wald(own) / size))
            else:
                statistic = self._wald(own) if self.is_robust else self._regression.likelihood_ratio(self._fit, own)
                p = float(chdtrc(size, statistic))
            rest = replace(self._regression, signed=self._regression.signed[~own])
            found[name] = p, self._auc(self._out_of_fold(rest, rest.fit()))
        return found

    def _of(self, name: str) -> Array:
        """Which of the fitted coefficients are this column's."""
        return np.array([False, *(owner == name for owner, _code in self._slots)])[self._kept]

    def _wald(self, which: Array) -> float:
        values = self._fit.coefficients[which]
        return float(values @ np.linalg.pinv(self._covariance[np.ix_(which, which)]) @ values)

    def _factor(self, which: Array, most: float) -> float:
        noise = NOISE * int(which.sum())
        return 1 + (most - 1) * noise / max(noise, self._wald(which)) if noise else 1.0

    def _auc(self, ordered: Floats) -> float:
        return Curve.build(self._is_positive, ordered, weights=self._regression.weights).auc

    def _standardised(self, columns: dict[str, Array]) -> tuple[Floats, Floats]:
        """The design in the order of the folds, and the matrix that takes its coefficients to the columns' units."""
        design, to_units = np.ones((len(self._slots) + 1, self.rows)), np.eye(len(self._slots) + 1)
        for place, (name, code) in enumerate(self._slots, 1):
            checkpoint()
            row, values = design[place], columns[name][self._folds.order]
            row[:] = values if code is None else values == code
            largest = max(row.max(), -row.min())  # or squares could overflow
            row /= largest
            row -= (mean := row.mean())
            row /= (spread := row.std())
            to_units[0, place], to_units[place, place] = -mean / spread, 1 / spread / largest
        return design, to_units

    def _log_odds(self, regression: Regression, fit: Fit, rows: slice = slice(None)) -> Floats:
        # Unlike BLAS, einsum gives equal rows exactly equal sums, so ties stay ties.
        summed: Floats = np.einsum("i,ij->j", fit.coefficients, regression.signed[:, rows]) * self._signs[rows]
        return summed

    def _out_of_fold(self, regression: Regression, whole: Fit) -> Floats:
        """Each fold is ranked by the fit to the others, and put on the scale of the whole fit, quantile for quantile.

        Pooled as they are, the folds' own scales would bias the AUC down, most of all with categories.
        """
        spaced = slice(None, None, -(-self.rows // _QUANTILES))
        target, scores = np.sort(self._log_odds(regression, whole, spaced)), np.empty(self.rows)
        for start, stop in self._folds.ranges:
            fit = replace(regression, held_out=(start, stop)).fit(whole, tolerance=1e-3)
            own = np.sort(self._log_odds(regression, fit, spaced))
            edges = run_edges(own)
            knots, values = own[edges[:-1]], target[(edges[:-1] + edges[1:] - 1) // 2]
            held = self._log_odds(regression, fit, slice(start, stop))
            scores[start:stop] = np.interp(held, knots, values) + (held - held.clip(knots[0], knots[-1]))
        return scores


def _checked_events(is_positive: Array, predictors: Sequence[Predictor], clusters: Array | None, size: int) -> int:
    """The rows of the smaller class. Refuses what cannot be fitted."""
    if not 0 < size <= MOST_COEFFICIENTS or size * len(is_positive) > MOST_CELLS:
        message = _("A combination takes from 1 to {most:,} coefficients on these rows, and this one has {size:,}.")
        raise InputError(message.format(most=min(MOST_COEFFICIENTS, MOST_CELLS // max(1, len(is_positive))), size=size))
    positives = int(np.count_nonzero(is_positive))
    events, least = min(positives, len(is_positive) - positives), max(LEAST_EVENTS, size + 1)
    if events < least:
        message = _(
            "Too few events to combine {columns}: the smaller class has {events:,} complete rows, and needs {least:,}."
        )
        raise InputError(
            message.format(columns=", ".join(each.name for each in predictors), events=events, least=least)
        )
    if clusters is not None and min(len(np.unique(clusters[is_positive == side])) for side in (0, 1)) < LEAST_EVENTS:
        message = _("Too few clusters to cross-validate a combination: each class must occur in at least {least}.")
        raise InputError(message.format(least=LEAST_EVENTS))
    for each in predictors:
        low, high = float(each.values.min()), float(each.values.max())
        if not (math.isfinite(low) and math.isfinite(high)):
            message = _(
                "“{column}” has cells that are infinite, or ranked lowest or highest, and a formula needs numbers. "
                "Give those cells a number, or leave them out."
            )
            raise InputError(message.format(column=each.name))
        if low == high:
            message = _("“{column}” is the same in every row in use, so it adds nothing. Combine the others.")
            raise InputError(message.format(column=each.name))
    return events


def _independent(design: Floats) -> Array:
    """Which terms say something that those before them do not."""
    left = np.dot(design, design.T) / design.shape[1]  # `@` keeps the GIL when its result is small
    kept = np.zeros(len(design), bool)
    for place in range(len(design)):
        if left[place, place] > _COLLINEAR:
            kept[place] = True
            left -= np.outer(left[place], left[place]) / left[place, place]
    return kept
