"""Telling whether a data file is still what it was, in a moment at any size."""

import hashlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields, is_dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeVar
from weakref import WeakKeyDictionary

from roccore.settings import File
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

    def likeness(self, other: "Fingerprint") -> Likeness:
        return (
            "same"
            if self == other
            else "likely"
            if (self.size, self.sha256) == (other.size, other.sha256)
            else "changed"
        )


# By table, so that a file edited after it was read is not passed off as the one behind the numbers.
_as_read: WeakKeyDictionary[object, dict[str, Fingerprint | None]] = WeakKeyDictionary()


def fingerprints(analysis: "Analysis") -> dict[str, Fingerprint | None]:
    """Of each file in the settings, as it was when this was first asked about the data that was read from it."""
    readers: list[tuple[object, object]] = [(dataset.table, dataset.source) for dataset in analysis.datasets]
    if analysis.new_data:
        readers.append((analysis.new_data.dataset.table, analysis.settings.holdout))
    found = {}
    for table, choices in readers:
        if table not in _as_read:
            _as_read[table] = {path: fingerprint(Path(path)) for path in paths_in(choices)}
        found.update(_as_read[table])
    return found


def fingerprint(path: Path) -> Fingerprint | None:
    """Of a file, or of a folder's parts. `None` if it cannot be read."""
    try:
        parts = [(part, part.stat()) for part in _parts(path)]
        size = sum(status.st_size for _part, status in parts)
        digest = hashlib.sha256()
        for part, status in parts:
            checkpoint()
            digest.update(b"%b %d " % (part.relative_to(path).as_posix().encode(errors="replace"), status.st_size))
            with part.open("rb") as stream:
                for start in _starts(status.st_size, size):
                    stream.seek(start)
                    digest.update(stream.read(_PIECE))
    except OSError:
        return None
    latest = max((status.st_mtime_ns for _part, status in parts), default=0)
    return Fingerprint(size, digest.hexdigest(), latest if size > WHOLE_UP_TO else None) if parts else None


def _parts(path: Path) -> Iterator[Path]:
    """A folder's hidden files and markers, such as _SUCCESS, are no part of its data."""
    if path.is_file():
        yield path
    elif path.is_dir():
        for child in sorted(path.iterdir()):
            if not child.name.startswith((".", "_")) and not (child.is_symlink() and child.is_dir()):
                yield from _parts(child)


def _starts(length: int, total: int) -> Iterator[int]:
    if total <= WHOLE_UP_TO:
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
