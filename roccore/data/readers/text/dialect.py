"""Guessing how a text file is laid out, from its beginning."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

from roccore.data.readers import access
from roccore.data.readers.table_bounds import SAMPLE_ROWS, Body, Outline, Row, find_outline, outer_cells
from roccore.data.readers.text.records import NO_SEPARATOR, Records, Syntax
from roccore.data.table import limits
from roccore.data.table.numbers import MISSING, is_number
from roccore.data.table.table import SkipKind, display_name
from roccore.errors import ChoiceNeeded, WayOut
from roccore.i18n import _
from roccore.settings import File

SEPARATORS = ("\t", ";", "|", ",", " ")  # in order of preference
_SPELLED = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";", "pipe": "|", "none": NO_SEPARATOR}
_DECLARED = re.compile(rb'"?sep=([^\r\n"])"?[\r\n]')  # Excel's own hint
RULE = r"^(?:[-=+|: \t]*(?:---|===)[-=+|: \t]*|```[a-z]*)\n?$"  # from database clients and Markdown
_SAMPLE_CELLS = 60_000


@dataclass(frozen=True)
class Dialect:
    syntax: Syntax
    names: Sequence[str]  # as written; one for each field of a row
    header: int  # its line from 1, or 0
    lead: int  # how many lines come before the rows
    skipped: Sequence[tuple[SkipKind, int]]  # among those
    body: Body
    header_text: bytes = b""
    comment: str = "#"  # empty where rows themselves begin with it


def guess_dialect(sample: bytes, file: File) -> Dialect:
    """`sample` is the file's beginning, up to the end of a line."""
    syntax = _syntax(sample, _separator(sample, file))
    records = Records(syntax.normalised(sample), syntax)
    hashed = records.data[records.starts] == ord("#")
    tail = hashed[records.ends > records.starts][-SAMPLE_ROWS:]
    comment = "" if tail.sum() * 2 > len(tail) and tail[-2:].all() else "#"
    rows = _sample_rows(records, comment, file)
    lines = (records.lines[: len(rows)] + 1).tolist()
    if _DECLARED.match(sample):
        rows[0] = []
    if not any(map(any, rows)):
        if records.open_quote is not None:
            raise access.damaged(display_name(file), _("a quotation mark is never closed"))
        raise access.empty(display_name(file))
    outer = [*map(outer_cells, rows)]
    outline = find_outline(outer, lines, file.header)
    body, filled = Body(outer[outline.start :]), [row for row in rows[outline.start :] if any(row)]
    width = _usual_width(filled)
    if outline.header is None and file.header is None and comment:
        outline = _header_in_comment(records, outline, width)
    names = [""] * width
    if outline.header is not None:
        names = _aligned_names(_names(records, outline.header, width), filled, syntax, sample, lines[outline.header])
    skipped: list[tuple[SkipKind, int]] = [
        ("title" if any(rows[place]) else "comment" if hashed[place] else _blank_kind(records, place), lines[place])
        for place in range(outline.start)
        if place != outline.header
    ]
    lead = int(records.lines[outline.start]) if outline.start < len(records) else records.line_count
    if outline.header is None:
        return Dialect(syntax, names, 0, lead, skipped, body, comment=comment)
    header_text = records.text(outline.header).encode()
    return Dialect(syntax, names, lines[outline.header], lead, skipped, body, header_text, comment)


def _blank_kind(records: Records, place: int) -> SkipKind:
    return "title" if any(records.cells(place)) else "empty"


def _sample_rows(records: Records, comment: str, file: File) -> list[Row]:
    """The first records' cells; none for comments."""
    rows: list[Row] = []
    name, filled, cells = display_name(file), 0, 0
    for place in range(min(len(records), 20_000)):
        row = records.cells(place)
        limits.check_columns(name, len(row))
        line = records.lines[place] + 1
        is_comment = comment and records.text(place).startswith(comment) and row[0] not in MISSING
        is_rule = re.match(RULE, records.text(place))
        rows.append([] if (is_comment or is_rule) and line != file.header else row)
        filled, cells = filled + any(rows[-1]), cells + len(row)
        if line <= (file.header or 0):
            filled = cells = 0
        if filled >= SAMPLE_ROWS or (cells > _SAMPLE_CELLS and filled > 20):
            break
    return rows


def _syntax(sample: bytes, separator: str) -> Syntax:
    return Syntax(separator, padded=re.search(re.escape(separator.encode()) + rb' "[^"]', sample[:65536]) is not None)


