"""Where features meet: each pair gives a result that a recount or a plain filter confirms, or a clear refusal."""

import contextlib
import itertools
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import roccore
from roccore.cli import main
from roccore.stats.inference.intervals import fixed_interval

REFERENCE = Path(__file__).parents[1] / "reference"
FEATURES = {
    "condition": {"label": None, "positive_if": "stage>=3"},
    "filter": {"where": "age>=50"},
    "groups": {"group": "sex"},
    "bands": {"bins": {"age": "60"}},
    "development": {"develop_on": "cohort=derivation"},
    "folds": {"fold": "part"},
    "weights": {"weight": "w"},
    "clusters": {"cluster": "site"},
    "combination": {"combine": "both=enzyme,antigen"},
    "zones": {"zones": "15,40"},
    "follow-up": {"time": "months", "horizon": 36},
    "screening": {"screen": True},
    "slices": {"slices": True},
    "costs": {"cost_fp": 5, "cost_fn": "loss"},
    "budget": {"cutoff": "max-flagged=50"},
    "recalibration": {"recalibrate": "platt"},
    "lower": {"direction": "lower"},
}
REFUSED = [{"follow-up", other} for other in ("combination", "screening", "recalibration")]


def with_design(name):
    """With synthetic weights, clusters, folds and costs."""
    rows, random = pd.read_csv(REFERENCE / name), np.random.default_rng(1)
    whole = {key: random.integers(1, top, len(rows)) for key, top in (("site", 60), ("part", 4), ("loss", 50))}
    return rows.assign(w=random.uniform(0.5, 2, len(rows)).round(2), **whole)


@pytest.fixture(scope="module")
def cohort():
    return with_design("cohort.csv")


def run(rows, *features, **more):
    options = {"label": "relapse", "score": "enzyme", "classic_intervals": True}
    for feature in features:
        options |= FEATURES[feature]
    return roccore.analyze(rows, **{key: value for key, value in (options | more).items() if value is not None})


def strict_json(results):
    return json.loads(json.dumps(results.to_dict(), allow_nan=False))


def recount(curve, rows, pair):
    truth = rows.stage >= 3 if "condition" in pair else rows.relapse == 1
    sign, weights = -1 if "lower" in pair else 1, rows.w if "weights" in pair else rows.w * 0 + 1
    assert curve["auc"] == pytest.approx(roc_auc_score(truth, sign * rows.enzyme, sample_weight=weights))
    point = curve["point"]
    called = sign * rows.enzyme >= sign * float(point["threshold"])
    assert (point["tp"], point["fp"]) == pytest.approx((weights[called & truth].sum(), weights[called & ~truth].sum()))
    if "costs" in pair:
        total = (weights * rows.loss)[truth & ~called].sum() + 5 * weights[called & ~truth].sum()
        assert point["expected_cost"] == pytest.approx(total / weights.sum())


@pytest.mark.parametrize("pair", list(itertools.combinations(FEATURES, 2)), ids="+".join)
def test_a_pair_is_right_or_refused(cohort, pair):
    if set(pair) in REFUSED:
        with pytest.raises(roccore.InputError, match="follow-up"):
            run(cohort, *pair)
        return
    found = strict_json(run(cohort, *pair))
    rows = cohort[cohort.age >= 50] if "filter" in pair else cohort
    later = rows[rows.cohort != "derivation"]
    rows = rows[rows.cohort == "derivation"] if "development" in pair else rows
    rows = rows[rows.sex == "female"] if "groups" in pair else rows
    rows = rows[rows.age < 60] if "bands" in pair else rows
    curve = next(each for each in found["curves"] if not each["name"].startswith("both"))
    is_grouped = {"groups", "bands"} & set(pair)
    if "follow-up" in pair:  # the weights for censoring must be those of the curve's own rows
        own = [each for each in pair if each in ("follow-up", "condition", "weights", "lower")]
        assert curve["auc"] == pytest.approx(run(rows, *own).curve.auc)
        if "folds" in pair:
            aucs = [run(fold, *own).curve.auc for _part, fold in rows.groupby("part")]
            assert curve["folds"]["aucs"] == pytest.approx(aucs)
        if "development" in pair:
            assert found["frozen"][0]["auc"] == pytest.approx(run(later, *own).curve.auc)
        return
    recount(curve, rows, pair)
    if "development" in pair and not is_grouped:
        recount(next(each for each in found["frozen"] if not each["name"].startswith("both")), later, pair)
    if "budget" in pair:
        assert curve["point"]["flagged"] <= 50


