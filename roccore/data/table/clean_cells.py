"""Short columns that need no tidying, read without `arrow.compute`, which takes longer to import than they to read."""

from collections.abc import Mapping

import numpy as np
import pyarrow as pa

from roccore.data.table import arrow, numbers
from roccore.data.table.arrow import Arrow
from roccore.data.table.column import Column, Words, code_type

_MOST_NUMBERS, _MOST_WORDS = 5000, 1000  # cells; beyond these `arrow.compute` is worth its import


def as_numbers(name: str, texts: Arrow) -> Column | None:
    """None unless every cell is a plain number, with a decimal point if any."""
    return each_as_numbers({name: texts}).get(name)


def each_as_numbers(columns: Mapping[str, Arrow]) -> dict[str, Column]:
    """Those that `as_numbers` reads. One call to Arrow takes them all, since a call costs more than its cells."""
    lines = {name: arrow.as_lines(texts) for name, texts in columns.items() if _has_only_numerals(texts)}
    try:
        cells = arrow.to_numpy(arrow.doubles(b"".join(lines.values()), [])) if lines else np.empty(0)
    except pa.ArrowInvalid:
        return {}
    found, start = {}, 0
    for name in lines:
        values = numbers.compact(cells[start : start + len(columns[name])])
        start += len(values)
        if not numbers.beyond_doubles(values):
            found[name] = Column(name, values, size=len(values))
    return found


def _has_only_numerals(texts: Arrow) -> bool:
    if len(texts) > _MOST_NUMBERS or texts.null_count or not numbers.is_number(texts[0].as_py()):
        return False
    return not arrow.text_bytes(texts).translate(None, b"0123456789+-eE.") and arrow.text_sizes(texts).all().item()


def as_words(name: str, texts: Arrow) -> Column | None:
    """None unless every cell is a trimmed word."""
    if len(texts) > _MOST_WORDS or texts.null_count or not _is_word(texts[0].as_py()):
        return None
    cells = texts.to_pylist()
    places = {word: place for place, word in enumerate(dict.fromkeys(cells))}
    if not all(map(_is_word, places)):
        return None
    codes = np.array([places[word] for word in cells], code_type(len(places)))
    return Column(name, None, codes, Words(arrow.from_texts(places)), size=len(cells))


def _is_word(text: str) -> bool:
    return text == text.strip() and "%" not in text and text not in numbers.MISSING and not numbers.is_number(text)
