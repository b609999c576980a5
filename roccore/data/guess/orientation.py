"""Signs that a table which could not be read as it stands has a column for each case."""

from collections.abc import Sequence

from roccore.data.guess import names
from roccore.data.guess.profiles import Profile
from roccore.data.table.column_names import match_column
from roccore.data.table.table import Table
from roccore.errors import ChoiceNeeded, WayOut
from roccore.i18n import _
from roccore.settings import Source

_FEATURE = names.Kind(
    "genes? probes? probeset features? proteins? transcripts? metabolites? mirna", r"geneid id\sref 基因"
)
_FEWEST_CASES = 4
_LOOKED_AT = 200


def transposing_question(source: Source, tables: Sequence[Table]) -> ChoiceNeeded | None:
    """`tables` are the source's: its own, and any with the labels."""
    table = tables[0]
    if source.file.transpose or source.negatives or not _looks_transposed(source, table, tables[1:]):
        return None
    message = _("{file} seems to have a row for each score and a column for each case. Turn it round?")
    return ChoiceNeeded(
        message.format(file=table.name), field="transpose", candidates=["yes"], ways_out=[WayOut("transpose")]
    )


def _looks_transposed(source: Source, table: Table, labels: Sequence[Table]) -> bool:
    first, *rest = list(table.head.values())[:_LOOKED_AT]
    has_numbers = sum(column.numbers is not None for column in rest)
    if has_numbers < max(_FEWEST_CASES, 0.7 * len(rest)) or len(first.words) * 2 <= len(first):
        return False
    if any(_lists_headings(other, table) for other in labels):
        return True
    rows = list(first.words)
    if wanted := [name for name in (source.label, *source.scores) if name]:
        return all(match_column(rows, name) and not match_column(table.names, name) for name in wanted)
    truths = (column for column in table.head.values() if column.name in names.LABEL or column.name in names.TRUE)
    if any(not Profile.of(column, True).fractional for column in truths) and len(set(table.written)) > len(rest):
        return False  # a truth is named, and the trouble is another
    if first.name in _FEATURE or len(set(table.written[1:_LOOKED_AT])) == 2:
        return True
    ends = {*range(min(5, len(first))), len(first) - 1}
    return any(
        names.only_names_truth(first.text(row))
        or (len(rest) >= 10 and len({column.text(row) for column in rest} - {""}) == 2)
        for row in ends
    )


def _lists_headings(labels: Table, table: Table) -> bool:
    headings = set(table.names[1:])
    return any(
        2 * len(headings.intersection(map(column.text, range(len(column))))) >= min(len(headings), len(column))
        for column in list(labels.head.values())[:5]
    )
