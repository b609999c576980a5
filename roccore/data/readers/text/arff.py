"""Weka's and OpenML's ARFF: declared names, and then comma-separated rows."""

import re
from collections.abc import Sequence

from roccore.data.readers import access
from roccore.data.readers.table_bounds import Body
from roccore.data.readers.text.delimited import TextTable, beginning
from roccore.data.readers.text.dialect import Dialect
from roccore.data.readers.text.records import Syntax
from roccore.data.readers.text.stream import TextStream
from roccore.data.table.column import Column
from roccore.data.table.table import SkipKind, Table
from roccore.errors import InputError
from roccore.i18n import _
from roccore.settings import File

_ATTRIBUTE = re.compile(r"""\s*@attribute\s+(?:'((?:\\.|[^'\\])*)'|"((?:\\.|[^"\\])*)"|([^\s{]+))""", re.IGNORECASE)


def read(file: File) -> Table:
    stream = TextStream(file)
    lines = beginning(stream).splitlines()
    lead = next((number for number, line in enumerate(lines, 1) if line.strip().lower().startswith(b"@data")), 0)
    declared = (_ATTRIBUTE.match(line.decode(errors="replace")) for line in lines[:lead])
    names = [re.sub(r"\\(.)", r"\1", "".join(found.groups(""))) for found in declared if found]
    if not names:
        raise access.damaged(stream.name, _("@attribute and @data lines are missing"))
    rows = b"\n".join(line for line in lines[lead:] if not line.startswith(b"%"))
    if rows.lstrip().startswith(b"{"):
        raise InputError(_("{name} is sparse ARFF. Save it as plain ARFF or as CSV.").format(name=stream.name))
    opening = re.search(rb"""(?:^|[,\t]) ?(['"])""", rows, re.MULTILINE)
    separator = "\t" if b"\t" in rows and b"," not in rows else ","
    syntax = Syntax(separator, opening[1].decode() if opening else "'", padded=b", " in rows, backslashes=True)
    skipped: list[tuple[SkipKind, int]] = [
        ("comment", number) for number, line in enumerate(lines[:lead], 1) if line.startswith(b"%")
    ]
    return _ArffTable(file, stream, Dialect(syntax, names, 0, lead, skipped, Body([]), comment="%"))


class _ArffTable(TextTable):
    def __init__(self, file: File, stream: TextStream, dialect: Dialect) -> None:
        super().__init__(file, stream, dialect)
        self.head = {name: _without_unknown(column) for name, column in self.head.items()}

    def _read(self, names: Sequence[str], as_text: bool) -> list[Column]:
        return [_without_unknown(column) for column in super()._read(names, as_text)]


def _without_unknown(column: Column) -> Column:
    return column.tidied(without=[column.words.index("?")]) if "?" in column.words else column
