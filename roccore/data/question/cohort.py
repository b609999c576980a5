"""What all the scores of a source share: the truth, the rows in use, and their groups, weights and clusters."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import TypeVar

from roccore.cache import Cache
from roccore.data.question.grouping import Bins, Grouping, group_rows, with_quartiles
from roccore.data.question.layouts import Layout
from roccore.data.question.scores import Values, is_worded, read_amounts, read_scores
from roccore.data.question.steps import DEVELOPMENT, FILTERS, VALIDATION, steps_on
from roccore.data.question.truth import Labels, Truth
from roccore.data.samples.account import Exclusion, Mask, exclude_where, separate
from roccore.data.table.keys import key_codes
from roccore.settings import Source, cache_key, hashable
from roccore.tasks import cached

T = TypeVar("T")

# A sample's identity has the outcome of these fields in place of their values, so that changing one sorts nothing
# again without need. Every other field that needs the data is part of the identity as it stands.
_BY_OUTCOME = (
    "horizons",
    "scores",
    "truths",
    "combinations",
    "recalibrations",
    "categorical",
    "positive",
    "label_rules",
    "levels",
    "text_rules",
    "predicted",
    "group",
    "crossed_with",
    "bins",
    "blank_group",
    "model",
    "id",
)


@dataclass(frozen=True, eq=False)
class Cohort:
    """Every array has an entry for each row of the table."""

    layout: Layout
    source: Source  # with columns by name, and the positive class filled in
    labels: Labels
    truth: Truth
    shared: Cache  # weak, and common to all data sets
    cache: Cache  # this data set's own, which keeps its results alive in `shared`
    origin: "Cohort | None" = None  # of rows that only validate: the rows on which everything was chosen and fitted

    @cached
    def key(self) -> Hashable:
        return (
            self.layout.key,
            self.truth.class_of,
            cache_key(self.source, "data", without=_BY_OUTCOME),
            bool(self.origin),
        )

    @cached
    def filtered(self) -> tuple[Exclusion, ...]:
        """The rows that are left out whatever the truth and the score."""
        steps = [VALIDATION if step is DEVELOPMENT and self.origin else step for step in FILTERS]
        found = [
            exclusion for step in steps_on(steps, self.source) for exclusion in step.run(self.layout.table, self.source)
        ]
        return (*found, *self.layout.exclusions())

    @cached
    def bins(self) -> Bins:
        """`source.bins` with the edges of quartiles worked out. Rows that only validate keep those of their origin."""
        source = self.source
        if not (source.group and source.bins):
            return {}
        if self.origin:
            columns = zip(source.group_columns, self.origin.source.group_columns, strict=False)
            return {own: self.origin.bins[theirs] for own, theirs in columns if theirs in self.origin.bins}
        times = self.frequencies.numbers if self.frequencies else None
        return with_quartiles(self.layout.table, source.bins, self.filtered, times)

    @cached
    def groups_key(self) -> Hashable:
        source = self.source
        return "groups", source.group_columns, hashable(self.bins), source.blank_group, source.date_order

    @cached
    def groups(self) -> Grouping | None:
        source = self.source

        def make() -> Grouping:
            return group_rows(self.layout.table, source.group_columns, self.bins, source.blank_group, source.date_order)

        return self.once(self.groups_key, make) if source.group else None

    @property
    def weights(self) -> Values | None:
        return self._amounts(self.source.weight, "weight")

    @property
    def frequencies(self) -> Values | None:
        return self.layout.frequencies or self._amounts(self.source.frequency, "frequency")

    @property
    def clusters(self) -> Values | None:
        name = self.source.cluster

        def read() -> Values:
            [codes] = key_codes((self.layout.table, name or ""))
            return Values(codes, exclude_where(codes < 0, "no-cluster"))

        return self.once(("cluster", name), read) if name else None

    def values(self, name: str) -> Values:
        """A column as a score, by the user's levels and rules for text."""
        source, table = self.source, self.layout.table
        [column] = table.fetch([name])
        if self.layout.records:
            self.layout.records.check([name])
        levels = source.levels.get(name) or (source.levels.get("", ()) if is_worded(column) else ())
        usable: Mask | None = None
        key: Hashable = tuple(source.text_rules.items())
        if column.codes is not None or source.develop_on:
            usable = separate(self.filtered + self.truth.exclusions, len(column))[0]
            key = (self.key, key)
        return self.once(
            ("score", name, levels, key, source.percent),
            lambda: read_scores(table, name, levels, source.text_rules, usable, source.percent),
        )

    def _amounts(self, name: str | None, role: str) -> Values | None:
        table, percent = self.layout.table, self.source.percent
        return self.once((role, name, percent), lambda: read_amounts(table, name, role, percent)) if name else None

    def once(self, key: Hashable, compute: Callable[[], T]) -> T:
        """A result that later questions of the same table share. `key` must hold all else that `compute` reads."""
        return self.cache.get(key, lambda: self.shared.get((self.layout.key, key), compute))
