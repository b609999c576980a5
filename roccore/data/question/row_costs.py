"""The cost of calling each row wrongly, where a column gives it."""

import numpy as np

from roccore.data.question.cohort import Cohort
from roccore.data.question.scores import Values
from roccore.data.question.truth import Truth
from roccore.data.samples.account import exclude_where, separate
from roccore.data.table.column_names import find_column, line_of, listed
from roccore.errors import InputError
from roccore.i18n import _
from roccore.stats.core.arrays import Array


def row_costs(cohort: Cohort, truth: Truth, positive: str) -> Values | None:
    """`None` without a column of costs, and with follow-up, where only a horizon says which class a row is in."""
    source = cohort.source
    if source.time or not (source.cost_fp or source.cost_fn):
        return None
    is_positive = truth.codes == truth.classes.index(positive)
    return costs_by_class(cohort, truth, is_positive, ~is_positive)


def costs_by_class(cohort: Cohort, truth: Truth, is_positive: Array, is_negative: Array) -> Values:
    """A row needs only the cost of its own class's error. That is 1 where the class has a number, not a column."""
    source, table = cohort.source, cohort.layout.table
    costs, missing = np.ones(len(truth.codes)), np.zeros(len(truth.codes), np.bool_)
    usable = separate([*cohort.filtered, *truth.exclusions], len(costs))[0]
    for field, wanted, own in (("cost_fp", source.cost_fp, is_negative), ("cost_fn", source.cost_fn, is_positive)):
        if not wanted:
            continue
        [column] = table.fetch([find_column(table, wanted, field)])
        if cohort.layout.records:
            cohort.layout.records.check([column.name])
        rows = own if usable is None else own & usable
        numbers = np.full(len(costs), np.nan) if column.numbers is None else column.numbers
        blank, good = column.missing(), np.isfinite(numbers) & (numbers >= 0)
        if (bad := rows & ~(good | blank)).any():
            row = int(bad.argmax())
            message = _("“{column}” has “{text}” on line {line}. A cost must be a number, zero or more.")
            raise InputError(
                message.format(column=column.name, text=listed([column.text(row)]), line=line_of(table, row))
            )
        np.copyto(costs, numbers, where=rows & good)
        missing |= rows & blank
    return Values(costs, exclude_where(missing, "no-cost"))