@pytest.mark.parametrize("name", ["class_logits.csv", "multi_label.csv", "long_folds.csv"])
def test_other_layouts_take_groups_with_costs(name):
    truths = ["effusion", "mass", "nodule"]
    own = {
        "multi_label.csv": {"label": truths, "score": [f"{truth}_pred" for truth in truths]},
        "long_folds.csv": {"label": "label", "score": "score", "model": "model"},
    }.get(name, {})
    curves = strict_json(roccore.analyze(with_design(name), group="part", cost_fn="loss", **own))["curves"]
    assert all(curve["own_point"]["tp"] > 0 for curve in curves)


def test_with_follow_up_a_row_costs_what_its_class_at_the_horizon_does():
    # Nobody is censored by month 10. The fourth row relapses later, so it is a false alarm, and the last has no cost.
    rows = {"months": [2, 4, 6, 20, 30, 40, 5], "relapse": [1, 1, 1, 1, 0, 0, 1], "enzyme": [9, 8, 1, 7, 2, 3, 1]}
    rows["loss"] = [10, 20, 30, 1000, None, 60, None]
    found = strict_json(run(rows, "costs", time="months", horizon=10, threshold=5))["curves"][0]
    assert [found["point"][cell] for cell in ("tp", "fp", "tn", "fn")] == [2, 1, 2, 1]
    assert found["total_cost"] == pytest.approx(30 + 5)


def test_the_summary_says_that_it_ignores_the_zones(cohort, tmp_path):
    for features, said in ((["zones"], True), ([], False)):
        run(cohort, *features).export(tmp_path / f"{said}.html")
        assert ("single threshold with no grey zone" in (tmp_path / f"{said}.html").read_text("utf-8")) == said


def test_the_npv_that_a_rule_aims_at_is_widened_no_more_than_a_rate():
    random, ratios = np.random.default_rng(0), []
    for _sample in range(60):
        curve = roccore.roc(np.arange(40) < 20, np.append(random.normal(1.9, 2, 20), random.normal(size=20)))
        with contextlib.suppress(roccore.InputError):
            choice = roccore.choose(curve, "min-npv=0.9")
            classic = fixed_interval("npv", curve, choice.point, roccore.Methods(), roccore.Costs())
            if not (wide := choice.interval("npv")).undefined:
                ratios.append((wide.high - wide.low) / (classic.high - classic.low))
    assert 1 < max(ratios) <= 1.4


def test_a_rule_names_its_horizon(capsys):
    options = "--label relapse --score enzyme --time months --horizon 36 --rule sentence"
    assert main(["analyze", str(REFERENCE / "cohort.csv"), *options.split()]) == 0
    assert "the event happens by 36 months" in capsys.readouterr().out


def test_follow_up_is_never_called_delong(cohort, tmp_path):
    run(cohort, "follow-up", "zones").export(tmp_path / "report.html")
    report = (tmp_path / "report.html").read_text("utf-8")
    assert "DeLong" not in report
    assert "Classic interval" in report


@pytest.mark.parametrize("ending", ["parquet", "jsonl", "csv"])
def test_long_lists_of_logits_are_classes_but_embeddings_stay_whole(tmp_path, ending):
    random, labels = np.random.default_rng(0), np.arange(240) % 120
    logits = (random.normal(size=(240, 120)) + 3 * np.eye(120)[labels]).round(3)
    rows = pd.DataFrame({"label": labels, "logits": logits.tolist(), "embedding": logits.tolist()})
    path = tmp_path / f"outputs.{ending}"
    if ending == "jsonl":
        rows.to_json(path, orient="records", lines=True)
    else:
        getattr(rows, f"to_{ending}")(path, index=False)
    results = roccore.analyze(path, classic_intervals=True)
    found = results.table("multiclass").set_index("measure").value
    assert found["accuracy"] == pytest.approx(np.mean(logits.argmax(axis=1) == labels))
    assert len(results.table("classes")) == 120
    assert "embedding.1" not in results.table("rows")
