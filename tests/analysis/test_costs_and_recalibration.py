"""Cost columns and recalibrated scores, from a file to the exported rule. The data is synthetic."""

import sqlite3
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.calibration import calibration_curve
from sklearn.isotonic import IsotonicRegression
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

import roccore
from roccore.analysis import Analyzer, edits
from roccore.analysis.comparing import curve_pairs
from roccore.analysis.recalibrating import recalibrated, without_recalibration
from roccore.present.rule import forms
from roccore.settings import File, Holdout, Settings, Source
from roccore.stats.models.folds import stratified_folds

PAYMENTS = pd.read_csv(Path(__file__).parents[1] / "reference" / "payments.csv")
ROWS = PAYMENTS.assign(distance=-10 * PAYMENTS.score, doubt=1 - PAYMENTS.score, half=np.arange(600) % 2)
TRUTH = ROWS.is_fraud.to_numpy() == 1


@pytest.fixture
def run(tmp_path):
    def run(rows=ROWS, **fields):
        rows.to_csv(tmp_path / "rows.csv", index=False)
        source = Source(File(str(tmp_path / "rows.csv")), label="is_fraud", **{"scores": ("score",), **fields})
        return Analyzer().run(Settings((source,), cutoff="cost"))

    return run


def test_a_row_needs_only_the_cost_of_its_own_error(run):
    amounts = ROWS.amount.where(TRUTH)
    amounts[TRUTH.argmax()] = np.nan
    account = run(ROWS.assign(amount=amounts), cost_fn="amount").active.sample.account
    assert [(reason.key, reason.count) for reason in account.reasons] == [("no-cost", 1)]


@pytest.mark.parametrize("cell", [-3, "free"])
def test_a_bad_cost_is_named(run, cell):
    with pytest.raises(roccore.InputError, match=f"“amount” has “{cell}.*A cost must be a number"):
        run(ROWS.assign(amount=ROWS.amount.astype(object).mask(TRUTH, cell)), cost_fn="amount")


def test_costs_follow_the_positive_class_the_groups_and_the_validation_rows(run):
    analyzer, settings = Analyzer(), run(cost_fn="amount", threshold="0.3", group="half").settings
    for positive in (1, 0):
        analysis = analyzer.run(edits.with_source(settings, 0, positive=str(positive)))
        own = ROWS.is_fraud == positive
        spent = ((ROWS.score >= 0.3) != own) * ROWS.amount.where(own, 1)
        found = [analysis.point_of(each).expected_cost for each in analysis.with_groups]
        assert found == pytest.approx([spent.mean(), *spent.groupby(ROWS.half).mean()])
    split = analyzer.run(edits.with_source(settings, 0, positive="0", group=None, develop_on="half=0"))
    assert split.frozen_point(split.validation[0]).point.expected_cost == pytest.approx(spent[1::2].mean())


def test_log_loss_and_calibration_error():
    found = roccore.calibration(roccore.roc(TRUTH, ROWS.score))
    observed, predicted = calibration_curve(TRUTH, ROWS.score, n_bins=10, strategy="quantile")
    assert found.calibration_error == pytest.approx(np.abs(observed - predicted).mean())
    assert found.log_loss == pytest.approx(log_loss(TRUTH, ROWS.score))
    assert roccore.calibration(roccore.roc([1, 0], [0, 0.5])).log_loss == pytest.approx(log_loss([1, 0], [0, 0.5]))


def platt(rows, new):
    def term(part):
        return np.log(part.score / (1 - part.score)).to_numpy()[:, None]

    return LogisticRegression(C=1e12, tol=1e-10).fit(term(rows), rows.is_fraud).predict_proba(term(new))[:, 1]


def test_platt_is_out_of_fold_and_frozen_for_other_rows(run):
    analysis = run(recalibrations={"p": ("score", "platt")}, scores=("p",), develop_on="half=0")
    own, folds = ROWS[::2], stratified_folds(TRUTH[::2], None, 0)
    for start, stop in folds.ranges:
        held = folds.order[start:stop]
        expected = platt(own.drop(own.index[held]), own.iloc[held])
        assert analysis.active.sample.scores[held] == pytest.approx(expected, abs=1e-6)
    assert analysis.validation[0].sample.scores == pytest.approx(platt(own, ROWS[1::2]), abs=1e-6)


@pytest.mark.parametrize("column", ["score", "distance"])
def test_isotonic_steps_equal_scikit_learn(run, column):
    fitted = run(recalibrations={"p": (column, "isotonic")}, scores=("p",), weight="amount").active.sample.fitted
    oracle = IsotonicRegression(y_min=1 / (527 + 2), y_max=1 - 1 / (73 + 2), increasing="auto")
    expected = oracle.fit_transform(ROWS[column], TRUTH, sample_weight=ROWS.amount)
    assert fitted.model.apply(ROWS[column].to_numpy()) == pytest.approx(expected)


@pytest.mark.parametrize("method", ["platt", "isotonic"])
@pytest.mark.parametrize("column", ["score", "distance", "doubt"])
@pytest.mark.parametrize("threshold", [None, "0.2", "0.9999999", "0"])
def test_the_rule_decides_as_the_frozen_score_does(run, column, method, threshold):
    settings = run(recalibrations={"p": (column, method)}, scores=("p",), threshold=threshold).settings
    analysis = Analyzer().run(Settings(settings.sources, holdout=Holdout(settings.sources[0].file)))
    expected = (analysis.new_data.sample.scores >= analysis.operating.shown_threshold).tolist()
    names, database = {}, sqlite3.connect(":memory:")
    exec(forms.python(analysis), names)
    assert [names["is_positive"](row) for row in ROWS.to_dict("records")] == expected
    ROWS.to_sql("t", database)
    assert [bool(each) for (each,) in database.execute(f"SELECT\n{forms.sql(analysis)} FROM t")] == expected
    database.close()


def test_a_recalibration_is_added_and_removed(run):
    plain = run()
    added = Analyzer().run(recalibrated(plain.settings, plain.active.key, "platt"))
    assert [each.name for each in added.results] == ["score", "score_platt"] and added.active is added.results[1]
    assert not list(curve_pairs(added))
    assert Analyzer().run(without_recalibration(added.settings, added.active.key)).settings == plain.settings


def test_what_cannot_be_recalibrated_is_refused(run):
    asked = {"recalibrations": {"p": ("score", "platt")}, "scores": ("p",)}
    with pytest.raises(roccore.InputError, match="at least 5 rows"):
        run(ROWS[:12], **asked)
    with pytest.raises(roccore.InputError, match="one row for each case"):
        run(frequency="half", **asked)
