"""Numbers as people write them: either decimal mark, thousands separators, percent signs.

A cell that can be read in only one way ("0,5", "1.234,5") is read that way. "1,234" and "1.234" can be read in two,
and follow the decimal mark of their column. The patterns are valid both for `re` and for Arrow's RE2.
"""

import re
from dataclasses import dataclass
from string import ascii_letters
from typing import Any, Literal

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from roccore.data.table import arrow
from roccore.data.table.arrow import Arrow
from roccore.data.table.column import narrowed

Mark = Literal[".", ","]

MISSING = (
    *("", "NA", "na", "N/A", "n/a", "N.A.", "n.a.", "<NA>", "NaN", "nan", "NAN", "-nan", "NaT", "NULL", "null", "Null"),
    *("\\N", ".", "#N/A", "#NA", "#NV", "#NULL!", "#DIV/0!", "#VALUE!", "#NUM!", "#REF!", "#NAME?", "#WERT!"),
)
# Missing among numbers. Among words they can be a class or a level: "+" and "-", or "None", "Mild" and "Severe".
MISSING_AMONG_NUMBERS = (
    "None",
    "-",
    "--",
    "–",
    "—",
    "?",
    "missing",
    "Missing",
    "MISSING",
    *(f".{letter}" for letter in ascii_letters),
)  # Stata's and SAS's .a to .z
# As typed for "not measured": 99 to 999999999, and -9 to -999999999.
MISSING_CODES = (*(10**size - 1 for size in range(2, 10)), *(1 - 10**size for size in range(1, 10)))

EXACT_INTEGERS = 2**53  # beyond this a double cannot hold every whole number
_GAPS = " \u00a0\u202f\u2009'’"
_FULL_WIDTH = {ord(plain) + 0xFEE0: plain for plain in "0123456789.+-%"}  # as Chinese and Japanese keyboards type them
_SIGN = "[-+−]?"
# As Python prints one number: [0.5], tensor(0.5, device='cuda:0'), np.float32(0.5).
_WRAPPED = r"^(?:\[+ *([-+.0-9e]+) *\]+|(?:tensor|array|np\.[a-z0-9]+)\(\[*([-+.0-9e]+)\]*(?:, [a-z_]+=.*)?\))$"
_PERCENT = "[ \u00a0\u202f]?%"


def _pattern(mark: str, other: str) -> str:
    plain = f"(?:[0-9]+(?:[{mark}][0-9]*)?|[{mark}][0-9]+)"
    groups = f"(?:[{other}][0-9]{{3}})+|(?:[{_GAPS}][0-9]{{3}})+|(?:[{other}][0-9]{{2}})+[{other}][0-9]{{3}}"
    grouped = f"[1-9][0-9]{{0,2}}(?:{groups})(?:[{mark}][0-9]*)?"
    return f"^{_SIGN}(?:{plain}[eE][-+−]?[0-9]+|(?:{plain}|{grouped})(?:{_PERCENT})?|(?i:inf|infinity)|∞)$"


_PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}
_EITHER = re.compile("|".join([*_PATTERNS.values(), _WRAPPED]), re.ASCII)


def is_number(text: str) -> bool:
    return _EITHER.match(text if text.isascii() else text.translate(_FULL_WIDTH)) is not None


@dataclass(frozen=True)
class Marks:
    """What some cells say about the decimal mark."""

    points: int = 0  # cells that are numbers only with a decimal point
    commas: int = 0
    unsure_point: str = ""  # a cell like 1.234
    unsure_comma: str = ""
    bare: bool = False  # a cell like 987, which beside 1.234 hints that the point may separate thousands

    def __add__(self, other: "Marks") -> "Marks":
        return Marks(
            self.points + other.points,
            self.commas + other.commas,
            self.unsure_point or other.unsure_point,
            self.unsure_comma or other.unsure_comma,
            self.bare or other.bare,
        )

    @property
    def unsure(self) -> str:
        """A cell to ask about, if nothing else shows the decimal mark."""
        return self.unsure_comma or (self.unsure_point if self.bare else "")

    @property
    def likeliest(self) -> Mark | None:
        return "," if self.commas > self.points else "." if self.points else None


