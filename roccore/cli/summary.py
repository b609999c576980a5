"""The readable summary that `roccore analyze` prints."""

import textwrap
from collections.abc import Collection, Iterator

from roccore.analysis import Analysis, Result
from roccore.cli.notices import note, ways_out
from roccore.cli.terminal import printable
from roccore.i18n import _
from roccore.options.flags import as_flags
from roccore.present.sections import applicable, measures
from roccore.present.sections.summary import area
from roccore.present.sheet import Sheet, cell_width
from roccore.present.text import phrases
from roccore.settings import Costs

_WIDTH = 100
_MEASURES = ("sensitivity", "specificity", "ppv", "npv", "accuracy", "f1", "mcc", "lr_positive", "lr_negative")


def summary(analysis: Analysis, *, requested: Collection[str] = ()) -> str:
    """`requested` has the keys of the sections to print that are otherwise left out."""
    blocks = [block for result in analysis.results for block in _score(analysis, result)]
    tables = [table for each in applicable(analysis) if each.is_wanted(analysis, requested) for table in each.tables]
    for table in tables:
        if sheet := table.printed and table.printed(analysis):
            way_out = [f"  Try: {printable(as_flags(sheet.ways_out))}"] if sheet.ways_out else []
            blocks.append("\n".join([printable(sheet.title), table_text(sheet), *way_out]))
    for notice in analysis.notices:  # the options stay on one line, to be copied
        blocks.append("\n  ".join([_wrapped(note(notice), ""), *map(printable, ways_out(analysis, notice))]))
    return "\n\n".join(blocks)


def _score(analysis: Analysis, result: Result) -> Iterator[str]:
    dataset, operating = result.dataset, analysis.operating_of(result)
    heading = (
        _("{file}: {score} against {truth}")
        if dataset.source.positive_if and result.sample.positive == "positive"
        else _("{file}: {score} against {truth}, positive class {positive}")
    ).format(
        file=dataset.name, score=result.score_name, truth=result.sample.truth_name, positive=result.sample.positive
    )
    lines = [phrases.class_sizes(result), phrases.account(result)]
    lines += [f"  {reason.text}: {reason.count:,}" for reason in result.sample.account.reasons]
    lines += phrases.structure(dataset.source).splitlines()
    yield "\n".join([printable(heading), *(f"  {printable(line)}" for line in lines)])
    yield table_text(area(analysis, result))
    matrix = measures.matrix(operating)
    lines = [f"{matrix.title} ({phrases.origin(analysis, result)})", phrases.ties(analysis, result)]
    yield "\n".join([*(f"  {printable(line)}" for line in lines if line), table_text(matrix)])
    keys = _MEASURES + (("expected_cost",) if analysis.settings.costs != Costs() or result.curve.row_costs else ())
    yield table_text(measures.measures(analysis, keys, operating).only("measure", "value", "low", "method"))


def table_text(sheet: Sheet) -> str:
    fields, rows = sheet.shown()
    cells = [[printable(cell) for cell in row] for row in ([field.heading for field in fields], *rows)]
    widths = [max(map(cell_width, column)) for column in zip(*cells, strict=True)]
    lines = []
    for row in cells:
        gaps = (" " * (width - cell_width(cell)) for cell, width in zip(row, widths, strict=True))
        padded = (
            cell + gap if each.kind == "text" else gap + cell for each, cell, gap in zip(fields, row, gaps, strict=True)
        )
        lines.append(("  " + "   ".join(padded)).rstrip())
    return "\n".join([*lines, *(_wrapped(line, "  ") for line in sheet.note.splitlines())])


def _wrapped(text: str, indent: str) -> str:
    return textwrap.fill(printable(text), _WIDTH, initial_indent=indent, subsequent_indent="  ", break_on_hyphens=False)
