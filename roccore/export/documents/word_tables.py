"""Tables and flow diagrams in Word's own markup, which python-docx has no calls for. Both can be edited there."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from xml.sax.saxutils import escape

from docx.oxml.ns import nsdecls

from roccore.present.flow_diagram import Box
from roccore.present.sheet import Sheet, cell_width

# Lengths are in twentieths of a point.
_LETTER = 88  # a little under a digit at 9 points; points and brackets are narrower
_PADDING = 200
_LONGEST_WORD, _LONGEST_LINE = 20, 36  # letters
_COLUMNS = 120  # of a diagram's grid
_SIDES = ("top", "left", "bottom", "right")
_KEPT_TOGETHER = 20  # rows
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def plain(text: str) -> str:
    """With a stand-in for each character that XML cannot hold."""
    return _NOT_XML.sub("\ufffd", text)


def least_width(sheet: Sheet) -> int:
    """With every cell wrapped."""
    return sum(_widths(sheet, wrapped=True))


def parts(sheet: Sheet, width: int) -> Iterator[Sheet]:
    """A table that is too wide, as several that repeat the columns which name a row."""
    keys, widths, names = [each.key for each in sheet.shown_fields], _widths(sheet, wrapped=True), sheet.name_columns
    start = names
    for end in range(names + 1, len(keys)):
        if sum(widths[:names]) + sum(widths[start : end + 1]) > width:
            yield sheet.only(*keys[:names], *keys[start:end])
            start = end
    yield sheet.only(*keys[:names], *keys[start:])


def three_line_table(sheet: Sheet, width: int) -> str:
    """Rules above and below the heading, and below the last row."""
    least, most = _widths(sheet, wrapped=True), _widths(sheet, wrapped=False)
    if sum(most) <= width:
        widths = [each * width // sum(most) for each in most]
    else:  # names get their room first, and every interval goes under its estimate
        spare = max(0, width - sum(least))
        least[0] += min(spare // 2, most[0] - least[0])
        widths = [each * width // sum(least) for each in least]
    is_tight = sum(most) > width
    fields, rows = sheet.shown_fields, sheet.shown_rows()
    lines = []
    for index, row in enumerate([[each.heading for each in fields], *rows]):
        borders = _border("top", 12) + _border("bottom", 6) if index == 0 else ""
        borders += _border("bottom", 12) if index == len(rows) else ""
        keep = len(rows) <= _KEPT_TOGETHER or index in (0, len(rows))
        cells = []
        for text, each, length in zip(row, fields, widths, strict=True):
            is_text = each.kind == "text"
            texts = re.split(r" (?=\()", text, maxsplit=1) if is_tight and not is_text else [text]
            paragraph = _paragraph(texts, "left" if is_text else "center", bold=index == 0, keep=keep)
            cells.append(_cell(length, f"<w:tcBorders>{borders}</w:tcBorders>", paragraph))
        lines.append(_row(cells, "" if index else "<w:tblHeader/>"))
    return _table(widths, lines)


def _widths(sheet: Sheet, *, wrapped: bool) -> list[int]:
    def letters(text: str, *, is_heading: bool) -> float:
        if not (wrapped or is_heading):
            return min(_LONGEST_LINE, cell_width(text)) * 0.9
        longest = min(_LONGEST_WORD, max(map(cell_width, re.split(r"(?<![<≥≤(95%]) |(?<=\S) (?=\()", text))))
        return longest * (1.05 if is_heading else 1)

    columns = zip([each.heading for each in sheet.shown_fields], *sheet.shown_rows(), strict=True)
    longest = (max(letters(text, is_heading=not row) for row, text in enumerate(column)) for column in columns)
    return [round(each * _LETTER) + _PADDING for each in longest]


@dataclass
class _Cell:
    end: int
    sides: set[str] = field(default_factory=set)
    box: Box | None = None
    merge: str = ""  # "restart" or "continue", for a box that is two rows tall
    arrowhead: str = ""


_Row = dict[int, _Cell]  # by first column
_Placed = tuple[Box, int, int]  # a box, and the columns that it and those under it have


def flow_table(root: Box, width: int) -> str:
    """The boxes are cells of a fine grid. The arrows are the borders of empty cells, with a letter for a head."""
    leaf = _COLUMNS // root.leaves
    columns = root.leaves * leaf
    rows: list[_Row] = []
    level: list[_Placed] = [(root, 0, columns)]
    while level:
        boxes, upper, lower, fork, heads = _Row(), _Row(), _Row(), _Row(), _Row()
        below: list[_Placed] = []
        for box, start, end in level:
            middle, half = (start + end) // 2, min((end - start) // 2 - 1, max(leaf * 9 // 20, columns // 7))
            boxes[middle - half] = _Cell(middle + half, set(_SIDES), box)
            edges = list(accumulate((child.leaves * leaf for child in box.children), initial=start))
            below += zip(box.children, edges, edges[1:], strict=False)
            if not box.children:
                continue
            upper[middle], lower[middle] = _Cell(middle + 4, {"left"}), _Cell(middle + 4, {"left"})
            if box.excluded:
                upper[middle].sides.add("bottom")
                left, right = middle + 5, min(end - 1, middle + 5 + columns * 3 // 8)
                upper[left - 1] = _Cell(left, merge="restart", arrowhead="►")
                lower[left - 1] = _Cell(left, merge="continue")
                upper[left] = _Cell(right, set(_SIDES), box.excluded, "restart")
                lower[left] = _Cell(right, set(_SIDES), None, "continue")
            centres = [(left + right) // 2 for left, right in pairwise(edges)]
            for centre, following in zip(centres, [*centres[1:], None], strict=True):
                fork[centre] = _Cell(following, {"left", "top"}) if following else _Cell(centre + 1, {"left"})
                heads[centre - 3] = _Cell(centre + 3, arrowhead="▼")
        stem = {start: _Cell(start + 1, {"left"}) for start, cell in lower.items() if not cell.merge}
        has_excluded = any(cell.merge for cell in upper.values())
        rows += [boxes, *([stem, upper, lower] if has_excluded else []), *([stem, fork, heads] if below else [])]
        level = below
    unit = width // columns
    return _table([unit] * columns, [_flow_row(row, columns, unit) for row in rows])


def _flow_row(row: _Row, columns: int, unit: int) -> str:
    cells, start = [], 0
    while start < columns:
        cell = row.get(start) or _Cell(min((each for each in row if each > start), default=columns))
        borders = "".join(_border(side, 6) for side in _SIDES if side in cell.sides)
        merge = f'<w:vMerge w:val="{cell.merge}"/>' if cell.merge else ""
        properties = f'<w:gridSpan w:val="{cell.end - start}"/>{merge}<w:tcBorders>{borders}</w:tcBorders>'
        content = '<w:p><w:pPr><w:keepNext/><w:spacing w:after="0" w:line="120" w:lineRule="exact"/></w:pPr></w:p>'
        if cell.box:
            title, *lines = cell.box.lines
            content = _paragraph([title], "center", bold=True) + _paragraph(lines, "center")
        elif cell.arrowhead:
            content = _arrowhead(cell.arrowhead)
        cells.append(_cell((cell.end - start) * unit, properties, content))
        start = cell.end
    tall = max((len(cell.box.lines) for cell in row.values() if cell.box and cell.merge), default=0)
    least = 0 if all(cell.arrowhead for cell in row.values()) else max(160, 130 * tall)
    return _row(cells, f'<w:trHeight w:val="{least}"/>')


def _arrowhead(letter: str) -> str:
    """In a font that has both triangles, on a line no taller than they are, and reaching into the cell's margins."""
    line = 90 if letter == "▼" else 140
    spacing = f'<w:spacing w:after="0" w:line="{line}" w:lineRule="exact"/>'
    layout = f'<w:keepNext/>{spacing}<w:ind w:left="-100" w:right="-100"/><w:jc w:val="center"/>'
    font = '<w:rFonts w:ascii="Arial" w:hAnsi="Arial" w:eastAsia="Arial"/><w:sz w:val="14"/>'
    return f"<w:p><w:pPr>{layout}</w:pPr><w:r><w:rPr>{font}</w:rPr><w:t>{letter}</w:t></w:r></w:p>"


