"""Rows are left out by number, so that choice lapses when a file is read again and is no longer the same."""

from collections.abc import Collection
from dataclasses import replace

from roccore.analysis.results import Analysis
from roccore.data.layouts import files_of
from roccore.settings import Settings


def stamps(analysis: Analysis) -> dict[str, object]:
    """By path, the size and date that each file had when it was read."""
    return {table.file.path: table.stamp for dataset in analysis.datasets for table in dataset.files}


def with_rows_put_back(settings: Settings, changed: Collection[str]) -> Settings:
    sources = (
        replace(source, left_out=()) if any(file.path in changed for file in files_of(source)) else source
        for source in settings.sources
    )
    return replace(settings, sources=tuple(sources))
