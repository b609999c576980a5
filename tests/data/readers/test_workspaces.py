"""R, MATLAB and Prism files."""

from pathlib import Path

import numpy as np
import pytest
from scipy.io import savemat

from roccore.data.readers import open_table
from roccore.data.table import limits
from roccore.errors import ChoiceNeeded, InputError
from roccore.settings import File

R_FILES = Path(__file__).parents[2] / "reference" / "r_files"
SCORES = [0.1, 0.8, 0.5, 0.4, None, 0.9]
Y, S = [0, 1, 0, 1], [0.1, 0.8, 0.5, 0.4]


def r_table(name, **choices):
    return open_table(File(str(R_FILES / name), **choices))


@pytest.mark.parametrize("packing", ["gzip", "bzip2", "xz"])
def test_a_data_frame_keeps_its_types(cells, packing):
    table = r_table(f"{packing}.rds")
    found = cells(table)
    assert found["outcome"] == ["control", "case"] * 3
    assert found["score"] == SCORES
    assert found["seen"][1::4] == ["2020-01-31", None]
    assert found["at"][0].startswith("2020-01-30 23:30")
    assert [found[name][:2] for name in ("site", "flag", "n")] == [["Zürich", None], ["true", None], [None, 2]]
    assert found["coded"][:3] == [1, 2, None]
    assert table.head["coded"].value_labels == {1: "yes", 2: "no"}
    assert table.head["grade"].ordered
    assert list(table.head["grade"].words) == ["low", "mid", "high"]
    assert "nested" in table.notes[0]


@pytest.mark.parametrize("name", ["matrix.rds", "vectors.rda"])
def test_r_matrices_and_vectors_beside_a_model(cells, name):
    assert cells(r_table(name)) == {"label": [0, 1] * 3, "score": SCORES}


def test_several_data_frames_are_a_question(cells):
    with pytest.raises(ChoiceNeeded) as asked:
        r_table("two.RData")
    assert asked.value.candidates == ("train", "test")
    assert cells(r_table("two.RData", sheet="test"))["score"] == SCORES[4:]


@pytest.mark.parametrize(("name", "message"), [("raw.RData", "saveRDS"), ("sequence.rds", "2 GB")])
def test_r_files_that_are_refused(name, message):
    with pytest.raises(InputError, match=message):
        r_table(name)


@pytest.mark.parametrize(
    ("variables", "expected"),
    [
        ({"y": Y, "s": S, "k": 3, "title": "run"}, {"y": Y, "s": S}),
        ({"m": np.c_[Y, S]}, {"m.1": Y, "m.2": S}),
        ({"result": {"y": Y, "s": S}}, {"y": Y, "s": S}),
        ({"each": np.array(list(zip(Y, S, strict=True)), [("y", object), ("s", object)])}, {"y": Y, "s": S}),
        ({"y": np.array(["no", "yes"] * 2, object), "s": S}, {"y": ["no", "yes"] * 2, "s": S}),
        ({"genuine": S[:3], "impostor": S}, {"genuine": [*S[:3], None], "impostor": S}),
    ],
)
@pytest.mark.parametrize("packed", [False, True])
def test_matlab_variables(opened, cells, variables, expected, packed):
    assert cells(opened(lambda path: savemat(path, variables, do_compression=packed), "a.mat")) == expected


def test_matlab_files_that_are_refused(opened, tmp_path):
    with pytest.raises(InputError, match="'-v7'"):
        opened(b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM" + bytes(400), "a.mat")
    with pytest.raises(InputError, match="differ in length"):
        opened(lambda path: savemat(path, {"y": Y[:3], "s": S}), "a.mat")
    savemat(tmp_path / "a.mat", {"s": S})
    content = bytearray((tmp_path / "a.mat").read_bytes())
    content[-40] = 0  # the type of the numbers, on which SciPy would end the process
    with pytest.raises(InputError, match="damaged"):
        opened(bytes(content), "a.mat")


def test_packed_workspaces_keep_to_the_limit(opened, monkeypatch):
    monkeypatch.setattr(limits, "MAX_WORKSPACE_BYTES", 1000)
    with pytest.raises(InputError, match="limit"):
        opened(lambda path: savemat(path, {"s": np.zeros(1000)}, do_compression=True), "a.mat")
    with pytest.raises(InputError, match="limit"):
        r_table("xz.rds")


PRISM = """<GraphPadPrismFile xmlns="http://graphpad.com/prism/Prism.htm">
<Table><Title>Empty</Title><YColumn><Subcolumn><d/></Subcolumn></YColumn></Table>
<HugeTable YFormat="replicates"><Title>Raw</Title>
<YColumn><Title><B>Ill</B></Title><Subcolumn><d>1,5</d><d Excluded="1">9</d><d>2,5</d></Subcolumn></YColumn>
<YColumn><Title>Well</Title><Subcolumn><d/><d>1</d></Subcolumn><Subcolumn><d>2</d></Subcolumn></YColumn></HugeTable>
<Table YFormat="SDN"><Title>Means</Title><YColumn><Subcolumn><d>1</d></Subcolumn></YColumn></Table>
</GraphPadPrismFile>"""


def test_prism_tables(opened, cells):
    with pytest.raises(ChoiceNeeded, match="Raw, Means"):
        opened(PRISM, "a.pzfx")
    with pytest.raises(InputError, match="means and their errors"):
        opened(PRISM, "a.pzfx", sheet="Means")
    table = opened(PRISM, "a.pzfx", sheet="Raw")
    assert cells(table) == {"Ill": [1.5, None, 2.5], "Well 1": [None, 1, None], "Well 2": [2, None, None]}
    assert "1 value is excluded" in table.notes[0]
