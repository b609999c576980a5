"""Logistic regression by Newton's method, with Firth's penalty where the classes are separated."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from roccore.errors import InputError
from roccore.i18n import _
from roccore.stats.core.arrays import Array, Floats, dot, each, slices

Likelihood = tuple[float, Floats, Floats]  # minus the log-likelihood, the score vector and the information matrix

_CELLS = 1 << 17  # of the design, worked on at once
_SINGULAR = 1e-13
_SEPARATED_AFTER = 30  # steps; a finite maximum is reached in about ten
_MOST_STEPS = 200
_FAR = 1e4  # times the usual distance from the median
_PILOT_CASES = 50_000  # a fit to about so many is the start for far more


def probability(log_odds: Array) -> Floats:
    small = np.exp(-np.abs(log_odds))
    result: Floats = np.maximum(small, log_odds > 0) / (1 + small)
    return result


def likelihood(signed: Floats, weights: Floats | None, coefficients: Floats) -> Likelihood:
    """`signed` has a row for each coefficient and a column for each case, with the negatives' signs changed."""
    margin = coefficients @ signed
    small = np.exp(-np.abs(margin))
    right = 1 / (1 + small)
    losses, curvature = -np.log(right) - np.minimum(margin, 0), small * right * right
    wrong = np.maximum(small, margin < 0) * right  # `np.where` would mispredict a branch on many rows
    if weights is None:
        return float(losses.sum()), signed @ wrong, (signed * curvature) @ signed.T
    return dot(losses, weights), signed @ (wrong * weights), (signed * (curvature * weights)) @ signed.T


def total(parts: Sequence[Likelihood]) -> Likelihood:
    losses, scores, informations = zip(*parts, strict=True)
    return sum(losses), np.sum(scores, axis=0), np.sum(informations, axis=0)


def _newton_step(coefficients: Floats, score: Floats, information: Floats) -> Floats:
    return np.asarray(np.linalg.lstsq(information, information @ coefficients + score, _SINGULAR)[0], np.float64)


def newton(
    evaluate: Callable[[Floats], Likelihood], start: Floats, steps: int = _MOST_STEPS, tolerance: float = 1e-6
) -> tuple[Floats, bool]:
    """The coefficients, and whether they settled. The error left is about the square of `tolerance`.

    Whatever the rows cannot tell apart comes out as 0, so nothing of `start` survives.
    """
    best, step, least = start, np.zeros(len(start)), math.inf
    for _step in range(steps):
        loss, score, information = evaluate(best + step)
        if not loss <= least + 1e-12 * abs(least):
            step /= 2
            continue
        best, least = best + step, loss
        step = _newton_step(best, score, information) - best
        if np.all(np.abs(step) <= tolerance * (1 + np.abs(best))):
            return best + step, True
    return best, False


def refuse_far_values(column: str, values: Array) -> None:
    """For a fit that did not settle. A far value does that too, and the penalty would flatten its slope."""
    distances = np.abs(values - np.median(values))
    if distances.any() and distances.max() > _FAR * np.median(distances[distances > 0]):
        message = _(
            "“{column}” cannot be fitted, because {value:.6g} is too far from its other values. Leave out such rows, "
            "or use the column's logarithm."
        )
        raise InputError(message.format(column=column, value=float(values[distances.argmax()])))


@dataclass(frozen=True, eq=False)
class Fit:
    coefficients: Floats
    penalised: bool


