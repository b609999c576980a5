"""The drawer's tabs: one for each tab of the sections, then the window's own. A page is made when first shown."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pkgutil import resolve_name

from PySide6.QtWidgets import QWidget

from app.panels.drawer.section_page import SectionPage
from app.state.session import Session
from roccore.analysis import Analysis
from roccore.i18n import N_
from roccore.present.sections import TABS
from roccore.settings import Settings


def _imported(name: str) -> Callable[[object], QWidget]:
    """Makes the panel "module:Class" of `app.panels`, which is imported only then, to keep the launch quick."""
    return lambda argument: resolve_name(f"app.panels.{name}")(argument)


# Optional controls for a section's tab, by the tab's key. They follow its tables, or lead if their "first" is set.
CONTROLS: dict[str, Callable[[SectionPage], QWidget]] = {
    "summary": _imported("results.auc:AucControls"),
    "comparisons": _imported("results.comparisons:SameCasesControls"),
    "validation": _imported("results.validation:ValidationControls"),
    "screening": _imported("results.screening:ScreeningControls"),
    "slices": _imported("results.slices:SliceControls"),
    "calibration": _imported("results.calibration:CalibrationControls"),
    "detection": _imported("results.detection:DetectionControls"),
    "confusions": _imported("results.confusions:ClassMatrix"),
    "pins": _imported("results.pins:PinControls"),
    "gate": _imported("results.gate:GateControls"),
}


@dataclass(frozen=True)
class DrawerTab:
    title: str  # pass it to `_`
    make_page: Callable[[Session], QWidget]
    why_not: Callable[[Analysis], str | None] = lambda _analysis: None
    view: str | None = None  # the plot that the Analyse menu shows with it
    on_request: bool = False  # its tab shows only once it has been opened
    switch_on: Callable[[Analysis], Settings | None] = lambda _analysis: None  # as in a section


DRAWER_TABS = {
    **{
        tab.key: DrawerTab(
            tab.title,
            partial(SectionPage, tab=tab, controls=CONTROLS.get(tab.key)),
            tab.why_not,
            tab.view,
            switch_on=tab.sections[0].switch_on,
        )
        for tab in TABS
    },
    "rows": DrawerTab(N_("Rows"), _imported("rows.panel:RowsPanel")),
    "working": DrawerTab(N_("The working"), _imported("results.working:WorkingPanel")),
    "costs": DrawerTab(N_("Costs and prevalence"), _imported("threshold.costs:CostsPanel"), on_request=True),
}
