"""The input rows, with the decision that the active score's threshold makes about each."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from roccore.analysis import Analysis
from roccore.analysis.rows import columns_as_written, derived_columns
from roccore.data.samples.account import Rows
from roccore.data.table import arrow
from roccore.data.table.column import Column, Words
from roccore.data.table.table import unique_names
from roccore.export.tables.streaming import Block, LongTable
from roccore.i18n import _
from roccore.present.text.zones import zone_names
from roccore.stats.core.thresholds import calls
from roccore.tasks import checkpoint, stage

_BLOCK_CELLS = 1 << 21


def input_rows(analysis: Analysis, rows: Rows | None = None) -> LongTable:
    """A row that is not in use has no decision and no cell; `left_out` says why. Validation rows are in use."""
    active = analysis.active
    dataset, sample = active.dataset, active.sample
    table, threshold = dataset.table, analysis.point.threshold
    held = next((each.sample for each in analysis.validation_of(active.key) if each.validation == "rows"), None)
    gaps = [each for each in sample.exclusions if not held or each.key != "validation"]
    reasons, validates = np.full(table.rows, -1, np.int16), np.zeros(table.rows, np.bool_)
    scores, positive = sample.all_scores, sample.counter.codes == sample.positive_code
    if held:
        for gap in sample.exclusions:
            validates[gap.rows] = gap.key == "validation"
        gaps += [replace(gap, rows=gap.rows[validates[gap.rows]]) for gap in held.exclusions]
        gaps = [gap for gap in gaps if len(gap.rows)]
        scores = np.where(validates, held.all_scores, scores)  # a fitted score is frozen there, not cross-validated
        positive = np.where(validates, held.counter.codes == held.positive_code, positive)
    for code, gap in enumerate(gaps):
        reasons[gap.rows] = code
    columns = columns_as_written(dataset, list(table.names))
    columns += [Column(each.name, scores) for each in derived_columns([active])]
    stacked = dataset.source.negatives is not None
    added = [*(["file"] if stacked else []), "line", *(["used_for"] if held else []), "decision", "cell"]
    edges = [at.point.threshold for at in analysis.zones_of(active)]
    added += [*(["zone"] if edges else []), *(["left_out"] if gaps else [])]
    if rows is None and sample.model is not None:  # the other models' rows have thresholds of their own
        rows = sample.rows_read
    header = unique_names([*(column.name for column in columns), *added])

    def block(part: Rows) -> Block:
        used = reasons[part] < 0
        called = calls(scores[part], threshold, active.direction).astype(np.int8)
        arrays = [_taken(column, part) for column in columns]
        arrays += [pa.array(dataset.file_names(part), pa.string())] if stacked else []
        arrays += [arrow.from_numpy(table.lines(part))]
        arrays += [_worded(("development", "validation"), validates[part].astype(np.int8), used)] if held else []
        arrays += [_worded(("negative", "positive"), called, used)]
        arrays += [_worded(("TN", "FP", "FN", "TP"), 2 * positive[part] + called, used)]
        if edges:
            reached = np.sum([calls(scores[part], each, active.direction) for each in edges], 0)
            arrays += [_worded([name.key for name in zone_names(len(edges) + 1)], reached, used)]
        arrays += [_worded([gap.key for gap in gaps], reasons[part], ~used)] if gaps else []
        return pa.table(arrays, names=header)

    def blocks() -> Iterator[Block]:
        stage(_("Writing the rows"))
        total, step = table.rows if rows is None else len(rows), max(1, _BLOCK_CELLS // len(header))
        for start in range(0, max(1, total), step):
            checkpoint(start / max(1, total))
            yield block(np.arange(start, min(total, start + step)) if rows is None else rows[start : start + step])

    words = (arrow.text_bytes(Words.of(column.words).array) for column in columns)
    plain = "".join((*header, *(map(str, dataset.paths) if stacked else ()))).isascii() and all(
        map(bytes.isascii, words)
    )
    return LongTable("rows", blocks, ascii=plain)


def _taken(column: Column, rows: Rows) -> Any:
    """Of one type for every block, which `Column.take` does not promise."""
    numbers, codes = (None if cells is None else cells[rows] for cells in (column.numbers, column.codes))
    if numbers is not None and numbers.dtype.kind == "i":
        numbers = numbers.astype(np.int64)
    return Column(column.name, numbers, codes, column.words, size=len(rows)).to_arrow()


def _worded(words: Any, codes: Any, present: Any) -> Any:
    return pa.array(words, pa.string()).take(arrow.from_numpy(codes, present))
