"""A virtual X screen whose pixels can be read as they change."""

import os
import struct
import subprocess
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np

WIDTH, HEIGHT = 1440, 900


@dataclass(frozen=True)
class Screen:
    environment: dict
    pixels: np.ndarray  # 0xRRGGBB in the low three bytes

    def columns_with(self, colour, row):
        return np.flatnonzero(self.pixels[row] & 0xFFFFFF == int(colour[1:], 16))


@contextmanager
def virtual_screen():
    with tempfile.TemporaryDirectory() as folder:
        command = ["Xvfb", "-displayfd", "1", "-screen", "0", f"{WIDTH}x{HEIGHT}x24", "-fbdir", folder, "-noreset"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
            try:
                display = ":" + server.stdout.readline().strip()
                path = Path(folder, "Xvfb_screen0")
                header = struct.unpack(">25I", path.read_bytes()[:100])  # XWD: its size, and the number of colours
                pixels = np.memmap(path, "<u4", "r", header[0] + 12 * header[19], (HEIGHT, WIDTH))
                own = {"DISPLAY": display, "QT_QPA_PLATFORM": "xcb", "ROC_EXPLORER_HOME": folder}
                yield Screen({**os.environ, **own, "LANGUAGE": "en"}, pixels)
            finally:
                server.terminate()
