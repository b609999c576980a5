"""The analyses as users meet them. A new one is a module with a `Section`, and a row of `SECTIONS`.

The window's tabs, the command's summary, the JSON, the workbook, the report, the methods text and `--table` all come
from that list, in its order.
"""

from collections.abc import Iterator

from roccore.analysis import Analysis
from roccore.i18n import N_, _
from roccore.present.sections import (
    account,
    binormal,
    budget,
    calibration,
    comparisons,
    detection,
    equal_aucs,
    fixed_rates,
    folds,
    follow_up,
    gate,
    groups,
    holdout,
    mcnemar,
    measures,
    model,
    multiclass,
    multilabel,
    pins,
    screening,
    slices,
    summary,
    validation,
    zones,
)
from roccore.present.sections.base import Output, Section, Tab, Table
from roccore.present.sheet import Sheet
from roccore.tasks import checkpoint

__all__ = ["SECTIONS", "TABLES", "TABLE_NAMES", "TABS", "Section", "Tab", "Table", "applicable", "sheets", "table_name"]

SECTIONS = (
    summary.SECTION,
    measures.SECTION,
    budget.SECTION,
    zones.SECTION,
    follow_up.SECTION,
    comparisons.SECTION,
    equal_aucs.SECTION,
    mcnemar.SECTION,
    model.SECTION,
    screening.SECTION,
    groups.SECTION,
    slices.SECTION,
    multiclass.SECTION,
    multiclass.CONFUSIONS,
    multilabel.SECTION,
    folds.SECTION,
    validation.SECTION,
    holdout.SECTION,
    fixed_rates.SECTION,
    detection.SECTION,
    calibration.SECTION,
    binormal.SECTION,
    pins.SECTION,
    gate.SECTION,
    account.SECTION,
)

_TITLES = dict.fromkeys(section.title for section in SECTIONS if Tab((section,)).tables())
TABS = tuple(Tab(tuple(section for section in SECTIONS if section.title == title)) for title in _TITLES)

TABLES = {table.key: table for section in SECTIONS for table in section.tables if "files" in table.outputs}

# Everything that `--table` takes. The first two can be as long as the input, so `roccore.export` streams them.
TABLE_NAMES = {"thresholds": N_("Thresholds"), "rows": N_("Rows and their decisions")}
TABLE_NAMES |= {key: table.name for key, table in TABLES.items()}


def table_name(key: str) -> str:
    return _(TABLE_NAMES[key])


def applicable(analysis: Analysis) -> list[Section]:
    return [section for section in SECTIONS if not section.why_not(analysis)]


def sheets(analysis: Analysis, output: Output) -> Iterator[Sheet]:
    """Every table of `output` that has something to show. Slow, and reports its progress."""
    tables = [table for section in applicable(analysis) for table in section.tables if output in table.outputs]
    for index, table in enumerate(tables):
        checkpoint(index / len(tables))
        if sheet := ((output == "report" and table.in_report) or table.make)(analysis):
            yield sheet
