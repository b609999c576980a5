"""Long tables that the first rows do not give away, and large tables that only look like long ones."""

import numpy as np
import pandas as pd
import pytest

from roccore.data.readers.base import FileTable
from roccore.data.store import DataStore
from roccore.data.table.table import HEAD_ROWS
from roccore.errors import ChoiceNeeded
from roccore.settings import File, Source

ROWS = 200_000


def load(folder, frame, name="data.csv"):
    path = folder / name
    frame.to_parquet(path) if path.suffix == ".parquet" else frame.to_csv(path, index=False)
    return DataStore().load(Source(File(str(path))))


def long_table(ids, labels):
    random = np.random.default_rng(1)
    cases = pd.DataFrame({"patient": ids, "label": labels})
    return pd.concat([cases.assign(net=net, score=random.random(len(ids)).round(3)) for net in "ab"], ignore_index=True)


@pytest.mark.parametrize(("name", "prefix"), [("data.csv", ""), ("data.csv", "P"), ("data.parquet", "")])
def test_a_shuffled_table_without_a_pair_in_its_first_rows_is_not_pooled(tmp_path, name, prefix):
    random = np.random.default_rng(0)
    ids = np.char.add(prefix, np.arange(ROWS).astype(str)) if prefix else np.arange(ROWS)
    frame = long_table(ids, random.integers(0, 2, ROWS)).sample(frac=1, random_state=0)
    first = frame[: 2 * HEAD_ROWS].drop_duplicates("patient")[:HEAD_ROWS]  # as is usual among millions of rows
    with pytest.raises(ChoiceNeeded, match="same cases come again for each “net”"):
        load(tmp_path, pd.concat([first, frame.drop(first.index)]), name)


@pytest.mark.parametrize("order", ["shuffled", "by patient", "by model"])
def test_some_cases_entered_twice_do_not_hide_a_long_table(tmp_path, order):
    random = np.random.default_rng(0)
    ids = random.permutation(np.append(np.arange(30_000), np.arange(0, 30_000, 5)))
    frame = long_table(ids * 7919, random.integers(0, 2, 30_000)[ids]).sample(frac=1, random_state=0)
    frame = frame.sort_values({"shuffled": [], "by patient": "patient", "by model": "net"}[order], kind="stable")
    with pytest.raises(ChoiceNeeded, match="same cases come again"):
        load(tmp_path, frame)


def test_rows_that_pair_only_by_position_are_still_found(tmp_path):
    frame = long_table(np.arange(9000) // 3, np.random.default_rng(0).integers(0, 2, 9000))
    with pytest.raises(ChoiceNeeded, match="same cases come again"):
        load(tmp_path, frame.sort_values("patient", kind="stable"))


@pytest.mark.parametrize(("rows_each", "order"), [(1, []), (5, []), (5, "patient"), (20, "site")])
def test_patients_beside_a_site_take_one_pass(tmp_path, monkeypatch, rows_each, order):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "patient": random.permutation(ROWS) // rows_each,
            "site": random.choice(["north", "south", "east"], ROWS),
            "label": random.integers(0, 2, ROWS),
            "score": random.random(ROWS).round(3),
        }
    )
    passes, read = [], FileTable._read
    monkeypatch.setattr(FileTable, "_read", lambda *given: passes.append(given[1]) or read(*given))
    dataset = load(tmp_path, frame.sort_values([order, "patient"] if order else [], kind="stable"))
    assert dataset.models is None
    assert [sorted(names) for names in passes] == [["label", "score", "site"][: 2 + (rows_each > 1)]]
