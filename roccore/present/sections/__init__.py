"""The analyses as users meet them. A new one is a module with a `Section`, and a row of `SECTIONS`."""

from functools import partial

from roccore.i18n import N_, _
from roccore.present.sections import comparison_tables, curve_tables, point_tables
from roccore.present.sections.base import Section, Tab, Table

__all__ = ["SECTIONS", "TABLES", "TABS", "Section", "Tab", "Table"]

SECTIONS = (
    Section(
        "summary",
        N_("Summary"),
        (
            Table(
                "summary",
                N_("Summary"),
                curve_tables.summary,
                "after-drag",
                columns=(
                    "curve",
                    "positives",
                    "negatives",
                    "auc",
                    "auc_low",
                    "threshold",
                    "sensitivity",
                    "specificity",
                    "ppv",
                    "npv",
                ),
                click_hint=N_("Click a row to put the marker on that score."),
            ),
            Table("area", N_("The whole curve"), curve_tables.area, "with-curves", outputs=("window",)),
        ),
    ),
    Section(
        "measures",
        N_("All measures"),
        (
            Table(
                "measures",
                N_("Measures at the threshold"),
                point_tables.measures,
                "after-drag",
                preview=point_tables.measures_so_far,
            ),
        ),
    ),
    Section(
        "comparisons",
        N_("Compare"),
        (Table("comparisons", N_("Differences in AUC"), comparison_tables.comparisons, "with-curves"),),
        lambda analysis: (
            None
            if len(analysis.with_groups) > 1
            else _("Tick a second score, group the rows or add a file, and the curves are compared here.")
        ),
    ),
    Section(
        "mcnemar",
        N_("Compare"),
        (Table("mcnemar", N_("Decisions at the thresholds"), comparison_tables.mcnemar, "after-drag"),),
        lambda analysis: (
            None
            if len(analysis.with_groups) > 1
            else _("Tick a second score, group the rows or add a file, and the curves are compared here.")
        ),
    ),
    Section(
        "groups",
        N_("Groups"),
        (
            Table(
                "groups",
                N_("Groups"),
                point_tables.groups,
                "after-drag",
                preview=partial(point_tables.groups, intervals=False),
                columns=(
                    "score",
                    "group",
                    "threshold",
                    "tp",
                    "fn",
                    "fp",
                    "tn",
                    "sensitivity",
                    "specificity",
                    "ppv",
                    "npv",
                ),
            ),
        ),
        lambda analysis: None if analysis.groups else _("Choose a column to group the rows by."),
    ),
    Section(
        "multiclass",
        N_("Classes"),
        (Table("multiclass", N_("All classes together"), comparison_tables.multiclass, "with-curves"),),
        lambda analysis: (
            None
            if any(each.is_multiclass and len(each.source.scores) == len(each.classes) for each in analysis.datasets)
            else _("This needs three or more classes, and a score for each.")
        ),
    ),
    Section(
        "validation",
        N_("Will it hold?"),
        (Table("validation", N_("The rule on resamples"), curve_tables.validation, "after-drag"),),
        on_request=True,
    ),
    Section(
        "holdout",
        N_("Will it hold?"),
        (Table("holdout", N_("The threshold on new data"), point_tables.holdout, "with-curves"),),
        lambda analysis: None if analysis.new_data else _("Choose a second file to try the threshold on."),
    ),
    Section(
        "fixed-rates",
        N_("Fixed FPR"),
        (
            Table(
                "fixed-rates",
                N_("TPR at fixed FPR"),
                point_tables.fixed_rates,
                "with-curves",
                click_hint=N_("Click a row to move the threshold there."),
            ),
        ),
        on_request=True,
        view="det",
    ),
    Section(
        "calibration",
        N_("Calibration"),
        (Table("calibration", N_("Calibration"), curve_tables.calibration, "with-curves"),),
        lambda analysis: (
            None
            if any(each.curve.is_probability for each in analysis.results)
            else _("This needs a score that is a probability, from 0 to 1.")
        ),
        on_request=True,
        view="calibration",
    ),
    Section(
        "pins",
        N_("Pins"),
        (
            Table(
                "pins",
                N_("Pinned thresholds"),
                point_tables.pins,
                "live",
                click_hint=N_("Click a row to move the threshold there."),
            ),
        ),
        lambda analysis: None if analysis.settings.pins else _("Pin a threshold to keep it here."),
    ),
    Section(
        "account",
        N_("Account of rows"),
        (Table("account", N_("Account of rows"), curve_tables.account, "with-curves", outputs=("files", "report")),),
    ),
)

_BY_TITLE = [
    Tab(tuple(each for each in SECTIONS if each.title == title))
    for title in dict.fromkeys(each.title for each in SECTIONS)
]
TABS = tuple(tab for tab in _BY_TITLE if tab.tables())
TABLES = {table.key: table for section in SECTIONS for table in section.tables if "files" in table.outputs}
