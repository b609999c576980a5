"""R's .rds, .rda and .RData files. rdata parses them, and no R code is run."""

import bz2
import gzip
import lzma
import warnings
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from rdata.parser import DEFAULT_ALTREP_MAP, CharFlags, RObject, RObjectType, parse_data

from roccore.data.readers import access
from roccore.data.readers.variables import MAX_DEPTH, Scope, chosen_table, tables_in, unread_note
from roccore.data.table import arrow, limits
from roccore.data.table.arrow import Arrow
from roccore.data.table.table import Table, display_name, unique_names
from roccore.errors import InputError
from roccore.i18n import _
from roccore.settings import File
from roccore.tasks import checkpoint, stage

_PACKINGS: dict[bytes, Any] = {b"\x1f\x8b": gzip.open, b"BZ": bz2.open, b"\xfd7": lzma.open}
_BEGINNINGS = (b"RDX", b"RDA", b"RDB", b"X\n", b"A\n", b"A\r\n", b"B\n")
_FAULTS = (ValueError, TypeError, LookupError, AttributeError, AssertionError, OverflowError, lzma.LZMAError)
_VECTORS = (RObjectType.LGL, RObjectType.INT, RObjectType.REAL, RObjectType.STR)


def read(file: File) -> Table:
    name = display_name(file)
    stage(_("Reading {name}").format(name=name))
    with access.refusing(file, *_FAULTS):
        root, encoding = _parse(file)
        reader = _Reader(name, encoding)
        top = list(reader.pairs(root)) if root.info.type is RObjectType.LIST else [("", root)]
        # A fitted model holds many vectors, which would bury the user's own tables.
        tables = tables_in(reader.scope(top, models=False)) or tables_in(reader.scope(top, models=True))
        if not tables:
            message = _("{name} holds no data frame, matrix or vector. In R, save your table with saveRDS().")
            raise InputError(message.format(name=name))
        return chosen_table(file, tables, unread_note(list(dict.fromkeys(reader.unread))))


def _parse(file: File) -> tuple[RObject, str]:
    name = display_name(file)
    with _PACKINGS.get(access.first_bytes(file)[:2], open)(file.path, "rb") as stream:
        content = b"".join(access.unpacked_chunks(file, stream, limits.MAX_WORKSPACE_BYTES))
    if not content.startswith(_BEGINNINGS):
        raise access.damaged(name, _("it is not R data packed with gzip, bzip2 or xz"))
    size = len(content)

    def expanded(expand: Any, state: RObject) -> Any:
        """R stores 1:n as three numbers."""
        nonlocal size
        size += 8 * int(state.value[0])
        limits.check_size(name, size, Path(file.path).stat().st_size, limits.MAX_WORKSPACE_BYTES)
        return expand(state)

    constructors = {
        kind: partial(expanded, expand) if kind.startswith(b"compact") else expand
        for kind, expand in DEFAULT_ALTREP_MAP.items()
    }
    try:
        with warnings.catch_warnings(action="ignore"):
            parsed = parse_data(content, altrep_constructor_dict=constructors)
    except InputError:
        raise
    except (NotImplementedError, RecursionError, *_FAULTS) as error:
        message = _(
            "{name} holds an R object that cannot be read here, such as some fitted models, or it is damaged. "
            'In R, save the table alone: saveRDS(as.data.frame(x), "x.rds"), or write.csv(x, "x.csv").'
        )
        raise InputError(message.format(name=name)) from error
    return parsed.object, file.encoding or parsed.extra.encoding or "utf-8"


