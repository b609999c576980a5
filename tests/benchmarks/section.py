"""Prints one section's table. Arguments: its name, the folder, the large size and the seed."""

import sys
from importlib import import_module
from pathlib import Path

from tests.benchmarks.inputs import Inputs

SECTIONS = {
    "arrays": ("arrays", "Python API"),
    "shapes": ("arrays", "AUC from arrays, against the fastest peer"),
    "command": ("commands", "Command line, whole process"),
    "files": ("commands", "File shapes, whole process, against a polars + rapidstats script"),
    "features": ("features", "Each feature from the command line, against a plain analysis of the same file"),
    "scores": ("scores", "Several scores, weights and clusters, whole process"),
    "transposed": ("transposed", "A row for each gene, whole process"),
    "groups": ("groups", "Changing the bands of a loaded table"),
    "filters": ("filters", "Changing a filter"),
    "combination": ("combination", "A fitted and cross-validated combination"),
    "screening": ("screening", "Many markers, whole process"),
    "follow_up": ("follow_up", "Time-dependent AUC"),
    "slices": ("slices", "Weak spots"),
    "classes": ("classes", "Many classes"),
    "launch": ("launch", "Launch"),
    "notebook": ("notebook", "From a data frame to the window"),
    "drag": ("window", "Dragging, from pointer event to painted frame"),
    "stalls": ("stalls", "The window while it works"),
    "scale": ("commands", "100 million rows"),
}

if __name__ == "__main__":
    name, folder, rows, seed = sys.argv[1:]
    module, title = SECTIONS[name]
    print(f"\n## {title}\n")
    measure = getattr(import_module(f"tests.benchmarks.{module}"), name)
    for place, cells in enumerate(measure(Inputs(Path(folder), int(rows), int(seed)))):
        print("| " + " | ".join(cells) + " |" + ("\n" + "|---" * len(cells) + "|") * (not place), flush=True)
