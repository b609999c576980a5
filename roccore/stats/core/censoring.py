"""Follow-up that ends early for some rows: who is a case by a horizon, the rows' weights, and the AUC's variance.

Cases are cumulative and controls dynamic, with inverse probability of censoring weights (Uno 2007; Blanche 2013).
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from roccore.errors import InputError
from roccore.i18n import _
from roccore.stats.core.arrays import Array, Floats, dot
from roccore.stats.core.placements import small_sample_factor
from roccore.stats.core.row_placements import RowPlacements
from roccore.stats.core.sorted_class import row_masses
from roccore.stats.core.sorting import sort_with_order
from roccore.tasks import cached, checkpoint

CENSORED, EVENT, COMPETING, FOLLOWED = range(4)  # how a row's follow-up ended; FOLLOWED is past the horizon
FEWEST_EVENTS = 2


def states_at(times: Array, endings: Array, horizon: float, last: float) -> Array:
    """Each row's state at the horizon. Where the study ends there (`last`), those censored at it were followed."""
    followed = times > horizon if horizon < last else (times >= horizon) & (endings == CENSORED)
    states: Array = np.maximum(endings, followed.view(np.int8) * np.int8(FOLLOWED))
    return states


class Censoring:
    """The Kaplan–Meier estimate of staying under observation. At equal times, events come before censoring.

    It is given every row. Its results, and the arguments of its methods, leave out the rows that are CENSORED.
    """

    def __init__(
        self,
        times: Array,
        states: Array,
        weights: Array | None = None,
        frequencies: Array | None = None,
        clusters: Array | None = None,
    ) -> None:
        self.states = states
        self._weights, self._frequencies, self._clusters = weights, frequencies, clusters
        self._known = np.flatnonzero(states != CENSORED)
        early = np.flatnonzero(states != FOLLOWED)
        ordered, order = sort_with_order(times.take(early))
        checkpoint()
        early = early.take(order)
        ranks = np.zeros(len(early), np.intp)
        ranks[1:] = ordered[1:] != ordered[:-1]
        ranks = ranks.cumsum()  # one that changes the type, or works in place, would hold the GIL
        steps = int(ranks[-1]) + 1 if len(ranks) else 0
        self._step = np.full(len(times), steps)  # the rank of a row's time; one more for all who were followed
        self._step[early] = ranks
        masses = row_masses(weights, frequencies)
        ending = np.bincount(self._step, masses, steps + 1)
        lost = states.take(early) == CENSORED
        censored = np.bincount(ranks, lost if masses is None else lost * masses.take(early), steps)
        self._later = ending[::-1].cumsum()[::-1][1:]  # the mass that is observed after each step
        self._hazard = censored / np.maximum(censored + self._later, np.finfo(float).tiny)
        staying = np.append(1.0, np.cumprod(1 - self._hazard))
        self.is_estimable = bool(staying[-1] > 0)  # not so if the last row is censored before the horizon
        self.weights: Floats = 1 / staying.take(self._step.take(self._known))
        if weights is not None:
            self.weights *= weights.take(self._known)

    @property
    def frequencies(self) -> Array | None:
        return None if self._frequencies is None else self._frequencies.take(self._known)

    def count(self, state: int) -> int:
        rows = self.states == state
        return int(np.count_nonzero(rows) if self._frequencies is None else self._frequencies[rows].sum())

    def variance(self, is_positive: Array, deviations: Sequence[Floats]) -> tuple[float, float]:
        """The variance of an AUC, or of a difference of two, and its degrees of freedom.

        `deviations` are the placements less their mean, of the cases and of the controls.
        """
        times = np.ones(len(self.states)) if self._frequencies is None else self._frequencies
        influence = np.zeros(len(self.states))  # of one observed row
        for side, deviation in zip((is_positive, ~is_positive), deviations, strict=True):
            rows, weights = self._known[side], self.weights[side]
            factor = small_sample_factor(times[rows].sum()) if self._clusters is None else 1
            influence[rows] = weights * deviation * (math.sqrt(factor) / dot(weights, times[rows]))
        influence += self._through_weights(influence * times)
        if self._clusters is None:
            return float(dot(influence * times, influence)), math.inf
        sums, count = np.bincount(self._clusters, influence * times), np.count_nonzero(np.bincount(self._clusters))
        return small_sample_factor(int(count)) * float(dot(sums, sums)), float(count - 1)

    def _through_weights(self, amounts: Floats) -> Floats:
        """A censored row hands its share on to the later rows, and any row under observation dilutes that."""
        later = np.bincount(self._step, amounts, len(self._later) + 1)[::-1].cumsum()[::-1][1:]
        mean = np.divide(later, self._later, out=np.zeros(len(later)), where=self._later > 0)
        effect: Floats = -np.append(0.0, np.cumsum(mean * self._hazard)).take(self._step)
        lost = np.flatnonzero(self.states == CENSORED)
        effect[lost] += (mean * (1 - self._hazard)).take(self._step[lost])
        return effect if self._weights is None else effect * self._weights


def check_horizon(censoring: Censoring, horizon: float, last: float) -> None:
    if not censoring.count(FOLLOWED):
        message = _("The horizon {horizon:g} is beyond the follow-up, which ends at {last:g}. Choose an earlier one.")
        raise InputError(message.format(horizon=horizon, last=last))
    if (events := censoring.count(EVENT)) < FEWEST_EVENTS:
        message = _(
            "Too few events by the horizon {horizon:g}: {events}, where {fewest} are needed. Choose a later one."
        )
        raise InputError(message.format(horizon=horizon, events=events, fewest=FEWEST_EVENTS))


@dataclass(frozen=True, eq=False)
class CensoredScores:
    """One score's rows in their own order. The AUC's variance is the same in either direction."""

    censoring: Censoring
    is_positive: Array
    scores: Array

    @cached
    def auc_variance(self) -> float:
        masses = row_masses(self.censoring.weights, self.censoring.frequencies)
        places = RowPlacements(self.is_positive, [self.scores], ["higher"], masses)
        return self.censoring.variance(self.is_positive, [places.deviations(which)[0] for which in (0, 1)])[0]