class _Reader:
    """Walks the parsed objects. rdata's own conversion drops dates and value labels, and stops at the first oddity."""

    def __init__(self, name: str, encoding: str) -> None:
        self._name, self._encoding = name, encoding
        self.unread: list[str] = []  # columns of data frames

    def pairs(self, node: RObject | None) -> Iterator[tuple[str, RObject]]:
        while node is not None and node.info.type is RObjectType.LIST:
            if node.tag is not None:
                yield self._text((node.tag.referenced_object or node.tag).value), node.value[0]
            node = node.value[1]

    def scope(self, members: list[tuple[str, RObject]], *, models: bool, depth: int = 0, frame: bool = False) -> Scope:
        scope = Scope(is_table=frame)
        limits.check_columns(self._name, len(members))
        for name, member in members:
            checkpoint()
            about = dict(self.pairs(member.attributes))
            classes = self._texts(about.get("class"))
            if name.startswith(".") and not depth:  # hidden, like .Random.seed
                continue
            if member.info.type in _VECTORS:
                self._add_vector(scope, name, member, about, classes)
            elif frame:
                self.unread.append(name)
            elif member.info.type is RObjectType.VEC and depth < MAX_DEPTH:
                is_frame = "data.frame" in classes
                if is_frame or models or not classes:
                    names = unique_names(self._texts(about.get("names")) or [""] * len(member.value))
                    inner = list(zip(names, member.value, strict=True))
                    scope.inner[name] = self.scope(inner, models=models, depth=depth + 1, frame=is_frame)
        return scope

    def _add_vector(
        self, scope: Scope, name: str, vector: RObject, about: dict[str, RObject], classes: list[str]
    ) -> None:
        cells = self._cells(vector, about, classes)
        shape = about["dim"].value.tolist() if "dim" in about else [len(cells)]
        if len(shape) == 2 and 1 < shape[1] <= limits.MAX_COLUMNS:
            rows, width = shape
            own = self._texts(about["dimnames"].value[1]) if "dimnames" in about else []
            parts = (
                unique_names(own or [""] * width) if own or not name else [f"{name}.{at + 1}" for at in range(width)]
            )
            if own and (scope.is_table or not scope.columns.keys().isdisjoint(parts)):
                parts = [f"{name}.{part}" for part in parts]
            scope.columns |= {part: cells.slice(at * rows, rows) for at, part in enumerate(parts)}
            scope.has_names = bool(own or name)
        elif shape[0] == len(cells):
            name = f"{name} (2)" if name in scope.columns else name
            scope.columns[name] = cells
            scope.has_names = bool(name)
            if "labels" in about and about["labels"].info.type in _VECTORS:  # from SPSS or Stata, through haven
                codes = self._cells(about["labels"], {}, []).to_pylist()
                words = self._texts(dict(self.pairs(about["labels"].attributes)).get("names"))
                scope.value_labels[name] = access.value_labels(dict(zip(codes, words, strict=False)))
        elif scope.is_table:
            self.unread.append(name)

    def _cells(self, vector: RObject, about: dict[str, RObject], classes: list[str]) -> Arrow:
        if vector.info.type is RObjectType.STR:
            return arrow.from_texts(self._texts(vector))
        values, valid = np.ma.getdata(vector.value), ~np.ma.getmaskarray(vector.value)
        if "factor" in classes:
            levels = arrow.from_texts(self._texts(about["levels"]))
            return pa.DictionaryArray.from_arrays(
                arrow.from_numpy(values - 1, valid), levels, ordered="ordered" in classes
            )
        if "integer64" in classes:  # whole numbers in the bits of doubles
            values = values.view(np.int64)
            return arrow.from_numpy(values, values != np.iinfo(np.int64).min)
        valid &= ~np.isnan(values)
        if "na_values" in about:  # codes that SPSS declared missing
            valid &= ~np.isin(values, about["na_values"].value)
        if "na_range" in about:
            valid &= (values < about["na_range"].value[0]) | (values > about["na_range"].value[1])
        if "Date" in classes or "POSIXct" in classes:
            unit = "D" if "Date" in classes else "s"
            valid &= np.abs(values) < (2e6 if unit == "D" else 2e11)
            moments = np.floor(np.where(valid, values, 0)).astype(np.int64).astype(f"datetime64[{unit}]")
            return pa.array(moments, mask=~valid) if unit == "D" else self._local(pa.array(moments, mask=~valid), about)
        return arrow.from_numpy(values, valid)

    def _local(self, moments: Arrow, about: dict[str, RObject]) -> Arrow:
        """As clocks showed them in the column's own time zone, so that each keeps its day."""
        import pandas as pd

        zone = next(iter(self._texts(about.get("tzone"))), "") or "UTC"
        return pa.array(pd.DatetimeIndex(moments.to_pandas(), tz="UTC").tz_convert(zone).tz_localize(None))

    def _texts(self, vector: RObject | None) -> list[str]:
        return list(map(self._text, vector.value)) if vector and vector.info.type is RObjectType.STR else []

    def _text(self, cell: RObject) -> str:
        flags = cell.info.gp
        encoding = "utf-8" if flags & CharFlags.UTF8 else "cp1252" if flags & CharFlags.LATIN1 else self._encoding
        return str(cell.value or b"", encoding, "backslashreplace")
