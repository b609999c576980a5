"""What goes into an export, beyond what the analysis and its settings say."""

from dataclasses import dataclass

from roccore.i18n import N_, _
from roccore.settings import FigureStyle

SIZE_RANGE = (30, 1000)  # millimetres
DPI_RANGE = (50, 2400)
FONT_RANGE = (4, 48)  # points

_TABLE_NAMES = {
    "thresholds": N_("Thresholds"),
    "rows": N_("Rows and their decisions"),
    "summary": N_("Summary"),
    "matrix": N_("Confusion matrix"),
    "measures": N_("Measures at the threshold"),
    "comparisons": N_("Differences in AUC"),
    "mcnemar": N_("Decisions at the thresholds"),
    "groups": N_("Groups"),
    "multiclass": N_("All classes together"),
    "validation": N_("The rule on resamples"),
    "holdout": N_("The threshold on new data"),
    "fixed-rates": N_("TPR at fixed FPR"),
    "calibration": N_("Calibration"),
    "pins": N_("Pinned thresholds"),
    "account": N_("Account of rows"),
}


@dataclass(frozen=True)
class ExportOptions:
    table: str = "thresholds"  # or "rows", or a key of `roccore.present.sections.tables.TABLES`
    thresholds: tuple[str, ...] = ()  # the rows of the threshold table, as typed; empty for all of them
    intervals: bool = False  # in the threshold table
    report_rows: bool = False
    report_folders: bool = False
    protected: tuple[str, ...] = ()  # never replaced, like the analysis's own inputs


def pixel_size(style: FigureStyle, dpi: float | None = None) -> tuple[int, int]:
    per_mm = (dpi or style.dpi) / 25.4
    return round(style.width_mm * per_mm), round(style.height_mm * per_mm)


def table_name(key: str) -> str:
    """Short enough for a menu, or for a workbook's tab."""
    return _(_TABLE_NAMES.get(key, key))
