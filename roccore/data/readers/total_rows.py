"""Whether a row called "Total" or "Mean" sums up the rows above it, or is a case of that name."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from roccore.data.table import arrow, numbers

_MOST_CLASSES = 10


def is_a_case(
    row: Sequence[str], others: Sequence[Sequence[str]], places: Sequence[int], kind: str, whole: bool
) -> bool:
    """Whether the row has a class, and its numbers at `places` are not the summary that its name suggests.

    `kind` is "total", "extreme" or "average". Unless the `others` are the `whole` table, only a total can be ruled out.
    """
    # For each such column, whether the row's cell could be the summary.
    classes: list[bool] = []
    measures: list[bool] = []
    for place in places:
        cell = row[place] if place < len(row) else ""
        values = _numbers([cell, *(other[place] for other in others if place < len(other))])
        own, values = values[0], values[1:][np.isfinite(values[1:])]
        if np.isnan(own) or not len(values):
            continue
        count = len(set(values.tolist()))
        is_class = 1 < count <= min(_MOST_CLASSES, len(values) / 2) and not (values % 1).any()
        if is_class and own not in values and count == 2:
            return False
        if whole:
            fits = bool(np.abs(_summaries(values, kind) - own).min() <= _rounding(cell))
        else:
            fits = kind != "total" or abs(own) > 10 * np.abs(values).max()
        (classes if is_class and own in values else measures).append(fits)
    return bool(classes) and not any(measures) and not all(classes + measures)


def _numbers(cells: Sequence[str]) -> NDArray[Any]:
    return numbers.parse(arrow.from_texts(cell or "NA" for cell in cells), ".").astype(np.float64)


def _summaries(values: NDArray[Any], kind: str) -> NDArray[Any]:
    if kind == "total":
        return np.array([values.sum(), len(values)])
    if kind == "extreme":
        return np.array([values.min(), values.max()])
    return np.array([values.mean(), np.median(values), values.std(), values.std(ddof=len(values) > 1)])


def _rounding(cell: str) -> float:
    """Half a unit of the last digit that is written."""
    decimals = re.search(r"[.,](\d*)\D*$", cell)
    return max(0.5001 * 10.0 ** -(len(decimals[1] if decimals else "") + 2 * ("%" in cell)), 1e-9)
