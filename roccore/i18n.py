"""The one gettext catalogue behind the window, the messages, the figures and the report."""

import gettext
import io
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache

from roccore.resources import resource

LANGUAGES = {"en": "English", "zh_CN": "简体中文"}

_language = "en"
_override: ContextVar[str] = ContextVar("language", default="")


@cache
def _catalogue(code: str) -> gettext.NullTranslations:
    if code == "en":
        return gettext.NullTranslations()
    import polib

    return gettext.GNUTranslations(io.BytesIO(polib.pofile(str(resource("locale", f"{code}.po"))).to_binary()))


def set_language(code: str) -> None:
    """For the whole program."""
    global _language
    _catalogue(code)
    _language = code


@contextmanager
def using_language(code: str) -> Iterator[None]:
    """For this thread alone, while the others keep the program's. "" is the program's."""
    token = _override.set(code)
    try:
        yield
    finally:
        _override.reset(token)


def language() -> str:
    return _override.get() or _language


def _(text: str) -> str:
    return _catalogue(language()).gettext(text) if text else text


def ngettext(one: str, many: str, count: float) -> str:
    return _catalogue(language()).ngettext(one, many, 1 if count == 1 else 2)


def N_(text: str) -> str:
    """Mark text in a module-level table for the catalogue; pass it to `_` where it is shown."""
    return text
