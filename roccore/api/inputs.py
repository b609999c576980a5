"""Lists, arrays and data frame columns, checked and turned into the arrays that the statistics take."""

from typing import Any

import numpy as np

from roccore.errors import InputError
from roccore.i18n import _
from roccore.labels import positive_class
from roccore.settings import Direction
from roccore.stats.core.arrays import BLOCK, Array, each, slices
from roccore.stats.core.thresholds import EXACT_INTEGERS

Directions = Direction | tuple[Direction, Direction]


def column(values: Any, name: str, rows: int | None = None) -> Array:
    """One value a row; `name` is the argument's."""
    if isinstance(values, np.ndarray) and hasattr(values, "mask") and np.ma.is_masked(values):
        raise missing(name, np.ma.getmaskarray(values))
    try:
        array = np.asarray(values)
    except ValueError:  # rows of unequal lengths
        array = np.empty((0, 0))
    if array.dtype.kind == "U" and isinstance(values, list | tuple):  # numpy would spell a NaN among text as "nan"
        array = np.asarray(values, object)
    if array.ndim == 2 and array.shape[1] == 1:
        array = array[:, 0]
    if array.ndim != 1:
        raise InputError(_("{name} must hold one value for each row. Pass a single column.").format(name=name))
    if rows is not None and len(array) != rows:
        message = _("{name} has {count:,} values, but there are {rows:,} labels. Pass one value for each row.")
        raise InputError(message.format(name=name, count=len(array), rows=rows))
    return array


def missing(name: str, where: Array) -> InputError:
    message = _("{name} has no value at position {first} ({count:,} missing in all). Leave out or fill in those rows.")
    return InputError(message.format(name=name, first=int(where.argmax()), count=int(np.count_nonzero(where))))


def numbers(values: Any, name: str, rows: int) -> Array:
    """Numbers in their own type, NaN included."""
    array = column(values, name, rows)
    if array.dtype == object:
        array = np.array([np.nan if value is None else value for value in array.tolist()])
    if array.dtype.kind not in "biuf" or array.itemsize > 8:
        message = _(
            "{name} must be whole or floating-point numbers of at most 64 bits, not {kind}. Convert them first."
        )
        raise InputError(message.format(name=name, kind=array.dtype))
    return array


def complete(array: Array, name: str) -> Array:
    if array.dtype.kind == "f" and len(array) and np.isnan(array.min()):
        raise missing(name, np.isnan(array))
    return array


def amounts(values: Any, name: str, rows: int, *, whole: bool = False) -> Array | None:
    """Sampling weights, or frequencies if they must be `whole`."""
    if values is None:
        return None
    array = numbers(values, name, rows)
    if not (array.min() >= 0 and array.max() < np.inf):
        complete(array, name)
        first = int(((array < 0) | (array == np.inf)).argmax())
        message = _("{name} must be finite and not negative, but position {first} holds {value}.")
        raise InputError(message.format(name=name, first=first, value=array[first]))
    if whole and ((array.dtype.kind == "f" and (array % 1).any()) or array.sum(dtype=float) > EXACT_INTEGERS):
        raise InputError(_("Frequencies must be whole numbers that add up to less than 2⁵³. Pass others as weights."))
    return array


def categories(values: Any, name: str, rows: int | None = None) -> tuple[Array, list[Any]]:
    """A code for each row, and the value of each code, in sorted order."""
    import pandas as pd

    array = values if isinstance(values, pd.Series) and rows in (None, len(values)) else column(values, name, rows)
    codes, found = pd.factorize(array, sort=True)
    if codes.min(initial=0) < 0:
        raise missing(name, codes < 0)
    return codes, found.tolist()


def rows_by_code(codes: Array, count: int) -> list[Array]:
    order = codes.astype(np.min_scalar_type(count)).argsort(kind="stable")
    return np.split(order, np.bincount(codes, minlength=count).cumsum()[:-1])


