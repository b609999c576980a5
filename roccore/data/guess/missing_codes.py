"""Numbers that people type for "not measured", and the evidence that tells them from measurements."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from roccore.data.table.categories import BLOCK, blocks, distinct
from roccore.data.table.numbers import MISSING_CODES

# Codes for other reasons to be missing, such as "refused" or "does not apply": 888, 777, 998, -98, -1.
_UNSIGNED = [int(digit * size) for digit in "678" for size in range(2, 10)]
_UNSIGNED += [10**size - less for size in range(2, 10) for less in (2, 3, 4)]
_WHOLE = [*MISSING_CODES, *_UNSIGNED, *(-code for code in _UNSIGNED), *range(-8, 0)]
# A field with decimal places is filled with nines too: 99.9, 999.99, -9.9.
_DECIMAL = [float(f"{code}.{'9' * size}") for code in MISSING_CODES if abs(code) < 10**5 for size in (1, 2, 3)]
# By the number that a file stores, which in single precision is only near the code.
_CODES: dict[float, float] = {float(np.float32(code)): code for code in _DECIMAL}
_CODES |= {code: code for code in (*_WHOLE, *_DECIMAL)}


def far_codes(numbers: NDArray[Any], ends: tuple[float, float]) -> list[float]:
    """The codes that lie apart from all the other numbers. `ends` are the lowest and the highest number."""
    if not any(end in _CODES or math.isinf(end) for end in ends):
        return []
    low, high, codes = _without_codes(numbers)
    if not codes:
        return []
    if low > high:  # a scale such as -5 to -1
        low = high = min(codes, key=abs)
    above, below = [code for code in codes if code > high], [code for code in reversed(codes) if code < low]
    far = _beyond_a_gap(numbers, high, above, 1) + _beyond_a_gap(numbers, low, below, -1)
    # Beside one other value, a code is simply the second value of a two-valued score.
    return sorted(far) if low < high or any(code not in far for code in (*above, *below)) else []


def rows_with(numbers: NDArray[Any], code: float) -> NDArray[np.bool_]:
    found: NDArray[np.bool_] = numbers == code
    return found if isinstance(code, int) else found | (numbers == float(np.float32(code)))


def cells_of(numbers: NDArray[Any], code: float) -> list[float]:
    """The code, and the number that other programs see where it was stored in single precision."""
    return list(dict.fromkeys([code, *distinct(numbers[rows_with(numbers, code)]).tolist()]))


def _without_codes(numbers: NDArray[Any]) -> tuple[float, float, list[float]]:
    """The span of the finite numbers that are no codes, and at least the codes outside it, sorted."""
    low, high = np.inf, -np.inf
    codes: set[float] = set()
    for block in blocks(len(numbers)):
        part = numbers[block]
        outside = distinct(part[(part < low) | (part > high)]).astype(np.float64)
        is_code = np.isin(outside, list(_CODES))
        codes.update(_CODES[stored] for stored in outside[is_code].tolist())
        others = outside[~is_code & np.isfinite(outside)]
        low, high = float(others.min(initial=low)), float(others.max(initial=high))
    return low, high, sorted(codes)


def _beyond_a_gap(numbers: NDArray[Any], edge: float, codes: list[float], sign: int) -> list[float]:
    """`codes` are sorted by distance from `edge`, the end of the other numbers. The first far one and all beyond."""
    for place, code in enumerate(codes):
        if code * sign > 0 and _stands_apart(numbers, codes[place - 1] if place else edge, codes[place:]):
            return codes[place:]
    return []


def _stands_apart(numbers: NDArray[Any], neighbour: float, codes: list[float]) -> bool:
    code = codes[0]
    beside_nines = any(other in MISSING_CODES and len(str(other)) == len(str(code)) for other in codes)
    if -9 <= code < 0:
        return neighbour >= 0 and ((beside_nines and code <= -7) or _is_off_the_scale(numbers, code, neighbour))
    times = np.inf if neighbour * code <= 0 else code / neighbour
    # The largest of some skewed measurements may well be 88, but hardly twice or at such a distance.
    return bool(times > 2 and (beside_nines or times > 10 or np.count_nonzero(rows_with(numbers, code)) > 1))


def _is_off_the_scale(numbers: NDArray[Any], code: float, low: float) -> bool:
    """Whether a small negative number is foreign to the others, none of which is negative. On -1, 0, 1, 2 it is not."""
    others = distinct(numbers[numbers >= 0][:BLOCK])
    others = others[np.isfinite(others) & ~np.isin(others, list(_CODES))]
    fractions = np.count_nonzero(others % 1)
    if fractions >= 3 and others[-1] <= 1:  # probabilities
        return True
    return bool(fractions >= 100 or ((fractions >= 5 or low >= 10) and np.count_nonzero(numbers == code) > 1))
