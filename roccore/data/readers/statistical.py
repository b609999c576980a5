"""SPSS, Stata and SAS files. Values that the file declares missing are missing, and value labels are kept."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyreadstat

from roccore.data import arrow
from roccore.data.arrow import Arrow
from roccore.data.cells import from_values
from roccore.data.readers import access
from roccore.data.readers.base import BATCH_ROWS, BatchTable
from roccore.data.table import HEAD_ROWS, Table, display_name
from roccore.i18n import _
from roccore.settings import File
from roccore.work import checkpoint

_READERS = {
    ".sav": pyreadstat.read_sav,
    ".zsav": pyreadstat.read_sav,
    ".por": pyreadstat.read_por,
    ".dta": pyreadstat.read_dta,
    ".sas7bdat": pyreadstat.read_sas7bdat,
    ".xpt": pyreadstat.read_xport,
}
_FAULTS = (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError, OverflowError, KeyError)


def read(file: File) -> Table:
    path = Path(file.path)
    if path.suffix.lower() not in _READERS:
        raise access.damaged(display_name(file), _("it is packed"))
    if path.suffix.lower() == ".xpt" and path.stat().st_size % 80:  # the library would read what is left of it
        raise access.damaged(display_name(file), _("its last record is incomplete"))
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
    value_labels = [
        {float(value): text for value, text in labels.get(name, {}).items() if not isinstance(value, str)}
        for name in names
    ]
    return BatchTable(file, names, rows, batches, head, value_labels, paths=[path, *catalogues])


def _load(file: File, **options: Any) -> tuple[dict[str, list[object]], Any]:
    ending = Path(file.path).suffix.lower()
    if file.encoding and ending != ".por":
        options["encoding"] = file.encoding
    # Given a path, the library holds the GIL throughout; each read of a Python stream lets other threads run.
    with access.refusing(file, *_FAULTS), Path(file.path).open("rb") as stream:
        loaded: tuple[dict[str, list[object]], Any] = _READERS[ending](stream, output_format="dict", **options)
    checkpoint()
    return loaded
