"""One score against the truth, on the rows that have both."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from roccore.data.question.conversion import Conversion
from roccore.data.samples.account import ClassCounter, Exclusion, Mask, RowAccount, Rows, exclude_where, narrow
from roccore.data.samples.follow_up import Horizon
from roccore.stats.core.arrays import each, slices, take
from roccore.stats.core.censoring import Censoring
from roccore.tasks import cached

if TYPE_CHECKING:
    from roccore.data.samples.fitted import Fitted


@dataclass(frozen=True, eq=False)
class Sample:
    """The arrays are the table's own when no row is left out. Otherwise each use takes a copy: keep it while needed."""

    score: str
    positive: str
    levels: tuple[str, ...]  # the words of the ranks 0, 1, …
    conversion: Conversion
    counter: ClassCounter
    all_scores: NDArray[Any]  # these three and the counter have an entry for every row of the table
    all_weights: NDArray[Any] | None
    all_clusters: Rows | None
    selection: Mask | Rows | None
    exclusions: tuple[Exclusion, ...]
    values_key: Hashable  # equal for the same scores
    rows_key: Hashable  # equal for the same rows, with the same truth, weights and clusters
    truth_name: str = ""  # the data set's, unless each score has a truth of its own
    model: str | None = None  # of a long table; the other models' rows are neither in use nor left out
    notices: tuple[str, ...] = ()
    design_key: Hashable = None  # for a score with its own weights or truth; only scores with equal keys are compared
    fitted: "Fitted | None" = None  # for a derived score that was fitted on the truth
    horizon: Horizon | None = None  # with follow-up; `weights` then make up for the censored rows
    all_costs: NDArray[Any] | None = None  # of calling each row of the table wrongly

    @property
    def identity(self) -> Hashable:
        """Equal for the same rows and values in the same two classes, whichever is called positive."""
        is_one_sided = len(self.counter.classes) > 2 or self.all_costs is not None
        return self.values_key, self.rows_key, self.positive if is_one_sided else None

    @property
    def swapped(self) -> bool:
        """Two samples of one identity have opposite positive classes exactly when they differ in this."""
        return len(self.counter.classes) == 2 and self.positive == self.counter.classes[0]

    @property
    def rows(self) -> Rows | None:
        """The table's rows that are in use, ascending; `None` for all."""
        if self.selection is None or self.selection.dtype != np.bool_:
            return self.selection  # type: ignore[return-value]
        return np.flatnonzero(self.selection)

    @property
    def rows_read(self) -> Rows:
        """Those in use and those left out, ascending."""
        mask = self.used_mask()
        for exclusion in self.exclusions:
            mask[exclusion.rows] = True
        return np.flatnonzero(mask)

    @property
    def class_codes(self) -> Rows:
        return self._take(self.counter.codes)

    @property
    def positive_code(self) -> int:
        return self.counter.classes.index(self.positive)

    @property
    def is_positive(self) -> Mask:
        codes, code = self.class_codes, self.positive_code
        if code == 1 and len(self.counter.classes) == 2 and codes.itemsize == 1:
            return codes.view(np.bool_)
        return np.equal(codes, code)

    @property
    def scores(self) -> NDArray[Any]:
        return self._take(self.all_scores)

    @property
    def weights(self) -> NDArray[Any] | None:
        if self.censoring:
            return self.censoring.weights
        return None if self.all_weights is None else self._take(self.all_weights)

    @property
    def frequencies(self) -> NDArray[Any] | None:
        return None if self.counter.frequencies is None else self._take(self.counter.frequencies)

    @property
    def clusters(self) -> Rows | None:
        return None if self.all_clusters is None else self._take(self.all_clusters)

    @property
    def costs(self) -> NDArray[Any] | None:
        return None if self.all_costs is None else self._take(self.all_costs)

    @property
    def design(self) -> dict[str, Any]:
        """The keywords that the statistics take besides truth and scores."""
        return {"weights": self.weights, "frequencies": self.frequencies, "clusters": self.clusters}

    @property
    def variance_factor(self) -> float:
        return self.fitted.variance_factor if self.fitted else 1.0

    @property
    def paired_variance_factor(self) -> float:
        return self.fitted.paired_variance_factor if self.fitted else 1.0

    def design_of(self, rows: Rows) -> dict[str, Any]:
        """`design` for any rows of the table, with no allowance for censoring."""
        columns = {"weights": self.all_weights, "frequencies": self.counter.frequencies, "clusters": self.all_clusters}
        return {key: None if column is None else column[rows] for key, column in columns.items()}

    @property
    def followed_rows(self) -> Rows:
        """The rows in use, then those that are left out only for being censored before the horizon."""
        rows = np.arange(len(self.all_scores)) if self.selection is None else self.rows
        return np.concatenate([rows, *(each.rows for each in self.exclusions if each.key == "censored")])

    @cached
    def censoring(self) -> Censoring | None:
        """Estimated on this sample's own rows, so that each group has its own."""
        if self.horizon is None:
            return None
        rows = self.followed_rows
        return Censoring(self.horizon.follow_up.times[rows], self.horizon.states[rows], **self.design_of(rows))

    @cached
    def account(self) -> RowAccount:
        return self.counter.account(self.selection, self.exclusions)

    @property
    def positives(self) -> int:
        return self.account.used_by_class.get(self.positive, 0)

    @property
    def negatives(self) -> int:
        return self.account.used - self.positives

    def _take(self, values: NDArray[Any]) -> NDArray[Any]:
        return values if self.selection is None else take(values, self.selection)

    def used_mask(self) -> Mask:
        if self.selection is not None and self.selection.dtype == np.bool_:
            return self.selection.astype(np.bool_)
        mask = np.zeros(len(self.all_scores), np.bool_)
        mask[slice(None) if self.selection is None else self.selection] = True
        return mask


