"""How often the intervals of the EER, and of the expected cost with the rows' own costs, hold the truth.

    python -m tests.benchmarks.costs_coverage

The data is synthetic: binormal scores, and log-normal amounts as the cost of a miss.
"""

import math

import numpy as np

import roccore
from roccore.stats.inference.equal_errors import eer_interval
from tests.benchmarks.coverage import NORMAL, show

SAMPLES = 600
ALARM = roccore.Costs(false_positive=5)


def trials(random, people, each, gap, shared):
    """Each person has `each` rows of both classes, and an effect on each class that is `shared` of its variance."""
    truth, person = np.tile([True, False], people * each), np.arange(people).repeat(2 * each)
    effects = random.normal(size=(people, 2))[person, truth.astype(int)]
    scores = gap * truth + math.sqrt(shared) * effects + math.sqrt(1 - shared) * random.normal(size=len(truth))
    return truth, scores, person


def eer_row(random, people, each, eer, shared):
    held = np.zeros(2)
    for _sample in range(SAMPLES):
        truth, scores, person = trials(random, people, each, -2 * NORMAL.inv_cdf(eer), shared)
        for index, clusters in enumerate([person, None] if shared else [None]):
            found = eer_interval(roccore.Curve.build(truth, scores, clusters=clusters), 0.95)
            held[index] += found.low <= eer <= found.high
    name = f"{people} people, {each} rows a class each" if shared else f"{people} rows a class"
    return name, f"{eer:.0%}", held[0] / SAMPLES, held[1] / SAMPLES if shared else ""


def cost_row(random, rows, spread):
    def true_cost(threshold):
        miss = math.exp(3.5 + spread**2 / 2) * NORMAL.cdf(threshold - 2)
        return 0.12 * miss + 0.88 * ALARM.false_positive * NORMAL.cdf(-threshold)

    held = np.zeros(3)
    for _sample in range(SAMPLES):
        truth = random.random(rows) < 0.12
        amounts = np.where(truth, random.lognormal(3.5, spread, rows), 1)
        curve = roccore.Curve.build(truth, random.normal(2.0 * truth), costs=amounts)
        found = [(1, roccore.interval(curve, "expected_cost", 1, costs=ALARM))]
        for rule in ("cost", "cost-within-budget=0.1"):
            choice = roccore.choose(curve, rule, costs=ALARM)
            found.append((choice.point.threshold, choice.interval("expected_cost")))
        held += [each.low <= true_cost(threshold) <= each.high for threshold, each in found]
    return f"{rows:,}", str(spread), *(held / SAMPLES)


def main():
    random = np.random.default_rng(0)
    designs = [(50, 1, 0.1, 0), (1000, 1, 0.02, 0), (20, 20, 0.1, 0.4), (100, 20, 0.02, 0.4)]
    show(("data", "EER", "coverage", "ignoring clusters"), [eer_row(random, *design) for design in designs])
    rows = [cost_row(random, rows, spread) for rows in (200, 2000) for spread in (0.5, 1.2)]
    show(("rows", "SD of log amount", "fixed threshold", "`cost`", "`cost-within-budget`"), rows)


if __name__ == "__main__":
    main()
