"""Conditions, groups, development rows, long tables, folds and weights together, against pandas."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import roccore
from roccore.analysis import Analyzer
from roccore.present.plot.figure import Text
from roccore.present.plot.palette import LIGHT
from roccore.present.sections.account import rows_used
from roccore.present.views import describe
from roccore.settings import FigureStyle, File, Settings, Source
from tests.support import REFERENCE

COHORT = REFERENCE / "cohort.csv"
QUESTION = {"positive_if": "stage=3,4", "where": ("age>=40",), "develop_on": "cohort=derivation"}


def counts(frame, threshold, weights):
    called, positive = frame.score >= threshold, frame.stage >= 3
    cells = (called & positive, called & ~positive, ~called & positive, ~called & ~positive)
    return [weights[frame.index][cell].sum() for cell in cells]


@pytest.mark.parametrize("amount", ["weight", "frequency"])
def test_everything_at_once(tmp_path, amount):
    rng, wide = np.random.default_rng(3), pd.read_csv(COHORT)
    wide = wide.assign(w=rng.integers(1, 5, len(wide)), fold=rng.integers(1, 4, len(wide)))
    wide.loc[::17, "sex"], wide.loc[::23, "cohort"], wide.loc[::29, "age"] = None, None, None
    kept = ["id", "cohort", "sex", "age", "stage", "w", "fold"]
    long = wide.melt(kept, ["enzyme", "protein"], "model", "score").sample(frac=1, random_state=1)
    long.to_csv(tmp_path / "long.csv", index=False)
    groups = {"group": "sex", "crossed_with": ("age",), "bins": {"age": ("65",)}}
    layout = {"scores": ("score",), "model": "model", "id": "id", "fold": "fold", amount: "w"}
    analysis = Analyzer().run(Settings((Source(File(str(tmp_path / "long.csv")), **QUESTION, **groups, **layout),)))

    used = long.query("age >= 40").dropna(subset=["sex", "score"])
    used = used.assign(group=used.sex + np.where(used.age < 65, ", age < 65", ", age ≥ 65"))
    results = (*analysis.with_groups, *analysis.validation)
    assert len(results) == 2 * 2 * 5
    for result in results:
        rows = used[used.model == result.sample.model]
        rows = rows[rows.cohort == ("validation" if result.validation else "derivation")]
        rows = rows[rows.group == result.group] if result.group else rows
        point = analysis.point_of(result)
        assert [point.tp, point.fp, point.fn, point.tn] == pytest.approx(counts(rows, point.threshold, long.w))
        assert result.curve.auc == pytest.approx(roc_auc_score(rows.stage >= 3, rows.score, sample_weight=rows.w))
        if not (result.group or result.validation):
            folds = result.dataset.folds(result.sample)
            assert [each.account.used for each in folds.values()] == [
                fold.w.sum() if amount == "frequency" else len(fold) for _name, fold in rows.groupby("fold")
            ]


@pytest.mark.parametrize("score", [{"score": "protein", "threshold": "40"}, {"combine": "model=enzyme,protein"}])
def test_the_exported_rows_cover_the_validation_rows(tmp_path, score):
    result = roccore.analyze(COHORT, **{**QUESTION, "where": "age>=40"}, **score)
    result.export(tmp_path / "rows.csv", table="rows")
    rows, document = pd.read_csv(tmp_path / "rows.csv"), result.to_dict()
    used = rows.dropna(subset="cell")
    assert used.id.tolist() == rows.query("age >= 40").dropna(subset="protein").id.tolist()
    assert (used.used_for == used.cohort.replace("derivation", "development")).all()
    assert set(rows.left_out.dropna()) == {"filter", "no-score" if "score" in score else "no-other-score"}
    for name, key in (("development", "curves"), ("validation", "frozen")):
        point, part = document[key][0]["point"], used[used.used_for == name]
        assert part.cell.str.lower().value_counts().to_dict() == {
            cell: point[cell] for cell in ("tp", "fp", "fn", "tn")
        }
        assert ((part[score.get("score", "model")] >= point["threshold"]) == (part.decision == "positive")).all()


@pytest.mark.parametrize("pixels", [(2000, 1000), (1000, 2000)])
def test_the_matrix_figure_has_both_sets(pixels):
    analysis = Analyzer().run(Settings((Source(File(str(COHORT)), scores=("enzyme",), **QUESTION),)))
    figure = describe("matrix", analysis, LIGHT, FigureStyle(dpi=300), pixels)
    bold = [layer for layer in figure.layers if isinstance(layer, Text) and layer.bold]
    frame, expected = pd.read_csv(COHORT).query("age >= 40").rename(columns={"enzyme": "score"}), []
    for name, (_cohort, rows) in zip(("Development", "Validation"), frame.groupby("cohort"), strict=True):
        tp, fp, fn, tn = counts(rows, analysis.point.threshold, pd.Series(1, frame.index))
        expected += [*map(str, (tp, fn, fp, tn)), name]
    assert [layer.text for layer in bold] == expected
    assert all(0 < layer.x < figure.x.high and 0 < layer.y < figure.y.high for layer in bold)


def test_the_methods_do_not_call_validation_rows_left_out():
    analysis = Analyzer().run(Settings((Source(File(str(COHORT)), scores=("enzyme",), **QUESTION),)))
    assert list(rows_used(analysis.active))[1:] == [
        "Another 126 rows were kept for validation.",
        "The others were left out, and nothing was imputed (Outside the filter age ≥ 40: 59).",
    ]
