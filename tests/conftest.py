import os
import sys
from pathlib import Path

from hypothesis import settings

# The scripts there import each other by their bare names, as they do when one of them is run.
sys.path.append(str(Path(__file__).parents[1] / "packaging"))

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")
