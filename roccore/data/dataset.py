"""A source with its data: what the analysis may ask of it."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

import numpy as np

from roccore.data.guess.truth_pairs import two_sided
from roccore.data.question.class_table import ClassTable, class_table
from roccore.data.question.folds import named_as_folds, read_folds
from roccore.data.question.follow_up import Horizons
from roccore.data.question.grouping import Bins, Grouping
from roccore.data.question.layouts import Layout
from roccore.data.question.long_table import Models, column_of, curve_name, suspects
from roccore.data.question.markers import Marker, markers
from roccore.data.question.question import Question
from roccore.data.samples.account import Rows
from roccore.data.samples.follow_up import FollowUp
from roccore.data.samples.sample import Sample, split
from roccore.data.table.categories import blocks
from roccore.data.table.column_names import find_column, match_column
from roccore.data.table.table import Table
from roccore.errors import ChoiceNeeded, InputError
from roccore.i18n import _
from roccore.labels import natural_key
from roccore.settings import Source, cache_key
from roccore.tasks import cached

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Dataset:
    """In a long table, a score is a column on one model's rows, and is named like "score [forest]"."""

    source: Source  # with every guess filled in and every column named
    question: Question
    models: Models | None = None

    @property
    def layout(self) -> Layout:
        return self.question.cohort.layout

    @property
    def table(self) -> Table:
        """Row for row with the samples. `file_names(rows)` and `table.lines(rows)` say where a row came from."""
        return self.layout.table

    @property
    def name(self) -> str:
        return self.table.name

    @property
    def files(self) -> tuple[Table, ...]:
        """Each file's own table."""
        return self.layout.sources

    @property
    def paths(self) -> tuple[Path, ...]:
        return self.table.paths

    @property
    def truth_name(self) -> str:
        return ", ".join(dict.fromkeys(self.source.truths)) or self.question.cohort.labels.name

    @property
    def classes(self) -> tuple[str, ...]:
        return self.question.cohort.truth.classes

    @property
    def label_values(self) -> tuple[str, ...]:
        """The truth's values in the file, before `source.label_rules` merged or left out any."""
        return self.question.cohort.labels.found.values

    def has_label(self, value: str) -> bool:
        """Whether the truth has this value, in any spelling or as the number behind a value label."""
        return self.question.cohort.labels.found.find(value) is not None

    def class_of(self, value: str) -> str | None:
        """The class that a value of the truth is counted in; `None` if it is left out or does not occur."""
        cohort = self.question.cohort
        code = cohort.labels.found.find(value)
        return None if code is None or cohort.truth.class_of[code] < 0 else self.classes[cohort.truth.class_of[code]]

    @property
    def class_codes(self) -> Rows:
        return self.question.cohort.truth.codes

    @property
    def is_multiclass(self) -> bool:
        """Whether each score has a positive class of its own. Not so once `source.positive` picks one."""
        return self.source.positive is None

    @property
    def class_scores(self) -> Mapping[str, str]:
        """The class that a column is the probability of, where the file has a column per class."""
        return self.question.class_scores

    @cached
    def scores_by_class(self) -> Mapping[str, str]:
        """Every class's score, on show or not, if those on show are all one model's. Otherwise it is empty."""
        class_of, model = self._class_set
        return {value: column if model is None else curve_name(column, model) for column, value in class_of.items()}

    @cached
    def _class_set(self) -> tuple[Mapping[str, str], str | None]:
        if not self.is_multiclass:
            return {}, None
        samples = [*map(self.sample, self.source.scores)]
        models, columns = {each.model for each in samples}, {each.score for each in samples}
        sets = (one for one in self.question.class_sets if len(models) == 1 and columns <= one.keys())
        return next(sets, {}), models.pop()

    def class_table(self) -> ClassTable:
        """The values of `scores_by_class`. Slow."""
        (class_of, model), rows = self._class_set, self.question.without_score()
        return class_table(self.question.cohort, class_of, rows if model is None else self.by_model(rows)[model])

    def for_all_classes(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Slow work on `scores_by_class`, shared by the data sets that differ only in the classes on show."""
        cohort, chosen = self.question.cohort, cache_key(self.source, "data", without=("scores",))
        key = key, cohort.key, chosen, tuple(self.scores_by_class.values())
        return cohort.cache.get(key, lambda: cohort.shared.get(key, compute))

    @property
    def logits(self) -> tuple[str, ...]:
        return self.question.logits

    @property
    def truth_of(self) -> Mapping[str, str]:
        """The truth that each score belongs to, where the file has several. It applies only with `source.truths`."""
        return self.question.truth_of

    @property
    def truth_candidates(self) -> list[str]:
        """The columns that could be one of several truths."""
        return [] if self.layout.labels else two_sided(self.question.roles, self.label_candidates)

    @property
    def negative_name(self) -> str:
        others = [value for value in self.classes if value != self.source.positive]
        return others[0] if len(others) == 1 else _("the rest")

    @property
    def label_candidates(self) -> tuple[str, ...]:
        return tuple(name for name in self.question.label_candidates if name != self.source.model)

    @property
    def score_candidates(self) -> tuple[str, ...]:
        columns = self.question.score_candidates
        if self.models:
            columns = tuple(score for column in columns for score in self.models.curves(column))
        return self.at_horizons(columns)

    @property
    def follow_up(self) -> FollowUp | None:
        return self.horizons.follow_up if self.horizons else None

    @cached
    def horizons(self) -> Horizons | None:
        return Horizons.read(self.question.cohort) if self.source.time else None

    def at_horizons(self, scores: tuple[str, ...]) -> tuple[str, ...]:
        horizons = self.horizons
        return tuple(dict.fromkeys(name for each in scores for name in horizons.curves(each))) if horizons else scores

    def without_horizon(self, score: str) -> str:
        """With several horizons, a curve is named like "enzyme @ 36"."""
        return self.horizons.divided(score)[0] if self.horizons else score

    @property
    def group_candidates(self) -> tuple[str, ...]:
        return tuple(name for name in self.question.group_candidates if name != self.source.model)

    @property
    def notices(self) -> tuple[str, ...]:
        return self.question.notices + (self.models.notices() if self.models else ())

    @property
    def by_column(self) -> Source:
        """The source with its scores as columns, whatever the models."""
        return replace(self.source, scores=self.question.source.scores)

    @property
    def may_repeat_cases(self) -> bool:
        """Whether the first rows give any reason to look for the same cases in several groups."""
        if set(self.source.group_columns) <= set(self.source.bins):
            return False
        suspected = () if self.table.head_is_all else suspects(self.layout, replace(self.source, cluster=None))
        return self.table.head_is_all or any(name in suspected for name in self.source.group_columns)

    def column_of(self, score: str) -> str:
        """A derived score has no column, and keeps its name."""
        score = self.without_horizon(score)
        name = column_of(self.table, score) if self.models else score
        return name if name in self.question.derived else find_column(self.table, name, "scores")

    def has_read(self, score: str) -> bool:
        return self.table.fetched(self.column_of(score)) is not None

    def score_named(self, wanted: str) -> str:
        """In a long table, a column or a model stands for its first curve on show. An unknown name stays."""
        score = self.without_horizon(wanted)
        return self.at_horizons((self.column_or_model_named(score) + wanted[len(score) :],))[0]

    def column_or_model_named(self, wanted: str) -> str:
        if self.models is None:
            return match_column(self.table.names, wanted) or wanted
        try:
            return self.models.meant_by(self.table, wanted, [*map(self.without_horizon, self.source.scores)])[0]
        except ChoiceNeeded:
            return wanted

    def sample(self, score: str) -> Sample:
        sample = self._sample(self.without_horizon(score))
        return self.horizons.sample(sample, score) if self.horizons else sample

    def _sample(self, score: str) -> Sample:
        whole = self.question.sample(self.column_of(score))
        if self.models is None:
            return whole
        sample = self.by_model(whole).get(model := self.models.model_in(score, whole.score))
        if sample is None or not (sample.positives and sample.negatives):
            message = _("“{model}” does not have rows of both classes with a value for “{score}”.")
            raise InputError(message.format(model=model, score=whole.score))
        return sample

    def markers(self) -> tuple[Sample, dict[str, Marker | None]]:
        """For a screening: the rows in use whatever the score, and every column of numbers."""
        return self.question.without_score(), markers(self.question)

    def by_model(self, sample: Sample) -> dict[str, Sample]:
        def make() -> dict[str, Sample]:
            assert self.models
            parts = split(sample, self.models.column, self.models.found.values, self.models.found.codes)
            return {model: replace(part, model=model) for model, part in parts.items()}

        return self.question.cohort.cache.get(("models", sample), make)

    def predicted_for(self, score: str) -> str | None:
        """The column of predicted classes that this score is the confidence in, if it is one."""
        return self.question.sample(self.column_of(score)).conversion.predicted or None

    @property
    def has_groups(self) -> bool:
        return self.question.cohort.groups is not None

    @property
    def grouping(self) -> Grouping | None:
        return self.question.cohort.groups

    @property
    def bins(self) -> Bins:
        """`source.bins`, with the edges that quartiles came to."""
        return self.question.cohort.bins

    def groups(self, score: str) -> dict[str, Sample]:
        groups, horizons = self._groups(score), self.horizons
        if horizons is None:
            return groups
        return {name: horizons.sample(group, score, is_group=True) for name, group in groups.items()}

    def _groups(self, score: str) -> dict[str, Sample]:
        groups = self.question.groups(self.column_of(score))
        if (model := self.sample(score).model) is None:
            return groups
        return {name: part for name, group in groups.items() if (part := self.by_model(group).get(model))}

    @property
    def fold_candidates(self) -> tuple[str, ...]:
        """The columns that are named as folds."""
        return named_as_folds(self.question.roles)

    def folds(self, sample: Sample) -> dict[str, Sample]:
        """One of this data set's samples, fold by fold."""
        if not (name := self.source.fold):
            return {}
        found = self.question.cohort.cache.get("folds", lambda: read_folds(self.table, name))
        parts = split(
            replace(sample, exclusions=tuple(each for each in sample.exclusions if each.key == "censored")),
            ("fold", name),
            found.values,
            found.codes,
        )
        return {fold: parts[fold] for fold in sorted(parts, key=natural_key)}

    def with_model(self, column: str) -> Source:
        """The source with another model column, less the settings of the old models' curves."""
        return replace(self.by_column, model=column, directions={}, thresholds={}, zones={})

    def with_positive(self, value: str | None) -> Source:
        """The source with another positive class, and that class's column where the file has one for each."""
        scores = self.source.scores
        if value is None:
            scores = ()
        elif self.class_scores:
            swap = {name: name for name in self.class_scores}
            for class_of in self.question.class_sets:
                swap |= {name: own for own in class_of if self.class_scores.get(own) == value for name in class_of}
            for model in self.models.found.values if self.models else ():
                swap |= {curve_name(name, model): curve_name(swap[name], model) for name in self.class_scores}
            scores = tuple(dict.fromkeys(swap.get(score, score) for score in scores))
        return replace(self.source, positive=value, scores=scores)

    def file_names(self, rows: Rows) -> list[str]:
        return self.layout.file_names(rows)

    def rows_at_lines(self, lines: Iterable[int]) -> tuple[int, ...]:
        """For `Source.left_out`: the table's rows on these lines of the first file."""
        wanted = set(lines)
        numbers = np.array([line for line in wanted if 0 < line < 2**62], np.int64)
        end = self.layout.rows_of_first_file()
        found: dict[int, int] = {}
        for block in blocks(end, 1 << 20):
            rows = np.arange(block.start, min(block.stop, end))
            at = self.table.lines(rows)
            hits = np.isin(at, numbers)
            found.update(zip(rows[hits].tolist(), at[hits].tolist(), strict=True))
        if absent := wanted - set(found.values()):
            raise InputError(_("Line {line} of {file} is not a row of data.").format(line=min(absent), file=self.name))
        return tuple(found)
