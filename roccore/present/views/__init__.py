"""The views. A new one is a module with a `Scene` or a `MarkerScene`, and a row of `VIEWS`."""

from dataclasses import dataclass, replace

from roccore.analysis import Analysis
from roccore.i18n import N_
from roccore.present.plot.curve_styles import score_colour
from roccore.present.plot.figure import TEXT_SIZE, Figure
from roccore.present.plot.palette import GREY, LIGHT, Palette
from roccore.present.plot.viewport import Viewport
from roccore.present.views.by_group import ByGroup
from roccore.present.views.calibration import Reliability
from roccore.present.views.cost import TotalCost
from roccore.present.views.det import Det
from roccore.present.views.distribution import Distribution
from roccore.present.views.dots import DotsAndBoxes
from roccore.present.views.gain import Gain, Lift
from roccore.present.views.markers import MarkerScene
from roccore.present.views.matrix import matrix_figure
from roccore.present.views.net_benefit import NetBenefit
from roccore.present.views.over_time import OverTime
from roccore.present.views.pr import PrecisionRecall
from roccore.present.views.roc import Roc
from roccore.present.views.scene import Scene, run_work
from roccore.present.views.threshold import ByThreshold
from roccore.settings import FigureStyle

__all__ = ["AXES_ROOM", "MATRIX_ROOM", "VIEWS", "View", "describe", "score_colour"]

AXES_ROOM = 60.0  # units that a renderer needs for an axis's ticks and name
MATRIX_ROOM = 12.0
_TITLE_ROOM = 28.0


@dataclass(frozen=True)
class View:
    title: str  # pass it to `_`
    scene: type[Scene] | None  # None for the matrix, which the window shows in a panel of its own
    options: tuple[str, ...] = ()  # the fields of `Display` that it follows
    always_listed: bool = True  # otherwise the window offers it only where it applies

    def prepare(self, analysis: Analysis, style: FigureStyle | None = None) -> None:
        """Do all of the view's slow work."""
        while self.scene and (work := self.scene(analysis, LIGHT, style).pending):
            run_work(work)


VIEWS = {
    "roc": View(N_("ROC"), Roc, ("band", "log_fpr", "binormal")),
    "groups": View(N_("By group"), ByGroup, always_listed=False),
    "cost": View(N_("Total cost"), TotalCost, always_listed=False),
    "pr": View(N_("Precision–recall"), PrecisionRecall),
    "det": View(N_("DET"), Det, ("band", "binormal")),
    "threshold": View(N_("By threshold"), ByThreshold, ("measures",)),
    "distribution": View(N_("Distribution"), Distribution),
    "calibration": View(N_("Calibration"), Reliability, ("band",)),
    "net-benefit": View(N_("Net benefit"), NetBenefit),
    "dots": View(N_("Dot and box"), DotsAndBoxes),
    "time": View(N_("Over time"), OverTime, ("band",)),
    "gain": View(N_("Gain"), Gain),
    "lift": View(N_("Lift"), Lift),
    "matrix": View(N_("Confusion matrix"), None),
}


def describe(name: str, analysis: Analysis, palette: Palette, style: FigureStyle, pixels: tuple[int, int]) -> Figure:
    """A view for a file, once all its slow work is done. `pixels` is the figure's width and height at `style.dpi`."""
    view, palette = VIEWS[name], GREY if style.greyscale else palette
    density = style.dpi / 72 * style.font_size / TEXT_SIZE
    width, height = pixels[0] / density, pixels[1] / density - _TITLE_ROOM * bool(style.title)
    if view.scene is None:
        return matrix_figure(analysis, palette, style, max(120, width - MATRIX_ROOM), max(120, height - MATRIX_ROOM))
    view.prepare(analysis, style)
    scene = view.scene(analysis, palette, style)
    if scene.message:
        return Figure(title=style.title, message=scene.message)
    width, height = max(60, width - AXES_ROOM), max(60, height - AXES_ROOM)
    if scene.square:
        width = height = min(width, height)
    viewport = Viewport(*scene.home, width, height, density)
    figure = scene.static_figure(viewport)
    markers = scene.threshold_layers(analysis, viewport) if style.marker and isinstance(scene, MarkerScene) else ()
    return replace(
        figure,
        x=replace(figure.x, label=style.x_label or figure.x.label, grid=style.grid and figure.x.grid),
        y=replace(figure.y, label=style.y_label or figure.y.label, grid=style.grid and figure.y.grid),
        layers=[*figure.layers, *markers],
        title=style.title,
    )
