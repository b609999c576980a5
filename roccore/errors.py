"""Errors that are meant for the user's eyes, and their ways out."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass


@dataclass(init=False)
class WayOut:
    """An option that would settle an error. The command words it as flags; the window offers a button.

    Parameters
    ----------
    option : str
        The name of a row of `roccore.options.table`, such as "label_as".
    *values : str
        The values to choose from.
    key : str, optional
        The KEY of an option that takes KEY=VALUE.
    placeholder : str, optional
        What stands for the value when there is none to suggest, such as "COL".
    also : sequence of WayOut, optional
        Options that must be given with this one.

    Examples
    --------
    >>> WayOut("positive", "red", "blue").values
    ('red', 'blue')
    """

    option: str
    values: tuple[str, ...]
    key: str | None
    placeholder: str
    also: tuple["WayOut", ...]

    def __init__(
        self, option: str, *values: str, key: str | None = None, placeholder: str = "", also: Sequence["WayOut"] = ()
    ) -> None:
        self.option, self.values, self.key, self.placeholder, self.also = option, values, key, placeholder, tuple(also)


def together(first: WayOut, *others: WayOut) -> WayOut:
    """One way out that takes several options."""
    return WayOut(first.option, *first.values, key=first.key, placeholder=first.placeholder, also=others)


class InputError(ValueError):
    """The input cannot be used as it is. A kind of `ValueError`.

    Parameters
    ----------
    message : str
        It names the cause.
    ways_out : iterable of WayOut
        Options of which any one would settle it.

    Examples
    --------
    >>> roccore.roc([1, 1], [0.2, 0.7])
    Traceback (most recent call last):
    roccore.errors.InputError: The labels hold fewer than two classes. ...
    """

    def __init__(self, message: str, *, ways_out: Iterable[WayOut] = ()) -> None:
        super().__init__(message)
        self.ways_out = tuple(ways_out)
        self.source: int | None = None  # which of the settings' sources it is about, once that is known
        self.file: object = None  # the `File` that was being read, if any


class ChoiceNeeded(InputError):
    """No guess is safe. `field` names the field of `Source` or `File` that settles it; `column` the column at issue."""

    def __init__(
        self,
        message: str,
        *,
        field: str,
        candidates: Sequence[str] = (),
        column: str = "",
        ways_out: Iterable[WayOut] = (),
    ) -> None:
        super().__init__(message, ways_out=ways_out)
        self.field = field
        self.candidates = tuple(candidates)
        self.column = column
