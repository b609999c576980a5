"""DeLong's test that several AUCs are equal. Run as a module, this prints the sizes that docs/methods.md gives."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from roccore.cli import main
from roccore.stats.inference.compare import paired_tests
from roccore.stats.inference.equal_aucs import equal_aucs
from tests.benchmarks.coverage import shift
from tests.stats.naive import REFERENCE


def outcome(truth, columns, clusters=None):
    pairs = paired_tests(truth, list(columns), ["higher"] * len(columns), clusters=clusters)
    return equal_aucs(pairs, len(columns), None if clusters is None else len(set(clusters)))


def synthetic(random, size, curves, per_cluster=1):
    """Scores with AUC 0.8 and correlation 0.5; `size` rows a class. Half of the variance is shared in a cluster."""

    def noise(rows):
        return (random.normal(size=rows) + random.normal(size=(curves, rows))) / 2

    truth, clusters = np.arange(2 * size) < size, np.arange(2 * size) // per_cluster
    columns = shift(0.8) * truth + noise(2 * size) + noise(clusters[-1] + 1)[:, clusters]
    return truth, columns, clusters if per_cluster > 1 else None


def false_alarms(samples, *design):
    random = np.random.default_rng(0)
    return np.mean([outcome(*synthetic(random, *design)).p < 0.05 for _sample in range(samples)])


def printed(capsys, path, options):
    main(["analyze", str(path), "--label", "advanced", "--json", *options.split()])
    return json.loads(capsys.readouterr().out)["equal_aucs"]


# From pROC's var() and cov() on the complete rows, with R's pchisq. Some rows have no protein.
# It was negated for R, since cov() gives another value for curves of different directions.
@pytest.mark.parametrize(
    ("more", "expected"),
    [("", (420, 43.4024948092, 2, 3.76069403951e-10)), ("--score protein", (398, 44.2227925881, 3, 1.35335906829e-09))],
)
def test_agrees_with_r(more, expected, capsys):
    options = f"--score enzyme --score antigen --score age {more} {more and '--direction protein=lower'}"
    found = printed(capsys, REFERENCE / "cohort.csv", options)
    assert [found[key] for key in ("rows", "chi_square", "df", "p")] == pytest.approx(expected, rel=1e-9, abs=0)


def test_models_of_a_long_table_are_tested_only_if_they_hold_the_same_cases(capsys, tmp_path):
    table = pd.read_csv(REFERENCE / "cohort.csv").melt(["id", "advanced"], ["enzyme", "antigen", "age"])
    options = "--score value --model variable --id id"
    table.sample(frac=1, random_state=0).to_csv(tmp_path / "long.csv", index=False)
    assert printed(capsys, tmp_path / "long.csv", options)["chi_square"] == pytest.approx(43.4024948092)
    table.assign(id=table.id + table.variable).sample(frac=1, random_state=0).to_csv(tmp_path / "apart.csv")
    assert printed(capsys, tmp_path / "apart.csv", options) is None


@pytest.mark.parametrize("curves", [3, 4, 5, 8])
def test_agrees_with_a_naive_recount(curves):
    truth, columns, _clusters = synthetic(np.random.default_rng(curves), 25, curves)
    columns = columns.round(1)
    wins = (np.sign(columns[:, truth, None] - columns[:, None, ~truth]) + 1) / 2
    contrasts = np.diff(np.eye(curves), axis=0)
    covariance = contrasts @ (np.cov(wins.mean(1)) + np.cov(wins.mean(2))) @ contrasts.T / 25
    differences = contrasts @ wins.mean((1, 2))
    statistic, found = differences @ np.linalg.solve(covariance, differences), outcome(truth, columns)
    assert (found.chi_square, found.p) == pytest.approx((statistic, stats.chi2.sf(statistic, curves - 1)))


@pytest.mark.parametrize("per_cluster", [1, 3])
def test_a_repeated_score_counts_once(per_cluster):
    truth, (a, b), clusters = synthetic(np.random.default_rng(0), 30, 2, per_cluster)
    found, [pair] = (
        outcome(truth, [a, b, 2 * a], clusters),
        paired_tests(truth, [a, b], ["higher"] * 2, clusters=clusters),
    )
    assert (found.df, found.p) == (1, pytest.approx(pair.p))
    assert outcome(truth, [a, a, a], clusters).p == 1


def test_equal_aucs_are_rejected_about_one_time_in_twenty():
    assert 0.02 < false_alarms(500, 60, 3) < 0.08


if __name__ == "__main__":
    for design in [(size, curves) for size in (15, 50, 200) for curves in (3, 6)] + [(60, 3, 4), (60, 6, 4)]:
        print(design, f"{false_alarms(4000, *design):.1%}", flush=True)
