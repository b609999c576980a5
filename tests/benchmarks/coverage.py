"""How often the intervals hold the truth, on synthetic binormal data.

    python -m tests.benchmarks.coverage [--samples 2000] [auc] [measures] [band] [structure] [guarantee]

Prints the tables of docs/methods.md. Exits with 1 if the default AUC interval covers less than 93% in any cell.
"""

import argparse
import itertools
import math
import sys
from statistics import NormalDist

import numpy as np

import roccore
from roccore import compare

NORMAL = NormalDist()
SIZES = [(10, 10), (20, 20), (50, 50), (100, 100), (200, 200), (10, 50), (50, 10), (10, 200), (200, 10), (30, 200)]
SIZES += [(200, 30), (100, 200), (200, 2000), (1000, 1000)]
AUCS = (0.7, 0.8, 0.9, 0.95, 0.98)
SPREADS = (0.5, 1, 2)  # the positives' standard deviation over the negatives'


def shift(auc, spread=1):
    return NORMAL.inv_cdf(auc) * math.hypot(1, spread)


def binormal(random, positives, negatives, auc, spread=1):
    truth = np.arange(positives + negatives) < positives
    noise = random.normal(size=len(truth))
    return truth, np.where(truth, shift(auc, spread) + spread * noise, noise)


def true_point(auc, threshold, prevalence):
    tpr, fpr = NORMAL.cdf(shift(auc) - threshold), NORMAL.cdf(-threshold)
    rest = 1 - prevalence
    return roccore.Point(threshold, tpr * prevalence, fpr * rest, (1 - fpr) * rest, (1 - tpr) * prevalence)


def holds(interval, value):
    """NaN where there is no interval, so that such samples are not counted."""
    return math.nan if math.isnan(interval.low) else interval.low <= value <= interval.high


def show(header, rows):
    print("\n| " + " | ".join(header) + " |\n" + "|---" * len(header) + "|")
    for row in rows:
        print("| " + " | ".join(cell if isinstance(cell, str) else f"{cell:.1%}" for cell in row) + " |", flush=True)


def auc_cell(random, samples, sizes, auc, spread):
    """The coverage of the default and the classic interval, and the ratio of their mean widths."""
    found = []
    for _sample in range(samples):
        curve = roccore.Curve.build(*binormal(random, *sizes, auc, spread))
        intervals = curve.auc_interval(), curve.auc_interval("delong")
        found.append([holds(one, auc) for one in intervals] + [one.high - one.low for one in intervals])
    default, classic, width, classic_width = np.mean(found, axis=0)
    return default, classic, width / classic_width


def auc_table(random, samples):
    rows = []
    for sizes in SIZES:
        cells = np.array([auc_cell(random, samples, sizes, *cell) for cell in itertools.product(AUCS, SPREADS)])
        widths = f"{cells[:, 2].min():.2f} to {cells[:, 2].max():.2f}"
        rows.append(("{} + {}".format(*sizes), cells[:, 0].min(), cells[:, 0].mean(), cells[:, 1].min(), widths))
    show(("positives + negatives", "default, worst", "default, mean", "DeLong, worst", "width over DeLong's"), rows)
    return min(row[1] for row in rows) >= 0.93


def measures_table(random, samples):
    columns = []
    cases = [(40, 0.8), (40, 0.95), (200, 0.8), (200, 0.95)]
    for size, auc in cases:
        threshold = shift(auc) / 2
        true, found = true_point(auc, threshold, 0.3), []
        for _sample in range(samples):
            positives = random.binomial(size, 0.3)
            curve = roccore.Curve.build(*binormal(random, positives, size - positives, auc))
            found.append(
                [holds(roccore.interval(curve, key, threshold), getattr(true, key)) for key in roccore.MEASURES]
            )
        columns.append(np.nanmean(found, axis=0))
    names = [measure.name for measure in roccore.MEASURES.values()]
    show(("measure", *(f"{size} rows, AUC {auc}" for size, auc in cases)), zip(names, *columns, strict=True))


