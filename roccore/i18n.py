"""The one gettext catalogue behind the window, the messages, the figures and the report."""

import gettext
import io

from roccore.resources import resource

LANGUAGES = {"en": "English", "zh_CN": "简体中文"}

_language = "en"
_catalogue = gettext.NullTranslations()


def set_language(code: str) -> None:
    global _language, _catalogue
    _language = code
    if code == "en":
        _catalogue = gettext.NullTranslations()
        return
    import polib

    _catalogue = gettext.GNUTranslations(io.BytesIO(polib.pofile(str(resource("locale", f"{code}.po"))).to_binary()))


def language() -> str:
    return _language


def _(text: str) -> str:
    return _catalogue.gettext(text) if text else text


def ngettext(one: str, many: str, count: float) -> str:
    return _catalogue.ngettext(one, many, 1 if count == 1 else 2)


def N_(text: str) -> str:
    """Mark text in a module-level table for the catalogue; pass it to `_` where it is shown."""
    return text
