"""The controls of the Summary tab: the partial AUC's range, and the methods behind every interval."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QWidget

from app import widgets
from app.panels.base import BasePanel
from app.panels.drawer.section_page import SectionPage
from app.widgets.number_box import NumberBox
from roccore.analysis import Analysis, edits
from roccore.analysis.checks import FEWEST_RESAMPLES, MOST_SEED
from roccore.i18n import _
from roccore.settings import PartialRange
from roccore.stats.inference.resampling import MOST_RESAMPLES

_USUAL_RANGE = PartialRange("specificity", 0.8, 1.0)


class AucControls(BasePanel):
    def __init__(self, page: SectionPage) -> None:
        super().__init__(page.session)
        self.focus = widgets.Choice(
            _("Partial AUC"),
            [(_("none"), None), (_("over specificity"), "specificity"), (_("over sensitivity"), "sensitivity")],
        )
        self.low = NumberBox(_("From"), 0, 1, percent=True)
        self.high = NumberBox(_("to"), 0, 1, percent=True)
        self._range = QWidget()
        self._range.setLayout(widgets.row(None, widgets.label(_("From")), self.low, widgets.label(_("to")), self.high))
        for changed in (self.focus.chosen, self.low.entered, self.high.entered):
            changed.connect(self._on_range)

        self.level = NumberBox(_("Confidence level"), 0.5, 0.99999, percent=True)
        self.auc_interval = widgets.Choice(
            _("AUC interval"),
            [(_("recommended"), "default"), (_("classic"), "delong"), (_("bootstrap"), "bootstrap")],
        )
        self.proportions = widgets.Choice(
            _("Rate intervals"), [(_("Wilson"), "wilson"), (_("Clopper-Pearson"), "clopper-pearson")]
        )
        self.resamples = NumberBox(_("Bootstrap resamples"), FEWEST_RESAMPLES, MOST_RESAMPLES, whole=True)
        self.seed = NumberBox(_("Random seed"), 0, MOST_SEED, whole=True)
        self.seed.setSingleStep(1)
        self.level.entered.connect(lambda level: self._set(level=level))
        self.auc_interval.chosen.connect(lambda method: self._set(auc_interval=method))
        self.proportions.chosen.connect(lambda method: self._set(proportions=method))
        self.resamples.entered.connect(lambda count: self._set(resamples=int(count)))
        self.seed.entered.connect(lambda seed: self._set(seed=int(seed)))
        columns = (
            (widgets.named(self.focus), self._range),
            map(widgets.named, (self.level, self.auc_interval, self.proportions)),
            map(widgets.named, (self.resamples, self.seed)),
        )
        self.setLayout(widgets.row(*(widgets.column(*parts, None, spacing=4) for parts in columns), spacing=32))

    def show_analysis(self, analysis: Analysis) -> None:
        methods, partial_range = analysis.settings.methods, analysis.settings.partial
        self.focus.select(partial_range and partial_range.focus)
        self._range.setVisible(partial_range is not None)
        self.low.show_number((partial_range or _USUAL_RANGE).low)
        self.high.show_number((partial_range or _USUAL_RANGE).high)
        self.level.show_number(methods.level)
        self.auc_interval.select(methods.auc_interval)
        self.proportions.select(methods.proportions)
        self.resamples.show_number(methods.resamples)
        self.seed.show_number(methods.seed)

    def _set(self, **changes: Any) -> None:
        self.session.edit(partial(edits.with_methods, **changes))

    def _on_range(self) -> None:
        focus: Any = self.focus.value
        chosen = focus and PartialRange(focus, *sorted((self.low.number, self.high.number)))
        self.session.edit(lambda settings: replace(settings, partial=chosen))
