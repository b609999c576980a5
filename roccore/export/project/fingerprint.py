"""Telling whether a data file is still what it was: by samples in a moment, and then by every byte."""

import hashlib
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, TypeVar
from weakref import WeakKeyDictionary

from roccore.analysis import Analysis, file_changes
from roccore.data.table.table import Table
from roccore.settings import with_files
from roccore.tasks import checkpoint

T = TypeVar("T")

WHOLE_UP_TO = 16 << 20  # bytes; of larger data, this many are read, in pieces spread over it
_PIECE = 1 << 16
_BLOCK = 1 << 20

Likeness = Literal["same", "likely", "changed"]


@dataclass(frozen=True)
class Fingerprint:
    size: int
    sha256: str
    modified_ns: int | None = None  # only where the digest does not cover every byte
    whole_sha256: str | None = None  # of every byte of such data; projects of release 0.1 mostly lack it

    @property
    def is_whole(self) -> bool:
        return self.modified_ns is None or self.whole_sha256 is not None

    def likeness(self, other: "Fingerprint") -> Likeness:
        if (self.size, self.sha256) != (other.size, other.sha256):
            return "changed"
        if self.whole_sha256 and other.whole_sha256:
            return "same" if self.whole_sha256 == other.whole_sha256 else "changed"
        return "same" if self.modified_ns == other.modified_ns else "likely"


# By table, so that a file edited after it was read is not passed off as the one behind the numbers.
_as_read: WeakKeyDictionary[Table, Fingerprint | None] = WeakKeyDictionary()
# By path, for saving the files of a project's other analyses, which are not open.
last_seen: dict[str, Fingerprint | None] = {}


def fingerprints(analysis: Analysis, *, whole: bool = True) -> dict[str, Fingerprint | None]:
    """Of each file as it was read; `None` if it changed too soon. Unless `whole`, samples do where no more is known."""
    tables = file_changes.tables_read(analysis)
    for table in tables:
        if table not in _as_read:
            _as_read.setdefault(table, _of_table(table, whole=False))
    for table in tables if whole else ():
        if not _is_final(table):
            _as_read[table] = _of_table(table, whole=True)
    found = {table.file.path: _as_read[table] for table in tables}
    last_seen.update(found)
    return found


def are_taken(analysis: Analysis) -> bool:
    """Whether `fingerprints` has nothing left to read."""
    return all(map(_is_final, file_changes.tables_read(analysis)))


def _is_final(table: Table) -> bool:
    return table in _as_read and ((found := _as_read[table]) is None or found.is_whole)


def _of_table(table: Table, *, whole: bool) -> Fingerprint | None:
    if file_changes.is_outdated(table):
        return None
    found = fingerprint(Path(table.file.path), whole=whole)
    return None if file_changes.is_outdated(table) else found


def fingerprint(path: Path, *, whole: bool = False) -> Fingerprint | None:
    """Of a file, or of a folder's parts. `None` if it cannot be read."""
    try:
        parts = [(part, part.stat()) for part in file_changes.data_files(path)]
        size = sum(status.st_size for _part, status in parts)
        if not parts:
            return None
        if size <= WHOLE_UP_TO:
            return Fingerprint(size, _digest(path, parts, 0))
        latest = max(status.st_mtime_ns for _part, status in parts)
        return Fingerprint(size, _digest(path, parts, size), latest, _digest(path, parts, 0) if whole else None)
    except OSError:
        return None


def _digest(path: Path, parts: list[tuple[Path, os.stat_result]], sampled_from: int) -> str:
    """Of pieces spread over `sampled_from` bytes; with 0, of every byte."""
    digest = hashlib.sha256()
    done, size = 0, sum(status.st_size for _part, status in parts)
    for part, status in parts:
        digest.update(b"%b %d " % (part.relative_to(path).as_posix().encode(errors="replace"), status.st_size))
        with part.open("rb") as stream:
            for start in _starts(status.st_size, sampled_from):
                checkpoint((done + start) / size if not sampled_from else None)
                stream.seek(start)
                digest.update(stream.read(_PIECE if sampled_from else _BLOCK))
        done += status.st_size
    return digest.hexdigest()


def _starts(length: int, total: int) -> Iterator[int]:
    if not total:
        yield from range(0, length, _BLOCK)
        return
    last = max(0, length - _PIECE)
    steps = max(1, WHOLE_UP_TO // _PIECE * length // total)
    yield from (last * step // steps for step in range(steps, 0, -1))
    if length * (WHOLE_UP_TO // _PIECE) >= total:
        yield 0


def with_paths(value: T, change: Callable[[str], str]) -> T:
    """Settings, or any part of them, with the path of every file changed."""
    return with_files(value, lambda file: replace(file, path=change(file.path)) if file.is_on_disk else file)


def paths_in(value: object) -> list[str]:
    found: dict[str, str] = {}
    with_paths(value, lambda path: found.setdefault(path, path))
    return list(found)
