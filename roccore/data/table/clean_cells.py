"""Short columns that need no tidying, read without `arrow.compute`, which takes longer to import than they to read."""

import numpy as np
import pyarrow as pa

from roccore.data.table import arrow, numbers
from roccore.data.table.arrow import Arrow
from roccore.data.table.column import Column, Words, code_type

_MOST_NUMBERS, _MOST_WORDS = 5000, 1000  # cells; beyond these `arrow.compute` is worth its import


def as_numbers(name: str, texts: Arrow) -> Column | None:
    """None unless every cell is a plain number, with a decimal point if any."""
    if len(texts) > _MOST_NUMBERS or texts.null_count or arrow.text_bytes(texts).translate(None, b"0123456789+-eE."):
        return None
    try:
        cells = arrow.doubles(arrow.as_lines(texts), [])
    except pa.ArrowInvalid:
        return None
    values = numbers.compact(arrow.to_numpy(cells))
    return None if numbers.beyond_doubles(values) else Column(name, values, size=len(values))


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
