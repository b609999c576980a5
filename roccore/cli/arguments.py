"""From the words of a command line to settings. The window's launcher takes the same data options."""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any, NoReturn, TypeVar

from roccore.cli.terminal import print_output
from roccore.errors import InputError, WayOut
from roccore.options.command import NEXT_FILE
from roccore.options.kinds import Option, only
from roccore.options.table import (
    ANALYSIS_OPTIONS,
    APPLIED_FILE_OPTIONS,
    DATA_OPTIONS,
    FIGURE_OPTIONS,
    SECOND_FILE_OPTIONS,
    SETTINGS_OPTIONS,
    SOURCE_OPTIONS,
)
from roccore.settings import PROJECT_ENDING, File, Settings, Source
from roccore.version import PRODUCT, VERSION

T = TypeVar("T")

_NUMBERING_ROWS = ("file", "negatives", "counts", "class_columns")  # the fields of a source that decide its rows


class _Once(argparse.Action):
    """Stores a value, where argparse would let a second one replace it."""

    def __call__(
        self, parser: argparse.ArgumentParser, namespace: argparse.Namespace, values: Any, flag: str | None = None
    ) -> None:
        setattr(namespace, self.dest, _only(flag or self.dest, [getattr(namespace, self.dest, values), values]))


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_given: Any, **_named: Any) -> None:
        print_output(f"{PRODUCT} {VERSION}")
        parser.exit()


class Parser(argparse.ArgumentParser):
    def __init__(self, prog: str, description: str, epilog: str = "") -> None:
        super().__init__(
            prog,
            "%(prog)s FILE [FILE ...] [options]",
            description,
            epilog,
            formatter_class=argparse.RawDescriptionHelpFormatter,
            argument_default=argparse.SUPPRESS,
            allow_abbrev=False,
        )
        self.add_argument("files", nargs="*", metavar="FILE", help="labels and scores, or a project; several overlay")
        self.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
        self.register("action", None, _Once)
        unlisted = (*SECOND_FILE_OPTIONS, *APPLIED_FILE_OPTIONS)
        groups = {"data": DATA_OPTIONS, "": unlisted, "analysis": ANALYSIS_OPTIONS, "figure": FIGURE_OPTIONS}
        for title, options in groups.items():
            group = self.add_argument_group(f"{title} options") if title else self
            for option in options:
                kind: dict[str, Any] = {"action": "append", "metavar": option.metavar}
                if not option.metavar:
                    kind = {"action": "append_const", "const": ""}
                group.add_argument(
                    option.flag, dest=option.flag, help=option.help if title else argparse.SUPPRESS, **kind
                )
        self.add_argument(NEXT_FILE, metavar="FILE", help="a further file, with the data options that follow it")

    def print_help(self, file: object = None) -> None:
        print_output(self.format_help().rstrip())

    def error(self, message: str) -> NoReturn:
        raise InputError(message[0].upper() + message[1:] + ".", ways_out=[WayOut("help")])

    def read(self, words: Sequence[str]) -> "Arguments":
        parts = [list(part) for is_break, part in groupby(self._joined(words), NEXT_FILE.__eq__) if not is_break]
        return Arguments([vars(self.parse_intermixed_args(part)) for part in parts or [[]]])

    def _joined(self, words: Sequence[str]) -> list[str]:
        """Tie each option to its value, or argparse would take "-inf" and "-1e-3" for options."""
        valued = {flag for action in self._actions if action.nargs is None for flag in action.option_strings}
        joined: list[str] = []
        for word in words:
            if joined and joined[-1] in valued - {NEXT_FILE}:
                joined[-1] += f"={word}"
            elif word.startswith(f"{NEXT_FILE}="):
                joined += word.split("=", 1)
            else:
                joined.append(word)
        return joined


class Arguments:
    """`parts` has the options up to each --and. Only data options are a part's own."""

    def __init__(self, parts: list[dict[str, Any]]) -> None:
        self._parts = parts
        self.files: list[str] = [path for part in parts for path in part.get("files", ())]
        self.project = next((path for path in self.files if path.lower().endswith(PROJECT_ENDING)), None)
        if self.project and len(self.files) > 1:
            raise InputError("A project already names its files, so give it alone.")
        self._shared: dict[str, Any] = {}
        for part in parts:
            for name, value in part.items():
                if isinstance(value, list):
                    self._shared[name] = self._shared.get(name, []) + value
                else:
                    self._shared[name] = _only("--" + name.replace("_", "-"), [self._shared.get(name, value), value])

    @property
    def has_options(self) -> bool:
        return any(name.startswith("--") for name in self._shared)

    def has(self, name: str) -> bool:
        return name in self._shared

    def get(self, name: str, default: T) -> T:
        value: T = self._shared.get(name, default)
        return value

    def part_of(self, source: int) -> int:
        """Sources of one part share their data options."""
        places = [place for place, part in enumerate(self._parts) for _path in part.get("files", ())]
        return 0 if self.project else places[source]

    def given(self, source: int, flag: str) -> list[str]:
        """The values of a data option for the source of this index."""
        return list((self._shared if self.project else self._parts[self.part_of(source)]).get(flag, ()))

    def settings(self, base: Settings | None = None) -> Settings:
        """The options on top of `base`, which has a project's sources or none."""
        settings = _applied(base or Settings(), SETTINGS_OPTIONS, self._shared)
        if settings.sources:
            sources = [self._on_project(source) for source in settings.sources]
        else:
            sources = [
                _applied(Source(File(path)), SOURCE_OPTIONS, part)
                for part in self._parts
                for path in part.get("files", ())
            ]
        for flag in ("--cutoff", "--guarantee"):
            if flag in self._shared and all(map(_has_every_threshold, sources)):
                raise InputError(f"Give either --threshold or {flag}: each of them sets the operating point.")
        return replace(settings, sources=tuple(sources))

    def _on_project(self, saved: Source) -> Source:
        source = _applied(saved, SOURCE_OPTIONS, self._shared)
        other_rows = any(getattr(source, name) != getattr(saved, name) for name in _NUMBERING_ROWS)
        if saved.left_out and other_rows and not self.has("--leave-out-rows"):
            message = "The project leaves rows out by number, and with these options the numbers may mean other rows."
            raise InputError(message, ways_out=[WayOut("leave_out_rows", "")])
        return source


def _only(flag: str, values: list[T]) -> T:
    try:
        return only(values)
    except ValueError as error:
        raise _refusal(flag, values, error) from None


def _refusal(flag: str, values: Sequence[object], error: ValueError) -> InputError:
    return InputError(" ".join(f"{flag} {value}" for value in values) + f": {error}.")


def _has_every_threshold(source: Source) -> bool:
    return all(source.threshold_of(score) is not None for score in source.scores or [""])


def _applied(owner: T, options: Sequence[Option], given: dict[str, Any]) -> T:
    for option in options:
        if option.flag in given:
            try:
                owner = option.read(owner, given[option.flag])
            except ValueError as error:
                raise _refusal(option.flag, given[option.flag], error) from None
    return owner
