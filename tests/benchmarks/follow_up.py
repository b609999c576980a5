"""The time-dependent AUC against scikit-survival, and, run as a script, its intervals' coverage.

`python -m tests.benchmarks.follow_up` prints the coverage table of the methods page.
"""

import numpy as np

import roccore
from roccore.stats.core.censoring import CENSORED, EVENT, Censoring, states_at
from roccore.stats.inference.compare import paired_tests

HORIZON = 1.0
STUDIES = 1000


def cohort(random, rows, longest=4.0, competing=0.0):
    """Synthetic times, endings (0 censored, 1 event, 2 competing) and two equally good scores."""
    burden = random.normal(size=rows)
    lost = random.uniform(0, longest, rows)
    other = random.exponential(1 / competing, rows) if competing else np.full(rows, np.inf)
    ends = np.stack([lost, random.exponential(2 * np.exp(-burden)), other])
    return ends.min(axis=0), ends.argmin(axis=0), *(burden + 0.7 * random.normal(size=(2, rows)))


def follow_up(inputs):
    from sksurv.metrics import cumulative_dynamic_auc
    from sksurv.util import Surv

    from tests.benchmarks.measuring import count, faster, race

    yield ("work", "roccore", "peer", "ratio", "target")
    for rows in (200_000, 1_000_000):
        times, endings, scores, _rival = cohort(np.random.default_rng(inputs.seed), rows)
        outcome = Surv.from_arrays(endings == 1, times)
        rivals = {
            "ours": lambda t=times, e=endings, s=scores: roccore.roc_at_time(t, e, s, HORIZON).auc,
            "theirs": lambda y=outcome, s=scores: cumulative_dynamic_auc(y, y, s, [HORIZON])[0][0],
        }
        spent, answers = race(rivals)
        assert abs(answers["ours"] - answers["theirs"]) < 1e-6
        yield faster(f"time-dependent AUC, {count(rows)} rows", spent["ours"], "scikit-survival", spent["theirs"], 10)


def coverage(rows, longest, competing):
    """The share censored by the horizon; then how often each 95% interval holds the truth."""
    random = np.random.default_rng(rows)
    truth = roccore.roc_at_time(*cohort(random, 1_000_000, 1000, competing)[:3], HORIZON)
    point = truth.at(0.3)
    found = []
    for _study in range(STUDIES):
        times, endings, a, b = cohort(random, rows, longest, competing)
        try:
            curve = roccore.roc_at_time(times, endings, a, HORIZON)
        except roccore.InputError:
            continue
        states = states_at(times, endings.astype(np.int8), HORIZON, times.max())
        censoring, known = Censoring(times, states), states != CENSORED
        [test] = paired_tests(
            states[known] == EVENT, [a[known], b[known]], ["higher"] * 2, weights=censoring.weights, censoring=censoring
        )
        rates = {"sensitivity": point.tpr, "specificity": 1 - point.fpr, "ppv": point.tp / (point.tp + point.fp)}
        pairs = [(curve.auc_interval(), truth.auc), (test, 0)]
        pairs += [(roccore.interval(curve, key, 0.3), value) for key, value in rates.items()]
        found.append([1 - known.mean(), *(interval.low <= value <= interval.high for interval, value in pairs)])
    return np.mean(found, axis=0)


if __name__ == "__main__":
    print("| rows | competing events | censored early | AUC | paired difference | sensitivity | specificity | PPV |")
    print("|---" * 8 + "|")
    for case in ((60, 4, 0), (200, 4, 0), (200, 1.5, 0), (200, 2, 0.4), (1000, 2, 0.4)):
        censored, *covered = coverage(*case)
        cells = [f"{case[0]:,}", "yes" if case[2] else "no", f"{censored:.0%}", *(f"{each:.1%}" for each in covered)]
        print("| " + " | ".join(cells) + " |")
