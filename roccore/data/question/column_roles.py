"""The parts that a column can play besides truth and score. `guess.evidence` says how likely it is to play one."""

from typing import NamedTuple

from roccore.i18n import N_


class ColumnRole(NamedTuple):
    tag: str  # under the column's name in a preview
    title: str
    help: str


# By the field of `Source` that names the column. It is read in the first pass, and never guessed as truth or score.
COLUMN_ROLES = {
    "group": ColumnRole(N_("group"), N_("Group by"), N_("A curve for each value of this column.")),
    "model": ColumnRole(
        N_("model"), N_("Model"), N_("A curve for each value of this column, compared on the same cases.")
    ),
    "weight": ColumnRole(N_("weight"), N_("Weight"), N_("Sampling weights: only their proportions matter.")),
    "frequency": ColumnRole(N_("frequency"), N_("Frequency"), N_("Each row stands for this many observed rows.")),
    "cluster": ColumnRole(N_("cluster"), N_("Cluster"), N_("Rows that belong together, such as one patient’s.")),
    "fold": ColumnRole(N_("fold"), N_("Folds"), N_("The cross-validation fold in which each row was scored.")),
    "gather": ColumnRole(
        N_("record"), N_("Record"), N_("Rows with the same value are one record’s events, and become one row.")
    ),
    "time": ColumnRole(N_("follow-up"), N_("Follow-up"), N_("The time to the event, or to the end of follow-up.")),
    "predicted": ColumnRole(
        N_("predicted"), N_("Predicted class"), N_("The score is the confidence in this column’s class.")
    ),
}