def _separator(sample: bytes, file: File) -> str:
    if file.separator is not None:
        separator = _SPELLED.get(file.separator.lower(), file.separator)
        if len(separator.encode(errors="replace")) != 1 or not separator.isascii() or separator in '"\r\n\0':
            message = _("“{separator}” cannot separate columns. Give one character, or “tab” or “space”.")
            raise ChoiceNeeded(
                message.format(separator=separator),
                field="separator",
                candidates=SEPARATORS,
                ways_out=[WayOut("separator", ";")],
            )
        return separator
    if (declared := _DECLARED.match(sample)) and declared[1].isascii():
        return declared[1].decode()
    lines = [line for line in sample.splitlines()[:20_000] if line.strip()]
    lines = [line for line in lines if not line.startswith(b"#")] or lines
    lines = lines[: max(20, min(SAMPLE_ROWS, 50_000 * len(lines) // max(len(sample), 1)))]
    if _is_one_column([line.decode(errors="replace").strip() for line in lines], file):
        return NO_SEPARATOR
    text = b"\n".join(lines)
    merits = {separator: _merit(text, separator) for separator in SEPARATORS if separator.encode() in text}
    if merits.get("\t", (0, 0.0))[1] >= 0.5:  # then spaces are part of the cells
        merits.pop(" ", None)
    best = max(merits, key=merits.__getitem__, default=NO_SEPARATOR)
    return best if merits.get(best, (0, 0.0)) > (0, 0.0) else NO_SEPARATOR


def _merit(text: bytes, separator: str) -> tuple[int, float]:
    """How many digits a separator leaves in cells that are numbers, and then how evenly it splits the rows."""
    syntax = _syntax(text, separator)
    records = Records(syntax.normalised(text), syntax)
    rows = [records.cells(place, 200) for place in range(len(records))]
    width = _usual_width(rows)
    share = sum(len(row) == width for row in rows) / max(len(rows), 1)
    split = sum(len(row) > 1 for row in rows) / max(len(rows), 1)
    if width < 2 and (split < 0.5 or separator == " "):
        return 0, 0.0
    counted = [row for row in rows if len(row) == width or (separator != " " and len(row) > 1)]
    if separator == " " and sum(map(_holds_separator, counted)) * 2 > len(counted):
        return 0, 0.0
    cells = Counter(chain.from_iterable(counted))
    digits = sum(count * sum(map(str.isdigit, cell)) for cell, count in cells.items() if is_number(cell))
    # A few sentences may have equally many words by chance. A whole list of trials does not.
    if separator == " " and not digits and (share < 1 or (width > 4 and len(rows) < 6)):
        return 0, 0.0
    return digits, share


def _holds_separator(row: Row) -> bool:
    return any(
        cell.endswith(",") or (re.search("[,;|]", cell) and " " not in cell and not is_number(cell)) for cell in row
    )


def _is_one_column(lines: list[str], file: File) -> bool:
    """Whether the lines are single numbers such as 0,335, which a comma would also split in two."""
    first = next((place for place, line in enumerate(lines) if is_number(line)), len(lines))
    above, below = lines[:first], [line for line in lines[first:] if line not in MISSING]
    values = [line for line in below if is_number(line)]
    if len(values) < max(len(below) * 0.8, len(above), 1):
        return False
    if above and any(mark in above[-1] for mark in ",;\t|"):
        return False
    if all(" " in line for line in values) and (not above or " " in above[-1]):
        return False
    pairs = [line.split(",") for line in values if "," in line]
    if len(pairs) < len(values) * 0.8:
        return True
    if any(len(pair) > 2 or "." in pair[1] for pair in pairs) and not above:
        return False
    if file.decimal:
        return file.decimal == "," or bool(above)
    wholes, parts = {pair[0] for pair in pairs}, {pair[1] for pair in pairs}
    if "." in "".join(wholes) and len(parts) <= 2:
        return False
    if above or len(pairs) < len(values) or len(wholes) == 1 or any(re.match(r"0\d", part) for part in parts):
        return True
    if len(parts) <= 2 or (len(wholes) <= 2 and max(map(len, parts)) <= 2):
        return False
    message = _(
        "In {name}, “{line}” can be one number with a decimal comma, or two columns. "
        "Say whether the decimal mark is a comma or a point."
    ).format(name=display_name(file), line=values[0])
    raise ChoiceNeeded(message, field="decimal", candidates=(",", "."), ways_out=[WayOut("decimal", ",")])


def _usual_width(rows: Sequence[Row]) -> int:
    counts = Counter(map(len, rows))
    return max(counts, key=lambda width: (counts[width], width), default=0)


def _names(records: Records, place: int, width: int) -> list[str]:
    names = records.cells(place)
    if names[0] == "#":
        return names[1:] if len(names) > width else names
    return [names[0].removeprefix("#").strip() if records.text(place).startswith("#") else names[0], *names[1:]]


def _header_in_comment(records: Records, outline: Outline, width: int) -> Outline:
    """numpy.savetxt and others write the names as a comment just above the rows."""
    above = outline.start - 1
    while above >= 0 and not any(records.cells(above)):
        above -= 1
    if above >= 0 and records.text(above).startswith("#"):
        names = _names(records, above, width)
        if len(names) == width and all(names) and not any(map(is_number, names)):
            return Outline(above, outline.start)
    return outline


def _aligned_names(names: list[str], rows: Sequence[Row], syntax: Syntax, sample: bytes, line: int) -> list[str]:
    """A name for each field of the rows."""
    width = _usual_width(rows)
    if syntax.separator == " " and len(names) > width:  # names that hold spaces themselves
        spaced = re.split(r"\s{2,}|\t", sample.splitlines()[line - 1].decode(errors="replace").strip())
        if len(spaced) in (width, width - 1):
            names = spaced
    if len(names) == width - 1 and any(row[-1] for row in rows if len(row) == width):
        firsts = [row[0] for row in rows]
        if len(set(firsts)) == len(firsts):  # R and pandas leave the row names without a heading
            return ["", *names]
    return names
