"""A long table, which holds each case once for each model. Its rows stay as they are, and each model's make a curve."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import TypeVar

import numpy as np

from roccore.data.guess import names
from roccore.data.question.cases import CaseMatcher, Cases, Partners, by_position, likely_ids, named_ids
from roccore.data.question.cohort import Cohort
from roccore.data.question.layouts import Layout
from roccore.data.question.repeats import ids_repeat, rules_out_pairs
from roccore.data.samples.account import Mask
from roccore.data.table.categories import Categories, categories, word_counts
from roccore.data.table.column_names import listed, match_column
from roccore.data.table.table import Table
from roccore.errors import ChoiceNeeded, WayOut, together
from roccore.i18n import _, ngettext
from roccore.settings import Source

T = TypeVar("T")

MAX_MODELS = 100
_MOST_SUSPECTS = 4
_MODEL = names.Kind("models? classifier algorithm algo estimator learner wflow arch architecture backbone", "模型 算法")
# These may as well divide the cases, so the name alone is no evidence.
_SCORER = names.Kind("method system reader rater assay marker biomarker variable config checkpoint", "方法", "test")


@dataclass(frozen=True, eq=False)
class Models:
    """Names each curve of a long table by its column and its model, as "score [forest]"."""

    column: str
    found: Categories

    @staticmethod
    def read(table: Table, column: str) -> "Models":
        found = categories(table.fetch([column])[0], MAX_MODELS)
        if found is None or not found.values:
            message = _("“{column}” must name from 1 to {limit} models, for a curve each.")
            raise ChoiceNeeded(message.format(column=column, limit=MAX_MODELS), field="model", column=column)
        return Models(column, found)

    def curves(self, column: str) -> list[str]:
        return [curve_name(column, model) for model in self.found.values]

    def model_in(self, score: str, column: str) -> str:
        wanted = score[len(column) + 2 : -1]
        if (code := self.found.find(wanted)) is None:
            message = _("“{column}” has no model “{model}”. Its models are: {models}.")
            raise ChoiceNeeded(
                message.format(column=self.column, model=wanted, models=listed(self.found.values)), field="scores"
            )
        return self.found.values[code]

    def meant_by(self, table: Table, wanted: str, shown: Sequence[str]) -> list[str]:
        """The curves on show that a column's or a model's name stands for; or else the one curve of that name."""
        if column := match_column(table.names, wanted):
            return [score for score in shown if column_of(table, score) == column] or self.curves(column)
        if (code := self.found.find(wanted)) is not None:
            return list(dict.fromkeys(curve_name(column_of(table, score), self.found.values[code]) for score in shown))
        column = column_of(table, wanted)
        return [wanted if column == wanted else curve_name(column, self.model_in(wanted, column))]

    def by_curve(self, table: Table, by_score: Mapping[str, T], shown: Sequence[str]) -> dict[str, T]:
        """What is said of one curve comes ahead of what is said of its column."""
        in_order = sorted(by_score, key=lambda wanted: match_column(table.names, wanted) is None)
        return {score: by_score[wanted] for wanted in in_order for score in self.meant_by(table, wanted, shown)}

    def notices(self) -> tuple[str, ...]:
        count = int(np.count_nonzero(self.found.codes < 0))
        message = ngettext(
            "{count:,} row has no “{column}”, and so is in no curve.",
            "{count:,} rows have no “{column}”, and so are in no curve.",
            count,
        )
        return (message.format(count=count, column=self.column),) if count else ()


def curve_name(column: str, model: str) -> str:
    """Projects store it, so it is not translated."""
    return f"{column} [{model}]"


def column_of(table: Table, score: str) -> str:
    """The column behind a model's curve. Any other name comes back as it is."""
    if not score.endswith("]") or match_column(table.names, score):
        return score
    derived = score.rpartition(" [")[0] or score  # such as a softmax, which the file itself does not have
    return max((name for name in table.names if score.startswith(f"{name} [")), key=len, default=derived)


