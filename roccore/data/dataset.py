"""A source with its data, and the library that remembers the work done on open files."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, fields, replace
from itertools import count
from pathlib import Path
from weakref import WeakValueDictionary

import numpy as np

from roccore.data import guessing
from roccore.data.account import Rows
from roccore.data.categories import blocks
from roccore.data.column import Column
from roccore.data.columns import find_column
from roccore.data.confidence import predicted_codes
from roccore.data.layouts import Layout, arrange, files_of, layout_key
from roccore.data.memo import Memo
from roccore.data.readers import open_table
from roccore.data.resolve import Resolved, by_name, resolve
from roccore.data.sample import Sample
from roccore.data.table import Table
from roccore.errors import InputError
from roccore.i18n import _
from roccore.settings import File, Source

_VIEWING = ("direction", "directions", "threshold", "thresholds")  # these change no sample
_serials = count()


@dataclass(frozen=True, eq=False)
class Dataset:
    source: Source  # with every guess filled in and every column named
    _resolved: Resolved

    @property
    def table(self) -> Table:
        """Row for row with the samples. `file_names(rows)` and `table.lines(rows)` say where a row came from."""
        return self._resolved.sampler.layout.table

    @property
    def name(self) -> str:
        return self.table.name

    @property
    def files(self) -> tuple[Table, ...]:
        """Each file's own table."""
        return self._resolved.sampler.layout.sources

    @property
    def paths(self) -> tuple[Path, ...]:
        return self.table.paths

    @property
    def truth_name(self) -> str:
        return self._resolved.sampler.labels.name

    @property
    def classes(self) -> tuple[str, ...]:
        return self._resolved.sampler.truth.classes

    @property
    def label_values(self) -> tuple[str, ...]:
        """The truth's values in the file, before `source.label_rules` merged or left out any."""
        return self._resolved.sampler.labels.found.values

    @property
    def class_codes(self) -> Rows:
        return self._resolved.sampler.truth.codes

    @property
    def is_multiclass(self) -> bool:
        """Whether each score has a positive class of its own. Not so once `source.positive` picks one."""
        return self.source.positive is None

    @property
    def class_scores(self) -> Mapping[str, str]:
        """The class that a column is the probability of, where the file has a column per class."""
        return self._resolved.sampler.class_scores

    @property
    def negative_name(self) -> str:
        others = [value for value in self.classes if value != self.source.positive]
        return others[0] if len(others) == 1 else _("the rest")

    @property
    def label_candidates(self) -> tuple[str, ...]:
        return self._resolved.label_candidates

    @property
    def score_candidates(self) -> tuple[str, ...]:
        return self._resolved.score_candidates

    @property
    def group_candidates(self) -> tuple[str, ...]:
        return self._resolved.group_candidates

    @property
    def notices(self) -> tuple[str, ...]:
        return self._resolved.notices

    def sample(self, score: str) -> Sample:
        return self._resolved.sampler.scored(find_column(self.table, score, "scores")).sample

    def predicted_for(self, score: str) -> str | None:
        """The column of predicted classes that this score is the confidence in, if it is one."""
        return self._resolved.sampler.scored(score).predicted

    def classes_named_by(self, predictions: Column) -> Rows | None:
        sampler = self._resolved.sampler
        return predicted_codes(predictions, sampler.labels, sampler.truth)

    def groups(self, score: str) -> dict[str, Sample]:
        return self._resolved.sampler.groups(find_column(self.table, score, "scores"))

    def with_positive(self, value: str | None) -> Source:
        """The source with another positive class, and that class's column where the file has one for each."""
        scores = self.source.scores
        if value is None:
            scores = ()
        elif self.class_scores:
            columns = [[name for name, own in self.class_scores.items() if own == one] for one in self.classes]
            own = self.classes.index(value)
            swap = {name: family[own] for family in zip(*columns, strict=True) for name in family}
            scores = tuple(dict.fromkeys(swap.get(score, score) for score in scores))
        return replace(self.source, positive=value, scores=scores)

    def file_names(self, rows: Rows) -> list[str]:
        return self._resolved.sampler.layout.file_names(rows)

    def rows_at_lines(self, lines: Iterable[int]) -> tuple[int, ...]:
        """For `Source.left_out`: the table's rows on these lines of the first file."""
        wanted = set(lines)
        numbers = np.array([line for line in wanted if 0 < line < 2**62], np.int64)
        end = self._resolved.sampler.layout.rows_of_first_file()
        found: dict[int, int] = {}
        for block in blocks(end, 1 << 20):
            rows = np.arange(block.start, min(block.stop, end))
            at = self.table.lines(rows)
            hits = np.isin(at, numbers)
            found.update(zip(rows[hits].tolist(), at[hits].tolist(), strict=True))
        if absent := wanted - set(found.values()):
            raise InputError(_("Line {line} of {file} is not a row of data.").format(line=min(absent), file=self.name))
        return tuple(found)


class Library:
    """Open tables and the work done on them, for any thread.

    An `eager` library reads the columns that one could switch to in the same pass as those in use.
    """

    def __init__(self, eager: bool = False) -> None:
        self._eager = eager
        self._tables = Memo()
        self._resolved = Memo()
        self._shared = Memo(WeakValueDictionary())

    def table(self, file: File) -> Table:
        return self._open(file)[1]

    def layout(self, source: Source) -> Layout:
        """The source's files as one table, before any column has been read."""
        serials, tables = zip(*map(self._open, files_of(source)), strict=True)
        layout = self._shared.get(layout_key(source, serials), lambda: arrange(source, tables, serials))
        return self._shared.get(layout.key, lambda: layout)

    def load(self, source: Source, guessed: Callable[[Source], object] = lambda _source: None) -> Dataset:
        """`guessed` hears of each guess as it is made, so that a form can show them even when loading fails."""
        resolved = self._resolved.get(_key(source), lambda: self._resolve(source, guessed))
        resolved = self._resolved.get(_key(resolved.source), lambda: resolved)
        layout = resolved.sampler.layout
        viewed = replace(
            resolved.source,
            direction=source.direction,
            directions=by_name(layout, source.directions, "directions"),
            threshold=source.threshold,
            thresholds=by_name(layout, source.thresholds, "thresholds"),
        )
        return Dataset(viewed, resolved)

    def keep(self, sources: Iterable[Source]) -> None:
        """Forget whatever these sources do not need."""
        known: dict[Hashable, Resolved] = dict(self._resolved.items())
        files: set[File] = set()
        needed: list[Resolved] = []
        for source in sources:
            files.update(files_of(source))
            # One that is yet to be loaded will share most of its work with the latest of the same files.
            alike = [one for one in known.values() if files_of(one.source) == files_of(source)]
            needed += [known[_key(source)]] if _key(source) in known else alike[-1:]
        self._resolved.retain(lambda key: known.get(key) in needed)
        self._tables.retain(lambda file: file in files)

    def _open(self, file: File) -> tuple[int, Table]:
        return self._tables.get(file, lambda: (next(_serials), open_table(file)))

    def _resolve(self, source: Source, guessed: Callable[[Source], object]) -> Resolved:
        layout = self.layout(source)
        is_plain = layout.labels is None and source.labels is None and source.label is None
        if is_plain and (other := guessing.other_layout(source, layout.roles)):
            source, layout = other, self.layout(other)
        return resolve(layout, layout.settle(source), self._shared, self._eager, guessed)


def _key(source: Source) -> Hashable:
    values = (getattr(source, field.name) for field in fields(source) if field.name not in _VIEWING)
    return tuple(frozenset(value.items()) if isinstance(value, Mapping) else value for value in values)
