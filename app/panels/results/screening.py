"""The controls of the screening's tab."""

from functools import partial

from app import widgets
from app.panels.base import BasePanel
from app.panels.drawer.section_page import SectionPage
from roccore.analysis import edits
from roccore.i18n import _


class ScreeningControls(BasePanel):
    def __init__(self, page: SectionPage) -> None:
        super().__init__(page.session)
        self.stop = widgets.button(_("Stop screening"), self._stop, "link")
        self.stop.setToolTip(widgets.tooltip(_("The scores on show then count as named in advance.")))
        self.setLayout(widgets.column(widgets.row(self.stop, None), None))

    def _stop(self) -> None:
        if analysis := self.session.analysis:
            self.session.edit(partial(edits.with_source, index=analysis.active.key.source, screen=False))
