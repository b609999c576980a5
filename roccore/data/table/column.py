"""A column of cells, each a number, a text or missing."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, overload

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from roccore.data.table import arrow
from roccore.data.table.arrow import Arrow
from roccore.tasks import checkpoint

_STEP = 1 << 16

ValueLabels = Mapping[float | str, str]  # the word that a file declares for each stored code


class Words(Sequence[str]):
    """Distinct texts, kept in Arrow's memory so that millions of ids are not millions of Python objects."""

    def __init__(self, array: Arrow) -> None:
        self.array = arrow.as_strings(array)

    @staticmethod
    def of(words: Sequence[str]) -> "Words":
        return words if isinstance(words, Words) else Words(arrow.from_texts(words))

    def __len__(self) -> int:
        return len(self.array)

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> list[str]: ...
    def __getitem__(self, index: int | slice) -> str | list[str]:
        found: str | list[str] = (
            self.array[index].to_pylist() if isinstance(index, slice) else self.array[int(index)].as_py()
        )
        return found

    def __iter__(self) -> Iterator[str]:
        for start in range(0, len(self), _STEP):
            yield from self[start : start + _STEP]

    def __repr__(self) -> str:
        return f"Words({self[:10]}, {len(self)} in all)"


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    numbers: NDArray[Any] | None = None  # NaN where the cell is text or missing; None when no cell is a number
    codes: NDArray[Any] | None = None  # places in `words`, -1 for a number or missing; None when no cell is text
    words: Sequence[str] = ()
    value_labels: ValueLabels = field(default_factory=dict)
    ordered: bool = False  # the file declares that `words` are in order, lowest first
    size: int = 0  # needed only when every cell is missing
    in_percent: NDArray[np.bool_] | None = None  # the numbers that were written with a percent sign; None for none

    def __len__(self) -> int:
        cells = self.codes if self.numbers is None else self.numbers
        return self.size if cells is None else len(cells)

    def missing(self) -> NDArray[np.bool_]:
        missing = np.ones(len(self), bool) if self.numbers is None else np.isnan(self.numbers)
        if self.codes is not None:
            missing &= self.codes < 0
        return missing

    def text(self, row: int) -> str:
        """The cell for display: its text, the shortest digits that give its number back, or nothing."""
        if self.codes is not None and self.codes[row] >= 0:
            return self.words[int(self.codes[row])]
        if self.numbers is None or np.isnan(self.numbers[row]):
            return ""
        return str(self.numbers[row]).removesuffix(".0")

    def take(self, rows: NDArray[Any] | slice) -> "Column":
        """The cells at these row numbers, or under this mask. Words that no longer occur go, unless `ordered`."""
        numbers = None if self.numbers is None else self.numbers[rows]
        codes = None if self.codes is None else self.codes[rows]
        size = len(np.broadcast_to(False, len(self))[rows]) if numbers is None and codes is None else 0
        in_percent = None if self.in_percent is None else self.in_percent[rows]
        return replace(self, numbers=numbers, codes=codes, size=size, in_percent=in_percent).tidied()

    def tidied(self, without: Iterable[int] = ()) -> "Column":
        """Without unused words and arrays that say nothing. The words at the places `without` become missing."""
        numbers, codes, words = self.numbers, self.codes, self.words
        if numbers is not None and np.isnan(numbers[:1]).all() and np.isnan(numbers).all():
            numbers = None
        if codes is not None:
            used = np.full(len(words) + 1, self.ordered)
            used[codes] = True
            used[list(without)] = False
            used = used[:-1]
            if not used.any():
                codes, words = None, ()
            elif not used.all():
                words = Words(arrow.kept(Words.of(words).array, used))
                codes = _recode(codes, np.where(used, np.cumsum(used) - 1, -1), len(words))
        return replace(self, numbers=numbers, codes=codes, words=words, size=len(self))

    def to_arrow(self) -> Arrow:
        """Numbers as numbers and text as text; a column that has both becomes text. Missing cells are null."""
        numbers = None if self.numbers is None else arrow.from_numpy(self.numbers, ~np.isnan(self.numbers))
        if self.codes is None:
            return pa.nulls(len(self), pa.float64()) if numbers is None else numbers
        texts = Words.of(self.words).array.take(arrow.from_numpy(self.codes, self.codes >= 0))
        return texts if numbers is None else arrow.compute().coalesce(texts, arrow.as_strings(numbers))

    @staticmethod
    def concatenate(columns: Sequence["Column"]) -> "Column":
        """One column below the other, under the first one's name."""
        builder = ColumnBuilder(columns[0].name, sum(map(len, columns)))
        for column in columns:
            builder.append(column)
        return builder.finish()


