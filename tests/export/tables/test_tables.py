import csv

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pytest
from pyarrow import parquet
from scipy.stats import binomtest
from sklearn.metrics import roc_auc_score, roc_curve

from roccore.errors import InputError
from roccore.export import ExportOptions, export, write_rows
from roccore.export.tables import workbook
from roccore.settings import File, Pin, ScoreKey

# The default parser of pandas 2 rounds the last digit wrongly.
READERS = {
    ".csv": lambda path: pd.read_csv(path, engine="pyarrow"),
    ".tsv": lambda path: pd.read_csv(path, sep="\t", engine="pyarrow"),
    ".parquet": pd.read_parquet,
    ".xlsx": lambda path: pd.read_excel(path, sheet_name=-1, engine="openpyxl"),
}


@pytest.fixture
def exported(tmp_path):
    def write_and_read(analysis, ending=".csv", **options):
        assert export(analysis, tmp_path / f"out{ending}", ExportOptions(**options)) == ()
        return READERS[ending](tmp_path / f"out{ending}")

    return write_and_read


def text_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


@pytest.mark.parametrize("ending", READERS)
def test_threshold_table_equals_scikit_learn(clinic, clinic_path, exported, ending):
    data, table = pd.read_csv(clinic_path), exported(clinic(), ending)
    fpr, tpr, thresholds = roc_curve(data.disease, data.risk, drop_intermediate=False)
    assert list(table.columns[:7]) == ["threshold", "tp", "fp", "tn", "fn", "tpr", "fpr"]
    assert table.threshold.astype(float).tolist() == thresholds.tolist()
    assert (table.tpr.tolist(), table.fpr.tolist()) == (tpr.tolist(), fpr.tolist())
    assert table.tp.tolist() == [data.disease[data.risk >= each].sum() for each in thresholds]
    assert np.isnan(table.ppv[0])


def test_a_table_of_many_blocks(analyse, tmp_path, exported):
    random = np.random.default_rng(0)
    y, s = random.integers(0, 2, 300_000), random.integers(0, 100_000, 300_000) / 7
    parquet.write_table(pa.table({"y": y, "s": s}), tmp_path / "in.parquet")
    table = exported(analyse(tmp_path / "in.parquet", label="y", scores=("s",)))
    assert np.array_equal(table[["fpr", "tpr", "threshold"]].T, roc_curve(y, s, drop_intermediate=False))


@pytest.mark.parametrize("direction", ["higher", "lower"])
@pytest.mark.parametrize(
    "scores",
    [
        np.array([0.1, 0.7, 0.3, np.nextafter(np.float32(0.3), 1)], np.float32),
        np.array([0.1 + 0.2, 0.3, -1e-300, 1e300]),
        np.array([-np.inf, 1, 2, np.inf]),
        np.array([0, 1, 2, 3]) + 2**60,
    ],
)
def test_every_threshold_typed_back_gives_its_counts(analyse, tmp_path, scores, direction):
    parquet.write_table(pa.table({"y": [0, 1, 0, 1], "s": scores, "t": [0.5, 1, 2, 3]}), tmp_path / "in.parquet")
    for shown in (("s",), ("s", "t")):
        analysis = analyse(tmp_path / "in.parquet", label="y", scores=shown, direction=direction)
        for ending in (".csv", ".xlsx"):
            export(analysis, tmp_path / f"out{ending}")
        header, *cells = openpyxl.load_workbook(tmp_path / "out.xlsx")["Thresholds"].values
        rows = text_rows(tmp_path / "out.csv")[:5] + [dict(zip(header, row, strict=True)) for row in cells[:5]]
        assert [int(row["tp"]) + int(row["fp"]) for row in rows] == [0, 1, 2, 3, 4] * 2
        for row in rows:
            for text in (row["threshold"], row.get("threshold_exact", row["threshold"])):
                point = analysis.active.at(str(text))
                assert (point.tp, point.fp) == (int(row["tp"]), int(row["fp"]))


def test_ordered_words_are_the_thresholds(analyse, table_file, exported):
    path = table_file({"y": [0, 0, 1, 1], "s": ["低", "中", "中", "高"]})
    analysis = analyse(path, label="y", scores=("s",), levels={"s": ("低", "中", "高")})
    assert exported(analysis).threshold.tolist() == ["inf", "高", "中", "低"]
    assert exported(analysis, thresholds=("中",)).tp.tolist() == [2]


def test_chosen_thresholds_with_intervals(clinic, clinic_path, exported):
    data, table = pd.read_csv(clinic_path), exported(clinic(), thresholds=("0.25", "50%"), intervals=True)
    assert table.threshold.tolist() == [0.25, 0.5]
    for row in table.itertuples():
        hits = int(data.disease[data.risk >= row.threshold].sum())
        assert (row.tp, row.fn) == (hits, 89 - hits)
        assert (row.sensitivity_low, row.sensitivity_high) == pytest.approx(
            binomtest(hits, 89).proportion_ci(method="wilson")
        )


@pytest.mark.parametrize("ending", [".csv", ".parquet"])
def test_several_curves_are_named_in_later_columns(clinic, clinic_path, exported, ending):
    analysis = clinic(scores=("risk", "albumin"), directions={"albumin": "lower"}, group="site", weight="weight")
    data, table = pd.read_csv(clinic_path).dropna(), exported(analysis, ending, intervals=True)
    assert table.columns[0] == "threshold"
    part = table[(table.curve == "albumin") & (table.group == "south")]
    south = data[(data.site == "south") & (data.disease == 1)]
    assert set(part.direction) == {"lower"}
    assert part.tp.tolist() == [south.weight[south.albumin <= each].sum() for each in part.threshold]


