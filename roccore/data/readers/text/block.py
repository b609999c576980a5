"""One block of delimited text to pieces of columns.

Arrow's typed parser is tried first. A block that it refuses, or that may hold lines which are not rows, is sorted out
with array operations and parsed again. Which lines are rows never depends on the columns asked for.
"""

from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import islice

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from pyarrow import csv

from roccore.data.readers.table_bounds import FOOTER_ROWS, count_footer, outer_cells
from roccore.data.readers.text.dialect import RULE, Dialect
from roccore.data.readers.text.fields import Fields
from roccore.data.readers.text.records import NEWLINE, Places, Records, Syntax
from roccore.data.table import arrow, numbers
from roccore.data.table.arrow import Arrow
from roccore.data.table.cells import CellReader
from roccore.data.table.column import Column
from roccore.data.table.table import SkipKind
from roccore.i18n import _

QUICK_MISSING = ["", "NA"]  # other spellings of missing take the slower way
_SKIPPED_A_READ = 12  # from here on it pays to cut out the columns that are read
_LEVELS = pa.dictionary(pa.int32(), pa.large_string())


class BadLine(Exception):
    """`message` has the fields {name} and {line}; only the reader of all blocks knows the true line."""

    def __init__(self, line: int, message: str, **values: int) -> None:
        self.line, self.message, self.values = int(line), message, values


@dataclass
class Rows:
    """A block's rows alone, and where they were. Lines count from 0 in the block."""

    text: bytes
    line_count: int
    lines: Places | None = None  # None: every line is a row
    skipped: dict[SkipKind, Places] = field(default_factory=dict)
    short: Places = field(default_factory=lambda: np.empty(0, np.int64))  # lines that were filled up with empty cells


class BlockParser:
    def __init__(self, dialect: Dialect, readers: Mapping[int, CellReader], head: Mapping[str, Column]) -> None:
        self._dialect = dialect
        self._readers = readers
        self._mark = next((reader.mark for reader in readers.values() if reader.mark), ".")
        self._as_text = {place: _text_type(head[reader.name]) for place, reader in readers.items()}
        self._typed = {
            place: pa.float64() if self._is_plain(place, head[reader.name]) else self._as_text[place]
            for place, reader in readers.items()
        }
        # `_parse_plain` needs a column of numbers. Parsing one more is quicker than looking for the rows.
        self._with_numbers = self._typed
        if pa.float64() not in self._typed.values():
            spare = (place for place, one in enumerate(head.values()) if place not in readers and _is_all_numbers(one))
            self._with_numbers = self._typed | dict.fromkeys(islice(spare, 1), pa.float64())

    def parse(self, block: bytes, is_last: bool) -> tuple[list[Column], Rows]:
        if not is_last and (quick := self._parse_plain(block)):
            return quick
        rows = find_rows(block, self._dialect, is_last)
        try:
            pieces = self._pieces(read_cells(rows.text, self._dialect, self._typed, self._mark))
        except pa.ArrowInvalid:
            pieces = None
        if pieces is None:
            rows.text.decode()  # raises if the encoding was guessed wrongly
            cells = read_cells(rows.text, self._dialect, self._as_text)
            pieces = [reader.read(array) for reader, array in zip(self._readers.values(), cells, strict=True)]
        rows.text = b""
        return pieces, rows

    def _is_plain(self, place: int, head: Column) -> bool:
        reader, body = self._readers[place], self._dialect.body
        if reader.as_text or reader.thorough or head.codes is not None or (reader.mark or ".") != self._mark:
            return False
        return place >= body.width or not any("%" in cell for cell in body.counts[place])

    def _parse_plain(self, block: bytes) -> tuple[list[Column], Rows] | None:
        dialect = self._dialect
        syntax, comment = dialect.syntax, dialect.comment.encode()
        if pa.float64() not in self._with_numbers.values() or (comment and comment in block):
            return None
        if syntax.padded or (syntax.backslashes and b"\\" in block) or (syntax.separator == " " and _is_aligned(block)):
            return None
        try:
            cells = read_cells(block, dialect, self._with_numbers, self._mark)
        except pa.ArrowInvalid:
            return None
        # A number in every row, under a name that is no number, rules out empty rows and repeated headers.
        if not any(
            array.type == pa.float64() and not array.null_count and not numbers.is_number(dialect.names[place])
            for place, array in zip(self._with_numbers, cells, strict=True)
        ):
            return None
        count = len(cells[0])
        if syntax.quote.encode() in block and count != np.count_nonzero(np.frombuffer(block, np.uint8) == NEWLINE):
            return None
        pieces = self._pieces(cells[: len(self._typed)])
        return None if pieces is None else (pieces, Rows(b"", count))

    def _pieces(self, cells: list[Arrow]) -> list[Column] | None:
        """None if there are whole numbers too long for a double."""
        pieces = []
        for reader, array in zip(self._readers.values(), cells, strict=True):
            if array.type != pa.float64():
                pieces.append(reader.read(array))
                continue
            values = numbers.compact(arrow.to_numpy(array, np.nan))
            if (values[:16] == np.trunc(values[:16])).all() and numbers.beyond_doubles(values):
                return None
            pieces.append(Column(reader.name, values).tidied())
        return pieces


