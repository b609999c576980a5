"""The search for weak spots: its speed, and, when run as a program, its false alarms on synthetic clean data."""

import sys

import numpy as np

from roccore.stats.models.slices import SliceSearch
from tests.benchmarks.measuring import HEADER, faster, race

LEVELS = (2, 3, 4, 4, 6, 12)
# rows, share of positives, separation, and the design
DESIGNS = {
    "200 rows": (200, 0.3, 1.5, {}),
    "2,000 rows": (2000, 0.3, 1.5, {}),
    "AUC 0.98, 3% positive": (5000, 0.03, 3, {}),
    "five distinct scores": (2000, 0.3, 1.5, {"ties": True}),
    "skewed weights": (2000, 0.3, 1.5, {"weights": True}),
    "200 clusters": (2000, 0.3, 1.5, {"clusters": 200}),
    "25 clusters": (2000, 0.3, 1.5, {"clusters": 25}),
    "100 clusters, weights": (2000, 0.3, 2.5, {"clusters": 100, "weights": True}),
}


def clean(random, rows, share, separation, design):
    """Given the class, no column bears on the score. The first one changes the share of positives.

    Clusters are of unequal size and differ in both offset and difficulty; half the columns describe the cluster.
    """
    keywords, factors = {}, [(random.integers(0, count, rows, np.int8), count) for count in LEVELS]
    offset = difficulty = 0
    if count := design.get("clusters"):
        sizes = random.gamma(2, size=count)
        clusters = keywords["clusters"] = random.choice(count, rows, p=sizes / sizes.sum())
        factors[::2] = [(random.integers(0, levels, count, np.int8)[clusters], levels) for levels in LEVELS[::2]]
        offset, difficulty = random.normal(0, 0.6, (2, count))[:, clusters]
    if design.get("weights"):
        keywords["weights"] = random.lognormal(0, 1, rows)
    truth = random.random(rows) < share * (0.5 + factors[0][0])
    scores = random.normal(size=rows) + offset + (truth - 0.5) * (separation + difficulty)
    return truth, np.clip(scores.round(), -2, 2) if design.get("ties") else scores, "higher", factors, keywords


def false_alarms(name, runs, seed=0):
    random, alarms = np.random.default_rng(seed), 0
    for _run in range(runs):
        *arguments, keywords = clean(random, *DESIGNS[name])
        alarms += any(one.significant for one in SliceSearch(*arguments, **keywords).at(0.0, 1).slices)
    return alarms / runs


def slices(inputs):
    import polars as pl
    import rapidstats

    random, rows = np.random.default_rng(inputs.seed), 1_000_000
    truth = random.random(rows) < 0.3
    scores, codes = random.normal(truth), random.integers(0, 100, rows, np.int8)
    frame = pl.DataFrame({"truth": truth, "score": scores, "slice": codes})

    def theirs():
        parts = frame.partition_by("slice", as_dict=True)
        return {key: rapidstats.metrics.roc_auc(part["truth"], part["score"]) for (key,), part in parts.items()}

    def ours():
        return SliceSearch(truth, scores, "higher", [(codes, 100)]).at(0.5, 100).slices

    spent, answers = race({"ours": ours, "theirs": theirs})
    assert all(abs(one.values["auc"] - answers["theirs"][one.levels[0][1]]) < 1e-9 for one in answers["ours"])
    yield HEADER
    yield faster("100 slices of 1M rows", spent["ours"], "polars + rapidstats", spent["theirs"], 3)


if __name__ == "__main__":
    for design in DESIGNS:
        print(f"| {design} | {false_alarms(design, int(sys.argv[1]) if sys.argv[1:] else 400):.1%} |", flush=True)
