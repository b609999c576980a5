"""Which column is the truth: the one with the strongest evidence, if no rival would give another result."""

from collections.abc import Mapping, Sequence

import numpy as np

from roccore.data.guess import names
from roccore.data.guess.class_scores import class_sets
from roccore.data.guess.evidence import CALLED_CLASS, CALLED_LABEL, MARGIN
from roccore.data.guess.guessing import finished_curve
from roccore.data.guess.profiles import FEW
from roccore.data.guess.roles import Roles
from roccore.data.question.truth import classes_in, usual_positive
from roccore.data.table.categories import categories, distinct, word_counts
from roccore.data.table.column_names import listed
from roccore.data.table.table import Column, Table
from roccore.errors import ChoiceNeeded, InputError, WayOut
from roccore.i18n import _, ngettext
from roccore.labels import fold, positive_class

_COUNTED = 4  # answers that a question gives the counts of


def rivals(roles: Roles, ranks: Mapping[str, int], scores: Sequence[str]) -> list[str]:
    """The columns that the evidence does not tell apart, likeliest first. `scores` are those the user chose."""
    best = max(ranks.values(), default=-1)
    if best < CALLED_LABEL and (many := _of_many_classes(roles, named_only=best >= 0)):
        return many
    close = [name for name, rank in ranks.items() if rank >= max(best - MARGIN, 0)]
    for name, rank in list(ranks.items())[:10]:  # a score column for each of many classes outweighs a better name
        values = roles.profiles[name].values or ()
        may_win = rank > 0 and len(values) > 2 and (best < CALLED_CLASS or (close[1:2] and name in close))
        if may_win and class_sets(roles, values, roles.scores([name])):
            return [name, *(other for other in close if other != name and roles.profiles[other].values == values)]
    if len(close) > 1 and best < CALLED_LABEL:
        # "cancer_probability" says which of several outcomes was predicted.
        scores = scores or [name for name in roles.scores(ranks) if roles.profiles[name].named_score]
        close = [name for name in close if any(_is_named_in(name, score) for score in scores)] or close
        close.sort(key=lambda name: not (name in names.CONDITION and names.only_names_truth(name)))
    if len(close) == 1 and _may_be_predicted(roles, close[0], ranks):
        return [*(name for name, rank in ranks.items() if rank >= 0 and name != close[0]), close[0]]
    return close


def _of_many_classes(roles: Roles, *, named_only: bool) -> list[str]:
    """A truth can have more than a few values where the table has a model's output for each."""
    profiles = roles.profiles
    if len(profiles) <= FEW:
        return []
    found = [
        name
        for name, one in profiles.items()
        if one.values is None and not (one.fractional or one.is_prediction)
        if names.only_names_truth(one.name) or not (one.name or named_only or one.counts_rows)
    ]
    outputs = (
        one for one in profiles.values() if not one.name or one.name in names.SCORE or one.name in names.RAW_OUTPUT
    )
    return found if found and (not named_only or sum(one.fractional for one in outputs) > FEW) else []


def agree(table: Table, columns: Sequence[str]) -> bool:
    """Whether these columns make the same rows positive and the same rows negative."""

    def same(cells: Sequence[Column]) -> bool:
        first, *others = map(_sides, cells)
        return first is not None and all(other is not None and np.array_equal(first, other) for other in others)

    return len(columns) <= _COUNTED and same(table.fetch(columns))


def _sides(column: Column) -> np.ndarray | None:
    found = classes_in(column)
    positive = found and usual_positive(found, found.values)
    if not found or not positive:
        return None
    return np.where(found.codes < 0, np.int8(-1), found.codes == found.values.index(positive))


def _is_named_in(truth: str, score: str) -> bool:
    subject = names.subject(truth)
    if subject and subject == names.subject(score):
        return True
    return len(truth) > 2 and (fold(score).startswith(fold(truth)) or names.without(score, truth) is not None)


def _may_be_predicted(roles: Roles, name: str, ranks: Mapping[str, int]) -> bool:
    """Some tools call their prediction "Label", and put it beside a truth that has the user's own name."""
    profile, column = roles.profiles[name], roles.head[name]
    alike = [other for other, rank in ranks.items() if rank >= 0 and roles.profiles[other].values == profile.values]
    if name not in names.LABEL or name in names.TRUE or profile.count != 2 or profile.filled < 20 or len(alike) < 2:
        return False
    classes = categories(column, FEW)
    for score in roles.scores(ranks)[:2]:
        scale, numbers = roles.profiles[score], roles.head[score].numbers
        if classes and numbers is not None and score in names.SCORE and 0 <= scale.low < scale.high <= 1:
            # The confidence of a winner, or a probability that was cut at a half.
            cut = len(numbers) == len(column) and len(distinct((classes.codes ^ (numbers > 0.5))[numbers != 0.5])) == 1
            if scale.low >= 0.5 or cut:
                return True
    return False