class ColumnBuilder:
    """Joins the pieces of a column as they are read, holding little more than the result."""

    def __init__(self, name: str, expected_rows: int) -> None:
        self._name = name
        self._capacity = expected_rows
        self._numbers: NDArray[Any] | None = None
        self._filled = 0
        self._texts: list[tuple[int, NDArray[Any], Words]] = []
        self._percents: list[tuple[int, NDArray[np.bool_]]] = []
        self._value_labels: dict[float | str, str] = {}
        self._ordered = True
        self.rows = 0

    def append(self, piece: Column) -> None:
        if piece.numbers is not None:
            self._put(piece.numbers)
        if piece.codes is not None:
            self._texts.append((self.rows, piece.codes, Words.of(piece.words)))
            self._ordered &= piece.ordered
        if piece.in_percent is not None:
            self._percents.append((self.rows, piece.in_percent))
        self._value_labels.update(piece.value_labels)
        self.rows += len(piece)

    def finish(self) -> Column:
        if self._numbers is not None:
            self._put(self._numbers[:0].copy())
            self._numbers.resize(self.rows, refcheck=False)
        codes, words = self._join_texts() if self._texts else (None, ())
        ordered = self._ordered and bool(self._texts) and len(words) == len(self._texts[0][2])
        in_percent = np.zeros(self.rows if self._percents else 0, np.bool_)
        for row, marked in self._percents:
            in_percent[row : row + len(marked)] = marked
        details = self._value_labels, ordered, self.rows, in_percent if self._percents else None
        return Column(self._name, self._numbers, codes, words, *details)

    def _put(self, numbers: NDArray[Any]) -> None:
        end = self.rows + len(numbers)
        held = numbers[:0] if self._numbers is None else self._numbers
        kind = np.result_type(held, numbers)
        gap = self._filled < self.rows
        if kind.kind != "f" and gap:
            kind = np.dtype(np.float64)
        if self._numbers is None or kind != held.dtype:
            self._numbers = np.empty(max(self._capacity, end), kind)  # pages never written cost no memory
            self._numbers[: self._filled] = held[: self._filled]
        elif end > len(held):
            self._numbers.resize(end + end // 8, refcheck=False)
        if gap:
            self._numbers[self._filled : self.rows] = np.nan
        self._numbers[self.rows : end] = numbers
        self._filled = end

    def _join_texts(self) -> tuple[NDArray[Any], Words]:
        if len(self._texts) == 1 and len(self._texts[0][1]) == self.rows:
            _row, codes, words = self._texts[0]
            return codes.astype(code_type(len(words)), copy=False), words
        encoded = arrow.compute().dictionary_encode(
            pa.chunked_array([words.array for _row, _codes, words in self._texts])
        )
        joined = Words(encoded.chunks[-1].dictionary)
        result = np.full(self.rows, -1, code_type(len(joined)))
        for (row, codes, _words), places in zip(self._texts, encoded.chunks, strict=True):
            checkpoint()
            result[row : row + len(codes)] = _recode(codes, arrow.to_numpy(places.indices), len(joined))
        return result, joined


def code_type(words: int) -> np.dtype[Any]:
    return np.min_scalar_type(-max(words, 1))


def narrowed(integers: NDArray[Any]) -> NDArray[Any]:
    """Whole numbers in the smallest signed type that holds them."""
    low, high = int(integers.min(initial=0)), int(integers.max(initial=0))
    if high >= 2**63:
        return integers
    return integers.astype(np.min_scalar_type(min(low, -high - 1)), copy=False)


def _recode(codes: NDArray[Any], places: NDArray[Any], words: int) -> NDArray[Any]:
    recoded: NDArray[Any] = np.append(places, [-1]).astype(code_type(words))[codes]
    return recoded
