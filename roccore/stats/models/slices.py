"""The search for slices of the rows where a score does worse than on all of them.

A slice is one level of a factor, or one level each of two. Each is tested for its AUC, sensitivity and specificity.
All three are one minus a mean of losses between 0 and 1, so one test serves; see "Weak spots" in docs/methods.md.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial, reduce
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from roccore.settings import Direction
from roccore.stats.core.arrays import BLOCK, Array, Floats, dot, each, ratio, running_total, slices
from roccore.stats.core.sorting import locate
from roccore.stats.core.thresholds import Threshold, calls
from roccore.stats.inference.distributions import two_sided_p
from roccore.stats.models.slice_null import ClassRows, Factor, Null, Sizes, tail_deviate
from roccore.tasks import checkpoint

MEASURES = ("auc", "sensitivity", "specificity")
ALARM_RATE = 0.05  # on clean data, at most this share of searches calls any slice significant
FEWEST_ROWS = 5  # of each class that a measure needs
FEWEST_CLUSTERS = 3
MOST_PAIRED = 30  # factors
_MOST_CELLS = 5000  # of a pair of factors
_OWN_EVIDENCE = 3  # standard errors by which a pair must be worse than a half that outranks it, to be listed too

Levels = tuple[tuple[int, int], ...]  # (factor, level), once or twice


@dataclass(frozen=True)
class Slice:
    levels: Levels
    positives: int
    negatives: int
    values: dict[str, float]  # by measure
    weakest: str  # the measure with the strongest evidence
    p: float  # allowing for the whole search

    @property
    def significant(self) -> bool:
        return self.p < ALARM_RATE


class Findings(NamedTuple):
    slices: list[Slice]  # the strongest evidence first
    searched: int
    tests: int
    overall: dict[str, float]


class SliceSearch:
    """Making one does the slow work, which no threshold changes. Rows must have both classes."""

    def __init__(
        self,
        is_positive: Array,
        scores: Array,
        direction: Direction,
        factors: Sequence[Factor],
        *,
        weights: Array | None = None,
        frequencies: Array | None = None,
        clusters: Array | None = None,
    ) -> None:
        self._direction, self._rows = direction, len(scores)
        self._levels = [count + 1 for _codes, count in factors]  # level 0 is for the rows that have none
        pairs = combinations(range(min(len(factors), MOST_PAIRED)), 2)
        self._crossings: list[tuple[int, ...]] = [(index,) for index in range(len(factors))]
        self._crossings += [pair for pair in pairs if math.prod(self._shape(pair)) <= _MOST_CELLS]
        self._starts = running_total(np.array([math.prod(self._shape(one)) for one in self._crossings]))
        design = weights, frequencies, clusters
        self._classes = each(
            lambda members: ClassRows(members, scores, factors, design),
            [is_positive, ~is_positive],
            self._rows,
        )
        positive, negative = self._classes
        blocks = slices(len(positive.scores), BLOCK)
        parts = each(lambda block: locate(positive.scores[block], negative.scores), blocks, self._rows)
        has_ties = not all(np.array_equal(below, up_to) for below, up_to in parts)
        # For each positive, the negatives below it; with ties, also those that are not above it.
        self._places = [np.concatenate(one) for one in [*zip(*parts, strict=True)][: 1 + has_ties]]
        jobs: list[Callable[[], Any]] = [partial(self._measure, index) for index in range(len(self._crossings))]
        *measured, losses = each(lambda job: job(), [*jobs, self._losses], self._rows)
        self._auc = np.concatenate([auc for auc, _sizes in measured])
        self._sizes = [Sizes(*np.hstack([sizes[side] for _auc, sizes in measured])) for side in (0, 1)]
        is_slice = np.concatenate([np.indices(self._shape(one)).all(axis=0).ravel() for one in self._crossings])
        is_slice &= sum(sizes.rows for sizes in self._sizes) < sum(side.whole.rows for side in self._classes)
        enough = [is_slice & (one.rows >= FEWEST_ROWS) & (one.clusters >= FEWEST_CLUSTERS) for one in self._sizes]
        self._tested = np.array([enough[0] & enough[1], *enough])
        self._overall_auc, self._auc_null = self._null_of_auc(losses)
        del self._places  # as long as the data, and no longer needed

    def rows_of(self, levels: Levels) -> Array:
        """Places in the arrays that were given."""
        members = ([side.codes[factor] == level + 1 for factor, level in levels] for side in self._classes)
        return np.concatenate([side.rows[one[0] & one[-1]] for side, one in zip(self._classes, members, strict=True)])

    def at(self, threshold: Threshold, most: int) -> Findings:
        """Up to `most` slices that do worse than the whole."""
        values, overall, nulls = [self._auc], [self._overall_auc], [self._auc_null]
        for side, sizes, wrong_call in zip(self._classes, self._sizes, (False, True), strict=True):
            is_wrong = calls(side.scores, threshold, self._direction) == wrong_call
            first = int(is_wrong.argmax())
            run = slice(first, first + np.count_nonzero(is_wrong))  # the scores are in order
            mass, errors = None if side.mass is None else side.mass[run], []
            for index, count in enumerate(np.diff(self._starts)):
                checkpoint()
                errors.append(np.bincount(self._cells(side, index, run), mass, count))
            rate = side.mean(is_wrong)
            values.append(np.clip(1 - ratio(np.concatenate(errors), sizes.mass), 0, 1))
            overall.append(float(1 - rate))
            nulls.append(side.null(is_wrong, sizes)[0])
        found = np.array(values)
        deficits = np.array(overall)[:, None] - found
        evidence = np.array([tail_deviate(deficit, null) for deficit, null in zip(deficits, nulls, strict=True)])
        evidence[~self._tested] = 0
        tests = int(self._tested.sum())
        listed: list[Slice] = []
        for place, measure in self._ranked(evidence, deficits, nulls):
            if len(listed) == most:
                break
            p = two_sided_p(evidence[measure, place], self._degrees(measure)) / 2
            positives, negatives = (round(sizes.rows[place]) for sizes in self._sizes)
            own = dict(zip(MEASURES, found[:, place].tolist(), strict=True))
            listed.append(Slice(self._named(place), positives, negatives, own, MEASURES[measure], min(1.0, p * tests)))
        listed.sort(key=lambda one: not one.significant)
        return Findings(listed, int(self._tested.any(axis=0).sum()), tests, dict(zip(MEASURES, overall, strict=True)))

    def _shape(self, crossing: tuple[int, ...]) -> list[int]:
        return [self._levels[factor] for factor in crossing]

    def _cells(self, side: ClassRows, index: int, rows: slice = slice(None)) -> Array:
        first, *other = self._crossings[index]
        if not other:
            return side.codes[first][rows]
        cells = side.codes[first][rows].astype(np.min_scalar_type(self._levels[first] * self._levels[other[0]]))
        cells *= self._levels[other[0]]
        cells += side.codes[other[0]][rows]
        return cells

    def _measure(self, index: int) -> tuple[Floats, list[Sizes]]:
        """Every cell of one crossing."""
        checkpoint(index / len(self._crossings))
        positive, negative = self._classes
        count = math.prod(self._shape(self._crossings[index]))
        cells = [self._cells(side, index) for side in self._classes]
        sizes = [side.sizes(own, count) for side, own in zip(self._classes, cells, strict=True)]
        ours, theirs = (
            one.rows.astype(np.int64) if side.frequencies is None else np.bincount(own, minlength=count)
            for side, own, one in zip(self._classes, cells, sizes, strict=True)
        )
        reached = [_negatives_before(cells, count, places) for places in self._places]
        starts, ends = running_total(theirs)[:-1], running_total(ours)
        if negative.mass is None or positive.mass is None:
            doubled = np.diff(running_total(reached[0] + reached[-1])[ends]) - 2 * starts * ours
        else:
            through = running_total(negative.mass[cells[1].argsort(kind="stable")])
            owners = np.repeat(np.arange(count), ours)
            beaten = through[reached[0]] + through[reached[-1]] - 2 * through[starts][owners]
            doubled = np.bincount(owners, beaten * positive.mass[cells[0].argsort(kind="stable")], count)
        auc = np.clip(ratio(doubled, 2 * sizes[0].mass * sizes[1].mass), 0, 1)
        return auc if self._direction == "higher" else 1 - auc, sizes

    def _losses(self) -> list[Floats]:
        """A row's loss is the share of the other class that it is ranked wrongly against."""
        positive, negative = self._classes
        count = len(negative.scores)
        through = None if negative.mass is None else running_total(negative.mass)
        beaten = reduce(np.add, (places if through is None else through[places] for places in self._places))
        passed = reduce(np.add, (np.bincount(places, positive.mass, count + 1) for places in self._places))
        passed.cumsum(out=passed)
        losses = [
            1 - beaten / (len(self._places) * negative.whole.mass[0]),
            passed[:-1] / (len(self._places) * positive.whole.mass[0]),
        ]
        return losses if self._direction == "higher" else [1 - one for one in losses]

    def _null_of_auc(self, losses: list[Floats]) -> tuple[float, Null]:
        positive, negative = self._classes
        loss = positive.mean(losses[0])
        (first, first_row), (second, second_row) = map(ClassRows.null, self._classes, losses, self._sizes)
        of_pairs = (
            max(0.0, loss * (1 - loss) - first_row - second_row) * self._sizes[0].squares * self._sizes[1].squares
        )
        variance = first.variance + second.variance + of_pairs
        if positive.clusters is not None and negative.clusters is not None:
            slots = int(max(positive.clusters.max(), negative.clusters.max())) + 1
            a, b = (side.cluster_sums(own - loss, slots) for side, own in zip(self._classes, losses, strict=True))
            if (together := dot(a, b)) > 0:  # a cluster that is hard for one class is hard for the other
                variance += 2 * together * np.sqrt(np.abs(first.variance * second.variance) / (dot(a, a) * dot(b, b)))
        return float(1 - loss), Null(variance, np.fmax(first.jump, second.jump))

    def _degrees(self, measure: int) -> float:
        """With clusters, the variance is known only as well as their number allows."""
        sides = self._classes[measure - 1 : measure] if measure else self._classes
        if sides[0].clusters is None:
            return math.inf
        return max(1.0, min(1 / float(side.whole.cluster_squares[0]) for side in sides) - 1)

    def _named(self, place: int) -> Levels:
        index = int(self._starts.searchsorted(place, "right")) - 1
        cell, crossing = place - int(self._starts[index]), self._crossings[index]
        levels = divmod(cell, self._levels[crossing[-1]])[-len(crossing) :]
        return tuple((factor, level - 1) for factor, level in zip(crossing, levels, strict=True))

    def _ranked(self, evidence: Floats, deficits: Floats, nulls: Sequence[Null]) -> Iterator[tuple[int, int]]:
        """Each slice with its weakest measure. A pair that only repeats one of its halves is passed over."""
        strongest = evidence.max(axis=0)
        for place in np.argsort(-strongest, kind="stable")[: np.count_nonzero(strongest)].tolist():
            measure, levels = int(evidence[:, place].argmax()), self._named(place)
            halves = [self._starts[factor] + level + 1 for factor, level in levels] if len(levels) > 1 else []
            margin = _OWN_EVIDENCE * math.sqrt(nulls[measure].variance[place])
            if not any(
                evidence[measure, half] >= strongest[place] * (1 - 1e-9)
                and deficits[measure, place] - deficits[measure, half] < margin
                for half in halves
            ):
                yield place, measure


def _negatives_before(cells: Sequence[Array], count: int, places: Array) -> Array:
    """With all rows in order of cell and then of score, the negatives that come before each positive.

    Cell, place and class go into one number, since numpy sorts those far faster than it finds their order.
    """
    positives, width = len(places), 2 * (len(cells[1]) + 1)
    keys: Array = np.concatenate(cells, dtype=np.uint32 if count * width < 2**32 else np.uint64)
    keys *= width
    keys[:positives] += 2 * places.astype(keys.dtype)
    keys[positives:] += np.arange(1, width - 1, 2, dtype=keys.dtype)
    keys.sort()
    before: Array = ((keys.astype(np.uint8) & 1) == 0).nonzero()[0]
    before -= np.arange(positives)
    return before
