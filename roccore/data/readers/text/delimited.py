"""Delimited text, parsed a block at a time on all cores."""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from itertools import chain, islice
from typing import TypeVar

import numpy as np
import pyarrow as pa

from roccore.data.readers.base import FileTable, Pieces
from roccore.data.readers.sheets.grid import grid_table
from roccore.data.readers.sheets.several_tables import later_tables, side_by_side
from roccore.data.readers.text import libsvm, records, weka, wide
from roccore.data.readers.text.block import BadLine, BlockParser, Rows, find_rows, read_cells
from roccore.data.readers.text.dialect import Dialect, guess_dialect
from roccore.data.readers.text.records import NO_SEPARATOR, Places
from roccore.data.readers.text.stream import TextStream
from roccore.data.table.cells import CellReader
from roccore.data.table.table import HEAD_ROWS, LineMap, SkipKind, Table
from roccore.errors import InputError
from roccore.i18n import _
from roccore.settings import File
from roccore.tasks import THREADS

T = TypeVar("T")

_SHEET_BYTES = 1 << 19


def read(file: File) -> Table:
    stream = TextStream(file)
    sample = beginning(stream)
    if file.separator is None and file.header is None:
        if weka.is_predictions(sample):
            return weka.read(file, stream)
        if libsvm.is_sparse(sample):
            return libsvm.read_labels(file, stream)
        if libsvm.CLASS_LINE.match(sample):
            file = replace(file, separator=" ", header=1)
    dialect = libsvm.with_class_names(guess_dialect(sample, file))
    if dialect.header and (grid := _stacked_grid(stream, sample, dialect)):
        separator = dialect.syntax.separator
        return grid_table(replace(file, encoding=stream.encoding, separator=separator), grid)
    return TextTable(file, stream, dialect)


def _stacked_grid(stream: TextStream, sample: bytes, dialect: Dialect) -> list[list[str]]:
    """The cells of a small sheet that was pasted or saved as text, if it holds one table under another."""
    if stream.size > _SHEET_BYTES or len(sample) > _SHEET_BYTES or dialect.syntax.separator in (" ", NO_SEPARATOR):
        return []
    text = dialect.syntax.normalised(sample)
    below = text.split(b"\n", dialect.lead)[-1].rstrip()
    if not re.search(rb"\n[ ,;\t|]*\n", below):
        return []
    found = records.Records(dialect.syntax.normalised(b"".join(islice(stream.chunks(), 2))), dialect.syntax)
    if len(found.block) > _SHEET_BYTES or len(found) != found.line_count:
        return []
    rows = [[] if found.text(place).startswith("#") else found.cells(place) for place in range(len(found))]
    width = max(map(len, rows))
    if width * len(rows) > 10 * _SHEET_BYTES:
        return []
    grid = [row + [""] * (width - len(row)) for row in rows]
    places = [place for place in range(dialect.lead, len(grid)) if any(grid[place])]
    return grid if any(later_tables(grid, dialect.header - 1, places)) else []


def beginning(stream: TextStream) -> bytes:
    """The first megabyte or more, in whole lines."""
    sample = b""
    for chunk in stream.chunks():
        end = max(sample.rfind(b"\n"), sample.rfind(b"\r")) + 1
        records.check_line(len(sample) - end, stream.name)
        if end and (sample.count(b"\n") + sample.count(b"\r") > 20 or len(sample) > 32 * len(chunk)):
            return sample[:end]
        sample += chunk
    return sample


