"""What a column holds, for choosing a condition on it: its values with their counts, or a histogram."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from roccore.data.table.categories import blocks, categories, word_counts
from roccore.data.table.column import Column
from roccore.data.table.dates import date_text, read_dates
from roccore.settings import DateOrder

_MOST_NUMBERS, _MOST_WORDS = 20, 1000  # that are listed
_MOST_BINS = 100
_SAMPLE = 100_000
_DATE_STEPS = (("m", 1), ("h", 1), ("D", 1), ("D", 7), ("M", 1), ("M", 3), ("Y", 1), ("Y", 10), ("Y", 200))


@dataclass(frozen=True)
class ColumnSummary:
    values: Mapping[str, int] = field(default_factory=dict)  # empty where there are too many
    edges: tuple[str, ...] = ()  # round values, as a condition takes them
    counts: tuple[int, ...] = ()  # between the edges; the outer bins have the outliers too


def summarize(column: Column, date_order: DateOrder | None) -> ColumnSummary:
    if dates := read_dates(column, date_order):
        rows = word_counts(dates.codes, len(dates.of_words))
        known = ~np.isnat(dates.of_words)
        return _date_histogram(dates.of_words[known], rows[known])
    found = categories(column, _MOST_WORDS if column.numbers is None or column.value_labels else _MOST_NUMBERS)
    values = dict(zip(found.values, word_counts(found.codes, len(found.values)).tolist(), strict=True)) if found else {}
    if column.numbers is None or not len(edges := _round_edges(column.numbers)):
        return ColumnSummary(values)
    counts = np.zeros(len(edges) - 1, np.int64)
    for block in blocks(len(column)):
        counts += np.histogram(column.numbers[block].astype(float).clip(edges[0], edges[-1]), edges)[0]
    return ColumnSummary(values, tuple(f"{edge:.15g}" for edge in edges), tuple(counts.tolist()))


def _round_edges(numbers: NDArray[Any]) -> NDArray[np.float64]:
    sample = numbers[:: len(numbers) // _SAMPLE + 1].astype(float)
    sample = sample[np.abs(sample) < 1e300]
    if not len(sample):
        return np.empty(0)
    low, high = np.quantile(sample, [0.002, 0.998], method="nearest")
    least = max((high - low) / _MOST_BINS, abs(high) * 1e-12, float((sample == np.floor(sample)).all()), 1e-300)
    power = 10.0 ** np.floor(np.log10(least))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least)
    return np.array([float(f"{place * step:.15g}") for place in range(int(low // step), int(high // step) + 2)])


def _date_histogram(moments: NDArray[np.datetime64], rows: NDArray[np.int64]) -> ColumnSummary:
    if not len(moments):
        return ColumnSummary()
    has_times = (moments.view(np.int64) % 86_400).any()
    for unit, step in _DATE_STEPS[0 if has_times else 2 :]:
        low, high = np.array([moments.min(), moments.max()]).astype(f"datetime64[{unit}]")
        if (high - low).astype(int) < _MOST_BINS * step:
            break
    steps = np.arange(low.astype(np.int64), high.astype(np.int64) + step + 1, step)
    edges = steps.astype(low.dtype).astype(moments.dtype)
    counts = np.histogram(moments.view(np.int64), edges.view(np.int64), weights=rows)[0]
    return ColumnSummary({}, tuple(map(date_text, edges)), tuple(counts.tolist()))
