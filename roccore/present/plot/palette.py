"""Colours. Orange is truly positive and blue truly negative; the strong shade is right and the pale one wrong."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Palette:
    paper: str  # behind plots and inputs
    panel: str
    selected: str
    grid: str
    border: str
    faint: str  # reference lines
    muted: str
    ink: str
    accent: str
    warning: str  # behind a notice
    problem: str  # behind an error
    cells: Mapping[str, str]
    on_cells: Mapping[str, str]  # text on a cell's colour
    curves: tuple[str, ...]  # no orange or blue: those belong to the cells


LIGHT = Palette(
    paper="#ffffff",
    panel="#f6f7f9",
    selected="#e5eaf5",
    grid="#eceef1",
    border="#d9dde4",
    faint="#b9c0cc",
    muted="#5f6980",
    ink="#1b2230",
    accent="#1769aa",
    warning="#fdf3d7",
    problem="#fde4e1",
    cells={"tp": "#cf5a08", "fn": "#f7c9a3", "fp": "#a9cdea", "tn": "#1769aa"},
    on_cells={"tp": "#ffffff", "fn": "#1b2230", "fp": "#1b2230", "tn": "#ffffff"},
    curves=(
        *("#1b2230", "#2a9d8f", "#8e5bc7", "#d1477a", "#7d9a1d", "#8a6240"),
        *("#7c8698", "#c9a100", "#e26fe0", "#5a1f7a", "#1c6b35", "#c1121f"),
    ),
)

DARK = Palette(
    paper="#15181e",
    panel="#1e222a",
    selected="#2d3546",
    grid="#252a33",
    border="#3a414e",
    faint="#596273",
    muted="#9ca6b8",
    ink="#e9ecf2",
    accent="#62aaea",
    warning="#453a17",
    problem="#502623",
    cells={"tp": "#cf5a08", "fn": "#f0c19a", "fp": "#a3c7e6", "tn": "#2276bd"},
    on_cells=LIGHT.on_cells,
    curves=(
        *("#e9ecf2", "#3fc1b0", "#b48be6", "#ee79a5", "#a9c940", "#c29a76"),
        *("#8f99ab", "#e8c531", "#e84fe0", "#7d5cf0", "#2f9e4f", "#f0483e"),
    ),
)

GREY = Palette(
    paper="#ffffff",
    panel="#f7f7f7",
    selected="#e8e8e8",
    grid="#eeeeee",
    border="#c8c8c8",
    faint="#b0b0b0",
    muted="#555555",
    ink="#000000",
    accent="#000000",
    warning="#eeeeee",
    problem="#dddddd",
    cells={"tp": "#303030", "fn": "#b4b4b4", "fp": "#d6d6d6", "tn": "#686868"},
    on_cells={"tp": "#ffffff", "fn": "#000000", "fp": "#000000", "tn": "#ffffff"},
    curves=("#000000", "#6e6e6e", "#a4a4a4"),
)


def mixed(one: str, other: str, share: float) -> str:
    """The colour that has this share of `other`."""
    pairs = zip(bytes.fromhex(one[1:]), bytes.fromhex(other[1:]), strict=True)
    return "#" + bytes(round(a + (b - a) * share) for a, b in pairs).hex()


def greyed(colour: str) -> str:
    """The grey of the same luma (ITU-R BT.601)."""
    red, green, blue = bytes.fromhex(colour[1:])
    return "#" + f"{round(0.299 * red + 0.587 * green + 0.114 * blue):02x}" * 3
