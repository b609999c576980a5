"""The one way a file is written: beside its place, then moved there whole. An input is never replaced."""

import errno
import os
import shutil
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from roccore.errors import InputError
from roccore.i18n import _
from roccore.tasks import checkpoint

AnyPath = str | os.PathLike[str]
_LONGEST_NAME = 255
_SYNC_SECONDS = 0.1


def check_writable(path: AnyPath, inputs: Iterable[AnyPath] = ()) -> None:
    """Refuse a place that cannot take a file, or that belongs to one of `inputs`."""
    with _explained(path):
        target = _real(path)
        if not target.parent.is_dir():
            message = _("The folder “{folder}” does not exist. Choose another place.")
            raise InputError(message.format(folder=Path(path).parent))
        if len(target.name) > _LONGEST_NAME:  # `exists` does not raise for this on every system
            raise OSError(errno.ENAMETOOLONG, os.strerror(errno.ENAMETOOLONG))
        for each in inputs:
            _refuse_input(target, Path(each))
        if target.exists() and not target.is_file():
            raise InputError(_("“{path}” is a folder or a device. Choose another name.").format(path=path))
        if not os.access(target.parent, os.W_OK) or (target.exists() and not os.access(target, os.W_OK)):
            raise PermissionError


@contextmanager
def replacing(path: AnyPath, inputs: Iterable[AnyPath] = (), *, private: bool = False) -> Iterator[BinaryIO]:
    """A stream whose bytes become `path` if the block ends well. Only its owner can read a `private` file."""
    check_writable(path, inputs)
    target = _real(path)
    part = target.with_name(f".{target.name[:40]}.{os.urandom(4).hex()}.part")
    mode = 0o600 if private else 0o666
    with _explained(path):
        try:
            with open(part, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as stream:
                if target.exists() and not private:
                    with suppress(OSError):  # memory sticks and some network drives have no permissions
                        shutil.copymode(target, part)
                with _synced(stream):
                    yield stream
            checkpoint()
            part.replace(target)
        finally:
            part.unlink(missing_ok=True)


@contextmanager
def _synced(stream: BinaryIO) -> Iterator[None]:
    """Everything is on the disk at the end. A long file goes there as it is written, so the last wait is short."""
    from concurrent.futures import ThreadPoolExecutor

    ended, descriptor = threading.Event(), stream.fileno()

    def keep_up() -> None:
        while not ended.wait(_SYNC_SECONDS):
            os.fsync(descriptor)

    with ThreadPoolExecutor(1) as pool:
        syncing = pool.submit(keep_up)
        try:
            yield
        finally:
            ended.set()
    syncing.result()  # the system reports a failed write only once
    stream.flush()
    os.fsync(descriptor)


def _real(path: AnyPath) -> Path:
    """Writing to a link writes to the file behind it, as any other program's save does."""
    return Path(os.path.realpath(path))


def _is_same(one: Path, other: Path) -> bool:
    """Some drives, such as WebDAV's, give every file one id. There the names decide."""
    if not one.samefile(other):
        return False
    real = _real(one)
    ids_differ = real.stat().st_ino != 0 and not real.samefile(real.parent)
    return ids_differ or os.path.normcase(real) == os.path.normcase(_real(other))


def _refuse_input(target: Path, source: Path) -> None:
    if source.is_dir() and any(_is_same(source, folder) for folder in target.parents):
        message = _(
            "The folder “{folder}” is an input of this analysis, and a new file would change it. Save elsewhere."
        )
        raise InputError(message.format(folder=source.name))
    members = source.rglob("*") if source.is_dir() else (source,)
    if target.exists() and any(member.exists() and _is_same(member, target) for member in members):
        message = _("“{name}” is an input of this analysis and is never replaced. Choose another name.")
        raise InputError(message.format(name=target.name))


@contextmanager
def _explained(path: AnyPath) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            message = _("There is no room for “{path}”. Free some space or choose another disk.")
        elif isinstance(error, PermissionError):
            message = _("“{path}” is read-only or open in another program. Close it there or choose another place.")
        else:
            message = _("“{path}” could not be written: {reason}. Choose another name or place.")
        raise InputError(message.format(path=path, reason=error.strerror or error)) from error
