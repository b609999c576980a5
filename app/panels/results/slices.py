"""The controls of the Weak spots tab."""

from dataclasses import replace
from functools import partial

from app import widgets
from app.panels.base import BasePanel
from app.panels.drawer.section_page import SectionPage
from roccore.i18n import _


class SliceControls(BasePanel):
    def __init__(self, page: SectionPage) -> None:
        super().__init__(page.session)
        self.stop = widgets.button(
            _("Turn off weak spots"), lambda: self.session.edit(partial(replace, slices=False)), "link"
        )
        self.setLayout(widgets.column(widgets.row(self.stop, None), None))
