"""Every small table of an analysis, by the key that exports use. One that does not apply gives None."""

from collections.abc import Callable

from roccore.analysis import Analysis
from roccore.present.sections import comparison_tables, curve_tables, point_tables
from roccore.present.sections.point_tables import fixed_rates
from roccore.present.sheet import Sheet

__all__ = ["TABLES", "fixed_rates"]

TABLES: dict[str, Callable[[Analysis], Sheet | None]] = {
    "summary": curve_tables.summary,
    "measures": point_tables.measures,
    "comparisons": comparison_tables.comparisons,
    "mcnemar": comparison_tables.mcnemar,
    "groups": point_tables.groups,
    "multiclass": comparison_tables.multiclass,
    "validation": curve_tables.validation,
    "holdout": point_tables.holdout,
    "fixed-rates": fixed_rates,
    "calibration": curve_tables.calibration,
    "pins": point_tables.pins,
    "account": curve_tables.account,
}
