"""Imports matplotlib on any thread, whatever MPLBACKEND says. Import this before any part of matplotlib.

A notebook passes its backend's name on to every program that it starts, and matplotlib refuses to load if that backend
is not installed. Files are drawn on their own canvases and need none.
"""

import importlib.util
import os
import sys
from contextlib import suppress
from importlib.machinery import PathFinder

_SEARCH_AS_PYTHON_DOES = 0x1100  # LOAD_LIBRARY_SEARCH_DEFAULT_DIRS | LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR

if sys.platform == "win32" and (_package := importlib.util.find_spec("matplotlib")):
    import ctypes

    # ft2font waits for the GIL while Windows' loader is locked, and Qt can wait for the loader while it has the GIL.
    # An import lets go of the GIL, so the window could freeze for good. A call through `PyDLL` keeps it.
    if _library := PathFinder.find_spec("ft2font", _package.submodule_search_locations):
        ctypes.PyDLL("kernel32").LoadLibraryExW(_library.origin, None, _SEARCH_AS_PYTHON_DOES)

if "matplotlib" not in sys.modules and (_backend := os.environ.pop("MPLBACKEND", None)):
    try:
        with suppress(ValueError):  # a caller's own plots keep a backend that does exist
            importlib.import_module("matplotlib").rcParams["backend"] = _backend
    finally:
        os.environ["MPLBACKEND"] = _backend
