"""The optional rows of the left panel, in order, by their entries in its "+ Filter, groups, follow-up" menu."""

from app.panels.question.classes import LogitsRow, TruthsRow
from app.panels.question.follow_up import FollowUpFields
from app.panels.question.groups import GroupFields
from app.panels.question.rows import ConditionRows, QuestionRow
from app.panels.question.validation import DevelopmentRow, FoldRow
from roccore.i18n import N_

QUESTION_ROWS: dict[str, type[QuestionRow]] = {
    N_("Logits"): LogitsRow,
    N_("Several truths…"): TruthsRow,
    N_("Only some rows…"): ConditionRows,
    N_("Groups, bands or periods…"): GroupFields,
    N_("Follow-up over time…"): FollowUpFields,
    N_("Develop on some rows…"): DevelopmentRow,
    N_("Cross-validation folds…"): FoldRow,
}
