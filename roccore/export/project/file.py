"""Projects: the settings as versioned JSON, with a relative path and a fingerprint for each data file.

Data that has no file, pasted cells or a data frame, is in the project itself.
"""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import BinaryIO

import msgspec

from roccore.analysis import Analysis, named
from roccore.data.readers import access
from roccore.data.readers.piped import is_piped
from roccore.errors import InputError
from roccore.export.atomic import AnyPath
from roccore.export.project import frames
from roccore.export.project.fingerprint import (
    Fingerprint,
    Likeness,
    fingerprint,
    fingerprints,
    last_seen,
    paths_in,
    with_paths,
)
from roccore.export.project.migrations import PROJECT_VERSION, migrated
from roccore.i18n import _, ngettext
from roccore.labels import fold
from roccore.settings import Settings, Source
from roccore.version import VERSION

_FORMAT = "roc-explorer-project"
_MOST_BYTES = 1 << 30


@dataclass(frozen=True)
class _Header:
    format: str
    version: int


@dataclass(frozen=True, kw_only=True)
class _Document(_Header):
    written_by: str = ""
    title: str = ""
    settings: Settings
    data: dict[str, Fingerprint | None] = field(default_factory=dict)  # by the path as it is in `settings`


@dataclass(frozen=True)
class _Frames:
    frames: dict[str, bytes] = field(default_factory=dict)


@dataclass(frozen=True)
class Project:
    settings: Settings  # with absolute paths
    notices: tuple[str, ...]
    unchecked: Mapping[str, Fingerprint] = field(default_factory=dict)  # files of which only samples were compared
    stamps: Mapping[str, object] = field(default_factory=dict)  # of the files that only other analyses read

    def later_notices(self, present: Mapping[str, Fingerprint | None]) -> list[str]:
        """For the `unchecked` files, once their whole fingerprints are known."""
        return [
            _notice(Path(path).name, "changed")
            for path, saved in self.unchecked.items()
            if path in present and not ((found := present[path]) and saved.likeness(found) == "same")
        ]


class DataMoved(InputError):
    """Try again with `load_project(path, {**moved, error.missing: its new path})`."""

    def __init__(self, missing: str) -> None:
        message = _("The project's data “{name}” is no longer at {path}. Put it back there, or beside the project.")
        super().__init__(message.format(name=Path(missing).name, path=missing))
        self.missing = missing


def write_project(analysis: Analysis, stream: BinaryIO, path: Path, *, whole: bool = True) -> None:
    """Unless `whole`, it does not wait for every byte of large data to be read."""
    if any(map(is_piped, paths_in(analysis.settings))):
        raise InputError(_("A project cannot find standard input again. Save the data to a file, and open that."))
    folder = _folder(path)
    relative = partial(_relative, folder=folder)
    data = {each: last_seen.get(each) for each in paths_in(analysis.settings)} | fingerprints(analysis, whole=whole)
    document = _Document(
        _FORMAT,
        PROJECT_VERSION,
        written_by=VERSION,
        title=", ".join(dataset.name for dataset in analysis.datasets),
        settings=_with_export_paths(with_paths(analysis.settings, relative), relative),
        data={relative(each): found for each, found in data.items()},
    )
    try:
        text = msgspec.json.format(msgspec.json.encode(msgspec.to_builtins(document, enc_hook=frames.key_of)))
    except UnicodeError as error:
        raise InputError(_("A data file's name is not valid Unicode. Rename the file and open it again.")) from error
    stream.write(text.removesuffix(b"\n}"))
    if held := frames.packed(frames.frames_in(analysis.settings)):
        stream.write(b',\n  "frames": ')
        frames.write_json(held, stream)
    stream.write(b"\n}\n")


def load_project(path: AnyPath, moved: Mapping[str, str] | None = None, *, whole: bool = True) -> Project:
    """`moved` gives the new places of files that `DataMoved` has named. Their neighbours are looked for there too.

    Unless `whole`, comparing every byte of large data is left to the caller, except where rows are left out of it.
    """
    document, folder, moved = _read(Path(path)), _folder(path), moved or {}
    places: dict[str, str] = {}
    likeness: dict[str, Likeness] = {}
    unchecked: dict[str, Fingerprint] = {}
    stamps: dict[str, object] = {}
    every = named.analyses(document.settings)
    numbered = paths_in(tuple(source for each in every for source in each.sources if source.left_out))
    in_use = paths_in(every[document.settings.place])
    for stored in paths_in(document.settings):
        saved = document.data.get(stored)
        place = _find(os.path.normpath(folder / stored), saved, folder, moved)
        sampled = not whole and stored not in numbered and stored in in_use
        if stored not in in_use and Path(place).is_file():
            stamps[place] = access.fingerprint([Path(place)])
        places[stored], likeness[place] = place, _compared(Path(place), saved, whole=not sampled)
        if sampled and saved and saved.whole_sha256 and likeness[place] != "changed":
            unchecked[place], likeness[place] = saved, "same"
    settings = with_paths(document.settings, places.__getitem__)

    notices = [_notice(Path(place).name, alike) for place, alike in likeness.items() if alike != "same"]

    def checked(source: Source) -> Source:
        if not source.left_out or all(likeness[place] == "same" for place in paths_in(source)):
            return source
        notices.append(_rows_put_back(source))
        return replace(source, left_out=())

    settings = named.with_each(settings, lambda each: replace(each, sources=tuple(map(checked, each.sources))))
    settings = _with_export_paths(settings, lambda stored: os.path.normpath(folder / stored))
    return Project(settings, tuple(dict.fromkeys(notices)), unchecked, stamps)


