"""Every public name has a numpydoc docstring, and every example in roccore is run."""

import doctest
import importlib
import inspect
import linecache
import pkgutil
import re
import typing
from pathlib import Path

import pandas as pd
import pytest
from matplotlib.axes import Axes

import roccore

PACKAGE = Path(roccore.__file__).parent
CALLED_IN_MANUAL = set(re.findall(r"\.(\w+)\(", (Path(__file__).parents[2] / "docs" / "python.md").read_text("utf-8")))
IMPORTED_LATE = {"pd": pd, "Axes": Axes, "Results": roccore.Results}
NOT_RESULTS = ("roccore.stats.core.interval_kinds", "roccore.stats.core.row_costs")  # only MEASURES uses these


def classes_in(hint):
    if inspect.isclass(hint) and hint.__module__.startswith("roccore") and hint.__module__ not in NOT_RESULTS:
        yield hint
    for argument in typing.get_args(hint):
        if not isinstance(argument, list):
            yield from classes_in(argument)


def public_objects():
    """The names in `__all__`, the types that they return or hold, and those types' methods that the manual calls."""
    waiting = [getattr(roccore, name) for name in roccore.__all__]
    found = {}
    while waiting:
        each = waiting.pop()
        if isinstance(each, dict):
            waiting += map(type, each.values())
        elif found.setdefault(each, None) is None:
            found[each] = each.__qualname__
            hints = inspect.get_annotations(each, eval_str=True, locals=IMPORTED_LATE)
            if inspect.isclass(each):
                waiting += [
                    item for name, item in inspect.getmembers(each, inspect.isfunction) if name in CALLED_IN_MANUAL
                ]
            for hint in hints.values() if inspect.isclass(each) else [hints["return"]]:
                waiting += classes_in(hint)
    return found


def section(docstring, title):
    found = re.search(rf"^(?:{title})\n-+\n(.*?)(?:\n\n|\Z)", docstring, re.MULTILINE | re.DOTALL)
    return found[1] if found else ""


def test_result_types_and_methods_count_as_public():
    assert {"roc", "Choice.interval", "Band.at", "Measure.value", "Discordance"} <= set(public_objects().values())


@pytest.mark.parametrize("public", public_objects(), ids=lambda each: each.__qualname__)
def test_a_public_name_is_documented(public):
    docstring = inspect.cleandoc(public.__doc__ or "")
    assert ">>> " in section(docstring, "Examples")
    lines = re.findall(r"^\w[\w, ]*", section(docstring, "Parameters|Attributes"), re.MULTILINE)
    described = {name.strip() for line in lines for name in line.split(",")}
    if inspect.isclass(public):
        assert described >= set(getattr(public, "__dataclass_fields__", ()))
    else:
        assert described == set(inspect.signature(public).parameters) - {"self"}
        assert section(docstring, "Returns|Yields")


@pytest.mark.parametrize(
    "path",
    [path.relative_to(PACKAGE.parent) for path in sorted(PACKAGE.rglob("*.py")) if ">>> " in path.read_text("utf-8")],
    ids=Path.as_posix,
)
def test_the_examples_run(path):
    module = importlib.import_module(".".join(path.with_suffix("").parts).removesuffix(".__init__"))
    linecache.clearcache()  # or each example looks on the disk for every file that has been read
    result = doctest.testmod(module, extraglobs={"roccore": roccore}, optionflags=doctest.ELLIPSIS, verbose=False)
    assert result.attempted and not result.failed


def test_no_module_hides_a_public_name():
    modules = {module.name for module in pkgutil.iter_modules(roccore.__path__)}
    assert not modules & {*roccore.__all__}
