"""Each row's placement among the other class, in the rows' own order, which is how scores are paired."""

from collections.abc import Sequence

import numpy as np

from roccore.settings import Direction
from roccore.stats.core.arrays import BLOCK, Array, Floats, dot, each, running_total, side_by_side, slices
from roccore.stats.core.sorting import Ranking
from roccore.tasks import THREADS


class RowPlacements:
    """For each score and row: from -1/2 (on the wrong side of all of the other class) to 1/2 (on the right side).

    The mean in each class is the AUC less 1/2. They are kept as counts where they can be, in half the memory.
    """

    def __init__(
        self, is_positive: Array, columns: Sequence[Array], directions: Sequence[Direction], masses: Array | None = None
    ) -> None:
        self._is_positive, self._masses = is_positive, masses
        is_small_count = (len(is_positive) if masses is None else masses.sum()) < 2**30
        is_small_count &= masses is None or masses.dtype.kind != "f"
        self._leads = np.empty((len(columns), len(is_positive)), np.int32 if is_small_count else np.float64)

        def rank(score: int) -> tuple[float, float]:
            return _fill_leads(Ranking(columns[score], THREADS, flags=is_positive), masses, self._leads[score])

        totals = side_by_side(rank, range(len(columns)), len(is_positive))
        self.totals = totals[0]  # the mass of each class
        signs = np.array([[2.0 if direction == "higher" else -2.0] for direction in directions])
        self._scales = signs * self.totals[1], -signs * self.totals[0]
        self.blocks = slices(len(is_positive), max(1024, 8 * BLOCK // len(columns)))
        sums = np.sum(each(self._positive_sums, self.blocks, self._leads.size // 2), axis=0)
        self.means: Floats = sums / self._scales[0][:, 0] / self.totals[0]

    def rows(self, which: int, block: slice) -> Array:
        """The positives (0) or the negatives (1) of a block, counted from its start."""
        truth = self._is_positive[block]
        return (~truth if which else truth).nonzero()[0]

    def _positive_sums(self, block: slice) -> Floats:
        rows = self.rows(0, block)
        leads = self._picked(block, rows, slice(None))
        if self._masses is not None:
            leads *= self._masses[block].take(rows)
        sums: Floats = leads.sum(axis=1)
        return sums

    def _picked(self, block: slice, rows: Array, scores: slice) -> Floats:
        return self._leads[scores, block].take(rows, axis=1, mode="clip").astype(np.float64, copy=False)

    def deviations(self, which: int, block: slice = slice(None), scores: slice = slice(None)) -> Floats:
        """The placements of `rows` less their mean, with a row for each score."""
        places = self._picked(block, self.rows(which, block), scores)
        places /= self._scales[which][scores]
        places -= self.means[scores, None]
        return places

    def gaps(self, which: int, a: int, b: int, block: slice = slice(None)) -> Floats:
        """The deviations of one score less those of another."""
        ours, theirs = (self.deviations(which, block, slice(score, score + 1))[0] for score in (a, b))
        ours -= theirs
        return np.asarray(ours)


def _fill_leads(ranking: Ranking, masses: Array | None, leads: Array) -> tuple[float, float]:
    """For each row, the other class's mass below it less that above it. Gives the mass of each class."""

    def class_masses(span: slice) -> tuple[float, float]:
        truth = ranking.flags(span)
        if masses is None:
            positives = int(np.count_nonzero(truth))
            return positives, len(truth) - positives
        own = masses.take(ranking.rows(span))
        return dot(own, truth), dot(own, ~truth)

    before = np.cumsum([(0, 0), *each(class_masses, ranking.spans, len(leads))], axis=0)
    offsets = (2 * before - before[-1]).astype(leads.dtype)

    def fill(index: int) -> None:
        span = ranking.spans[index]
        starts = ranking.run_starts(span)
        edges, rows, truth = starts.nonzero()[0], ranking.rows(span), ranking.flags(span)
        if masses is None:
            positives = running_total(truth.astype(leads.dtype)).take(edges)
            below = positives, edges.astype(leads.dtype) - positives
        else:
            own = masses.take(rows).astype(leads.dtype, copy=False)
            below = running_total(own * truth).take(edges), running_total(own * ~truth).take(edges)
        both = np.empty((len(edges) - 1, 2), leads.dtype)  # for each run of ties: a negative's lead, and a positive's
        for which in (0, 1):
            np.add(below[which][:-1] + offsets[index, which], below[which][1:], out=both[:, which])
        starts[0] = False
        places = starts[:-1].astype(np.intp).cumsum()
        places += places
        places += truth
        leads[rows] = both.take(places, mode="clip")

    each(fill, range(len(ranking.spans)), len(leads))
    return before[-1, 0].item(), before[-1, 1].item()
