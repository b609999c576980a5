"""The text files of LIBSVM and LIBLINEAR: predicted probabilities, and sparse data that begin with the truth."""

import re
from dataclasses import replace

import numpy as np

from roccore.data.readers.base import LoadedTable
from roccore.data.readers.text.dialect import Dialect
from roccore.data.readers.text.stream import TextStream
from roccore.data.table import arrow
from roccore.data.table.table import LineMap, Table
from roccore.i18n import _
from roccore.settings import File

CLASS_LINE = re.compile(rb"labels(?: -?\d+){2,} ?[\r\n]")
_SPARSE_ROW = re.compile(rb"[-+]?[\d.]++(?>(?:[ \t]++(?:\d++|qid):[-+.\deE]++)*)\s*+(?:#.*)?")


def with_class_names(dialect: Dialect) -> Dialect:
    """Under "labels 1 -1" stand the predicted class and each class's probability. "labels" is not the truth."""
    first, *classes = dialect.names or [""]
    if first != "labels" or dialect.syntax.separator != " " or len(classes) < 2:
        return dialect
    try:
        rows = np.array(dialect.body.rows, float)
        is_predicted = rows[:, :1] == np.array(classes, float)
        if not np.array_equal(rows[:, 1:][is_predicted], rows[:, 1:].max(axis=1)):
            return dialect
    except (ValueError, IndexError):
        return dialect
    return replace(dialect, names=["predicted", *(f"probability {name}" for name in classes)])


def is_sparse(sample: bytes) -> bool:
    """Rows such as "+1 1:0.35 4:-0.96". Times of day, as in "1 12:30", are not."""
    rows = [line.strip() for line in sample[:65536].splitlines()[:50] if line.strip() and line[:1] != b"#"]
    whole = rows[:-1] or [row.rpartition(b" ")[0] for row in rows]
    if not whole or not all(map(_SPARSE_ROW.fullmatch, whole)):
        return False
    return not all(re.fullmatch(rb"\d\d?:[0-5]\d", field) for row in whole for field in row.split()[1:])


def read_labels(file: File, stream: TextStream) -> Table:
    labels = {
        number: line.split(maxsplit=1)[0]
        for number, line in enumerate(stream.lines(), 1)
        if line.strip() and not line.startswith("#")
    }
    note = _("{name} is in LIBSVM's sparse format. Only its labels were read.").format(name=stream.name)
    table = LoadedTable(file, ["label"], [arrow.from_texts(labels.values())], notes=[note])
    table.line_map = LineMap.of(np.array(list(labels)))
    return table