def read_cells(text: bytes, dialect: Dialect, types: Mapping[int, Arrow], mark: str = ".") -> list[Arrow]:
    if not text:
        return [pa.nulls(0) for _place in types]
    width = len(dialect.names)
    if width > _SKIPPED_A_READ * len(types) and (fields := Fields.find(text, dialect.syntax, width)):
        return read_columns(fields, dialect.syntax, types, mark)
    return _parse(text, dialect.syntax, width, types, mark)


def read_columns(fields: Fields, syntax: Syntax, types: Mapping[int, Arrow], mark: str = ".") -> list[Arrow]:
    places = sorted(types)
    renumbered = {bisect_left(places, place): kind for place, kind in types.items()}
    return _parse(fields.only(places), syntax, len(places), renumbered, mark)


def _parse(text: bytes, syntax: Syntax, width: int, types: Mapping[int, Arrow], mark: str) -> list[Arrow]:
    names = [str(place) for place in range(width)]
    table = csv.read_csv(
        pa.BufferReader(b"\n" + text if text.startswith(b"\xef\xbb\xbf") else text),
        csv.ReadOptions(
            column_names=names, use_threads=False, block_size=len(text) + 2, skip_rows=text.startswith(b"\xef\xbb\xbf")
        ),
        csv.ParseOptions(
            delimiter=syntax.separator, quote_char=syntax.quote, newlines_in_values=True, ignore_empty_lines=False
        ),
        csv.ConvertOptions(
            column_types={names[place]: kind for place, kind in types.items()},
            include_columns=[names[place] for place in types],
            null_values=QUICK_MISSING,
            decimal_point=mark,
        ),
    )
    return [arrow.whole(column) for column in table.columns]


def find_rows(block: bytes, dialect: Dialect, is_last: bool) -> Rows:
    """Set aside the lines that are not rows, and give every row the same number of fields."""
    if not block:
        return Rows(b"", 0)
    records = Records(dialect.syntax.normalised(block), dialect.syntax)
    if records.open_quote is not None:
        message = _("In {name}, the quotation mark on line {line} is never closed. The file may be cut short.")
        raise BadLine(records.open_quote, message)
    widths = records.widths()
    kinds = _other_lines(records, widths, dialect)
    keep = ~np.logical_or.reduce(list(kinds.values()))
    if is_last:
        last = np.flatnonzero(keep | kinds["empty"])
        last = last[last <= np.flatnonzero(keep).max(initial=-1)][-FOOTER_ROWS:]
        footer = last[len(last) - count_footer([outer_cells(records.cells(place)) for place in last], dialect.body) :]
        kinds["footer"] = np.zeros_like(keep)
        kinds["footer"][footer] = keep[footer]
        keep[footer] = False
    missing = np.where(keep, len(dialect.names) - widths, 0)
    _check_widths(records, missing, dialect, ends_abruptly=is_last and block[-1:] not in b"\r\n")
    skipped = {kind: records.lines[found] for kind, found in kinds.items() if found.any()}
    text = _rebuilt(records, keep, missing, ord(dialect.syntax.separator))
    return Rows(text, records.line_count, records.lines[keep], skipped, records.lines[missing > 0])


