"""Where each field lies in text without quotes. Arrow is slow to skip fields, and slow over thousands of columns."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from roccore.data.readers.text.records import NEWLINE, Places, Syntax, with_line_feeds

_WORD = 64  # bytes of text, which one number holds as bits


class Fields:
    """The ends of fields are counted a word at a time, and located only in the words that are asked about."""

    def __init__(self, text: bytes, separator: int, width: int) -> None:
        self._data = np.frombuffer(text, np.uint8)
        self._width = width
        self._is_end: NDArray[np.bool_] = np.empty((len(text) // _WORD + 1, _WORD), np.bool_)
        self._is_end[-1] = False
        is_end = np.equal(self._data, NEWLINE, out=self._is_end.ravel()[: len(text)])
        self._line_ends = np.flatnonzero(is_end)
        np.equal(self._data, separator, out=is_end)
        is_end[self._line_ends] = True
        self._bits = np.packbits(self._is_end, bitorder="little").view("<u8")
        self._counts = np.bitwise_count(self._bits).astype(np.int64)
        self._totals = self._counts.cumsum()  # of the ends in each word and all before it

    @classmethod
    def find(cls, text: bytes, syntax: Syntax, width: int) -> "Fields | None":
        """None if there are quotes, or lines of another width."""
        if b"\r" in text:
            text = with_line_feeds(text)
        if syntax.quote.encode() in text or not text.endswith(b"\n"):
            return None
        fields = cls(text, ord(syntax.separator), width)
        return fields if fields._is_even() else None

    def only(self, places: Sequence[int]) -> bytes:
        """The text of these columns alone. `places` rise."""
        spans, sizes = self._spans(places)
        kept = self._data.take(spans)
        kept[sizes.sum(axis=1).cumsum() - 1] = NEWLINE
        return kept.tobytes()

    def one_a_line(self, zeroed: Sequence[int]) -> memoryview:
        """Every field on a line of its own, with zeros for the characters of the columns `zeroed`."""
        data = self._data.copy()
        data[self._spans(zeroed)[0]] = ord("0")
        data[self._is_end.ravel()[: len(data)]] = NEWLINE
        return data.data

    def _is_even(self) -> bool:
        words, bits = np.divmod(self._line_ends, _WORD)
        later = np.bitwise_count(self._bits[words] >> bits.astype(np.uint64))
        return bool((np.diff(self._totals[words] - later, prepend=-1) == self._width).all())

    def _ends(self, fields: Places) -> Places:
        """The separator or line feed after each of these fields, which rise and count from the start of the text."""
        words = np.searchsorted(self._totals, fields, "right")
        is_new = np.diff(words, prepend=-1) > 0
        looked_at = words[is_new]
        found = np.flatnonzero(self._is_end.take(looked_at, axis=0))
        passed_over = self._totals[looked_at] - self._counts[looked_at].cumsum()
        ends: Places = words * _WORD + found[fields - passed_over[is_new.cumsum() - 1]] % _WORD
        return ends

    def _spans(self, places: Sequence[int]) -> tuple[Places, Places]:
        """The places of these columns' bytes, with their ends, and the size of each run of neighbouring columns."""
        lines = len(self._line_ends)
        edges = np.flatnonzero(np.diff(np.bincount(np.array(places, np.int64) + 1, minlength=self._width + 2)))
        inner = edges[edges > 0] - 1
        fields = np.arange(lines)[:, None] * self._width + inner
        bounds = self._ends(fields.ravel()).reshape(fields.shape) + 1
        if 0 in places:
            bounds = np.column_stack([np.append([0], self._line_ends[:-1] + 1), bounds])
        stops, sizes = bounds[:, 1::2], bounds[:, 1::2] - bounds[:, ::2]
        return np.repeat(stops.ravel() - sizes.cumsum(), sizes.ravel()) + np.arange(sizes.sum()), sizes
