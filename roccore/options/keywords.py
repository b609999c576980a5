"""Options as Python's keywords: from values to the command's texts, and back."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from typing import Any

from roccore.errors import InputError, WayOut
from roccore.options.kinds import Option
from roccore.options.table import OPTIONS
from roccore.options.values import joined, named, split


def option_named(name: str) -> Option:
    if name not in OPTIONS:
        near = get_close_matches(name, OPTIONS, 1)
        raise TypeError(f"There is no option {name!r}." + (f" Did you mean {near[0]!r}?" if near else ""))
    return OPTIONS[name]


def as_texts(option: Option, value: Any) -> list[str]:
    """What would follow the option's flag, for each time that it is given.

    Examples
    --------
    >>> as_texts(OPTIONS["bins"], {"age": [50, 65]}), as_texts(OPTIONS["score"], ["a", "b"])
    (['age=50,65'], ['a', 'b'])
    """
    if value is None:
        return []
    if option.type is bool:
        if _is_list(value) or value not in (True, False):
            raise InputError(f"{option.name}={value!r}: it takes True or False.")
        return [""] if value else []
    if isinstance(value, Mapping):
        return [_text(each) if key is None else f"{_text(key)}={_text(each)}" for key, each in value.items()]
    if not _is_list(value):
        return [_text(value)]
    items = list(value)
    return [_text(items)] if _is_one_value(option, items) else list(map(_text, items))


def _is_list(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes) and getattr(value, "ndim", 1) > 0


def _is_one_value(option: Option, items: list[Any]) -> bool:
    """Whether a list is one value with commas, as in levels=["low", "high"], rather than the option repeated."""
    if option.type is tuple and not option.repeats:
        return True
    if not items or any(map(_is_list, items)):
        return False
    if option.type is tuple:
        return not all("," in _text(item) for item in items)
    takes_bare_list = option.type is dict and option.metavar.startswith("[") and "," in option.metavar
    return takes_bare_list and all(named(_text(item), ())[0] is None for item in items)


def _text(value: Any) -> str:
    if _is_list(value):
        return joined(map(_text, value))
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    return str(value.item() if hasattr(value, "item") else value)  # a float32 with every digit


def as_value(option: Option, texts: Sequence[str]) -> Any:
    """The plainest value of which `as_texts` gives these texts."""
    if option.type is bool:
        return True
    is_numeric = option.type in (int, float) or bool(re.search(r"\b(X|PT|EDGE|ROW)\b", option.metavar))

    def plain(text: str) -> Any:
        if option.type in (tuple, dict) and "," in option.metavar and joined(split(text)) == text:
            return [_number(item) if is_numeric else item for item in split(text)]
        return _number(text) if is_numeric else text

    values = list(map(plain, texts))
    forms: list[Any] = [values[0], values, list(texts)] if len(texts) == 1 else [values, list(texts)]
    if option.type is dict:
        pairs = (named(text, ()) for text in texts)
        mapping = {key: plain(rest) for key, rest in pairs}
        forms.insert(0, mapping[None] if list(mapping) == [None] else mapping)
    return next((form for form in forms if as_texts(option, form) == list(texts)), {None: texts[0]})


def _number(text: str) -> Any:
    for kind in (int, float):
        if re.fullmatch(r"[-+.\de]+", text):
            try:
                if str(kind(text)) == text:
                    return kind(text)
            except ValueError:
                continue
    return text


def as_keywords(ways_out: Sequence[WayOut]) -> str:
    """Ways out as they are typed in a call.

    Examples
    --------
    >>> as_keywords([WayOut("model", "net v2"), WayOut("label_as", "positive", "omit", key="2")])
    "model='net v2' | label_as={'2': 'positive'|'omit'}"
    """
    return " | ".join(_worded((way, *way.also)) for way in ways_out)


def _worded(ways: Sequence[WayOut]) -> str:
    by_option: dict[str, list[str]] = {}
    for way in ways:
        option = OPTIONS.get(way.option)
        value = "|".join(map(repr, way.values)) or way.placeholder or (option and option.metavar) or "True"
        by_option.setdefault(way.option, []).append(value if way.key is None else f"{way.key!r}: {value}")
    keyed = {way.option for way in ways if way.key is not None}
    forms = {name: "{{{}}}" if name in keyed else "[{}]" if each[1:] else "{}" for name, each in by_option.items()}
    return ", ".join(f"{name}={forms[name].format(', '.join(each))}" for name, each in by_option.items())


def in_keywords(message: str, given: Mapping[str, Sequence[str]]) -> str:
    """A message of the command, with keywords for its flags. What it quotes from the data stays as it is."""
    by_flag = {option.flag: option for option in OPTIONS.values()}

    for name, texts in given.items():
        flags = " ".join(f"{OPTIONS[name].flag} {text}" for text in texts)
        if message.startswith(f"{flags}: "):
            return f"{name}={as_value(OPTIONS[name], texts)!r}{message.removeprefix(flags)}"

    def keyword(match: re.Match[str]) -> str:
        option = by_flag.get(match[1])
        return f"{option.name}={(match[2] or '').strip()}" if option else match[0]

    return re.sub(r"“[^”]*”|(?<![\w-])(--[a-z][a-z-]*)( [A-Z]{2,}\b)?", keyword, message).replace("=:", ":")
