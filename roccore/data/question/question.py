"""A source with every guess made, which gives the sample of any of its scores."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from roccore.cache import Cache
from roccore.data.guess import names
from roccore.data.guess.roles import Roles
from roccore.data.question.cohort import Cohort
from roccore.data.question.combined_scores import combined_scores
from roccore.data.question.derived import Derivation, Derived, Score
from roccore.data.question.grouping import blank_key
from roccore.data.question.recalibrated_scores import recalibrated_scores
from roccore.data.question.row_costs import row_costs
from roccore.data.question.scores import Values, may_be_confidence
from roccore.data.question.several_truths import against
from roccore.data.question.truth import too_many_classes
from roccore.data.samples.account import ClassCounter, Exclusion, exclude_where, separate
from roccore.data.samples.sample import Sample, split
from roccore.data.table.column_names import listed
from roccore.errors import InputError
from roccore.i18n import _
from roccore.settings import Source, cache_key
from roccore.tasks import cached

DERIVATIONS: list[Derivation] = [combined_scores, recalibrated_scores]  # a row for each kind of derived score


@dataclass(frozen=True, eq=False)
class Question:
    source: Source  # with every guess filled in
    cohort: Cohort
    roles: Roles
    derived: Mapping[str, Derived]
    class_scores: Mapping[str, str]
    predictions: tuple[str, ...]  # the columns that may hold a predicted class
    label_candidates: tuple[str, ...]
    score_candidates: tuple[str, ...]
    group_candidates: tuple[str, ...]
    notices: tuple[str, ...] = ()
    class_sets: tuple[Mapping[str, str], ...] = ()  # each model's columns with their classes, also those with no rows
    logits: tuple[str, ...] = ()  # the columns that are, or may be, a logit for each class
    truth_of: Mapping[str, str] = field(default_factory=dict)  # by score: its truth, given or by name

    def sample(self, score: str) -> Sample:
        return self.cohort.cache.get(("sample", score), lambda: self._sample(score))

    def groups(self, score: str) -> dict[str, Sample]:
        cohort, found = self.cohort, self.cohort.groups
        if found is None:
            return {}
        sample = self.sample(score)
        return cohort.cache.get(("groups", score), lambda: split(sample, cohort.groups_key, found.values, found.codes))

    def for_validation(self) -> "Question":
        """The same question, with its guesses as they were made, of the rows that `develop_on` keeps apart."""
        source = replace(self.source, fold=None, predicted=self.source.predicted or "")
        return replace(
            self, source=source, cohort=replace(self.cohort, source=source, cache=Cache(), origin=self.cohort)
        )

    def _sample(self, name: str) -> Sample:
        cohort = self.cohort
        key: Hashable
        if name in self.derived:
            score = self.derived[name].score(name, cohort)
            fitted_on = cohort.origin or cohort
            key = fitted_on.key, cache_key(fitted_on.source, "data", without=("scores",))
        else:
            label = self._own_truth(name)
            score = against(cohort, name, label) if label else Score(self._column(name))
            key = score.values.key
        return self._sample_of(name, score, key)

    def _own_truth(self, score: str) -> str | None:
        return self.truth_of.get(score) if self.source.truths else None

    def without_score(self) -> Sample:
        """The rows that a score with no missing value would have."""
        positive = self.source.positive or self._positive(self.source.scores[0])
        return self._sample_of(
            "", Score(Values(np.zeros(len(self.cohort.truth.codes), np.int8)), positive=positive), None
        )

    @cached
    def _without_every_score(self) -> tuple[Exclusion, ...]:
        """The rows that lack any of the scores on show."""
        found: list[Exclusion] = []
        for name in self.source.scores:
            values = self.derived[name].score(name, self.cohort).values if name in self.derived else self._column(name)
            found += (Exclusion("no-other-score", each.rows, name) for each in values.exclusions)
        return tuple(found)

    def _sample_of(self, name: str, score: Score, key: Hashable) -> Sample:
        cohort, source = self.cohort, self.source
        uncommon = self._without_every_score if source.common_rows and name in source.scores else ()
        values, truth, positive = score.values, score.truth or cohort.truth, score.positive or self._positive(name)
        weights, frequencies, clusters = score.weights or cohort.weights, cohort.frequencies, cohort.clusters
        costs = cohort.cache.get(("costs", truth, positive), lambda: row_costs(cohort, truth, positive))
        no_group = exclude_where(cohort.groups.codes < 0, "no-group") if cohort.groups else ()
        missing = [
            exclusion
            for part in (truth, values, weights, frequencies, clusters, costs)
            if part
            for exclusion in part.exclusions
        ]
        selection, exclusions = separate([*cohort.filtered, *missing, *no_group, *uncommon], len(truth.codes))
        design_key = (score.design_key or name) if score.truth or score.weights else None
        own_rows: Hashable = (name, key) if values.exclusions else None
        if uncommon:
            own_rows = cache_key(source, "data")
        sample = Sample(
            score=name,
            positive=positive,
            levels=values.levels,
            conversion=values.conversion,
            counter=ClassCounter(truth.classes, truth.codes, frequencies.numbers if frequencies else None),
            all_scores=values.numbers,
            all_weights=weights.numbers if weights else None,
            all_clusters=clusters.numbers if clusters else None,
            selection=selection,
            exclusions=exclusions,
            values_key=(name, key),
            rows_key=(
                cohort.key,
                blank_key(self.source.group_columns, cohort.bins) if no_group else None,
                design_key,
                own_rows,
                positive if costs and costs.exclusions else None,
            ),
            truth_name=self._own_truth(name) or cohort.labels.name,
            notices=values.notices,
            design_key=design_key,
            fitted=score.fitted,
            all_costs=costs.numbers if costs else None,
        )
        if not (sample.positives and sample.negatives):
            raise _one_sided(sample)
        return sample

    def _positive(self, score: str) -> str:
        positive = self.class_scores.get(score) if self.source.positive is None else self.source.positive
        if positive is None:
            raise too_many_classes(self.cohort.labels.name, self.cohort.truth.classes)
        return positive

    def _column(self, score: str) -> Values:
        """A confidence in a predicted class becomes the confidence in the positive class."""
        source, labels, truth = self.cohort.source, self.cohort.labels, self.cohort.truth
        positive, values = self._positive(score), self.cohort.values(score)
        name = None if score in self.class_scores else prediction_for(source, self.roles, score, self.predictions)
        if name is None:
            return values
        from roccore.data.question import confidence

        found = confidence.read_predictions(self.cohort.layout.table.fetch([name])[0], labels, truth)
        if source.predicted is None:
            # Where the truth says whether the prediction was correct, a confidence is the score as it stands.
            is_yes_or_no = {each.lower() for each in truth.classes} in ({"0", "1"}, {"false", "true"}, {"no", "yes"})
            if found is None or (labels.name in names.CORRECT and labels.name not in names.LABEL and is_yes_or_no):
                return values
            own = separate(self.cohort.filtered, len(found.rows))[0] if source.develop_on else slice(None)
            if not confidence.is_confidence(score, values.numbers[own], name, found.rows[own], len(truth.classes)):
                return values
        return confidence.convert(values, score, name, found, truth, positive)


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


def _one_sided(sample: Sample) -> InputError:
    reasons = [f"{reason.text} ({reason.count:,})" for reason in sample.account.reasons]
    if sample.positives:
        message = _(
            "Only the positive class, “{value}”, has rows left with a value for “{score}”. Left out: {reasons}."
        )
    else:
        message = _("No row of the positive class, “{value}”, is left with a value for “{score}”. Left out: {reasons}.")
    return InputError(message.format(value=sample.positive, score=sample.score, reasons=listed(reasons) or 0))
