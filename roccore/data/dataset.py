"""A source with its data, and the store that keeps open files and the work done on them."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from roccore.cache import Cache
from roccore.data.guess import guessing
from roccore.data.guess.encoding_hint import add_encoding_hint, has_guessed_encoding
from roccore.data.guess.orientation import transposing_question
from roccore.data.guess.truth_pairs import two_sided
from roccore.data.question.cases import named_ids
from roccore.data.question.class_table import ClassTable, class_table
from roccore.data.question.cohort import Cohort
from roccore.data.question.event_rows import check_values, record_id
from roccore.data.question.folds import named_as_folds, read_folds
from roccore.data.question.follow_up import Horizons, divided
from roccore.data.question.grouping import Bins, Grouping
from roccore.data.question.layouts import Layout, arrange, files_of, layout_key
from roccore.data.question.long_table import Models, column_of, curve_name, find_model_column, repeated_id, suspects
from roccore.data.question.markers import Marker, markers
from roccore.data.question.question import Question
from roccore.data.question.resolve import by_name, resolve
from roccore.data.question.steps import TRUTHS, steps_on
from roccore.data.readers import open_table
from roccore.data.samples.account import Rows
from roccore.data.samples.follow_up import FollowUp
from roccore.data.samples.sample import Sample, split
from roccore.data.table.categories import blocks
from roccore.data.table.column_names import find_column, match_column
from roccore.data.table.table import Table
from roccore.errors import ChoiceNeeded, InputError, WayOut
from roccore.i18n import _
from roccore.labels import natural_key
from roccore.settings import MODEL_IF_SURE, File, Source, cache_key, fields_changing
from roccore.tasks import cached

T = TypeVar("T")

READING_OPTIONS = ("sheet", "encoding", "separator", "decimal", "header")

_serials = count()


@dataclass(frozen=True, eq=False)
class Dataset:
    """In a long table, a score is a column on one model's rows, and is named like "score [forest]"."""

    source: Source  # with every guess filled in and every column named
    _question: Question
    _models: Models | None = None

    @property
    def layout(self) -> Layout:
        return self._question.cohort.layout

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
        return ", ".join(dict.fromkeys(self.source.truths)) or self._question.cohort.labels.name

    @property
    def classes(self) -> tuple[str, ...]:
        return self._question.cohort.truth.classes

    @property
    def label_values(self) -> tuple[str, ...]:
        """The truth's values in the file, before `source.label_rules` merged or left out any."""
        return self._question.cohort.labels.found.values

    def has_label(self, value: str) -> bool:
        """Whether the truth has this value, in any spelling or as the number behind a value label."""
        return self._question.cohort.labels.found.find(value) is not None

    def class_of(self, value: str) -> str | None:
        """The class that a value of the truth is counted in; `None` if it is left out or does not occur."""
        cohort = self._question.cohort
        code = cohort.labels.found.find(value)
        return None if code is None or cohort.truth.class_of[code] < 0 else self.classes[cohort.truth.class_of[code]]

    @property
    def class_codes(self) -> Rows:
        return self._question.cohort.truth.codes

    @property
    def is_multiclass(self) -> bool:
        """Whether each score has a positive class of its own. Not so once `source.positive` picks one."""
        return self.source.positive is None

    @property
    def class_scores(self) -> Mapping[str, str]:
        """The class that a column is the probability of, where the file has a column per class."""
        return self._question.class_scores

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
        sets = (one for one in self._question.class_sets if len(models) == 1 and columns <= one.keys())
        return next(sets, {}), models.pop()

    def class_table(self) -> ClassTable:
        """The values of `scores_by_class`. Slow."""
        (class_of, model), rows = self._class_set, self._question.without_score()
        return class_table(self._question.cohort, class_of, rows if model is None else self._by_model(rows)[model])

    def for_all_classes(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Slow work on `scores_by_class`, shared by the data sets that differ only in the classes on show."""
        cohort, chosen = self._question.cohort, cache_key(self.source, "data", without=("scores",))
        key = key, cohort.key, chosen, tuple(self.scores_by_class.values())
        return cohort.cache.get(key, lambda: cohort.shared.get(key, compute))

    @property
    def logits(self) -> tuple[str, ...]:
        return self._question.logits

    @property
    def truth_of(self) -> Mapping[str, str]:
        """The truth that each score belongs to, where the file has several. It applies only with `source.truths`."""
        return self._question.truth_of

    @property
    def truth_candidates(self) -> list[str]:
        """The columns that could be one of several truths."""
        return [] if self.layout.labels else two_sided(self._question.roles, self.label_candidates)

    @property
    def negative_name(self) -> str:
        others = [value for value in self.classes if value != self.source.positive]
        return others[0] if len(others) == 1 else _("the rest")

    @property
    def label_candidates(self) -> tuple[str, ...]:
        return tuple(name for name in self._question.label_candidates if name != self.source.model)

    @property
    def score_candidates(self) -> tuple[str, ...]:
        columns = self._question.score_candidates
        if self._models:
            columns = tuple(score for column in columns for score in self._models.curves(column))
        return self._at_horizons(columns)

    @property
    def follow_up(self) -> FollowUp | None:
        return self._horizons.follow_up if self._horizons else None

    @property
    def _horizons(self) -> Horizons | None:
        cohort = self._question.cohort
        return cohort.cache.get("horizons", lambda: Horizons.read(cohort)) if self.source.time else None

    def _at_horizons(self, scores: tuple[str, ...]) -> tuple[str, ...]:
        horizons = self._horizons
        return tuple(dict.fromkeys(name for each in scores for name in horizons.curves(each))) if horizons else scores

    def without_horizon(self, score: str) -> str:
        """With several horizons, a curve is named like "enzyme @ 36"."""
        return self._horizons.divided(score)[0] if self._horizons else score

    @property
    def group_candidates(self) -> tuple[str, ...]:
        return tuple(name for name in self._question.group_candidates if name != self.source.model)

    @property
    def notices(self) -> tuple[str, ...]:
        return self._question.notices + (self._models.notices() if self._models else ())

    @property
    def by_column(self) -> Source:
        """The source with its scores as columns, whatever the models."""
        return replace(self.source, scores=self._question.source.scores)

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
        name = column_of(self.table, score) if self._models else score
        return name if name in self._question.derived else find_column(self.table, name, "scores")

    def has_read(self, score: str) -> bool:
        return self.table.fetched(self.column_of(score)) is not None

    def score_named(self, wanted: str) -> str:
        """In a long table, a column or a model stands for its first curve on show. An unknown name stays."""
        score = self.without_horizon(wanted)
        return self._at_horizons((self._score_named(score) + wanted[len(score) :],))[0]

    def _score_named(self, wanted: str) -> str:
        if self._models is None:
            return match_column(self.table.names, wanted) or wanted
        try:
            return self._models.meant_by(self.table, wanted, [*map(self.without_horizon, self.source.scores)])[0]
        except ChoiceNeeded:
            return wanted

    def sample(self, score: str) -> Sample:
        sample = self._sample(self.without_horizon(score))
        return self._horizons.sample(sample, score) if self._horizons else sample

    def _sample(self, score: str) -> Sample:
        whole = self._question.sample(self.column_of(score))
        if self._models is None:
            return whole
        sample = self._by_model(whole).get(model := self._models.model_in(score, whole.score))
        if sample is None or not (sample.positives and sample.negatives):
            message = _("“{model}” does not have rows of both classes with a value for “{score}”.")
            raise InputError(message.format(model=model, score=whole.score))
        return sample

    def markers(self) -> tuple[Sample, dict[str, Marker | None]]:
        """For a screening: the rows in use whatever the score, and every column of numbers."""
        return self._question.without_score(), markers(self._question)

    def _by_model(self, sample: Sample) -> dict[str, Sample]:
        def make() -> dict[str, Sample]:
            assert self._models
            parts = split(sample, self._models.column, self._models.found.values, self._models.found.codes)
            return {model: replace(part, model=model) for model, part in parts.items()}

        return self._question.cohort.cache.get(("models", sample), make)

    def predicted_for(self, score: str) -> str | None:
        """The column of predicted classes that this score is the confidence in, if it is one."""
        return self._question.sample(self.column_of(score)).conversion.predicted or None

    @property
    def has_groups(self) -> bool:
        return self._question.cohort.groups is not None

    @property
    def grouping(self) -> Grouping | None:
        return self._question.cohort.groups

    @property
    def bins(self) -> Bins:
        """`source.bins`, with the edges that quartiles came to."""
        return self._question.cohort.bins

    def groups(self, score: str) -> dict[str, Sample]:
        groups, horizons = self._groups(score), self._horizons
        if horizons is None:
            return groups
        return {name: horizons.sample(group, score, is_group=True) for name, group in groups.items()}

    def _groups(self, score: str) -> dict[str, Sample]:
        groups = self._question.groups(self.column_of(score))
        if (model := self.sample(score).model) is None:
            return groups
        return {name: part for name, group in groups.items() if (part := self._by_model(group).get(model))}

    @property
    def fold_candidates(self) -> tuple[str, ...]:
        """The columns that are named as folds."""
        return named_as_folds(self._question.roles)

    def folds(self, sample: Sample) -> dict[str, Sample]:
        """One of this data set's samples, fold by fold."""
        if not (name := self.source.fold):
            return {}
        found = self._question.cohort.cache.get("folds", lambda: read_folds(self.table, name))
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
            for class_of in self._question.class_sets:
                swap |= {name: own for own in class_of if self.class_scores.get(own) == value for name in class_of}
            for model in self._models.found.values if self._models else ():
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


class DataStore:
    """Open tables and the work done on them, for any thread.

    An `eager` store reads the columns that one could switch to in the same pass as those in use.
    """

    def __init__(self, eager: bool = False) -> None:
        self._eager = eager
        self._tables = Cache()
        self._datasets = Cache()
        self._shared = Cache(weak=True)

    def table(self, file: File) -> Table:
        return self._open(file)[1]

    def layout(self, source: Source) -> Layout:
        """The source's files as one table, before any column has been read."""
        try:
            serials, tables = zip(*map(self._open, files_of(source)), strict=True)
            layout = self._shared.get(layout_key(source, serials), lambda: arrange(source, tables, serials))
        except InputError as error:
            self._point_to_second_file(error, source)
            raise
        return self._shared.get(layout.key, lambda: layout)

    def validation_rows(self, dataset: Dataset) -> Dataset:
        """The rows that `develop_on` keeps apart, with everything frozen as it is in `dataset`."""
        question = self._shared.get(("validation", dataset._question), dataset._question.for_validation)
        return replace(dataset, source=replace(dataset.source, fold=None), _question=question)

    def load(
        self, source: Source, guessed: Callable[[Source], object] = lambda _source: None, origin: Dataset | None = None
    ) -> Dataset:
        """`guessed` is called after each guess, so that a form can show the guesses even when loading fails.

        With an `origin`, the source only validates: it gets the scores that were fitted there, and nothing is fitted.
        """
        fitted_on = origin._question.cohort if origin else None
        try:
            dataset = self._datasets.get(
                _key(source, fitted_on), lambda: self._load_followed(source, guessed, fitted_on)
            )
        except InputError as error:
            self._point_to_second_file(error, source)
            opened = dict(self._tables.items())
            for prefix, file in (("", source.file), ("negatives_", source.negatives), ("labels_", source.labels)):
                if file and file in opened and has_guessed_encoding(file, table := opened[file][1]):
                    add_encoding_hint(error, table, f"{prefix}encoding")
            raise
        dataset = self._datasets.get(_key(dataset.source, fitted_on), lambda: dataset)

        def named(field: str) -> Any:
            value = getattr(source, field)
            if not isinstance(value, Mapping):  # mappings are by score
                return value
            if horizons := dataset._horizons:
                return horizons.by_curve(value, lambda by_score: by_column(by_score, field))
            return by_column(value, field)

        def by_column(value: Mapping[str, Any], field: str) -> dict[str, Any]:
            if dataset._models:
                shown = [*map(dataset.without_horizon, dataset.source.scores)]
                return dataset._models.by_curve(dataset.table, value, shown)
            derived = {score: each for score, each in value.items() if score in dataset._question.derived}
            return by_name(dataset.layout, {key: value[key] for key in value if key not in derived}, field) | derived

        later = {field: named(field) for field in fields_changing(Source, "curves", "statistics", "view")}
        return replace(dataset, source=replace(dataset.source, **later))

    def keep(self, sources: Iterable[Source]) -> None:
        """Give back the memory of whatever these sources do not need."""
        known: dict[Hashable, Dataset] = dict(self._datasets.items())
        files: set[File] = set()
        needed: list[Dataset] = []
        for source in sources:
            files.update(files_of(source))
            # For a source not loaded yet, keep the latest data set of its files: the two will share most work.
            alike = [one for one in known.values() if files_of(one.source) == files_of(source)]
            needed += [one for one in alike if one._question.cohort.origin and _key(one.source) == _key(source)][-1:]
            needed += [known[_key(source)]] if _key(source) in known else alike[-1:]
        self._datasets.retain(lambda key: known.get(key) in needed)
        self._tables.retain(lambda file: file in files)

    def _open(self, file: File) -> tuple[int, Table]:
        try:
            return self._tables.get(file, lambda: (next(_serials), open_table(file)))
        except InputError as error:
            error.file = file
            raise

    def _point_to_second_file(self, error: InputError, source: Source) -> None:
        """A reader suggests the first file's options, since it does not know which file it reads."""
        as_read = {asked: table.file for asked, (_serial, table) in self._tables.items()}
        if error.file is None or error.file in (source.file, as_read.get(source.file)):
            return
        for prefix, file in (("negatives_", source.negatives), ("labels_", source.labels)):
            if file and error.file in (file, as_read.get(file)):
                error.ways_out = tuple(
                    WayOut(prefix + way.option, *way.values) if way.option in READING_OPTIONS else way
                    for way in error.ways_out
                )

    def _load_reshaped(self, source: Source, guessed: Callable[[Source], object], origin: Cohort | None) -> Dataset:
        """Whether rows are events, or cases are columns, shows once the truth and the scores have been guessed."""
        guesses = [source]

        def note(guess: Source) -> None:
            guesses.append(guess)
            guessed(guess)

        found: Dataset | InputError
        try:
            found = self._load(source, note, origin)
        except InputError as error:
            if question := transposing_question(source, [self.table(file) for file in files_of(source)]):
                raise question from error
            found = error
        last = found.by_column if isinstance(found, Dataset) else guesses[-1]
        if source.gather is None and source.labels is None and (key := record_id(self.layout(source), last)):
            return self._load_reshaped(replace(source, gather=key), guessed, origin)
        if isinstance(found, InputError):
            raise found
        check_values(found.layout, last)
        for name in named_ids(found.table, found.source.id):  # now, so that no comparison goes back to the file
            found.table.fetch([name]) if name in found.table.integers else found.table.fetch_text(name)
        return found

    def _load_followed(self, source: Source, guessed: Callable[[Source], object], origin: Cohort | None) -> Dataset:
        """Horizons apply last, to the scores of any kind of table."""
        if not source.time:
            return self._load_reshaped(source, guessed, origin)
        columns = self.layout(source).table.head
        plain = [name if name in columns else divided(name)[0] for name in source.scores]
        dataset = self._load_reshaped(replace(source, scores=tuple(dict.fromkeys(plain))), guessed, origin)
        scores = dataset.source.scores
        if source.scores != tuple(plain):
            scores = tuple(
                dataset._score_named(own) + name[len(own) :] for name, own in zip(source.scores, plain, strict=True)
            )
        dataset = replace(dataset, source=replace(dataset.source, scores=dataset._at_horizons(scores)))
        for score in dataset.source.scores:
            dataset.sample(score)  # a horizon that does not suit the rows is refused here
        return dataset

    def _load(self, source: Source, guessed: Callable[[Source], object], origin: Cohort | None) -> Dataset:
        table = self.layout(source).table
        named_ids(table, source.id)  # a mistyped name is refused now, not at the first comparison
        may_ask = source.model != MODEL_IF_SURE
        source = replace(source, model=source.model and find_column(table, source.model, "model") if may_ask else None)
        by_column = replace(source, scores=tuple(column_of(table, score) for score in source.scores))
        if source.model is None:
            question = self._resolve(by_column, guessed, origin)
            model = find_model_column(question.cohort, may_ask=may_ask)
            if model is None and by_column == source:
                return Dataset(question.source, question)
            source = replace(source, model=model)
        if not source.model:
            question = self._resolve(source, guessed, origin)
            return Dataset(question.source, question)
        groups = (name for name in source.group_columns if match_column(table.names, name) != source.model)
        return self._load_long(
            replace(by_column.grouped_by(groups), model=source.model), source.scores, guessed, origin
        )

    def _load_long(
        self, by_column: Source, wanted: tuple[str, ...], guessed: Callable[[Source], object], origin: Cohort | None
    ) -> Dataset:
        question = self._resolve(by_column, guessed, origin)
        table, model = question.cohort.layout.table, by_column.model or ""
        if model in (question.source.label, *question.source.scores):
            message = _("“{column}” names the models, so it cannot have a second role.")
            raise ChoiceNeeded(message.format(column=model), field="model", column=model)
        models = Models.read(table, model)
        if by_column.cluster is None and (cluster := repeated_id(question.cohort, models)):
            question = self._resolve(replace(by_column, cluster=cluster), guessed, origin)
        dataset = Dataset(question.source, question, models)
        scores: list[str] = []
        for score in wanted or question.source.scores:
            if column := score if score in question.derived else match_column(table.names, score):
                present = dataset._by_model(question.sample(column))
                scores += [curve_name(column, name) for name in present]
            else:
                scores += models.meant_by(table, score, ())
        return replace(dataset, source=replace(question.source, scores=tuple(dict.fromkeys(scores))))

    def _resolve(self, source: Source, guessed: Callable[[Source], object], origin: Cohort | None) -> Question:
        layout = self.layout(source)
        is_plain = layout.labels is None and source.labels is None and source.label is None
        is_plain = is_plain and not steps_on(TRUTHS, source)
        if is_plain and (other := guessing.other_layout(source, layout.roles)):
            source, layout = other, self.layout(other)
        return resolve(layout, layout.settle(source), self._shared, self._eager, guessed, origin)


def _key(source: Source, origin: Cohort | None = None) -> Hashable:
    return cache_key(source, "data"), origin
