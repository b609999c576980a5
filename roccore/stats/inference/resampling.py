"""The bootstrap, drawn as counts in the cells between points of the curve. No resample is ever sorted."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from roccore.errors import InputError
from roccore.i18n import _
from roccore.stats.core import curve_search
from roccore.stats.core.arrays import Array, Floats, each, ratio, running_total, slices
from roccore.stats.core.clusters import cluster_slots, cluster_sums
from roccore.stats.core.counts import Counts, Point
from roccore.stats.core.curve import Curve
from roccore.stats.core.sorted_class import SortedClass
from roccore.tasks import checkpoint

EXACT_SCORES = 20_000  # up to this many distinct scores, each is a cell of its own
EXACT_CLUSTERED_SCORES = 4_000
GRID_STEPS = 512  # beyond that, even steps in each class's rate, and a quarter as many towards each end
CLUSTER_POOLS = 1_000  # more clusters than this are pooled at random
MOST_RESAMPLES = 100_000
_BATCH_CELLS = 1 << 17
_ROWS_PER_CELL = 12  # with more, one binomial draw a cell is cheaper than one draw a row


def bootstrap_method(curve: Curve) -> str:
    return "cluster-bootstrap" if curve.clustered else "bootstrap"


def grid(curve: Curve, around: Point | None = None) -> Counts:
    """The points that bound the cells, end state first: all of them, or a grid that is finest at `around`."""
    limit = EXACT_CLUSTERED_SCORES if curve.clustered else EXACT_SCORES
    scores = curve_search.few_distinct([side.values for side in curve.classes], limit)
    if scores is not None:
        return curve.at_scores(curve_search.strictest_first(curve, scores))
    rates = []
    centres = (None, None) if around is None else (around.fpr, around.tpr)
    for side, centre in zip((curve.negative, curve.positive), centres, strict=True):
        near = np.geomspace(1 / side.observed, 0.1, GRID_STEPS // 4)
        local = () if centre is None else (centre - near, [centre], centre + near)
        rates.append(np.concatenate((np.linspace(0, 1, GRID_STEPS + 1), near, 1 - near, *local)))
    return curve.at_scores(curve_search.outline_scores(curve, *rates))


def corners(points: Counts) -> Counts:
    """Without the points inside a vertical or horizontal stretch, which no resample's shape depends on."""
    keep = np.ones(len(points), bool)
    keep[1:-1] = (points.tp[2:] != points.tp[:-2]) & (points.fp[2:] != points.fp[:-2])
    return points[keep]


@dataclass(frozen=True, eq=False)
class Resample:
    """A batch of resamples: one row each, one column a cell, holding mass."""

    positives: Array
    negatives: Array
    left_out: Callable[[], list[Array]]  # the mass of each class that was not drawn

    def rates(self) -> tuple[Floats, Floats]:
        return running_rates(self.positives), running_rates(self.negatives)


def running_rates(masses: Array) -> Floats:
    """The share of each resample's mass called at each point, end state first; NaN if it has no mass."""
    totals = np.zeros((len(masses), masses.shape[1] + 1))
    np.cumsum(masses, axis=1, out=totals[:, 1:])
    return ratio(totals, totals[:, -1:])  # type: ignore[no-any-return]


def _cell_sums(curve: Curve, rows: Array, amounts: Array) -> Array:
    return np.diff(running_total(amounts[::-1] if curve.direction == "higher" else amounts)[rows])


class _ClassCells:
    """Draws one class's rows with replacement, and says how much falls in each cell."""

    def __init__(self, curve: Curve, side: SortedClass, rows: Array) -> None:
        sizes = np.diff(rows) if side.frequencies is None else _cell_sums(curve, rows, side.frequencies)
        self._cells = len(sizes)
        self._filled = sizes.nonzero()[0]
        self._sizes = sizes
        self._count = side.observed
        few_rows = self._count <= _ROWS_PER_CELL * len(self._filled)
        self._cell_of_row = np.arange(self._cells).repeat(sizes) if few_rows else None
        self._means: Floats | None = None
        if side.weights is not None:
            masses = np.asarray(side.masses()) / side.total
            self._means = _cell_sums(curve, rows, masses) / np.maximum(sizes, 1)
            squares = _cell_sums(curve, rows, masses * side.weights / side.total) / np.maximum(sizes, 1)
            variances = squares - self._means**2
            self._uneven = ((sizes > 1) & (variances > 1e-6 * squares) & (self._means > 0)).nonzero()[0]
            self._scales = variances[self._uneven] / self._means[self._uneven]

    def counts(self, random: np.random.Generator, batch: int) -> Array:
        checkpoint()
        if self._cell_of_row is None:
            counts = np.zeros((batch, self._cells), np.int64)
            counts[:, self._filled] = random.multinomial(self._count, self._sizes[self._filled] / self._count, batch)
            return counts
        cells = self._cell_of_row.take(random.integers(self._count, size=(batch, self._count)))
        cells += np.arange(batch)[:, None] * self._cells
        return np.bincount(cells.ravel(), minlength=batch * self._cells).reshape(batch, self._cells)

    def masses(self, random: np.random.Generator, counts: Array) -> Array:
        if self._means is None:
            return counts
        masses: Floats = counts * self._means
        # The sum of a cell's unequal weights is drawn from the gamma distribution with its mean and variance.
        masses[:, self._uneven] = random.gamma(masses[:, self._uneven] / self._scales, self._scales)
        return masses

    def left_out(self, counts: Array) -> Array:
        """The mass that so many draws miss: exact for a cell of one row, and otherwise its expected value."""
        whole = self._sizes if self._means is None else self._sizes * self._means
        return whole * (1 - 1 / np.maximum(self._sizes, 1)) ** counts


