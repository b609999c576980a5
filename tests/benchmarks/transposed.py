"""A synthetic expression matrix of 20,000 genes and 200 samples, with the truth in its first row."""

import sys

import numpy as np
import pandas as pd

from tests.benchmarks.commands import analyze
from tests.benchmarks.measuring import race_processes, seconds

PEER = """
import sys, pandas
from sklearn.metrics import roc_auc_score
frame = pandas.read_csv(sys.argv[1], index_col=0).T
print(roc_auc_score(frame["label"], frame["G7"]))
"""


def transposed(inputs):
    path, random = inputs.folder / "genes.csv", np.random.default_rng(inputs.seed)
    cells = np.vstack([np.arange(200) % 2, random.normal(8, 1, (20_000, 200)).round(3)])
    genes = pd.Index(["label", *(f"G{number}" for number in range(20_000))], name="gene")
    pd.DataFrame(cells, genes).add_prefix("S").to_csv(path)
    runs = race_processes(analyze(path, "--transpose", "--score", "G7"), [sys.executable, "-c", PEER, path])
    yield "work", "ROC Explorer", "pandas + scikit-learn"
    yield "one gene's curve", *(seconds(run.seconds) for run in runs)
