"""The bundled `roccore` reads every format and writes every kind of file and view."""

import json
import zipfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import docx
import pandas as pd
import study
from installation import Installation
from PIL import Image
from screen import CheckFailed

from roccore import export
from roccore.data import readers
from roccore.present.views import VIEWS

COLUMNS = ("--label", "label", "--score", "marker")
CSV = f"{study.NAME}.csv"
_EVERY_ANALYSIS = (
    *("--score", "second", "--group", "site", "--cutoff", "max-fpr=0.2", "--guarantee", "0.9", "--validate"),
    *("--auc-interval", "bootstrap", "--resamples", "200", "--proportions", "clopper-pearson"),
    *("--partial", "specificity=0.8,1", "--report-rows"),
)
_FOR_VIEW = {
    "groups": ("--group", "site"),
    "cost": ("--cost-fn", "5"),
    "time": ("--time", "second", "--horizon", "0.4"),
}
# A table that each feature fills, and the options that ask for it.
_FEATURES = {
    "terms": ("--combine", "both=marker,second", "--score", "both"),
    "holdout": ("--develop-on", "second>=0.2", "--where", "second<0.9"),
    "groups": ("--bins", "second=quartiles"),
    "zones": ("--zones", "min-sensitivity=0.9,min-specificity=0.9"),
    "follow-up": ("--time", "second", "--horizon", "0.4"),
    "screening": ("--screen",),
    "budget": ("--cost-fn", "second", "--cutoff", "cost-within-budget=50"),
    "slices": ("--slices",),
    "calibration": ("--recalibrate", "platt", "--recalibrate", "isotonic"),
    "binormal": ("--binormal",),
    "each-fold": ("--fold", "site"),
    "detection": ("--llr",),
}
_BEGINNINGS = {".pdf": b"%PDF", ".svg": b"<svg", ".html": b"<html", ".md": b"AUC", ".rocproj": b"{"}


def check_command(installed: Installation) -> None:
    for kind in readers.FORMATS:
        if not set(kind.endings) & set(study.WRITERS):
            raise CheckFailed(f"packaging/study.py writes no file of the format “{kind.name}”.")
    figures = [ending for ending, kind in export.FORMATS.items() if kind.kind == "figure"]
    _write(installed, "全部", list(export.FORMATS))
    checks = [
        partial(_read, installed, "全部.rocproj"),
        *(partial(_read, installed, study.NAME + ending, *COLUMNS) for ending in study.WRITERS),
        *(
            partial(_write, installed, view, [".png", ".svg"], "--view", view, *_FOR_VIEW.get(view, ()))
            for view in VIEWS
        ),
        *(partial(_tabulate, installed, table, *options) for table, options in _FEATURES.items()),
        partial(_write, installed, "详细", [".xlsx", ".html", ".docx"], *_EVERY_ANALYSIS),
        partial(
            _write, installed, "中文", [*figures, ".html", ".docx"], "--language", "zh_CN", "--title", "受试者工作特征"
        ),
        partial(installed.analyze, CSV, *COLUMNS, "--rule", "sql"),
    ]
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda check: check(), checks))
    print(
        f"roccore read {len(study.WRITERS)} inputs, ran {len(_FEATURES)} features "
        f"and wrote {len(export.FORMATS)} endings and {len(VIEWS)} views."
    )


def check_export(path: Path) -> None:
    if path.suffix in _BEGINNINGS:
        good = _BEGINNINGS[path.suffix] in path.read_bytes()[:1000]
    elif path.suffix == ".xlsx":
        good = zipfile.is_zipfile(path) and bool(pd.read_excel(path, None, engine="calamine"))
    elif path.suffix == ".docx":
        document = docx.Document(str(path))
        cells = [cell.text for cell in document.tables[0].rows[1].cells]
        good = len(document.inline_shapes) > 0 and any(cell.startswith(f"{study.AUC:.3f}") for cell in cells)
    elif export.FORMATS[path.suffix].kind == "table":
        table = pd.read_parquet(path) if path.suffix == ".parquet" else pd.read_csv(path, sep="[,\t]", engine="python")
        if "curve" in table:
            table = table[table["curve"].str.strip('"') == "marker"]
        rows = table.dropna(subset="threshold").set_index("threshold")[["tp", "fp", "tn", "fn"]]
        good = len(rows) > 100 and rows.to_dict("records") == [study.counts(float(each)) for each in rows.index]
    else:
        with Image.open(path) as image:
            good = image.convert("L").entropy() > 0.1
    if not good:
        raise CheckFailed(f"{path.name} does not hold what it should.")


def _read(installed: Installation, *words: str) -> None:
    auc = json.loads(installed.analyze(*words, "--json"))["curves"][0]["auc"]
    if abs(auc - study.AUC) > 1e-12:
        raise CheckFailed(f"{words[0]} gave an AUC of {auc} in place of {study.AUC}.")


def _tabulate(installed: Installation, table: str, *options: str) -> None:
    installed.analyze(CSV, *COLUMNS, *options, "--table", table, f"--export={table}.csv")
    if pd.read_csv(installed.home / f"{table}.csv").select_dtypes("number").dropna(how="all").empty:
        raise CheckFailed(f"{' '.join(options)} gave no numbers in the table “{table}”.")


def _write(installed: Installation, name: str, endings: list[str], *options: str) -> None:
    installed.analyze(CSV, *COLUMNS, *options, *(f"--export={name}{ending}" for ending in endings))
    for ending in endings:
        check_export(installed.home / f"{name}{ending}")
