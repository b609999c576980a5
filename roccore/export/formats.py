"""The kinds of file that can be written, by ending. Each writer is imported when it is first used."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, Literal

from roccore.errors import InputError
from roccore.export.atomic import AnyPath, check_writable, replacing
from roccore.export.options import ExportOptions
from roccore.i18n import N_, _
from roccore.settings import PROJECT_ENDING
from roccore.tasks import stage

if TYPE_CHECKING:
    from roccore.analysis import Analysis
    from roccore.data.samples.account import Rows

Warnings = tuple[str, ...]
_DEFAULTS = ExportOptions()


@dataclass(frozen=True)
class Format:
    name: str
    kind: Literal["figure", "table", "report", "document", "markdown", "project"]
    write: Callable[[Analysis, BinaryIO, Path, ExportOptions], Warnings]


def _figure(analysis: Analysis, stream: BinaryIO, path: Path, options: ExportOptions) -> Warnings:
    from roccore.export.figure.render import write_figure

    return write_figure(analysis, stream, path.suffix.lower()[1:])


def _table(analysis: Analysis, stream: BinaryIO, path: Path, options: ExportOptions) -> Warnings:
    from roccore.export.tables.write import write_table

    return write_table(analysis, stream, path.suffix.lower(), options)


def _report(analysis: Analysis, stream: BinaryIO, path: Path, options: ExportOptions) -> Warnings:
    from roccore.export.documents.report import write_report

    return write_report(analysis, stream, options)


def _word(analysis: Analysis, stream: BinaryIO, path: Path, options: ExportOptions) -> Warnings:
    from roccore.export.documents.word import write_word

    return write_word(analysis, stream, options)


def _markdown(analysis: Analysis, stream: BinaryIO, path: Path, options: ExportOptions) -> Warnings:
    from roccore.export.documents.markdown import markdown

    stream.write(markdown(analysis).encode(errors="replace"))
    return ()


def _project(analysis: Analysis, stream: BinaryIO, path: Path, options: ExportOptions) -> Warnings:
    from roccore.export.project.file import write_project

    write_project(analysis, stream, path)
    return ()


FORMATS = {
    ".png": Format(N_("PNG image"), "figure", _figure),
    ".svg": Format(N_("SVG drawing"), "figure", _figure),
    ".pdf": Format(N_("PDF drawing"), "figure", _figure),
    ".tiff": Format(N_("TIFF image"), "figure", _figure),
    ".tif": Format(N_("TIFF image"), "figure", _figure),
    ".csv": Format(N_("CSV, comma-separated"), "table", _table),
    ".tsv": Format(N_("TSV, tab-separated"), "table", _table),
    ".xlsx": Format(N_("Excel workbook"), "table", _table),
    ".parquet": Format(N_("Parquet"), "table", _table),
    ".html": Format(N_("HTML report"), "report", _report),
    ".docx": Format(N_("Word document"), "document", _word),
    ".md": Format(N_("Markdown summary"), "markdown", _markdown),
    PROJECT_ENDING: Format(N_("ROC Explorer project"), "project", _project),
}


def export(analysis: Analysis, path: AnyPath, options: ExportOptions = _DEFAULTS) -> Warnings:
    """Write the kind of file that the ending names. What comes back should be shown to the user."""
    from roccore.export.language import translated

    chosen = _format_of(path)
    with replacing(path, (*_inputs(analysis), *options.protected)) as stream:
        stage(_("Writing {name}").format(name=Path(path).name))
        with nullcontext(analysis) if chosen.kind == "project" else translated(analysis) as shown:
            warnings = chosen.write(shown, stream, Path(path), options)
    return warnings if chosen.kind == "project" else (*_old_results(analysis), *warnings)


def write_rows(analysis: Analysis, path: AnyPath, rows: Rows | None = None) -> Warnings:
    """These rows of the active score's table, in this order, with line, decision and cell. `None` is all of them."""
    from roccore.export.tables.write import write_rows_to

    _format_of(path, "table")
    with replacing(path, _inputs(analysis)) as stream:
        stage(_("Writing {name}").format(name=Path(path).name))
        warnings = write_rows_to(analysis, stream, Path(path).suffix.lower(), rows)
    return (*_old_results(analysis), *warnings)


def _inputs(analysis: Analysis) -> tuple[AnyPath, ...]:
    """With those of the project's other analyses."""
    from roccore.export.project.fingerprint import paths_in

    return *analysis.paths, *paths_in(analysis.settings.others)


def _old_results(analysis: Analysis) -> Warnings:
    from roccore.analysis.file_changes import outdated_names, outdated_notice

    names = outdated_names(analysis)
    return (outdated_notice(names),) if names else ()


def check_destination(path: AnyPath, inputs: Iterable[AnyPath] = ()) -> None:
    """Refuse, before any work is done, what `export` would refuse about `path`."""
    _format_of(path)
    check_writable(path, inputs)


def _format_of(path: AnyPath, kind: str | None = None) -> Format:
    offered = {ending: each for ending, each in FORMATS.items() if kind in (None, each.kind)}
    ending = Path(path).suffix.lower()
    if ending not in offered:
        message = _("The ending of “{name}” does not say what to write. Use one of: {endings}.")
        raise InputError(message.format(name=Path(path).name, endings=" ".join(offered)))
    return offered[ending]