def _border(side: str, eighths: int) -> str:
    return f'<w:{side} w:val="single" w:sz="{eighths}" w:space="0" w:color="000000"/>'


def _unbroken(text: str) -> str:
    """A line does not end inside "n = 5", "< 5" or "95% CI"."""
    return re.sub(r"(?<=\bn) (?==)|(?<=[=<>≤≥]) (?=[\d−-])|(?<=\d%) (?=CI)", "\u00a0", text)


def _paragraph(lines: Sequence[str], alignment: str, *, bold: bool = False, keep: bool = True) -> str:
    texts = "<w:br/>".join(f'<w:t xml:space="preserve">{escape(_unbroken(plain(line)))}</w:t>' for line in lines)
    style = f'<w:pStyle w:val="TableText"/>{"<w:keepNext/>" * keep}<w:jc w:val="{alignment}"/>'
    return f"<w:p><w:pPr>{style}</w:pPr><w:r>{'<w:rPr><w:b/></w:rPr>' * bold}{texts}</w:r></w:p>"


def _cell(width: int, properties: str, content: str) -> str:
    size = f'<w:tcW w:w="{width}" w:type="dxa"/>'
    return f'<w:tc><w:tcPr>{size}{properties}<w:vAlign w:val="center"/></w:tcPr>{content}</w:tc>'


def _row(cells: Sequence[str], properties: str) -> str:
    return f"<w:tr><w:trPr><w:cantSplit/>{properties}</w:trPr>{''.join(cells)}</w:tr>"


def _table(widths: Sequence[int], rows: Sequence[str]) -> str:
    grid = "".join(f'<w:gridCol w:w="{each}"/>' for each in widths)
    margins = "".join(f'<w:{side} w:w="50" w:type="dxa"/>' for side in ("left", "right"))
    return (
        f'<w:tbl {nsdecls("w")}><w:tblPr><w:tblW w:w="{sum(widths)}" w:type="dxa"/><w:jc w:val="center"/>'
        f'<w:tblLayout w:type="fixed"/><w:tblCellMar>{margins}</w:tblCellMar></w:tblPr>'
        f"<w:tblGrid>{grid}</w:tblGrid>{''.join(rows)}</w:tbl>"
    )
