"""What an import form shows about a source, whether or not it can be loaded yet."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np

from roccore.data.dataset import Dataset
from roccore.data.guess.levels import suggested_order
from roccore.data.question.layouts import LAYOUT_FIELDS, Layout, files_of
from roccore.data.question.percentages import text_with_sign
from roccore.data.question.scores import ANY, MAX_LEVELS, missing_codes, texts_in
from roccore.data.question.truth import classes_in
from roccore.data.store import DataStore
from roccore.data.table.table import Table, display_name
from roccore.errors import ChoiceNeeded, InputError
from roccore.settings import File, Source

ROWS = 100
COLUMNS = 200
_TEXTS = 20


@dataclass(frozen=True)
class FilePreview:
    """A file's first rows as text."""

    name: str
    table: Table | None = None  # `None` when the file cannot be read
    cells: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    lines: tuple[int, ...] = ()
    pairs: Mapping[str, tuple[str, str]] = field(default_factory=dict)  # the likeliest columns for each such layout


@dataclass(frozen=True)
class Review:
    source: Source  # with the guesses that were made before any problem
    dataset: Dataset | None = None
    problem: InputError | None = None
    columns: tuple[str, ...] = ()
    label_columns: Mapping[str, str] = field(default_factory=dict)  # with their names in their own file
    score_columns: tuple[str, ...] = ()
    label_values: tuple[str, ...] = ()
    texts: tuple[str, ...] = ()  # found among the numbers of the scores
    orders: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # by score: its words, lowest first
    table: Table | None = None


def layout_of(source: Source) -> str:
    """The name of the source's field that says where the truth is."""
    return next((name for name in LAYOUT_FIELDS if name != "join" and getattr(source, name) is not None), "label")


def file_preview(store: DataStore, file: File) -> FilePreview:
    try:
        table = store.table(file)
    except InputError:
        return FilePreview(display_name(file))
    heads = list(table.head.values())[:COLUMNS]
    rows = range(min(ROWS, len(heads[0])))
    cells = {}
    for column in heads:
        worded = {str(number).removesuffix(".0"): word for number, word in column.value_labels.items()}
        cells[column.name] = tuple(worded.get(column.text(row)) or text_with_sign(column, row) for row in rows)
    pairs = {}
    if len(table.names) > 1:
        roles = store.layout(Source(file)).roles
        numeric = [name for name in table.names if roles.profiles[name].numeric]
        *_others, first, second = numeric if len(numeric) > 1 else table.names
        pairs = dict.fromkeys(("counts", "class_columns"), roles.class_pair() or (first, second))
        pairs["same"] = roles.identity_pair() or (table.names[0], table.names[1])
    return FilePreview(table.name, table, cells, tuple(table.lines(np.array(rows)).tolist()), pairs)


def review(store: DataStore, source: Source) -> Review:
    guesses = [source]
    try:
        dataset = store.load(source, guesses.append)
    except InputError as problem:
        found = Review(guesses[-1], problem=problem.with_traceback(None))
    else:
        found = Review(dataset.by_column, dataset, label_values=dataset.label_values)
    with suppress(InputError):  # it is the review's problem already
        return _described(found, store.layout(found.source))
    return found


def file_previews(store: DataStore, source: Source) -> tuple[FilePreview, ...]:
    return tuple(file_preview(store, file) for file in files_of(source))


def _described(found: Review, layout: Layout) -> Review:
    source, table, problem = found.source, layout.table, found.problem
    values = found.label_values
    if not values and (column := table.fetched(source.label or "")) is not None:
        classes = classes_in(column)
        values = classes.values if classes else ()
    texts: list[str] = []
    orders = {}
    for score in source.scores:
        if (column := table.fetched(score)) is None:
            continue
        if column.numbers is not None:
            texts += map(str, missing_codes(column.numbers, source.text_rules))
        if column.codes is None:
            continue
        if isinstance(problem, ChoiceNeeded) and (problem.field, problem.column) == ("levels", score):
            orders[score] = problem.candidates
        elif levels := found.dataset.sample(score).levels if found.dataset else source.levels.get(score):
            orders[score] = levels
        elif column.numbers is not None:
            texts += [column.words[code] for code in list(texts_in(column))[:_TEXTS]]
        elif len(column.words) <= MAX_LEVELS:
            orders[score] = suggested_order(list(column.words))
    texts += [text for text in source.text_rules if text != ANY and (source.where or source.positive_if)]
    likely = found.dataset.score_candidates if found.dataset else layout.roles.scores([source.label or ""])
    scores = [name for name in dict.fromkeys([*likely, *table.names]) if name not in (source.label, *layout.needs)]
    return replace(
        found,
        table=table,
        columns=table.names,
        label_columns=layout.label_columns,
        score_columns=layout.score_columns or tuple(scores),
        label_values=values,
        texts=tuple(dict.fromkeys(texts)),
        orders=orders,
    )
