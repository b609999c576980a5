import numpy as np
import pytest
from sklearn.metrics import roc_curve

from roccore.stats.core.curve import Curve
from roccore.stats.inference.folds import mean_curve


@pytest.mark.parametrize("rows", [40, 30_000])
def test_the_mean_curve_is_the_vertical_average_of_scikit_learns_curves(rows):
    random, fpr = np.random.default_rng(0), np.linspace(0.003, 0.997, 57) + 1e-7  # off the vertical steps
    truth = np.arange(rows) % 3 == 0
    scores = [np.round(random.normal(size=rows) + truth, 4) for _fold in range(4)]
    expected = [np.interp(fpr, *roc_curve(truth, each, drop_intermediate=False)[:2]) for each in scores]
    mean, sd = mean_curve([Curve.build(truth, each, "higher") for each in scores], fpr)
    assert mean == pytest.approx(np.mean(expected, axis=0))
    assert sd == pytest.approx(np.std(expected, axis=0, ddof=1))
