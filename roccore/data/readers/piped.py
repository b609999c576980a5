"""Standard input as a file. Readers go over their data more than once, so it is copied to a private place first."""

import atexit
import os
import re
import sys
from contextlib import ExitStack, suppress
from pathlib import Path

from roccore.errors import InputError
from roccore.i18n import _

_HEAD = 1 << 16
# The formats that `FORMATS` tells by their ending, or by it too.
_ENDINGS = {
    rb"\$FL[23]": ".sav",
    rb"<stata_dta>|[\x71-\x73][\x01\x02]\x01\0": ".dta",
    rb"\0{12}\xc2\xea\x81\x60": ".sas7bdat",
    rb"HEADER RECORD\*{7}LIB": ".xpt",
    rb"\xd0\xcf\x11\xe0": ".xls",
    rb"X\n\0|BZh\d1AY|\xfd7zXZ": ".rds",  # of the formats, only R's is packed by bzip2 or xz
    rb"RDX[23]\n": ".rda",
    rb"(?is)(\xef\xbb\xbf)?(\s|%[^\n]*\n)*@relation\s": ".arff",
    rb"(?s)(\xef\xbb\xbf)?<\?xml.*<GraphPadPrismFile": ".pzfx",
    rb'(\xef\xbb\xbf)?\s*(\{\s*"|\[\s*[\[{])': ".json",
}
_ZIP_MEMBERS = {"xl/workbook.xml": ".xlsx", "xl/workbook.bin": ".xlsb", "content.xml": ".ods"}
_copies: set[str] = set()


def is_piped(path: str) -> bool:
    return path in _copies


def read_standard_input() -> str:
    """The path of a copy that lasts as long as this process."""
    import shutil
    import tempfile

    if sys.stdin is None or sys.stdin.isatty():
        raise InputError(_("“-” stands for standard input, and nothing is piped in."))
    cleanup = ExitStack()
    atexit.register(cleanup.close)
    try:
        path = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="roc-explorer-")), "stdin")
        if sys.platform == "linux":  # the data then has no name of its own, so even a killed process leaves none
            nameless = cleanup.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
            path.symlink_to(f"/proc/{os.getpid()}/fd/{nameless.fileno()}")
        with path.open("wb") as copy:
            shutil.copyfileobj(sys.stdin.buffer, copy, 1 << 20)
        path = path.rename(path.with_name(path.name + _ending(path)))
    except OSError as error:
        message = _("Standard input could not be copied to a temporary file: {reason}.")
        raise InputError(message.format(reason=error.strerror)) from error
    _copies.add(str(path))
    return str(path)


def _ending(path: Path) -> str:
    """Damaged data is left to its reader, which says so."""
    import gzip
    import zipfile
    import zlib

    with path.open("rb") as stream:
        head = stream.read(_HEAD)
    if head.startswith(b"PK\x03\x04"):
        with suppress(zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
            names = archive.namelist()
            other = ".npz" if all(name.endswith(".npy") for name in names) else ".zip"
            return next((ending for member, ending in _ZIP_MEMBERS.items() if member in names), other)
        return ".zip"
    if is_packed := head.startswith(b"\x1f\x8b"):
        with suppress(OSError, EOFError, zlib.error), gzip.open(path) as unpacked:
            head = unpacked.read(_HEAD)
    ending = next((ending for pattern, ending in _ENDINGS.items() if re.match(pattern, head)), "")
    return ending + ".gz" * (is_packed and ending not in (".rds", ".rda"))
