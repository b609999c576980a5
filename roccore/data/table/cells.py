"""Cells of any format, as Arrow arrays, to columns."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from roccore.data.table import arrow, clean_cells, numbers
from roccore.data.table.arrow import Arrow
from roccore.data.table.cell_texts import as_texts
from roccore.data.table.column import Column, Words, code_type, narrowed
from roccore.data.table.numbers import Mark, Marks
from roccore.errors import ChoiceNeeded, WayOut
from roccore.i18n import _
from roccore.tasks import checkpoint

_MISSING = arrow.from_texts(numbers.MISSING)
_NO_MARKS = Marks()
_FIRST_CELLS = 200
_MIXED = pa.struct([("number", pa.float64()), ("text", pa.large_string())])


class CellReader:
    """Reads one column, a piece at a time and on any thread, and remembers what it saw of decimal marks."""

    def __init__(
        self,
        name: str,
        mark: Mark | None = None,
        *,
        as_text: bool = False,
        as_keys: bool = False,
        thorough: bool = False,
    ) -> None:
        self.name = name
        self.mark = mark
        self.as_text = as_text or as_keys
        self.as_keys = as_keys  # as text, but for pieces whose numbers give their spelling back
        self.thorough = thorough  # survey every cell, not only pieces that hold the other mark
        self._marks: list[Marks] = []

    @property
    def marks(self) -> Marks:
        return sum(self._marks, _NO_MARKS)

    def read(self, cells: Arrow) -> Column:
        checkpoint()
        kind = cells.type
        if cells.null_count == len(cells):
            return Column(self.name, size=len(cells))
        if pa.types.is_dictionary(kind):
            return self._expand(cells)
        if kind == _MIXED:
            return self._read_mixed(cells)
        if (pa.types.is_integer(kind) or pa.types.is_floating(kind)) and not self.as_text:
            return Column(self.name, _numbers(cells)).tidied()
        if pa.types.is_decimal(kind) and not self.as_text:  # by its digits: Arrow's cast to double is not the nearest
            return Column(self.name, numbers.parse(arrow.as_strings(cells), "."))
        texts = as_texts(cells)
        if self.as_keys and _are_plain_integers(texts):
            return Column(self.name, _numbers(arrow.cast(texts, pa.int64())))
        return self._read_clean(texts) or self._read_texts(texts)

    @staticmethod
    def read_each(readers: Sequence["CellReader"], columns: Sequence[Arrow]) -> list[Column]:
        """As `read` gives them, but quicker for many short columns. A `Column` among them is passed on."""
        texts = {
            reader.name: cells
            for reader, cells in zip(readers, columns, strict=True)
            if reader._may_be_clean and not isinstance(cells, Column) and cells.type == pa.large_string()
        }
        clean = clean_cells.each_as_numbers(texts)
        return [
            cells
            if isinstance(cells, Column)
            else reader._surveyed(clean.get(reader.name), cells) or reader.read(cells)
            for reader, cells in zip(readers, columns, strict=True)
        ]

    def check_marks(self) -> None:
        """Refuse if a cell like 1,234 was met, and the other cells do not settle how to read it."""
        marks = self.marks
        if self.mark == ",":
            unsure = marks.unsure_point if marks.points else ""
        elif self.mark or marks.points:
            unsure = marks.unsure_comma if marks.commas else ""
        else:
            unsure = marks.unsure
        if unsure:
            message = _(
                "In column “{column}”, {cell} can be read with a decimal mark or with a thousands separator. "
                "Say whether the decimal mark is a comma or a point."
            ).format(column=self.name, cell=unsure)
            raise ChoiceNeeded(
                message, field="decimal", candidates=(",", "."), column=self.name, ways_out=[WayOut("decimal", ",")]
            )

    @property
    def _may_be_clean(self) -> bool:
        return not self.as_text and self.mark != ","

    def _read_clean(self, texts: Arrow) -> Column | None:
        if not self._may_be_clean:
            return None
        column = self._surveyed(clean_cells.as_numbers(self.name, texts), texts)
        return column or clean_cells.as_words(self.name, texts) or self._read_repeated_words(texts)

    def _surveyed(self, column: Column | None, texts: Arrow) -> Column | None:
        if column and self.thorough:
            self._marks.append(numbers.survey(texts))
        return column

    def _read_repeated_words(self, texts: Arrow) -> Column | None:
        """A long column of a few words, such as sites: each word is looked at once, not each cell."""
        first = clean_cells.as_words(self.name, texts[:_FIRST_CELLS])
        if first is None or 2 * len(first.words) > len(first):
            return None
        encoded = arrow.compute().dictionary_encode(texts)
        if (found := clean_cells.as_words(self.name, encoded.dictionary)) is None:
            return None
        codes = arrow.to_numpy(encoded.indices, -1).astype(code_type(len(found.words)))
        return replace(found, codes=codes, size=len(texts))

    def _read_texts(self, texts: Arrow) -> Column:
        texts = arrow.compute().utf8_trim_whitespace(texts)
        present = arrow.to_numpy(arrow.compute().is_valid(texts)) & ~arrow.among(texts, _MISSING)
        values = in_percent = None
        if not self.as_text:
            filled = numbers.in_plain_digits(arrow.kept(texts, present))
            characters = arrow.text_bytes(filled)
            if self.thorough or (b"." if self.mark == "," else b",") in characters:
                self._marks.append(numbers.survey(filled))
            values = _spread(numbers.parse(filled, self.mark or "."), present, np.nan)
            if b"%" in characters:
                in_percent = _spread(arrow.matches(filled, "%", "ends_with"), present, False) & ~np.isnan(values)
            present &= np.isnan(values)
        if not present.any():
            return Column(self.name, values, size=len(texts), in_percent=in_percent).tidied()
        encoded = arrow.compute().dictionary_encode(arrow.kept(texts, present))
        codes = arrow.to_numpy(encoded.indices).astype(code_type(len(encoded.dictionary)))
        words = Words(encoded.dictionary)
        return Column(self.name, values, _spread(codes, present, -1), words, in_percent=in_percent).tidied()

    def _expand(self, cells: Arrow) -> Column:
        levels = replace(self.read(cells.dictionary), ordered=cells.type.ordered)
        if cells.null_count:
            levels = Column.concatenate([levels, Column(self.name, size=1)])
        return levels.take(arrow.to_numpy(arrow.cast(cells.indices, pa.int32()), -1))

    def _read_mixed(self, cells: Arrow) -> Column:
        typed, texts = cells.flatten()
        if self.as_text:
            return self._read_texts(arrow.compute().coalesce(texts, as_texts(typed)))
        column, values = self._read_texts(texts), arrow.to_numpy(typed, np.nan)
        if column.numbers is not None:
            if np.isnan(values).all():
                return column
            values = np.where(np.isnan(values), column.numbers, values)
        return replace(column, numbers=numbers.compact(values)).tidied()


def from_values(values: Sequence[object]) -> Arrow:
    """Python values of any mix of types, as a workbook or JSON gives them, for `CellReader.read`."""
    kinds = set(map(type, values))
    if kinds <= {int}:
        with suppress(OverflowError):
            return arrow.from_numpy(np.array(values, np.int64))
    if kinds == {float}:
        return arrow.from_numpy(numbers.compact(np.fromiter(values, float, len(values))))
    typed = [type(value) is float or (type(value) is int and abs(value) < numbers.EXACT_INTEGERS) for value in values]
    doubles = np.array([value if number else np.nan for value, number in zip(values, typed, strict=True)], float)
    if all(typed):
        return arrow.from_numpy(numbers.compact(doubles))
    is_text = ~np.array(typed)
    texts = arrow.from_texts(value_text(value) for value, number in zip(values, typed, strict=True) if not number)
    texts = texts.take(arrow.from_numpy(np.cumsum(is_text) - 1, is_text))
    return pa.StructArray.from_arrays([arrow.from_numpy(doubles), texts], fields=list(_MIXED))


def value_text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def without_placeholders(column: Column) -> Column:
    """Make "-", "?" or "None" missing, where the rest of the column is numbers, or true and false."""
    if column.codes is None or column.ordered or len(column.words) > 100:
        return column
    places = [place for place, word in enumerate(column.words) if word in numbers.MISSING_AMONG_NUMBERS]
    others = {word.lower() for word in column.words if word not in numbers.MISSING_AMONG_NUMBERS}
    # Beside other text, such as "<0.01" or "+", a dash may well be a result.
    if places and (others == {"true", "false"} or (column.numbers is not None and not others)):
        return column.tidied(without=places)
    return column


def _are_plain_integers(texts: Arrow) -> bool:
    """Digits alone, without a leading zero, and few enough for a double."""
    if texts.null_count or not arrow.text_bytes(texts).isdigit():
        return False
    sizes = arrow.text_sizes(texts)
    return bool(sizes.all() and sizes.max() < 16 and (sizes[arrow.first_bytes(texts) == ord("0")] == 1).all())


def spelled(keys: Column) -> Column:
    """A column that was read `as_keys`, with its numbers as text too."""
    if keys.numbers is None:
        return keys
    is_number = ~np.isnan(keys.numbers)
    texts = arrow.as_strings(arrow.from_numpy(np.where(is_number, keys.numbers, 0).astype(np.int64), is_number))
    if keys.codes is not None:
        texts = arrow.compute().coalesce(texts, replace(keys, numbers=None).to_arrow())
    return replace(CellReader(keys.name, as_text=True).read(texts), value_labels=keys.value_labels)


def _numbers(cells: Arrow) -> NDArray[Any]:
    if pa.types.is_integer(cells.type) and not cells.null_count:
        return narrowed(arrow.to_numpy(cells))
    values = arrow.to_numpy(cells, np.nan)
    return values.astype(np.float32) if values.dtype == np.float16 else values


def _spread(values: NDArray[Any], where: NDArray[np.bool_], elsewhere: float) -> NDArray[Any]:
    if len(values) == len(where):
        return values
    spread = np.full(len(where), elsewhere, np.result_type(values, elsewhere))
    spread[where] = values
    return spread
