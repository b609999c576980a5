"""Thresholds as people type them, compared exactly with scores in the scores' own type."""

import math
from decimal import Decimal
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from roccore.settings import Direction
from roccore.stats.core.arrays import Array

Threshold = float | int

EXACT_INTEGERS = 2**53  # a float64 holds every whole number up to here


def comparable(thresholds: ArrayLike, dtype: np.dtype[Any], direction: Direction) -> tuple[Array, Array]:
    """The thresholds in the scores' type, and which of them can call a row at all."""
    given = np.asarray(thresholds, object if dtype.kind != "f" and isinstance(thresholds, list | tuple) else None)
    if dtype.kind == "f":
        if given.dtype == object:  # whole numbers of any size
            given = np.array([float(Decimal(number)) for number in given.flat]).reshape(given.shape)
        with np.errstate(over="ignore"):
            keys = given.astype(dtype, copy=False)
        return keys, keys == keys
    if given.dtype == dtype:
        return given, np.ones(given.shape, bool)
    least, most = np.iinfo(dtype).min, np.iinfo(dtype).max
    higher = direction == "higher"
    if given.dtype.kind == "f":
        whole = (np.ceil if higher else np.floor)(given.astype(np.float64))
        above, below = whole >= float(most + 1), whole < float(least)
        inside = ~(above | below | np.isnan(whole))
        keys = np.where(inside, whole, 0).astype(dtype)
        keys[above], keys[below] = most, least
        return keys, inside | (below if higher else above)
    # Python compares its integers and floats exactly at any size.
    numbers = [number.item() if isinstance(number, np.generic) else number for number in given.ravel().tolist()]
    rounded = math.ceil if higher else math.floor
    keys = np.array([rounded(min(most, max(least, number))) for number in numbers], dtype)
    reaches = np.array([number <= most if higher else number >= least for number in numbers], bool)
    return keys.reshape(given.shape), reaches.reshape(given.shape)


def as_number(value: Any, dtype: np.dtype[Any]) -> Threshold:
    """A Python number whose `repr`, typed back, cuts scores of this type where `value` does."""
    if not isinstance(value, np.generic):
        return value  # type: ignore[no-any-return]
    number: Threshold = value.item() + 0  # -0.0 becomes 0.0
    if dtype == np.float32 == value.dtype and number:
        shortest = float(str(value))
        return shortest if np.float32(shortest) == value else number
    return int(number) if dtype.kind != "f" and float(number).is_integer() else number


def calls(scores: Array, threshold: Threshold, direction: Direction) -> Array:
    """Which rows are called positive."""
    if scores.dtype == bool:
        scores = scores.view(np.uint8)
    key, reaches = comparable(threshold, scores.dtype, direction)
    if not reaches:
        return np.zeros(len(scores), bool)
    return scores >= key if direction == "higher" else scores <= key
