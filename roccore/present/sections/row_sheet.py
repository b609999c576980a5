"""Some of the input rows as a table, for the clipboard and the report."""

from collections.abc import Sequence

from roccore.analysis import OperatingPoint
from roccore.analysis.rows import cell_of, columns_as_written, decision_name, score_columns
from roccore.data.samples.account import Rows
from roccore.i18n import _
from roccore.present.sheet import Field, Sheet, Value
from roccore.tasks import checkpoint


def row_sheet(decisions: Sequence[OperatingPoint], rows: Rows) -> Sheet:
    """Each row's line, its cell under each decision, and all the file's columns."""
    dataset = decisions[0].result.dataset
    columns = score_columns(decisions)
    columns += columns_as_written(dataset, list(dataset.table.names))
    files = dataset.file_names(rows) if dataset.source.negatives else []
    listed: list[list[Value]] = []
    for place, (row, line) in enumerate(zip(rows.tolist(), dataset.table.lines(rows).tolist(), strict=True)):
        checkpoint(place / len(rows))
        decided = (cell_of(each, row).upper() for each in decisions)
        listed.append([*files[place : place + 1], line, *decided, *(column.text(row) for column in columns)])
    fields = [*([Field("file", _("File"))] if files else []), Field("line", _("Line"))]
    for each in decisions:
        score = decision_name(each, decisions)
        heading = _("Cell by {score}").format(score=score)
        fields.append(Field("cell", _("Cell")) if len(decisions) == 1 else Field(f"cell by {score}", heading))
    return Sheet("rows", _("Rows"), [*fields, *(Field(each.name, each.name) for each in columns)], listed)
