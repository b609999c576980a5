"""The installed fonts that a figure's text needs, and their embedding in SVG."""

import base64
import io
import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from matplotlib import font_manager
from matplotlib.font_manager import FontProperties, fontManager

_FOR_JOURNALS = ("Arial", "Liberation Sans")
_BUNDLED = "DejaVu Sans"
# Tried ahead of the other installed fonts, because each has the Simplified Chinese forms in a sans-serif design.
_CHINESE = ("Microsoft YaHei", "PingFang SC", "Heiti SC", "Hiragino Sans GB", "Noto Sans CJK SC", "Source Han Sans SC")
_NOT_TEXT = ("last resort", "lastresort", "emoji", "cmex", "cmsy", "cmmi", "stixnonuni", "stixsize")


@dataclass(frozen=True)
class Fonts:
    families: tuple[str, ...]  # in the order in which a character is looked for
    characters: frozenset[str]
    missing: str  # the characters that no installed font has

    @property
    def all_truetype(self) -> bool:
        from fontTools.ttLib import TTFont

        for path in (_file(family, "normal") for family in self.families):
            with TTFont(path.path, fontNumber=path.face_index, lazy=True) as font:
                if "glyf" not in font:
                    return False
        return True

    def css(self) -> str:
        """@font-face rules that hold the outlines of just these characters."""
        rules = []
        for family in self.families:
            for weight in ("normal", "bold"):
                data = base64.b64encode(_subset(_file(family, weight), self.characters)).decode()
                source = f"url(data:font/woff;base64,{data})"
                rules.append(f"@font-face{{font-family:'{family}';font-weight:{weight};src:{source}}}")
        return "".join(rules)


@contextmanager
def quiet_font_search() -> Iterator[None]:
    """Matplotlib logs each stand-in that it takes, such as a regular weight where a font has no bold."""

    def keep(record: logging.LogRecord) -> bool:
        return not str(record.msg).startswith("findfont")

    logger = logging.getLogger(font_manager.__name__)
    logger.addFilter(keep)
    try:
        yield
    finally:
        logger.removeFilter(keep)


def fonts_for(texts: Iterable[str]) -> Fonts:
    characters = frozenset("".join(texts)) - {"\n"}
    installed = set(fontManager.get_font_names())
    families = [next((name for name in _FOR_JOURNALS if name in installed), _BUNDLED)]
    missing = characters - _covered(families[0], characters)
    for family in _fallbacks() if missing else ():
        if found := _covered(family, missing):
            families.append(family)
            missing -= found
        if not missing:
            break
    return Fonts(tuple(families), characters, "".join(sorted(missing)))


def _fallbacks() -> Iterator[str]:
    yield _BUNDLED
    yield from (name for name in _CHINESE if name in fontManager.get_font_names())
    _add_new_fonts()
    names = {font.name for font in fontManager.ttflist if font.style == "normal" and font.weight in (400, "normal")}
    usable = (name for name in names if not any(word in name.lower() for word in _NOT_TEXT))
    yield from sorted(usable, key=lambda name: (name not in _CHINESE, "Sans" not in name, name))


@cache
def _add_new_fonts() -> None:
    """matplotlib lists the system's fonts once and for all, so one installed since then would stay unknown."""
    for path in set(font_manager.findSystemFonts()) - {str(font.fname) for font in fontManager.ttflist}:
        with suppress(OSError, RuntimeError, ValueError):  # a damaged or bitmap-only font is of no use
            fontManager.addfont(path)


def _file(family: str, weight: str) -> font_manager.FontPath:
    return fontManager.findfont(FontProperties(family=[family], weight=weight))


def _covered(family: str, characters: frozenset[str]) -> frozenset[str]:
    font = font_manager.get_font(_file(family, "normal"))
    return frozenset(character for character in characters if font.get_char_index(ord(character)))


def _subset(path: font_manager.FontPath, characters: frozenset[str]) -> bytes:
    from fontTools import subset

    options = subset.Options(flavor="woff", font_number=path.face_index, hinting=False, layout_features=["kern"])
    options.drop_tables += ["FFTM", "MATH", "meta", "PfEd", "BDF", "feat", "morx", "kerx", "bdat", "bloc", "prop"]
    stream = io.BytesIO()
    with subset.load_font(Path(path.path), options) as font:
        subsetter = subset.Subsetter(options)
        subsetter.populate(text="".join(characters))
        subsetter.subset(font)
        subset.save_font(font, stream, options)
    return stream.getvalue()
