"""Which column is the score, once the truth is known: a reading with evidence for it, or a question."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from roccore.data.guess import names
from roccore.data.guess.class_scores import (
    SOFTMAX,
    ClassScores,
    class_sets,
    order_is_unsure,
    shares_of_one,
    softmax,
    softmax_name,
)
from roccore.data.guess.evidence import ASK, MARGIN
from roccore.data.guess.roles import Roles
from roccore.data.question.layouts import Layout
from roccore.data.table import list_cells, ranked_lists
from roccore.data.table.column_names import find_column, listed, match_column
from roccore.data.table.table import Column, Table
from roccore.errors import ChoiceNeeded, InputError, WayOut, together
from roccore.i18n import _
from roccore.settings import Source


@dataclass(frozen=True)
class ScoreChoice:
    table: Table  # with any softmax columns
    scores: tuple[str, ...]  # none where there are many classes and no column for each
    candidates: Sequence[str]
    class_scores: Mapping[str, str]
    notices: Sequence[str]
    class_sets: tuple[Mapping[str, str], ...] = ()
    logits: tuple[str, ...] = ()


def unpacked(layout: Layout, source: Source) -> Layout:
    """With a column for each part of the lists that may hold the score. Other lists are not read."""
    table, roles = layout.table, layout.roles
    lists = {
        name: partial(list_cells.by_place, table, name)
        for name, column in table.head.items()
        if list_cells.list_length(column)
    }
    lists |= {ranking.name: partial(ranked_lists.by_class, table, ranking) for ranking in roles.rankings}
    if not lists:
        return layout
    unknown = [score for score in source.scores if match_column(table.names, score) is None]
    has_score = any(roles.profiles[name].fractional and name in names.SCORE for name in roles.scores(()))
    for name, unpack in lists.items():
        named = name in names.SCORE or name in names.MEASURE or name in names.RAW_OUTPUT
        likely = not has_score and (named or not any(roles.profiles[one].fractional for one in roles.scores(())))
        if any(name in score for score in unknown) or (likely and (not source.scores or SOFTMAX in unknown)):
            table = table.extended(name, unpack)
    return layout if table is layout.table else replace(layout, table=table)


def is_softmax(table: Table, score: str) -> bool:
    return score.partition("(")[0] == SOFTMAX and match_column(table.names, score) is None


def likely_scores(
    layout: Layout,
    roles: Roles,
    label: str | None,
    candidates: Sequence[str],
    classes: Sequence[str],
    positive: str | None,
) -> list[str]:
    """The columns that `choose` will probably need, so that one pass reads them with the truth."""
    if own := _namesakes(layout, roles, label, candidates)[0]:
        return own[:1]
    sets = class_sets(roles, classes, candidates)
    class_scores = {name: value for one in sets for name, value in one.class_of.items()}
    logits = [name for one in sets if one.kind == "logits" for name in one.members]
    return [*_likeliest(class_scores, candidates, classes, positive), *logits]


def choose(
    layout: Layout,
    roles: Roles,
    source: Source,
    candidates: Sequence[str],
    classes: Sequence[str],
    positive: str | None,
) -> ScoreChoice:
    table = layout.table
    wanted = [score for score in source.scores if not is_softmax(table, score)]
    candidates = _in_own_block(table, source.label, candidates) or candidates
    own, foreign = _namesakes(layout, roles, source.label, candidates)
    # With a score for each of several truths, "probs.1" belongs to the truth "labels.1" and not to the class 1.
    pool = [name for name in dict.fromkeys([*candidates, *wanted]) if not (own and name in (*own, *foreign))]
    sets = class_sets(roles, classes, pool)
    if own and positive is not None:
        candidates = list(dict.fromkeys([*own, *candidates]))

    class_scores: dict[str, str] = {}
    made_from: dict[str, ClassScores] = {}
    families = [one.all_classes for one in sets]
    for one in sets:
        if one.kind == "logits" or (one.kind == "unsure" and len(wanted) < len(source.scores)):
            table = table.extended(one.members, partial(_softmax, table, one.members))
            class_scores |= {softmax_name(name): value for name, value in one.class_of.items()}
            families.append({softmax_name(name): value for name, value in one.all_classes.items()})
            made_from |= dict.fromkeys(map(softmax_name, one.class_of or one.members), one)
        class_scores |= one.class_of
    logits = {name: one for one in sets if one.kind != "scores" for name in one.members}
    candidates = [
        softmax_name(name) if softmax_name(name) in made_from else name
        for name in candidates
        if name not in logits or name in class_scores or not logits[name].class_of
    ]

    named = [score for score in source.scores if score != SOFTMAX or not made_from or not is_softmax(table, score)]
    scores = [find_column(table, score, "scores") for score in named]
    guessed = len(named) < len(source.scores) or not scores
    unsure_order = bool(sets) and order_is_unsure(sets[0].class_of, classes)
    if len(named) < len(source.scores):
        if not class_scores:
            raise _which_probability(list(made_from), positive)
        scores += _likeliest({name: class_scores[name] for name in made_from}, list(made_from), classes, positive)
    elif own and positive is not None:
        scores = scores or own[:1]
    elif not scores:
        scores = _likeliest(class_scores, candidates, classes, positive)
    if guessed and scores:
        score = scores[-1]
        if score in logits:
            raise _logits_or_scores(logits[score].members)
        if score in class_scores and unsure_order:
            raise _which_probability(list(class_scores)[:2], positive)
        if score not in class_scores and score not in own:
            _check_plain_score(table, roles, score, candidates, foreign, classes, positive)
    if unsure_order:
        class_scores = {}

    notices = []
    for score in scores:
        value = class_scores.get(score)
        values = {"score": score, "value": value, "positive": positive}
        if value is not None and positive not in (None, value):
            message = _("“{score}” is the column for the class “{value}”, but the positive class is “{positive}”.")
            notices.append(message.format(**values))
        elif score in made_from:
            message = _("{columns} are logits, so their softmax was taken as the score.")
            notices.append(message.format(columns=listed(made_from[score].members, 4)))
        elif score in logits and positive is None and score != scores[0]:
            continue  # said once for all the classes
        elif score in logits and logits[score].kind == "logits":
            message = _("“{score}” is one logit of several. The model's own curve is that of “{softmax}”.")
            notices.append(message.format(score=score, softmax=softmax_name(score)))
        elif value is not None and score not in logits:
            if not roles.profiles[score].name or names.without(score, value) is None:
                message = _(
                    "The columns add up to one, so “{score}” was taken as the probability of the class “{value}”."
                )
                notices.append(message.format(**values))
        elif guessed and len(candidates) > 1 and score not in own and not roles.profiles[score].named_score:
            message = _("“{score}” was taken as the score. It could also be: {others}.")
            notices.append(message.format(score=score, others=listed([one for one in candidates if one != score], 5)))
    if positive is None:
        as_they_are = bool(scores) and scores[0] in logits
        candidates = [
            name
            for name in class_scores
            if (name not in made_from if as_they_are else softmax_name(name) not in made_from)
        ]
        scored = set(class_scores.values())
        if scored and (lacking := [value for value in classes if value not in scored]):
            notices.append(
                _("These classes have no score column, and so no curve: {classes}.").format(classes=listed(lacking))
            )
    return ScoreChoice(
        table,
        tuple(dict.fromkeys(scores)),
        candidates,
        class_scores,
        list(dict.fromkeys(notices)),
        tuple(families),
        tuple(name for name, one in logits.items() if one.class_of),
    )


def _in_own_block(table: Table, label: str | None, candidates: Sequence[str]) -> list[str]:
    """Where tables side by side each have this truth's heading, their rows need not be the same cases."""
    written = dict(zip(table.names, table.written, strict=False))
    heading = label and written.get(label)
    twins = [block for block in table.blocks if heading in map(written.get, block.columns)]
    foreign = {name for block in twins if label not in block.columns for name in block.columns}
    return [name for name in candidates if name not in foreign]