@dataclass(frozen=True, eq=False)
class Regression:
    """The rows to fit. `signed` is as for `likelihood`; its terms should be standardised, and the first constant."""

    signed: Floats
    weights: Floats | None = None  # with a mean of 1
    held_out: tuple[int, int] = (0, 0)  # the range of cases that takes no part

    def fit(self, start: Fit | None = None, tolerance: float = 1e-6) -> Fit:
        """By maximum likelihood, unless that has no finite answer or `start` is penalised."""
        zeros = np.zeros(len(self.signed))
        if not (start and start.penalised):
            start = start or self._pilot()
            for first in (start.coefficients, zeros) if start else (zeros,):
                found, settled = newton(self.plain, first, _SEPARATED_AFTER, tolerance)
                if settled:
                    return Fit(found, penalised=False)
        return Fit(newton(self.firth, zeros, tolerance=tolerance)[0], penalised=True)

    def _pilot(self) -> Fit | None:
        if (step := self.signed.shape[1] // _PILOT_CASES) < 4:
            return None
        thinned = self._part(slice(None, None, step))
        thinned = replace(thinned, signed=thinned.signed.copy())
        found, settled = newton(thinned.plain, np.zeros(len(self.signed)), _SEPARATED_AFTER, 1e-2)
        return Fit(found, penalised=False) if settled else None

    def starts_without(self, whole: Fit, ranges: Sequence[tuple[int, int]]) -> list[Fit]:
        """For each range of a partition, the first Newton step from `whole` without its cases. All take one pass."""
        if whole.penalised:
            return [whole] * len(ranges)
        parts = [self._part(slice(*rows)).plain(whole.coefficients) for rows in ranges]
        rests = (total(parts[:index] + parts[index + 1 :]) for index in range(len(parts)))
        return [Fit(_newton_step(whole.coefficients, *rest[1:]), penalised=False) for rest in rests]

    def _part(self, cases: slice) -> "Regression":
        return Regression(self.signed[:, cases], None if self.weights is None else self.weights[cases])

    def likelihood_ratio(self, fit: Fit, dropped: Array) -> float:
        """The statistic for holding these coefficients at 0. Any penalty stays the whole model's (Heinze 2002)."""
        evaluate, free = self.firth if fit.penalised else self.plain, ~dropped

        def restricted(coefficients: Floats) -> Likelihood:
            loss, score, information = evaluate(coefficients * free)
            return loss, score * free, information * np.outer(free, free)

        without = newton(restricted, np.zeros(len(free)))[0]
        return max(0.0, 2 * (restricted(without)[0] - evaluate(fit.coefficients)[0]))

    def covariance(self, fit: Fit, clusters: Array | None) -> Floats:
        """The inverse information; with weights or clusters, the sandwich estimator."""
        inverse = np.asarray(np.linalg.pinv(self.plain(fit.coefficients)[2], _SINGULAR, hermitian=True), np.float64)
        if self.weights is None and clusters is None:
            return inverse
        wrong = probability(-(fit.coefficients @ self.signed)) * (1 if self.weights is None else self.weights)
        scores = self.signed * wrong
        if clusters is not None:
            scores = np.array([np.bincount(clusters, row) for row in scores])
        units = scores.shape[1]
        sandwich: Floats = inverse @ np.dot(scores, scores.T) @ inverse * units / max(1, units - len(scores))
        # Residuals near 0, or a few clusters, must not make a coefficient look surer than plain rows would.
        return inverse if fit.penalised and np.trace(sandwich) < np.trace(inverse) else sandwich

    def plain(self, coefficients: Floats) -> Likelihood:
        return total(self._each(partial(likelihood, coefficients=coefficients)))

    def firth(self, coefficients: Floats) -> Likelihood:
        loss, score, information = self.plain(coefficients)
        values, vectors = np.linalg.eigh(information + 1e-10 * np.eye(len(score)))
        values = np.maximum(values, 1e-10)
        root = (vectors / np.sqrt(values)).T

        def penalty(signed: Floats, weights: Floats | None) -> Likelihood:
            right = probability(coefficients @ signed)
            spread = right * (1 - right)
            leverage = np.square(root @ signed).sum(axis=0) * spread * (1 if weights is None else weights)
            return 0.0, signed @ (leverage * (0.5 - right)), (signed * (leverage * spread)) @ signed.T

        return total([(loss - float(np.log(values).sum()) / 2, score, information), *self._each(penalty)])

    def _each(self, work: Callable[[Floats, Floats | None], Likelihood]) -> list[Likelihood]:
        terms, cases = self.signed.shape
        blocks = [
            slice(start + part.start, start + part.stop)
            for start, stop in ((0, self.held_out[0]), (self.held_out[1], cases))
            for part in slices(stop - start, max(256, _CELLS // max(terms, 8)))
        ]
        weights = self.weights
        return each(lambda rows: work(self.signed[:, rows], None if weights is None else weights[rows]), blocks, cases)
