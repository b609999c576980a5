"""Imports matplotlib whatever MPLBACKEND says. Import this before any part of matplotlib.

A notebook passes its backend's name on to every program that it starts, and matplotlib refuses to load if that backend
is not installed. Files are drawn on their own canvases and need none.
"""

import importlib
import os
import sys
from contextlib import suppress

if "matplotlib" not in sys.modules and (_backend := os.environ.pop("MPLBACKEND", None)):
    try:
        with suppress(ValueError):  # a caller's own plots keep a backend that does exist
            importlib.import_module("matplotlib").rcParams["backend"] = _backend
    finally:
        os.environ["MPLBACKEND"] = _backend