def _other_lines(records: Records, widths: Places, dialect: Dialect) -> dict[SkipKind, NDArray[np.bool_]]:
    syntax, header = dialect.syntax, dialect.header_text
    first = records.data[records.starts]

    def matching(pattern: str, candidates: NDArray[np.bool_]) -> NDArray[np.bool_]:
        if not candidates.any():
            return candidates
        offsets = pa.py_buffer(np.append(0, records.ends + 1))
        lines = pa.Array.from_buffers(pa.large_binary(), len(records), [None, offsets, pa.py_buffer(records.block)])
        found = candidates.copy()
        found[candidates] = arrow.matches(arrow.kept(lines, found), pattern)
        return found

    blanks = f" \t\n\x1a{syntax.separator}{syntax.quote}".encode()
    empty = matching(f"^[{_escaped(blanks)}]*$", np.isin(first, list(blanks)))
    empty |= matching(RULE, np.isin(first, list(b"-=+|`")) & ~empty)
    comment = first == ord(dialect.comment) if dialect.comment else np.zeros_like(empty)
    # A row may begin with #N/A, or with an id such as #12.
    errors = "|".join(_escaped(word.encode()) for word in numbers.MISSING if word.startswith("#"))
    cell = errors if 0 in dialect.body.numeric else "#[^ #]"
    comment &= ~matching(f"^(?:{cell})", comment & (widths == len(dialect.names)))
    repeated = np.zeros_like(empty)
    if header and not all(numbers.is_number(name) for name in dialect.names):
        alike = (records.ends - records.starts == len(header)) & (first == header[0]) & ~comment & ~empty
        if alike.any():  # a header of thousands of names is slow to escape
            repeated = matching(f"^{_escaped(header)}", alike)
    return {"empty": empty, "comment": comment, "header": repeated}


def _check_widths(records: Records, missing: Places, dialect: Dialect, ends_abruptly: bool) -> None:
    width = len(dialect.names)
    wrong = missing != 0 if dialect.syntax.separator == " " else missing < 0
    if len(long := np.flatnonzero(missing < 0)):  # harmless if the extra fields are empty
        others = np.append(0, np.cumsum(records.data != ord(dialect.syntax.separator)))
        wrong[long] = others[records.ends[long]] != others[records.ends[long] + missing[long]]
    if wrong.any():
        place = int(wrong.argmax())
        message = _(
            "In {name}, line {line} has {found} fields where {expected} are expected, so its cells cannot be matched "
            "to the columns. Correct that line, or name the separator or the header line."
        )
        raise BadLine(records.lines[place], message, found=width - int(missing[place]), expected=width)
    if ends_abruptly and missing[-1] > 0 and not (missing[:-1] > 0).any():
        message = _("{name} is cut short: it ends in the middle of line {line}. Copy it again, or remove that line.")
        raise BadLine(records.lines[-1], message)


def _rebuilt(records: Records, keep: NDArray[np.bool_], missing: Places, separator: int) -> bytes:
    if keep.all() and not missing.any():
        return records.block
    kept = np.repeat(keep, records.ends + 1 - records.starts)
    extra = np.maximum(-missing, 0)
    kept[np.repeat(records.ends - np.cumsum(extra), extra) + np.arange(extra.sum())] = False
    data = records.data[kept]
    if (missing > 0).any():
        ends = np.cumsum(np.where(keep, records.ends + 1 - records.starts - extra, 0)) - 1
        data = np.insert(data, np.repeat(ends, np.maximum(missing, 0)), separator)
    return data.tobytes()


def _is_aligned(block: bytes) -> bool:
    """Whether a gap or a line's end is next to another gap, so that single spaces are not the separators."""
    data = np.frombuffer(block, np.uint8)
    space, blank = data == ord(" "), data <= ord(" ")
    return bool(b"\t" in block or space[0] or (space[1:] & blank[:-1]).any() or (space[:-1] & blank[1:]).any())


def _is_all_numbers(head: Column) -> bool:
    return head.codes is None and head.in_percent is None and not head.missing().any()


def _text_type(head: Column) -> Arrow:
    return _LEVELS if head.numbers is None and len(head.words) * 4 < len(head) else pa.large_string()


def _escaped(text: bytes) -> str:
    return "".join(f"\\x{byte:02x}" for byte in text)
