"""What a column's name and values look like, before it is given any role."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import compress

import numpy as np

from roccore.data.guess import names
from roccore.data.table.categories import blocks, categories, distinct
from roccore.data.table.table import Column
from roccore.labels import polarity
from roccore.tasks import cached, checkpoint

FEW = 100  # more values than this in the first rows are not classes or groups


@dataclass(frozen=True)
class Profile:
    name: str  # empty where the file gives none
    values: tuple[str, ...] | None  # `None` for more than a few, and for fractions
    filled: int
    numeric: bool
    whole: bool
    low: float
    high: float
    counts_rows: bool
    rising: bool
    ordered: bool
    monotone: bool = False  # the numbers only rise or only fall down the rows, ties allowed
    in_ranking: bool = False  # a place in a list of classes that is sorted by score
    is_modelled: bool = False  # another column is named as its probability or prediction

    @classmethod
    def of(cls, column: Column, named: bool) -> "Profile":
        filled = len(column) - int(np.count_nonzero(column.missing()))
        numbers = np.empty(0) if column.numbers is None else column.numbers[:: len(column) // 10_000 + 1].astype(float)
        numbers = numbers[~np.isnan(numbers)]
        finite = numbers[np.isfinite(numbers)]
        whole = bool(np.all(finite == np.floor(finite)))
        steps = np.diff(finite.clip(-1e300, 1e300))
        numeric = len(numbers) > 0 and (not column.words or len(distinct(numbers)) * 2 >= len(column.words))
        found = None if numeric and not whole else categories(column, FEW)
        return cls(
            name=_own_name(column, named),
            values=None if found is None else found.values,
            filled=filled,
            numeric=numeric,
            whole=whole,
            low=float(finite.min(initial=np.inf)),
            high=float(finite.max(initial=-np.inf)),
            counts_rows=whole
            and len(finite) > 2
            and (finite[0] in (0, 1) or len(finite) >= 20)
            and bool(np.all(steps == 1)),
            rising=whole and len(finite) > 2 and bool(np.all(steps > 0)),
            ordered=bool(column.ordered),
            monotone=len(finite) > 3 and bool(steps.any() and (np.all(steps >= 0) or np.all(steps <= 0))),
        )

    @classmethod
    def of_each(cls, columns: Collection[Column], named: bool) -> dict[str, "Profile"]:
        """As `of` gives them. Short columns that hold only finite fractions are measured a block at a time."""
        found: dict[str, Profile] = {}
        rows = len(next(iter(columns), ()))
        plain = (
            [one for one in columns if one.numbers is not None and one.codes is None and len(one.numbers) == rows]
            if len(columns) > FEW and 3 < rows < 10_000
            else []
        )
        for block in blocks(len(plain), 256):
            matrix = np.array([one.numbers for one in plain[block]], float)
            low, high = matrix.min(axis=1), matrix.max(axis=1)
            fits = np.isfinite(low) & np.isfinite(high) & (np.floor(matrix) != matrix).any(axis=1)
            monotone = (matrix[:, 1:] > matrix[:, :-1]).any(axis=1) != (matrix[:, 1:] < matrix[:, :-1]).any(axis=1)
            figures = zip(plain[block], low.tolist(), high.tolist(), monotone.tolist(), strict=True)
            for one, least, most, is_monotone in compress(figures, fits.tolist()):
                name = _own_name(one, named)
                found[one.name] = cls(name, None, rows, True, False, least, most, False, False, False, is_monotone)
        for one in columns:
            if one.name not in found:
                checkpoint()
                found[one.name] = cls.of(one, named)
        return {one.name: found[one.name] for one in columns}

    @property
    def count(self) -> int:
        return FEW + 1 if self.values is None else len(self.values)

    @property
    def fractional(self) -> bool:
        return self.numeric and not self.whole

    @cached
    def named_score(self) -> bool:
        return self.name in names.SCORE or self.name in names.MEASURE

    @cached
    def two_sided(self) -> bool:
        """Two values at most, or a known pair with a few others such as "unsure"."""
        return self.count <= 2 or (self.count <= 5 and sum(polarity(one) is not None for one in self.values or ()) >= 2)

    @cached
    def is_identifier(self) -> bool:
        named_score = self.named_score
        if self.name in names.IDENTIFIER or self.name in names.FOLD:
            # A "risk index", a "Charlson index" and a "fold change" are measurements.
            *subject, last = names.words(self.name)
            is_scale_index = last == "index" and bool(subject) and " ".join(subject) not in names.BOOKKEEPING
            return not (self.fractional or (named_score and last != "id") or (is_scale_index and not self.rising))
        return self.counts_rows and not named_score and (not self.name or self.filled >= 20)

    @cached
    def is_prediction(self) -> bool:
        return self.name in names.PREDICTED and self.name not in names.TRUE and not self.fractional


def _own_name(column: Column, named: bool) -> str:
    return column.name if named and not names.is_generated(column.name) else ""
