"""The total cost of the errors against the threshold, with the thresholds that overspend a budget shaded."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from roccore.analysis import Analysis, Result
from roccore.analysis.costs import budget_of, has_costs
from roccore.i18n import _
from roccore.present.plot.figure import Area, Entry, Layer
from roccore.present.plot.scales import Scale
from roccore.present.plot.score_scale import score_axis
from roccore.present.plot.viewport import Viewport
from roccore.present.text import numbers
from roccore.present.views.scores import ScoreScene
from roccore.stats.core import curve_search
from roccore.stats.core.curve import Counts, Point
from roccore.stats.core.measures import total
from roccore.stats.operating.budgets import within_budget
from roccore.stats.operating.rule_kinds import Parameters

_SHADE = 0.5


class TotalCost(ScoreScene):
    zooms_y = True
    corners = ("lower right", "lower left", "upper right", "upper left")

    @staticmethod
    def why_not(analysis: Analysis) -> str:
        return "" if has_costs(analysis.settings) else _("First say what the errors cost, under Costs and prevalence.")

    def set_up(self) -> None:
        curve, settings = self.active.curve, self.analysis.settings
        self.x, score = score_axis(self.active)
        self.x_label, self.y_label = _("Threshold of {score}").format(score=score), _("Total cost")
        if share := settings.costs.prevalence:
            text = _("{measure} at a prevalence of {share}")
            self.y_label = text.format(measure=self.y_label, share=numbers.level(share))
        grid = np.linspace(0, 1, 200)
        self.y = Scale(0, float(self._cost(curve.outline(grid, grid)).max()) or 1, margin=0.025)
        self._overspent = None  # the strictest threshold that flags too many
        if (limit := budget_of(settings)) is not None:
            allowed = within_budget(curve, Parameters(limit, settings.costs, None))
            self._overspent = curve_search.first_score(curve, lambda tp, fp: not allowed(tp, fp))

    def _cost(self, counts: Point | Counts) -> Any:
        return total("expected_cost", counts, self.analysis.settings.costs)

    def layers(self, viewport: Viewport) -> Iterator[Layer]:
        if self._overspent is not None:
            ends = self.line_position(self.active, float(self._overspent)), self.x.limits[self.forwards > 0]
            x, (low, high) = np.clip(ends, *viewport.x).repeat(2), viewport.y
            yield Area(x, np.array([low, high, high, low]), self.palette.warning, _SHADE)
        x, counts = self.sweep(self.active, viewport)
        yield self.curve_line(self.active, x, self._cost(counts), viewport)

    def legend(self) -> list[Entry]:
        over = [] if self._overspent is None else [Entry(_("Over budget"), fill=self.palette.warning, opacity=_SHADE)]
        return [Entry(self.name(self.active), self.strokes[self.active]), *over]

    def position(self, result: Result, point: Point) -> tuple[float, float]:
        return self.line_position(result, point.threshold), float(self._cost(point))

    def marker_layers(self, analysis: Analysis, viewport: Viewport) -> list[Layer]:
        x, y = self.position(self.active, analysis.point)
        spots = [
            (viewport.across(x) + 8 * side, viewport.up(y) + 8 * level, side, level)
            for level in (-1, 1)
            for side in (1, -1)
        ]
        cost = [self.label_placer(viewport).place(numbers.number(y), self.palette.ink, spots)]
        line: list[Layer] = [self.threshold_line(x, viewport), self.threshold_label(analysis, x, viewport)]
        return [*line, *(cost if viewport.holds(x, y) else []), self.marker(x, y, 14)]
