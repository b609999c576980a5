import atexit
import os
import sys
import tempfile
from pathlib import Path

from hypothesis import settings

# The scripts there import each other by their bare names, as they do when one of them is run.
sys.path.append(str(Path(__file__).parents[1] / "packaging"))

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
if sys.platform == "win32":  # there, that platform has no fonts unless it is told where they are
    os.environ.setdefault("QT_QPA_FONTDIR", str(Path(os.environ["WINDIR"], "Fonts")))

# No test, nor any program that one starts, may touch the user's own preferences or last analysis.
_home = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
atexit.register(_home.cleanup)
os.environ["ROC_EXPLORER_HOME"] = _home.name

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")
