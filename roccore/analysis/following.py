"""Following files that another program rewrites. A new version is taken only once it looks whole."""

import os
import sys
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from roccore.analysis import file_changes
from roccore.analysis.analyzer import Analyzer
from roccore.analysis.results import Analysis
from roccore.data.readers import access
from roccore.errors import InputError
from roccore.i18n import _


class Follower:
    """Call `poll` about once a second while the analysis is outdated, on one thread at a time."""

    def __init__(self) -> None:
        self._seen: object = None
        self._refused: tuple[object, str] = None, ""  # so that a bad version is read only once

    def poll(self, analysis: Analysis) -> Analyzer | str:
        """An analyzer that has read the new version, or else why the old results stay."""
        unfinished = _("Waiting until it is written in full.")
        before = file_changes.tables_read(analysis)
        try:
            paths = [part for table in before for part in file_changes.data_files(Path(table.file.path))]
            version = paths, access.fingerprint(paths)
        except OSError:
            return unfinished
        seen, self._seen = self._seen, version
        if version != seen or is_open_for_writing(paths):
            return unfinished
        if self._refused[0] == (version, analysis.settings):
            return self._refused[1]
        analyzer = Analyzer(interactive=True)
        changed = [table.file.path for table in before if file_changes.is_outdated(table)]
        try:
            fresh = analyzer.run(file_changes.with_rows_put_back(analysis.settings, changed))
            if file_changes.outdated_names(fresh):
                return unfinished
            _check_rows(analysis, fresh)
        except InputError as error:
            self._refused = (version, analysis.settings), str(error)
            return str(error)
        return analyzer


def _check_rows(old: Analysis, new: Analysis) -> None:
    """A file that is cut at a line's end reads well, and its writer may be out of sight or between two batches."""
    for before, after in zip(file_changes.tables_read(old), file_changes.tables_read(new), strict=False):
        if after.rows < before.rows:
            message = _("It has {count:,} rows where it had {before:,}, so it may be unfinished.")
            raise InputError(message.format(count=after.rows, before=before.rows))


def is_open_for_writing(paths: Collection[Path]) -> bool:
    """By any of this user's programs. Only Linux tells, through /proc."""
    wanted = {os.path.realpath(path) for path in paths}
    for link in _open_files():
        with suppress(OSError):
            if str(link.readlink()) in wanted and link.lstat().st_mode & 0o200:
                return True
    return False


def _open_files() -> Iterator[Path]:
    for process in Path("/proc").glob("[0-9]*") if sys.platform == "linux" else ():
        with suppress(OSError):
            yield from (process / "fd").iterdir()
