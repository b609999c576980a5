"""Where the files that ship with the product are."""

from importlib import import_module
from pathlib import Path


def resource(*parts: str) -> Path:
    return Path(import_module("roc_explorer_resources").__path__[0], *parts)


def manual_folder() -> Path:
    return Path(import_module("roc_explorer_manual").__path__[0])
