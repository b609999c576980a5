"""A copy of an .xlsx workbook, in memory, without what makes the library fail: huge gaps and impossible dates."""

import io
import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import PurePosixPath
from xml.etree import ElementTree
from zipfile import ZipFile

from roccore.data.readers.sheets.sheet_span import SHEET_MEMBER, column_number
from roccore.tasks import checkpoint

_EMPTY_CELL = re.compile(rb"<(?:\w+:)?c(?: [^>]*)?/>")
_CELL = re.compile(rb"<(?:\w+:)?c[ >]")
_PLACE = re.compile(rb'(<(?:\w+:)?c (?:[^>]*? )?r=")([A-Z]{1,3})(\d{1,7})"')
_ROW = re.compile(rb'(<(?:\w+:)?row (?:[^>]*? )?r=")(\d{1,7})"')
# The style of a cell whose number has nine digits or an exponent. No date is that large.
_STYLE_OF_HUGE = re.compile(
    rb' s="\d+"(?=[^>/]*>(?:<(?:\w+:)?f\b[^>]*(?:/>|>[^<]*<[^>]*>))?<(?:\w+:)?v>-?(?:\d{9}|[\d.]+[eE]\+?\d))'
)


@dataclass(frozen=True)
class Places:
    """Where the rows and columns of a closed-up sheet were, from 0."""

    rows: list[int]
    columns: list[int]


def repaired(archive: ZipFile, sparse: Collection[str]) -> tuple[io.BytesIO, dict[str, Places]]:
    """The copy, and by sheet name the places for the `sparse` members that could be closed up."""
    copy, places = io.BytesIO(), {}
    with ZipFile(copy, "w") as target:
        for member in dict.fromkeys(archive.namelist()):
            checkpoint()
            content = archive.read(member)
            if SHEET_MEMBER.fullmatch(member) and member.endswith(".xml"):
                content = _STYLE_OF_HUGE.sub(b"", content)
                if member in sparse and (name := sheet_name(archive, member)) and (closed := _closed_up(content)):
                    content, places[name] = closed
            target.writestr(member, content)
    copy.seek(0)
    return copy, places


def _closed_up(sheet: bytes) -> tuple[bytes, Places] | None:
    """Without its empty rows and columns. None if not every cell says where it is."""
    sheet = _EMPTY_CELL.sub(b"", sheet)
    letters, numbers, count = set(), set(), 0
    for found in _PLACE.finditer(sheet):
        letters.add(found[2])
        numbers.add(found[3])
        count += 1
    if count != sum(1 for _cell in _CELL.finditer(sheet)):
        return None
    checkpoint()
    columns = {old: _letters(new) for new, old in enumerate(sorted(letters, key=column_number), 1)}
    rows = {old: b'%d"' % new for new, old in enumerate(sorted(numbers, key=int), 1)}
    sheet = _PLACE.sub(lambda found: found[1] + columns[found[2]] + rows[found[3]], sheet)
    sheet = _ROW.sub(lambda found: found[1] + rows.get(found[2], b'1"'), sheet)  # any other row has no cells
    return sheet, Places([int(old) - 1 for old in rows], [column_number(old) - 1 for old in columns])


def _letters(column: int) -> bytes:
    return _letters((column - 1) // 26) + bytes([ord("A") + (column - 1) % 26]) if column else b""


def sheet_name(archive: ZipFile, member: str) -> str | None:
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    ids = [link.get("Id") for link in links if PurePosixPath(link.get("Target", "")).name == PurePosixPath(member).name]
    for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet"):
        if any(key.endswith("}id") and value in ids for key, value in sheet.items()):
            return sheet.get("name")
    return None
