"""Where the records of delimited text begin and end, worked out a block at a time and as Arrow's parser sees it."""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from roccore.data.table import limits
from roccore.errors import InputError
from roccore.i18n import _

NO_SEPARATOR = "\x1f"  # for a file of one column
NEWLINE, SPACE = b"\n "
_LOOK_BACK = 1 << 12

Places = NDArray[np.int64]


@dataclass(frozen=True)
class Syntax:
    separator: str
    quote: str = '"'
    padded: bool = False  # spaces stand between a separator and an opening quote
    backslashes: bool = False  # escape a quote, in place of doubling it

    def quote_edges(self, block: bytes) -> Places:
        """Where quoted text begins and ends, in turn.

        Only runs of an odd number of quotes matter. At the start of a field such a run opens or closes; anywhere else
        it closes or is plain text, as in 5" nail, and so leaves us outside.
        """
        if self.quote.encode() not in block:
            return np.empty(0, np.int64)
        runs, toggles = self._odd_runs(block)
        count = np.cumsum(toggles)
        inside = (count - np.maximum.accumulate(np.where(toggles, 0, count))) % 2
        edges: Places = runs[np.diff(inside, prepend=0) != 0]
        return edges

    def last_break(self, text: bytes) -> int:
        """The length of the whole records in `text`, which starts at a record."""
        end = text.rfind(b"\n") + 1 or text.rfind(b"\r", 0, -1) + 1
        if self.quote.encode() not in text:
            return end
        near = text.rfind(b"\n", 0, max(end - _LOOK_BACK, 0)) + 1
        toggles = self._odd_runs(text[near:end])[1]
        if len(toggles) and not toggles[-1]:
            return end
        edges = self.quote_edges(text[:end])
        if len(edges) % 2 == 0:
            return end
        breaks = outside(np.flatnonzero(np.isin(np.frombuffer(text, np.uint8, end), list(b"\r\n"))), edges)
        return int(breaks[-1]) + 1 if len(breaks) else 0

    def normalised(self, block: bytes) -> bytes:
        """With every line ending in a line feed, and aligned columns one space apart."""
        if b"\r" in block:
            block = with_line_feeds(block)
        if not block.endswith(b"\n"):
            block += b"\n"
        if self.backslashes and b"\\" in block:
            quote = self.quote.encode()
            block = block.replace(b"\\\\", b"\0").replace(b"\\" + quote, quote * 2).replace(b"\0", b"\\")
        if self.padded and self.separator != " ":
            block = block.replace(f"{self.separator} {self.quote}".encode(), f"{self.separator}{self.quote}".encode())
        return self._squeezed(block) if self.separator == " " else block

    def _squeezed(self, block: bytes) -> bytes:
        block = block.replace(b"\t", b" ")
        data = np.frombuffer(block, np.uint8)
        gap = data == SPACE
        if len(edges := self.quote_edges(block)):
            gap &= np.repeat(np.arange(len(edges) + 1) % 2 == 0, np.diff(edges, prepend=0, append=len(data)))
        keep = ~gap
        keep[1:] |= ~gap[:-1] & (data[:-1] != NEWLINE)
        data, gap = data[keep], gap[keep]
        trailing = np.flatnonzero(gap[:-1] & (data[1:] == NEWLINE))
        return (np.delete(data, trailing) if len(trailing) else data).tobytes()

    def _odd_runs(self, block: bytes) -> tuple[Places, NDArray[np.bool_]]:
        data = np.frombuffer(block, np.uint8)
        quotes = np.flatnonzero(data == ord(self.quote))
        firsts = np.flatnonzero(np.diff(quotes, prepend=-2) != 1)
        runs = quotes[firsts[np.diff(firsts, append=len(quotes)) % 2 == 1]]
        before = data[runs - 1]
        starts = f"{self.separator}\r\n" + ("\t" if self.separator == " " else "")
        toggles = np.isin(before, list(starts.encode())) | (runs == 0)
        if self.padded:
            toggles |= (before == SPACE) & (data[np.maximum(runs - 2, 0)] == ord(self.separator))
        return runs, toggles


class Records:
    """The records of a normalised block."""

    def __init__(self, block: bytes, syntax: Syntax) -> None:
        self.block = block
        self.data = np.frombuffer(block, np.uint8)
        self._syntax = syntax
        self._edges = syntax.quote_edges(block)
        breaks = np.flatnonzero(self.data == NEWLINE)
        self.line_count = len(breaks)
        self.ends = outside(breaks, self._edges)  # each record's line feed
        self.starts = np.append(0, self.ends + 1)[:-1]
        self.lines = np.searchsorted(breaks, self.starts) if len(self._edges) else np.arange(len(breaks))  # from 0
        self.open_quote = int(np.searchsorted(breaks, self._edges[-1])) if len(self._edges) % 2 else None  # its line

    def __len__(self) -> int:
        return len(self.ends)

    def widths(self) -> Places:
        separators = outside(np.flatnonzero(self.data == ord(self._syntax.separator)), self._edges)
        return np.diff(np.searchsorted(separators, self.ends), prepend=0) + 1

    def text(self, place: int) -> str:
        return self.block[self.starts[place] : self.ends[place]].decode(errors="replace")

    def cells(self, place: int, most: int = sys.maxsize) -> list[str]:
        """One record's trimmed cells, for looking at a few records. Arrow parses the rest."""
        start, end = self.starts[place], self.ends[place]
        record = self.block[start:end]
        separator, quote = self._syntax.separator, self._syntax.quote
        if quote.encode() not in record:
            return [*map(str.strip, record.decode(errors="replace").split(separator, most)[:most])]
        cuts = outside(np.flatnonzero(self.data[start:end] == ord(separator)) + start, self._edges).tolist()
        spans = zip([start - 1, *cuts], [*cuts, end], strict=True)
        cells = (self.block[left + 1 : right].decode(errors="replace").strip() for left, right in spans)
        return [
            cell[1:-1].replace(quote * 2, quote).strip() if cell[:1] == quote == cell[1:][-1:] else cell
            for cell in islice(cells, most)
        ]


def with_line_feeds(text: bytes) -> bytes:
    """In place of CR LF, and of CR alone."""
    data = np.frombuffer(text, np.uint8)
    if not text.endswith(b"\r") and (data[np.flatnonzero(data == ord("\r")) + 1] == NEWLINE).all():
        return text.replace(b"\r", b"")  # a search for one byte is many times as fast as one for two
    return text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def outside(places: Places, quote_edges: Places) -> Places:
    return places[np.searchsorted(quote_edges, places) % 2 == 0] if len(quote_edges) else places


def blocks(chunks: Iterable[bytes], syntax: Syntax, name: str) -> Iterator[tuple[bytes, bool]]:
    """Blocks of whole records, each with whether it is the last. The last is long enough to hold any footer."""
    ready: list[bytes] = []
    rest = b""
    for chunk in chunks:
        rest += chunk
        if end := syntax.last_break(rest):
            ready.append(rest[:end])
            rest = rest[end:]
        check_line(len(rest), name)
        if len(ready) > 2:
            yield ready.pop(0), False
    yield b"".join([*ready, rest]), True


def check_line(length: int, name: str) -> None:
    if length > limits.MAX_LINE_BYTES:
        message = _(
            "{name} has a line of more than {limit} MB, or a quotation mark that is never closed. "
            "Save it with one case on each line."
        )
        raise InputError(message.format(name=name, limit=limits.MAX_LINE_BYTES >> 20))
