import gzip
import json
from decimal import Decimal
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat
import pytest

from roccore.data.readers import open_table
from roccore.errors import ChoiceNeeded, InputError
from roccore.settings import File

DATA = {"y": [0, 1, 0, 1], "s": [0.22, None, 1.234, 0.75], "g": ["a", "b", "a", "b"]}
FRAME = pd.DataFrame(DATA)
ROWS = [list(DATA), *map(list, zip(*DATA.values(), strict=True))]

WRITERS = {
    "a.xlsx": lambda frame, path: frame.to_excel(path, index=False),
    "offset.xlsx": lambda frame, path: frame.to_excel(path, startrow=3, startcol=2),
    "a.parquet": lambda frame, path: frame.to_parquet(path, row_group_size=1000),
    "parquet.csv": lambda frame, path: frame.to_parquet(path),
    "a.feather": lambda frame, path: frame.to_feather(path, chunksize=1000),
    "a.jsonl": lambda frame, path: frame.to_json(path, orient="records", lines=True),
    "a.jsonl.gz": lambda frame, path: frame.to_json(path, orient="records", lines=True),
    "lines.json": lambda frame, path: frame.to_json(path, orient="records", lines=True),
    **{
        f"{orient}.json": lambda frame, path, orient=orient: frame.to_json(path, orient=orient, indent=1)
        for orient in ["records", "columns", "index", "split", "table"]
    },
    "lists.json": lambda frame, path: path.write_text(json.dumps({"model": "m", **frame.to_dict("list")})),
    "inner.json": lambda frame, path: path.write_text(json.dumps({"n": 4, "run": {"rows": frame.to_dict("records")}})),
    "rows.json": lambda frame, path: path.write_text(json.dumps([list(frame), *frame.to_numpy().tolist()])),
    "a.npz": lambda frame, path: np.savez_compressed(path, y=frame.y, s=frame.s, g=frame.g.to_numpy("U"), seed=3),
    "a.npy": lambda frame, path: np.save(path, frame.to_records(index=False, column_dtypes={"g": "S1", "s": ">f8"})),
    "a.sav": pyreadstat.write_sav,
    "a.zsav": lambda frame, path: pyreadstat.write_sav(frame, path, compress=True),
    "a.dta": pyreadstat.write_dta,
    "a.xpt": pyreadstat.write_xport,
}


def workbook(sheets, merged=()):
    def write(path):
        book = openpyxl.Workbook()
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
            for area in merged:
                sheet.merge_cells(area)
        book.save(path)

    return write


@pytest.mark.parametrize("repeats", [1, 1300])
@pytest.mark.parametrize("name", WRITERS)
def test_each_format_gives_the_same_table(opened, cells, name, repeats):
    frame = pd.concat([FRAME] * repeats, ignore_index=True)
    table = opened(lambda path: WRITERS[name](frame, path), name)
    assert table.head_is_all == (repeats == 1)
    assert cells(table, ["s", "g", "y"]) == {name: values * repeats for name, values in DATA.items()}
    assert table.rows == len(frame)
    assert table.fetched("y").numbers.dtype == np.int8
    assert list(table.fetch_text("y").words) == ["0", "1"]


