"""Screening, the test against chance, and comparisons with a reference or on common rows. The data is synthetic."""

import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import roc_auc_score

import roccore
from roccore.cli import main
from roccore.stats.inference.chance import auc_p
from roccore.stats.inference.screening import rank_markers

MARKERS = [f"gene{letter}" for letter in "ABCDEFGHIJKL"]


def mann_whitney(truth, scores):
    return stats.mannwhitneyu(scores[truth == 1], scores[truth == 0], use_continuity=False, method="asymptotic").pvalue


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    random = np.random.default_rng(3)
    frame = pd.DataFrame(random.normal(size=(80, 12)).round(1), columns=MARKERS)
    frame["sick"], frame["patient_id"] = np.arange(80) % 2, np.arange(80) // 4
    frame["geneC"] -= 2 * frame.sick
    frame["geneD"] = random.integers(0, 2, 80)
    frame.loc[:9, "geneA"] = frame.loc[70:, "geneB"] = np.nan
    frame["assay"] = ["<0.1", *map(str, random.random(79))]
    frame["times"] = random.integers(1, 4, 80)
    frame.to_csv(path := tmp_path_factory.mktemp("screening") / "study.csv", index=False)
    return path, pd.read_csv(path)


@pytest.fixture
def run(study, capsys):
    def run(options, path=study[0]):
        assert not main(["analyze", str(path), "--label", "sick", "--json", *options.split()])
        return json.loads(capsys.readouterr().out)

    return run


@given(st.lists(st.tuples(st.booleans(), *[st.sampled_from([0, 1, 2.5, np.inf, np.nan])] * 3), min_size=1))
def test_a_block_equals_a_curve_for_each_marker(rows):
    truth, *markers = map(np.array, zip(*rows, strict=True))
    for scores, found in zip(markers, rank_markers(truth, np.array(markers, float)).T, strict=True):
        curve = roccore.Curve.build(truth[scores == scores], scores[scores == scores])
        if curve.has_both_classes:
            assert found[:3] == pytest.approx([curve.auc, curve.auc_se, auc_p(curve)], nan_ok=True, abs=1e-7)
        else:
            assert np.isnan(found[:3]).all()


def test_screening_agrees_with_scipy_and_with_single_curves(study, run):
    found, frame = run("--screen"), study[1]
    rows = found["screening"]
    assert {row["score"] for row in rows} == {*MARKERS, "times"} and found["not_screened"] == ["assay"]
    assert all(np.diff([abs(row["auc"] - 0.5) for row in rows]) < 1e-12)
    assert [row["q"] for row in rows] == pytest.approx(stats.false_discovery_control([row["p"] for row in rows]))
    for row in rows:
        truth, scores = frame[["sick", row["score"]]].dropna().to_numpy().T
        interval = roccore.roc(truth, scores).auc_interval()
        assert (row["n"], row["auc"]) == pytest.approx((len(truth), roc_auc_score(truth, scores)))
        assert (row["p"], *row["auc_ci"]) == pytest.approx((mann_whitney(truth, scores), interval.low, interval.high))


def test_the_winner_is_drawn_and_says_that_it_was_selected(run):
    found, alone = run("--screen"), run("--score geneC --direction lower")["curves"][0]
    winner = found["curves"][0]
    assert (winner["name"], winner["auc"], winner["auc_ci_method"]) == ("geneC", alone["auc"], "selected")
    assert winner["auc_ci"][0] < alone["auc_ci"][0] and winner["auc_ci"][1] > alone["auc_ci"][1]
    assert any("Selected from 13 markers" in notice["text"] for notice in found["notices"])
    assert any("Made from markers" in each["text"] for each in run("--screen --combine m=geneC,geneE")["notices"])


@pytest.mark.parametrize(
    "design", ["--weight times", "--frequency times", "--cluster patient_id", "--where times>1", "--develop-on times>1"]
)
def test_screening_follows_the_design(run, design):
    row = next(row for row in run(f"--screen {design}")["screening"] if row["score"] == "geneA")
    curve = run(f"--score geneA {design}")["curves"][0]
    assert (row["auc"], row["p"], *row["auc_ci"]) == pytest.approx((curve["auc"], curve["auc_p"], *curve["auc_ci"]))


def test_a_transposed_file_is_screened_alike(study, run, tmp_path):
    frame = study[1][["sick", *MARKERS]]
    frame.to_csv(tmp_path / "tall.csv", index=False)
    frame.rename(index="case{}".format).T.to_csv(tmp_path / "turned.csv", index_label="gene")
    turned = run("--screen --transpose", tmp_path / "turned.csv")
    assert turned["screening"] == run("--screen", tmp_path / "tall.csv")["screening"]


def test_frequencies_give_the_p_of_repeated_rows(study, run):
    repeated = study[1].loc[study[1].index.repeat(study[1].times)]
    found = run("--score geneE --frequency times")["curves"][0]["auc_p"]
    assert found == pytest.approx(mann_whitney(repeated.sick, repeated.geneE))


def test_a_reference_and_common_rows(study, run):
    scores, both = "--score geneA --score geneB --score geneE", study[1].dropna()
    every, found = run(scores), run(f"{scores} --reference geneA")
    assert [(each["a"], each["b"]) for each in found["comparisons"]] == [("geneB", "geneA"), ("geneE", "geneA")]
    first, aucs = found["comparisons"][0], [roc_auc_score(both.sick, both[name]) for name in ("geneB", "geneA")]
    assert [first["auc_a"], first["auc_b"], first["difference"]] == pytest.approx([*aucs, aucs[0] - aucs[1]])
    assert (first["p"], found["equal_aucs"]) == (pytest.approx(every["comparisons"][0]["p"]), every["equal_aucs"])
    common = run(f"{scores} --common-rows")
    assert [each["auc"] for each in common["curves"]][1::-1] == pytest.approx(aucs)
    assert {each["rows"] for each in common["comparisons"]} == {len(both)} == {60}
    assert main(["analyze", str(study[0]), "--label", "sick", "--score", "geneA", "--reference", "geneB"]) == 2


def test_many_scores_are_paired_only_on_request(run, monkeypatch):
    monkeypatch.setattr("roccore.analysis.paired_scores.MOST_SCORES", 3)
    scores = " ".join(f"--score {name}" for name in MARKERS[:4])
    counts = [len(run(f"{scores} {more}")["comparisons"]) for more in ("", "--reference geneA", "--all-pairs")]
    assert counts == [0, 3, 6]