@pytest.mark.parametrize("ending", READERS)
def test_a_small_table(clinic, clinic_path, exported, ending):
    data, table = pd.read_csv(clinic_path), exported(clinic(scores=("risk", "marker")), ending, table="summary")
    areas = table["AUC" if ending == ".xlsx" else "auc"][:2]
    assert areas.tolist() == pytest.approx(
        [roc_auc_score(data.disease, data[name]) for name in ("risk", "marker")], 1e-14
    )


@pytest.mark.parametrize(("table", "words"), [("pins", "nothing for that table"), ("nonsense", "Choose one of")])
def test_a_table_that_is_not_there(clinic, tmp_path, table, words):
    with pytest.raises(InputError, match=words):
        export(clinic(), tmp_path / "a.csv", ExportOptions(table=table))
    assert not (tmp_path / "a.csv").exists()


def test_workbook_has_every_table_and_real_numbers(clinic, tmp_path):
    pins = (Pin("screen", ScoreKey(0, "risk"), "0.30000000000000004"),)
    export(clinic(scores=("risk", "marker"), group="site", settings={"pins": pins}), tmp_path / "a.xlsx")
    book = openpyxl.load_workbook(tmp_path / "a.xlsx")
    assert {"Summary", "Differences in AUC", "Pinned thresholds", "Account of rows", "Thresholds"} <= set(
        book.sheetnames
    )
    assert list(book["Confusion matrix"].values)[1:3] == [("Truly positive", 71, 18), ("Truly negative", 18, 133)]
    cell = book["Measures at the threshold"]["B2"]
    assert (cell.value, cell.number_format) == (71 / 89, "#,##0.000")
    assert book["Pinned thresholds"]["C2"].value == "0.30000000000000004"


def test_a_table_too_long_for_a_sheet_is_never_cut(clinic, tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "SHEET_ROWS", 100)
    [warning] = export(clinic(), tmp_path / "a.xlsx")
    assert "not in the workbook" in warning
    assert list(openpyxl.load_workbook(tmp_path / "a.xlsx")["Thresholds"].values) == [("Note",), (warning,)]
    with pytest.raises(InputError, match="more rows"):
        write_rows(clinic(), tmp_path / "b.xlsx")


def test_names_stay_text(hostile, hostile_names, tmp_path, exported):
    assert list(dict.fromkeys(exported(hostile, ".parquet").curve)) == hostile_names
    guarded = ["'" + name if name[0] in "=@" else name for name in hostile_names]
    table = exported(hostile)
    assert list(dict.fromkeys(table.curve)) == guarded
    assert set(table.group.dropna()) == {"'=2+3", "two lines"}
    assert (tmp_path / "out.csv").read_bytes().startswith(b"\xef\xbb\xbfthreshold,")
    rows = exported(hostile, table="rows")
    assert list(rows.columns[2:10]) == guarded
    assert set(rows.site) == {"'=2+3", "two\nlines"}

    assert list(dict.fromkeys(exported(hostile, ".xlsx").curve)) == hostile_names
    cells = [cell for page in openpyxl.load_workbook(tmp_path / "out.xlsx") for row in page.rows for cell in row]
    assert {cell.data_type for cell in cells} == {"s", "n"}


@pytest.mark.parametrize("ending", READERS)
def test_rows_with_their_decisions(clinic, clinic_path, exported, ending):
    analysis = clinic(scores=("albumin",), direction="lower", threshold="40", left_out=(1,))
    data, table = pd.read_csv(clinic_path), exported(analysis, ending, table="rows")
    pd.testing.assert_frame_equal(table[data.columns], data, check_dtype=False)
    assert table.line.tolist() == list(range(2, 242))
    used = data.albumin.notna() & (data.index != 1)
    expected = [["TN", "FP", "FN", "TP"][2 * y + (s <= 40)] for y, s in zip(data.disease, data.albumin, strict=True)]
    assert table.cell[used].tolist() == pd.Series(expected)[used].tolist()
    assert (table.decision[used] == "positive").tolist() == (data.albumin[used] <= 40).tolist()
    assert table.cell[~used].isna().all()
    assert table.left_out.value_counts().to_dict() == {"no-score": 14, "user": 1}


def test_chosen_rows_keep_their_order_and_identifiers(analyse, table_file, tmp_path):
    path = table_file({"id": ["007", "010", "123"], "cell": ["a", "5", ""], "y": [0, 1, 1], "s": [-0.5, 0.1, 2]})
    analysis = analyse(path, label="y", scores=("s",), threshold="1")
    write_rows(analysis, tmp_path / "a.csv", np.array([2, 0]))
    assert text_rows(tmp_path / "a.csv") == [
        {"id": "123", "cell": "", "y": "1", "s": "2", "line": "4", "decision": "positive", "cell (2)": "TP"},
        {"id": "007", "cell": "a", "y": "0", "s": "-0.5", "line": "2", "decision": "negative", "cell (2)": "TN"},
    ]
    for ending, read in READERS.items():
        write_rows(analysis, tmp_path / f"none{ending}", np.array([], int))
        assert read(tmp_path / f"none{ending}").shape == (0, 7)


def test_rows_of_two_files_say_which(analyse, table_file, exported):
    genuine, impostor = table_file({"score": [0.9, 0.4]}, "genuine.csv"), table_file({"score": [0.5]}, "impostor.csv")
    table = exported(analyse(genuine, negatives=File(str(impostor)), threshold="0.5"), table="rows")
    assert table[["file", "line", "cell"]].to_numpy().tolist() == [
        ["genuine.csv", 2, "TP"],
        ["genuine.csv", 3, "FN"],
        ["impostor.csv", 2, "FP"],
    ]
