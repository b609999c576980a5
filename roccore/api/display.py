"""Curves, points and analyses in a notebook: a small table beside a plot."""

import base64
import html
from dataclasses import replace

import numpy as np
import pyarrow as pa

from roccore.analysis import Analysis, Analyzer, edits
from roccore.data.table import arrow
from roccore.export.figure.render import render
from roccore.frame import Frame
from roccore.i18n import _
from roccore.present.fields import RATES
from roccore.present.sections import TABLES, measures, summary
from roccore.present.sheet import Field, Sheet
from roccore.settings import Costs, File, Settings, Source
from roccore.stats.core.curve import Curve, Point
from roccore.stats.core.measures import EQUAL_COSTS, MEASURES

_MILLIMETRES, _PIXELS = 90, 340
_MOST_ROWS = 12


def analysis_of(curve: Curve, name: str = "", threshold: float | None = None, costs: Costs = EQUAL_COSTS) -> Analysis:
    """The views draw analyses, so this makes one around a bare curve."""
    analysis = curve.cache.get("analysis", lambda: _around(curve))
    settings, result = analysis.settings, analysis.active
    if threshold is not None:
        text = result.threshold_text(np.asarray(threshold).item())
        settings = edits.with_threshold(settings, result.key, text)
    if name:
        settings = edits.with_source(settings, 0, score_names={"score": name})
        result = replace(result, name=name, dataset=replace(result.dataset, source=settings.sources[0]))
    settings = replace(settings, costs=costs, figure=replace(settings.figure, marker=threshold is not None))
    return replace(analysis, settings=settings, results=(result,), known={result.key: result})


def _around(curve: Curve) -> Analysis:
    columns = {"label": np.repeat(np.array([1, 0], np.int8), [len(side) for side in curve.classes])}
    for column, part in (("score", "values"), ("weight", "weights"), ("frequency", "frequencies")):
        if getattr(curve.positive, part) is not None:
            columns[column] = np.concatenate([getattr(side, part) for side in curve.classes])
    frame = Frame(pa.table({name: arrow.from_numpy(values) for name, values in columns.items()}))
    source = Source(
        File("curve", frame=frame),
        label="label",
        positive="1",
        scores=("score",),
        direction=curve.direction,
        weight="weight" if "weight" in columns else None,
        frequency="frequency" if "frequency" in columns else None,
    )
    analysis = Analyzer().run(Settings((source,)))
    result = replace(analysis.active, curve=curve)  # with its clusters and censoring, for the intervals
    return replace(analysis, results=(result,), known={result.key: result})


def curve_html(curve: Curve) -> str | None:
    if not curve.has_both_classes:
        return None
    analysis = analysis_of(curve)
    return _page(analysis, "roc", [summary.area(analysis)])


def analysis_html(analysis: Analysis) -> str:
    areas = TABLES["summary"].make(analysis)
    assert areas
    sheets = [
        areas.only("curve", "positives", "negatives", "auc", "auc_low"),
        measures.measures(analysis, RATES).only("measure", "value", "low"),
        TABLES["requirements"].make(analysis),
    ]
    notices = "".join(f"<p>{_escaped(notice.text)}</p>" for notice in analysis.notices)
    return _page(analysis, analysis.settings.display.view, [sheet for sheet in sheets if sheet]) + notices


def point_html(point: Point) -> str:
    """A point does not know its curve, so its plot is its place in the ROC square."""
    fields = [Field("measure", _("Measure")), Field("value", _("Value"), "rate")]
    rates = Sheet("measures", "", fields, [[_(MEASURES[key].name), getattr(point, key)] for key in RATES])
    counts = measures.counts(point, _("Threshold") + f" {point.threshold}")
    x, y = 30 + 160 * point.fpr, 170 - 160 * point.tpr
    plot = (
        '<svg width="200" height="200" role="img" font-size="12" fill="currentColor" text-anchor="middle">'
        '<path d="M30 10h160v160H30zM30 170L190 10" fill="none" stroke="currentColor" opacity="0.4"/>'
        + (f'<circle cx="{x:.1f}" cy="{y:.1f}" r="5" fill="#0072b2"/>' if np.isfinite(x + y) else "")
        + f'<text x="110" y="190">{_escaped(_(MEASURES["fpr"].name))}</text>'
        f'<text transform="translate(20 90) rotate(-90)">{_escaped(_(MEASURES["sensitivity"].name))}</text></svg>'
    )
    return _side_by_side(plot, [counts, rates])


def _page(analysis: Analysis, view: str, sheets: list[Sheet]) -> str:
    style = replace(
        analysis.settings.figure,
        width_mm=_MILLIMETRES,
        height_mm=_MILLIMETRES,
        dpi=192,
        font_size=8,
        panels=(),
        matrix_beside=False,
    )
    settings = replace(edits.with_display(analysis.settings, view=view), figure=style)
    picture = base64.b64encode(render(replace(analysis, settings=settings), "png").data).decode()
    return _side_by_side(f'<img width="{_PIXELS}" alt="{view}" src="data:image/png;base64,{picture}">', sheets)


def _side_by_side(plot: str, sheets: list[Sheet]) -> str:
    tables = "".join(map(_table, sheets))
    layout = "display:flex;flex-wrap:wrap;gap:16px;align-items:flex-start"
    return f'<div style="{layout}">{plot}<div style="max-width:40em">{tables}</div></div>'


def _table(sheet: Sheet) -> str:
    fields, rows = sheet.shown()

    def line(tag: str, cells: list[str]) -> str:
        sides = ("left" if field.kind == "text" else "right" for field in fields)
        parts = (
            f'<{tag} style="text-align:{side}">{_escaped(cell)}</{tag}>'
            for side, cell in zip(sides, cells, strict=True)
        )
        return f"<tr>{''.join(parts)}</tr>"

    body = "".join(line("td", row) for row in rows[:_MOST_ROWS])
    more = _("These are the first {shown} of {count} rows.").format(shown=_MOST_ROWS, count=len(rows))
    note = f"{more} {sheet.note}" if len(rows) > _MOST_ROWS else sheet.note
    head = line("th", [field.heading for field in fields])
    return (
        f"<b>{_escaped(sheet.title)}</b><table><thead>{head}</thead><tbody>{body}</tbody></table>"
        f"<p><small>{_escaped(note)}</small></p>"
    )


def _escaped(text: str) -> str:
    """A notebook reads a formula between two dollar signs, unless an element parts them."""
    return html.escape(text).replace("$", "<span>$</span>")
