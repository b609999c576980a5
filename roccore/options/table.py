"""The table of options. A new option is one row in the file of its topic."""

from collections.abc import Collection, Iterable, Mapping
from typing import TypeVar

from roccore.errors import InputError, WayOut
from roccore.options.analysis import ANALYSIS_OPTIONS
from roccore.options.data import DATA_OPTIONS
from roccore.options.figure import FIGURE_OPTIONS, NAME_OPTIONS
from roccore.options.kinds import Option
from roccore.options.output import OUTPUT_OPTIONS, Output
from roccore.options.reading import APPLIED_FILE_OPTIONS, FILE_OPTIONS, SECOND_FILE_OPTIONS
from roccore.settings import Settings, Source

T = TypeVar("T")

# By owner, in the order in which they are applied and written.
SOURCE_OPTIONS = (*DATA_OPTIONS, *NAME_OPTIONS, *FILE_OPTIONS, *SECOND_FILE_OPTIONS)
SETTINGS_OPTIONS = (*ANALYSIS_OPTIONS, *APPLIED_FILE_OPTIONS, *FIGURE_OPTIONS)
OPTIONS = {option.name: option for option in (*SOURCE_OPTIONS, *SETTINGS_OPTIONS, *OUTPUT_OPTIONS)}

# By their heading in the help. Those without one are rarely needed, and are left to the manual.
GROUPS = {
    "data": (*DATA_OPTIONS, *FILE_OPTIONS),
    "": (*SECOND_FILE_OPTIONS, *APPLIED_FILE_OPTIONS),
    "analysis": ANALYSIS_OPTIONS,
    "figure": (*FIGURE_OPTIONS, *NAME_OPTIONS),
}


def applied(owner: T, options: Iterable[Option], given: Mapping[str, list[str]]) -> T:
    """The owner, changed by each of `options` whose name has values in `given`.

    Examples
    --------
    >>> applied(Settings(), SETTINGS_OPTIONS, {"level": ["90%"]}).methods.level
    0.9
    """
    for option in options:
        if values := given.get(option.name):
            try:
                owner = option.read(owner, values)
            except ValueError as error:
                raise InputError(" ".join(f"{option.flag} {value}" for value in values) + f": {error}.") from None
    return owner


def with_way_out(source: Source, way_out: WayOut) -> Source:
    """The source as the command would have it with this way out, taking the first value of each option."""
    given: dict[str, list[str]] = {}
    for way in (way_out, *way_out.also):
        given.setdefault(way.option, []).append(way.values[0] if way.key is None else f"{way.key}={way.values[0]}")
    return applied(source, SOURCE_OPTIONS, given)


def check_needs(given: Collection[str], settings: Settings, output: Output) -> None:
    """Refuse the first of the options of these names that would do nothing."""
    for option in OPTIONS.values():
        for need in option.needs if option.name in given else ():
            if not need.is_met(settings, output):
                raise InputError(need.message.format(flag=option.flag), ways_out=need.ways_out)