def _with_export_paths(settings: Settings, change: Callable[[str], str]) -> Settings:
    return named.with_each(
        settings, lambda each: replace(each, exports=tuple(replace(one, path=change(one.path)) for one in each.exports))
    )


def _compared(path: Path, saved: Fingerprint | None, *, whole: bool = True) -> Likeness:
    present = saved and fingerprint(path, whole=whole and saved.whole_sha256 is not None)
    last_seen[str(path)] = present
    return saved.likeness(present) if saved and present else "changed"


def _read(path: Path) -> _Document:
    not_one = _("{name} is not a ROC Explorer project, or it is damaged ({reason}).")
    try:
        if not path.is_file() or path.stat().st_size > _MOST_BYTES:
            path.stat()
            raise InputError(not_one.format(name=path.name, reason=_("it is a folder, a device or over 1 GB")))
        text = path.read_bytes().removeprefix(b"\xef\xbb\xbf")
        header = msgspec.json.decode(text, type=_Header)
        if header.format == _FORMAT and header.version > PROJECT_VERSION:
            message = _(
                "{name} was saved by a newer version of ROC Explorer than this one ({version}). Update to open it."
            )
            raise InputError(message.format(name=path.name, version=VERSION))
        fields = migrated(msgspec.json.decode(text), header.version)
        held = frames.unpacked(msgspec.convert(fields, _Frames).frames)
        document = msgspec.convert(fields, _Document, dec_hook=frames.by_key(held))
    except OSError as error:
        message = _("The project {path} could not be read: {reason}.")
        raise InputError(message.format(path=path, reason=error.strerror)) from error
    except (msgspec.DecodeError, frames.Damaged, RecursionError, UnicodeError) as error:
        raise InputError(not_one.format(name=path.name, reason=error)) from error
    if document.format != _FORMAT or not _are_sound(document.settings):
        raise InputError(not_one.format(name=path.name, reason=_("its settings do not fit together")))
    return document


def _are_sound(settings: Settings) -> bool:
    names = named.names(settings)
    return (
        0 <= settings.place < len(names) == len(set(map(fold, names)))
        and not any(other.others for other in settings.others)
        and all(name == " ".join(name.split()) and "\x1b" not in name for name in names)
        and all(map(_is_sound, named.analyses(settings)))
    )


def _is_sound(settings: Settings) -> bool:
    from roccore.present.views import VIEWS
    from roccore.stats.core.measures import MEASURES

    keys = [settings.active, settings.holdout and settings.holdout.key, *(pin.key for pin in settings.pins)]
    displays = [settings.display, *(saved.display for saved in settings.exports if saved.display)]
    return (
        bool(settings.sources)
        and all(0 <= key.source < len(settings.sources) for key in keys if key)
        and all(0 <= row < 2**62 for source in settings.sources for row in source.left_out)
        and all(path and "\0" not in path for path in (*paths_in(settings), *(one.path for one in settings.exports)))
        and all(display.view in VIEWS and set(display.measures) <= set(MEASURES) for display in displays)
    )


def _folder(project: AnyPath) -> Path:
    return Path(os.path.realpath(project)).parent


def _relative(path: str, folder: Path) -> str:
    real = Path(os.path.realpath(Path(path).parent), Path(path).name)
    try:
        return Path(os.path.relpath(real, folder)).as_posix()
    except ValueError:  # on another drive
        return real.as_posix()


def _find(expected: str, saved: Fingerprint | None, folder: Path, moved: Mapping[str, str]) -> str:
    """A file of the same name elsewhere is taken without asking only if it has the same contents."""
    place = str(Path(moved.get(expected, expected)).absolute())
    if os.path.exists(place):  # noqa: PTH110  (Path.exists raises for a folder that may not be entered)
        return place
    for near in (folder, *(Path(each).absolute().parent for each in moved.values())):
        candidate = near / Path(expected).name
        if _compared(candidate, saved) != "changed":
            return str(candidate)
    raise DataMoved(expected)


def _notice(name: str, likeness: Likeness) -> str:
    if likeness == "changed":
        return _("{name} has changed since the project was saved, so the results may differ.").format(name=name)
    message = _(
        "{name} has another date than when the project was saved. Its size and the parts that were compared are the "
        "same, so it is probably a copy. If it was edited, check the results."
    )
    return message.format(name=name)


def _rows_put_back(source: Source) -> str:
    count = len(source.left_out)
    message = ngettext(
        "The {count:,} row that you had left out of {name} is back in use: its number may now mean another row.",
        "The {count:,} rows that you had left out of {name} are back in use: their numbers may now mean other rows.",
        count,
    )
    return message.format(count=count, name=Path(source.file.path).name or _("Pasted cells"))
