"""Delta Lake, Iceberg and Hudi tables, whose folders keep replaced and deleted rows beside the live ones.

A Delta Lake table is read by its log, where that only adds and removes whole files. Any other is refused.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import pyarrow.parquet as pq

from roccore.errors import InputError
from roccore.i18n import _
from roccore.tasks import checkpoint

DELTA = "Delta Lake"
# Those that change nothing in how a file is read, or whose use shows in the log and is checked there.
_KNOWN_FEATURES = {"timestampNtz", "vacuumProtocolCheck", "deletionVectors", "columnMapping", "variantType"}


def table_around(folder: Path) -> tuple[str, Path] | None:
    """The format and the top folder of the table that this folder is, or is a part of."""
    folder = folder.resolve()
    for root in (folder, *folder.parents):
        kind = table_at(root)
        if kind and (kind != "Iceberg" or root == folder or folder.relative_to(root).parts[0] in ("data", "metadata")):
            return kind, root
    return None


def table_at(folder: Path) -> str | None:
    with suppress(PermissionError):  # of a folder further up
        if (folder / "_delta_log").is_dir():
            return DELTA
        if (folder / ".hoodie").is_dir() or (folder / ".hoodie_partition_metadata").is_file():
            return "Hudi"
        if any((folder / "metadata").glob("*.metadata.json*")):
            return "Iceberg"
    return None


def refusal(kind: str, root: Path) -> InputError:
    message = _(
        "{name} is a table in the {format} format, and its files alone do not show its current rows. "
        "Query it with a program that knows the format, such as Spark, and save the result as plain Parquet or CSV."
    )
    return InputError(message.format(name=root.name, format=kind))


def live_parts(kind: str, root: Path) -> dict[Path, dict[str, str]]:
    """The files of the table's latest version, each with the values of its partition."""
    if kind != DELTA:
        raise refusal(kind, root)
    live: dict[str, Any] = {}
    latest: dict[str, Any] = {}
    try:
        for actions in _versions(root):
            for action in actions:
                if action.get("remove"):
                    live.pop(unquote(action["remove"]["path"]), None)
                latest |= {key: action[key] for key in ("protocol", "metaData") if action.get(key)}
            live |= {unquote(action["add"]["path"]): action["add"] for action in actions if action.get("add")}
        is_plain = (
            latest["protocol"]["minReaderVersion"] <= 3
            and _KNOWN_FEATURES.issuperset(latest["protocol"].get("readerFeatures") or ())
            and dict(latest["metaData"].get("configuration") or ()).get("delta.columnMapping.mode", "none") == "none"
            and not any(part.get("deletionVector") for part in live.values())
        )
        parts = {
            root / path: {key: value or "" for key, value in dict(part["partitionValues"]).items()}
            for path, part in live.items()
        }
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise refusal(kind, root) from error
    if not is_plain or not all(root in part.resolve().parents and part.is_file() for part in parts):
        raise refusal(kind, root)
    return parts


def _versions(root: Path) -> Iterator[list[dict[str, Any]]]:
    """The actions of the last checkpoint, and of each commit after it. A gap in the log raises KeyError."""
    log = {entry.name: entry for entry in (root / "_delta_log").iterdir() if re.match(r"\d{20}\.", entry.name)}
    start = max((int(name[:20]) for name in log if name[20:] == ".checkpoint.parquet"), default=-1)
    if start >= 0:
        with log[f"{start:020}.checkpoint.parquet"].open("rb") as stream:
            wanted = ["add.path", "add.partitionValues", "add.deletionVector", "protocol", "metaData.configuration"]
            yield pq.ParquetFile(stream).read(wanted).to_pylist()
    for version in range(start + 1, max(int(name[:20]) for name in log) + 1):
        checkpoint()
        yield [json.loads(line) for line in log[f"{version:020}.json"].read_bytes().splitlines() if line.strip()]
