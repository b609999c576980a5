"""Identifiers as codes: for joining two files, for equal identities and for clusters."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from roccore.data.samples.account import Rows
from roccore.data.table import arrow
from roccore.data.table.categories import blocks, recode
from roccore.data.table.column import Words
from roccore.data.table.table import Column, Table
from roccore.tasks import checkpoint


def key_codes(*places: tuple[Table, str]) -> list[Rows]:
    """Codes from 0 that the columns share, and -1 where there is no key. As written, so 007 is not 7."""
    if len(places) > 1 and len(set(places)) == 1:
        return key_codes(places[0]) * len(places)
    columns = [table.fetch_keys(name) for table, name in places]
    whole = [one.numbers for one in columns if one.numbers is not None and one.numbers.dtype.kind in "iu"]
    if len(whole) == len(places):
        return _whole_number_codes(whole)
    texts = zip(places, columns, strict=True)
    return _text_codes([one if one.numbers is None else table.fetch_text(name) for (table, name), one in texts])


def _whole_number_codes(columns: Sequence[Rows]) -> list[Rows]:
    low, high = min(int(part.min()) for part in columns), max(int(part.max()) for part in columns)
    if low >= 0 and high < 1 << 24:  # a look-up table instead of a sort
        present = np.zeros(high + 1, np.bool_)
        for part in columns:
            for block in blocks(len(part)):
                present[part[block]] = True
        return [recode(part, np.cumsum(present) - 1) for part in columns]
    codes = np.unique(np.concatenate(columns, dtype=np.int64, casting="unsafe"), return_inverse=True)[1]
    return np.split(codes, np.cumsum([len(part) for part in columns[:-1]], dtype=np.intp))


def _text_codes(columns: Sequence[Column]) -> list[Rows]:
    words = arrow.compute().utf8_trim_whitespace(pa.concat_arrays([Words.of(column.words).array for column in columns]))
    if arrow.matches(words, ".0", "ends_with").any():  # whole numbers that were saved as floats
        words = arrow.replaced(words, r"^(\d+)\.0$", r"\1", "replace_substring_regex")
    checkpoint()
    places = arrow.to_numpy(words.dictionary_encode().indices)
    lookups = np.split(places, np.cumsum([len(column.words) for column in columns[:-1]], dtype=np.intp))
    return [
        np.full(len(column), -1) if column.codes is None else recode(column.codes, lookup)
        for column, lookup in zip(columns, lookups, strict=True)
    ]
