"""What a user would write with polars and rapidstats: AUC and average precision. Arguments: the file and its shape."""

import sys

import polars as pl
from rapidstats.metrics import average_precision, roc_auc

path, shape = sys.argv[1:]
scores = ["score", *(f"score{number}" for number in range(2, 21) if shape == "20 scores")]
columns = ["label", *scores, *{"50 groups": ["site"], "weights": ["weight"]}.get(shape, [])]
if path.endswith(".parquet"):
    table = pl.read_parquet(path, columns=columns)
elif path.endswith(".xlsx"):
    table = pl.read_excel(path, columns=columns)
elif shape == "semicolons, decimal commas":
    table = pl.read_csv(path, columns=columns, separator=";", decimal_comma=True)
else:
    table = pl.read_csv(path, columns=columns)
if shape == "text labels":
    table = table.with_columns(pl.col("label") == "yes")
for part in [table, *(table.partition_by("site") if shape == "50 groups" else [])]:
    weights = part["weight"] if shape == "weights" else None
    for score in scores:
        print(roc_auc(part["label"], part[score], weights), average_precision(part["label"], part[score], weights))