def _softmax(table: Table, members: Sequence[str]) -> list[Column]:
    return softmax(table.fetch(members))


def _namesakes(
    layout: Layout, roles: Roles, label: str | None, candidates: Sequence[str]
) -> tuple[list[str], dict[str, str]]:
    """The scores that are named after this truth, and those named after another, with that other."""
    if label is None:
        return [], {}
    ranks = roles.label_ranks(layout.label_columns, final=False)
    truths = {
        names.subject(layout.label_columns[name]): name
        for name, rank in ranks.items()
        if rank >= 0 and name != label and roles.profiles[name].count <= 2
    }
    subject = names.subject(layout.label_columns.get(label, label))
    if all(map(str.isdigit, subject)) and not any(other and all(map(str.isdigit, other)) for other in truths):
        truths = {other: name for other, name in truths.items() if not all(map(str.isdigit, other))}
    elif subject:
        truths[subject] = label
    truths.pop((), None)
    about: dict[str, str] = {}
    for score in candidates if truths else ():
        own = names.subject(score)
        if own in truths and roles.profiles[score].numeric:
            about[score] = truths[own]
        elif len(truths) > 1 and score in names.SCORE:  # such as "resnet_mass_prob"
            within = [one for one in truths if not one[0].isdigit() and set(one) <= set(own)]
            if within:
                about[score] = truths[max(within, key=len)]
    foreign = {score: truth for score, truth in about.items() if truth != label}
    namesakes = [score for score in about if score not in foreign]
    if (
        not foreign and candidates and candidates[0] in names.SCORE
    ):  # one truth: "cancer_risk" is no better than "score"
        namesakes = [score for score in namesakes if score in names.SCORE]
    if not namesakes:  # beside an outcome, "diabetes_risk" is a marker like any other
        foreign = {score: truth for score, truth in foreign.items() if ranks[truth] >= ranks.get(label, 0) - MARGIN}
    return namesakes, foreign


