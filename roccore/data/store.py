"""The store that keeps open files, and the data sets made from them."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import replace
from itertools import count
from typing import Any

from roccore.cache import Cache
from roccore.data.dataset import Dataset
from roccore.data.guess import guessing
from roccore.data.guess.encoding_hint import add_encoding_hint, has_guessed_encoding
from roccore.data.guess.orientation import transposing_question
from roccore.data.question.cases import named_ids
from roccore.data.question.cohort import Cohort
from roccore.data.question.event_rows import check_values, record_id
from roccore.data.question.follow_up import divided
from roccore.data.question.layouts import Layout, arrange, files_of, layout_key
from roccore.data.question.long_table import Models, column_of, curve_name, find_model_column, repeated_id
from roccore.data.question.question import Question
from roccore.data.question.resolve import by_name, resolve
from roccore.data.question.steps import TRUTHS, steps_on
from roccore.data.readers import open_table
from roccore.data.table.column_names import find_column, match_column
from roccore.data.table.table import Table
from roccore.errors import ChoiceNeeded, InputError, WayOut
from roccore.i18n import _
from roccore.settings import MODEL_IF_SURE, File, Source, cache_key, fields_changing

READING_OPTIONS = ("sheet", "encoding", "separator", "decimal", "header")

_serials = count()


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
        question = self._shared.get(("validation", dataset.question), dataset.question.for_validation)
        return replace(dataset, source=replace(dataset.source, fold=None), question=question)

    def load(
        self, source: Source, guessed: Callable[[Source], object] = lambda _source: None, origin: Dataset | None = None
    ) -> Dataset:
        """`guessed` is called after each guess, so that a form can show the guesses even when loading fails.

        With an `origin`, the source only validates: it gets the scores that were fitted there, and nothing is fitted.
        """
        fitted_on = origin.question.cohort if origin else None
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
            if horizons := dataset.horizons:
                return horizons.by_curve(value, lambda by_score: by_column(by_score, field))
            return by_column(value, field)

        def by_column(value: Mapping[str, Any], field: str) -> dict[str, Any]:
            if dataset.models:
                shown = [*map(dataset.without_horizon, dataset.source.scores)]
                return dataset.models.by_curve(dataset.table, value, shown)
            derived = {score: each for score, each in value.items() if score in dataset.question.derived}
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
            needed += [one for one in alike if one.question.cohort.origin and _key(one.source) == _key(source)][-1:]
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
                dataset.column_or_model_named(own) + name[len(own) :]
                for name, own in zip(source.scores, plain, strict=True)
            )
        dataset = replace(dataset, source=replace(dataset.source, scores=dataset.at_horizons(scores)))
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
                present = dataset.by_model(question.sample(column))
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
