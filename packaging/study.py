"""A small synthetic study, written in every format that the product reads, and a naive recount of it."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat
import rdata
from scipy.io import savemat

NAME = "研究 é"

_random = np.random.default_rng(0)
_truth = np.arange(300) % 3 == 0
_marker, _second = (1 / (1 + np.exp(1 - shift * _truth - _random.normal(size=len(_truth)))) for shift in (1.5, 0.7))
TABLE = pd.DataFrame(
    {
        "label": _truth.astype(int),
        "marker": _marker.round(3),
        "second": _second.round(3),
        "site": _random.choice(["第一研究中心", "第二研究中心"], len(_truth)),
    }
)
_NUMBERS = TABLE[["label", "marker"]]
_POSITIVES, _NEGATIVES = _marker.round(3)[_truth], _marker.round(3)[~_truth]
AUC = float((np.sign(_POSITIVES[:, None] - _NEGATIVES).mean() + 1) / 2)

_ARFF_HEADER = "@relation study\n@attribute label {0,1}\n@attribute marker numeric\n@data\n"
_PRISM_COLUMNS = "".join(
    f"<YColumn><Title>{name}</Title><Subcolumn>{''.join(f'<d>{cell}</d>' for cell in cells)}</Subcolumn></YColumn>"
    for name, cells in _NUMBERS.items()
)
WRITERS: dict[str, Callable[[Path], object]] = {
    ".csv": lambda path: TABLE.to_csv(path, index=False),
    ".csv.gz": lambda path: TABLE.to_csv(path, index=False),
    ".tsv": lambda path: TABLE.to_csv(path, index=False, sep="\t", encoding="utf-16"),
    ".txt": lambda path: TABLE.to_csv(path, index=False, sep=";", decimal=",", encoding="gbk"),
    ".xlsx": lambda path: TABLE.to_excel(path, index=False, engine="xlsxwriter"),
    ".parquet": TABLE.to_parquet,
    ".feather": TABLE.to_feather,
    ".json": lambda path: TABLE.to_json(path, orient="records"),
    ".jsonl": lambda path: TABLE.to_json(path, orient="records", lines=True),
    ".npy": lambda path: np.save(path, _NUMBERS.to_records(index=False)),
    ".npz": lambda path: np.savez(path, label=TABLE["label"], marker=TABLE["marker"]),
    ".sav": lambda path: pyreadstat.write_sav(TABLE, str(path)),
    ".dta": lambda path: pyreadstat.write_dta(TABLE, str(path)),
    ".xpt": lambda path: pyreadstat.write_xport(_NUMBERS, str(path)),
    ".arff": lambda path: path.write_text(
        _ARFF_HEADER + _NUMBERS.to_csv(index=False, header=False, lineterminator="\n")
    ),
    ".rds": lambda path: rdata.write_rds(path, _NUMBERS),
    ".mat": lambda path: savemat(path, {"label": _truth, "marker": _marker.round(3)}, do_compression=True),
    ".pzfx": lambda path: path.write_text(f"<GraphPadPrismFile><Table>{_PRISM_COLUMNS}</Table></GraphPadPrismFile>"),
    ".zip": lambda path: TABLE.to_csv(path, index=False, compression={"method": "zip", "archive_name": "study.csv"}),
    "": lambda path: TABLE.to_parquet(path, partition_cols=["site"]),
}


def write(folder: Path) -> None:
    for ending, writer in WRITERS.items():
        writer(folder / f"{NAME}{ending}")


def counts(threshold: float) -> dict[str, int]:
    tp, fp = int((threshold <= _POSITIVES).sum()), int((threshold <= _NEGATIVES).sum())
    return {"tp": tp, "fp": fp, "tn": len(_NEGATIVES) - fp, "fn": len(_POSITIVES) - tp}
