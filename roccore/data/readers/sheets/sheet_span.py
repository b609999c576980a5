"""How many cells the sheets of a zipped workbook span.

The library lays out a sheet's whole rectangle, so one stray cell in a far corner would end the process for want of
memory. This looks first, and holds nothing.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from xml.parsers import expat
from zipfile import ZipFile

import numpy as np

from roccore.tasks import checkpoint, prefetched

_CHUNK_BYTES = 1 << 20
SHEET_MEMBER = re.compile(r"xl/worksheets/[^/]+\.(xml|bin)")
_ROW = re.compile(rb'<(?:\w+:)?row [^>]*?\br="(\d{1,12})"')
_FAR_COLUMN = re.compile(rb' r="([A-Z]{2,3})\d+"[^>/]*>')  # a cell right of column Z that holds something
_RECORD = re.compile(rb"([\x80-\xff]?[\x00-\x7f])([\x80-\xff]{0,3}[\x00-\x7f])")


@dataclass(frozen=True)
class Span:
    cells: int
    is_sparse: bool  # most of them are empty
    may_have_merged_cells: bool = True


def spans(archive: ZipFile) -> dict[str, Span]:
    """By member of the archive."""
    members = archive.namelist()
    if "content.xml" in members:
        found = _OpenDocumentSpan(archive)
        return {"content.xml": Span(found.largest, found.largest > 10 * found.filled)}
    sheets = filter(SHEET_MEMBER.fullmatch, members)
    return {member: (_excel_span if member.endswith(".xml") else _binary_span)(archive, member) for member in sheets}


def _binary_span(archive: ZipFile, member: str) -> Span:
    """An .xlsb sheet is a run of records: a type, a length, and first in the content a row's or a cell's place."""
    row = rows = columns = filled = position = 0
    data = b""
    for chunk in _chunks(archive, member):
        data, position = data[position:] + chunk, max(position - len(data), 0)
        while (found := _RECORD.match(data, position)) and found.end() + 4 <= len(data):
            kind, start = found[1], found.end()
            place = int.from_bytes(data[start : start + 4], "little") + 1
            if kind == b"\x00":
                row = place
            elif b"\x02" <= kind <= b"\x0b":  # a cell that holds something
                rows, columns, filled = max(rows, row), max(columns, place), filled + 1
            position = start + sum((byte & 127) << 7 * step for step, byte in enumerate(found[2]))
    return Span(rows * columns, rows * columns > 10 * filled)


def _excel_span(archive: ZipFile, member: str) -> Span:
    rows, columns, rest = 0, 26, b""
    filled = filled_rows = 0
    is_merged = False
    for chunk in _chunks(archive, member):
        text, rest = rest + chunk, chunk[-256:]
        filled, filled_rows = filled + _count(chunk, b"c>"), filled_rows + _count(chunk, b"w>")
        is_merged |= b"g" in text and b"mergeCell" in text  # one letter is found much sooner
        last_value = text.rfind(b"v>")
        last_value = max(last_value, text.rfind(b"is>", max(last_value, 0)))
        if last_value > 0 and (row := _ROW.search(text, max(text.rfind(b"row r", 0, last_value) - 8, 0))):
            rows = max(rows, int(row[1]))
        data = np.frombuffer(text, np.uint8)
        is_capital = data - np.uint8(ord("A")) < 26
        if (is_capital[:-1] & is_capital[1:]).any():
            columns = max([columns, *map(column_number, set(_FAR_COLUMN.findall(text)))])
    return Span(rows * columns, rows > 2 * filled_rows or (columns > 26 and rows * columns > 4 * filled), is_merged)


def _count(text: bytes, pair: bytes) -> int:
    """As `text.count` for two bytes, in a quarter of the time."""
    data = np.frombuffer(text, np.uint8)
    return int(np.count_nonzero((data[:-1] == pair[0]) & (data[1:] == pair[1])))


def column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


class _OpenDocumentSpan:
    def __init__(self, archive: ZipFile) -> None:
        self.largest = self.filled = self._row = self._column = self._widest = 0
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._enter
        for chunk in _chunks(archive, "content.xml"):
            parser.Parse(chunk)

    def _enter(self, element: str, attributes: dict[str, str]) -> None:
        if element.endswith("table-cell"):
            self._column += int(attributes.get("table:number-columns-repeated", 1))
            if "office:value-type" in attributes:
                self.filled += int(attributes.get("table:number-columns-repeated", 1))
                self._widest = max(self._widest, self._column)
                self.largest = max(self.largest, self._row * self._widest)
        elif element == "table:table-row":
            self._row += int(attributes.get("table:number-rows-repeated", 1))
            self._column = 0
        elif element == "table:table":
            self._row = self._widest = 0


def _chunks(archive: ZipFile, member: str) -> Iterator[bytes]:
    """Each is unpacked while the one before is looked at."""
    with archive.open(member) as stream:
        chunks = iter(partial(stream.read, _CHUNK_BYTES), b"")
        for chunk in prefetched(chunks) if archive.getinfo(member).file_size > _CHUNK_BYTES else chunks:
            checkpoint()
            yield chunk
