"""Bringing the JSON of an older project up to today's format, a version at a time."""

from collections.abc import Callable
from typing import Any

from roccore.settings import MODEL_IF_SURE

PROJECT_VERSION = 2


def _from_version_1(document: dict[str, Any]) -> None:
    """Its one analysis needs no name. Its rows stay as they were read then, without any question about them."""
    settings = document.get("settings")
    sources = settings.get("sources") if isinstance(settings, dict) else None
    for source in sources if isinstance(sources, list) else ():
        if isinstance(source, dict):
            source.setdefault("model", MODEL_IF_SURE)
            source.setdefault("gather", "")


# By the version that each starts from. A step changes the JSON in place, and leaves damage for the reader to report.
MIGRATIONS: dict[int, Callable[[dict[str, Any]], None]] = {1: _from_version_1}


def migrated(document: dict[str, Any], version: int) -> dict[str, Any]:
    for start, step in MIGRATIONS.items():
        if start >= version:
            step(document)
    return document
