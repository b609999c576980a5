"""What each feature adds to a plain analysis. There is no peer: this shows where the time goes."""

import tempfile

from tests.benchmarks.commands import analyze
from tests.benchmarks.measuring import count, race_processes, seconds, times, verdict

FEATURES = {
    "bootstrap interval of the AUC": "--auc-interval bootstrap",
    "out-of-bag validation": "--validate",
    "best MCC": "--cutoff mcc",
    "guaranteed FPR": "--cutoff max-fpr=0.05 --guarantee 0.95",
    "cheapest within a budget, costs from a column": "--cutoff cost-within-budget=2% --cost-fn weight",
    "Platt scaling": "--recalibrate score=platt",
    "isotonic regression": "--recalibrate score=isotonic",
    "detection costs": "--llr",
    "partial AUC": "--partial specificity=0.8,1",
    "two scores: DeLong and McNemar": "--score score --score rival",
    "four groups": "--group site",
    "development and validation rows": "--develop-on site=north,south",
    "a grey zone": "--zones 0.3,0.6",
    "a binormal fit": "--binormal",
    "a release gate": "--require auc.low>=0.6",
    "four folds": "--fold site",
    "sampling weights": "--weight weight",
    "clusters of five rows": "--cluster patient",
    "ROC figure with its band (PDF)": "--export {folder}/figure.pdf",
    "DET figure (PNG)": "--view det --export {folder}/figure.png",
    "calibration figure (SVG)": "--view calibration --export {folder}/figure.svg",
    "report": "--export {folder}/report.html",
    "Word file": "--export {folder}/paper.docx",
    "threshold table (Parquet)": "--export {folder}/table.parquet",
    "input rows with decisions (Parquet)": "--table rows --export {folder}/rows.parquet",
    "project": "--export {folder}/project.rocproj",
}
TARGETS = {"clusters of five rows": 3, "threshold table (Parquet)": 3}  # at the large size


def features(inputs):
    sizes = (1000, 100_000, inputs.large)
    paths = [inputs.file("everything", rows, ".parquet") for rows in sizes]
    yield ("feature", *(f"{count(rows)} rows" for rows in sizes))
    plain = race_processes(*map(analyze, paths))
    yield ("plain analysis of a Parquet file", *(seconds(run.seconds) for run in plain))
    for name, line in FEATURES.items():
        spent = [_seconds(path, line, inputs.folder) for path in paths]
        ratios = [each / base.seconds for each, base in zip(spent, plain, strict=True)]
        cells = [f"{seconds(each)}, {times(ratio)}" for each, ratio in zip(spent, ratios, strict=True)]
        if limit := TARGETS.get(name):
            cells[-1] += f" ({verdict(f'≤ {limit}×', ratios[-1] <= limit)})"
        yield (name, *cells)


def _seconds(path, line, parent):
    """Each run exports to an empty folder, or it would also pay for deleting the last one's file."""
    with tempfile.TemporaryDirectory(dir=parent) as folder:
        (run,) = race_processes(analyze(path, *(word.format(folder=folder) for word in line.split())), rounds=1)
    return run.seconds
