"""A text file, packed or not and in any encoding, as chunks of UTF-8."""

import codecs
import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from roccore.data.readers.text.records import check_line
from roccore.data.table import limits
from roccore.data.table.table import display_name
from roccore.errors import ChoiceNeeded, InputError, WayOut
from roccore.i18n import _
from roccore.settings import File
from roccore.tasks import checkpoint

CHUNK_BYTES = 1 << 20
_LARGE_CHUNKS = 6  # times as large
_COMMON_ENCODINGS = ("utf-8", "utf-16", "cp1252", "cp1250", "cp1251", "gb18030", "big5", "cp932", "cp949")


class TextStream:
    def __init__(self, file: File) -> None:
        self.name = display_name(file)
        self._file = file
        self._pasted = None if file.pasted is None else file.pasted.encode(errors="replace")
        self.size = Path(file.path).stat().st_size if self._pasted is None else len(self._pasted)
        self.estimated_size = float(self.size)  # as UTF-8, from the chunks read so far
        self._position = 0
        self.encoding = "utf-8" if self._pasted is not None else file.encoding or self._guess_encoding()
        try:
            "a".encode(self.encoding)
        except (LookupError, ValueError) as error:
            message = _("“{encoding}” is not a known text encoding.").format(encoding=self.encoding)
            raise _ask_for_encoding(message) from error

    def chunks(self, *, for_threads: bool = False) -> Iterator[bytes]:
        """UTF-8 passes through unchecked; whoever turns it into text calls `undecodable` on a fault."""
        passes = codecs.lookup(self.encoding).name in ("utf-8", "utf-8-sig")
        decoder = codecs.getincrementaldecoder(self.encoding)()
        total = 0
        try:
            for number, stored in enumerate(self._stored_chunks(for_threads)):
                chunk = stored if passes else decoder.decode(stored).encode()
                if b"\0" in chunk:
                    raise self._binary()
                total += len(chunk)
                self.estimated_size = total * self.size / self._position
                yield chunk if number else chunk.removeprefix(codecs.BOM_UTF8)
            decoder.decode(b"", final=True)
        except UnicodeError as error:
            raise self.undecodable() from error

    def lines(self) -> Iterator[str]:
        """Without their endings, for formats that are not delimited."""
        rest = b""
        try:
            for chunk in self.chunks():
                *whole, rest = (rest + chunk).splitlines(keepends=True) or [b""]
                check_line(len(rest), self.name)
                yield from (line.decode().rstrip("\r\n") for line in whole)
            yield rest.decode().rstrip("\r\n")
        except UnicodeError as error:
            raise self.undecodable() from error

    def undecodable(self) -> InputError:
        message = _("{name} is cut short, or is not all {encoding} text. Name its encoding, or save it as UTF-8.")
        return _ask_for_encoding(message.format(name=self.name, encoding=self.encoding))

    def _guess_encoding(self) -> str:
        sample = next(self._stored_chunks(), b"")
        if b"\0" not in sample:  # only whole lines with other letters than ASCII: digits would drown out a few words
            lines = [] if sample.isascii() else sample.removeprefix(codecs.BOM_UTF8).splitlines()
            whole = lines[:-1] if len(sample) == CHUNK_BYTES and len(lines) > 1 else lines
            sample = b"\n".join(line for line in whole if not line.isascii())
        if not sample:
            return "utf-8"
        import chardet

        found = chardet.detect(sample, prefer_superset=True, encoding_era=chardet.EncodingEra.MODERN_WEB)["encoding"]
        if found is None:
            raise self._binary()
        return codecs.lookup(found).name

    def _binary(self) -> InputError:
        message = _(
            "{name} holds binary data, not a table in a known format. "
            "Save it as CSV, or give it the ending of its format, such as .xlsx."
        )
        return InputError(message.format(name=self.name))

    def _stored_chunks(self, for_threads: bool = False) -> Iterator[bytes]:
        with self._open() as (stored, unpacked):
            total = 0
            while chunk := unpacked.read(
                self._next_size(stored) if for_threads and unpacked is stored else CHUNK_BYTES
            ):
                checkpoint()
                total += len(chunk)
                self._position = stored.tell()
                if unpacked is not stored:
                    limits.check_size(self.name, total, self._position, limits.MAX_UNPACKED_BYTES)
                yield chunk

    def _next_size(self, stored: BinaryIO) -> int:
        """A file's two ends get a closer look, so their chunks are small.

        Those between are large, since each is handed between threads, and end with a line, so that none is copied.
        """
        start, large = stored.tell(), _LARGE_CHUNKS * CHUNK_BYTES
        if not 3 * CHUNK_BYTES <= start <= self.size - large - 2 * CHUNK_BYTES:
            return CHUNK_BYTES
        stored.seek(start + large)
        rest_of_line = len(stored.readline(CHUNK_BYTES))
        stored.seek(start)
        return large + rest_of_line

    @contextmanager
    def _open(self) -> Iterator[tuple[BinaryIO, BinaryIO | io.BufferedIOBase]]:
        with Path(self._file.path).open("rb") if self._pasted is None else io.BytesIO(self._pasted) as stored:
            packed = stored.read(2) == b"\x1f\x8b"
            stored.seek(0)
            if packed:
                import gzip

                yield stored, gzip.GzipFile(fileobj=stored)
            else:
                yield stored, stored


def _ask_for_encoding(message: str) -> ChoiceNeeded:
    return ChoiceNeeded(
        message, field="encoding", candidates=_COMMON_ENCODINGS, ways_out=[WayOut("encoding", "cp1252")]
    )
