"""JSON documents: records, lists, and the shapes that pandas writes. JSON Lines are told apart here."""

import json
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from roccore.data.readers import access
from roccore.data.readers.json.lines import LinesTable
from roccore.data.readers.json.values import flattened, parse, too_deep
from roccore.data.readers.lists import lists_table
from roccore.data.readers.sheets.grid import grid_table
from roccore.data.readers.text.delimited import beginning
from roccore.data.readers.text.stream import TextStream
from roccore.data.table import limits
from roccore.data.table.cells import from_values
from roccore.data.table.table import Table, display_name
from roccore.i18n import _
from roccore.settings import File
from roccore.tasks import stage


def read(file: File) -> Table:
    stream = TextStream(file)
    file = replace(file, encoding=stream.encoding)
    if _has_a_value_per_line(stream):
        return LinesTable(file, stream)
    stage(_("Reading {name}").format(name=stream.name))
    limits.check_size(stream.name, stream.size, stream.size, limits.MAX_JSON_BYTES)
    text = bytearray()
    for chunk in stream.chunks():
        text += chunk
        limits.check_size(stream.name, len(text), stream.size, limits.MAX_JSON_BYTES)
    if not text.strip():
        raise access.empty(stream.name)
    try:
        document = parse(text.decode(), stream.name)
    except UnicodeDecodeError as error:
        raise stream.undecodable() from error
    del text
    tables = dict(_tables(document, "", 0, stream.name))
    if not tables:
        raise access.empty(stream.name)
    if len(tables) == 1:
        return _table(file, *tables.values())
    sheet = access.choose_sheet(file, list(tables))
    return _table(replace(file, sheet=sheet), tables[sheet], sheets=list(tables))


def _has_a_value_per_line(stream: TextStream) -> bool:
    start = next(stream.chunks(), b"").lstrip()
    if b"\n" not in start and b"\r" not in start:
        return False
    lines = [line for line in beginning(stream).splitlines() if line.strip()]
    try:
        json.loads(lines[0])
    except (ValueError, RecursionError, IndexError):
        return False
    return len(lines) > 1


def _tables(value: object, route: str, depth: int, name: str) -> list[tuple[str, Any]]:
    """The parts of a document that are tables, by the keys that lead to them."""
    if depth > limits.MAX_JSON_DEPTH:
        raise too_deep(name)
    if isinstance(value, list):
        return [(route, value)] if value else []
    if not isinstance(value, dict) or not value:
        return []
    if isinstance(value.get("data"), list):
        names, rows = value.get("columns"), value["data"]
        if isinstance(names, list) and all(isinstance(row, list) and len(row) == len(names) for row in rows):
            return _tables([dict(zip(map(str, names), row, strict=True)) for row in rows], route, depth, name)
        if isinstance(value.get("schema"), dict):
            return _tables(rows, route, depth, name)
    lists = {key: part for key, part in value.items() if isinstance(part, list) and part}
    records = {key: part for key, part in lists.items() if isinstance(part[0], dict)}
    if lists and not records:
        return [(route, lists)]
    if not lists and (keyed := _keyed_records(value, depth)):
        return [(route, keyed)]
    inner = {key: part for key, part in value.items() if key in records or isinstance(part, dict)}
    return [
        found for key, part in inner.items() for found in _tables(part, f"{route}.{key}".lstrip("."), depth + 1, name)
    ]


def _keyed_records(value: Mapping[str, Any], depth: int) -> list[dict[str, Any]]:
    """{id: score}, {id: record} or {column: {id: cell}} as records."""
    parts = list(value.values())
    if not any(isinstance(part, dict) for part in parts):
        return [] if depth else [{"id": key, "value": part} for key, part in value.items()]
    if not all(isinstance(part, dict) and part for part in parts):
        return []
    if len(parts) < 2 or (len(parts) < 10 and any(isinstance(cell, list) for cell in parts[0].values())):
        return []
    counted = all(map(str.isdigit, parts[0]))
    if not all(map(str.isdigit, value)) and (counted or len(parts[0]) > len(parts)):
        keys = dict.fromkeys(key for part in parts for key in part)
        return [{"id": key, **{name: part.get(key) for name, part in value.items()}} for key in keys]
    return [{"id": key, **part} for key, part in value.items()]


def _table(file: File, found: list[Any] | dict[str, list[Any]], **details: Any) -> Table:
    name = display_name(file)
    if isinstance(found, dict):
        columns = {column: cells for key, part in found.items() for column, cells in flattened(part, name, key).items()}
        return lists_table(file, {column: from_values(cells) for column, cells in columns.items()}, **details)
    is_grid = all(isinstance(row, list) for row in found) and len(set(map(len, found))) == 1
    if is_grid and not any(isinstance(cell, list | dict) for cell in found[-1]):
        return grid_table(file, found, **details)
    columns = flattened(found, name)
    return lists_table(
        file,
        {column: from_values(cells) for column, cells in columns.items()},
        has_header=any(isinstance(record, dict) for record in found),
        **details,
    )
