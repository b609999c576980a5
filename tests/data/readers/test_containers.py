"""Zip archives and folders of CSV parts."""

import gc
import gzip
import tempfile
import zipfile

import numpy as np
import pandas as pd
import pytest

from roccore.data.readers import open_table
from roccore.data.table import limits
from roccore.errors import ChoiceNeeded, InputError
from roccore.settings import File

TEXT, CELLS = "y,s\n0,0.25\n1,0.5\n", {"y": [0, 1], "s": [0.25, 0.5]}


def zipped(members):
    def write(path):
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in members.items():
                archive.writestr(name, content)

    return write


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    (folder := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


@pytest.mark.parametrize(
    ("name", "content"),
    [("../../t.csv", TEXT), ("data/t.parquet", pd.DataFrame(CELLS).to_parquet())],
    ids=["csv", "pq"],
)
def test_the_one_table_in_a_zip_leaves_no_copy(opened, cells, scratch, name, content):
    table = opened(zipped({name: content, "README.txt": "Hello", "__MACOSX/._t.csv": "\0"}), "a.zip")
    assert cells(table) == CELLS
    assert (table.name, [path.name for path in table.paths], table.file.path[-5:]) == ("a.zip", ["a.zip"], "a.zip")
    del table
    gc.collect()
    assert not list(scratch.iterdir())
    assert not (scratch.parent / "t.csv").exists()


def test_zips_with_several_tables_or_none(opened, cells):
    both = zipped({"a.csv": "y,s\n1,1\n", "b.csv": TEXT})
    with pytest.raises(ChoiceNeeded, match=r"a\.csv, b\.csv"):
        opened(both, "a.zip")
    assert cells(opened(both, "a.zip", sheet="b.csv")) == CELLS
    with pytest.raises(InputError, match="no table"):
        opened(zipped({"a.png": "x", "inner.zip": "x"}), "a.zip")


@pytest.mark.parametrize("twice", [False, True])
def test_a_zip_keeps_to_the_limits(opened, scratch, monkeypatch, twice):
    monkeypatch.setattr(limits, "SMALL_UNPACKED_BYTES", 1000)
    rows = b"0,0\n" * 1_000_000
    with pytest.raises(InputError, match="500 times"):
        opened(zipped({"a.csv.gz": gzip.compress(rows)} if twice else {"a.csv": rows}), "a.zip")
    assert not list(scratch.iterdir())


def folder_of(root, parts):
    for name, text in parts.items():
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).write_bytes(gzip.compress(text.encode()) if name.endswith(".gz") else text.encode())
    return open_table(File(str(root)))


def test_parts_in_counting_order_with_partitions(tmp_path, cells):
    parts = {"site=A/p10.csv": "s,y\n0.75,1", "site=A/p2.csv.gz": TEXT, "site=B/p0.csv": "y,s\n\n0,0.1\n"}
    table = folder_of(tmp_path, parts | {"site=B/p1.csv": "y,s\n", "site=B/p2.csv": "", "_SUCCESS": ""})
    assert cells(table) == {"y": [0, 1, 1, 0], "s": [0.25, 0.5, 0.75, 0.1], "site": ["A", "A", "A", "B"]}
    assert table.lines(np.arange(4)).tolist() == [2, 3, 5, 8]
    assert table.skipped["empty"].tolist() == [7]


def test_long_parts_without_names(tmp_path, cells):
    table = folder_of(tmp_path, {f"part-{number}": f"0,0.25\n1,0.{number}\n" * 2000 for number in range(1, 4)})
    assert not table.head_is_all
    assert cells(table)["column 2"][3999::4000] == [0.1, 0.2, 0.3]


def test_parts_of_different_tables(tmp_path):
    with pytest.raises(InputError, match="other columns"):
        folder_of(tmp_path, {"a.csv": TEXT, "b.csv": "y,t\n0,0.1\n"})
