"""Combined scores: their speed for the benchmark, and by `python -m tests.benchmarks.combination` their honesty.

The truth is what the formula fitted to a sample does on a large new one. All data are synthetic.
"""

import sys

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold, cross_val_predict

import roccore
from roccore.stats.inference.compare import paired_tests
from roccore.stats.models.combination import LogisticModel, Predictor
from tests.benchmarks.measuring import HEADER, count, faster, race

# Positives, negatives, each marker's shift, whether markers are cut in two, and rows a cluster.
DESIGNS = {
    "5 noise markers, 30 + 30": (30, 30, [0] * 5, False, 1),
    "2 noise markers, 100 + 100": (100, 100, [0] * 2, False, 1),
    "1 marker and 4 of noise, 30 + 30": (30, 30, [1, 0, 0, 0, 0], False, 1),
    "3 weak markers, 20 + 100": (20, 100, [0.5, 0.3, 0.3], False, 1),
    "3 strong markers, 30 + 30": (30, 30, [1.5, 1.2, 1], False, 1),
    "3 markers, 200 + 200": (200, 200, [1, 0.5, 0.3], False, 1),
    "2 yes-or-no markers, 30 + 30": (30, 30, [0.7, 0.3], True, 1),
    "3 markers, 20 + 20 clusters of 4": (20, 20, [0.7, 0.4, 0], False, 4),
}


def _draw(random, positives, negatives, shifts, binary, size):
    labels = (np.arange(positives + negatives) < positives).repeat(size)
    shared = random.normal(size=(len(shifts), positives + negatives)).repeat(size, axis=1)
    values = (shared + random.normal(size=shared.shape)) / 2**0.5 + np.outer(shifts, labels)
    return labels, (values > 0.3) * 1.0 if binary else values, np.arange(len(labels)) // size if size > 1 else None


def _trial(random, design, new):
    labels, values, clusters = _draw(random, *design)
    model = LogisticModel(labels, [Predictor(str(place), row) for place, row in enumerate(values)], clusters=clusters)
    curve = roccore.Curve.build(labels, model.scores, clusters=clusters, variance_factor=model.variance_factor)
    truth = roccore.roc(new[0], model.predict(new[1]))
    area, choice = curve.auc_interval(), roccore.choose(curve, "youden")
    factors = [model.paired_variance_factor, 1]
    [test] = paired_tests(
        labels, [model.scores, values[0]], ["higher"] * 2, clusters=clusters, variance_factors=factors
    )
    point = truth.at(choice.point.threshold - 1e-9)
    return (
        model.apparent_auc - truth.auc,
        curve.auc - truth.auc,
        area.low <= truth.auc <= area.high,
        test.low - 1e-9 <= truth.auc - roccore.roc(new[0], new[1][0]).auc <= test.high + 1e-9,
        *(choice.interval(key).low <= rate <= choice.interval(key).high for key, rate in _rates(point)),
    )


def _rates(point):
    return ("sensitivity", point.tpr), ("specificity", 1 - point.fpr)


def honesty(samples):
    print("| design | apparent bias | bias | AUC | against marker 1 | sensitivity | specificity |\n" + "|---" * 7 + "|")
    for seed, (name, design) in enumerate(DESIGNS.items()):
        random = np.random.default_rng(seed)
        new = _draw(random, 5000, 5000, *design[2:4], 1)
        apparent, bias, *covered = np.mean([_trial(random, design, new) for _sample in range(samples)], axis=0)
        print(f"| {name} | {apparent:+.3f} | {bias:+.3f} | " + " | ".join(f"{each:.0%}" for each in covered) + " |")


def combination(inputs):
    yield HEADER
    for rows in (400, 10_000, 100_000, max(200_000, inputs.large // 10)):
        labels, values, _clusters = _draw(
            np.random.default_rng(inputs.seed), rows // 4, rows * 3 // 4, [1, 0.6, 0.4, 0.2, 0], False, 1
        )
        table, columns = np.ascontiguousarray(values.T), dict(enumerate(values))

        def theirs(labels=labels, table=table):
            model = LogisticRegression(C=np.inf).fit(table, labels)
            folds = StratifiedKFold(10, shuffle=True, random_state=0)
            return roc_auc_score(
                labels, cross_val_predict(model, table, labels, cv=folds, method="predict_proba")[:, 1]
            )

        def ours(labels=labels, columns=columns):
            return roccore.combine(labels, columns).curve.auc

        spent, answers = race({"ours": ours, "theirs": theirs}, rounds=2)
        assert abs(answers["ours"] - answers["theirs"]) < 0.02
        yield faster(f"5 markers, {count(rows)} rows", spent["ours"], "scikit-learn", spent["theirs"], 2)


if __name__ == "__main__":
    honesty(int(sys.argv[1]) if sys.argv[1:] else 300)
