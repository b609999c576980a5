"""The columns that the window offers to group by, going by the first rows."""

from dataclasses import dataclass
from itertools import islice
from typing import Literal

from roccore.data.dataset import Dataset
from roccore.data.question import bands
from roccore.data.question.grouping import MAX_GROUPS
from roccore.data.table.column import Column
from roccore.data.table.dates import is_dates, read_dates
from roccore.errors import ChoiceNeeded

_MOST_COLUMNS = 200  # besides those that have few values
_FEW_NUMBERS = 12


@dataclass(frozen=True)
class GroupChoice:
    kind: Literal["words", "numbers", "dates"]
    is_few: bool  # whether each value can be a group
    column: Column  # its first rows

    @property
    def first_bins(self) -> tuple[str, ...]:
        """How the column is divided when it is first chosen."""
        if self.kind != "dates":
            return () if self.is_few else (bands.QUARTILES,)
        try:
            dates = read_dates(self.column)
        except ChoiceNeeded:  # the analysis will ask
            return ("month",)
        # The first period that divides these dates, and not into too many.
        for period in ("month", "week", "day", "quarter", "year") if dates else ():
            if dates and (found := bands.periods(dates.of_words, period, MAX_GROUPS)) and len(found.values) > 1:
                return (period,)
        return ("month",)


def group_choices(dataset: Dataset) -> dict[str, GroupChoice]:
    """Columns with few values first, then dates and numbers that are not the truth or a score on show."""
    source, head, profiles = dataset.source, dataset.table.head, dataset.layout.roles.profiles
    few = dataset.group_candidates
    taken = {source.label, source.model, source.weight, source.frequency, source.cluster, *dataset.layout.needs}
    taken.update(dataset.by_column.scores)
    others = (name for name in profiles if name not in taken and not profiles[name].counts_rows)
    choices = {}
    for name in dict.fromkeys([*few, *source.group_columns, *islice(others, _MOST_COLUMNS)]):
        if name not in head or name not in profiles:
            continue
        column, profile = head[name], profiles[name]
        if is_dates(column):
            choices[name] = GroupChoice("dates", profile.count <= _FEW_NUMBERS, column)
        elif (profile.numeric and profile.count > 2) or name in source.bins:
            choices[name] = GroupChoice("numbers", profile.count <= _FEW_NUMBERS, column)
        elif name in few or name in source.group_columns:
            choices[name] = GroupChoice("words", True, column)
    return choices