class TextTable(FileTable):
    def __init__(self, file: File, stream: TextStream, dialect: Dialect) -> None:
        self._stream, self._dialect = stream, dialect
        block, is_all = next(self._blocks())
        share = 1.0 if is_all else len(block) / stream.estimated_size
        try:
            rows = find_rows(block, dialect, is_all)
        except BadLine as fault:
            raise self._refusal(fault, dialect.lead) from None
        count = 0 if rows.lines is None else len(rows.lines)
        text = rows.text
        if count > HEAD_ROWS:
            text = text[: records.Records(text, dialect.syntax).starts[HEAD_ROWS]]
        try:
            text.decode()
        except UnicodeDecodeError as error:
            raise stream.undecodable() from error
        separator, is_wide = dialect.syntax.separator, len(dialect.names) > wide.WIDE
        head = wide.read_head(text, dialect) if is_wide and file.decimal != "," else None
        super().__init__(
            replace(
                file,
                encoding=stream.encoding,
                separator="none" if separator == NO_SEPARATOR else separator,
                header=dialect.header,
            ),
            dialect.names,
            head or read_cells(text, dialect, dict.fromkeys(range(len(dialect.names)), pa.large_string())),
            head_is_all=is_all and count <= HEAD_ROWS,
            estimated_rows=round(count / share),
            has_header=any(dialect.names),
        )
        self._account([rows])
        if is_wide and self.head_is_all:
            self._keep_head()
        if self.has_header and "" in self.written:
            named = zip(self.head.values(), self.written, strict=True)
            self.blocks = side_by_side(
                [one.name if text or not one.missing().all() else None for one, text in named], ()
            )
        if file.encoding is None and not stream.encoding.startswith("utf"):
            message = _("The text was read as {encoding}. If letters look wrong, choose another encoding.")
            self.note(message.format(encoding=stream.encoding))

    def _pieces(self, readers: Mapping[int, CellReader]) -> Pieces:
        parser = BlockParser(self._dialect, readers, dict(islice(self.head.items(), len(self._dialect.names))))
        found: list[Rows] = []
        try:
            for pieces, rows in _in_order(parser.parse, self._blocks()):
                found.append(rows)
                yield pieces
        except BadLine as fault:
            raise self._refusal(fault, self._dialect.lead + sum(rows.line_count for rows in found)) from None
        except UnicodeDecodeError as error:
            raise self._stream.undecodable() from error
        self._account(found)

    def _blocks(self) -> Iterator[tuple[bytes, bool]]:
        chunks = _after_lines(self._stream.chunks(for_threads=True), self._dialect.lead)
        if (width := len(self._dialect.names)) > wide.WIDE:
            chunks = wide.in_tall_chunks(chunks, width)
        return records.blocks(chunks, self._dialect.syntax, self._stream.name)

    def _refusal(self, fault: BadLine, lines_before: int) -> InputError:
        line = lines_before + fault.line + 1
        return InputError(fault.message.format(name=self._stream.name, line=line, **fault.values))

    def _account(self, blocks: list[Rows]) -> None:
        skipped: dict[SkipKind, list[Places]] = defaultdict(list)
        for kind, number in self._dialect.skipped:
            skipped[kind].append(np.array([number]))
        starts, offsets, short = [], [], []
        row, line = 0, self._dialect.lead + 1
        for block in blocks:
            local = LineMap.counting_from(0) if block.lines is None else LineMap.of(block.lines)
            starts.append(local.starts + row)
            offsets.append(local.offsets + line - row)
            short.append(block.short + line)
            for kind, lines in block.skipped.items():
                skipped[kind].append(lines + line)
            row += block.line_count if block.lines is None else len(block.lines)
            line += block.line_count
        self.line_map = LineMap(np.concatenate(starts), np.concatenate(offsets))
        self.skipped = {kind: np.concatenate(lines) for kind, lines in skipped.items()}
        if len(lines := np.concatenate(short)):
            message = _(
                "Lines with too few fields were read as if their last cells were empty. The first is line {line}."
            )
            self.note(message.format(line=lines[0]))


def _after_lines(chunks: Iterator[bytes], count: int) -> Iterator[bytes]:
    start = b""
    for chunk in chunks:
        start += chunk
        lines = start.splitlines(keepends=True) if count else [start]
        if len(lines) > count:
            yield start[sum(map(len, lines[:count])) :]
            yield from chunks


def _in_order(parse: Callable[[bytes, bool], T], blocks: Iterator[tuple[bytes, bool]]) -> Iterator[T]:
    """Parse on threads, only a few blocks ahead of whoever takes the results."""
    first = next(blocks)
    if first[1]:
        yield parse(*first)
        return
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(THREADS + 1) as pool:  # a thread stands idle while Arrow hands its block around
        futures = (pool.submit(parse, block, is_last) for block, is_last in chain([first], blocks))
        waiting = deque(islice(futures, 2 * THREADS))
        while waiting:
            waiting.extend(islice(futures, 1))
            yield waiting.popleft().result()