def in_plain_digits(texts: Arrow) -> Arrow:
    if not (characters := arrow.text_bytes(texts)).isascii() and b"\xef\xbc" in characters:
        for code, plain in _FULL_WIDTH.items():
            texts = arrow.replaced(texts, chr(code), plain)
    if b"[" in characters or b"(" in characters:
        texts = arrow.replaced(texts, _WRAPPED, r"\1\2", "replace_substring_regex")
    return texts


def survey(texts: Arrow) -> Marks:
    characters = arrow.text_bytes(texts)
    points, commas = characters.count(b"."), characters.count(b",")
    if not points and not commas:
        return Marks()
    if not (points and commas) and any(map(shows_mark, texts[:10].to_pylist())):
        return Marks(points, commas)
    point, comma = arrow.matches(texts, _PATTERNS["."]), arrow.matches(texts, _PATTERNS[","])
    both = arrow.kept(texts, point & comma)
    unsure = ["".join(arrow.kept(both, arrow.matches(both, f"[{mark}]"))[:1].to_pylist()) for mark in ".,"]
    bare = bool(arrow.matches(both, "^-?[1-9][0-9]{1,2}$").any())
    return Marks(int((point & ~comma).sum()), int((comma & ~point).sum()), unsure[0], unsure[1], bare)


def parse(texts: Arrow, mark: Mark) -> NDArray[Any]:
    """The nearest double to each trimmed text, NaN where it is no number; integers if all of them are whole."""
    other: Mark = "," if mark == "." else "."
    characters = arrow.text_bytes(texts)
    foreign = other.encode() in characters
    plain = not characters.translate(None, b"0123456789+-eE%" + mark.encode())
    if plain and (b"%" not in characters or characters.count(b"%") == arrow.matches(texts, "%", "ends_with").sum()):
        try:
            return _convert(texts, mark)
        except pa.ArrowInvalid:
            pass  # dates or ranges, say: look at each cell
    fits = arrow.matches(texts, _PATTERNS[mark])
    if fits.all():
        return _convert(texts, mark)
    numbers = np.full(len(texts), np.nan)
    numbers[fits] = _convert(arrow.kept(texts, fits), mark)
    if foreign:
        fits = arrow.matches(texts, _PATTERNS[other]) & ~fits
        numbers[fits] = _convert(arrow.kept(texts, fits), other)
    return compact(numbers)


def compact(numbers: NDArray[Any]) -> NDArray[Any]:
    """Doubles as small integers, if all are whole."""
    for part in (numbers[:16], numbers):
        if not (np.trunc(part) == part).all():
            return numbers
    return numbers if beyond_doubles(numbers) else narrowed(numbers)


def beyond_doubles(numbers: NDArray[Any]) -> bool:
    return bool(numbers.max(initial=0) >= EXACT_INTEGERS or numbers.min(initial=0) <= -EXACT_INTEGERS)


def _convert(texts: Arrow, mark: Mark) -> NDArray[Any]:
    characters = arrow.text_bytes(texts)
    grouping = dict.fromkeys(_GAPS + ("," if mark == "." else "."), "")
    # An exponent in place of the percent sign: dividing by 100 would round twice.
    for old, new in {**grouping, mark: ".", "−": "-", "∞": "inf", "%": "e-2"}.items():
        if old != new and old.encode() in characters:
            texts = arrow.replaced(texts, old, new)
    numbers = compact(arrow.to_numpy(arrow.cast(texts, pa.float64()), np.nan))
    if beyond_doubles(numbers) and arrow.matches(texts, "^-?[0-9]+$").all():
        for kind in (pa.int64(), pa.uint64()):
            try:
                return arrow.to_numpy(arrow.cast(texts, kind))
            except pa.ArrowInvalid:
                continue
    return numbers


def shows_mark(text: str) -> bool:
    """True of most decimal fractions, and quicker to see than by the full patterns."""
    return re.fullmatch(r"-?(?:0[.,]\d+|\d+[.,](?:\d\d?|\d{4,}))", text, re.ASCII) is not None
