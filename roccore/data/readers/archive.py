"""A .zip file that holds a table. It is unpacked to a private folder, which goes when the table does."""

import lzma
import shutil
import tempfile
import weakref
import zipfile
from dataclasses import replace
from pathlib import Path, PurePosixPath

from roccore.data.readers import ARCHIVE, FORMATS, access, open_table
from roccore.data.readers.sheets import workbook
from roccore.data.table import limits
from roccore.data.table.table import Table, display_name
from roccore.errors import ChoiceNeeded, InputError
from roccore.i18n import _
from roccore.settings import File
from roccore.tasks import stage

_ABOUT = ("readme", "license", "licence", "citation", "copying", "manifest")


class _Folder:
    def __init__(self) -> None:
        self.path = Path(tempfile.mkdtemp(prefix="roc-explorer-"))
        self.remove = weakref.finalize(self, shutil.rmtree, self.path, ignore_errors=True)


def read(file: File) -> Table:
    name = display_name(file)
    stamp = access.fingerprint([Path(file.path)])
    faults = (zipfile.BadZipFile, lzma.LZMAError, NotImplementedError, ValueError)
    with access.refusing(file, *faults), zipfile.ZipFile(file.path) as archive:
        if not {"xl/workbook.xml", "content.xml"}.isdisjoint(archive.namelist()):
            return workbook.read(file)
        members = [member for member in archive.namelist() if _is_table(PurePosixPath(member))]
        if not members:
            raise InputError(_("{name} holds no table in a known format. Unpack it first.").format(name=name))
        several = len(members) > 1
        member = archive.getinfo(access.choose_sheet(file, members) if several else members[0])
        if member.flag_bits & 1:
            raise InputError(_("{name} is locked with a password. Save a copy without one.").format(name=name))
        limits.check_size(name, member.file_size, Path(file.path).stat().st_size, limits.MAX_UNPACKED_BYTES)
        stage(_("Reading {name}").format(name=name))
        folder = _Folder()
        try:
            table = _open_member(replace(file, sheet=None) if several else file, archive, member, folder.path)
        except BaseException as error:
            folder.remove()
            if several and isinstance(error, ChoiceNeeded) and error.field == "sheet":
                message = _("{member} in {name} holds several tables itself. Unpack it first.")
                raise InputError(message.format(member=member.filename, name=name)) from error
            raise
    table.file = replace(table.file, path=file.path, sheet=member.filename if several else table.file.sheet)
    table.name, table.paths, table.stamp = name, (Path(file.path),), stamp
    table.sheets = tuple(members) if several else table.sheets
    table.resources.append(folder)
    return table


def _open_member(file: File, archive: zipfile.ZipFile, member: zipfile.ZipInfo, folder: Path) -> Table:
    # Only the last part of its name, so that it cannot lead out of the folder.
    path = folder / PurePosixPath(member.filename.replace("\\", "/").replace(":", "_")).name
    with archive.open(member) as packed, path.open("wb") as copy:
        copy.writelines(access.unpacked_chunks(file, packed, limits.MAX_UNPACKED_BYTES))
    inner = replace(file, path=str(path))
    if path.suffix.lower() == ".gz":  # packed twice: its own reader cannot see how small the archive was
        import gzip

        with gzip.open(path) as twice:
            for _chunk in access.unpacked_chunks(file, twice, limits.MAX_UNPACKED_BYTES):
                pass
    return open_table(inner)


def _is_table(member: PurePosixPath) -> bool:
    name = member.name.lower()
    if "__MACOSX" in member.parts or name.startswith(("._", "~$", *_ABOUT)) or name.endswith(".zip.gz"):
        return False
    return any(kind.fits(name) for kind in FORMATS if kind is not ARCHIVE)