@pytest.mark.parametrize("name", WRITERS)
def test_a_file_cut_short_is_refused(opened, tmp_path, name):
    WRITERS[name](pd.concat([FRAME] * 100, ignore_index=True), tmp_path / name)
    content = (tmp_path / name).read_bytes()
    with pytest.raises(InputError, match="cut short"):
        opened(content[: len(content) * 2 // 3 + 3], name).fetch(["s"])


def test_opendocument_and_portable(opened, cells):
    assert cells(opened(lambda path: FRAME.to_excel(path, index=False, engine="odf"), "a.ods")) == DATA
    assert cells(opened(lambda path: pyreadstat.write_por(FRAME[["y"]], path), "a.por")) == {"Y": DATA["y"]}
    assert cells(opened("y\ts\n0\t0.5\n1\t0.7\n", "text.xls")) == {"y": [0, 1], "s": [0.5, 0.7]}


def test_a_workbook_as_people_keep_it():
    table = open_table(File(str(Path(__file__).parents[2] / "cases" / "workbook.xlsx")))
    marker = table.fetch(["Marker"])[0]
    assert (table.file.sheet, table.file.header, table.sheets, table.rows) == ("Data", 3, ("Notes", "Data"), 24)
    assert marker.codes is None and marker.numbers[:2].tolist() == [0.22, 0.335]
    assert table.lines(np.array([0, 23])).tolist() == [4, 27]
    assert table.skipped["footer"].tolist() == [29]


def test_typed_numbers_are_not_read_as_text(opened, cells):
    rows = [[], [None, "y", "s"], [None, True, 1.234], [None, None, "0,5"], [None, False, "<1"], [None, False, "1,5"]]
    table = opened(workbook({"A": rows}, merged=["B3:B4"]), "a.xlsx")
    assert cells(table) == {"y": ["true", "true", "false", "false"], "s": [1.234, 0.5, "<1", 1.5]}
    assert table.lines(np.arange(4)).tolist() == [3, 4, 5, 6]


def test_several_sheets_need_a_choice(opened, cells):
    write = workbook({"Train": ROWS, "Test set": ROWS[:4], "Notes": [["by hand"]]})
    with pytest.raises(ChoiceNeeded) as asked:
        opened(write, "a.xlsx")
    assert (asked.value.field, asked.value.candidates) == ("sheet", ("Train", "Test set"))
    assert cells(opened(write, "a.xlsx", sheet="test set"))["y"] == [0, 1, 0]
    with pytest.raises(ChoiceNeeded, match="Train"):
        opened(write, "a.xlsx", sheet="Other")


def test_arrow_types(opened, cells):
    columns = {
        "flag": pa.array([True, None, False]),
        "single": pa.array([0.35, None, 1], pa.float32()),
        "exact": pa.array([Decimal("0.1"), Decimal("0.7"), None]),
        "level": pa.DictionaryArray.from_arrays([2, None, 0], ["low", "mid", "high"], ordered=True),
        "p": pa.array([[0.9, 0.1], None, [0.2, 0.8]]),
        "model": pa.array([{"s": 1}, None, {"s": 3}]),
        "picture": pa.array([b"\xff", None, b"\xfe"]),
    }
    table = opened(lambda path: pq.write_table(pa.table(columns), path), "a.parquet")
    found = cells(table)
    assert found["flag"] == ["true", None, "false"]
    assert found["exact"] == [0.1, 0.7, None]
    assert found["level"] == ["high", None, "low"]
    assert (found["p.1"], found["model.s"]) == ([0.1, None, 0.8], [1, None, 3])
    assert table.fetched("single").numbers.dtype == np.float32
    assert table.fetched("level").ordered and list(table.fetched("level").words) == ["low", "mid", "high"]


def test_a_folder_of_parts(opened, cells, tmp_path):
    def write(path):
        FRAME.to_parquet(path, partition_cols=["y"])
        (path / "_SUCCESS").touch()

    table = opened(write, "out")
    assert cells(table, ["y"]) == {"y": [0, 0, 1, 1]}
    assert cells(table, ["s"]) == {"s": [0.22, 1.234, None, 0.75]}
    assert len(table.paths) == 2
    FRAME[["s"]].to_parquet(tmp_path / "out" / "z.parquet")
    with pytest.raises(InputError, match="other columns"):
        open_table(table.file)


@pytest.mark.parametrize("turn", [np.asarray, np.transpose, np.asfortranarray])
def test_an_array_of_probabilities(opened, turn):
    second = np.linspace(0, 1, 20, dtype=np.float32)
    table = opened(lambda path: np.save(path, turn(np.c_[1 - second, second])), "a.npy")
    assert table.names == ("column 1", "column 2") and not table.has_header
    found = table.fetch(["column 2"])[0].numbers
    assert found.dtype == np.float32 and np.array_equal(found, second)


@pytest.mark.parametrize("save", [np.save, np.savez])
def test_pickles_are_refused(opened, save):
    with pytest.raises(InputError, match="pickled"):
        opened(lambda path: save(path, np.array([{}, 1], object)), "a.npy" if save is np.save else "a.npz")


def test_lists_of_unequal_length(opened, cells):
    per_class = {"genuine": [0.9, 0.8], "impostor": [0.1, 0.2, 0.3]}
    assert cells(opened(json.dumps(per_class), "a.json")) == {**per_class, "genuine": [0.9, 0.8, None]}
    with pytest.raises(InputError, match="y: 2, s: 3"):
        opened('{"y": [0, 1], "s": [0.1, 0.2, 0.3]}', "a.json")


def test_json_shapes(opened, cells):
    assert cells(opened("[0.5, NaN, Infinity]", "a.json")) == {"column 1": [0.5, None, np.inf]}
    assert cells(opened('{"a": 0.5, "b": 1}', "a.json")) == {"id": ["a", "b"], "value": [0.5, 1]}
    assert cells(opened('[{"m": {"p": [1, 2]}}, {"y": "3"}]', "a.json")) == {
        "m.p.0": [1, None],
        "m.p.1": [2, None],
        "y": [None, 3],
    }
    assert cells(opened(gzip.compress(b'{"a": [{"s": 1}], "b": [{"s": 2}]}'), "a.json.gz", sheet="b")) == {"s": [2]}


@pytest.mark.usefixtures("small_blocks")
def test_json_lines_with_late_oddities(opened, cells):
    usual = '{"y": 1, "s": 0.5}\n' * 1000
    table = opened(usual + '\n{"s": "<1", "y": 0}\n{"s": NaN}\n' + usual, "a.jsonl")
    assert cells(table)["s"] == [0.5] * 1000 + ["<1", None] + [0.5] * 1000
    assert table.lines(np.array([999, 1000, 2001])).tolist() == [1000, 1002, 2003]
    with pytest.raises(InputError, match="line 1001"):
        opened(usual + '{"y": 1, "s"\n' + usual, "a.jsonl").fetch(["s"])


def test_value_labels_and_declared_missing_codes(opened, cells):
    frame, labels = pd.DataFrame({"y": [1, 2, 9.0], "s": [0.5, -99, 1]}), {"y": {1: "ill", 2: "well"}}

    def write(path):
        pyreadstat.write_sav(frame, path, variable_value_labels=labels, missing_ranges={"y": [9], "s": [-99]})

    table = opened(write, "a.sav")
    assert cells(table) == {"y": [1, 2, None], "s": [0.5, None, 1]}
    assert table.head["y"].value_labels == table.fetched("y").value_labels == labels["y"]
    table = opened(lambda path: pyreadstat.write_dta(frame, path, variable_value_labels=labels), "a.dta")
    assert table.fetch(["y"])[0].value_labels == labels["y"]


def test_stata_floats_stay_single(opened):
    frame = pd.DataFrame({"s": np.array([5.1, np.nan], np.float32)})
    column = opened(lambda path: frame.to_stata(path), "a.dta").fetch(["s"])[0]
    assert column.numbers.dtype == np.float32
    assert [column.text(0), column.text(1)] == ["5.1", ""]


def test_arff(opened, cells):
    head = "% made up\n@relation r\n@attribute 'my score' numeric\n@ATTRIBUTE y {'it\\'s, so',no}\n@data\n"
    table = opened(head + "0.5,'it\\'s, so'\n% gap\n?, no\n1,?\n", "a.arff")
    assert cells(table) == {"my score": [0.5, None, 1], "y": ["it's, so", "no", None]}
    assert table.lines(np.arange(3)).tolist() == [6, 8, 9]
    with pytest.raises(InputError, match="sparse"):
        opened(head + "{0 1}\n", "a.arff")


def test_names_merged_over_two_rows_and_notes_beside_them(opened, cells):
    rows = [["yes", 61, 0.5], ["no", 48, 0.25], ["yes", 55, 0.75], ["no", 70, 0.125], ["no", 66, 0.375]]
    expected = dict(zip(["Disease", "Age", "Troponin"], map(list, zip(*rows, strict=True)), strict=True))
    merged = workbook({"a": [["Disease", "Results"], [None, "Age", "Troponin"], *rows]}, ["A1:A2", "B1:C1"])
    assert cells(opened(merged, "merged.xlsx")) == expected
    noted = workbook({"a": [[*expected, None, "AUC", 0.8], *rows]})
    assert cells(opened(noted, "noted.xlsx"), list(expected)) == expected


@pytest.mark.parametrize("version", [5, 8])
def test_sas_transport_beyond_the_first_rows(opened, cells, version):
    columns = {"DX": ["case", "control"] * 3000, "MARKER": [None, *(row / 8 for row in range(5999))]}
    table = opened(
        lambda path: pyreadstat.write_xport(pd.DataFrame(columns), path, file_format_version=version), "a.xpt"
    )
    assert cells(table) == columns


@pytest.mark.parametrize("cell", [0.25, 3, {"score": 0.25}])
def test_a_long_json_list(opened, cells, cell):
    [column] = cells(opened(json.dumps([cell] * 400_000), "long.json")).values()
    assert column == [cell["score"] if isinstance(cell, dict) else cell] * 400_000
