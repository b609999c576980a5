"""`roccore analyze`."""

import json
import textwrap
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from roccore.analysis import Analysis, Analyzer, Notice, edits, named
from roccore.cli import unused_options
from roccore.cli.arguments import Arguments, Parser
from roccore.cli.notices import note, ways_out
from roccore.cli.terminal import print_message, print_output
from roccore.data.table.column_names import listed, match_column
from roccore.errors import InputError, WayOut
from roccore.export import FORMATS, ExportOptions, check_destination, export
from roccore.i18n import _, set_language
from roccore.options.output import OUTPUT_OPTIONS, Output
from roccore.options.presets import PRESETS
from roccore.options.table import GROUPS, check_needs
from roccore.settings import Settings, Source
from roccore.stats.operating.cutoffs import RULES


def _epilog() -> str:
    from roccore.present.sections import TABLE_NAMES
    from roccore.present.views import VIEWS

    rules = [rule.key if rule.limit is None else f"{rule.key}={rule.limit}" for rule in RULES.values()]
    lines = (
        f"{title:8}{', '.join(names)}"
        for title, names in (("rules:", rules), ("views:", VIEWS), ("tables:", TABLE_NAMES))
    )
    return "\n".join(textwrap.fill(line, 110, subsequent_indent=" " * 8, break_on_hyphens=False) for line in lines)


def parser() -> Parser:
    output = [replace(option, help=option.help.format(endings=" ".join(FORMATS))) for option in OUTPUT_OPTIONS]
    description = "The ROC curve of a file of labels and scores."
    return Parser("roccore analyze", description, _epilog, {**GROUPS, "output": output})


def run(words: Sequence[str]) -> None:
    arguments = parser().read(words)
    output = arguments.output()
    set_language(output.language)
    if not arguments.files:
        raise InputError("Name a file of labels and scores. Try: roccore analyze FILE")
    analyzer = Analyzer()
    base, notices = _base(arguments, output, analyzer)
    settings = arguments.settings(base)
    inputs = [path for path in arguments.files if path != arguments.project]
    for path in output.exports:
        check_destination(path, inputs)
    kinds = tuple(FORMATS[Path(path).suffix.lower()].kind for path in output.exports)
    check_needs(arguments.options, settings, replace(output, export_kinds=kinds))

    if lines := output.leave_out:
        if len(settings.sources) > 1 or not all(line.strip().isdecimal() for line in lines):
            raise InputError(
                "--leave-out takes line numbers of a single FILE.", ways_out=[WayOut("leave_out", "12,40")]
            )
        rows = analyzer.store.load(settings.sources[0]).rows_at_lines(map(int, lines))
        settings = edits.with_rows_left_out(settings, 0, rows)
    analysis = analyzer.run(settings)
    unused_options.check_scores(arguments, base, settings, analysis)
    unused_options.check_labels(arguments, analysis)
    unused_options.check_repeats(arguments, analysis)
    analysis = replace(unused_options.with_curve_names(base, analysis), notices=(*notices, *analysis.notices))
    options = ExportOptions(
        table=output.table,
        thresholds=output.at,
        intervals=output.intervals,
        report_rows=output.report_rows,
        report_folders=output.report_folders,
        protected=(arguments.project,) if arguments.project else (),
    )
    text = _printed(analysis, output)
    _export(analysis, output, options)
    if output.rule:
        for notice in analysis.notices:
            print_message(f"roccore: {note(notice)}")
            for line in ways_out(analysis, notice):
                print_message(f"  {line}")
    print_output(text)


def _base(arguments: Arguments, output: Output, analyzer: Analyzer) -> tuple[Settings, list[Notice]]:
    """The settings that the options change: a project's, or the defaults."""
    base, notices = Settings(), []
    if arguments.project:
        from roccore.export.project.file import load_project

        project = load_project(arguments.project)
        base, notices = _chosen_analysis(project.settings, output), [Notice(text) for text in project.notices]
        if base.others and not (output.analysis or output.duplicate):
            text = _("This is the analysis “{name}”. The project has: {names}. Choose one with --analysis.")
            notices.append(Notice(text.format(name=base.name, names=listed(named.names(base), 30))))
        for index, source in enumerate(base.sources):
            for label in arguments.given(index, "label")[:1]:  # the saved truth, by its number, keeps its classes
                if label.isdecimal() and _truth_column(analyzer, source, label) == source.label:
                    base = edits.with_source(base, index, label=label)
    elif output.analysis or output.delete or output.duplicate is not None:
        raise InputError("--analysis, --duplicate and --delete need a project as FILE.")
    else:
        base = _chosen_analysis(base, output)
    if output.preset:
        base = replace(base, figure=PRESETS[output.preset].applied(base.figure))
    return base, notices


def _chosen_analysis(settings: Settings, output: Output) -> Settings:
    for name in output.delete:
        settings = named.deleted(settings, name)
    if output.analysis:
        settings = named.switched(settings, output.analysis)
    if output.rename is not None:
        settings = named.renamed(settings, output.rename)
    return settings if output.duplicate is None else named.duplicated(settings, output.duplicate)


def _export(analysis: Analysis, output: Output, options: ExportOptions) -> None:
    """Projects come last, and remember the other files."""
    projects = [path for path in output.exports if FORMATS[Path(path).suffix.lower()].kind == "project"]
    settings = analysis.settings
    for path in (path for path in output.exports if path not in projects):
        for warning in export(analysis, path, options):
            print_message(f"roccore: {warning}")
        if projects:
            from roccore.export.project.saved_exports import saved_export

            settings = named.with_export(settings, settings.name, saved_export(analysis, path, options))
    changes_project = output.duplicate or output.rename or output.delete or output.analysis
    for path in projects:
        export(replace(analysis, settings=settings), path, ExportOptions() if changes_project else options)


def _truth_column(analyzer: Analyzer, source: Source, wanted: str) -> str | None:
    return match_column(analyzer.store.table(source.labels or source.file).names, wanted)


def _printed(analysis: Analysis, output: Output) -> str:
    if output.validate and analysis.choice_of(analysis.active.key) is None:
        raise InputError(
            "--validate tries a rule on resamples, so it cannot go with --threshold.", ways_out=[WayOut("cutoff")]
        )
    if form := output.rule:
        from roccore.present.rule.forms import RULE_FORMS

        if form not in RULE_FORMS or output.json:
            raise InputError(f"--rule takes one of {', '.join(RULE_FORMS)}, and cannot go with --json.")
        return RULE_FORMS[form].write(analysis)
    requested = ["validation"] if output.validate else []
    if output.json:
        from roccore.present.json_document import document

        return json.dumps(document(analysis, requested=requested), indent=2, allow_nan=False)
    from roccore.cli.summary import summary

    return summary(analysis, requested=requested)
