"""Cutting out columns before Arrow parses them changes no cell, and hides no bad line."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from roccore.data.readers import open_table
from roccore.data.readers.text import fields, stream
from roccore.data.readers.text.records import Syntax
from roccore.errors import InputError
from roccore.settings import File


def cells(width, rows):
    random = np.random.default_rng(width)
    grid = random.normal(size=(rows, width)).round(4).astype(str).astype(object)
    grid[:, 0], grid[:, -1] = [f"id {row}" for row in range(rows)], random.choice(["是", "no", ""], rows)
    grid[:, 3], grid[5, 4], grid[6, 4] = random.integers(0, 2, rows).astype(str), "", "NA"
    return [[f"c{place}" for place in range(width)], *grid.tolist()]


def read(path, lines, wanted, ending="\n"):
    path.write_bytes("".join(",".join(line) + ending for line in lines).encode())
    table = open_table(File(str(path)))
    columns = table.fetch([table.names[place] for place in wanted])
    return [[column.text(row) for row in range(len(column))] for column in columns]


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr(stream, "CHUNK_BYTES", 1 << 13)


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("width", [60, 600])
@pytest.mark.parametrize("wanted", [[4], [-1, 3, 0, 4], [1, 2]])
def test_the_same_cells(tmp_path, monkeypatch, width, wanted, ending):
    lines = cells(width, 12000 // width)
    quick = read(tmp_path / "a.csv", lines, wanted, ending)
    monkeypatch.setattr(fields.Fields, "find", lambda *_: None)
    assert quick == read(tmp_path / "a.csv", lines, wanted, ending)
    assert len(quick[0]) == len(lines) - 1


def test_a_long_line_is_not_made_up_for_by_a_short_one(tmp_path):
    lines = cells(60, 400)
    lines[200].append("7")
    lines[201].pop()
    with pytest.raises(InputError, match="line 201 has 61 fields"):
        read(tmp_path / "a.csv", lines, [1, 2])


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.data(), st.integers(1, 40), st.sampled_from(["\n", "\r\n", "\r"]))
def test_any_columns_are_cut_as_by_splitting(data, width, ending):
    line = st.lists(st.sampled_from(["", "1", "0.25", "x" * 63, "y" * 130]), min_size=width, max_size=width)
    lines = data.draw(st.lists(line, min_size=1, max_size=4))
    places = sorted(data.draw(st.sets(st.integers(0, width - 1), min_size=1)))
    text = "".join(",".join(line) + ending for line in lines).encode()
    found = fields.Fields.find(text, Syntax(","), width)
    assert found.only(places).decode() == "".join(",".join(line[place] for place in places) + "\n" for line in lines)
    assert fields.Fields.find(text, Syntax(","), width + 1) is None
