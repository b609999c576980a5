"""How often the intervals at a chosen threshold hold the truth, on synthetic binormal data.

    python -m tests.benchmarks.chosen [--samples 2000] [rules] [designs] [large]

Prints the tables of docs/methods.md. The truth is the population's value at the threshold that each sample chose.
Exits with 1 if a cell of the first table covers less than 93%, or is more than 1.4 times as wide as the classic one.
"""

import itertools
import math
import sys
from functools import partial

import numpy as np

import roccore
from roccore.stats.inference.intervals import fixed_interval
from tests.benchmarks.coverage import NORMAL, STRUCTURES, binormal, main, shift, show

MAIN = ("sensitivity", "specificity", "ppv", "npv", "accuracy", "youden")
RULES = ("youden", "top-left", "f1", "mcc", "eer", "cost", "max-fpr=0.01", "min-sensitivity=0.9", "min-precision=0.8")
RULES += ("min-specificity=0.9", "min-npv=0.9", "max-flagged=0.2", "cost-within-budget=0.2")
SIZES = [(20, 20), (100, 100), (1000, 1000), (20, 100), (100, 20), (20, 1000), (1000, 20)]
CELLS = list(itertools.product(SIZES, (0.6, 0.8, 0.95), (0.5, 1, 2)))
GOAL, WIDEST = 0.93, 1.4
BATCH = 250
OFTEN = 0.2  # a coverage is reported when at least this share of the samples has an interval


def population(auc, spread, prevalence):
    """From a threshold to the true shares of the four cells."""

    def at(threshold):
        tpr, fpr = NORMAL.cdf((shift(auc, spread) - threshold) / spread), NORMAL.cdf(-threshold)
        rest = 1 - prevalence
        return roccore.Point(threshold, tpr * prevalence, fpr * rest, (1 - fpr) * rest, (1 - tpr) * prevalence)

    return at


def plain(random, sizes, auc, spread=1):
    return roccore.Curve.build(*binormal(random, *sizes, auc, spread)), population(auc, spread, sizes[0] / sum(sizes))


def trial(curve, truth, rule, measures, costs):
    """For each measure: whether the interval and the classic one hold, and their widths. NaN without an interval."""
    found = np.full((len(measures), 4), np.nan)
    try:
        choice = roccore.choose(curve, rule, costs=costs)
    except roccore.InputError:  # no threshold reaches the precision
        return found
    true = truth(choice.point.threshold)
    for row, key in zip(found, measures, strict=True):
        value = roccore.MEASURES[key].value(true, costs)
        pair = choice.interval(key), fixed_interval(key, curve, choice.point, roccore.Methods(), costs)
        if not pair[0].undefined and not math.isnan(value):
            row[:] = [one.low - 1e-12 <= value <= one.high + 1e-12 for one in pair] + [
                one.high - one.low for one in pair
            ]
    return found


def simulate(random, samples, make, rule, measures=MAIN, costs=roccore.Costs()):  # noqa: B008
    """For each measure: the coverage, the classic coverage, the ratio of mean widths and the share with an interval.

    It stops before `samples` once every coverage is 2.5 standard errors above the goal.
    """
    found = []
    while True:
        found += [trial(*make(random), rule, measures, costs) for _sample in range(min(BATCH, samples - len(found)))]
        given = np.isfinite(np.array(found)[:, :, 0]).sum(axis=0)
        held, classic, width, classic_width = np.nansum(found, axis=0).T / np.where(given, given, np.nan)
        error = np.sqrt(GOAL * (1 - GOAL) / np.maximum(given, 1))
        if len(found) >= samples or all((held > GOAL + 2.5 * error) | (given < OFTEN * len(found))):
            return np.array([held, classic, width / classic_width, given / len(found)])


