import os
import subprocess
import sys

import pytest

from tests.support import CLINIC

SCRIPT = """
import os, sys
from roccore.cli import main
assert main(["analyze", sys.argv[1], "--export", sys.argv[2]]) == 0
import matplotlib
print(os.environ["MPLBACKEND"], matplotlib.get_backend(auto_select=False), file=sys.stderr)
"""


@pytest.mark.parametrize(("backend", "kept"), [("not_installed_here", "None"), ("svg", "svg")])
def test_a_figure_is_written_whatever_backend_a_notebook_passed_on(tmp_path, backend, kept):
    command = [sys.executable, "-c", SCRIPT, CLINIC, tmp_path / "a.png"]
    done = subprocess.run(command, env=os.environ | {"MPLBACKEND": backend}, capture_output=True, text=True, check=True)
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")
    assert done.stderr.split()[-2:] == [backend, kept]
