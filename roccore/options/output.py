"""Options that say what is printed and exported. They are no part of the settings, or of a project."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from roccore.errors import WayOut
from roccore.i18n import LANGUAGES
from roccore.options.kinds import Need, Option, field, repeated, switch
from roccore.options.presets import PRESETS
from roccore.options.values import (
    Value,
    joined,
    one_of,
    split,
)


@dataclass(frozen=True)
class Output:
    json: bool = False
    leave_out: tuple[str, ...] = ()
    validate: bool = False
    rule: str = ""
    exports: tuple[str, ...] = ()
    export_kinds: tuple[str, ...] = ()  # "figure", "table" and so on; filled in once the paths are checked
    table: str = "thresholds"
    at: tuple[str, ...] = ()
    intervals: bool = False
    preset: str = ""
    report_rows: bool = False
    report_folders: bool = False
    language: str = "en"
    analysis: str = ""
    duplicate: str | None = None
    rename: str | None = None
    delete: tuple[str, ...] = ()


def _exported(kind: str, example: str) -> Need:
    message = f"{{flag}} shapes an exported {kind}, and none is asked for."
    return Need(lambda _settings, output: kind in output.export_kinds, message, [WayOut("export", example)])


_TABLE = _exported("table", "table.csv")
_PROJECT = Need(
    lambda _settings, output: "project" in output.export_kinds,
    "{flag} changes a project, and none is saved.",
    [WayOut("export", "study.rocproj")],
)
_REPORT = _exported("report", "report.html")
_THRESHOLDS = Need(
    lambda _settings, output: output.table == "thresholds",
    "--at and --intervals shape the threshold table only.",
    [WayOut("table", "thresholds")],
)
_NO_RULE = Need(lambda _settings, output: not output.rule, "--rule prints the rule alone, so it cannot go with {flag}.")

OUTPUT_OPTIONS: Sequence[Option] = (
    switch("json", "print strict JSON instead of the summary"),
    field("leave_out", Value("LINE,...", tuple, split, joined), "leave out the rows on these lines of FILE"),
    switch("validate", "also print out-of-bag rates and the spread of the rule's threshold", needs=[_NO_RULE]),
    field(
        "rule",
        Value("sentence|python|sql"),
        "print the threshold as a rule instead of the summary; or name a dialect of SQL: sqlite, duckdb, "
        "postgresql, mysql, spark, bigquery",
    ),
    repeated("export", Value("PATH", Path), "repeatable; by ending: {endings}", "exports"),
    field("table", Value("NAME"), "the table that a .csv, .tsv or .parquet export holds; see below", needs=[_TABLE]),
    field(
        "at",
        Value("X,...", tuple, split, joined),
        "the threshold table's rows; every threshold by default",
        needs=[_TABLE, _THRESHOLDS],
    ),
    switch("intervals", "add intervals to the threshold table", needs=[_TABLE, _THRESHOLDS]),
    field("preset", one_of(*PRESETS), "the figure's size, resolution and text size"),
    switch("report_rows", "list the worst errors in the report", needs=[_REPORT]),
    switch("report_folders", "show the files' folders in the report", needs=[_REPORT]),
    field("analysis", Value("NAME"), "which of a project's analyses; the one that was open by default"),
    field("duplicate", Value("NAME"), "add a copy of the analysis, which the options change", needs=[_PROJECT]),
    field("rename", Value("NAME"), "name the analysis", needs=[_PROJECT]),
    replace(repeated("delete", Value("NAME"), "remove this analysis; repeatable", "delete"), needs=[_PROJECT]),
    field("language", one_of(*LANGUAGES), "the language of messages, figures and the report; en by default"),
)
