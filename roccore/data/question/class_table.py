"""One model's scores for every class, whichever of them are on show."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from roccore.data.question.cohort import Cohort
from roccore.data.samples.account import Rows, separate
from roccore.data.samples.sample import Sample
from roccore.data.table.column_names import listed
from roccore.i18n import _
from roccore.stats.core.arrays import Array


@dataclass(frozen=True, eq=False)
class ClassTable:
    classes: tuple[str, ...]  # those with a column, then those without
    columns: list[Array]  # NaN where a row has no score
    codes: Rows  # for every row of the table; negative where it is left out
    weights: Array | None
    frequencies: Array | None


def class_table(cohort: Cohort, class_of: Mapping[str, str], rows: Sample) -> ClassTable:
    """`class_of` gives each column's class, and `rows` has the rows in use whatever the score."""
    classes = tuple(dict.fromkeys([*class_of.values(), *cohort.truth.classes]))
    place = {name: code for code, name in enumerate(classes)}
    codes = np.array([place[name] for name in cohort.truth.classes], np.int32)[cohort.truth.codes]
    codes[~rows.used_mask()] = -1
    cohort.layout.table.fetch(class_of)
    columns = []
    for values in map(cohort.values, class_of):
        columns.append(values.numbers.astype(float) if values.exclusions else values.numbers)
        for exclusion in values.exclusions:
            columns[-1][exclusion.rows] = np.nan
    return ClassTable(classes, columns, codes, rows.all_weights, rows.counter.frequencies)


def classes_on_show(
    cohort: Cohort, scores: Sequence[str], sets: Sequence[Mapping[str, str]], most: int | None
) -> tuple[tuple[str, ...], list[str]]:
    """The scores whose class has rows in use, or just the first of more than `most`; and the notices about that."""
    truth, class_of = cohort.truth, {name: value for one in sets for name, value in one.items()}
    used = separate(cohort.filtered + truth.exclusions, len(truth.codes))[0]
    counts = np.bincount(truth.codes if used is None else truth.codes[used], minlength=len(truth.classes))
    present = {name for name, count in zip(truth.classes, counts, strict=True) if count}
    drawn = [name for name in scores if name not in class_of or class_of[name] in present]
    own = next((one for one in sets if scores[0] in one), {})
    drawn = drawn or [name for name, value in own.items() if value in present][:1] or [*scores]
    notices = []
    if empty := [value for value in own.values() if value not in present]:
        notices.append(_("These classes have no rows, and so no curve: {classes}.").format(classes=listed(empty)))
    if most and len(drawn) > most:
        text = _("One curve of {count:,} is shown. The table of classes has every AUC.")
        return (drawn[0],), [*notices, text.format(count=len(drawn))]
    return tuple(drawn), notices
