"""Many markers: the speed of screening, and, run as a module, the coverage of the winner's interval."""

import itertools
import json
import sys

import numpy as np

from roccore.stats.inference.auc_intervals import default_ends
from roccore.stats.inference.screening import rank_markers
from tests.benchmarks.coverage import shift, show
from tests.benchmarks.measuring import HEADER, at_most, faster, race_processes, script, size

PEER = """
import sys, pandas
from scipy import stats
markers = pandas.read_csv(sys.argv[1])
truth, values = markers.pop("label").to_numpy() == 1, markers.to_numpy()
test = stats.mannwhitneyu(values[truth], values[~truth], use_continuity=False, method="asymptotic")
auc, q = test.statistic / truth.sum() / (~truth).sum(), stats.false_discovery_control(test.pvalue)
print(pandas.DataFrame({"auc": auc, "p": test.pvalue, "q": q}, markers.columns).sort_values("p").to_json())
"""


def _command(inputs, columns):
    random, path = np.random.default_rng(inputs.seed), inputs.folder / f"markers-{columns}-{inputs.seed}.csv"
    truth, markers = np.arange(200) % 2, random.normal(size=(200, columns))
    markers[:, :20] += truth[:, None]
    header = ",".join(["label", *(f"gene{place}" for place in range(columns))])
    np.savetxt(path, np.c_[truth, markers], ["%d", *["%.4f"] * columns], ",", header=header, comments="")
    return [script("roccore"), "analyze", path, "--label", "label", "--json"]


def screening(inputs):
    few, many = _command(inputs, 5000), _command(inputs, 20_000)
    commands = [*many, "--screen"], [sys.executable, "-c", PEER, many[2]], [*few, "--screen"]
    ours, peer, quarter = race_processes(*commands, rounds=2)
    best = json.loads(ours.output)["screening"][0]
    assert np.isclose(best["auc"], json.loads(peer.output)["auc"][best["score"]])
    yield HEADER
    yield faster("screen 200 rows of 20,000 columns", ours.seconds, "pandas + SciPy", peer.seconds, 2)
    yield at_most("the same", ours.seconds, "5,000 columns", quarter.seconds, 4)
    scores = [f"--score=gene{place}" for place in range(1000)]
    thousand, quarter = race_processes([*few, *scores], [*few, *scores[:250]], rounds=1)
    yield at_most("1,000 scores", thousand.seconds, "250 scores", quarter.seconds, 4)
    yield at_most("the same, peak memory", thousand.memory, "250 scores", quarter.memory, 4, size)


def coverage(random, sizes, auc, markers=200, samples=1000):
    """Of the interval widened for the selection, and of the plain one. All markers have the same true AUC."""
    truth, held = np.repeat([True, False], sizes), np.zeros(2)
    for _sample in range(samples):
        found = rank_markers(truth, random.normal(size=(markers, len(truth))) + shift(auc) * truth)
        best, error = found[:2, np.abs(found[0] - 0.5).argmax()].tolist()
        for place, level in enumerate((1 - 0.05 / markers, 0.95)):
            low, high = default_ends(best, error, *sizes, level, None)
            held[place] += low <= auc <= high
    return held / samples


if __name__ == "__main__":
    random, cells = np.random.default_rng(0), itertools.product([(15, 15), (20, 100), (100, 100)], (0.5, 0.7, 0.9))
    rows = [(f"{sizes[0]} + {sizes[1]}, AUC {auc}", *coverage(random, sizes, auc)) for sizes, auc in cells]
    show(("best of 200 markers", "widened", "plain"), rows)
