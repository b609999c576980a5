"""SPSS, Stata and SAS files. Values that the file declares missing are missing, and value labels are kept."""

import mmap
import re
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

import numpy as np
import pyreadstat

from roccore.data.readers import access
from roccore.data.readers.base import BATCH_ROWS, BatchTable
from roccore.data.table import arrow
from roccore.data.table.arrow import Arrow
from roccore.data.table.cells import from_values
from roccore.data.table.table import HEAD_ROWS, Table, display_name
from roccore.errors import InputError
from roccore.i18n import _
from roccore.settings import File
from roccore.tasks import checkpoint

_READERS = {
    ".sav": pyreadstat.read_sav,
    ".zsav": pyreadstat.read_sav,
    ".por": pyreadstat.read_por,
    ".dta": pyreadstat.read_dta,
    ".sas7bdat": pyreadstat.read_sas7bdat,
    ".xpt": pyreadstat.read_xport,
}
_RECORD = 80  # bytes, in a SAS transport file
_FAULTS = (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError, OverflowError, KeyError)


def read(file: File) -> Table:
    path = Path(file.path)
    if path.suffix.lower() not in _READERS:
        raise access.damaged(display_name(file), _("it is packed"))
    if path.suffix.lower() == ".xpt":
        _check_transport(file)
    first, about = _load(file, row_limit=HEAD_ROWS)
    names = list(first)

    def cells(name: str, values: list[object]) -> Arrow:
        # Stata's usual type. Widened to a double, its 5.1 would fall short of a typed threshold of 5.1.
        if about.readstat_variable_types[name] == "float" and all(isinstance(value, float | None) for value in values):
            return arrow.from_numpy(np.array(values, np.float32))
        return from_values(values)

    head = [cells(name, values) for name, values in first.items()]
    rows = len(head[0]) if head else 0
    if rows == HEAD_ROWS:  # not every format records its number of rows
        rows = _load(file, metadataonly=True)[1].number_rows or _load(file, usecols=names[:1])[1].number_rows

    def batches(places: Sequence[int]) -> Iterator[list[Arrow]]:
        wanted = [names[place] for place in places]
        columns = _load(file, usecols=wanted)[0]
        for start in range(0, len(columns[wanted[0]]), BATCH_ROWS):
            yield [cells(name, columns[name][start : start + BATCH_ROWS]) for name in wanted]

    labels = dict(about.variable_value_labels)
    catalogues = [path.with_suffix(".sas7bcat"), path.with_name("formats.sas7bcat")]
    catalogues = [found for found in catalogues if path.suffix.lower() == ".sas7bdat" and found.is_file()][:1]
    for catalogue in catalogues:  # SAS keeps value labels in a file of their own
        with access.refusing(File(str(catalogue)), *_FAULTS):
            formats = pyreadstat.read_sas7bcat(str(catalogue), output_format="dict")[1].value_labels
        labels = {name: formats.get(used, {}) for name, used in about.variable_to_label.items()}
    value_labels = [access.value_labels(labels.get(name, {})) for name in names]
    return BatchTable(file, names, rows, batches, head, value_labels, paths=[path, *catalogues])


def _check_transport(file: File) -> None:
    """The library reads whatever is left of a cut file. Rows follow each other, and blanks fill the last record."""
    width = sum(_load(file, metadataonly=True)[1].variable_storage_width.values())
    with Path(file.path).open("rb") as stream, mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ) as content:
        start = content.find(b"HEADER RECORD*******OBS") + _RECORD
        if content.find(b"HEADER RECORD*******MEMB", start) >= 0:
            message = _("{name} holds several data sets. Save the one you need in a file of its own.")
            raise InputError(message.format(name=display_name(file)))
        rows, rest = divmod(len(content) - start, max(width, 1))
        declared = content[start - 32 : start - 17].strip()  # version 8 may give the number of rows
        if len(content) % _RECORD or rest >= _RECORD or content[len(content) - rest :].strip(b" "):
            raise access.damaged(display_name(file), _("its last record is incomplete"))
        if declared.isdigit() and rows < int(declared):
            reason = _("it has {found:,} of its {count:,} rows").format(found=rows, count=int(declared))
            raise access.damaged(display_name(file), reason)


def _load(file: File, **options: Any) -> tuple[dict[str, list[object]], Any]:
    with access.refusing(file, *_FAULTS):
        try:
            return _call(file, **options)
        except (OverflowError, ValueError):  # one impossible date stops the library
            columns, about = _call(file, **options, disable_datetime_conversion=True)
            return _with_dates(file, columns, about.original_variable_types, options), about


def _with_dates(
    file: File, stored: dict[str, list[Any]], formats: dict[str, str], options: dict[str, Any]
) -> dict[str, list[object]]:
    """Halve the columns until those with an impossible date are found. The library converts all the others."""
    names = list(stored)
    if len(names) == 1:
        return {name: _dates(stored[name], Path(file.path).suffix.lower(), formats[name]) for name in names}
    columns: dict[str, list[object]] = {}
    for half in (names[: len(names) // 2], names[len(names) // 2 :]):
        try:
            columns |= _call(file, **{**options, "usecols": half})[0]
        except (OverflowError, ValueError):
            columns |= _with_dates(file, {name: stored[name] for name in half}, formats, options)
    return columns


def _dates(counts: list[float | None], ending: str, shown_as: str) -> list[object]:
    """Dates from the counts that are stored for them. An impossible one is missing."""
    is_spss = ending in (".sav", ".zsav", ".por")
    has_time = re.search("TIME|DT|YMDHMS|HHMM|TOD|^%tc", shown_as, re.IGNORECASE) is not None
    epoch = datetime(1582, 10, 14) if is_spss else datetime(1960, 1, 1)
    unit = "seconds" if is_spss else "days" if not has_time else "milliseconds" if ending == ".dta" else "seconds"

    def converted(count: float | None) -> object:
        try:
            moment = None if count is None else epoch + timedelta(**{unit: count})
        except (OverflowError, ValueError):
            return None
        if moment and re.match("D?TIME|HHMM|TOD|%tcHH", shown_as):
            return moment.time()
        return moment.date() if moment and not has_time else moment

    return list(map(converted, counts))


def _call(file: File, **options: Any) -> tuple[dict[str, list[object]], Any]:
    ending = Path(file.path).suffix.lower()
    if file.encoding and ending != ".por":
        options["encoding"] = file.encoding
    # Given a path, the library holds the GIL throughout; each read of a Python stream lets other threads run.
    with Path(file.path).open("rb") as stream:
        loaded: tuple[dict[str, list[object]], Any] = _READERS[ending](stream, output_format="dict", **options)
    checkpoint()
    return loaded
