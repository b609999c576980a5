"""Telling that a table's rows are events of records, since scores and truths lie on different rows of one id."""

import numpy as np

from roccore.data.guess import names
from roccore.data.question.cases import has_repeats, likely_ids, named_ids
from roccore.data.question.column_roles import COLUMN_ROLES
from roccore.data.question.layouts import Layout
from roccore.data.question.records import record_numbers
from roccore.data.question.steps import FILTERS, TRUTHS, columns_read
from roccore.errors import ChoiceNeeded, InputError, WayOut, together
from roccore.i18n import _
from roccore.settings import Source

_REDCAP = names.Kind("", alone=r"redcap\s(?:event\sname|repeat\sinstrument|repeat\sinstance)")
_RECORD = names.Kind("", alone=r"record\sid")
_SEARCHED = 200  # columns
_TELLING_SHARE = 0.25  # fewer rows than this without their record's truth are more likely just blanks


def record_id(layout: Layout, guessed: Source) -> str | None:
    """The column to gather by, where the user named it or REDCap wrote the file. For any other it asks."""
    table = layout.table
    if guessed.model or layout.sources != (table,):
        return None
    stated = named_ids(table, guessed.id)
    truths = [guessed.label] if guessed.label else columns_read(TRUTHS, table, guessed)
    truths, scores = ([name for name in some if name in table.head] for some in (truths, guessed.scores))
    if not (truths and scores and any(table.head[name].missing().any() for name in (*truths, *scores))):
        return None
    is_redcap = any(name in _REDCAP for name in table.names[:_SEARCHED])
    if is_sure := len(stated) == 1 or is_redcap:
        usual = tuple(name for name in table.names[:_SEARCHED] if name in _RECORD)
        keys = (stated or usual or table.names)[:1]  # REDCap puts the record's id first, whatever its name
    else:
        ids = (name for name in likely_ids(layout) if name in names.IDENTIFIER and guessed.id is None)
        keys = tuple(name for name in ids if has_repeats(table.head[name], table.head_is_all))
    for key in keys:
        records = record_numbers(table, key)
        has_truth = ~table.fetch(truths)[0].missing()
        apart = ~has_truth & np.isin(records, records[has_truth])
        for score in table.fetch(scores):
            has_score = ~score.missing()
            if np.count_nonzero(has_score & apart) > (0 if is_redcap else _TELLING_SHARE * np.count_nonzero(has_score)):
                if is_sure and not guessed.left_out:
                    return key
                raise _question(key, score.name, truths[0], guessed)
    return None


def check_values(layout: Layout, source: Source) -> None:
    """Ask where a record has several values in a column that is in use. Scores are checked as they are read."""
    if layout.records:
        read = columns_read([*TRUTHS, *FILTERS], layout.table, source) + list(source.group_columns)
        layout.records.check([source.label, *layout.needs, *read, *(getattr(source, role) for role in COLUMN_ROLES)])
    elif source.take and source.gather is None:
        message = _("A rule for a record's values needs event rows to gather.")
        raise InputError(message, ways_out=[WayOut("gather", placeholder="COL")])


def _question(key: str, score: str, truth: str, source: Source) -> ChoiceNeeded:
    message = _(
        "“{score}” and “{truth}” are on different rows of the same “{column}”. Gather its rows into one record?"
    )
    renumbered = [WayOut("leave_out_rows", "")] if source.left_out else []
    return ChoiceNeeded(
        message.format(score=score, truth=truth, column=key),
        field="gather",
        candidates=[key],
        ways_out=[together(WayOut("gather", key), *renumbered), WayOut("gather", "")],
    )
