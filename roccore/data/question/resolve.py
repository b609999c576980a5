"""From what the user chose to a source with every column named and every guess made, reading the file once."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from roccore.cache import Cache
from roccore.data.guess import guessing, names, score_choice, truth_choice
from roccore.data.guess.class_scores import SOFTMAX
from roccore.data.guess.evidence import CALLED_CLASS
from roccore.data.guess.follow_up import follow_up_question, time_beside
from roccore.data.guess.roles import Roles
from roccore.data.question.cases import named_ids
from roccore.data.question.class_table import classes_on_show
from roccore.data.question.cohort import Cohort
from roccore.data.question.column_roles import COLUMN_ROLES
from roccore.data.question.combined_tables import Joined
from roccore.data.question.conditions import find_condition
from roccore.data.question.development import development_roles
from roccore.data.question.follow_up import event_of
from roccore.data.question.grouping import with_named_groups
from roccore.data.question.layouts import Layout
from roccore.data.question.long_table import suspects
from roccore.data.question.question import DERIVATIONS, Question, prediction_for
from roccore.data.question.several_truths import with_truths
from roccore.data.question.steps import FILTERS, TRUTHS, columns_read, steps_on
from roccore.data.question.truth import Labels, apply_rules, make_truth, too_many_classes
from roccore.data.table.column_names import find_column, listed, match_column
from roccore.data.table.table import Table
from roccore.errors import ChoiceNeeded
from roccore.i18n import _
from roccore.labels import positive_class
from roccore.settings import Source
from roccore.tasks import stage

T = TypeVar("T")

EAGER_BYTES = 1 << 31  # for all the columns of a file together, those in use among them
EAGER_COLUMNS = 500
_DOUBTFUL = 30
_DRAWN_AT_FIRST, _DRAWN_IN_WINDOW = 100, 12  # with more classes than this, one curve is shown at first

Fetch = Callable[[Sequence[str]], None]


def by_name(layout: Layout, by_score: Mapping[str, T], field: str) -> dict[str, T]:
    """The empty key, which stands for any score, stays."""
    return {key and find_column(layout.table, key, field): value for key, value in by_score.items()}


def resolve(
    layout: Layout,
    source: Source,
    shared: Cache,
    eager: bool,
    guessed: Callable[[Source], object],
    origin: Cohort | None = None,
) -> Question:
    """`origin` is given for a file that only validates what was chosen on other rows."""
    guessed(source)
    keys = layout.table.keys if isinstance(layout.table, Joined) else {}
    layout = score_choice.unpacked(layout, source)
    table, roles = layout.table, development_roles(layout, source)
    derived = {name: score for kind in DERIVATIONS for name, score in kind(table, source).items()}
    asked = source.scores or tuple(derived)
    # While columns are found and read, a derived score is represented by those that it is made from.
    inputs = tuple(column for name in asked for column in (derived[name].columns if name in derived else [name]))
    source = _named(layout, replace(source, scores=inputs))
    extras = [name for role in COLUMN_ROLES if (name := getattr(source, role))] + columns_read(TRUTHS, table, source)
    extras += source.crossed_with
    taken = {*layout.needs, *extras, *(name for name in table.derived_from if isinstance(name, str))}
    taken.update(keys, named_ids(table, source.id))
    extras += columns_read(FILTERS, table, source)
    extras += [find_column(table, name, field) for field in ("cost_fp", "cost_fn") if (name := getattr(source, field))]
    if source.model != "" and not table.head_is_all:  # in the same pass, since they will be looked at next
        extras += suspects(layout, source)
    fetch = partial(_fetch, layout, [*source.scores, *extras], eager)

    free = [name for name in layout.label_columns if name not in taken and name not in source.scores]
    source, truth_of = with_truths(layout, roles, source, free, has_derived=bool(derived))
    taken.update(source.truths)
    if layout.labels is None and not steps_on(TRUTHS, source):
        label, roles = _guess_label(layout, roles, source, free, taken, fetch)
        source = replace(source, label=label)
        if source.time is None and not (asked or source.positive) and (time := time_beside(roles, label)):
            guessed(source)
            raise follow_up_question(roles, label, time)
    guessed(source)
    own = [source.label] if source.label else []
    taken.update(own)
    predictions = tuple(roles.predictions(taken))
    fetch([*own, *source.truths, *_likely_columns(layout, source, roles, taken, predictions)])

    stage(_("Checking the rows"))
    cache = Cache()
    labels_key, labels = cache.get("labels", lambda: _labels(layout, source, shared))
    classes, positive = apply_rules(labels, source.label_rules, event_of(source, labels))
    truth = shared.get((labels_key, tuple(classes.items())), lambda: make_truth(labels, classes))

    candidates = _score_candidates(layout, roles, taken, truth.classes)
    if not source.scores and not table.head_is_all:
        roles = roles.closer(table.fetch(_late_scores(table, roles, taken, found_any=bool(candidates))))
        candidates = _score_candidates(layout, roles, taken, truth.classes)
    if not candidates and not source.scores:
        raise score_choice.no_score(table, taken)
    guessed(replace(source, positive=positive))
    if not source.truths:
        choice = score_choice.choose(layout, roles, source, candidates, truth.classes, positive)
    else:
        choice = score_choice.ScoreChoice(table, source.scores if positive else (), list(truth_of), {}, [])
    scores, candidates, class_scores = choice.scores, list(choice.candidates), choice.class_scores
    guessed(replace(source, scores=scores or tuple(_score_candidates(layout, roles, taken, ())[:1]), positive=positive))
    if choice.table is not table:
        roles = roles.closer([column for name, column in choice.table.head.items() if name not in table.head])
        table, layout = choice.table, replace(layout, table=choice.table)
    if not scores:
        raise too_many_classes(labels.name, truth.classes)
    if source.label and source.frequency is None and not source.weight:
        guessing.ask_about_frequency(table, roles, source.label, scores[0], {*taken, *scores})
    notices = list(choice.notices)

    if positive and not source.scores and scores[0] in class_scores:
        score_choice.check_merged_class(scores[0], positive, classes, table.names)
    if not derived.keys().isdisjoint(asked):
        scores = tuple(name if name in derived else find_column(table, name, "scores") for name in asked)
    labels = labels.answered(positive, truth.classes)
    positive = positive and truth.name_of(positive)  # a merged class has a name of its own
    class_scores = {column: truth.name_of(value) for column, value in class_scores.items()}
    truth = truth.named()
    if positive is None and choice.class_sets:
        cohort = Cohort(layout, source, labels, truth, shared, cache, origin)
        most = None if set(asked) - {SOFTMAX} else _DRAWN_IN_WINDOW if eager else _DRAWN_AT_FIRST
        scores, said = classes_on_show(cohort, scores, choice.class_sets, most)
        notices += said
    source = replace(source, scores=scores, positive=positive)
    if positive is not None and len(truth.classes) > 2 and not source.time:
        others = listed([value for value in truth.classes if value != positive])
        notices.append(
            _("“{positive}” is set against all the other classes: {others}.").format(positive=positive, others=others)
        )
    ranks = roles.label_ranks([name for name in layout.label_columns if name not in scores], final=table.head_is_all)
    groups = roles.groups({*layout.needs, *own, *scores})
    question = Question(
        source,
        Cohort(layout, source, labels, truth, shared, cache, origin),
        roles,
        derived,
        class_scores,
        predictions,
        label_candidates=tuple(dict.fromkeys([*ranks, *own])),
        class_sets=choice.class_sets,
        logits=choice.logits,
        truth_of=truth_of,
        score_candidates=tuple(dict.fromkeys([*candidates, *scores, *derived])),
        group_candidates=tuple(
            dict.fromkeys([*groups, *(name for name in source.group_columns if name not in source.bins)])
        ),
    )
    table.fetch(name for name in scores if name not in derived)
    samples = [question.sample(score) for score in scores]
    predicted = next(filter(None, (sample.conversion.predicted for sample in samples)), source.predicted)
    notices += [notice for sample in samples for notice in sample.notices]
    return replace(question, source=replace(source, predicted=predicted), notices=(*layout.notices(), *notices))


def _fetch(layout: Layout, named: Sequence[str], eager: bool, wanted: Sequence[str]) -> None:
    """Read these columns in one pass, and if `eager` also those that the user could switch to."""
    table, roles = layout.table, layout.roles
    needed = list(dict.fromkeys([*layout.needs, *wanted, *named]))
    needed = [name for name in needed if name in table.head]  # a softmax is made later
    if eager and any(table.fetched(name) is None for name in needed):
        spare = [*roles.scores(needed), *roles.label_ranks(layout.label_columns, final=False), *roles.groups(needed)]
        room = min(EAGER_COLUMNS, EAGER_BYTES // (8 * max(table.estimated_rows, 1)))
        try:
            table.fetch(list(dict.fromkeys([*needed, *spare]))[: max(room, len(needed))])
        except ChoiceNeeded as question:  # about a spare column, it can wait until that is used
            if question.column in needed or question.column not in spare:
                raise
    table.fetch(needed)


def _labels(layout: Layout, source: Source, shared: Cache) -> tuple[Hashable, Labels]:
    """With their key in the cache."""
    steps = [] if layout.labels else steps_on(TRUTHS, source)
    key = layout.key, "labels", steps[0].key(source) if steps else None
    return key, shared.get(key, layout.labels or partial(steps[0].run, layout.table, source))


def _late_scores(table: Table, roles: Roles, taken: set[str], *, found_any: bool) -> list[str]:
    """The columns whose scores may begin below the first rows."""

    def is_likely(name: str) -> bool:
        return not roles.profiles[name].filled and (name in names.SCORE or name in names.MEASURE)

    return [name for name in table.names if name not in taken and (not found_any or is_likely(name))][:_DOUBTFUL]


def _named(layout: Layout, source: Source) -> Source:
    def find(field: str) -> Any:
        wanted: str | None = getattr(source, field)
        return wanted and find_column(layout.table, wanted, field)

    def find_score(score: str) -> str:
        return score if score_choice.is_softmax(layout.table, score) else find_column(layout.table, score, "scores")

    label = None
    if source.label and isinstance(layout.table, Joined):  # a name or a number means the labels' file first
        own = match_column(layout.table.labels.names, source.label)
        label = next((name for name, theirs in layout.label_columns.items() if theirs == own), None)
    source = replace(
        source,
        label=label or find("label") or None,
        scores=tuple(dict.fromkeys(map(find_score, source.scores))),
        levels=by_name(layout, source.levels, "levels"),
        **{role: find(role) for role in COLUMN_ROLES},
    )
    source = with_named_groups(layout.table, source)
    for field in ("scores", "group", "predicted", "fold", "time"):
        several = {"scores": source.scores, "group": source.group_columns}
        if source.label and source.label in several.get(field, [getattr(source, field)]):
            message = _("“{column}” is the true class, so it cannot have a second role.").format(column=source.label)
            raise ChoiceNeeded(message, field=field, column=source.label)
    if source.positive_if and (column := find_condition(layout.table, source.positive_if).column) in source.scores:
        message = _("“{column}” is the true class, so it cannot have a second role.").format(column=column)
        raise ChoiceNeeded(message, field="scores", column=column)
    return source


def _guess_label(
    layout: Layout, roles: Roles, source: Source, free: list[str], taken: set[str], fetch: Fetch
) -> tuple[str, Roles]:
    table = layout.table
    ranks = roles.label_ranks(free, final=table.head_is_all)
    likely = truth_choice.rivals(roles, ranks, source.scores)
    # A file sorted by class shows one class at first.
    doubtful = [] if table.head_is_all else [name for name in ranks if roles.profiles[name].count < 2][:_DOUBTFUL]
    if doubtful and (len(likely) != 1 or likely[0] in doubtful):
        fetch([*ranks][:_DOUBTFUL] + doubtful + _likely_columns(layout, source, roles, {*taken, *ranks}, ()))
        roles = roles.closer(table.fetch(doubtful))
        ranks = roles.label_ranks(free, final=True)
        likely = truth_choice.rivals(roles, ranks, source.scores)
    label = likely[0] if len(likely) == 1 or (likely and truth_choice.agree(table, likely)) else None
    if roles.is_finished_curve() and (
        label is None or ranks.get(label, 0) < CALLED_CLASS or roles.profiles[label].count != 2
    ):
        raise guessing.finished_curve(table)
    if label is None:
        raise truth_choice.no_truth(table, roles, ranks, likely)
    return label, roles


def _score_candidates(layout: Layout, roles: Roles, taken: set[str], classes: Sequence[str]) -> list[str]:
    if layout.score_columns:
        return list(layout.score_columns)
    beside = layout.label_columns if isinstance(layout.table, Joined) else ()
    return sorted(roles.scores(taken, classes), key=lambda name: name in beside)


def _likely_columns(
    layout: Layout, source: Source, roles: Roles, taken: set[str], predictions: tuple[str, ...]
) -> list[str]:
    """The scores that will be in use, as far as the first rows tell, with any predicted class they go with."""
    scores = [score for score in source.scores if score in roles.profiles]
    if not scores:
        classes = (roles.profiles[source.label].values if source.label else None) or ()
        candidates = _score_candidates(layout, roles, taken, classes)
        if len(classes) > 1:
            positive = source.positive or positive_class(classes)
            scores = score_choice.likely_scores(layout, roles, source.label, candidates, classes, positive)
        if not scores:  # any column of the first one's family may turn out to be the positive class's
            scores = [name for name in candidates if names.words(name)[:1] == names.words(candidates[0])[:1]][
                :_DOUBTFUL
            ]
    return [*scores, *filter(None, (prediction_for(source, roles, score, predictions) for score in scores))]
