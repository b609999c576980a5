"""File to table. A format is one module with a `read(file)` function, and one row in `FORMATS`."""

from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from roccore.i18n import N_
from roccore.settings import File

if TYPE_CHECKING:
    from roccore.data.table.table import Table


@dataclass(frozen=True)
class Format:
    name: str
    endings: tuple[str, ...]
    module: str
    signatures: tuple[bytes, ...] = ()  # how its files begin, which counts for more than their ending

    def fits(self, name: str) -> bool:
        return name.lower().removesuffix(".gz").endswith(tuple(map(str.lower, self.endings)))


STANDARD_INPUT = "-"
_ZIP = b"PK\x03\x04"
TEXT = Format(N_("Delimited text"), (".csv", ".tsv", ".txt", ".tab", ".dat", ".psv", ".gz"), "text.delimited")
PARQUET = Format(N_("Parquet"), (".parquet", ".pq"), "binary.parquet", (b"PAR1\x15",))
MEMORY = Format("", (), "memory")
ARCHIVE = Format(N_("Zip archive"), (".zip",), "archive", (_ZIP,))
FORMATS = (
    TEXT,
    Format(
        N_("Excel or OpenDocument workbook"),
        (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"),
        "sheets.workbook",
        (_ZIP, b"\xd0\xcf\x11\xe0"),
    ),
    PARQUET,
    Format(N_("Feather"), (".feather", ".arrow", ".ipc"), "binary.feather", (b"ARROW1\0",)),
    Format(N_("JSON or JSON Lines"), (".json", ".jsonl", ".ndjson"), "json.document", (b'{"', b'[{"', b"[\n", b"{\n")),
    Format(N_("NumPy array"), (".npy", ".npz"), "binary.numpy_arrays", (b"\x93NUMPY", _ZIP)),
    Format(N_("SPSS, Stata or SAS"), (".sav", ".zsav", ".por", ".dta", ".sas7bdat", ".xpt"), "binary.statistical"),
    Format(N_("ARFF"), (".arff",), "text.arff"),
    Format(N_("R data"), (".rds", ".rda", ".RData"), "binary.r_data", (b"RDX2\n", b"RDX3\n")),
    Format(N_("MATLAB data"), (".mat",), "binary.matlab", (b"MATLAB 5.0 MAT", b"MATLAB 7.3 MAT")),
    Format(N_("GraphPad Prism"), (".pzfx",), "sheets.prism"),
    ARCHIVE,
)


def open_table(file: File) -> "Table":
    """Read the names and the first rows. Fields of `file` that are set overrule the guesses."""
    from roccore.data.readers.access import refusing

    if file.transpose:
        from roccore.data.readers.transposed import read_transposed

        return read_transposed(file, open_table)
    with refusing(file):
        table: Table = import_module(f"{__name__}.{_format_of(file).module}").read(file)
    return table


def _format_of(file: File) -> Format:
    from roccore.data.readers.access import first_bytes

    if file.frame:
        return MEMORY
    if file.pasted is not None:
        return TEXT
    if Path(file.path).is_dir():
        return PARQUET
    start = first_bytes(file)
    fitting = [kind for kind in FORMATS if start.startswith(kind.signatures)] or FORMATS
    return next((kind for kind in fitting if kind.fits(file.path)), fitting[0])
