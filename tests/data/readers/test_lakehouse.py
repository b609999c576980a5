"""Folders that keep replaced rows. The logs follow the Delta Lake protocol."""

import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from roccore.data.readers import open_table
from roccore.errors import InputError
from roccore.settings import File

START = [{"protocol": {"minReaderVersion": 1}}, {"metaData": {"configuration": {}}}]


def part(path, scores):
    path.parent.mkdir(parents=True, exist_ok=True)
    pq.write_table(pa.table({"score": scores}), path)


def commit(root, version, actions):
    (root / "_delta_log").mkdir(exist_ok=True)
    (root / "_delta_log" / f"{version:020}.json").write_text("\n".join(map(json.dumps, actions)))


def add(path, site, **more):
    return {"add": {"path": path, "partitionValues": {"site": site}, **more}}


@pytest.fixture
def delta(tmp_path):
    for name, score in {"site=A/old": 1, "site=A/new": 2, "site=B%20C/kept": 3, "site=A/uncommitted": 4}.items():
        part(tmp_path / f"{name}.parquet", [score])
    commit(tmp_path, 0, [*START, add("site=A/old.parquet", "A"), add("site=B%2520C/kept.parquet", "B C")])
    commit(tmp_path, 1, [add("site=A/new.parquet", "A"), {"remove": {"path": "site=A/old.parquet"}}])
    return tmp_path


def test_only_live_parts_are_read(delta, cells):
    assert cells(open_table(File(str(delta)))) == {"score": [2, 3], "site": ["A", "B C"]}
    assert cells(open_table(File(str(delta / "site=A"))))["score"] == [2]


def test_a_log_that_begins_at_a_checkpoint(delta, cells):
    texts = pa.map_(pa.string(), pa.string())
    schema = pa.schema(
        {
            "add": pa.struct({"path": pa.string(), "partitionValues": texts}),
            "protocol": pa.struct({"minReaderVersion": pa.int32()}),
            "metaData": pa.struct({"configuration": texts}),
        }
    )
    actions = [*START, add("site=A/old.parquet", "A"), add("site=B%2520C/kept.parquet", None)]
    (delta / "_delta_log" / f"{0:020}.json").unlink()
    with pytest.raises(InputError, match="Delta Lake"):
        open_table(File(str(delta)))
    pq.write_table(pa.Table.from_pylist(actions, schema), delta / "_delta_log" / f"{0:020}.checkpoint.parquet")
    assert cells(open_table(File(str(delta)))) == {"score": [2, 3], "site": ["A", None]}


@pytest.mark.parametrize(
    "action",
    [
        add("site=A/new.parquet", "A", deletionVector={"storageType": "u", "cardinality": 1}),
        add("site=A/gone.parquet", "A"),
        add("../elsewhere.parquet", "A"),
        {"metaData": {"configuration": {"delta.columnMapping.mode": "name"}}},
        {"protocol": {"minReaderVersion": 3, "readerFeatures": ["unheardOf"]}},
        {"protocol": {"minReaderVersion": 4}},
        "not an action",
    ],
)
def test_what_the_files_alone_do_not_show_is_refused(delta, action):
    commit(delta, 2, [action])
    with pytest.raises(InputError, match=r"Delta Lake.*plain Parquet or CSV"):
        open_table(File(str(delta)))


@pytest.mark.parametrize("inside", ["", "data", "data/site=A"])
@pytest.mark.parametrize(
    ("marker", "name"), [("metadata/00001-5c.metadata.json", "Iceberg"), (".hoodie/hoodie.properties", "Hudi")]
)
def test_other_table_formats_are_refused_by_name(tmp_path, marker, name, inside):
    part(tmp_path / "data/site=A/a.parquet", [1])
    (tmp_path / marker).parent.mkdir()
    (tmp_path / marker).write_text("{}")
    with pytest.raises(InputError, match=name):
        open_table(File(str(tmp_path / inside)))


def test_a_table_among_plain_parts_is_refused(tmp_path):
    part(tmp_path / "run=1/a.parquet", [1])
    commit(tmp_path / "run=1", 0, START)
    with pytest.raises(InputError, match="Delta Lake"):
        open_table(File(str(tmp_path)))


def test_a_plain_folder_beside_other_metadata_is_read(tmp_path, cells):
    part(tmp_path / "scores/a.parquet", [1])
    (tmp_path / "metadata").mkdir()
    (tmp_path / "metadata/run.metadata.json").write_text("{}")
    assert cells(open_table(File(str(tmp_path / "scores")))) == {"score": [1]}
