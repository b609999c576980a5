"""GraphPad Prism's .pzfx files: XML with data tables, each a list of columns."""

from dataclasses import replace
from itertools import zip_longest
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, parse

from roccore.data.readers import access
from roccore.data.readers.base import LoadedTable
from roccore.data.table import arrow, limits
from roccore.data.table.table import Table, display_name, unique_names
from roccore.errors import InputError
from roccore.i18n import _, ngettext
from roccore.settings import File
from roccore.tasks import checkpoint

# With the name for one that has no title.
_COLUMNS = {
    "RowTitlesColumn": "name",
    "XColumn": "X",
    "XAdvancedColumn": "X",
    "YColumn": "",
}


def read(file: File) -> Table:
    name, size = display_name(file), Path(file.path).stat().st_size
    limits.check_size(name, size, size, limits.MAX_DOCUMENT_BYTES)
    with access.refusing(file, ParseError, LookupError, ValueError):
        root = parse(file.path).getroot()
    found = [node for node in root.iter() if _tag(node) in ("Table", "HugeTable") and any(map(_text, _cells(node)))]
    if not found:
        raise access.empty(name)
    tables = dict(zip(unique_names(_text(node.find("{*}Title")) for node in found), found, strict=True))
    sheet = access.choose_sheet(file, list(tables))
    table = tables[sheet]
    if table.get("YFormat", "replicates") not in ("replicates", "text"):
        message = _("“{sheet}” in {name} holds means and their errors. Choose a table with each case's own value.")
        raise InputError(message.format(sheet=sheet, name=name))

    names, columns = [], []
    for column in (node for node in table if _tag(node) in _COLUMNS):
        checkpoint()
        title = _text(column.find("{*}Title")) or _COLUMNS[_tag(column)]
        parts = [part for part in column.findall("{*}Subcolumn") if any(map(_text, _cells(part)))]
        for number, part in enumerate(parts, 1):
            names.append(f"{title} {number}" if title and len(parts) > 1 else title)
            columns.append(["" if _is_excluded(cell) else _text(cell) for cell in _cells(part)])
    notes = []
    if count := sum(map(_is_excluded, _cells(table))):
        message = ngettext(
            "{count:,} value is excluded in Prism, and so is missing here.",
            "{count:,} values are excluded in Prism, and so are missing here.",
            count,
        )
        notes.append(message.format(count=count))
    cells = [arrow.from_texts(column) for column in zip(*zip_longest(*columns, fillvalue=""), strict=True)]
    return LoadedTable(replace(file, sheet=sheet), names, cells, sheets=list(tables), notes=notes)


def _tag(node: Element) -> str:
    return node.tag.rpartition("}")[2]


def _cells(node: Element) -> list[Element]:
    return node.findall(".//{*}d")


def _text(node: Element | None) -> str:
    """Titles and cells may hold tags for bold type and the like."""
    return "" if node is None else "".join(node.itertext()).strip()


def _is_excluded(cell: Element) -> bool:
    return cell.get("Excluded") in ("1", "true")
