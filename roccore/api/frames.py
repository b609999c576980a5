"""Data frames and arrays as Arrow tables. Later changes to the caller's own do not reach them."""

import sys
from collections.abc import Mapping
from typing import Any

import numpy as np
import pyarrow as pa

from roccore.data.table import arrow
from roccore.data.table.arrow import Arrow
from roccore.errors import InputError
from roccore.frame import Frame
from roccore.i18n import _


def as_frame(data: Any) -> Frame:
    """A pandas or polars frame, anything else that speaks Arrow, columns by name, or a NumPy array."""
    if _is_pandas(data, "DataFrame"):
        return _of_pandas(data)
    if hasattr(data, "collect") and type(data).__module__.startswith("polars"):
        data = data.collect()
    if isinstance(data, Mapping | np.ndarray) or _is_series(data):
        return _of_columns(_columns(data, "score"))
    if not hasattr(data, "__arrow_c_stream__"):
        message = _("A {kind} is not data that can be read. Pass a data frame, a path, or labels and scores.")
        raise InputError(message.format(kind=type(data).__name__))
    table = pa.table(data)
    return Frame(pa.table([_plain(cells) for cells in table.columns], table.column_names))


def labelled_frame(labels: Any, scores: Any, others: Mapping[str, Any]) -> tuple[Frame, str, list[str]]:
    """With the names of its label and score columns. `others` are further columns."""
    columns = _columns(scores, "score")
    truth = _columns(labels, "label")
    if len(truth) != 1:
        raise InputError(_("{name} must hold one value for each row. Pass a single column.").format(name="labels"))
    label, cells = truth.popitem()
    if repeated := next((name for name in others if name in columns), None):
        raise InputError(_("Two columns would be called “{name}”. Rename the score.").format(name=repeated))
    while label in columns or label in others:
        label += "_"
    extra = {name: _array(values) for name, values in others.items()}
    return _of_columns({label: cells, **columns, **extra}), label, list(columns)


def _is_pandas(data: Any, *kinds: str) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(data, tuple(getattr(pandas, kind) for kind in kinds))


def _is_series(data: Any) -> bool:
    return isinstance(data, pa.Array | pa.ChunkedArray) or (hasattr(data, "dtype") and hasattr(data, "name"))


def _columns(data: Any, name: str) -> dict[str, Arrow]:
    """`name` is for a column that has none. Those of a matrix are numbered from 0, as scikit-learn's classes are."""
    if isinstance(data, Mapping):
        return {str(key): _array(values) for key, values in data.items()}
    if _is_series(data):
        own = getattr(data, "name", None)
        return {name if own in (None, "") else str(own): _array(data)}
    if _is_pandas(data, "DataFrame"):
        return {str(key): _array(values) for key, values in data.items()}
    if hasattr(data, "__arrow_c_stream__"):
        table = as_frame(data).cells
        return dict(zip(table.column_names, table.columns, strict=True))
    if names := getattr(getattr(data, "dtype", None), "names", None):
        return {each: _array(data[each]) for each in names}
    if isinstance(data, list | tuple) and not (data and np.ndim(data[0])):
        return {name: _array(data)}
    try:
        matrix = np.asanyarray(data)
    except ValueError:  # rows of unequal lengths
        matrix = np.empty(())
    if matrix.ndim != 2:
        return {name: _array(matrix)}
    width = matrix.shape[1]
    return {f"{name}_{place}" if width > 1 else name: _array(matrix[:, place]) for place in range(width)}


def _of_columns(columns: Mapping[str, Arrow]) -> Frame:
    if len({len(cells) for cells in columns.values()}) > 1:
        lengths = ", ".join(f"{name} {len(cells):,}" for name, cells in columns.items())
        raise InputError(_("The columns differ in length: {lengths}.").format(lengths=lengths))
    return Frame(pa.table(dict(columns)))


def _of_pandas(frame: Any) -> Frame:
    """An index that has a name is a column too."""
    own = frame.copy(deep=sys.modules["pandas"].__version__.startswith("2."))  # later ones copy on writing
    columns = [(name, own.index.get_level_values(name)) for name in own.index.names if name and name not in own.columns]
    columns += own.items()
    names = [" ".join(map(str, name)) if isinstance(name, tuple) else str(name) for name, _values in columns]
    return Frame(pa.table([_converted(values) for _name, values in columns], names), owner=own)


def _array(values: Any) -> Arrow:
    if isinstance(values, pa.Array | pa.ChunkedArray):
        return _plain(values)
    if _is_pandas(values, "Series", "Index", "Categorical"):
        return _converted(values.copy())
    if hasattr(values, "to_arrow"):
        return _plain(values.to_arrow())
    if isinstance(values, list | tuple):
        return _converted(values)
    array = np.array(values, subok=True)
    if array.ndim != 1:
        raise InputError(_("A column must hold one value for each row."))
    if type(array) is np.ndarray and array.dtype.kind in "biuf" and array.dtype.isnative and array.itemsize <= 8:
        return arrow.from_numpy(array)
    return _converted(array)


def _converted(values: Any) -> Arrow:
    """What Arrow has no plain type for, such as words among numbers or the bands of `pandas.cut`, is read as text."""
    try:
        cells = pa.array(values, from_pandas=True)
        kind = cells.type.value_type if pa.types.is_dictionary(cells.type) else cells.type
        if not isinstance(kind, pa.BaseExtensionType):
            return _plain(cells)
    except (pa.ArrowException, TypeError, OverflowError):
        pass
    import pandas as pd

    series = pd.Series(values)
    is_coded = isinstance(series.dtype, pd.CategoricalDtype)
    texts = series.cat.rename_categories(str) if is_coded else series.astype(object).map(str, na_action="ignore")
    return pa.array(texts, from_pandas=True)


def _plain(cells: Arrow) -> Arrow:
    """Without string views, which polars uses and few of Arrow's functions take."""
    kind = cells.type
    if pa.types.is_dictionary(kind) and pa.types.is_string_view(kind.value_type):
        return cells.cast(pa.dictionary(kind.index_type, pa.large_string(), kind.ordered))
    return arrow.as_strings(cells) if pa.types.is_string_view(kind) else cells
