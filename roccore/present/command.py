"""The command line that gives an analysis again."""

import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path

from roccore.analysis import Analysis
from roccore.present.option_kinds import Option
from roccore.present.options import ANALYSIS_OPTIONS, DATA_OPTIONS, FIGURE_OPTIONS, SECOND_FILE_OPTIONS

NEXT_FILE = "--and"
PASTED_NAME = "pasted.tsv"  # pasted cells have to be saved as a file first


def reproducing_command(analysis: Analysis, *, folders: bool) -> str:
    return shlex.join(["roccore", "analyze", *arguments(analysis, folders=folders)])


def arguments(analysis: Analysis, *, folders: bool) -> list[str]:
    def shown(path: str) -> str:
        name = (path if folders else Path(path).name) or PASTED_NAME
        return f"./{name}" if name.startswith("-") else name

    def words(owner: object, options: Sequence[Option]) -> Iterator[str]:
        for option in options:
            for value in option.write(owner):
                yield option.flag
                if option.metavar:
                    yield shown(value) if option.is_path else value

    found: list[str] = []
    for source in analysis.settings.sources:
        found += [NEXT_FILE] * bool(found) + [shown(source.file.path)]
        found += words(source, (*DATA_OPTIONS, *SECOND_FILE_OPTIONS))
    return [*found, *words(analysis.settings, (*ANALYSIS_OPTIONS, *FIGURE_OPTIONS))]
