"""An exact ROC curve, held as two sorted classes."""

import math
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from roccore.stats.core import curve_search
from roccore.stats.core.arrays import BLOCK, Array, each, slices
from roccore.stats.core.class_pair import ClassPair
from roccore.stats.core.counts import CostedPoint, Counts, Point
from roccore.stats.core.thresholds import EXACT_INTEGERS, Threshold, as_number, comparable
from roccore.tasks import THREADS, cached, checkpoint

__all__ = ["Counts", "Curve", "Point", "Threshold"]

T = TypeVar("T")


class Curve(ClassPair):
    """A row is called positive when `score >= threshold`, or `score <= threshold` with direction "lower".

    The curve's thresholds are its distinct scores, strictest first, after an end state that calls nothing.
    A class may be empty: the counts still work, and what needs both classes is NaN.
    """

    @cached
    def eer(self) -> float:
        """The rate at which FPR equals FNR on the straight line between the two nearest points."""
        if not self.has_both_classes:
            return math.nan
        before, after = self.equal_error_points
        short, past = before.fnr - before.fpr, after.fpr - after.fnr
        return after.fpr - (after.fpr - before.fpr) * past / (short + past)

    @cached
    def equal_error_points(self) -> tuple[Point, Point]:
        """The last point with FPR < FNR and the first with FPR >= FNR."""
        score = curve_search.first_score(
            self, lambda tp, fp: fp * self.positives >= (self.positives - tp) * self.negatives
        )
        return self.step(score, -1), self.at(score)

    # Counting

    def rows_called(self, thresholds: ArrayLike) -> tuple[Any, Any]:
        """How many stored rows of each class the thresholds call positive."""
        keys, reaches = comparable(thresholds, self.dtype, self.direction)
        positives, negatives = curve_search.rows_at(self, keys)
        return positives * reaches, negatives * reaches

    def _tally(self, thresholds: Array, positives: Any, negatives: Any) -> Counts:
        tp = self.positive.mass_called(positives, self.direction)
        fp = self.negative.mass_called(negatives, self.direction)
        return Counts(thresholds, tp, fp, self.positives, self.negatives, self.row_costs)

    def counts(self, thresholds: ArrayLike) -> Counts:
        """The confusion matrix at each of many thresholds.

        Parameters
        ----------
        thresholds : array_like
            Any numbers, in any order. NaN calls nothing positive.

        Returns
        -------
        Counts

        Examples
        --------
        >>> roccore.roc([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8]).counts([0.2, 0.5]).tp
        array([2, 1])
        """
        return self._tally(np.asarray(thresholds), *self.rows_called(thresholds))

    def at(self, threshold: Threshold | np.generic) -> Point:
        """The confusion matrix, and with it every measure, at one threshold.

        Parameters
        ----------
        threshold : float
            Any number. A score equal to it is called positive.

        Returns
        -------
        Point

        Examples
        --------
        >>> roccore.roc([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8]).at(0.35)
        Point(threshold=0.35, tp=2, fp=1, tn=1, fn=0)
        """
        number = as_number(threshold, self.dtype)
        cells = self.counts(number)
        found = number, cells.tp.item(), cells.fp.item(), cells.tn.item(), cells.fn.item()
        return CostedPoint(*found, self.row_costs) if self.row_costs else Point(*found)

    def histogram(self, edges: ArrayLike) -> tuple[Array, Array]:
        """The positives and the negatives in each bin. As in numpy, only the last bin includes its upper edge."""
        edges = np.asarray(edges)
        upward = Curve(self.positive, self.negative, "higher")
        upward.row_costs = None  # they would be summed again
        downward = upward.flipped()
        downward.row_costs = None
        below, through = upward.counts(edges[:-1]), downward.counts(edges[-1:])
        return np.diff(np.append(below.fn, through.tp)), np.diff(np.append(below.tn, through.fp))

    # Moving along the curve

    @cached
    def strictest(self) -> Point:
        """The end state. Its threshold is infinite, or NaN when that infinity is a score."""
        end = math.inf if self.direction == "higher" else -math.inf
        return self.at(math.nan if end in self._extremes else end)

    @cached
    def most_lenient(self) -> Point:
        return self._last_called((len(self.positive), len(self.negative)))

    def _last_called(self, rows: tuple[int, int]) -> Point:
        score = curve_search.neighbour(self, rows, called=True)
        return self.strictest if score is None else self.at(score)

    def step(self, threshold: Threshold, n: int) -> Point:
        """The point `n` thresholds more lenient, or stricter if `n` is negative. 0 gives the equal observed one."""
        rows = self.rows_called(threshold)
        for _step in range(abs(n)):
            score = curve_search.neighbour(self, rows, called=n < 0)
            if score is None:
                break
            rows = curve_search.rows_at(self, score, strictly=n < 0)
        return self._last_called(rows)

    def jump(self, threshold: Threshold, share: float) -> Point:
        """Call this share of all rows more, or fewer if it is negative; at least one step."""
        here = self.at(threshold)
        target = here.tp + here.fp + share * (self.positives + self.negatives)
        if target <= 0:
            return self.strictest
        score = curve_search.first_score(self, lambda tp, fp: tp + fp >= target)
        there = self.most_lenient if score is None else self.at(score)
        if (there.tp, there.fp) == (here.tp, here.fp):
            return self.step(threshold, -1 if share < 0 else 1)
        return there

    def same_counts(self, threshold: Threshold) -> tuple[Threshold | None, Threshold | None]:
        """The observed scores on either side of a threshold. Every threshold between them gives the same counts.

        Parameters
        ----------
        threshold : float

        Returns
        -------
        low, high : float or None
            `None` beyond the last score. Of the two, only the one that is called positive gives these counts.

        Examples
        --------
        >>> roccore.roc([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8]).same_counts(0.5)
        (0.4, 0.8)
        """
        rows = self.rows_called(threshold)
        higher = self.direction == "higher"
        low, high = (curve_search.neighbour(self, rows, called=called) for called in (not higher, higher))
        return tuple(None if end is None else as_number(end, self.dtype) for end in (low, high))  # type: ignore[return-value]

    # Many points

    @cached
    def _threshold_type(self) -> np.dtype[Any]:
        if self.dtype.kind == "f":
            return self.dtype
        return np.dtype(object if max(map(abs, self._extremes)) > EXACT_INTEGERS else np.float64)

    def _listed(self, scores: Array, positives: Array, negatives: Array, end_state: bool) -> Counts:
        thresholds = scores.astype(self._threshold_type, copy=False) + 0  # -0.0 becomes 0.0
        if end_state:
            thresholds = np.concatenate((np.array([self.strictest.threshold], thresholds.dtype), thresholds))
            positives, negatives = np.append(0, positives), np.append(0, negatives)
        return self._tally(thresholds, positives, negatives)

    def at_scores(self, scores: Array, *, end_state: bool = True) -> Counts:
        """The points at observed scores, which have the curve's type, after the end state."""
        return self._listed(scores, *curve_search.rows_at(self, scores), end_state)

    @cached
    def few_points(self) -> Counts | None:
        """Every point, if there are only a few thousand."""
        scores = curve_search.few_distinct([self.positive.values, self.negative.values], curve_search.EVERY_POINT)
        return None if scores is None else self.at_scores(curve_search.strictest_first(self, scores))

    def outline(self, fpr: ArrayLike, tpr: ArrayLike) -> Counts:
        """Enough real points to draw the curve: all of them, if there are only a few thousand.

        Parameters
        ----------
        fpr, tpr : array_like
            The rates to resolve, such as one for each pixel.

        Returns
        -------
        Counts
            Both ends, and the points just before and after the curve crosses each rate, strictest first.

        Examples
        --------
        >>> roccore.roc([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8]).outline([0.5], [0.5]).fpr
        array([0. , 0. , 0.5, 0.5, 1. ])
        """
        if self.few_points is not None:
            return self.few_points
        return self.at_scores(curve_search.outline_scores(self, np.asarray(fpr), np.asarray(tpr)))

    def between(self, a: Threshold, b: Threshold, limit: int) -> Counts:
        """The points from one threshold's to another's, strictest first: all, or `limit` of them evenly chosen."""
        strict, lenient = sorted((self.rows_called(a), self.rows_called(b)))
        first = curve_search.neighbour(self, strict, called=True)
        if first is not None:
            strict = curve_search.rows_at(self, first, strictly=True)
        scores = curve_search.scores_between(self, strict, lenient, limit - (first is None))
        return self.at_scores(scores, end_state=first is None)

    def _block(self, bounds: tuple[Any, Any]) -> Counts:
        return self._listed(*curve_search.block_rows(self, *bounds), end_state=bounds[0] is None)

    def blocks(self) -> Iterator[Counts]:
        """The same as `points` in pieces of bounded size, for a curve too long to hold twice.

        Yields
        ------
        Counts

        Examples
        --------
        >>> sum(len(block) for block in roccore.roc([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8]).blocks())
        5
        """
        bounds = curve_search.block_bounds(self)
        for index, block in enumerate(bounds):
            checkpoint(index / len(bounds))
            yield self._block(block)

    def map_blocks(self, function: Callable[[Counts], T]) -> Iterator[list[T]]:
        """A result for each of the `blocks`, in batches that are worked out on several threads."""
        bounds, rows = curve_search.block_bounds(self), len(self.positive) + len(self.negative)
        for batch in slices(len(bounds), 8 * THREADS):
            yield each(lambda ends: function(self._block(ends)), bounds[batch], rows)

    def points(self) -> Counts:
        """The whole curve, strictest first, as scikit-learn's ``roc_curve(drop_intermediate=False)``.

        Returns
        -------
        Counts

        Examples
        --------
        >>> roccore.roc([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8]).points().tpr
        array([0. , 0.5, 0.5, 1. , 1. ])
        """
        most = min(len(self.positive) + len(self.negative), len(curve_search.block_bounds(self)) * (2 * BLOCK + 1)) + 1
        return Counts.joined(self.map_blocks(lambda block: block), most)
