"""`roccore analyze`."""

import json
from collections.abc import Sequence
from dataclasses import replace

from roccore.analysis import Analysis, Analyzer, Notice, edits
from roccore.cli import unused_options
from roccore.cli.arguments import Arguments, Parser
from roccore.cli.notices import note, ways_out
from roccore.cli.terminal import print_message, print_output
from roccore.data.table.column_names import match_column
from roccore.errors import InputError, WayOut
from roccore.export import FORMATS, PRESETS, ExportOptions, check_destination, export
from roccore.i18n import LANGUAGES, set_language
from roccore.options.kinds import split
from roccore.settings import Settings, Source
from roccore.stats.operating.cutoffs import RULES

_RULES = ", ".join(rule.key if rule.limit is None else f"{rule.key}={rule.limit}" for rule in RULES.values())
_EPILOG = f"""rules:  {_RULES}
views:  roc, pr, det, distribution, threshold, calibration, net-benefit, matrix
tables: thresholds, rows, summary, measures, comparisons, mcnemar, groups, multiclass, validation, holdout,
        fixed-rates, calibration, pins, account"""


def parser() -> Parser:
    parser = Parser("roccore analyze", "The ROC curve of a file of labels and scores.", _EPILOG)
    add = parser.add_argument_group("output options").add_argument
    add("--json", action="store_true", help="print strict JSON instead of the summary")
    add("--leave-out", metavar="LINE,...", help="leave out the rows on these lines of FILE")
    add("--validate", action="store_true", help="also print out-of-bag rates and the spread of the rule's threshold")
    add(
        "--rule",
        metavar="sentence|python|sql",
        help="print the threshold as a rule instead of the summary; or name a dialect of SQL: sqlite, duckdb, "
        "postgresql, mysql, spark, bigquery",
    )
    add("--export", action="append", metavar="PATH", help=f"repeatable; by ending: {' '.join(FORMATS)}")
    add("--table", metavar="NAME", help="the table that a .csv, .tsv or .parquet export holds; see below")
    add("--at", metavar="X,...", help="the threshold table's rows; every threshold by default")
    add("--intervals", action="store_true", help="add intervals to the threshold table")
    add("--preset", choices=PRESETS, help="the figure's size, resolution and text size")
    add("--report-rows", action="store_true", help="list the worst errors in the report")
    add("--report-folders", action="store_true", help="show the files' folders in the report")
    add("--language", choices=LANGUAGES, help="the language of messages, figures and the report; en by default")
    return parser


def analyze(words: Sequence[str]) -> None:
    arguments = parser().read(words)
    set_language(arguments.get("language", "en"))
    if not arguments.files:
        raise InputError("Name a file of labels and scores. Try: roccore analyze FILE")
    analyzer = Analyzer()
    base, notices = _base(arguments, analyzer)
    settings = arguments.settings(base)
    destinations: list[str] = arguments.get("export", [])
    inputs = [path for path in arguments.files if path != arguments.project]
    for path in destinations:
        check_destination(path, inputs)
    unused_options.check_outputs(arguments, destinations)

    if lines := split(arguments.get("leave_out", "")):
        if len(settings.sources) > 1 or not all(line.strip().isdecimal() for line in lines):
            raise InputError(
                "--leave-out takes line numbers of a single FILE.", ways_out=[WayOut("leave_out", "12,40")]
            )
        rows = analyzer.library.load(settings.sources[0]).rows_at_lines(map(int, lines))
        settings = edits.with_rows_left_out(settings, 0, rows)
    analysis = analyzer.run(settings)
    unused_options.check_scores(arguments, base, settings, analysis)
    unused_options.check_labels(arguments, analysis)
    unused_options.check_repeats(arguments, analysis)
    analysis = replace(unused_options.with_curve_names(base, analysis), notices=(*notices, *analysis.notices))
    options = ExportOptions(
        table=arguments.get("table", ExportOptions.table),
        thresholds=split(arguments.get("at", "")),
        intervals=arguments.get("intervals", False),
        report_rows=arguments.get("report_rows", False),
        report_folders=arguments.get("report_folders", False),
        protected=(arguments.project,) if arguments.project else (),
    )
    text = _printed(analysis, arguments)
    for path in destinations:
        for warning in export(analysis, path, options):
            print_message(f"roccore: {warning}")
    if arguments.has("rule"):
        for notice in analysis.notices:
            print_message(f"roccore: {note(notice)}")
            for line in ways_out(analysis, notice):
                print_message(f"  {line}")
    print_output(text)


def _base(arguments: Arguments, analyzer: Analyzer) -> tuple[Settings, list[Notice]]:
    """What the options go on top of."""
    base, notices = Settings(), []
    if arguments.project:
        from roccore.export.project.file import load_project

        project = load_project(arguments.project)
        base, notices = project.settings, [Notice(text) for text in project.notices]
        for index, source in enumerate(base.sources):
            for label in arguments.given(index, "--label")[:1]:  # the saved truth, by its number, keeps its classes
                if label.isdecimal() and _truth_column(analyzer, source, label) == source.label:
                    base = edits.with_source(base, index, label=label)
    if preset := arguments.get("preset", ""):
        base = replace(base, figure=PRESETS[preset].applied(base.figure))
    return base, notices


def _truth_column(analyzer: Analyzer, source: Source, wanted: str) -> str | None:
    return match_column(analyzer.library.table(source.labels or source.file).names, wanted)


def _printed(analysis: Analysis, arguments: Arguments) -> str:
    validated = arguments.get("validate", False)
    if validated and analysis.choice_of(analysis.active.key) is None:
        raise InputError(
            "--validate tries a rule on resamples, so it cannot go with --threshold.", ways_out=[WayOut("cutoff")]
        )
    if form := arguments.get("rule", ""):
        from roccore.present.rule.forms import RULE_FORMS

        if form not in RULE_FORMS or arguments.get("json", False):
            raise InputError(f"--rule takes one of {', '.join(RULE_FORMS)}, and cannot go with --json.")
        return RULE_FORMS[form].write(analysis)
    if arguments.get("json", False):
        from roccore.present.json_document import document

        return json.dumps(document(analysis, validated=validated), indent=2, allow_nan=False)
    from roccore.cli.summary import summary

    return summary(analysis, validated=validated)
