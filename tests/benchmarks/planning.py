"""Whether planned studies do as promised, and how often zones' intervals hold the truth. The data is synthetic.

Run `python -m tests.benchmarks.planning`.
"""

import math
from statistics import NormalDist

import numpy as np
from scipy import stats

import roccore
from roccore.stats.inference import planning, zones
from roccore.stats.operating.cutoffs import choose

NORMAL = NormalDist()
PLANS = [
    planning.AucPlan(0.6),
    planning.AucPlan(0.7, 0.9, negatives_per_positive=2),
    planning.AucPlan(0.8, negatives_per_positive=4),
    planning.AucPlan(0.9, 0.9),
    planning.DifferencePlan(0.8, against=0.7),
    planning.DifferencePlan(0.9, 0.9, against=0.8, correlation=0, negatives_per_positive=2),
    planning.DifferencePlan(0.85, against=0.75, correlation=0.8),
    planning.SensitivityPlan(0.9, 0.05, 0.2),
    planning.SensitivityPlan(0.98, 0.05, 0.1),
    planning.SpecificityPlan(0.7, 0.1, 0.3),
]


def simulated(plan, studies, random):
    """The share of studies that are significant, or the median margin. It uses none of the product's statistics."""
    size = plan.size_at(plan.count)
    if isinstance(plan, planning.SensitivityPlan):
        counts = random.binomial(size.rows, plan.prevalence if plan.of_positives else 1 - plan.prevalence, studies)
        rates, z = random.binomial(counts, plan.expected) / counts, NORMAL.inv_cdf((1 + plan.level) / 2)
        return np.median(z * np.sqrt(counts * rates * (1 - rates) + z * z / 4) / (counts + z * z))
    noise, more = random.normal(size=(2, studies, size.rows))
    truth = np.arange(size.rows) < size.positives
    first = noise + truth * math.sqrt(2) * NORMAL.inv_cdf(plan.expected)
    if not isinstance(plan, planning.DifferencePlan):
        p = stats.mannwhitneyu(first[:, truth], first[:, ~truth], axis=1, method="asymptotic").pvalue
        return np.mean(p < plan.alpha)
    second = plan.correlation * noise + math.sqrt(1 - plan.correlation**2) * more
    second += truth * math.sqrt(2) * NORMAL.inv_cdf(plan.against)
    ranks = stats.rankdata(first, axis=1) - stats.rankdata(second, axis=1)
    positives, negatives = (
        (ranks[:, side] - stats.rankdata(first[:, side], axis=1) + stats.rankdata(second[:, side], axis=1)) / others
        for side, others in ((truth, size.negatives), (~truth, size.positives))
    )
    variance = positives.var(axis=1, ddof=1) / size.positives + negatives.var(axis=1, ddof=1) / size.negatives
    return np.mean(np.abs(positives.mean(axis=1)) > NORMAL.inv_cdf(1 - plan.alpha / 2) * np.sqrt(variance))


def zone_coverage(rules, rows, auc, studies, random):
    """For each zone's likelihood ratio: the share of intervals that hold the truth, classic and widened."""
    shift, truth = math.sqrt(2) * NORMAL.inv_cdf(auc), np.arange(2 * rows) < rows
    held = np.full((studies, 2, 3), np.nan)
    for study in held:
        curve = roccore.roc(truth, random.normal(size=2 * rows) + shift * truth)
        choices = sorted((choose(curve, rule) for rule in rules), key=lambda choice: choice.point.threshold)
        thresholds = [choice.point.threshold for choice in choices]
        positives, negatives = (np.diff(stats.norm.cdf([-np.inf, *thresholds, np.inf], mean)) for mean in (shift, 0))
        for index, zone in enumerate(zones.zones(curve, thresholds)):
            for kind, edges in enumerate(([None, None], [None, *choices, None][index : index + 2])):
                found = zones.zone_interval(curve, zone, "lr_positive", edges, roccore.Methods(), roccore.Costs())
                if not found.undefined:
                    study[kind, index] = found.low <= positives[index] / negatives[index] <= found.high
    return np.nanmean(held, axis=0)


def main():
    random = np.random.default_rng(0)
    for plan in PLANS:
        rows, promised = plan.size_at(plan.count).rows, plan.achieved(plan.count)
        print(f"{plan}: {rows} rows, promised {promised:.3f}, simulated {simulated(plan, 5000, random):.3f}")
    for rules in (("min-sensitivity=0.9", "min-specificity=0.9"), ("min-sensitivity=0.95", "youden")):
        for rows, auc in ((50, 0.75), (200, 0.85)):
            classic, widened = zone_coverage(rules, rows, auc, 600, random).round(3)
            print(f"{rules}, {rows} rows a class, AUC {auc}: classic {classic}, widened {widened}")


if __name__ == "__main__":
    main()
