"""Where every row went: used, or left out for exactly one reason."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from roccore.i18n import N_, _
from roccore.stats.core.arrays import BLOCK, slices, take

Mask = NDArray[np.bool_]
Rows = NDArray[np.integer[Any]]

REASONS = {
    "user": N_("Left out by you"),
    "filter": N_("Outside the filter {name}"),
    "no-value": N_("No value for {name}"),
    "unmatched": N_("No row with this key in {name}"),
    "no-label": N_("No true class"),
    "label-rule": N_("True class is “{name}”"),
    "no-score": N_("No score"),
    "text-rule": N_("Text in place of a score"),
    "no-prediction": N_("No predicted class"),
    "no-weight": N_("No weight"),
    "zero-weight": N_("Weight is zero"),
    "no-frequency": N_("No frequency"),
    "zero-frequency": N_("Frequency is zero"),
    "no-group": N_("No group"),
    "validation": N_("Kept for validation"),
    "development": N_("Used for development"),
    "no-fold": N_("No fold"),
    "no-cluster": N_("No cluster"),
    "no-cost": N_("No cost"),
    "new-category": N_("A category of {name} that the model has not seen"),
    "no-time": N_("No follow-up time"),
    "censored": N_("Censored by {name}"),
    "no-other-score": N_("No value for {name}"),
}


@dataclass(frozen=True, eq=False)
class Exclusion:
    """The rows that one cause makes unusable. A row may be in several."""

    key: str
    rows: Rows
    name: str = ""


def exclude_where(mask: Mask, key: str, name: str = "") -> tuple[Exclusion, ...]:
    if not mask.any():
        return ()
    blocks = slices(len(mask), 4 * BLOCK)
    parts = [narrow(mask[block].nonzero()[0], len(mask)) + block.start for block in blocks]
    return (Exclusion(key, np.concatenate(parts), name),)


def narrow(rows: Rows, total: int) -> Rows:
    """Row numbers in half the memory, where they fit."""
    return rows.astype(np.int32, copy=False) if total < 2**31 else rows


@dataclass(frozen=True, eq=False)
class Reason:
    key: str
    count: int
    by_class: Mapping[str, int]  # rows without a class are in `count` only
    rows: Rows  # ascending rows of the data set's table
    name: str = ""

    @property
    def text(self) -> str:
        return _(REASONS[self.key]).format(name=self.name)


@dataclass(frozen=True, eq=False)
class RowAccount:
    """With frequencies or counts, a line counts as the number of rows it stands for."""

    used: int
    reasons: tuple[Reason, ...] = ()
    used_by_class: Mapping[str, int] = field(default_factory=dict)

    @property
    def left_out(self) -> int:
        return sum(reason.count for reason in self.reasons)

    @property
    def kept_for_validation(self) -> int:
        return sum(reason.count for reason in self.reasons if reason.key == "validation")

    @property
    def lost(self) -> int:
        """Left out, and not because a filter or the development rows set them aside."""
        return sum(reason.count for reason in self.reasons if reason.key not in ("filter", "validation"))

    @property
    def read(self) -> int:
        return self.used + self.left_out


@dataclass(frozen=True, eq=False)
class ClassCounter:
    """Counts rows of a table by class."""

    classes: tuple[str, ...]
    codes: Rows
    frequencies: NDArray[Any] | None

    def by_class(self, selection: Mask | Rows | None) -> tuple[int, dict[str, int]]:
        """How many rows are selected, in all and in each class that has any."""

        def selected(column: NDArray[Any]) -> NDArray[Any]:
            return column if selection is None else take(column, selection)

        if self.frequencies is None and len(self.classes) <= 8:
            if selection is not None and selection.dtype == np.bool_:  # counted in place, which beats a copy
                total = int(np.count_nonzero(selection))
                counts = [np.count_nonzero((self.codes == code) & selection) for code in range(len(self.classes))]
            else:
                codes = selected(self.codes)
                total, counts = len(codes), [np.count_nonzero(codes == code) for code in range(len(self.classes))]
        else:
            times = None if self.frequencies is None else selected(self.frequencies)
            sums = np.bincount(selected(self.codes) + 1, times, len(self.classes) + 1)
            total, counts = int(sums.sum()), list(sums[1:])
        return total, {name: int(count) for name, count in zip(self.classes, counts, strict=True) if count}

    def account(self, used: Mask | Rows | None, exclusions: Iterable[Exclusion]) -> RowAccount:
        """`exclusions` must not overlap."""
        reasons = [
            Reason(exclusion.key, *self.by_class(exclusion.rows), exclusion.rows, exclusion.name)
            for exclusion in exclusions
        ]
        total, by_class = self.by_class(used)
        return RowAccount(total, tuple(reason for reason in reasons if reason.count), by_class)


def separate(exclusions: Sequence[Exclusion], total: int) -> tuple[Mask | None, tuple[Exclusion, ...]]:
    """The rows to use (`None` for all), and the exclusions with each row kept only in the first that has it."""
    if not exclusions:
        return None, ()
    keep = np.ones(total, np.bool_)
    separated: list[Exclusion] = []
    for exclusion in exclusions:
        rows = take(exclusion.rows, take(keep, exclusion.rows)) if separated else exclusion.rows
        for block in slices(len(rows), BLOCK):
            keep[rows[block].astype(np.intp)] = False  # twice as fast as with narrow numbers
        if len(rows):
            separated.append(Exclusion(exclusion.key, rows, exclusion.name))
    return keep, tuple(separated)
