"""A call of `analyze` or `explore`, as the command's own arguments."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import chain, count
from pathlib import Path
from typing import Any

from roccore.api.frames import as_frame, labelled_frame
from roccore.cli.arguments import Arguments
from roccore.errors import InputError
from roccore.frame import Frame
from roccore.i18n import _, using_language
from roccore.options.keywords import as_keywords, as_texts, in_keywords, option_named
from roccore.options.table import SOURCE_OPTIONS

_OF_A_SOURCE = {option.name for option in SOURCE_OPTIONS}


def read_call(data: Any, scores: Any, options: Mapping[str, Any]) -> Arguments:
    if scores is not None:
        data, options = _with_columns(data, scores, options)
    frames: dict[str, Frame] = {}

    def path_of(given: Any, name: str) -> str:
        """A frame goes by a name that no file here has."""
        if isinstance(given, str | os.PathLike):
            return os.path.expanduser(given)  # noqa: PTH111  (Path would respell it)
        names = chain([name], (f"{name}{number}" for number in count(2)))
        name = next(each for each in names if each not in frames and not any(_is_path(one, each) for one in paths))
        frames[name] = given if isinstance(given, Frame) else as_frame(given)
        return name

    def part(chosen: Mapping[str, Any]) -> dict[str, list[str]]:
        found = {}
        for name, value in chosen.items():
            option = option_named(name)
            is_data = option.type is Path and not option.repeats and value is not None
            found[name] = [path_of(value, name)] if is_data else as_texts(option, value)
        return {name: texts for name, texts in found.items() if texts}

    entries = [_entry(each) for each in (data if isinstance(data, list) else [data])]
    paths = [value for each, own in entries for value in (each, *own.values(), *options.values())]
    shared = part(options)
    if not any(own for _each, own in entries):
        return Arguments([{**shared, "files": [path_of(each, "data") for each, _own in entries]}], frames)
    of_sources = {name: texts for name, texts in shared.items() if name in _OF_A_SOURCE}
    parts = [{**of_sources, **part(own), "files": [path_of(each, "data")]} for each, own in entries]
    return Arguments([shared | parts[0], *parts[1:]], frames)


def _is_path(value: Any, name: str) -> bool:
    return isinstance(value, str | os.PathLike) and os.fspath(value) == name


def _is_column(value: Any) -> bool:
    return hasattr(value, "__len__") and not isinstance(value, str)


def _entry(entry: Any) -> tuple[Any, Mapping[str, Any]]:
    has_options = isinstance(entry, tuple) and len(entry) == 2 and isinstance(entry[1], Mapping)
    return entry if has_options else (entry, {})


def _with_columns(labels: Any, scores: Any, options: Mapping[str, Any]) -> tuple[Frame, dict[str, Any]]:
    """Beside labels and scores, an option that names a column may hold the column itself."""
    if isinstance(labels, str | os.PathLike) or isinstance(scores, str | os.PathLike):
        raise InputError(_("Two arguments are labels and scores. Name columns by keyword, and put files in a list."))
    others = {
        name: value
        for name, value in options.items()
        if "COL" in option_named(name).metavar.split("|") and name not in ("label", "score") and _is_column(value)
    }
    frame, label, names = labelled_frame(labels, scores, others)
    is_one_model = len(names) > 1 and getattr(scores, "ndim", 0) == 2 and not hasattr(scores, "columns")
    roles = {
        "label": None if options.get("positive_if") else label,
        "score": None if is_one_model or options.get("combine") or options.get("screen") else names,
    }
    chosen = {name: value for name, value in options.items() if value is not None}
    return frame, roles | chosen | {name: name for name in others}


@contextmanager
def worded_for_python(language: str = "", given: Mapping[str, list[str]] | None = None) -> Iterator[None]:
    """Errors name keywords instead of flags, and say their ways out."""
    try:
        with using_language(language):
            yield
    except InputError as error:
        ways_out = f" Try: {as_keywords(error.ways_out)}" if error.ways_out else ""
        error.args = (in_keywords(str(error), given or {}) + ways_out,)
        raise error.with_traceback(None) from None


def read_call_with_language(data: Any, scores: Any, options: Mapping[str, Any]) -> tuple[Arguments, str]:
    """The language for the rest of the call, which errors in reading it cannot use yet."""
    with worded_for_python():
        arguments = read_call(data, scores, options)
    with worded_for_python(given=arguments.options):
        language = arguments.output().language
    return arguments, language
