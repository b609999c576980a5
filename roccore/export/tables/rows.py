"""The input rows, with the decision that the active score's threshold makes about each."""

from collections.abc import Iterator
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
    """A row that is not in use has no decision and no cell; `left_out` says why."""
    dataset, sample = analysis.active.dataset, analysis.active.sample
    table, threshold = dataset.table, analysis.point.threshold
    columns = columns_as_written(dataset, list(table.names)) + derived_columns([analysis.active])
    reasons = np.full(table.rows, -1, np.int16)
    for code, gap in enumerate(sample.exclusions):
        reasons[gap.rows] = code
    stacked = dataset.source.negatives is not None
    added = [*(["file"] if stacked else []), "line", "decision", "cell"]
    edges = [at.point.threshold for at in analysis.zones_of(analysis.active)]
    added += [*(["zone"] if edges else []), *(["left_out"] if sample.exclusions else [])]
    if rows is None and sample.model is not None:  # the other models' rows have thresholds of their own
        rows = sample.rows_read
    header = unique_names([*(column.name for column in columns), *added])

    def block(part: Rows) -> Block:
        used = reasons[part] < 0
        called = calls(sample.all_scores[part], threshold, analysis.active.direction).astype(np.int8)
        cell = 2 * (sample.counter.codes[part] == sample.positive_code) + called
        arrays = [_taken(column, part) for column in columns]
        arrays += [pa.array(dataset.file_names(part), pa.string())] if stacked else []
        arrays += [arrow.from_numpy(table.lines(part)), _worded(("negative", "positive"), called, used)]
        arrays += [_worded(("TN", "FP", "FN", "TP"), cell, used)]
        if edges:
            reached = np.sum([calls(sample.all_scores[part], each, analysis.active.direction) for each in edges], 0)
            arrays += [_worded([name.key for name in zone_names(len(edges) + 1)], reached, used)]
        arrays += [_worded([gap.key for gap in sample.exclusions], reasons[part], ~used)] if sample.exclusions else []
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
