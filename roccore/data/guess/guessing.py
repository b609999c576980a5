"""Tables that are not a row for each case: a column per class, counts, or a finished curve."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from roccore.data.guess import names
from roccore.data.guess.roles import Roles
from roccore.data.table.table import Table
from roccore.errors import ChoiceNeeded, InputError, WayOut
from roccore.i18n import _
from roccore.labels import fold
from roccore.settings import Source


def other_layout(source: Source, roles: Roles) -> Source | None:
    """The source as a column per class or as counts per score, where the names leave no doubt."""
    pair = roles.class_pair()
    if pair is None:
        return None
    plural = all(fold(name).endswith("s") for name in pair)  # "positives" counts rows, even if never more than one
    if not plural and any(roles.profiles[name].whole and roles.profiles[name].high <= 2 for name in pair):
        return None
    if any(rank >= 0 for name, rank in roles.label_ranks(roles.profiles, final=False).items() if name not in pair):
        return None
    others = roles.scores(pair)
    if not all(roles.profiles[name].whole and roles.profiles[name].low >= 0 for name in pair):
        return None if source.scores or others else replace(source, class_columns=pair)
    if len(roles.profiles) == 2:
        return replace(source, class_columns=pair)
    if source.scores or any(name in names.SCORE or name in names.MEASURE for name in others):
        return replace(source, counts=pair)
    raise ChoiceNeeded(
        _("Do “{one}” and “{other}” count the positives and the negatives at each score?").format(
            one=pair[0], other=pair[1]
        ),
        field="counts",
        candidates=pair,
        ways_out=[WayOut("counts", ",".join(pair)), WayOut("class_columns", ",".join(pair))],
    )


def finished_curve(table: Table) -> InputError:
    message = _(
        "{file} holds the points of a finished curve, not labels and scores. Open the file that it was made from."
    )
    return InputError(message.format(file=table.name))


def ask_about_frequency(table: Table, roles: Roles, label: str, score: str, taken: Collection[str]) -> None:
    """A GROUP BY of label and score has a row for each pair. Counting each once would give a wrong curve."""
    if len(table.names) > 4 or not roles.named:
        return
    counts = [
        name
        for name, profile in roles.profiles.items()
        if (name in names.COUNT or name in names.GROUP_SIZE) and name not in taken and profile.numeric and profile.whole
    ]
    if not counts:
        return
    columns = [
        column for name, column in table.head.items() if name not in counts and not roles.profiles[name].is_identifier
    ]
    rows = np.arange(min(len(table.head[label]), 1000)).tolist()
    if len({tuple(fold(column.text(row)) for column in columns) for row in rows}) == len(rows):
        raise ChoiceNeeded(
            _("Does “{column}” say how many rows have each “{label}” and “{score}”?").format(
                column=counts[0], label=label, score=score
            ),
            field="frequency",
            candidates=counts,
            column=counts[0],
            ways_out=[WayOut("frequency", counts[0]), WayOut("frequency", "")],
        )