def listed(values: list[Any]) -> str:
    return ", ".join(map(repr, values[:12])) + (", …" if len(values) > 12 else "")


def _mark_text(labels: Array, pair: Array, is_second: Array) -> int:
    """Mark the rows that hold the second of two texts. Gives the number of rows, or 0 if any holds a third text.

    numpy compares code points several times faster than text. One letter tells the two apart, and the rows are then
    spelled out again, eight at a time, to check the others.
    """
    letters, spelled = np.ascontiguousarray(labels).view(np.uint32), pair.view(np.uint32).reshape(2, -1)
    place = (spelled[0] != spelled[1]).argmax()
    np.equal(letters[place :: spelled.shape[1]], spelled[1, place], out=is_second)
    octets = spelled.take(np.unpackbits(np.arange(256, dtype=np.uint8)), axis=0).reshape(256, -1)
    expected = octets.take(np.packbits(is_second), axis=0).ravel()
    return len(labels) * np.array_equal(letters, expected[: len(letters)])


def _two_values(labels: Array) -> tuple[Array, list[Any]] | None:
    """If there are just two values: which rows hold the larger, and the values. One pass, and no sorting."""
    if not len(labels):
        return None
    if labels.dtype == bool:
        return (labels, [False, True]) if 0 < np.count_nonzero(labels) < len(labels) else None
    blocks = slices(len(labels), 4 * BLOCK)
    for block in (slice(64), *blocks):  # both values usually come early
        others = labels[block] != labels[0]
        if others[first := others.argmax()]:
            low, high = sorted((labels.item(0), labels[block].item(first)))
            break
    else:
        return None
    is_high = np.empty(len(labels), bool)

    def known(block: slice) -> int:
        if labels.dtype.kind == "U" and len(labels) > BLOCK // 8:
            return _mark_text(labels[block], np.array([low, high], labels.dtype), is_high[block])
        own = labels[block]
        return int(np.count_nonzero(np.equal(own, high, out=is_high[block])) + np.count_nonzero(own == low))

    return (is_high, [low, high]) if sum(each(known, blocks, len(labels) / 8)) == len(labels) else None


def truth(labels: Any, positive: Any) -> Array:
    """Which rows are positive. With a `positive` given, every other class is negative."""
    found = None
    if getattr(getattr(labels, "dtype", None), "kind", "") != "O":  # pandas codes its own text without copying it
        labels = column(labels, "labels")
        found = _two_values(labels) if labels.dtype.kind in "biufU" else None
    codes, values = found or categories(labels, "labels")
    if len(values) < 2:
        raise InputError(_("The labels hold fewer than two classes. A curve needs both positive and negative rows."))
    if positive is None and len(values) == 2:
        if all(isinstance(value, int | float) for value in values):
            positive = max(values)
        else:
            words = [str(value) for value in values]
            positive = dict(zip(words, values, strict=True)).get(positive_class(words) or "")
    if positive is None or positive not in values:
        raise InputError(
            _("Say which class is positive: pass positive= one of {classes}.").format(classes=listed(values))
        )
    code = values.index(positive)
    return (codes if code else ~codes) if codes.dtype == bool else codes == code


def direction(given: Any) -> Direction:
    if given not in ("higher", "lower"):
        raise InputError(_("The direction must be “higher” or “lower”, not “{direction}”.").format(direction=given))
    return "higher" if given == "higher" else "lower"


def directions(given: Directions) -> tuple[Direction, Direction]:
    a, b = given if isinstance(given, tuple | list) and len(given) == 2 else (given, given)
    return direction(a), direction(b)


def structure(rows: int, weights: Any, frequencies: Any, clusters: Any = None) -> dict[str, Any]:
    return {
        "weights": amounts(weights, "weights", rows),
        "frequencies": amounts(frequencies, "frequencies", rows, whole=True),
    } | ({} if clusters is None else {"clusters": categories(clusters, "clusters", rows)[0]})


def scores(values: Any, name: str, rows: int) -> Array:
    return complete(numbers(values, name, rows), name)