Draw = Callable[["np.random.Generator", int], Resample]  # quoted, as numpy.random is slow to import


def _row_sampler(curve: Curve, rows: tuple[Array, Array]) -> Draw:
    classes = [_ClassCells(curve, side, called) for side, called in zip(curve.classes, rows, strict=True)]

    def draw(random: np.random.Generator, batch: int) -> Resample:
        drawn = [(cells, cells.counts(random, batch)) for cells in classes]
        positives, negatives = (cells.masses(random, counts) for cells, counts in drawn)
        return Resample(positives, negatives, lambda: [cells.left_out(counts) for cells, counts in drawn])

    return draw


def _cluster_sampler(curve: Curve, rows: tuple[Array, Array], seed: int) -> Draw:
    slots = cluster_slots(*curve.classes)
    step = -1 if curve.direction == "higher" else 1
    cells = len(rows[0]) - 1
    classes = [
        (side, np.arange(cells).repeat(np.diff(called))[::step])
        for side, called in zip(curve.classes, rows, strict=True)
    ]
    # Clusters are put in order by their rows and not by their codes, which depend on how the file is laid out.
    masses = [cluster_sums(side, slots) for side in curve.classes]
    moments = [cluster_sums(side, slots, cell**power) for side, cell in classes for power in (1, 2)]
    present = (masses[0] + masses[1]).nonzero()[0]
    present = present[np.lexsort([sums[present] for sums in (*masses, *moments)])]
    pools = min(len(present), CLUSTER_POOLS)
    pool_of = np.zeros(slots, np.int64)
    pool_of[present] = np.random.default_rng(seed).permutation(len(present)) % pools
    tables = []
    for side, cell in classes:
        checkpoint()
        places = pool_of[side.clusters] * cells + cell
        tables.append(np.bincount(places, side.masses(), pools * cells).reshape(pools, cells).astype(np.float64))

    def draw(random: np.random.Generator, batch: int) -> Resample:
        times = random.multinomial(pools, np.full(pools, 1 / pools), batch).astype(np.float64)
        return Resample(times @ tables[0], times @ tables[1], lambda: [(times == 0) @ table for table in tables])

    return draw


def resample(curve: Curve, points: Counts, statistic: Callable[[Resample], Array], resamples: int, seed: int) -> Array:
    """A statistic of each resample, one to a row. Rows are drawn within their class; clusters are drawn whole.

    The result depends on the seed and the data, but not on the number of threads.
    """
    if not 2 <= resamples <= MOST_RESAMPLES:
        raise InputError(_("The number of resamples must be from 2 to {most}.").format(most=MOST_RESAMPLES))
    if seed < 0:
        raise InputError(_("The seed must be a whole number, 0 or more."))
    rows = curve.rows_called(points.thresholds)
    draw = _cluster_sampler(curve, rows, seed) if curve.clustered else _row_sampler(curve, rows)
    width = max(len(points), min(sum(side.observed for side in curve.classes), _ROWS_PER_CELL * len(points)))
    batches = slices(resamples, 64 if curve.clustered else max(1, _BATCH_CELLS // width))

    def run(batch: slice) -> Array:
        checkpoint(batch.start / resamples)
        drawn = draw(np.random.default_rng([seed, batch.start]), batch.stop - batch.start)
        checkpoint()
        return statistic(drawn)

    return np.concatenate(each(run, batches, 0 if curve.clustered else resamples * width / 10))


def percentiles(values: Array, level: float, variance_factor: float = 1.0) -> Floats:
    """The two ends of the percentile interval of each column, over the resamples that have a value.

    With a `variance_factor` the values must be shares, and the ends move away from their median.
    """
    usable = values[~np.isnan(values).reshape(len(values), -1).any(axis=1)]
    if not len(usable):
        return np.full((2, *values.shape[1:]), np.nan)
    ends: Floats = np.quantile(usable, [(1 - level) / 2, (1 + level) / 2], axis=0)
    if variance_factor != 1:
        centre = np.median(usable, axis=0)
        ends = np.clip(centre + (ends - centre) * variance_factor**0.5, 0, 1)
    return ends
