"""How the four cells vary together over clusters, at any threshold."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from roccore.stats.core.arrays import BLOCK, Array, each, run_edges, running_total
from roccore.stats.core.clusters import ClusterUnits
from roccore.stats.core.running_total import RunningTotal
from roccore.stats.core.sorted_class import SortedClass
from roccore.stats.core.sorting import locate
from roccore.tasks import checkpoint

Spans = tuple[slice, slice]


class ClusterProducts:
    """Sums over clusters of the products of their four cells, at any threshold, by look-up.

    With a and b a cluster's positive and negative mass below the threshold, and m and n its whole masses, the sums of
    aa, am, an, bb, bm and bn grow row by row. So does that of ab, if each pair is counted at its higher row.
    """

    def __init__(self, units: ClusterUnits) -> None:
        self.clusters, self.class_clusters, self._whole = units.clusters, units.class_clusters, units.products
        earlier = _earlier_masses(units)
        # Whole numbers add up several times faster, and no sum exceeds the largest of the whole ones.
        kind = np.int64 if earlier[0].dtype.kind == "u" and np.max(self._whole) < 2**62 else np.float64

        def sums(which: int) -> RunningTotal:
            side = units.classes[which]
            return RunningTotal(partial(_growth, side, earlier[which], which, units.masses, kind), len(side))

        self._sums = each(sums, (0, 1), units.rows)

    def at(self, positives_below: Any, negatives_below: Any, higher: bool) -> list[list[Any]]:
        """The 4 × 4 sums for the cells (tp, fp, tn, fn), given how many rows of each class are below the threshold."""
        aa, ab, am, an = self._sums[0][positives_below].astype(np.float64)
        bb, ba, bm, bn = self._sums[1][negatives_below].astype(np.float64)
        low, mixed = [[aa, ab + ba], [ab + ba, bb]], [[am, an], [bm, bn]]

        def product(i: int, i_low: bool, j: int, j_low: bool) -> Any:
            if i_low and j_low:
                return low[i][j]
            if i_low or j_low:
                return (mixed[i][j] if i_low else mixed[j][i]) - low[i][j]
            return self._whole[i][j] - mixed[i][j] - mixed[j][i] + low[i][j]

        cells = ((0, not higher), (1, not higher), (1, higher), (0, higher))
        return [[product(*row, *column) for column in cells] for row in cells]


def _growth(
    side: SortedClass, earlier: Array, which: int, whole: list[Array], kind: type, rows: slice | Array
) -> Array:
    """What these rows add to their class's four sums."""
    assert side.clusters is not None
    codes, masses = side.clusters[rows].astype(np.intp), side.masses(rows)
    parts = earlier[which][rows], earlier[1 - which][rows], whole[0].take(codes), whole[1].take(codes)
    growth: Array = np.array(parts, kind)
    growth[0] *= 2
    growth[0] += 1 if masses is None else masses
    return growth if masses is None else growth * masses


def _merged_spans(positives: Array, negatives: Array) -> Iterator[Spans]:
    """Both classes in order of score, positives first among ties, at most a block of each at a time."""
    cuts = {(0, 0), (len(positives), len(negatives))}
    cuts |= {(row, int(negatives.searchsorted(positives[row]))) for row in range(0, len(positives), BLOCK)}
    cuts |= {(int(positives.searchsorted(negatives[row], "right")), row) for row in range(0, len(negatives), BLOCK)}
    for start, stop in pairwise(sorted(cuts)):
        yield slice(start[0], stop[0]), slice(start[1], stop[1])


def _merged_order(positives: Array, negatives: Array) -> Array:
    """A stable argsort of the two sorted arrays laid end to end, only faster."""
    order = np.arange(len(positives) + len(negatives))
    if len(positives):
        own, others = np.split(order.copy(), [len(positives)])
        places, is_negative = locate(positives, negatives)[0] + own, np.ones(len(order), np.bool_)
        is_negative[places], order[places] = False, own
        order[is_negative.nonzero()[0]] = others
    return order


def _earlier_masses(units: ClusterUnits) -> list[Array]:
    """For each class and row, the positive and the negative mass of the rows before it in its cluster."""
    classes, kind = units.classes, np.result_type(*units.masses)
    earlier = [np.zeros((2, len(side)), kind) for side in classes]
    spans = list(_merged_spans(classes[0].values, classes[1].values))

    def within(pair: Spans) -> None:
        rows, found = _earlier_within(classes, pair)
        positives = pair[0].stop - pair[0].start
        for own, kept, shift in zip(
            earlier, (rows < positives, rows >= positives), (pair[0].start, pair[1].start - positives), strict=True
        ):
            own[:, rows.compress(kept) + shift] = found.compress(kept, axis=1)

    def add_spans_before(which: int) -> None:
        reached = np.zeros(units.slots, kind)
        for pair in spans:
            checkpoint()
            codes = [np.asarray(side.clusters)[span].astype(np.intp) for side, span in zip(classes, pair, strict=True)]
            for own, span, clusters in zip(earlier, pair, codes, strict=True):
                own[which, span] += reached.take(clusters)
            masses = classes[which].masses(pair[which])
            np.add.at(reached, codes[which], kind.type(1) if masses is None else masses.astype(kind, copy=False))

    each(within, spans, units.rows)
    each(add_spans_before, (0, 1), units.rows)
    return earlier


def _earlier_within(classes: tuple[SortedClass, SortedClass], spans: Spans) -> tuple[Array, Array]:
    """The rows that share a cluster within these spans, and each class's mass before them in it.

    Rows are counted through the spans' positives and then their negatives.
    """
    parts = list(zip(classes, spans, strict=True))
    ours, theirs = (side.values[span] for side, span in parts)
    by_score = _merged_order(ours, theirs)
    bits = len(by_score).bit_length()
    keys = np.concatenate([np.asarray(side.clusters)[span] for side, span in parts], dtype=np.int64).take(by_score)
    keys <<= bits
    keys |= np.arange(len(keys))
    keys.sort()  # by cluster and then by score, several times faster than a stable argsort
    joins = np.zeros(len(keys) + 1, bool)
    joins[1:-1] = (keys[1:] ^ keys[:-1]) < 1 << bits
    keys = keys.compress(joins[:-1] | joins[1:])
    rows, edges = by_score.take(keys & ((1 << bits) - 1)), run_edges(keys >> bits)
    given = [own for side, span in parts if (own := side.masses(span)) is not None]
    masses = np.concatenate(given).take(rows) if given else np.ones(len(rows), np.int64)
    positive = masses * (rows < len(ours))
    totals = np.array([running_total(own)[:-1] for own in (positive, masses - positive)])
    return rows, totals - totals.take(edges[:-1], axis=1).repeat(np.diff(edges), axis=1)
