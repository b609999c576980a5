"""Settling the truth and the scores where the user named none: a safe guess, or a question."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np

from roccore.data import names
from roccore.data.columns import argument, listed
from roccore.data.roles import Roles
from roccore.data.table import Table
from roccore.errors import ChoiceNeeded, InputError
from roccore.i18n import _
from roccore.labels import as_number, fold, positive_class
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
        option=f"--counts {argument(','.join(pair))} | --class-columns {argument(','.join(pair))}",
    )


def no_label(table: Table, roles: Roles, ranks: dict[str, int]) -> InputError:
    """Why no column can be taken as the truth, with the likeliest way out."""
    likely = [name for name, rank in ranks.items() if rank >= 0]
    if likely and roles.may_be_predicted(likely[0], ranks):
        likely.append(likely.pop(0))
    pair = roles.identity_pair()
    if len(likely) > 1 and (pair is None or max(ranks.values()) > 0):
        message = _("Which column holds the true class? It could be: {columns}.").format(columns=listed(likely))
        return ChoiceNeeded(message, field="label", candidates=likely, option=f"--label {argument(likely[0])}")
    if len(table.names) == 1:
        message = _("{file} has one column, and so no true class. Add a file with the other class, or with the labels.")
        return ChoiceNeeded(
            message.format(file=table.name), field="negatives", option="--negatives FILE2 | --labels FILE2"
        )
    if pair:
        message = _("No column holds a true class. Is a row positive when “{one}” and “{other}” are equal?")
        return ChoiceNeeded(
            message.format(one=pair[0], other=pair[1]),
            field="same",
            candidates=pair,
            option=f"--same {argument(','.join(pair))}",
        )
    message = _("No column of {file} clearly holds a true class. Its columns are: {columns}.")
    return ChoiceNeeded(
        message.format(file=table.name, columns=listed(table.names, 30)),
        field="label",
        candidates=list(ranks) or table.names,
        option="--label COL",
    )


def finished_curve(table: Table) -> InputError:
    message = _(
        "{file} holds the points of a finished curve, not labels and scores. Open the file that it was made from."
    )
    return InputError(message.format(file=table.name))


def no_score(table: Table, taken: Collection[str]) -> InputError:
    others = [name for name in table.names if name not in taken]
    if not others:
        message = _("{file} has no column left for the score. A curve needs a true class and a score for each row.")
        return ChoiceNeeded(message.format(file=table.name), field="scores")
    message = _("No column of {file} looks like a score. Choose one of: {columns}.")
    return ChoiceNeeded(
        message.format(file=table.name, columns=listed(others, 30)),
        field="scores",
        candidates=others,
        option=f"--score {argument(others[0])}",
    )


def likeliest_scores(
    roles: Roles, candidates: Sequence[str], classes: Sequence[str], positive: str | None
) -> list[str]:
    """One score; or with no positive class one for each class, if there is such a set."""
    of_class = roles.class_scores(classes, candidates)
    if positive is None:
        return list(of_class)[: len(classes)]
    own = [name for name, value in of_class.items() if value == positive]
    others = [name for name in candidates if name not in of_class]
    if own and not (others and others[0] == candidates[0] and others[0] in names.SCORE and len(classes) == 2):
        return own[:1]
    return others[:1]


def order_is_unsure(class_scores: Mapping[str, str], classes: Sequence[str]) -> bool:
    """For "case" and "control", "p0" is the cases' column in sorted order, but the controls' where a case is 1."""
    columns = list(class_scores)
    by_order = all(names.without(name, value) is None for name, value in class_scores.items())
    by_side = positive_class(columns) is not None and as_number(columns[0]) is None
    return len(columns) == 2 and by_order and not by_side and positive_class(classes) == class_scores[columns[0]]


def which_probability(columns: Sequence[str], positive: str | None) -> ChoiceNeeded:
    return ChoiceNeeded(
        _("Which column is the probability of “{positive}”: {columns}?").format(
            positive=positive, columns=listed(columns)
        ),
        field="scores",
        candidates=columns,
        option=f"--score {'|'.join(map(argument, columns))}",
    )


def ask_about_frequency(table: Table, roles: Roles, label: str, score: str, taken: Collection[str]) -> None:
    """A GROUP BY of label and score has a row for each pair. Counting each once would give a wrong curve."""
    counts = [
        name
        for name, profile in roles.profiles.items()
        if (name in names.COUNT or name in names.GROUP_SIZE) and name not in taken and profile.numeric and profile.whole
    ]
    if not counts or len(table.names) > 4 or not roles.named:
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
            option=f'--frequency {argument(counts[0])} | --frequency ""',
        )
