"""No row is dropped, no two ids become one, and one odd cell does not stop the rest."""

import datetime
import uuid

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat
import pytest

from roccore.data.readers.sheets import workbook
from roccore.data.table.keys import key_codes
from roccore.errors import ChoiceNeeded, InputError
from roccore.options.flags import as_flags

COMPANIES = "name,default,score\nShell,0,3.1\nBP,0,4.0\nEni,0,4.4\nExxon,0,5.2\nRepsol,1,4.9\nOMV,1,6.3\nGalp,1,7.0\n"


def sheet_of(text):
    def write(path):
        book = openpyxl.Workbook()
        for line in text.splitlines():
            book.active.append([float(cell) if cell[:1].isdigit() else cell or None for cell in line.split(",")])
        book.save(path)

    return write


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
@pytest.mark.parametrize(
    ("last", "rows"),
    [
        ("Total,1,7.7", 8),
        ("Total,0,2.5", 8),
        ("\nTotal,1,7.7", 8),
        ("\nTotal,3,34.9", 7),
        ("Total,1,", 8),
        ("Total Energies,1,77.7", 8),
        ("Count Basie,0,3.3", 8),
        ("Mean Girls,1,7.7", 8),
        ("Total,1,7.7\nSum,4,42.6", 8),
        ("Total,3,34.9", 7),
        ("Total,,34.9", 7),
        ("Count,7,7", 7),
        ("Mean,0.43,4.99", 7),
        ("Mean,0,5.0", 7),
        ("Median,0,4.9", 7),
        ("Min,0,3.1\nMax,1,7.0", 7),
    ],
)
def test_a_last_row_with_the_name_of_a_summary(opened, name, last, rows):
    text = f"{COMPANIES}{last}\n"
    assert len(opened(text if name == "a.csv" else sheet_of(text), name).fetch(["score"])[0]) == rows


@pytest.mark.parametrize(("last", "is_data"), [("Total,1,7.7", True), ("Total,1,4497.0", False)])
def test_a_total_under_a_long_table_with_one_positive(opened, last, is_data):
    text = "name,y,s\n" + "".join(f"n{row},{int(row == 3)},{row % 10}.5\n" for row in range(900)) + last
    assert len(opened(text).fetch(["s"])[0]) == 900 + is_data


UUIDS = [uuid.UUID(int=3**80 + number).bytes for number in range(3)]
PICTURES = [b"\x89PNG" + bytes(100) + bytes([number]) for number in range(3)]


@pytest.mark.parametrize(
    ("values", "kind"),
    [
        (UUIDS, pa.uuid()),
        (UUIDS, pa.binary(16)),
        (UUIDS, pa.binary()),
        ([b"\0\t", b"\0\n", b"\0 "], pa.binary(2)),
        ([b"a", b"\xff", b"\xfe"], pa.large_binary()),
        (PICTURES, pa.binary()),
        ([[1], [1, 2], [2]], pa.list_(pa.int8())),
        ([[("a", 1)], [("a", 2)], []], pa.map_(pa.string(), pa.int8())),
        (['{"a":1}', '{"a":2}', "{}"], pa.json_()),
        ([1, 2, 3], pa.timestamp("ms", "Nowhere/Else")),
    ],
)
def test_ids_of_any_type_stay_apart(opened, values, kind):
    ids = pa.array([*values, None, values[1]], kind)
    table = opened(lambda path: pq.write_table(pa.table({"id": ids}), path, row_group_size=2), "a.parquet")
    assert key_codes((table, "id"))[0].tolist() == [0, 1, 2, -1, 1]


@pytest.mark.parametrize("kind", [pa.uuid(), pa.binary(16)])
def test_uuids_are_spelled_as_in_text(opened, cells, kind):
    table = opened(lambda path: pq.write_table(pa.table({"id": pa.array(UUIDS, kind)}), path), "a.parquet")
    assert cells(table)["id"] == [str(uuid.UUID(bytes=value)) for value in UUIDS]


def test_pandas_intervals_stay_apart(opened):
    table = opened(pd.DataFrame({"band": pd.arrays.IntervalArray.from_breaks([0, 1, 2])}).to_parquet, "a.parquet")
    assert len(table.fetch(["band"])[0].words) == 2


@pytest.mark.parametrize("version", [5, 8])
def test_a_cut_transport_file(opened, tmp_path, version):
    frame = pd.DataFrame({"Y": [0, 1] * 20, "S": np.arange(40) / 7, "NAME": "abc"})
    table = opened(lambda path: pyreadstat.write_xport(frame, path, file_format_version=version), "whole.xpt")
    assert table.rows == 40
    content = (tmp_path / "whole.xpt").read_bytes()
    for lost in (1, 80, 160, 400):
        with pytest.raises(InputError, match="cut short"):
            opened(content[:-lost], "cut.xpt")
    with pytest.raises(InputError, match="several data sets"):
        opened(content + content[240:], "two.xpt")