def rules_table(random, samples, rules=RULES):
    rows, kept = [], True
    for rule in rules:
        cells = [simulate(random, samples, partial(plain, sizes=n, auc=a, spread=s), rule) for n, a, s in CELLS]
        held, classic, width, given = np.stack(cells, axis=1)
        often = given >= OFTEN
        worst = np.where(often, held, 1)
        cell, measure = np.unravel_index(worst.argmin(), worst.shape)
        wrong = np.nan_to_num((1 - held) * given)[~often].max(initial=0)
        print(f"{rule}: {worst.min():.1%} for {MAIN[measure]} at {CELLS[cell]};", end=" ", file=sys.stderr)
        print(f"where intervals are rare, {wrong:.1%} of samples get a wrong one", file=sys.stderr, flush=True)
        widths = f"{width[often].mean():.2f}, {width[often].max():.2f}"
        rows.append((f"`{rule}`", *worst.min(axis=0), held[often].mean(), classic[often].min(), widths))
        kept &= worst.min() >= GOAL and width[often].max() <= WIDEST
    names = [roccore.MEASURES[key].name for key in MAIN]
    show(("rule", *names, "mean", "classic, worst", "width: mean, most"), rows)
    return kept


def structured(random, name):
    truth, scores, structure, auc, prevalence = STRUCTURES[name](random)
    return roccore.Curve.build(truth, scores[0], **structure), population(auc, 1, prevalence)


def cohort(random, rows, auc, step=None):
    """The classes' sizes vary too. With a `step`, scores are rounded down to its multiples, as grades are."""
    positives = random.binomial(rows, 0.3)
    truth, scores = binormal(random, positives, rows - positives, auc)
    return roccore.Curve.build(truth, scores // step * step if step else scores), population(auc, 1, 0.3)


DESIGNS = {
    "100 rows, 30% positive": (partial(cohort, rows=100, auc=0.8), "youden", roccore.Costs()),
    "the same, in about six grades": (partial(cohort, rows=100, auc=0.8, step=1), "youden", roccore.Costs()),
    "the same, AUC 0.5": (partial(cohort, rows=100, auc=0.5), "youden", roccore.Costs()),
    "the same, target prevalence 5%": (partial(cohort, rows=100, auc=0.8), "youden", roccore.Costs(prevalence=0.05)),
    "the same, `cost` with a miss at 5": (partial(cohort, rows=100, auc=0.8), "cost", roccore.Costs(1, 5)),
} | {name: (partial(structured, name=name), "youden", roccore.Costs()) for name in STRUCTURES}


def designs_table(random, samples):
    keys, rows = (*MAIN, *(key for key in roccore.MEASURES if key not in MAIN)), []
    for name, (make, rule, costs) in DESIGNS.items():
        held, classic, width, _given = simulate(random, samples, make, rule, keys, costs)
        main = len(MAIN)
        rows.append((name, held[:main].min(), held[main:].min(), classic.min(), f"{width[:main].max():.2f}"))
    show(("data", "the six, worst", "other measures, worst", "classic, worst", "width of the six, most"), rows)


def large(random, auc):
    """Just over 100,000 rows in the smallest cell, drawn as counts in bins a thousandth of a deviation wide."""
    rows = round(110_000 / NORMAL.cdf(-shift(auc) / 2))
    edges = np.append(-9, shift(auc) / 2 + np.linspace(-0.5, 0.5, 1001))
    counts = [
        random.multinomial(rows, np.diff([NORMAL.cdf(edge - centre) for edge in edges], append=1))
        for centre in (shift(auc), 0)
    ]
    truth = np.repeat([True, False], len(edges))
    return roccore.Curve.build(truth, np.tile(edges, 2), frequencies=np.concatenate(counts)), population(auc, 1, 0.5)


def large_table(random, samples):
    aucs, rules = (0.6, 0.8, 0.95), ("youden", "top-left", "mcc")
    found = [[simulate(random, samples, partial(large, auc=auc), rule)[1].min() for auc in aucs] for rule in rules]
    rows = [(f"`{rule}`", *row) for rule, row in zip(rules, found, strict=True)]
    show(("classic intervals, worst", *(f"AUC {auc}" for auc in aucs)), rows)


TABLES = {"rules": rules_table, "designs": designs_table, "large": large_table}


if __name__ == "__main__":
    sys.exit(main(TABLES, __doc__))