def suspects(layout: Layout, source: Source) -> list[str]:
    """The columns that may name models, going by the first rows, so that a plain file is spared any further reading."""
    table, profiles = layout.table, layout.roles.profiles
    ids = named_ids(table, source.id) or likely_ids(layout)
    taken = {source.label, *source.scores, source.model, source.weight, source.frequency, source.cluster, *ids}
    repeats = cache(partial(ids_repeat, table, ids))

    def may_be(name: str) -> bool:
        profile = profiles[name]
        if profile.count == 1:  # the next model may begin further down
            return not table.head_is_all and (not profile.numeric or _is_named(name) or name in names.FOLD)
        if _is_named(name) or repeats():
            return True
        found = categories(table.head[name], MAX_MODELS)
        return not ids and found is not None and int(np.ptp(word_counts(found.codes, len(found.values)))) <= 1

    columns = dict.fromkeys([*filter(None, [source.group]), *layout.roles.groups(layout.needs)])
    free = [name for name in columns if name in profiles and name not in taken]
    in_order = sorted(free, key=lambda name: (name not in _MODEL, name not in _SCORER))[: 3 * _MOST_SUSPECTS]
    # Where the user has named the clusters, repeated measurements are allowed for already.
    return [name for name in in_order if (_is_named(name) or not source.cluster) and may_be(name)][:_MOST_SUSPECTS]


def _two_largest(cohort: Cohort, column: str, among: Mask | bool = True) -> tuple[Cases, Cases] | None:
    """The rows of the column's two commonest values."""
    found = categories(cohort.layout.table.fetch([column])[0], MAX_MODELS)
    if found is None or len(found.values) < 2:
        return None
    largest = np.argsort(-word_counts(found.codes, len(found.values)), kind="stable")[:2].tolist()
    one, other = (np.flatnonzero((found.codes == code) & among) for code in largest)
    return Cases(one, cohort.truth.codes[one]), Cases(other, cohort.truth.codes[other])


def repeated_id(cohort: Cohort, models: Models) -> str | None:
    """The id, where each model has the same cases several times, as repeated cross-validation does."""
    layout, source = cohort.layout, cohort.source
    matcher = CaseMatcher((layout, layout), (source.id, source.id))
    for name in suspects(layout, source):
        if (layout.table.head_is_all or name in names.FOLD) and (
            sides := _two_largest(cohort, name, models.found.codes == 0)
        ):
            partners = matcher.match(*sides)
            if partners.verdict == "same" and len(partners.by) == 1:
                return partners.by[0]
    return None


@dataclass(frozen=True)
class _Evidence:
    """On a column's two commonest values. No filter or grouping changes it, so it is kept."""

    partners: Partners | None  # without their rows
    same_classes: bool


def find_model_column(cohort: Cohort, *, may_ask: bool) -> str | None:
    """Where the same cases come again under a name that does not speak of models, it asks, or else gives ""."""
    layout, source = cohort.layout, cohort.source
    matcher = CaseMatcher((layout, layout), (source.id, source.id))

    def judge(name: str) -> _Evidence:
        if (sides := _two_largest(cohort, name)) is None:
            return _Evidence(None, False)
        a, b = sides
        same_classes = name in _MODEL and np.array_equal(np.sort(a.truth), np.sort(b.truth))
        is_settled = not (_is_named(name) or source.id is not None) and rules_out_pairs(layout, name)
        partners = by_position(a, b) if is_settled else matcher.match(a, b)
        return _Evidence(Partners(partners.verdict, partners.by), same_classes)

    question = None
    for name in suspects(layout, source):
        found = cohort.once(
            ("models", name, source.id, cohort.labels.found, cohort.truth.class_of), partial(judge, name)
        )
        if (partners := found.partners) is None:
            continue
        if name in _MODEL and not partners.by and partners.verdict == "different":  # no ids, and rows in any order
            if found.same_classes:
                return name
            if name != source.group:
                question = question or _question(name, partners)
        elif _is_named(name) and partners.verdict in ("same", "other-truth", "repeated"):
            return name
        elif partners.verdict == "same" or (partners.verdict == "unsure" and _is_named(name)):
            if name in _MODEL or (name == source.group and partners.verdict == "same"):
                return name
            if name != source.group:
                question = question or _question(name, partners)
    if question and may_ask:
        raise question
    return "" if question else None


def _question(column: str, partners: Partners) -> ChoiceNeeded:
    if partners.verdict == "same":
        message = _("The same cases come again for each “{column}”. Draw a curve for each, or one curve of all rows?")
    else:
        message = _("Each “{column}” may hold the same cases. Draw a curve for each, or one curve of all rows?")
    cluster = partners.by[:1] if partners.verdict == "same" else ()
    return ChoiceNeeded(
        message.format(column=column),
        field="model",
        candidates=[column],
        column="".join(cluster),  # the cluster of a single curve
        ways_out=[WayOut("model", column), together(WayOut("model", ""), *(WayOut("cluster", one) for one in cluster))],
    )


def _is_named(name: str) -> bool:
    return name in _MODEL or name in _SCORER
