"""Where each field lies in text without quotes. Arrow is slow to skip fields, and slow over thousands of columns."""

from collections.abc import Sequence

import numpy as np

from roccore.data.readers.text.records import NEWLINE, Places, Syntax


class Fields:
    def __init__(self, text: bytes, ends: Places) -> None:
        self._data = np.frombuffer(text, np.uint8)
        self._ends = ends  # a row for each line: the separator or line feed after each field

    @classmethod
    def find(cls, text: bytes, syntax: Syntax, width: int) -> "Fields | None":
        """None if there are quotes, or lines of another width."""
        if b"\r" in text:
            text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        if syntax.quote.encode() in text or not text.endswith(b"\n"):
            return None
        data = np.frombuffer(text, np.uint8)
        is_end = data == NEWLINE
        lines = np.count_nonzero(is_end)
        is_end |= data == ord(syntax.separator)
        ends = np.flatnonzero(is_end)
        if len(ends) != lines * width or (data[ends[width - 1 :: width]] != NEWLINE).any():
            return None
        return cls(text, ends.reshape(-1, width))

    def only(self, places: Sequence[int]) -> bytes:
        """The text of these columns alone. `places` rise."""
        spans, sizes = self._spans(places)
        kept = self._data[spans]
        kept[sizes.sum(axis=1).cumsum() - 1] = NEWLINE
        return kept.tobytes()

    def one_a_line(self, zeroed: Sequence[int]) -> memoryview:
        """Every field on a line of its own, with zeros for the characters of the columns `zeroed`."""
        data = self._data.copy()
        data[self._spans(zeroed)[0]] = ord("0")
        data[self._ends] = NEWLINE
        return data.data

    def _spans(self, places: Sequence[int]) -> tuple[Places, Places]:
        """The places of these columns' bytes, each field with its end, and the size of each field."""
        columns = np.array(places, np.int64)
        stops, starts = self._ends[:, columns] + 1, self._ends[:, columns - 1] + 1
        if 0 in places:
            starts[:, 0] = np.append(0, starts[:-1, 0])
        sizes = stops - starts
        return np.repeat(stops.ravel() - sizes.cumsum(), sizes.ravel()) + np.arange(sizes.sum()), sizes
