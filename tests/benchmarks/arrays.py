"""The Python API against its peers. Each peer gets the input in the form it needs, and its answer is checked."""

import time

import numpy as np
import polars as pl
import polars_ds
import rapidstats
import scors
from MLstatkit import Delong_test
from sklearn.metrics import roc_auc_score, roc_curve

import roccore
from tests.benchmarks.inputs import ARRAY_SHAPES, binormal
from tests.benchmarks.measuring import HEADER, count, faster, race, seconds, times, verdict

US = "roccore"


def _auc_rivals(labels, scores, weights=None):
    def flags():
        return labels == "yes" if labels.dtype.kind == "U" else labels

    rivals = {
        US: lambda: roccore.roc(labels, scores, weights=weights).auc,
        "scikit-learn": lambda: roc_auc_score(flags(), scores, sample_weight=weights),
        "rapidstats": lambda: rapidstats.metrics.roc_auc(flags(), scores, weights),
        "scors": lambda: scors.roc_auc(flags(), scores, weights=weights),
    }
    if weights is None:
        rivals["polars-ds"] = lambda: (
            pl.DataFrame({"y": flags(), "s": scores}).select(polars_ds.query_roc_auc("y", "s")).item()
        )
    return rivals


def _race_auc(make, rows, seed):
    """Small inputs are many different ones: a processor learns the branches of one that it sorts again and again.

    Every rival runs once. A peer that then takes over half as long again as the fastest is not run any more.
    """
    samples = [_auc_rivals(*make(rows, seed * 1000 + each)) for each in range(max(1, min(100, 400_000 // rows)))]
    rivals = {name: lambda name=name: [sample[name]() for sample in samples] for name in samples[0]}
    spent, answers = {}, {}
    for name, work in rivals.items():
        if rows < 1e6:
            work()  # a first call's set-up would show
        start = time.perf_counter()
        answers[name] = work()
        spent[name] = time.perf_counter() - start
    assert np.allclose(answers[US], answers["scikit-learn"], rtol=0, atol=1e-9)
    limit = 1.5 * min(taken for name, taken in spent.items() if name != US)
    spent |= race({name: work for name, work in rivals.items() if name == US or spent[name] <= limit})[0]
    return {name: total / len(samples) for name, total in spent.items()}


def arrays(inputs):
    yield HEADER
    labels, scores = binormal(inputs.large, inputs.seed)
    spent, rows = _race_auc(binormal, inputs.large, inputs.seed), count(inputs.large)
    ours = spent.pop(US)
    for peer, target in (("scikit-learn", 20), (min(spent, key=spent.get), 8)):
        yield faster(f"`roc(y, s).auc`, {rows} rows", ours, peer, spent[peer], target)

    def rates():
        points = roccore.roc(labels, scores).points()
        return points.fpr, points.tpr, points.thresholds

    spent, answers = race({US: rates, "peer": lambda: roc_curve(labels, scores, drop_intermediate=False)})
    assert all(np.allclose(ours, theirs) for ours, theirs in zip(answers[US], answers["peer"], strict=True))
    yield faster(f"`.points()` from raw arrays, {rows} rows", spent[US], "`roc_curve`", spent["peer"], 7)

    few = binormal(10_000, inputs.seed)
    spent, answers = race(
        {
            US: lambda: roccore.roc(*few).auc_interval(method="bootstrap", resamples=2000).low,
            "peer": lambda: rapidstats.Bootstrap(2000, seed=0).roc_auc(*few)[0],
        }
    )
    assert abs(answers[US] - answers["peer"]) < 0.002
    yield faster("2,000 bootstrap AUCs, 10,000 rows", spent[US], "rapidstats", spent["peer"], 8)

    truth, first = binormal(1_000_000, inputs.seed)
    second = first + np.random.default_rng(inputs.seed).normal(0, 0.01, len(first))
    spent, answers = race(
        {
            US: lambda: roccore.compare(truth, first, second).z,
            "peer": lambda: Delong_test(truth, first, second, return_ci=False, return_auc=False)[0],
        }
    )
    assert np.isclose(abs(answers[US]), abs(answers["peer"]), rtol=1e-4)
    yield faster("paired DeLong test, 1M rows", spent[US], "MLstatkit", spent["peer"], 20)


def shapes(inputs):
    sizes = (1000, 100_000, inputs.large)
    yield ("AUC, against the fastest peer", *(f"{count(rows)} rows" for rows in sizes))
    for name, make in ARRAY_SHAPES.items():
        cells = []
        for rows, target in zip(sizes, (1, 2, 8 if make is binormal else 2), strict=True):
            spent = _race_auc(make, rows, inputs.seed)
            ours = spent.pop(US)
            peer = min(spent, key=spent.get)
            ratio = spent[peer] / ours
            cells.append(verdict(f"{seconds(ours)}, {times(ratio)} {peer}; target {target}×", ratio >= target))
        yield (name, *cells)