def _with_counts(column: Column) -> str:
    found = classes_in(column)
    if found is None or not found.values:
        return f"“{listed([column.name])}”"
    counts = [
        ngettext("{count:,} row of {value}", "{count:,} rows of {value}", count).format(count=count, value=value)
        for value, count in zip(found.values, word_counts(found.codes, len(found.values)).tolist(), strict=True)
    ]
    return _("“{column}” ({counts})").format(column=listed([column.name]), counts=listed(counts, 3))


def _which_truth(table: Table, likely: Sequence[str]) -> ChoiceNeeded:
    answers = ", ".join(map(_with_counts, table.fetch(likely[:_COUNTED])))
    if others := likely[_COUNTED:]:
        answers += ", " + listed(others, 8)
    message = _("Which column holds the true class? It could be: {columns}.").format(columns=answers)
    return ChoiceNeeded(message, field="label", candidates=likely, ways_out=[WayOut("label", likely[0])])


def _which_blocks(table: Table, roles: Roles) -> ChoiceNeeded | None:
    """Tables side by side, none with a truth, are likely to be one for each class."""
    scores = set(roles.scores(()))
    blocks = [(block.title, own) for block in table.blocks if (own := [one for one in block.columns if one in scores])]
    if len(blocks) < 2:
        return None
    (title, ours), (other_title, theirs) = blocks[:2]
    written = dict(zip(table.names, table.written, strict=False))
    alike = [(one, other) for one in ours for other in theirs if written.get(one) == written.get(other)]
    pair = (alike or [(ours[-1], theirs[-1])])[-1]
    positive = positive_class([names.singular(title), names.singular(other_title)])
    orders = [pair, pair[::-1]] if positive is None else [pair if positive == names.singular(title) else pair[::-1]]
    message = _(
        "{file} holds tables side by side ({tables}), and no column of true classes. If each table is a class, "
        "choose the layout with a column for each class, and name the positives' column first."
    )
    tables = "; ".join(f"{heading}: {listed(own, 4)}" if heading else listed(own, 4) for heading, own in blocks[:4])
    return ChoiceNeeded(
        message.format(file=table.name, tables=tables),
        field="class_columns",
        candidates=orders[0],
        ways_out=[WayOut("class_columns", ",".join(order)) for order in orders],
    )


def no_truth(table: Table, roles: Roles, ranks: Mapping[str, int], likely: Sequence[str]) -> InputError:
    """Why no column can be taken as the truth, with the likeliest way out."""
    pair = roles.identity_pair()
    if len(likely) > 1 and (pair is None or max(ranks.values()) > 0):
        return _which_truth(table, likely)
    if roles.looks_like_curve():
        return finished_curve(table)
    if (pair is None or roles.profiles[pair[0]].numeric) and (question := _which_blocks(table, roles)):
        return question
    if len(table.names) == 1:
        message = _("{file} has one column, and so no true class. Add a file with the other class, or with the labels.")
        return ChoiceNeeded(
            message.format(file=table.name),
            field="negatives",
            ways_out=[WayOut("negatives", placeholder="FILE2"), WayOut("labels", placeholder="FILE2")],
        )
    if pair:
        message = _("No column holds a true class. Is a row positive when “{one}” and “{other}” are equal?")
        return ChoiceNeeded(
            message.format(one=pair[0], other=pair[1]),
            field="same",
            candidates=pair,
            ways_out=[WayOut("same", ",".join(pair))],
        )
    message = _("No column of {file} clearly holds a true class. Its columns are: {columns}.")
    return ChoiceNeeded(
        message.format(file=table.name, columns=listed(table.names, 30)),
        field="label",
        candidates=list(ranks) or table.names,
        ways_out=[
            WayOut("label", placeholder="COL"),
            WayOut("positive_if", placeholder="CONDITION"),
            *([] if ranks else [WayOut("labels", placeholder="FILE2")]),
        ],
    )
