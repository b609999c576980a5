"""The kinds of truth and row filter. A new one is a field of `Source`, a function and a row below."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import numpy as np

from roccore.data.question.conditions import READING, condition_columns, rows_where, truth_if
from roccore.data.question.development import not_for_development, not_for_validation
from roccore.data.question.folds import rows_without_fold
from roccore.data.question.truth import Labels, read_labels
from roccore.data.samples.account import Exclusion
from roccore.data.table.table import Table
from roccore.errors import ChoiceNeeded
from roccore.i18n import _
from roccore.settings import Source, hashable

T = TypeVar("T")


@dataclass(frozen=True)
class Step(Generic[T]):
    """Both functions get the table and the values of `fields`, and nothing else, so its cache key can miss nothing."""

    fields: tuple[str, ...]  # of `Source`; the step is on when the first is set
    make: Callable[..., T]
    columns: Callable[..., Iterable[str]] = lambda *_arguments: ()  # to read in the first pass, by their exact names

    def arguments(self, source: Source) -> tuple[Any, ...]:
        return tuple(getattr(source, name) for name in self.fields)

    def key(self, source: Source) -> Hashable:
        return self.make, hashable(self.arguments(source))

    def run(self, table: Table, source: Source) -> T:
        return self.make(table, *self.arguments(source))


def steps_on(steps: Iterable[Step[T]], source: Source) -> list[Step[T]]:
    return [step for step in steps if getattr(source, step.fields[0])]


def columns_read(steps: Iterable[Step[Any]], table: Table, source: Source) -> list[str]:
    return [name for step in steps_on(steps, source) for name in step.columns(table, *step.arguments(source))]


def _label_column(table: Table, name: str) -> Labels:
    return read_labels(table.fetch([name])[0])


def _rows_left_out(table: Table, left_out: tuple[int, ...]) -> tuple[Exclusion, ...]:
    rows = np.array(sorted(set(left_out)), np.int64)
    if not 0 <= rows[0] <= rows[-1] < table.rows:
        message = _("A row that was left out is no longer in {file}. Put the rows back and try again.")
        raise ChoiceNeeded(message.format(file=table.name), field="left_out")
    return (Exclusion("user", rows),)


DEVELOPMENT = Step(("develop_on", *READING), not_for_development, condition_columns)
VALIDATION = Step(("develop_on", *READING), not_for_validation)  # takes its place for the validation rows

# The first that is on gives the truth, unless the layout has its own. With none, a label column is guessed.
TRUTHS: list[Step[Labels]] = [
    Step(("positive_if", *READING), truth_if, condition_columns),
    Step(("label",), _label_column),
]
# All that are on apply, and a row is counted under the first reason. A new reason needs its words in `account.REASONS`.
FILTERS: list[Step[tuple[Exclusion, ...]]] = [
    Step(("where", *READING), rows_where, condition_columns),
    Step(("left_out",), _rows_left_out),
    DEVELOPMENT,
    Step(("fold",), rows_without_fold),
]
