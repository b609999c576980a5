"""Analyses of synthetic arrays, and scenes of them, for the tests of the views."""

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from roccore.analysis import Analyzer
from roccore.present.plot.figure import Line
from roccore.present.plot.palette import LIGHT
from roccore.present.plot.viewport import Viewport
from roccore.present.views import VIEWS
from roccore.settings import File, Settings, Source
from tests.support import CLINIC

ON_SCREEN = [name for name, view in VIEWS.items() if view.scene]


def binormal(rows, share=0.3, shift=1.5, seed=0):
    random = np.random.default_rng(seed)
    truth = random.random(rows) < share
    return truth, random.normal(size=rows) + shift * truth


def write_scores(folder, truth, scores):
    path = folder / "synthetic.parquet"
    pq.write_table(pa.table({"label": np.asarray(truth, np.int8), "score": scores}), path)
    return path


def analyse(folder, truth, scores, direction="higher", **settings):
    file = File(str(write_scores(folder, truth, scores)))
    return Analyzer().run(Settings((Source(file, "label", scores=("score",), direction=direction),), **settings))


def clinic(scores=("risk", "marker"), group=None, threshold=None, **settings):
    source = Source(File(str(CLINIC)), "disease", scores=scores, group=group, threshold=threshold)
    return Analyzer().run(Settings((source,), **settings))


def staged(name, analysis, width=400, height=400):
    scene = VIEWS[name].scene(analysis, LIGHT)
    return scene, Viewport(*scene.home, width, height)


def of_kind(layers, kind):
    return [layer for layer in layers if isinstance(layer, kind)]


def line_named(figure, name):
    (line,) = [line for line in of_kind(figure.layers, Line) if line.name == name]
    return line
