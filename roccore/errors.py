"""Refusals that are meant for the user's eyes."""

from collections.abc import Sequence


class InputError(ValueError):
    """The input cannot be used as it is. The message names the cause and the way out.

    `option` is the way out in the command line's words, such as "--positive red". The command line appends it;
    the window offers a control instead.
    """

    def __init__(self, message: str, *, option: str = "") -> None:
        super().__init__(message)
        self.option = option
        self.source: int | None = None  # which of the settings' sources it is about, once that is known


class ChoiceNeeded(InputError):
    """No guess is safe. `field` names the field of `Source` or `File` that settles it; `column` the column at issue."""

    def __init__(
        self, message: str, *, field: str, candidates: Sequence[str] = (), column: str = "", option: str = ""
    ) -> None:
        super().__init__(message, option=option)
        self.field = field
        self.candidates = tuple(candidates)
        self.column = column
