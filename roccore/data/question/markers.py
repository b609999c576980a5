"""The columns that a screening ranks."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from roccore.data.guess.missing_codes import far_codes
from roccore.data.question.cases import named_ids
from roccore.data.question.column_roles import COLUMN_ROLES
from roccore.data.question.question import Question
from roccore.data.question.steps import TRUTHS, columns_read
from roccore.data.table.categories import blocks
from roccore.data.table.column import Column
from roccore.errors import ChoiceNeeded
from roccore.tasks import checkpoint

_BLOCK_CELLS = 1 << 16

Marker = tuple[NDArray[Any], NDArray[Any] | None]  # its numbers, and any rows left out besides those of NaN


def markers(question: Question) -> dict[str, Marker | None]:
    """By name. None for a column that raises a question, such as one with text among its numbers."""
    names = _names(question)
    return dict(zip(names, _values(question, names), strict=True))


def _names(question: Question) -> list[str]:
    """Every column of numbers that is no identifier and has no other role."""
    source, layout = question.source, question.cohort.layout
    if layout.score_columns:
        return list(layout.score_columns)
    taken = {source.label, *layout.needs, *source.group_columns, *named_ids(layout.table, source.id)}
    taken.update((getattr(source, role) for role in COLUMN_ROLES), columns_read(TRUTHS, layout.table, source))
    return [
        name
        for name, profile in question.roles.profiles.items()
        if profile.numeric and name not in taken and (profile.fractional or not profile.is_identifier)
    ]


def _values(question: Question, names: list[str]) -> Iterator[Marker | None]:
    """Each column's numbers as a curve would read them."""
    cohort = question.cohort
    has_rules = bool(cohort.source.text_rules or cohort.source.levels)
    columns = cohort.layout.table.fetch(names)
    for column, ends in zip(columns, _ends(columns), strict=True):
        numbers = column.numbers
        is_plain = column.codes is None and column.in_percent is None and not has_rules
        if numbers is not None and is_plain and not far_codes(numbers, ends):
            yield numbers, None
            continue
        checkpoint()
        try:
            values = cohort.values(column.name)
        except ChoiceNeeded:
            yield None
        else:
            left_out = [exclusion.rows for exclusion in values.exclusions]
            yield values.numbers, np.concatenate(left_out) if left_out else None


def _ends(columns: Sequence[Column]) -> Iterator[tuple[float, float]]:
    """Each column's lowest and highest number. Short columns are taken many at once."""
    blank = np.broadcast_to(np.nan, len(columns[0]) if columns else 0)
    for block in blocks(len(columns), _BLOCK_CELLS // (len(blank) + 1) + 1):
        matrix = np.array([blank if one.numbers is None else one.numbers for one in columns[block]], float)
        yield from zip(np.fmin.reduce(matrix, axis=1).tolist(), np.fmax.reduce(matrix, axis=1).tolist(), strict=True)