def band_table(random, samples):
    fpr, rows = np.array([0.01, 0.05, 0.2, 0.5]), []
    for size, auc in itertools.product((30, 300), (0.8, 0.95)):
        tpr = np.array([NORMAL.cdf(shift(auc) + NORMAL.inv_cdf(rate)) for rate in fpr])
        found = []
        for seed in range(samples // 4):
            curve = roccore.Curve.build(*binormal(random, size, size, auc))
            drawn = roccore.bootstrap_band(curve, roccore.Methods(resamples=400, seed=seed))
            found.append(
                [(low <= tpr) & (tpr <= high) for low, high in (roccore.analytic_band(curve, fpr), drawn.at(fpr))]
            )
        for name, shares in zip(("analytic", "bootstrap"), np.mean(found, axis=0), strict=True):
            rows.append((f"{size} + {size}, AUC {auc}", name, *shares))
    show(("rows", "band", *(f"FPR {rate}" for rate in fpr)), rows)


def clustered(random, count, mixed, auc=0.8):
    """Eight rows a cluster, whose shared effect is half of each score's variance."""
    clusters = np.arange(count).repeat(8)
    truth = random.random(len(clusters)) < 0.5 if mixed else (random.random(count) < 0.5)[clusters]
    noise = (random.normal(size=(2, count))[:, clusters] + random.normal(size=(2, len(clusters)))) / math.sqrt(2)
    return truth, noise + shift(auc) * truth, {"clusters": clusters}, auc, 0.5


def thinned(random, by_score):
    """Of 4,000 rows with a prevalence of 5%, the negatives are kept 1 in 20, or 1 in 4 if they score high."""
    truth = random.random(4000) < 0.05
    scores = random.normal(size=(2, 4000)) + shift(0.8) * truth
    chance = np.where(truth, 1, np.where(by_score & (scores[0] > 1), 0.25, 0.05))
    kept = random.random(4000) < chance
    return truth[kept], scores[:, kept], {"weights": 1 / chance[kept]}, 0.8, 0.05


STRUCTURES = {
    "20 clusters of one class each": lambda random: clustered(random, 20, mixed=False),
    "100 clusters of one class each": lambda random: clustered(random, 100, mixed=False),
    "20 clusters of one class each, AUC 0.97": lambda random: clustered(random, 20, mixed=False, auc=0.97),
    "20 clusters of both classes": lambda random: clustered(random, 20, mixed=True),
    "100 clusters of both classes": lambda random: clustered(random, 100, mixed=True),
    "negatives kept 1 in 20": lambda random: thinned(random, by_score=False),
    "negatives kept by their score": lambda random: thinned(random, by_score=True),
}
STRUCTURE_MEASURES = ("sensitivity", "specificity", "ppv", "youden", "mcc")


def structure_row(random, samples, make):
    """Coverage of the AUC with the structure ignored and respected, of some measures, and of a true difference of 0."""
    found = []
    for _sample in range(samples):
        truth, (a, b), structure, auc, prevalence = make(random)
        curve, true = roccore.Curve.build(truth, a, **structure), true_point(auc, 0.6, prevalence)
        found.append(
            [holds(one.auc_interval(), auc) for one in (roccore.Curve.build(truth, a), curve)]
            + [holds(roccore.interval(curve, key, 0.6), getattr(true, key)) for key in STRUCTURE_MEASURES]
            + [holds(compare(truth, a, b, **structure), 0)]
            + [roccore.mcnemar(truth, a, b, 0.6, 0.6, **structure).sensitivity.p >= 0.05]
        )
    return np.nanmean(found, axis=0)


def structure_table(random, samples):
    names = [roccore.MEASURES[key].name for key in STRUCTURE_MEASURES]
    rows = [(name, *structure_row(random, samples, make)) for name, make in STRUCTURES.items()]
    show(("data", "AUC, structure ignored", "AUC", *names, "paired test", "McNemar"), rows)


def broken_limits(random, samples, rule, guarantee):
    """The share of thresholds, each from 200 rows a class, that break the rule's limit on new data."""
    broken = 0
    for _sample in range(samples):
        point = roccore.Curve.build(*binormal(random, 200, 200, 0.8)).cutoff(rule, guarantee=guarantee)
        true = true_point(0.8, point.threshold, 0.5)
        broken += (true.fpr if rule.startswith("max-fpr") else true.fnr) > 0.05
    return broken / samples


def guarantee_table(random, samples):
    rules = ("max-fpr=0.05", "min-sensitivity=0.95")
    rows = [(f"`{rule}`", *(broken_limits(random, samples, rule, level) for level in (None, 0.95))) for rule in rules]
    show(("rule", "limit broken", "with `--guarantee 0.95`"), rows)


TABLES = {
    "auc": auc_table,
    "measures": measures_table,
    "band": band_table,
    "structure": structure_table,
    "guarantee": guarantee_table,
}


def main(tables, description):
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tables", nargs="*", metavar="TABLE", help=", ".join(tables))
    parser.add_argument("--samples", type=int, default=2000, help="the most data sets for a cell")
    arguments = parser.parse_args()
    if unknown := set(arguments.tables) - set(tables):
        parser.error(f"no such table: {', '.join(sorted(unknown))}")
    results = [tables[name](np.random.default_rng(0), arguments.samples) for name in arguments.tables or tables]
    return int(any(result is not None and not result for result in results))


if __name__ == "__main__":
    sys.exit(main(TABLES, __doc__))