def test_a_transport_file_cut_between_rows_that_says_how_many_it_had(opened, tmp_path):
    pyreadstat.write_xport(pd.DataFrame({"Y": [0, 1] * 20, "S": 0.5}), tmp_path / "a.xpt", file_format_version=8)
    with pytest.raises(InputError, match="35 of its 40 rows"):
        opened((tmp_path / "a.xpt").read_bytes()[:-80], "cut.xpt")


@pytest.mark.parametrize(
    ("name", "write", "shown_as", "count", "text"),
    [
        ("a.dta", pyreadstat.write_dta, "%td", 366, "1961-01-01"),
        ("a.dta", pyreadstat.write_dta, "%tc", 61_000, "1960-01-01 00:01:01"),
        ("a.sav", pyreadstat.write_sav, "DATE11", 86_400, "1582-10-15"),
        ("a.sav", pyreadstat.write_sav, "DATETIME20", 61, "1582-10-14 00:01:01"),
        ("a.xpt", pyreadstat.write_xport, "DATE9", 366, "1961-01-01"),
    ],
)
@pytest.mark.parametrize("impossible", [1e17, -1e17])
def test_an_impossible_date_in_a_statistical_file(opened, cells, name, write, shown_as, count, text, impossible):
    frame = pd.DataFrame({"y": [0, 1], "visit": [count, impossible], "s": [0.5, 0.75], "born": [count, count]})
    formats = dict.fromkeys(["visit", "born"], shown_as)
    table = opened(lambda path: write(frame, path, variable_format=formats), name)
    assert cells(table) == {"y": [0, 1], "visit": [text, None], "s": [0.5, 0.75], "born": [text, text]}


@pytest.mark.parametrize(("number", "shown_as"), [(1e10, "[h]:mm"), (-1e300, "yyyy-mm-dd"), (-3e9, "[h]:mm:ss")])
def test_an_impossible_date_in_a_workbook(opened, cells, number, shown_as):
    def write(path):
        book = openpyxl.Workbook()
        for row in [["y", "s", "visit"], [0, 0.5, datetime.date(2020, 1, 2)], [1, 1e-10, number]]:
            book.active.append(row)
        book.active["C3"].number_format = shown_as
        book.save(path)

    assert cells(opened(write, "a.xlsx")) == {"y": [0, 1], "s": [0.5, 1e-10], "visit": ["2020-01-02", number]}


@pytest.mark.parametrize(("stray", "line"), [("AV1000000", 1_000_000), ("XFD3000", 3000), ("XFD1048576", 1_048_576)])
def test_a_stray_cell_far_from_the_table(opened, cells, monkeypatch, stray, line):
    def write(path):
        book = openpyxl.Workbook()
        sheet = book.create_sheet("Data & more")
        for row, values in enumerate([["y", "s"], ["ill", 0.5], [None, 0.75], ["well", 0.25], ["well", 0.125]], 3):
            sheet.cell(row, 2, values[0])
            sheet.cell(row, 4, values[1])
        sheet.merge_cells("B4:B5")
        sheet[stray] = "x"
        book.save(path)

    laid_out, rows = [], workbook._rows
    monkeypatch.setattr(workbook, "_rows", lambda sheet: laid_out.append(sheet.height * sheet.width) or rows(sheet))
    table = opened(write, "a.xlsx")
    assert max(laid_out) < 100
    assert cells(table, ["y", "s"]) == {"y": ["ill", "ill", "well", "well", None], "s": [0.5, 0.75, 0.25, 0.125, None]}
    assert table.lines(np.arange(5)).tolist() == [4, 5, 6, 7, line]


@pytest.mark.usefixtures("small_blocks")
def test_an_older_encoding_that_shows_only_late_is_asked_about(opened, cells):
    content = ("y,s\n" + "positif,0.5\n" * 1000 + "négatif,0.25\n").encode("cp1252")
    with pytest.raises(ChoiceNeeded) as asked:
        opened(content).fetch(["y"])
    assert as_flags(asked.value.ways_out) == "--encoding cp1252"
    assert cells(opened(content, encoding="cp1252"))["y"][-1] == "négatif"


@pytest.mark.usefixtures("small_blocks")
@pytest.mark.parametrize("shift", range(6))
def test_utf8_whose_first_letter_straddles_the_sample(opened, cells, shift):
    text = "y" + "y" * shift + ",s\n" + "a,0.5\n" * 340 + "阳性,0.25\n"
    assert cells(opened(text))["y" + "y" * shift][-1] == "阳性"
