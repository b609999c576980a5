"""Exact ROC analysis: `roccore.roc(labels, scores)`. The names below are imported on first use."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from roccore.api import *  # noqa: F403


def __getattr__(name: str) -> Any:
    # `from roccore import work` asks here before it looks for the module, and must not load the statistics.
    from importlib import import_module
    from importlib.util import find_spec

    if name == "__all__" or not (name.startswith("_") or find_spec(f"{__name__}.{name}")):
        api = import_module(f"{__name__}.api")
        if name == "__all__" or name in api.__all__:
            value = globals()[name] = getattr(api, name)
            return value
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__getattr__("__all__")})
