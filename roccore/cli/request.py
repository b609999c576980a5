"""What `roccore analyze` and the Python functions do with their arguments: check, analyse, word and export."""

import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from roccore.analysis import Analysis, Analyzer, Notice, edits, named
from roccore.cli import unused_options
from roccore.cli.arguments import Arguments
from roccore.data.table.column_names import listed, match_column
from roccore.errors import InputError, WayOut
from roccore.export import FORMATS, ExportOptions, check_destination, export
from roccore.i18n import _
from roccore.options.output import Output
from roccore.options.presets import PRESETS
from roccore.options.table import check_needs
from roccore.settings import Settings, Source

_LONG_JSON = 200_000  # characters


class Request:
    """Making one refuses what is wrong with the options themselves. `run` refuses what does not suit the data."""

    def __init__(self, arguments: Arguments) -> None:
        if not arguments.files:
            raise InputError("Name a file of labels and scores.")
        self.arguments = arguments
        self.output = output = arguments.output()
        self.analyzer = Analyzer()
        self._base, self.notices = _base(arguments, output, self.analyzer)
        settings = arguments.settings(self._base)
        inputs = [path for path in arguments.files if path != arguments.project and path not in arguments.frames]
        for path in output.exports:
            check_destination(path, inputs)
        check_needs(arguments.options, settings, replace(output, export_kinds=tuple(map(_kind, output.exports))))
        if lines := output.leave_out:
            if len(settings.sources) > 1 or not all(line.strip().isdecimal() for line in lines):
                raise InputError(
                    "--leave-out takes line numbers of a single FILE.", ways_out=[WayOut("leave_out", "12,40")]
                )
            rows = self.analyzer.store.load(settings.sources[0]).rows_at_lines(map(int, lines))
            settings = edits.with_rows_left_out(settings, 0, rows)
        self.settings = settings
        self.export_options = ExportOptions(
            table=output.table,
            thresholds=output.at,
            intervals=output.intervals,
            report_rows=output.report_rows,
            report_folders=output.report_folders,
            analyses=(named.names(settings)[settings.place],) if output.analysis else (),
            protected=(arguments.project,) if arguments.project else (),
        )
        self._requested = ["validation"] if output.validate else []

    def run(self, *, to_print: bool = False) -> Analysis:
        analysis = self.analyzer.run(self.settings, will_compare=to_print and not self.output.rule)
        unused_options.check_scores(self.arguments, self._base, self.settings, analysis)
        unused_options.check_labels(self.arguments, analysis)
        unused_options.check_repeats(self.arguments, analysis)
        analysis = unused_options.with_curve_names(self._base, analysis)
        return replace(analysis, notices=(*self.notices, *analysis.notices))

    def check_output(self, analysis: Analysis) -> None:
        if self.output.validate and analysis.choice_of(analysis.active.key) is None:
            raise InputError(
                "--validate tries a rule on resamples, so it cannot go with --threshold.", ways_out=[WayOut("cutoff")]
            )
        if self.output.rule:
            from roccore.present.rule.forms import RULE_FORMS

            if self.output.rule not in RULE_FORMS or self.output.json:
                raise InputError(f"--rule takes one of {', '.join(RULE_FORMS)}, and cannot go with --json.")

    def document(self, analysis: Analysis) -> dict[str, Any]:
        from roccore.present.json_document import document

        return dict(document(analysis, requested=self._requested))

    def printed(self, analysis: Analysis) -> str:
        if self.output.rule:
            from roccore.present.rule.forms import RULE_FORMS

            return RULE_FORMS[self.output.rule].write(analysis)
        if self.output.json:
            return _indented(self.document(analysis))
        from roccore.cli.summary import summary

        return summary(analysis, requested=self._requested)

    def export(self, analysis: Analysis) -> Iterator[str]:
        """Write the files, and give their warnings. Projects come last, and remember the other files."""
        output, options, settings = self.output, self.export_options, analysis.settings
        projects = [path for path in output.exports if _kind(path) == "project"]
        for path in (path for path in output.exports if path not in projects):
            yield from export(analysis, path, options)
            if projects:
                from roccore.export.project.saved_exports import saved_export

                settings = named.with_export(settings, settings.name, saved_export(analysis, path, options))
        changes_project = output.duplicate or output.rename or output.delete or output.analysis
        for path in projects:
            export(replace(analysis, settings=settings), path, ExportOptions() if changes_project else options)


def _indented(document: dict[str, Any]) -> str:
    """Before Python 3.14, `json` indents in pure Python, which for a long document takes longer than the analysis."""
    text = json.dumps(document, allow_nan=False)
    if len(text) < _LONG_JSON or "\\ud" in text:  # msgspec refuses half a surrogate pair, as a file's name may hold
        return json.dumps(document, indent=2)
    import msgspec

    return msgspec.json.format(text, indent=2)


def _kind(path: str) -> str:
    return FORMATS[Path(path).suffix.lower()].kind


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


def _truth_column(analyzer: Analyzer, source: Source, wanted: str) -> str | None:
    return match_column(analyzer.store.table(source.labels or source.file).names, wanted)
