"""Development rows and validation rows of one table. Every guess, choice and fit is made on the first kind."""

from typing import Any

from roccore.data.guess.roles import Roles
from roccore.data.question.conditions import READING, judge
from roccore.data.question.layouts import Layout
from roccore.data.samples.account import Exclusion, exclude_where
from roccore.data.table.table import Table
from roccore.errors import InputError
from roccore.i18n import _
from roccore.settings import Source

_ENOUGH_FIRST_ROWS = 20


def not_for_development(table: Table, text: str, *reading: Any) -> tuple[Exclusion, ...]:
    verdict = judge(table, text, *reading)
    fails, condition = verdict.fails, verdict.condition.text
    if not verdict.holds.any():
        raise InputError(_("No row has {condition}, so there is none to develop on.").format(condition=condition))
    if not fails.any():
        raise InputError(_("Every row has {condition}, so none is left to validate on.").format(condition=condition))
    return *exclude_where(fails, "validation"), *verdict.unjudged()


def not_for_validation(table: Table, text: str, *reading: Any) -> tuple[Exclusion, ...]:
    verdict = judge(table, text, *reading)
    return *exclude_where(verdict.holds, "development"), *verdict.unjudged()


def development_roles(layout: Layout, source: Source) -> Roles:
    """The evidence for the columns' roles, without the validation rows."""
    table = layout.table
    has_first_rows = len(layout.sources) == 1 and layout.labels is None  # the head of two tables has rows of each
    is_named = source.scores and (source.label or source.positive_if)  # a large file is then spared a pass
    if not source.develop_on or not (table.head_is_all or (has_first_rows and not is_named)):
        return layout.roles
    holds = judge(table, source.develop_on, *(getattr(source, name) for name in READING)).holds
    head = {name: column.take(holds[: len(column)]) for name, column in table.head.items()}
    if min(map(len, head.values())) < (1 if table.head_is_all else _ENOUGH_FIRST_ROWS):
        return layout.roles
    return Roles(head, table.has_header)
