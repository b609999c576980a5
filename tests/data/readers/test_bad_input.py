import gzip
import os
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import Table, TableCell, TableRow

from roccore.data.readers import FORMATS, open_table
from roccore.data.readers.sheets.sheet_span import spans
from roccore.data.table import limits
from roccore.errors import InputError
from roccore.settings import File
from roccore.tasks import Cancelled, Task

PLAIN = "y,s\n" + "0,0.25\n1,0.5\n" * 2000


@pytest.mark.parametrize("ending", [ending for kind in FORMATS for ending in kind.endings])
def test_empty_and_random_files(opened, ending):
    with pytest.raises(InputError, match="empty"):
        opened(b"", f"a{ending}")
    with pytest.raises(InputError, match=r"binary|damaged"):
        opened(np.random.default_rng(0).bytes(4000), f"a{ending}")


@pytest.mark.parametrize("content", ["\n\n", "y,s\n", ",,\n,,\n", "\ufeff"])
def test_no_rows(opened, content):
    with pytest.raises(InputError, match="empty"):
        opened(content)


def test_missing_locked_and_odd_paths(opened, tmp_path, monkeypatch):
    with pytest.raises(InputError, match="not found"):
        open_table(File(str(tmp_path / "gone.csv")))
    with pytest.raises(InputError, match="no Parquet files"):
        open_table(File(str(tmp_path)))
    if hasattr(os, "mkfifo"):
        with pytest.raises(InputError, match="pipe"):
            opened(os.mkfifo, "pipe.csv")
    table = opened(PLAIN)

    def locked(*_arguments):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr(Path, "open", locked)
    with pytest.raises(InputError, match="locked"):
        table.fetch(["s"])


def test_a_file_that_changes_or_vanishes(opened):
    table = opened(PLAIN)
    labels = table.fetch(["y"])[0]
    table.paths[0].write_text(PLAIN + "1,0.7\n")
    with pytest.raises(InputError, match="changed"):
        table.fetch(["s"])
    table.paths[0].unlink()
    with pytest.raises(InputError, match="not found"):
        table.fetch(["s"])
    assert table.fetch(["y"])[0] is labels and table.fetched("s") is None


@pytest.mark.usefixtures("small_blocks")
def test_cancelling_and_sharing_a_fetch(opened):
    class CancelledHalfway(Task):
        cancelled = property(lambda task: (task.fraction or 0) > 0.5, lambda _task, _value: None)

    table = opened(PLAIN)
    with pytest.raises(Cancelled):
        CancelledHalfway().run(lambda: table.fetch(["s"]))
    assert table.fetched("s") is None
    with ThreadPoolExecutor(3) as pool:
        columns = list(pool.map(lambda name: table.fetch([name])[0], "sss"))
    assert columns[0] is columns[1] is columns[2] and len(columns[0]) == 4000


def test_too_many_rows(opened, monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROWS", 1000)
    with pytest.raises(InputError, match="1,000 rows"):
        opened(PLAIN).fetch(["s"])


def diagonal(path):
    book = openpyxl.Workbook()
    for place in range(1, 4000):
        book.active.cell(place, place, 1)
    book.save(path)


def far_corner_open_document(path):
    book, sheet = OpenDocumentSpreadsheet(), Table(name="A")
    for repeats in (1, 5000):
        row = TableRow(numberrowsrepeated=repeats)
        row.addElement(TableCell(numbercolumnsrepeated=3 * repeats))
        row.addElement(TableCell(valuetype="float", value=1))
        sheet.addElement(row)
    book.spreadsheet.addElement(sheet)
    book.save(str(path))


def inflated_workbook(path):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive, archive.open("xl/a.xml", "w") as member:
        for _megabyte in range(260):
            member.write(b" " * (1 << 20))


def sparse_array(rows):
    return lambda path: np.lib.format.open_memmap(path, "w+", np.float64, (rows,))


PAST_LIMITS = {
    "line.csv": (lambda path: path.write_bytes(b"a" * (18 << 20)), "line of more than 16 MB"),
    "quote.csv": (lambda path: path.write_bytes(PLAIN.encode() * 200 + b'1,"' + b"1,0.5\n" * 3_000_000), "16 MB"),
    "wide.csv": (lambda path: path.write_text(("1.5," * 110_000 + "\n") * 3), "100,000 columns"),
    "packed.csv.gz": (
        lambda path: path.write_bytes(gzip.compress((b"1," + b"0" * 65531 + b".5\n") * 64) * 80),
        "unpacks",
    ),
    "packed.xlsx": (inflated_workbook, "unpacks"),
    "diagonal.xlsx": (diagonal, "stray cells"),
    "corner.ods": (far_corner_open_document, "stray cells"),
    "deep.json": (lambda path: path.write_text("[" * 100_000), "32 levels"),
    "deep.jsonl": (lambda path: path.write_text(('{"a":' * 40 + "1" + "}" * 40 + "\n") * 2), "32 levels"),
    "large.npy": (sparse_array(1_000_000_000), "not enough memory"),
}
CAPPED = """
import resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (2 << 30, 2 << 30))
from roccore.data.readers import open_table
from roccore.errors import InputError
from roccore.settings import File
for path in sys.argv[1:]:
    try:
        table = open_table(File(path))
        print(len(table.fetch(table.names[-1:])[0]), "pandas" in sys.modules, "chardet" in sys.modules)
    except InputError as error:
        print(error)
"""


def run_capped(paths):
    done = subprocess.run([sys.executable, "-c", CAPPED, *paths], capture_output=True, text=True, check=True)
    return done.stdout.splitlines()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the memory cap")
def test_limits_hold_under_a_memory_cap(tmp_path):
    for name, (write, _words) in PAST_LIMITS.items():
        write(tmp_path / name)
    messages = run_capped(tmp_path / name for name in PAST_LIMITS)
    for message, (name, (_write, words)) in zip(messages, PAST_LIMITS.items(), strict=True):
        (tmp_path / name).unlink()
        assert words in message and name in message


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the memory cap")
def test_common_formats_do_not_import_pandas(tmp_path):
    import pyarrow as pa
    import pyarrow.parquet as pq

    (tmp_path / "a.csv").write_text('s;y\n0,5;"a"\n<1;b\n22%;NA\n')
    pq.write_table(pa.table({"s": [0.5, None, 1], "y": ["a", "b", None]}), tmp_path / "a.parquet")
    np.save(tmp_path / "a.npy", np.arange(3))
    assert run_capped(tmp_path.iterdir()) == ["3 False False"] * 3


@pytest.mark.parametrize(("kind", "span"), [(5, 1_048_576 * 16_384), (1, 2 * 3)])  # a number; a formatted blank
def test_the_span_of_a_binary_sheet(tmp_path, kind, span):
    def record(kind, place):
        return bytes([kind, 16]) + place.to_bytes(4, "little") + bytes(12)

    long_record = b"\x93\x01\x80\x80\x80\x01" + b"\x05" * (1 << 21)
    sheet = [long_record, record(0, 1), record(5, 2), record(0, 1_048_575), record(kind, 16_383), b"\x92\x01\x00"]
    with zipfile.ZipFile(tmp_path / "a.xlsb", "w") as archive:
        archive.writestr("xl/worksheets/sheet1.bin", b"".join(sheet))
        assert spans(archive)["xl/worksheets/sheet1.bin"].cells == span
