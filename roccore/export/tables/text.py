"""Small tables as text: for a spreadsheet, Word, Markdown and LaTeX. Names stay the text that they are."""

import csv
import html
import io
import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from roccore.present.sheet import Sheet, Value
from roccore.stats.core.measures import table_columns

if TYPE_CHECKING:
    from roccore.analysis import Analysis

# Both patterns are also run by Arrow, whose engine has no look-ahead.
FORMULA = r"^(\s*[=+\-@][\s\S]|[\t\r])"
SIGNED_NUMBER = r"^ *[+\-](([0-9.,]+([eE][+\-]?[0-9]+)? ?%?)|inf|Inf|Infinity) *$"


def inert(text: str) -> str:
    """A leading apostrophe stops a spreadsheet from running text as a formula. Signed numbers need none."""
    return "'" + text if re.match(FORMULA, text) and not re.fullmatch(SIGNED_NUMBER, text) else text


def delimited(rows: Iterable[Iterable[Value]], separator: str) -> str:
    """Lines with every digit of each number. An undefined value is an empty cell."""
    return "".join(_line(row, separator) for row in rows)


def as_delimited(sheet: Sheet, separator: str) -> str:
    return delimited([[field.key for field in sheet.fields], *sheet.keyed_rows()], separator)


def as_tsv(sheet: Sheet) -> str:
    """For the clipboard, so with the words that are on screen."""
    return delimited([[field.key for field in sheet.fields], *sheet.rows], "\t").removesuffix("\n")


def operating_point(analysis: "Analysis") -> str:
    """The threshold table's header, and its row for the marker."""
    row = {name: values.item() for name, values in table_columns(analysis.point, analysis.settings.costs).items()}
    row["threshold"] = analysis.operating.threshold_text
    return delimited([row.keys(), row.values()], "\t").removesuffix("\n")


class RichText(str):
    """Plain text, with the `html` that word processors paste in its place."""

    __slots__ = ("html",)
    html: str


def as_rich_text(*sheets: Sheet) -> RichText:
    """Three-line tables, each with its title and note."""
    rows = ([[each.heading for each in sheet.shown_fields], *sheet.shown_rows()] for sheet in sheets)
    text = RichText("\n".join(delimited(each, "\t") for each in rows))
    body = "".join(map(_html_table, sheets))
    text.html = f'<html><head><meta charset="utf-8"></head><body>{body}</body></html>'
    return text


def _html_table(sheet: Sheet) -> str:
    """Word takes rules from cells only. `mso-number-format` keeps a cell text if it is pasted into Excel."""
    fields, rows, lines = sheet.shown_fields, sheet.shown_rows(), []
    for index, row in enumerate([[field.heading for field in fields], *rows]):
        tag, style = "td" if index else "th", "padding:2pt 5pt;mso-number-format:'\\@';border:none"
        style += "" if index else ";border-top:1.5pt solid black;border-bottom:0.75pt solid black"
        style += ";border-bottom:1.5pt solid black" if index == len(rows) else ""
        cells = (
            f'<{tag} align="{"left" if field.kind == "text" else "center"}" style="{style}">{html.escape(cell)}</{tag}>'
            for field, cell in zip(fields, row, strict=True)
        )
        lines.append(f"<tr>{''.join(cells)}</tr>")
    title, note = html.escape(sheet.title), "<br>".join(map(html.escape, sheet.note.splitlines()))
    table = f'<table cellspacing="0" style="border-collapse:collapse">{"".join(lines)}</table>'
    return f'<p><b>{title}</b></p>{table}<p style="font-size:9pt">{note}</p>'


def as_markdown(sheet: Sheet) -> str:
    def line(cells: Iterable[str]) -> str:
        return "| " + " | ".join(cells) + " |"

    fields = sheet.shown_fields
    lines = [
        line(_markdown(field.heading) for field in fields),
        line(":--" if field.kind == "text" else "--:" for field in fields),
        *(line(map(_markdown, row)) for row in sheet.shown_rows()),
    ]
    return "\n".join([*lines, "", _markdown(sheet.note)] if sheet.note else lines) + "\n"


def as_latex(sheet: Sheet) -> str:
    """A table that needs no package."""

    def line(cells: Iterable[str]) -> str:
        return "    " + " & ".join(map(_latex, cells)) + r" \\"

    fields = sheet.shown_fields
    lines = [
        r"\begin{table}",
        r"  \centering",
        r"  \caption{" + _latex(sheet.title) + "}",
        r"  \begin{tabular}{" + "".join("l" if field.kind == "text" else "r" for field in fields) + "}",
        r"    \hline",
        line(field.heading for field in fields),
        r"    \hline",
        *map(line, sheet.shown_rows()),
        r"    \hline",
        r"  \end{tabular}",
        *([r"  \par\smallskip{\footnotesize " + _latex(sheet.note) + "}"] if sheet.note else []),
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def _line(row: Iterable[Value], separator: str) -> str:
    text = io.StringIO()
    cells = (inert(value) if isinstance(value, str) else value if value == value else None for value in row)
    csv.writer(text, delimiter=separator).writerow(cells)  # its own line ending has both breaks, so both get quoted
    return text.getvalue().removesuffix("\r\n") + "\n"


def _markdown(text: str) -> str:
    return "<br>".join(re.sub(r"([\\`*_\[\]<>|$&~^#])", r"\\\1", text).splitlines())


def _latex(text: str) -> str:
    from pylatexenc.latexencode import unicode_to_latex

    escaped: str = unicode_to_latex(" ".join(text.split()), unknown_char_policy="keep", unknown_char_warning=False)
    # Left by the library: a bar prints as a dash, hyphens merge, and [ or * after a row's end is read as its option.
    escaped = re.sub(r"-(?=-)", "-{}", escaped.replace("|", r"\textbar{}"))
    return "{}" + escaped if escaped.startswith(("[", "*")) else escaped
