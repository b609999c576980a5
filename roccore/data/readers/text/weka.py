"""Weka's predictions, as plain text or CSV, alone or in the middle of a run's whole output."""

import csv
import re
from dataclasses import replace
from decimal import Decimal

import numpy as np

from roccore.data.readers import access
from roccore.data.readers.base import LoadedTable
from roccore.data.readers.text.stream import TextStream
from roccore.data.table import arrow, limits
from roccore.data.table.table import LineMap, Table, unique_names
from roccore.errors import InputError
from roccore.i18n import _
from roccore.settings import File
from roccore.tasks import checkpoint

_GAP = r'[,;"\s]+'  # a spreadsheet may have saved the file again
_HEADER = rf'(?i:[ \t"]*inst#{_GAP}actual{_GAP}predicted{_GAP}error{_GAP}(prediction|(?:probability )?distribution)"?)'
# Atomic groups: before 3.11.5, Python matches a possessive group, (?:…)*+, wrongly.
_CLASS = r"(\?|\d+:\S*+(?>(?: (?!\d+:)\S++)*))"  # its number and its name, as in 2:yes
_NUMBER = r"\*?(?:\?|\d+(?:\.\d+)?(?:[Ee][-+]?\d{1,3})?)"  # the predicted class's probability has a star
_PLAIN_ROW = re.compile(
    rf"\s*(\d+)\s+{_CLASS}\s+{_CLASS}\s+(\+?)\s*+({_NUMBER}(?>(?:[,\s]+{_NUMBER})*))\s*(?:\((.*)\))?\s*"
)


def is_predictions(sample: bytes) -> bool:
    if b"#" not in sample:
        return False
    first_row = rf'.*\n[,;"\s]*\d+{_GAP}\'?(?:\?|\d+:)'
    return re.search(f"^{_HEADER}{first_row}".encode(), sample, re.MULTILINE) is not None


def read(file: File, stream: TextStream) -> Table:
    lines, size = [], 0
    for line in stream.lines():
        size += len(line) + 1
        limits.check_size(stream.name, size, stream.size, limits.MAX_DOCUMENT_BYTES)
        lines.append(line)
    headers = [place for place, line in enumerate(lines) if re.match(_HEADER, line)]
    titles = [next((line for line in lines[max(at - 2, 0) : at] if line.startswith("==")), "") for at in headers]
    sheets = dict(zip(unique_names(title.strip("= ") or "Predictions" for title in titles), headers, strict=True))
    sheet = access.choose_sheet(file, list(sheets))
    start = sheets[sheet] + 1
    end = next((at for at in range(start, len(lines)) if lines[at].startswith("==") or at in headers), len(lines))
    last = next((at for at in reversed(range(start, end)) if lines[at].lstrip(' \t"')[:1].isdigit()), 0)
    numbered = [at for at in range(start, last + 1) if lines[at].strip(",; \t")]
    if not numbered:
        raise access.empty(stream.name)

    kind, rest = re.split(_HEADER, lines[start - 1], maxsplit=1)[1:]
    separator = found[1] if (found := re.match(r'"?\d+"? ?([,;\t])', lines[numbered[0]])) else None
    extras = [name for name in _fields(rest.strip().strip("()"), separator or ",") if name]  # attributes, as with -p
    rows: list[list[str]] = []
    for at in numbered:
        if len(rows) % 4096 == 0:
            checkpoint()
        row = _fields(lines[at], separator) if separator else _plain_fields(lines[at])
        while row and not row[-1] and not extras:
            row.pop()
        shares = row[4 : len(row) - len(extras)] = [one.replace(",", ".") for one in row[4 : len(row) - len(extras)]]
        if row[2:3] == ["?"] and rows:  # no prediction was made
            row = [*row[:4], *[""] * (len(rows[0]) - 4)]
        elif not shares or not all(re.fullmatch(_NUMBER, one) for one in shares) or (rows and len(row) != len(rows[0])):
            message = _("In {name}, line {line} is not a whole row of Weka's predictions. Save the output again.")
            raise InputError(message.format(name=stream.name, line=at + 1))
        rows.append(["" if cell == "?" or cell.endswith(":?") else cell.removeprefix("*") for cell in row])

    columns = [list(column) for column in zip(*rows, strict=True)]
    classes = {name.partition(":")[0]: name for name in {*columns[1], *columns[2]} if name}
    if kind.lower() == "prediction":
        names = ["inst#", "actual", "predicted", "error", kind, *extras]
        if set(classes) == {"1", "2"}:  # the predicted class's probability gives the other one's
            for name in sorted(classes.values()):
                place = names.index(kind)
                pairs = zip(columns[2], columns[place], strict=True)
                shares = [own if guess == name or not own else str(1 - Decimal(own)) for guess, own in pairs]
                names.insert(place, f"probability {name}")
                columns.insert(place, shares)
    else:
        numbers = map(str, range(1, len(columns) - len(extras) - 3))
        shares = [f"probability {classes.get(number, f'{number}:?')}" for number in numbers]
        names = ["inst#", "actual", "predicted", "error", *shares, *extras]
    file = replace(file, sheet=sheet if len(sheets) > 1 else None)
    table = LoadedTable(file, names, list(map(arrow.from_texts, columns)), sheets=list(sheets))
    table.line_map = LineMap.of(np.array(numbered) + 1)
    others = np.setdiff1d(np.flatnonzero([bool(line.strip()) for line in lines]), [start - 1, *numbered]) + 1
    table.skipped = {"title": others[others < start], "footer": others[others > start]}
    table.skipped = {kind: found for kind, found in table.skipped.items() if len(found)}
    return table


def _fields(line: str, separator: str) -> list[str]:
    quote = '"' if line.startswith('"') or "'" not in line else "'"
    return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, quotechar=quote, escapechar="\\"))]


def _plain_fields(line: str) -> list[str]:
    found = _PLAIN_ROW.fullmatch(line)
    if found is None:
        return []
    return [*found.groups()[:4], *re.split(r"[,\s]+", found[5]), *_fields(found[6] or "", ",")]
