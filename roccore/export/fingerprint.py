"""Telling whether a data file is still what it was: in a moment at any size, unless rows are left out by number."""

import hashlib
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields, is_dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeVar
from weakref import WeakKeyDictionary

from roccore.settings import File, Source
from roccore.work import checkpoint

if TYPE_CHECKING:
    from roccore.analysis import Analysis

T = TypeVar("T")

WHOLE_UP_TO = 16 << 20  # bytes; of larger data, this many are read, in pieces spread over it
_PIECE = 1 << 16

Likeness = Literal["same", "likely", "changed"]


@dataclass(frozen=True)
class Fingerprint:
    size: int
    sha256: str
    modified_ns: int | None = None  # only where the digest does not cover every byte
    whole_sha256: str | None = None  # of every byte of such data, where rows are left out of it

    def likeness(self, other: "Fingerprint") -> Likeness:
        if (self.size, self.sha256) != (other.size, other.sha256):
            return "changed"
        if self.whole_sha256 and other.whole_sha256:
            return "same" if self.whole_sha256 == other.whole_sha256 else "changed"
        return "same" if self.modified_ns == other.modified_ns else "likely"


# By table, so that a file edited after it was read is not passed off as the one behind the numbers.
_as_read: WeakKeyDictionary[object, dict[str, Fingerprint | None]] = WeakKeyDictionary()


def fingerprints(analysis: "Analysis") -> dict[str, Fingerprint | None]:
    """Of each file in the settings, as it was when this was first asked about the data that was read from it."""
    readers: list[tuple[object, object]] = [(dataset.table, dataset.source) for dataset in analysis.datasets]
    if analysis.new_data:
        readers.append((analysis.new_data.dataset.table, analysis.settings.holdout))
    found: dict[str, Fingerprint | None] = {}
    for table, choices in readers:
        if table not in _as_read:
            _as_read[table] = {path: fingerprint(Path(path)) for path in paths_in(choices)}
        if isinstance(choices, Source) and choices.left_out:
            _as_read[table] = {path: _completed(Path(path), first) for path, first in _as_read[table].items()}
        found.update({path: each for path, each in _as_read[table].items() if not _is_whole(found.get(path))})
    return found


def _is_whole(found: Fingerprint | None) -> bool:
    return found is not None and (found.modified_ns is None or found.whole_sha256 is not None)


def _completed(path: Path, first: Fingerprint | None) -> Fingerprint | None:
    """With a digest of every byte, unless the file has been touched since `first` was taken."""
    if _is_whole(first) or fingerprint(path) != first:
        return first
    return fingerprint(path, whole=True)


def fingerprint(path: Path, *, whole: bool = False) -> Fingerprint | None:
    """Of a file, or of a folder's parts. `None` if it cannot be read."""
    try:
        parts = [(part, part.stat()) for part in _parts(path)]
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
    for part, status in parts:
        digest.update(b"%b %d " % (part.relative_to(path).as_posix().encode(errors="replace"), status.st_size))
        with part.open("rb") as stream:
            for start in _starts(status.st_size, sampled_from):
                checkpoint()
                stream.seek(start)
                digest.update(stream.read(_PIECE))
    return digest.hexdigest()


def _parts(path: Path) -> Iterator[Path]:
    """A folder's hidden files and markers, such as _SUCCESS, are no part of its data."""
    if path.is_file():
        yield path
    elif path.is_dir():
        for child in sorted(path.iterdir()):
            if not child.name.startswith((".", "_")) and not (child.is_symlink() and child.is_dir()):
                yield from _parts(child)


def _starts(length: int, total: int) -> Iterator[int]:
    if not total:
        yield from range(0, length, _PIECE)
        return
    last = max(0, length - _PIECE)
    steps = max(1, WHOLE_UP_TO // _PIECE * length // total)
    yield from (last * step // steps for step in range(steps, 0, -1))
    if length * (WHOLE_UP_TO // _PIECE) >= total:
        yield 0


def with_paths(value: T, change: Callable[[str], str]) -> T:
    """Settings, or any part of them, with the path of every file changed."""
    changed: Any = value
    if isinstance(value, File):
        changed = replace(value, path=change(value.path)) if value.pasted is None else value
    elif is_dataclass(value) and not isinstance(value, type):
        changed = replace(value, **{each.name: with_paths(getattr(value, each.name), change) for each in fields(value)})
    elif isinstance(value, tuple) and value and is_dataclass(value[0]):
        changed = tuple(with_paths(each, change) for each in value)
    return changed  # type: ignore[no-any-return]


def paths_in(value: object) -> list[str]:
    found: dict[str, str] = {}
    with_paths(value, lambda path: found.setdefault(path, path))
    return list(found)
