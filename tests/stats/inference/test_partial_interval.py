"""The interval for the partial AUC. Run as a module, this prints the coverage that docs/methods.md gives."""

import itertools
import json

import numpy as np
import pytest
from scipy import integrate, special

from roccore import Curve
from roccore.cli import main
from roccore.settings import Methods, PartialRange
from roccore.stats.inference.partial import partial_auc
from roccore.stats.inference.partial_interval import partial_interval
from tests.benchmarks.coverage import binormal, holds, shift
from tests.stats.naive import REFERENCE


def coverage(random, sizes, auc, low, samples):
    """Of the default interval and of the plain bootstrap, over specificity from `low` to 1."""
    true = integrate.quad(lambda fpr: special.ndtr(shift(auc) + special.ndtri(fpr)), 0, 1 - low)[0]
    limits, kinds = PartialRange("specificity", low, 1), ("default", "bootstrap")
    methods = [Methods(auc_interval=kind, resamples=500) for kind in kinds]
    curves = (Curve.build(*binormal(random, *sizes, auc)) for _sample in range(samples))
    return np.mean([[holds(partial_interval(curve, limits, each), true) for each in methods] for curve in curves], 0)


# pROC: ci.auc(auc(roc, partial.auc = c(1, 0.8), partial.auc.focus = focus), method = "bootstrap", boot.n = 10000)
@pytest.mark.parametrize(("focus", "proc"), [("specificity", (0.06310, 0.09754)), ("sensitivity", (0.06381, 0.10180))])
def test_the_plain_bootstrap_agrees_with_proc_and_the_default_is_wider(focus, proc, capsys):
    def found(*more):
        options = f"--label advanced --score enzyme --partial {focus}=0.8,1 --resamples 10000 --json"
        main(["analyze", str(REFERENCE / "cohort.csv"), *options.split(), *more])
        return json.loads(capsys.readouterr().out)["curves"][0]["partial_auc"]

    plain, default = found("--auc-interval", "bootstrap"), found()
    assert plain["ci"] == pytest.approx(proc, abs=0.001)
    assert default["ci"][0] < plain["ci"][0] < plain["raw"] < plain["ci"][1] < default["ci"][1]
    assert (plain["ci_method"], default["ci_method"]) == ("bootstrap", "bootstrap-widened")


def test_agrees_with_resampling_the_rows_when_scores_tie_and_lower_is_positive():
    random, limits = np.random.default_rng(0), PartialRange("sensitivity", 0.5, 0.9)
    truth, scores = binormal(random, 40, 60, 0.8)
    scores = -scores.round()
    draws = (np.r_[random.integers(0, 40, 40), random.integers(40, 100, 60)] for _draw in range(2000))
    areas = [partial_auc(Curve.build(truth, scores[rows], direction="lower"), limits).raw for rows in draws]
    found = partial_interval(Curve.build(truth, scores, direction="lower"), limits, Methods(auc_interval="bootstrap"))
    assert [found.low, found.high] == pytest.approx(np.quantile(areas, [0.025, 0.975]), abs=0.007)


def test_the_default_covers_where_the_plain_bootstrap_does_not():
    default, plain = coverage(np.random.default_rng(0), (60, 15), 0.9, 0.8, 150)
    assert default >= 0.93 and plain < 0.88


def test_one_row_in_a_class_gives_no_interval():
    curve = Curve.build(np.array([True, False, False]), np.array([3.0, 1, 2]))
    assert partial_interval(curve, PartialRange("specificity", 0.8, 1), Methods()).undefined


if __name__ == "__main__":
    for sizes in ((20, 20), (15, 150), (150, 15), (100, 100), (300, 300)):
        cases = itertools.product((0.5, 0.7, 0.9, 0.98), (0.8, 0.95))
        cells = np.array([coverage(np.random.default_rng(0), sizes, *case, 1000) for case in cases])
        print(sizes, "worst", cells.min(0), "mean", cells.mean(0).round(3), flush=True)
