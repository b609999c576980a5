import csv
import shutil
from pathlib import Path

import pytest

from roccore.analysis import Analyzer
from roccore.settings import File, Settings, Source

TESTS = Path(__file__).parents[1]
HOSTILE = ["=1+2", "<b>x</b>", "$x^$", "a \"b\" 'c'", "风险评分", "_x\\|[*]--%", "<r>x</r>", "@SUM(A1)"]


@pytest.fixture
def analyse():
    """analyse(path, label="y", scores=("s",), settings={"cutoff": "f1"})"""

    def run(path, settings=None, **source):
        return Analyzer().run(Settings((Source(File(str(path)), **source),), **(settings or {})))

    return run


@pytest.fixture
def clinic_path(tmp_path):
    (tmp_path / "ward7").mkdir()
    return Path(shutil.copy(TESTS / "reference" / "clinic.csv", tmp_path / "ward7"))


@pytest.fixture
def clinic(analyse, clinic_path):
    def run(**choices):
        return analyse(clinic_path, **{"label": "disease", "scores": ("risk",), **choices})

    return run


@pytest.fixture
def table_file(tmp_path):
    def write(columns, name="data.csv"):
        with (tmp_path / name).open("w", encoding="utf-8", newline="") as stream:
            csv.writer(stream).writerows([list(columns), *zip(*columns.values(), strict=True)])
        return tmp_path / name

    return write


@pytest.fixture
def hostile_names():
    return HOSTILE


@pytest.fixture
def hostile(analyse, table_file):
    """Every awkward name is a score's; a group's has a line break in the file."""
    columns = {"y": [0, 1] * 6, "site": ["=2+3", "=2+3", "two\nlines", "two\nlines"] * 3}
    columns |= {
        name: [(row * (7 + place)) % 13 + row % 2 * 5 for row in range(12)] for place, name in enumerate(HOSTILE)
    }
    return analyse(table_file(columns), label="y", scores=tuple(HOSTILE), group="site", settings={})
