"""The named analyses of a project. The open one's settings carry the others, so undo and saving cover them all."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import count

from roccore.data.table.column_names import listed
from roccore.errors import InputError, WayOut
from roccore.i18n import _
from roccore.labels import fold
from roccore.settings import FigureStyle, SavedExport, Settings

MAX_NAME = 100


def analyses(settings: Settings) -> tuple[Settings, ...]:
    """All of them in order, each on its own. `Analyzer.run` gives the results of any."""
    alone = replace(settings, others=(), place=0)
    return *settings.others[: settings.place], alone, *settings.others[settings.place :]


def names(settings: Settings) -> list[str]:
    return [each.name or _("Analysis {number}").format(number=at) for at, each in enumerate(analyses(settings), 1)]


def place_of(settings: Settings, name: str) -> int:
    present = names(settings)
    for place, each in enumerate(present):
        if fold(each) == fold(name):
            return place
    message = _("The project has no analysis “{name}”. Its analyses are: {names}.")
    raise InputError(message.format(name=name, names=listed(present, 30)), ways_out=[WayOut("analysis", present[0])])


def with_each(settings: Settings, change: Callable[[Settings], Settings]) -> Settings:
    return _opened([change(each) for each in analyses(settings)], settings.place)


def switched(settings: Settings, name: str) -> Settings:
    return _opened(analyses(settings), place_of(settings, name))


def renamed(settings: Settings, name: str) -> Settings:
    others = [each for place, each in enumerate(names(settings)) if place != settings.place]
    old, new = names(settings)[settings.place], _checked(name, others)

    def follow(style: FigureStyle) -> FigureStyle:
        panels = (replace(each, analysis=new) if fold(each.analysis) == fold(old) else each for each in style.panels)
        return replace(style, panels=tuple(panels))

    def with_panels_following(each: Settings) -> Settings:
        exports = tuple(replace(one, figure=one.figure and follow(one.figure)) for one in each.exports)
        return replace(each, figure=follow(each.figure), exports=exports)

    return with_each(replace(settings, name=new), with_panels_following)


def duplicated(settings: Settings, name: str) -> Settings:
    """The copy is opened. It has no exports, or it would write over those of its original."""
    present, after = names(settings), settings.place + 1
    every = [replace(each, name=own) for each, own in zip(analyses(settings), present, strict=True)]
    every.insert(after, replace(every[settings.place], name=_checked(name, present), exports=()))
    return _opened(every, after)


def deleted(settings: Settings, name: str) -> Settings:
    gone, every = place_of(settings, name), list(analyses(settings))
    if not settings.others:
        raise InputError(_("A project's only analysis cannot be deleted."))
    del every[gone]
    return _opened(every, max(0, settings.place - (gone <= settings.place)))


def unused_name(settings: Settings) -> str:
    taken = set(map(fold, names(settings)))
    offers = (_("Analysis {number}").format(number=number) for number in count(len(taken) + 1))
    return next(name for name in offers if fold(name) not in taken)


def with_export(settings: Settings, name: str, saved: SavedExport) -> Settings:
    """A file belongs to the analysis that wrote it last."""

    def change(each: Settings) -> Settings:
        kept = tuple(other for other in each.exports if other.path != saved.path)
        return replace(each, exports=(*kept, saved) if each.name == name else kept)

    return with_each(settings, change)


def without_exports(settings: Settings, paths: Sequence[str]) -> Settings:
    return with_each(
        settings, lambda each: replace(each, exports=tuple(one for one in each.exports if one.path not in paths))
    )


def _opened(every: Sequence[Settings], place: int) -> Settings:
    return replace(every[place], others=(*every[:place], *every[place + 1 :]), place=place)


def _checked(name: str, taken: Sequence[str]) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= MAX_NAME:
        raise InputError(_("Give the analysis a name of 1 to {limit} characters.").format(limit=MAX_NAME))
    if fold(name) in map(fold, taken):
        raise InputError(_("The project already has an analysis called “{name}”.").format(name=name))
    return name