def _likeliest(
    class_scores: Mapping[str, str], candidates: Sequence[str], classes: Sequence[str], positive: str | None
) -> list[str]:
    """One score; or with no positive class one for each class, if there is such a set."""
    if positive is None:
        return list(class_scores)[: len(set(class_scores.values()))]
    own = [name for name, value in class_scores.items() if value == positive]
    others = [name for name in candidates if name not in class_scores]
    if own:
        first = others[0] if others and others[0] == candidates[0] else ""
        stem = names.words(own[0])[:1]  # "p0" beside "p1" and "p2" is the column of a class that no row has
        is_sibling = len(names.words(first)) > 1 and names.words(first)[:1] == stem
        alike = len(names.words(first)) > 1 and names.words(first)[-1:] == names.words(own[0])[-1:]
        return [first] if first in names.SCORE and len(classes) == 2 and not (is_sibling or alike) else own[:1]
    if others and _class_named_by(others[0], classes):
        return [name for name in others if _class_named_by(name, classes) == positive][:1] or others[:1]
    return others[:1]


def _class_named_by(score: str, classes: Sequence[str]) -> str | None:
    """The class of a column such as "prob_cat". A number other than 0 may as well count models."""
    for value in sorted(classes, key=lambda value: -len(value)):
        stem = names.without(score, value)
        if stem and " ".join(stem) in names.PROBABILITY and (value == "0" or (len(value) > 1 and not value.isdigit())):
            return value
    return None


def _check_plain_score(
    table: Table,
    roles: Roles,
    score: str,
    candidates: Sequence[str],
    foreign: Mapping[str, str],
    classes: Sequence[str],
    positive: str | None,
) -> None:
    """Raise a question if there is evidence against the likeliest column."""
    if shares := shares_of_one(roles, score, candidates):
        raise _which_probability(shares, positive)
    if roles.strengths("score").get(score) == ASK:
        raise no_score(table, [name for name in table.names if name not in candidates])
    if score in foreign:
        message = _("“{score}” is named after “{other}”, which is not the true class. Which column is the score?")
        likely = sorted(candidates, key=lambda name: name in foreign)
        raise ChoiceNeeded(
            message.format(score=score, other=foreign[score]),
            field="scores",
            candidates=likely,
            ways_out=[WayOut("score", placeholder="COL")],
        )
    if (value := _class_named_by(score, classes)) not in (None, positive):
        message = _("“{score}” is the column for the class “{value}”, but the positive class is “{positive}”.")
        flipped = together(WayOut("score", score), WayOut("direction", "lower"))
        raise ChoiceNeeded(
            message.format(score=score, value=value, positive=positive),
            field="positive",
            candidates=[str(value)],
            ways_out=[WayOut("positive", str(value)), *([flipped] if len(classes) == 2 else [])],
        )


def check_merged_class(score: str, positive: str, classes: Mapping[str, str], columns: Sequence[str]) -> None:
    """Where several values are positive and each has a column, one column is only part of the class's probability."""
    members = [value for value, first in classes.items() if first == positive]
    stem = names.without(score, positive)
    if len(members) < 2 or stem is None:
        return
    own = [name for name in columns if any(names.without(name, value) == stem for value in members)]
    if len(own) > 1:
        message = _(
            "{columns} each cover only a part of the positive class. Add a column with their sum, or choose one."
        )
        raise ChoiceNeeded(
            message.format(columns=listed(own)),
            field="scores",
            candidates=own,
            ways_out=[WayOut("score", placeholder="COL")],
        )


def no_score(table: Table, taken: Collection[str]) -> InputError:
    others = [name for name in table.names if name not in taken]
    if not others:
        message = _("{file} has no column left for the score. A curve needs a true class and a score for each row.")
        return ChoiceNeeded(message.format(file=table.name), field="scores")
    message = _("No column of {file} looks like a score. If one of these is a score, choose it: {columns}.")
    return ChoiceNeeded(
        message.format(file=table.name, columns=listed(others, 30)),
        field="scores",
        candidates=others,
        ways_out=[WayOut("score", placeholder="COL")],
    )


def _logits_or_scores(columns: Sequence[str]) -> ChoiceNeeded:
    message = _(
        "Are {columns} a model's logits, one for each class? Then the score is their softmax. "
        "If they are separate scores, choose one."
    )
    return ChoiceNeeded(
        message.format(columns=listed(columns, 4)),
        field="scores",
        candidates=[SOFTMAX, *columns[:3]],
        ways_out=[WayOut("score", SOFTMAX)],
    )


def _which_probability(columns: Sequence[str], positive: str | None) -> ChoiceNeeded:
    return ChoiceNeeded(
        _("Which column is the probability of “{positive}”: {columns}?").format(
            positive=positive, columns=listed(columns)
        ),
        field="scores",
        candidates=columns,
        ways_out=[WayOut("score", *columns)],
    )
