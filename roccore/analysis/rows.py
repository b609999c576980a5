"""The rows behind the counts, as row numbers of a data set's table."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from roccore.analysis.results import OperatingPoint, Result
from roccore.analysis.rivals import PartnerPoint
from roccore.data.dataset import Dataset
from roccore.data.guess import names
from roccore.data.question.percentages import on_one_scale
from roccore.data.samples.account import Rows
from roccore.data.table import arrow
from roccore.data.table.column import Column, Words
from roccore.i18n import _
from roccore.stats.core.arrays import distinct, slices
from roccore.stats.core.curve import Curve
from roccore.stats.core.sorted_class import SortedClass
from roccore.stats.core.thresholds import Threshold, calls
from roccore.tasks import checkpoint, stage

_ROWS_A_PASS = 1 << 22
_ROWS_A_BLOCK = 1 << 18
_MORE_THAN_A_NUMBER = r"^(0\d|\+\d|\d{16})"


@dataclass(frozen=True, eq=False)
class Ranking:
    """Each class's rows, strictest score first. A cell's rows are then a slice, whatever the threshold."""

    curve: Curve
    positives: Rows
    negatives: Rows

    def of_cell(self, cell: str, threshold: Threshold) -> Rows:
        """Furthest from the threshold first, so the most confident errors lead and a drag changes only the end."""
        side = cell in ("fp", "tn")
        rows, called = (self.positives, self.negatives)[side], int(self.curve.rows_called(threshold)[side])
        return rows[:called] if cell in ("tp", "fp") else rows[called:][::-1]


def ranking(result: Result) -> Ranking:
    """Slow the first time."""
    curve = result.curve

    def rank() -> tuple[Rows, ...]:
        stage(_("Ranking the rows"))
        step = -1 if curve.direction == "higher" else 1
        return tuple(_ascending_rows(result, side, side is curve.positive)[::step] for side in curve.classes)

    return Ranking(curve, *curve.cache.get("ranking", rank))


def _ascending_rows(result: Result, side: SortedClass, positive: bool) -> Rows:
    """One range of scores a pass: that bounds the memory, and the work can be cancelled in between."""
    sample = result.sample
    scores, total = sample.all_scores, len(sample.all_scores)
    is_member = sample.used_mask() & ((sample.counter.codes == sample.positive_code) == positive)
    starts = distinct(side.values.searchsorted(side.values[::_ROWS_A_PASS])).tolist()
    ordered: Rows = np.empty(len(side), np.int32 if total < 2**31 else np.int64)
    for start, stop in zip(starts, [*starts[1:], len(side)], strict=True):
        low, high = side.values[start], side.values[stop - 1]
        rows, filled = ordered[start:stop], 0
        for block in slices(total, _ROWS_A_BLOCK):
            checkpoint(start / len(side))
            found = np.flatnonzero(is_member[block] & (scores[block] >= low) & (scores[block] <= high))
            rows[filled : filled + len(found)] = found + block.start
            filled += len(found)
        if low != high:
            rows[:] = rows[scores[rows].argsort(kind="stable" if len(rows) < _ROWS_A_BLOCK else None)]
    return ordered


def cell_of(at: OperatingPoint, row: int) -> str:
    """ "tp", "fn", "fp" or "tn", for a row that is in use."""
    sample, row = at.result.sample, int(at.own_rows[row]) if isinstance(at, PartnerPoint) else row
    positive = sample.counter.codes[row] == sample.positive_code
    called = calls(sample.all_scores[row : row + 1], at.point.threshold, at.result.direction)[0]
    return ("tp" if positive else "fp") if called else ("fn" if positive else "tn")


def derived_columns(results: Iterable[Result]) -> list[Column]:
    """The scores that the file has no column for, to show beside its own."""
    samples = {each.sample.score: each.sample for each in results if each.sample.score not in each.dataset.table.head}
    return [Column(name, sample.all_scores) for name, sample in samples.items()]


def decision_name(at: OperatingPoint, decisions: Iterable[OperatingPoint]) -> str:
    """Two files may call their scores the same, so there the curve's name stands for the score's."""
    return at.result.name if any(isinstance(each, PartnerPoint) for each in decisions) else at.result.key.score


def score_columns(decisions: Iterable[OperatingPoint]) -> list[Column]:
    """As `derived_columns`, and the scores of partners, row for row with the active table."""
    columns = []
    for at in decisions:
        if isinstance(at, PartnerPoint):
            name = f"{at.result.sample.score} [{at.result.sample.model or at.result.dataset.name}]"
            sample = at.result.sample
            scores = sample.all_scores[at.own_rows]
            if sample.levels:
                ranks = np.where(at.own_rows < 0, -1, np.nan_to_num(scores)).astype(np.int32)
                columns.append(Column(name, codes=ranks, words=sample.levels, ordered=True))
            else:
                columns.append(Column(name, scores))
        else:
            columns += derived_columns([at.result])
    return columns


def columns_as_written(dataset: Dataset, wanted: list[str]) -> list[Column]:
    """Whole columns, read if need be. An identifier such as 007 stays as it is, though it was read as a number."""
    source, table = dataset.source, dataset.table
    keys = (source.join, source.cluster, *(source.same or ()))

    def as_written(column: Column) -> Column:
        if source.percent:  # on the scale of the threshold
            column = on_one_scale(table, column, source.percent)
        if column.numbers is None or not (column.name in names.IDENTIFIER or column.name in keys):
            return column
        written = table.fetch_keys(column.name)
        is_long = written.numbers is not None and np.nanmax(written.numbers) >= 10**15
        differs = is_long or (written.words and arrow.matches(Words.of(written.words).array, _MORE_THAN_A_NUMBER).any())
        return table.fetch_text(column.name) if differs else column

    return [as_written(column) for column in table.fetch(wanted)]


def sorted_by(rows: Rows, column: Column | None, *, descending: bool) -> Rows:
    """By a column, or by line without one. Numbers come before words, and missing cells last either way."""
    if column is None:
        return np.sort(rows)[:: -1 if descending else 1]
    keys: list[Any] = []
    missing = np.ones(len(rows), bool)
    if column.numbers is not None:
        keys.append(column.numbers[rows])
        missing = np.isnan(keys[0])
    if column.codes is not None:
        codes = column.codes[rows]
        keys.append(np.where(codes < 0, -1, _word_ranks(column)[codes]))
        missing &= codes < 0
    checkpoint()
    order = np.lexsort(keys) if keys else np.arange(len(rows))
    checkpoint()
    present = order[~missing[order]]
    return np.concatenate((rows[present[:: -1 if descending else 1]], rows[missing]))


def _word_ranks(column: Column) -> Any:
    if column.ordered:
        return np.arange(len(column.words))
    import pyarrow.compute as pc

    return np.from_dlpack(pc.rank(pc.utf8_lower(Words.of(column.words).array))).astype(np.int64)
