"""What a column's name and values look like, before it is given any role."""

from dataclasses import dataclass

import numpy as np

from roccore.data.guess import names
from roccore.data.table.categories import categories, distinct
from roccore.data.table.table import Column
from roccore.labels import polarity
from roccore.tasks import cached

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
            name=column.name if named and not names.is_generated(column.name) else "",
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
