"""The readable summary that `roccore analyze` prints."""

import textwrap
from collections.abc import Collection, Iterator

from roccore.analysis import Analysis, Result, comparing
from roccore.cli.notices import note, ways_out
from roccore.cli.terminal import printable
from roccore.i18n import _
from roccore.options.flags import as_flags
from roccore.present.sections import comparison_tables, curve_tables, point_tables
from roccore.present.sheet import Sheet, cell_width
from roccore.present.text import phrases
from roccore.settings import Costs

_WIDTH = 100
_MEASURES = ("sensitivity", "specificity", "ppv", "npv", "accuracy", "f1", "mcc", "lr_positive", "lr_negative")
_GROUP_FIELDS = ("score", "group", "tp", "fn", "fp", "tn", "sensitivity", "specificity")


def summary(analysis: Analysis, *, validated: bool) -> str:
    view = analysis.settings.display.view
    blocks = [block for result in analysis.results for block in _score(analysis, result)]
    tables: list[tuple[Sheet | None, Collection[str]]] = [
        (
            curve_tables.summary(analysis) if analysis.groups else None,
            ("curve", "positives", "negatives", "auc", "auc_low"),
        ),
        (point_tables.groups(analysis, intervals=False), _GROUP_FIELDS),
        (comparison_tables.comparisons(analysis), ("a", "b", "difference", "low", "z", "p", "p_holm")),
        (comparison_tables.mcnemar(analysis), ()),
        (comparison_tables.multiclass(analysis), ()),
        (curve_tables.rule_validation(analysis) if validated else None, ()),
        (point_tables.holdout(analysis, intervals=False), ("file", *_GROUP_FIELDS, "ppv")),
        (point_tables.pins(analysis), ()),
        (point_tables.fixed_rates(analysis) if analysis.settings.display.has_small_rates else None, ()),
        (curve_tables.calibration(analysis) if view == "calibration" else None, ()),
    ]
    answers = {
        "comparisons": as_flags(next((test.ways_out for test in comparing.area_tests(analysis) if test.ways_out), ()))
    }
    for sheet, only in tables:
        if sheet:
            way_out = [f"  Try: {printable(answers[sheet.key])}"] if answers.get(sheet.key) else []
            blocks.append("\n".join([printable(sheet.title), _table(sheet, only), *way_out]))
    for notice in analysis.notices:  # the options stay on one line, to be copied
        blocks.append("\n  ".join([_wrapped(note(notice), ""), *map(printable, ways_out(analysis, notice))]))
    return "\n\n".join(blocks)


def _score(analysis: Analysis, result: Result) -> Iterator[str]:
    dataset, operating = result.dataset, analysis.operating_of(result)
    heading = _("{file}: {score} against {truth}, positive class {positive}").format(
        file=dataset.name, score=result.key.score, truth=dataset.truth_name, positive=result.sample.positive
    )
    lines = [phrases.class_sizes(result), phrases.account(result)]
    lines += [f"  {reason.text}: {reason.count:,}" for reason in result.sample.account.reasons]
    lines += phrases.structure(dataset.source).splitlines()
    yield "\n".join([printable(heading), *(f"  {printable(line)}" for line in lines)])
    yield _table(curve_tables.area(analysis, result))
    matrix = point_tables.matrix(operating)
    lines = [f"{matrix.title} ({phrases.origin(analysis, result)})", phrases.ties(analysis, result)]
    yield "\n".join([*(f"  {printable(line)}" for line in lines if line), _table(matrix)])
    keys = _MEASURES + (("expected_cost",) if analysis.settings.costs != Costs() else ())
    yield _table(point_tables.measures(analysis, keys, operating), ("measure", "value", "low", "method"))


def _table(sheet: Sheet, only: Collection[str] = ()) -> str:
    fields, rows = sheet.shown(only)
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
