"""What a user would write with pandas and scikit-learn: the curve and its AUC."""

import sys

import pandas as pd
from sklearn.metrics import roc_auc_score, roc_curve

table = pd.read_csv(sys.argv[1], usecols=["label", "score"])
roc_curve(table["label"], table["score"])
print(roc_auc_score(table["label"], table["score"]))
