"""From the words of a command line to settings. The window's launcher takes the same data options."""

import argparse
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import groupby
from typing import Any, NoReturn

from roccore.cli.terminal import print_output
from roccore.data.readers import STANDARD_INPUT
from roccore.errors import InputError, WayOut
from roccore.frame import Frame
from roccore.options.command import NEXT_FILE
from roccore.options.costs import COST_OPTIONS
from roccore.options.kinds import Option
from roccore.options.output import OUTPUT_OPTIONS, Output
from roccore.options.table import GROUPS, SETTINGS_OPTIONS, SOURCE_OPTIONS, applied
from roccore.settings import PROJECT_ENDING, File, Settings, Source, with_files
from roccore.version import PRODUCT, VERSION

_NUMBERING_ROWS = (
    "file",
    "negatives",
    "counts",
    "class_columns",
    "gather",
)  # these decide a source's rows


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_given: Any, **_named: Any) -> None:
        print_output(f"{PRODUCT} {VERSION}")
        parser.exit()


class Parser(argparse.ArgumentParser):
    """The parser of these groups of options. It takes files if it takes the data options."""

    def __init__(
        self,
        prog: str,
        description: str,
        epilog: Callable[[], str] = str,
        groups: Mapping[str, Sequence[Option]] = GROUPS,
    ) -> None:
        super().__init__(
            prog,
            "%(prog)s FILE [FILE ...] [options]" if "data" in groups else "%(prog)s [options]",
            description,
            formatter_class=argparse.RawDescriptionHelpFormatter,
            argument_default=argparse.SUPPRESS,
            allow_abbrev=False,
        )
        self._epilog = epilog  # called for the help alone, since it imports what it lists
        self._valued = {option.flag for options in groups.values() for option in options if option.type is not bool}
        self.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
        if "data" in groups:
            self.add_argument(
                "files",
                nargs="*",
                metavar="FILE",
                help="labels and scores, or a project; - is standard input; several overlay",
            )
            self.add_argument(NEXT_FILE, metavar="FILE", help="a further file, with the data options that follow it")
        for title, options in groups.items():
            group = self.add_argument_group(f"{title} options") if title else self
            for option in options:
                kind: dict[str, Any] = {"action": "append", "metavar": option.metavar}
                if option.type is bool:
                    kind = {"action": "append_const", "const": ""}
                group.add_argument(option.flag, help=option.help if title else argparse.SUPPRESS, **kind)

    def print_help(self, file: object = None) -> None:
        self.epilog = self._epilog()
        print_output(self.format_help().rstrip())

    def error(self, message: str) -> NoReturn:
        raise InputError(message[0].upper() + message[1:] + ".", ways_out=[WayOut("help")])

    def read(self, words: Sequence[str]) -> "Arguments":
        parts = [list(part) for is_break, part in groupby(self._joined(words), NEXT_FILE.__eq__) if not is_break]
        return Arguments([vars(self.parse_intermixed_args(part)) for part in parts or [[]]])

    def _joined(self, words: Sequence[str]) -> list[str]:
        """Tie each option to its value, or argparse would take "-inf" and "-1e-3" for options."""
        joined: list[str] = []
        for word in words:
            if joined and joined[-1] in self._valued:
                joined[-1] += f"={word}"
            elif word.startswith(f"{NEXT_FILE}="):
                joined += word.split("=", 1)
            else:
                joined.append(word)
        return joined


class Arguments:
    """`parts` has the options up to each --and. Only data options are a part's own.

    A path that is a key of `frames` stands for that data in memory.
    """

    def __init__(self, parts: list[dict[str, list[str]]], frames: Mapping[str, Frame] | None = None) -> None:
        self._parts = parts
        self.frames = frames or {}
        self.files: list[str] = [path for part in parts for path in part.get("files", ())]
        self.project = next((path for path in self.files if path.lower().endswith(PROJECT_ENDING)), None)
        if self.project and len(self.files) > 1:
            raise InputError("A project already names its files, so give it alone.")
        self.options: dict[str, list[str]] = {}  # the values of all parts, by the option's name
        for part in parts:
            for name in part.keys() - {"files"}:
                self.options.setdefault(name, []).extend(part[name])

    def part_of(self, source: int) -> int:
        """Sources of one part share their data options."""
        places = [place for place, part in enumerate(self._parts) for _path in part.get("files", ())]
        return 0 if self.project else places[source]

    def given(self, source: int, name: str) -> list[str]:
        """The values of a data option for the source of this index."""
        return list((self.options if self.project else self._parts[self.part_of(source)]).get(name, ()))

    def output(self) -> Output:
        return applied(Output(), OUTPUT_OPTIONS, self.options)

    def settings(self, base: Settings | None = None) -> Settings:
        """The options on top of `base`, which has a project's sources or none."""
        settings = applied(base or Settings(), SETTINGS_OPTIONS, self.options)
        if settings.sources:
            sources = [self._on_project(source) for source in settings.sources]
        else:
            sources = [
                applied(Source(File(path)), SOURCE_OPTIONS, part)
                for part in self._parts
                for path in part.get("files", ())
            ]
        settings = applied(replace(settings, sources=tuple(sources)), COST_OPTIONS, self.options)  # a column is theirs
        return with_files(settings, self._with_data)

    @cached_property
    def _piped(self) -> str:
        from roccore.data.readers.piped import read_standard_input

        return read_standard_input()

    def _with_data(self, file: File) -> File:
        if file.path == STANDARD_INPUT:
            return replace(file, path=self._piped)
        is_named = file.frame is None and file.path in self.frames
        return replace(file, frame=self.frames[file.path]) if is_named else file

    def _on_project(self, saved: Source) -> Source:
        source = applied(saved, SOURCE_OPTIONS, self.options)
        other_rows = any(getattr(source, name) != getattr(saved, name) for name in _NUMBERING_ROWS)
        if saved.left_out and other_rows and "leave_out_rows" not in self.options:
            message = "The project leaves rows out by number, and with these options the numbers may mean other rows."
            raise InputError(message, ways_out=[WayOut("leave_out_rows", "")])
        return source