def shared_rows(a: Sample, b: Sample) -> tuple[Sample, Sample]:
    """Two samples of one data set on the rows that have both scores. One that loses no row comes back as it is."""
    if a.rows_key == b.rows_key:
        return a, b
    in_a, in_b = a.used_mask(), b.used_mask()
    both = in_a & in_b

    def restricted(sample: Sample, own: Mask, other: Sample) -> Sample:
        lacking, kept = own & ~both, sample.exclusions
        if sample.horizon:  # a censored row counts for the weights only if it has both scores
            followed = np.zeros(len(both), np.bool_)
            followed[other.followed_rows] = True
            lacking[sample.followed_rows] = ~followed[sample.followed_rows]
            kept = tuple(
                replace(each, rows=each.rows[followed[each.rows]]) if each.key == "censored" else each for each in kept
            )
        lost = exclude_where(lacking, "no-other-score", other.score)
        if not lost:
            return sample
        return replace(sample, selection=both, exclusions=kept + lost, rows_key=frozenset({a.rows_key, b.rows_key}))

    return restricted(a, in_a, b), restricted(b, in_b, a)


def split(sample: Sample, grouping: Hashable, names: Sequence[str], codes: Rows) -> dict[str, Sample]:
    """A sample for each group that has a row in use."""
    used = _partition(sample.rows, codes, len(names))
    exclusions = [(exclusion, _partition(exclusion.rows, codes, len(names))) for exclusion in sample.exclusions]
    return {
        name: replace(
            sample,
            selection=used[code],
            exclusions=tuple(
                replace(exclusion, rows=parts[code]) for exclusion, parts in exclusions if len(parts[code])
            ),
            rows_key=(sample.rows_key, grouping, name),
        )
        for code, name in enumerate(names)
        if len(used[code])
    }


def _partition(rows: Rows | None, codes: Rows, groups: int) -> list[Rows]:
    """Each group's rows, ascending. Past a few groups, numpy's radix sort of small codes beats a pass for each."""

    def part(block: slice) -> list[Rows]:
        own = codes[block] if rows is None else codes.take(rows[block])

        def in_table(places: Rows) -> Rows:
            if rows is not None:
                return narrow(rows[block].take(places), len(codes))
            found = narrow(places, len(codes))
            found += block.start
            return found

        if groups <= 8:
            return [in_table(np.flatnonzero(own == code)) for code in range(groups)]
        order = own.argsort(kind="stable")
        starts = own.searchsorted(np.arange(groups, dtype=own.dtype), sorter=order).tolist()
        ordered = in_table(order)
        return [ordered[start:stop] for start, stop in pairwise([*starts, len(own)])]

    total = len(codes if rows is None else rows)
    parts = each(part, slices(total, 1 << 17), total)
    return [np.concatenate([np.empty(0, np.int32), *(one[code] for one in parts)]) for code in range(groups)]
