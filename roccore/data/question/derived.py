"""Scores that are no column of the file: computed from several, or fitted on the truth."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from roccore.data.question.cohort import Cohort
from roccore.data.question.scores import Values
from roccore.data.question.truth import Truth
from roccore.data.table.table import Table
from roccore.settings import Source, cache_key

if TYPE_CHECKING:
    from roccore.data.samples.fitted import Fitted


@dataclass(frozen=True, eq=False)
class Score:
    """What is not given is the cohort's. Rows without a value belong in `values.exclusions`, and hold NaN."""

    values: Values
    weights: Values | None = None
    truth: Truth | None = None
    positive: str | None = None
    design_key: Hashable = None  # give scores with equal weights and truth of their own one key, to have them compared
    fitted: "Fitted | None" = None  # gives the rule its formula, and widens intervals and tests
    # What was fitted, applied unchanged to validation rows or another file. Without it, `make` is called for those.
    frozen: Callable[[Cohort], "Score"] | None = None


@dataclass(frozen=True)
class Derived:
    """One derived score. Its sorted curve is reused only while no setting that needs the data changes."""

    columns: Sequence[str]  # those that it reads, by their exact names
    make: Callable[[Cohort], Score]  # fit only on rows outside `cohort.filtered`, which has any validation rows

    def score(self, name: str, cohort: Cohort) -> Score:
        def make() -> Score:
            if cohort.origin:
                return (self.score(name, cohort.origin).frozen or self.make)(cohort)
            key = "derived", name, cohort.key, cache_key(cohort.source, "data", without=("scores",))
            return cohort.shared.get(key, lambda: self.make(cohort))  # so that showing another score fits nothing again

        return cohort.cache.get(("derived", name), make)


Derivation = Callable[[Table, Source], Mapping[str, Derived]]  # the scores asked for, by names no column has; quick
