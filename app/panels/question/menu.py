"""The optional rows of the left panel, in order, by their entries in its "+ Filter, groups, follow-up" menu."""

from app.panels.question.rows import ConditionRows, QuestionRow
from roccore.i18n import N_

QUESTION_ROWS: dict[str, type[QuestionRow]] = {
    N_("Only some rows…"): ConditionRows,
}
