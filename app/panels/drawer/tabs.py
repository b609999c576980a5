"""The drawer's tabs: one for each tab of the sections, then the window's own. A page is made when first shown."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtWidgets import QWidget

from app.panels.drawer.section_page import SectionPage
from app.panels.results.auc import AucControls
from app.panels.results.calibration import CalibrationControls
from app.panels.results.comparisons import SameCasesControls
from app.panels.results.confusions import ClassMatrix
from app.panels.results.detection import DetectionControls
from app.panels.results.gate import GateControls
from app.panels.results.pins import PinControls
from app.panels.results.screening import ScreeningControls
from app.panels.results.slices import SliceControls
from app.panels.results.validation import ValidationControls
from app.panels.results.working import WorkingPanel
from app.panels.threshold.costs import CostsPanel
from app.state.session import Session
from roccore.analysis import Analysis
from roccore.i18n import N_
from roccore.present.sections import TABS
from roccore.settings import Settings

# Optional controls for a section's tab, by the tab's key. They follow its tables, or lead if their "first" is set.
CONTROLS: dict[str, Callable[[SectionPage], QWidget]] = {
    "summary": AucControls,
    "comparisons": SameCasesControls,
    "validation": ValidationControls,
    "screening": ScreeningControls,
    "slices": SliceControls,
    "calibration": CalibrationControls,
    "detection": DetectionControls,
    "confusions": ClassMatrix,
    "pins": PinControls,
    "gate": GateControls,
}


@dataclass(frozen=True)
class DrawerTab:
    title: str  # pass it to `_`
    make_page: Callable[[Session], QWidget]
    why_not: Callable[[Analysis], str | None] = lambda _analysis: None
    view: str | None = None  # the plot that the Analyse menu shows with it
    on_request: bool = False  # its tab shows only once it has been opened
    switch_on: Callable[[Analysis], Settings | None] = lambda _analysis: None  # as in a section


def _rows_page(session: Session) -> QWidget:
    from app.panels.rows.panel import RowsPanel  # it imports the exporters, which would slow the launch

    return RowsPanel(session)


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
    "rows": DrawerTab(N_("Rows"), _rows_page),
    "working": DrawerTab(N_("The working"), WorkingPanel),
    "costs": DrawerTab(N_("Costs and prevalence"), CostsPanel, on_request=True),
}
