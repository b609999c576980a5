"""Thousands of columns are read in bulk, with the result that they have when read one by one."""

import numpy as np
import pytest

from roccore.data.guess.profiles import Profile
from roccore.data.readers import open_table
from roccore.data.readers.text import wide
from roccore.settings import File

ODD_CELLS = ["0.25", "NA", "", "n/a", "<0.01", "12%", "inf", "9007199254740993", '"1,5"', "-"]


def contents(path):
    table = open_table(File(str(path)))
    return [(one.name, [one.text(row) for row in range(len(one))]) for one in table.fetch(table.names)]


@pytest.mark.parametrize(("separator", "mark", "odd"), [*((",", ".", odd) for odd in ODD_CELLS), (";", ",", "NA")])
def test_a_wide_file_reads_as_a_narrow_one(tmp_path, monkeypatch, separator, mark, odd):
    random = np.random.default_rng(0)
    rows = [
        [
            f'"case {row}"',
            *(f"{each:.4f}".replace(".", mark) for each in random.normal(size=520)),
            str(row),
            "ab"[row % 2],
        ]
        for row in range(9)
    ]
    rows[4][300] = rows[5][-2] = odd
    lines = [["A title"], [f"m{place}" for place in range(523)], *rows]
    (path := tmp_path / "wide.csv").write_text("\n".join(map(separator.join, lines)) + "\n")
    found, head = contents(path), open_table(File(str(path))).head
    assert found[0] == ("m0", [f"case {row}" for row in range(9)])
    assert Profile.of_each(head.values(), True) == {name: Profile.of(one, True) for name, one in head.items()}
    monkeypatch.setattr(wide, "WIDE", 10_000)
    assert found == contents(path)
