"""The report: one HTML file that needs no other, and prints well."""

import base64
import datetime
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import BinaryIO

import jinja2
import numpy as np

from roccore.analysis import Analysis
from roccore.analysis.rows import ranking
from roccore.export.figure.render import Rendered, render
from roccore.export.options import ExportOptions
from roccore.i18n import _, language
from roccore.options.command import file_names, reproducing_command
from roccore.present.matrix_cells import CELLS
from roccore.present.methods import methods
from roccore.present.plot.palette import LIGHT
from roccore.present.rule import forms
from roccore.present.sections import measures, sheets, summary
from roccore.present.sections.row_sheet import row_sheet
from roccore.present.sheet import Sheet
from roccore.present.text import joining, numbers, phrases
from roccore.present.views import VIEWS
from roccore.resources import resource
from roccore.tasks import stage
from roccore.version import VERSION

WORST_ROWS = 50  # of each kind of error
_LINE = 112  # characters that fit across a printed page
_FEW_ROWS = 4


@dataclass(frozen=True)
class _Part:
    """A table that fits across the page."""

    headings: list[str]
    numeric: list[bool]
    rows: list[list[str]]
    note: str = ""


def write_report(analysis: Analysis, stream: BinaryIO, options: ExportOptions) -> tuple[str, ...]:
    stage(_("Drawing the figures"))
    figures = {view: each for view, each in _figures(analysis) if not each.figure.message}
    stage(_("Working out the tables"))
    tables = [(sheet, _parts(sheet)) for sheet in sheets(analysis, "report")]
    if options.report_rows:
        worst = _worst_rows(analysis)
        tables.append((worst, _parts(worst, may_transpose=False)))
    files = analysis.paths if options.report_folders else ()
    byline = _("ROC Explorer {version}, {date}").format(version=VERSION, date=datetime.date.today().isoformat())
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(resource("report")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    point = analysis.point
    origin = _("Threshold: {origin}.").format(origin=phrases.origin(analysis, analysis.active))
    page = environment.get_template("report.html").render(
        language=language().replace("_", "-"),
        palette=LIGHT,
        title=_("ROC analysis of {files}").format(files=joining.items(dataset.name for dataset in analysis.datasets)),
        byline=" · ".join((phrases.class_sizes(analysis.active), *files, byline)),
        notices=[notice.text for notice in analysis.notices],
        figures=[
            {"data": base64.b64encode(each.data).decode(), "caption": _caption(analysis, view)}
            for view, each in figures.items()
        ],
        matrix=measures.matrix(analysis.operating),
        cells=[
            {
                "key": key,
                "name": _(cell.name),
                "count": numbers.count(cell.count(point)),
                "share": numbers.percent(cell.share(point)),
            }
            for key, cell in CELLS.items()
        ],
        rule=joining.sentences((origin, forms.same_counts(analysis.operating))),
        headline=_headline(analysis),
        sections=[{"key": each.key, "title": each.title, "note": each.note, "parts": parts} for each, parts in tables],
        methods=methods(analysis),
        command=reproducing_command(analysis, folders=options.report_folders),
        words={
            "methods": _("Methods"),
            "reproduce": _("To reproduce"),
            "where": _where(analysis, options.report_folders),
        },
    )
    stream.write(page.encode(errors="replace"))
    return tuple(dict.fromkeys(warning for each in figures.values() for warning in each.warnings))


def _where(analysis: Analysis, folders: bool) -> str:
    names = file_names(analysis.settings, folders=folders)
    parts = [
        _("This command gives the same numbers.")
        if folders
        else _("In the folder that holds the data, this command gives the same numbers.")
    ]
    if not folders and any(name[0].isdecimal() and "/" in name for name in names.values()):
        parts.append(_("Some files have the same name: the numbers stand for their folders."))
    if "" in names:
        parts.append(_("First save the pasted cells as {name}.").format(name=names[""]))
    return joining.sentences(parts)


def _figures(analysis: Analysis) -> Iterator[tuple[str, Rendered]]:
    """ROC, precision-recall, distribution and the current view, without the titles typed for a single figure."""
    settings = analysis.settings
    crowd = len(analysis.curves) if len(analysis.curves) > 4 else 0  # their legend goes under the plot
    for view in dict.fromkeys(("roc", "pr", "distribution", settings.display.view)):
        height = min(1000, (100 if view == "roc" else 84) + 4 * crowd)
        style = replace(settings.figure, width_mm=100, height_mm=height, font_size=8.5, dpi=300, matrix_beside=False)
        style = replace(style, title="", x_label="", y_label="", marker=True, panels=())
        if view != "matrix":
            shown = replace(settings, figure=style, display=replace(settings.display, view=view))
            yield view, render(replace(analysis, settings=shown), "svg")


def _caption(analysis: Analysis, view: str) -> str:
    caption = _("{view}, marked at {condition}.").format(
        view=_(VIEWS[view].title), condition=analysis.operating.condition
    )
    if view == "roc" and analysis.settings.display.band:
        band = _("The shaded band is a pointwise {level} confidence band.")
        return joining.sentences((caption, band.format(level=numbers.level(analysis.settings.methods.level))))
    return caption


def _headline(analysis: Analysis) -> _Part:
    area = summary.area(analysis)
    rates = measures.measures(analysis, ("sensitivity", "specificity", "ppv", "npv"))
    rows = [area.shown_rows()[0], *(row[:3] for row in rates.shown_rows())]
    return _Part([field.heading for field in area.shown_fields], [False, True, True], rows, rates.note)


def _parts(sheet: Sheet, *, may_transpose: bool = True) -> list[_Part]:
    """A table too wide for the page is transposed if it has few rows, and otherwise split into several."""
    fields, rows = sheet.shown_fields, sheet.shown_rows()
    columns = [[field.heading, *(row[index] for row in rows)] for index, field in enumerate(fields)]
    numeric = [field.kind != "text" for field in fields]
    widths = [
        min(99 if is_number else 14, max(map(len, ("", *column[0].split(), *column[1:])))) + 3
        for column, is_number in zip(columns, numeric, strict=True)
    ]
    names = range(sheet.name_columns)
    runs = [list(range(len(fields)))]
    if sum(widths[: None if numeric[-1] else -1]) > _LINE - 8:  # a last column of words can wrap
        if len(rows) <= _FEW_ROWS and may_transpose:
            return [_Part(columns[0], [False, *[True] * len(rows)], columns[1:])]
        runs = [list(names)]
        for index in range(len(names), len(fields)):
            # An interval stays beside its value, and the summary's threshold beside its counts.
            with_next = index + 1 < len(fields) and fields[index + 1].key.endswith("low")
            needed = sum(widths[each] for each in runs[-1]) + sum(widths[index : index + 1 + with_next])
            if len(runs[-1]) > len(names) and (needed > _LINE or fields[index].key == "threshold"):
                runs.append(list(names))
            runs[-1].append(index)
    return [
        _Part([fields[i].heading for i in run], [numeric[i] for i in run], [[row[i] for i in run] for row in rows])
        for run in runs
    ]


def _worst_rows(analysis: Analysis) -> Sheet:
    ranked = ranking(analysis.active)
    worst = [ranked.of_cell(cell, analysis.point.threshold)[:WORST_ROWS] for cell in ("fp", "fn")]
    sheet = row_sheet([analysis.operating], np.concatenate(worst))
    note = _("Up to {count} false positives and {count} false negatives, the most confident first.")
    return replace(sheet, title=_("The worst errors"), note=note.format(count=WORST_ROWS))
