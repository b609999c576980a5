"""The command line, or the Python call, that gives an analysis again."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from roccore.analysis import Analysis
from roccore.data.readers import STANDARD_INPUT
from roccore.data.readers.piped import is_piped
from roccore.options.kinds import Option
from roccore.options.presets import rekeyed
from roccore.options.shell import quoted
from roccore.options.table import SETTINGS_OPTIONS, SOURCE_OPTIONS
from roccore.settings import ScoreKey, Settings, Source, files_in

T = TypeVar("T")

NEXT_FILE = "--and"
PASTED_NAME = "pasted.tsv"  # pasted cells have to be saved as a file first
FRAME_ENDING = ".parquet"  # and so has a data frame
_CALL_WIDTH = 88


def reproducing_command(analysis: Analysis, *, folders: bool) -> str:
    return " ".join(map(quoted, ["roccore", "analyze", *arguments(analysis, folders=folders)]))


def arguments(analysis: Analysis, *, folders: bool) -> list[str]:
    settings, names = _in_effect(analysis), file_names(analysis.settings, folders=folders)

    def words(owner: object, options: Sequence[Option]) -> Iterator[str]:
        for option in options:
            for value in option.write(owner):
                yield option.flag
                if option.type is not bool:
                    yield names[value] if option.type is Path else value

    found: list[str] = []
    for source in settings.sources:
        found += [NEXT_FILE] * bool(found) + [names[source.file.path]]
        found += words(source, SOURCE_OPTIONS)
    return [*found, *words(settings, SETTINGS_OPTIONS)]


def reproducing_call(analysis: Analysis) -> str:
    """The call of `roccore.analyze`. Data in memory is a variable, named as the window names it."""
    from roccore.options.keywords import as_value

    settings = _in_effect(analysis)
    code = {path: repr(name) for path, name in file_names(settings, folders=True).items()}
    code |= {file.path: file.path for file in files_in(settings) if file.frame and file.path.isidentifier()}

    def keywords(owner: object, options: Sequence[Option]) -> Iterator[tuple[str, str]]:
        for option in options:
            if texts := option.write(owner):
                yield option.name, code[texts[0]] if option.type is Path else repr(as_value(option, texts))

    def with_own_options(source: Source) -> str:
        own = ", ".join(f"{name!r}: {value}" for name, value in keywords(source, SOURCE_OPTIONS))
        return f"        ({code[source.file.path]}, {{{own}}}),\n"

    given = list(keywords(settings, SETTINGS_OPTIONS))
    if len(settings.sources) == 1:
        data, given = code[settings.sources[0].file.path], [*keywords(settings.sources[0], SOURCE_OPTIONS), *given]
    else:
        data = f"[\n{''.join(map(with_own_options, settings.sources))}    ]"
    parts = [data, *(f"{name}={value}" for name, value in given)]
    line = f"roccore.analyze({', '.join(parts)})"
    is_short = len(line) <= _CALL_WIDTH and "\n" not in line
    return line if is_short else "roccore.analyze(\n" + "".join(f"    {part},\n" for part in parts) + ")"


def file_names(settings: Settings, *, folders: bool) -> dict[str, str]:
    """What the command calls each path. Without folders, files of one name are told apart as 1/name and 2/name."""
    short = {
        file.path: ((file.path if folders else Path(file.path).name) or PASTED_NAME) + FRAME_ENDING * bool(file.frame)
        for file in files_in(replace(settings, others=()))
    }
    names = {}
    for path, name in short.items():
        alike = [other for other in short if short[other] == name]
        name = f"{alike.index(path) + 1}/{name}" if len(alike) > 1 else name
        names[path] = STANDARD_INPUT if is_piped(path) else f"./{name}" if name.startswith("-") else name
    return names


def _in_effect(analysis: Analysis) -> Settings:
    """Without the choices that the window keeps although they have no effect: the command would refuse them."""
    settings = analysis.settings

    def of_known(index: int, by_score: Mapping[str, T]) -> dict[str, T]:
        return {score: value for score, value in by_score.items() if ScoreKey(index, score) in analysis.known}

    def used_rules(index: int, rules: Mapping[str, T]) -> dict[str, T]:
        new_data = [analysis.new_data.dataset] if analysis.new_data else []
        datasets = [analysis.datasets[index], *new_data]
        return {value: rule for value, rule in rules.items() if any(each.has_label(value) for each in datasets)}

    sources = tuple(
        replace(
            source,
            directions=of_known(index, source.directions),
            thresholds=of_known(index, source.thresholds),
            label_rules=used_rules(index, source.label_rules),
        )
        for index, source in enumerate(settings.sources)
    )
    curves = {result.own_name for result in (*analysis.with_groups, *analysis.validation)}
    figure = rekeyed(settings.figure, {name: name for name in curves})
    figure = replace(figure, panels=tuple(panel for panel in figure.panels if not panel.analysis))
    settings = replace(settings, sources=sources, figure=figure)
    if any(analysis.choice_of(result.key) for result in analysis.results):
        return settings
    return replace(settings, cutoff=Settings.cutoff, guarantee=None)
