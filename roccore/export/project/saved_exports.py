"""Writing again what a project's analyses have exported. A project may be a stranger's, so the list comes first."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields, replace
from itertools import groupby
from pathlib import Path

import msgspec

from roccore.analysis import Analysis, Analyzer, named
from roccore.errors import InputError
from roccore.export import FORMATS, ExportOptions, export
from roccore.export.atomic import AnyPath
from roccore.export.project.fingerprint import paths_in
from roccore.i18n import _
from roccore.present.sections import TABLE_NAMES
from roccore.settings import SavedExport, Settings


@dataclass(frozen=True)
class Planned:
    analysis: str
    saved: SavedExport
    target: Path  # where it really goes, behind any link
    shown: str  # relative to the project's folder if it is inside
    replaces: bool
    is_outside: bool

    @property
    def effect(self) -> str:
        if self.is_outside:
            if self.replaces:
                return _("replaces a file outside the project's folder")
            return _("new, outside the project's folder")
        return _("replaces the file") if self.replaces else _("new")


@dataclass(frozen=True)
class Outcome:
    planned: Planned
    written: bool
    messages: tuple[str, ...]  # its warnings, or why it was not written


def saved_export(analysis: Analysis, path: AnyPath, options: ExportOptions) -> SavedExport:
    """What to remember of `export(analysis, path, options)`."""
    settings, usual = analysis.settings, ExportOptions()
    chosen = {
        each.name: getattr(options, each.name)
        for each in fields(options)
        if each.name != "protected" and getattr(options, each.name) != getattr(usual, each.name)
    }
    as_stored = msgspec.json.decode(msgspec.json.encode(chosen))
    saved = SavedExport(os.path.join(os.path.realpath(Path(path).parent), Path(path).name), as_stored, settings.active)  # noqa: PTH118
    return replace(saved, display=settings.display, figure=settings.figure) if _kind(path) == "figure" else saved


def plan(settings: Settings, folder: Path) -> list[Planned]:
    """`folder` is the project's."""
    home, found = Path(os.path.realpath(folder)), []
    for name, each in zip(named.names(settings), named.analyses(settings), strict=True):
        for saved in each.exports:
            target = Path(os.path.realpath(saved.path))
            inside = target.is_relative_to(home)
            shown = str(target.relative_to(home) if inside else target)
            printable = "".join(letter if letter.isprintable() else "?" for letter in shown)
            found.append(Planned(name, saved, target, printable, os.path.lexists(target), not inside))
    return found


def export_again(settings: Settings, chosen: Iterable[Planned], analyzer: Analyzer) -> Iterator[Outcome]:
    """One that fails does not stop the rest."""
    inputs = tuple(paths_in(settings))
    for name, group in groupby(chosen, lambda planned: planned.analysis):
        own = named.switched(settings, name)
        for planned in group:
            try:
                yield Outcome(planned, True, _write(own, planned, analyzer, inputs))
            except InputError as error:
                yield Outcome(planned, False, (str(error),))


def _write(settings: Settings, planned: Planned, analyzer: Analyzer, inputs: tuple[str, ...]) -> tuple[str, ...]:
    saved, target = planned.saved, planned.target
    if Path(os.path.realpath(saved.path)) != target or (os.path.lexists(target) and not planned.replaces):
        raise InputError(_("Something else has taken this place since the list was made."))
    damaged = InputError(_("The project's record of this export is damaged. Export it by hand."))
    try:
        options = msgspec.convert({**saved.options, "protected": inputs}, ExportOptions)
    except msgspec.ValidationError:
        raise damaged from None
    if _kind(target) in (None, "project") or options.table not in TABLE_NAMES:
        raise damaged
    shown = replace(settings, display=saved.display or settings.display, figure=saved.figure or settings.figure)
    analysis = analyzer.run(replace(shown, active=saved.active or settings.active))
    if saved.active and analysis.active.key != saved.active:
        message = _("It showed “{score}”, which the analysis no longer draws. Export it by hand.")
        raise InputError(message.format(score=saved.active.score))
    return export(analysis, target, options)


def _kind(path: AnyPath) -> str | None:
    found = FORMATS.get(Path(path).suffix.lower())
    return found.kind if found else None
