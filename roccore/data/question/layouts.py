"""The ways in which files hold a truth and scores, each brought to one table with a row for every score."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from roccore.data.guess.roles import Roles
from roccore.data.question.combined_tables import Joined, Part, Stacked
from roccore.data.question.records import Gathered
from roccore.data.question.scores import Values, read_amounts
from roccore.data.question.truth import Labels
from roccore.data.samples.account import Exclusion, Rows
from roccore.data.table.categories import Categories
from roccore.data.table.column_names import find_column
from roccore.data.table.keys import key_codes
from roccore.data.table.table import Table
from roccore.errors import ChoiceNeeded, InputError, WayOut
from roccore.i18n import _
from roccore.labels import fold, label_key
from roccore.settings import File, Source
from roccore.tasks import cached

LAYOUT_FIELDS = ("negatives", "labels", "join", "same", "counts", "class_columns")
SCORE = "score"  # the name of a score that is in differently named columns; projects store it, so not translated


@dataclass(frozen=True, eq=False)
class Layout:
    table: Table
    label_columns: Mapping[str, str] = field(default_factory=dict)  # those the truth may be in, and their own names
    score_columns: tuple[str, ...] = ()  # the only ones that a score may be in; empty for any
    labels: Callable[[], Labels] | None = None  # the truth where no column holds it; call it after a fetch
    needs: tuple[str, ...] = ()  # the columns that `labels` reads
    frequencies: Values | None = None
    settled: Mapping[str, object] = field(default_factory=dict)  # the source's layout fields, by column name
    sources: tuple[Table, ...] = ()
    key: Hashable = None
    records: Gathered | None = None  # the first file, where its event rows were gathered

    @cached
    def roles(self) -> Roles:
        return Roles(self.table.head, self.table.has_header)

    def settle(self, source: Source) -> Source:
        if self.labels is not None and (source.label or source.positive_if):
            raise InputError(_("The truth was given twice: as a column and by the layout. Give one of them."))
        if self.frequencies is not None and source.frequency:
            raise ChoiceNeeded(
                _("Counts per score are frequencies already. Remove the frequency column."), field="frequency"
            )
        return replace(source, **self.settled)  # type: ignore[arg-type]

    def exclusions(self) -> tuple[Exclusion, ...]:
        return self.table.match.exclusions if isinstance(self.table, Joined) else ()

    def notices(self) -> tuple[str, ...]:
        notes = tuple(dict.fromkeys(note for table in (*self.sources, self.records) if table for note in table.notes))
        return notes + (self.table.match.notices if isinstance(self.table, Joined) else ())

    def file_names(self, rows: Rows) -> list[str]:
        if not isinstance(self.table, Stacked):
            return [self.table.name] * len(rows)
        return [self.table.parts[second].table.name for second in self.table.in_second(rows).tolist()]

    def rows_of_first_file(self) -> int:
        stacked_files = isinstance(self.table, Stacked) and len(self.sources) == 2
        return self.sources[0].rows if stacked_files else self.table.rows


def files_of(source: Source) -> tuple[File, ...]:
    return tuple(file for file in (source.file, source.negatives, source.labels) if file is not None)


def layout_key(source: Source, serials: Hashable) -> Hashable:
    return (
        serials,
        *(getattr(source, name) for name in LAYOUT_FIELDS),
        (source.gather and (source.gather, *source.take.items())) or None,
    )


def arrange(source: Source, tables: Sequence[Table], serials: Hashable) -> Layout:
    """`tables` are those of `files_of(source)`, and `serials` tell them from any others."""
    chosen = [make for name, make in _LAYOUTS.items() if getattr(source, name) is not None]
    if len(chosen) > 1:
        raise InputError(_("More than one layout was given for the truth. Choose one."))
    if source.join and source.labels is None:
        raise InputError(
            _("A key column needs a second file with the labels."), ways_out=[WayOut("labels", placeholder="FILE2")]
        )
    if source.gather and (source.negatives or source.counts or source.class_columns):
        raise ChoiceNeeded(_("Event rows can be gathered only where a column holds the truth."), field="gather")
    records = Gathered(tables[0], source.gather, source.take) if source.gather else None
    first, *second = (records or tables[0], *tables[1:])
    layout = chosen[0](source, first, *second) if chosen else Layout(first, {name: name for name in first.names})
    key = layout_key(replace(source, **layout.settled), serials)  # type: ignore[arg-type]
    return replace(layout, sources=tuple(tables), key=key, records=records)


def _two_columns(table: Table, wanted: tuple[str, str] | None, role: str) -> tuple[str, str]:
    first, second = (find_column(table, name, role) for name in wanted or ())
    if first == second:
        raise ChoiceNeeded(_("Choose two different columns, not “{column}” twice.").format(column=first), field=role)
    return first, second


def _two_classes(
    name: str, positive: str, negative: str, is_positive: np.ndarray, known: np.ndarray | None = None
) -> Labels:
    classes = tuple(sorted((positive, negative), key=label_key))
    codes = (is_positive if classes[1] == positive else ~is_positive).view(np.int8)
    if known is not None:
        codes[~known] = -1
    return Labels.of(name, Categories(classes, codes), positive)


def _upper_part_positive(table: Stacked, name: str, positive: str, negative: str) -> Callable[[], Labels]:
    def labels() -> Labels:
        is_positive = np.repeat([True, False], [len(part) for part in table.parts])
        return _two_classes(name, positive, negative, is_positive)

    return labels


def _file_per_class(source: Source, first: Table, second: Table) -> Layout:
    shared = [name for name in first.names if name in second.names] if first.has_header and second.has_header else []
    scores = [Roles(table.head, table.has_header).scores(())[:1] for table in (first, second)]
    if len(first.names) == len(second.names) == 1:
        scores = [list(first.names), list(second.names)]
    if shared and set(scores[0]) <= set(shared):
        columns = {name: name for name in shared}
    elif len(first.names) == len(second.names) and not (first.has_header and second.has_header):
        columns = dict(zip(first.names, second.names, strict=True))
    elif all(scores):
        columns = {name: name for name in shared if name != scores[1][0]} | {scores[0][0]: scores[1][0]}
    else:
        message = _("{first} and {second} have no score column in common. Give the column one name in both.")
        raise ChoiceNeeded(message.format(first=first.name, second=second.name), field="negatives")
    table = Stacked(Part(first, {name: name for name in columns}), Part(second, columns), first.has_header)
    name = _("{positives} against {negatives}").format(positives=first.name, negatives=second.name)
    only = table.names if len(columns) == 1 else ()
    return Layout(table, score_columns=only, labels=_upper_part_positive(table, name, "positive", "negative"))


def _column_per_class(source: Source, table: Table) -> Layout:
    pair = _two_columns(table, source.class_columns, "class_columns")
    others = {name: name for name in table.names if name not in (*pair, SCORE)}
    parts = []
    for column in table.fetch(pair):
        # The blanks under the shorter column are not rows.
        blank = column.missing()[::-1]
        length = 0 if blank.all() else len(blank) - int(np.argmin(blank))
        parts.append(Part(table, {SCORE: column.name} | others, None if length == len(blank) else np.arange(length)))
    stacked = Stacked(parts[0], parts[1], True)
    name = _("{positives} against {negatives}").format(positives=pair[0], negatives=pair[1])
    labels = _upper_part_positive(stacked, name, *pair)
    return Layout(stacked, score_columns=(SCORE,), labels=labels, settled={"class_columns": pair})


def _counts_per_score(source: Source, table: Table) -> Layout:
    pair = _two_columns(table, source.counts, "counts")
    others = {name: name for name in table.names if name not in pair}
    if not others:
        message = _("{file} has no column left for the score. Counts need the score that they belong to.")
        raise ChoiceNeeded(message.format(file=table.name), field="counts")
    table.fetch([*pair, *others][:8])
    counts = [read_amounts(table, name, "counts").numbers for name in pair]  # a blank is none, as in a pivot table
    rows = [np.flatnonzero(part) for part in counts]
    stacked = Stacked(Part(table, others, rows[0]), Part(table, others, rows[1]), table.has_header)
    name = _("{positives} against {negatives}").format(positives=pair[0], negatives=pair[1])
    return Layout(
        stacked,
        score_columns=tuple(others) if len(others) == 1 else (),
        labels=_upper_part_positive(stacked, name, *pair),
        frequencies=Values(np.concatenate([part[kept] for part, kept in zip(counts, rows, strict=True)])),
        settled={"counts": pair},
    )


def _equal_columns(source: Source, table: Table) -> Layout:
    pair = _two_columns(table, source.same, "same")

    def labels() -> Labels:
        one, other = key_codes((table, pair[0]), (table, pair[1]))
        return _two_classes(" = ".join(pair), "same", "different", one == other, (one >= 0) & (other >= 0))

    return Layout(table, labels=labels, needs=pair, settled={"same": pair})


def _labels_beside(source: Source, scores: Table, labels: Table) -> Layout:
    from roccore.data.guess.join_keys import find_keys, likely_key

    wanted = likely_key(scores, labels) if source.join is None else source.join
    keys = find_keys(scores, labels, wanted) if wanted else {}
    if len(keys) == 1 and all(fold(key) == fold(own) for key, own in keys.items()):
        [wanted] = keys  # otherwise a number may be all that the two columns share
    table = Joined(scores, labels, keys)
    return Layout(table, table.label_columns, settled={"join": wanted} if keys else {})


_LAYOUTS: dict[str, Callable[..., Layout]] = {
    "negatives": _file_per_class,
    "labels": _labels_beside,
    "same": _equal_columns,
    "counts": _counts_per_score,
    "class_columns": _column_per_class,
}
