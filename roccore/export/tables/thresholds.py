"""The threshold table: counts and measures at every threshold of every curve, or at a chosen few."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from roccore.analysis import Analysis, Result
from roccore.data.table import arrow
from roccore.export.options import ExportOptions
from roccore.export.tables.streaming import Block, LongTable
from roccore.stats.core.counts import Counts
from roccore.stats.core.measures import table_columns
from roccore.stats.core.thresholds import EXACT_INTEGERS, as_number
from roccore.stats.inference.intervals import interval_columns
from roccore.stats.operating.rounding import rounded

_CELLS = ("tp", "fp", "tn", "fn")


def threshold_table(analysis: Analysis, options: ExportOptions, *, for_workbook: bool = False) -> LongTable:
    """A workbook keeps 15 digits, so it has the thresholds rounded, and a last column with all their digits as text."""
    curves = analysis.with_groups
    chosen = {result: _chosen(result, options.thresholds) for result in curves if options.thresholds}
    kind = _threshold_type(curves, typed=list(chosen.values()))
    weighted = any(result.curve.weighted for result in curves)
    names = {result: _names(analysis, result) for result in curves}
    settings = analysis.settings

    def block(result: Result, counts: Counts) -> Block:
        values = table_columns(counts, settings.costs)
        del values["threshold"]
        if options.intervals:
            values |= interval_columns(result.curve, counts, settings.methods, settings.costs)
        columns = {"threshold": _thresholds(result, counts.thresholds, kind)}
        for name, numbers in values.items():
            numbers = numbers.astype(np.int64 if name in _CELLS and not weighted else np.float64, copy=False)
            columns[name] = arrow.from_numpy(numbers, numbers == numbers)
        columns |= {name: pa.repeat(pa.scalar(text, pa.string()), len(counts)) for name, text in names[result].items()}
        if for_workbook and not all(each.sample.levels for each in curves):
            columns["threshold_exact"] = columns["threshold"].cast(pa.string())
            if not (chosen or result.sample.levels):
                columns["threshold"] = _rounded(result, counts.thresholds, kind)
        return pa.table(columns)

    def blocks() -> Iterator[Block]:
        for result in curves:
            for counts in [chosen[result]] if chosen else result.curve.blocks():
                yield block(result, counts)

    words = [text or "" for result in curves for text in (*names[result].values(), *result.sample.levels)]
    return LongTable("thresholds", blocks, ascii=all(map(str.isascii, words)), computed=True)


def threshold_count(analysis: Analysis, options: ExportOptions) -> int:
    curves = analysis.with_groups
    return len(curves) * len(options.thresholds) or sum(len(part) for each in curves for part in each.curve.blocks())


def _names(analysis: Analysis, result: Result) -> dict[str, str | None]:
    if len(analysis.results) == 1 and not analysis.groups:
        return {}
    names = {"curve": analysis.known[result.key].name, "direction": result.direction}
    return {**names, "group": result.group} if analysis.groups else {**names}


def _chosen(result: Result, texts: Sequence[str]) -> Counts:
    points = [result.at(text) for text in texts]
    thresholds = np.array([point.threshold for point in points], object)  # keeps large whole numbers whole
    tp, fp = np.array([point.tp for point in points]), np.array([point.fp for point in points])
    return Counts(thresholds, tp, fp, result.curve.positives, result.curve.negatives)


def _threshold_type(curves: Sequence[Result], typed: Sequence[Counts]) -> Any:
    """Numbers, unless some threshold is a word, "none", or a whole number that a float would round."""
    for result in curves:
        curve = result.curve
        large = curve.dtype.kind != "f" and max(map(abs, curve.score_range)) > EXACT_INTEGERS
        if large or result.sample.levels or (not typed and np.isnan(curve.strictest.threshold)):
            return pa.string()
    if any(value != value for counts in typed for value in counts.thresholds):
        return pa.string()
    return pa.float32() if not typed and all(result.curve.dtype == np.float32 for result in curves) else pa.float64()


def _rounded(result: Result, thresholds: Any, kind: Any) -> Any:
    found = rounded([as_number(each, result.curve.dtype) for each in thresholds], [result.curve])
    if kind == pa.string():
        return pa.array(map(result.threshold_text, found), kind)
    return arrow.from_numpy(np.array(found, np.float64))


def _thresholds(result: Result, thresholds: Any, kind: Any) -> Any:
    if kind != pa.string():
        return arrow.from_numpy(thresholds.astype(np.float32 if kind == pa.float32() else np.float64, copy=False))
    if thresholds.dtype == object or result.sample.levels:
        return pa.array([result.threshold_text(value) for value in thresholds.tolist()], kind)
    return arrow.from_numpy(thresholds, thresholds == thresholds).cast(kind).fill_null(result.threshold_text(np.nan))
