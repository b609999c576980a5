"""A column as a few distinct values and a small code per row."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from roccore.data.samples.account import Rows
from roccore.data.table.column import Column, code_type
from roccore.labels import label_key
from roccore.stats.core import arrays
from roccore.tasks import checkpoint

BLOCK = 1 << 17  # rows that stay in the processor's cache
_SPREAD = 1024


@dataclass(frozen=True, eq=False)
class Categories:
    values: tuple[str, ...]  # sorted
    codes: Rows  # -1 for a missing value
    stored: Mapping[str, str] = field(default_factory=dict)  # the code behind each value that is a value label

    def find(self, text: str) -> int | None:
        key = label_key(text)
        for spellings in (self.values, [self.stored.get(value, value) for value in self.values]):
            for code, spelling in enumerate(spellings):
                if label_key(spelling) == key:
                    return code
        return None


def blocks(length: int, size: int = BLOCK) -> Iterator[slice]:
    for start in range(0, length, size):
        checkpoint()
        yield slice(start, start + size)


def recode(codes: Rows, new_codes: Sequence[int] | Rows) -> Rows:
    """Code i becomes `new_codes[i]`, and -1 stays."""
    lookup: Rows = np.append(new_codes, [-1]).astype(code_type(int(np.max(new_codes, initial=0)) + 1))
    if lookup.dtype == codes.dtype and np.array_equal(lookup[:-1], np.arange(len(new_codes))):
        return codes
    result: Rows = np.empty_like(lookup, shape=len(codes))
    for block in blocks(len(codes)):
        np.take(lookup, codes[block], out=result[block], mode="wrap")
    return result


def distinct(numbers: NDArray[Any]) -> NDArray[Any]:
    """Sorted, without NaN."""
    values = arrays.distinct(numbers)
    return values[: np.count_nonzero(values == values)]  # NaN sorts last


def number_text(number: Any) -> str:
    return (
        str(int(number)) if np.isfinite(number) and number == int(number) and abs(float(number)) < 1e20 else str(number)
    )


def word_counts(codes: Rows, words: int) -> NDArray[np.int64]:
    if words <= 4:
        return np.array([np.count_nonzero(codes == code) for code in range(words)], np.int64)
    counts = np.zeros(words + 1, np.int64)
    for block in blocks(len(codes), max(BLOCK, words)):
        counts += np.bincount(codes[block].astype(np.intp) + 1, minlength=words + 1)
    return counts[1:]


def number_codes(numbers: NDArray[Any], limit: int | None = None) -> tuple[NDArray[Any], Rows] | None:
    """The distinct numbers and each row's place among them; `None` if there are more than `limit`."""
    are_codes = numbers.dtype == np.int8 and len(numbers) > 0
    if not are_codes or len(numbers) > BLOCK:  # a few rows spare a long column the count
        known = distinct(np.append(numbers[:: len(numbers) // _SPREAD + 1], numbers[-1:]))
        if len(known) == 2 and (codes := _two_codes(numbers, *known)) is not None:
            return known, codes
        if limit is not None and len(known) > limit:
            return None
    if are_codes and numbers.min() >= 0:
        present = word_counts(numbers, int(numbers.max()) + 1) > 0
        if limit is not None and np.count_nonzero(present) > limit:
            return None
        return np.flatnonzero(present), numbers if present.all() else recode(numbers, np.cumsum(present) - 1)
    known = distinct(
        np.concatenate([numbers[:0], *(distinct(numbers[part]) for part in blocks(len(numbers), 1 << 20))])
    )
    if limit is not None and len(known) > limit:
        return None
    codes = np.empty(len(numbers), code_type(len(known)))
    for block in blocks(len(numbers)):
        places = np.searchsorted(known, numbers[block])
        codes[block] = np.where(places == len(known), -1, places)  # NaN sorts last
    return known, codes


def _two_codes(numbers: NDArray[Any], low: Any, high: Any) -> Rows | None:
    """The usual truth column in one pass; `None` as soon as a third number shows."""
    codes = np.empty(len(numbers), np.int8)
    for block in blocks(len(numbers)):
        part = numbers[block]
        is_high = np.equal(part, high, out=codes[block].view(np.bool_))
        others = len(part) - np.count_nonzero(is_high) - np.count_nonzero(part == low)
        if others:
            missing = part != part
            if np.count_nonzero(missing) != others:
                return None
            codes[block][missing] = -1
    return codes


def categories(column: Column, limit: int) -> Categories | None:
    """Spellings that differ only in case or spaces are one value, named by the commonest. `None` past `limit`."""
    numbers: list[str] = []
    stored: dict[str, str] = {}
    if column.numbers is not None:
        if (found := number_codes(column.numbers, limit)) is None:
            return None
        for number in found[0]:
            text = str(bool(number)).lower() if number.dtype == np.bool_ else number_text(number)
            numbers.append((column.value_labels or {}).get(number.item(), text))
            if numbers[-1] != text:
                stored[numbers[-1]] = text

    spellings = Counter(numbers)
    used: dict[int, str] = {}
    if column.codes is not None:
        counts = word_counts(column.codes, len(column.words))
        if np.count_nonzero(counts) > 10 * limit:
            return None
        for code in np.flatnonzero(counts).tolist():
            text = column.words[code]
            used[code] = " ".join(column.value_labels.get(text, text).split())
            if text in column.value_labels:
                stored[used[code]] = text
            spellings[used[code]] += int(counts[code])

    names = {label_key(text): text for text, _count in reversed(spellings.most_common()) if text}
    if len(names) > limit:
        return None
    place = {key: code for code, key in enumerate(sorted(names))}
    parts = []
    if column.numbers is not None and found is not None:
        places = [place.get(label_key(text), -1) for text in numbers]
        parts.append(found[1] if places == [*range(len(places))] else recode(found[1], places))
    if column.codes is not None:
        lookup = np.full(len(column.words), -1)
        lookup[list(used)] = [place.get(label_key(text), -1) for text in used.values()]
        parts.append(recode(column.codes, lookup))
    codes = np.maximum(*parts) if len(parts) == 2 else parts[0] if parts else np.full(len(column), -1, np.int8)
    return Categories(tuple(names[key] for key in place), codes, stored)
