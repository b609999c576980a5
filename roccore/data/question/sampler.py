"""A source whose truth is settled: makes the sample of any of its score columns."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from typing import TypeVar

import numpy as np

from roccore.cache import Cache
from roccore.data.guess import names
from roccore.data.guess.roles import Roles
from roccore.data.question import confidence
from roccore.data.question.layouts import Layout
from roccore.data.question.scores import Values, is_worded, may_be_confidence, read_amounts, read_scores
from roccore.data.question.truth import Labels, Truth, too_many_classes
from roccore.data.samples.account import Gap, Mask, Tally, gaps_where, separate
from roccore.data.samples.sample import Sample, split
from roccore.data.table.categories import Categories, categories
from roccore.data.table.column_names import listed
from roccore.data.table.keys import key_codes
from roccore.errors import ChoiceNeeded, InputError
from roccore.i18n import _
from roccore.settings import Source
from roccore.tasks import cached

T = TypeVar("T")
MAX_GROUPS = 100


@dataclass(frozen=True)
class Scored:
    sample: Sample
    notices: tuple[str, ...]
    predicted: str | None


def prediction_for(source: Source, roles: Roles, score: str, predictions: tuple[str, ...]) -> str | None:
    """The column whose predicted class this score may be the confidence in, going by the first rows."""

    def likely(name: str) -> bool:
        profile = roles.profiles[name]
        return may_be_confidence(profile.name, profile.low, profile.high)

    if source.predicted:
        # An age beside a confidence is still a plain score.
        return source.predicted if likely(score) or not any(map(likely, roles.scores([source.predicted]))) else None
    others = [name for name in predictions if name != score]
    return others[0] if source.predicted is None and others and likely(score) else None


@dataclass(frozen=True, eq=False)
class Sampler:
    layout: Layout
    source: Source  # with columns by name, and the positive class filled in
    roles: Roles
    labels: Labels
    truth: Truth
    class_scores: Mapping[str, str]
    predictions: tuple[str, ...]
    shared: Cache  # the library's, which keeps a result only while some data set holds it
    held: Cache = field(default_factory=Cache)

    def scored(self, score: str) -> Scored:
        return self.held.get(("sample", score), lambda: self._make(score))

    def groups(self, score: str) -> dict[str, Sample]:
        column, found = self.source.group, self._groups
        if not column or found is None:
            return {}
        sample = self.scored(score).sample
        return self.held.get(("groups", score), lambda: split(sample, column, found.values, found.codes))

    def _once(self, key: Hashable, compute: Callable[[], T]) -> T:
        return self.held.get(key, lambda: self.shared.get((self.layout.key, key), compute))

    def _amounts(self, name: str | None, role: str) -> Values | None:
        table, percent = self.layout.table, self.source.percent
        return self._once((role, name, percent), lambda: read_amounts(table, name, role, percent)) if name else None

    @cached
    def _groups(self) -> Categories | None:
        name = self.source.group
        if not name:
            return None

        def read() -> Categories:
            if found := categories(self.layout.table.fetch([name])[0], MAX_GROUPS):
                return found
            message = _("“{column}” has more than {limit} different values, too many for a curve each.")
            raise ChoiceNeeded(message.format(column=name, limit=MAX_GROUPS), field="group", column=name)

        return self._once(("group", name), read)

    @cached
    def _clusters(self) -> Values | None:
        name = self.source.cluster

        def read() -> Values:
            [codes] = key_codes((self.layout.table, name or ""))
            return Values(codes, gaps_where(codes < 0, "no-cluster"))

        return self._once(("cluster", name), read) if name else None

    @cached
    def _unlabelled(self) -> tuple[Gap, ...]:
        rows = np.array(sorted(set(self.source.left_out)), np.int64)
        if len(rows) and not 0 <= rows[0] <= rows[-1] < len(self.truth.codes):
            message = _("A row that was left out is no longer in {file}. Put the rows back and try again.")
            raise ChoiceNeeded(message.format(file=self.layout.table.name), field="left_out")
        return ((Gap("user", rows),) if len(rows) else ()) + self.layout.gaps() + self.truth.gaps

    def _values(self, score: str) -> Values:
        source, table = self.source, self.layout.table
        [column] = table.fetch([score])
        levels = source.levels.get(score) or (source.levels.get("", ()) if is_worded(column) else ())
        usable: Mask | None = None
        key: Hashable = tuple(source.text_rules.items())
        if column.codes is not None:
            usable = separate(self._unlabelled, len(column))[0]
            key = (self._truth_key, source.left_out, key)
        return self._once(
            ("score", score, levels, key, source.percent),
            lambda: read_scores(table, score, levels, source.text_rules, usable, source.percent),
        )

    @property
    def _truth_key(self) -> Hashable:
        return self.labels.name, self.truth.class_of

    def _converted(self, score: str, values: Values, positive: str) -> Values:
        name = None if score in self.class_scores else prediction_for(self.source, self.roles, score, self.predictions)
        if name is None:
            return values
        found = confidence.read_predictions(self.layout.table.fetch([name])[0], self.labels, self.truth)
        if self.source.predicted is None:
            # Against "correct", yes or no, a confidence is the score as it stands.
            was_right = self.labels.name in names.CORRECT and self.labels.name not in names.LABEL and self._is_yes_or_no
            if found is None or was_right:
                return values
            if not confidence.is_confidence(score, values.numbers, name, found.rows, len(self.truth.classes)):
                return values
        return confidence.convert(values, score, name, found, self.truth, positive)

    @property
    def _is_yes_or_no(self) -> bool:
        return {value.lower() for value in self.truth.classes} in ({"0", "1"}, {"false", "true"}, {"no", "yes"})

    def _make(self, score: str) -> Scored:
        source, truth = self.source, self.truth
        positive = self.class_scores.get(score) if source.positive is None else source.positive
        if positive is None:
            raise too_many_classes(self.labels.name, truth.classes)
        values = self._converted(score, self._values(score), positive)
        weights = self._amounts(source.weight, "weight")
        frequencies = self.layout.frequencies or self._amounts(source.frequency, "frequency")
        no_group = gaps_where(self._groups.codes < 0, "no-group") if self._groups else ()
        extra = [gap for part in (weights, frequencies, self._clusters) if part for gap in part.gaps]
        keep, gaps = separate([*self._unlabelled, *values.gaps, *extra, *no_group], len(truth.codes))

        shared = (
            self.layout.key,
            self._truth_key,
            source.weight or None,
            source.frequency or None,
            source.cluster or None,
        )
        sample = Sample(
            score=score,
            positive=positive,
            levels=values.levels,
            conversion=values.conversion,
            tally=Tally(truth.classes, truth.codes, frequencies.numbers if frequencies else None),
            all_scores=values.numbers,
            all_weights=weights.numbers if weights else None,
            all_clusters=self._clusters.numbers if self._clusters else None,
            selection=keep,
            gaps=gaps,
            values_key=(shared, score, values.key),
            rows_key=(
                source.left_out,
                source.group if no_group else None,
                (score, values.key) if values.gaps else None,
            ),
        )
        if not (sample.positives and sample.negatives):
            raise _one_sided(sample)
        return Scored(sample, values.notices, values.conversion.predicted or None)


def _one_sided(sample: Sample) -> InputError:
    reasons = [f"{reason.text} ({reason.count:,})" for reason in sample.account.reasons]
    if sample.positives:
        message = _(
            "Only the positive class, “{value}”, has rows left with a value for “{score}”. Left out: {reasons}."
        )
    else:
        message = _("No row of the positive class, “{value}”, is left with a value for “{score}”. Left out: {reasons}.")
    return InputError(message.format(value=sample.positive, score=sample.score, reasons=listed(reasons) or 0))
