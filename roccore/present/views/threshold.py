"""The chosen measures of the active score against its threshold."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from roccore.analysis import Analysis, Result
from roccore.i18n import _
from roccore.present.plot.curve_styles import line_styles
from roccore.present.plot.figure import Entry, Layer, Line, Stroke
from roccore.present.plot.scales import Scale, round_number
from roccore.present.plot.score_scale import score_axis
from roccore.present.plot.viewport import Viewport
from roccore.present.text import numbers, prevalence
from roccore.present.views.scores import ScoreScene
from roccore.stats.core.curve import Counts, Point
from roccore.stats.core.measures import MEASURES

COST = "expected_cost"
_SHARES = ("sensitivity", "specificity", "ppv", "npv", "accuracy", "balanced_accuracy", "fpr", "fnr")
DRAWABLE = tuple(key for key, measure in MEASURES.items() if measure.bounded or key == COST)


class ByThreshold(ScoreScene):
    corners = ("lower left", "lower right", "upper right", "upper left")
    share_axes = "y"

    @property
    def in_percent(self) -> bool:
        """Only while every measure is a share of rows."""
        return super().in_percent and set(self.analysis.settings.display.measures) <= set(_SHARES)

    def set_up(self) -> None:
        chosen = [key for key in self.analysis.settings.display.measures if key in DRAWABLE]
        if not chosen:
            self.message = _("Choose at least one measure to draw against the threshold.")
            return
        styles = line_styles(self.palette)[1:]  # the first is the colour of the threshold line
        self._measures = {key: Stroke(colour, 2.2, dash) for key, (colour, dash) in zip(chosen, styles, strict=False)}
        self.x, score = score_axis(self.active)
        self.x_label = _("Threshold of {score}").format(score=score)
        self.y_label = _(MEASURES[chosen[0]].name) if len(chosen) == 1 else _("Value")
        if share := max(prevalence.of(key, self.analysis.settings.costs) or 0 for key in chosen):
            text = _("{measure} at a prevalence of {share}")
            self.y_label = text.format(measure=self.y_label, share=numbers.level(share))
        grid = np.linspace(0, 1, 200)
        overview = self.active.curve.outline(grid, grid)
        worst = float(MEASURES[COST].value(overview, self.analysis.settings.costs).max())
        # Beside rates, a large cost is drawn as a round fraction of itself.
        power = 10 ** math.floor(math.log10(worst))
        fits = worst <= 1 or len(chosen) == 1
        self._cost_unit = 1 if fits else next(power * factor for factor in (1, 2, 5, 10) if power * factor >= worst)
        lowest = min(np.nanmin(np.append(self._value(key, overview), 0)) for key in chosen)
        self.y = Scale(math.floor(lowest * 20) / 20, worst if chosen == [COST] else 1.0, margin=0.025)

    def _value(self, key: str, counts: Point | Counts) -> Any:
        return MEASURES[key].value(counts, self.analysis.settings.costs) / (self._cost_unit if key == COST else 1)

    def _name(self, key: str) -> str:
        name = prevalence.measure_name(key, self.analysis.settings.costs)
        return f"{name} ÷ {round_number(self._cost_unit)}" if key == COST and self._cost_unit != 1 else name

    def layers(self, viewport: Viewport) -> Iterator[Layer]:
        x, counts = self.sweep(self.active, viewport)
        for key, stroke in self._measures.items():
            yield Line(*viewport.thinned(x, self._value(key, counts)), stroke, name=self._name(key))

    def legend(self) -> list[Entry]:
        return [Entry(self._name(key), stroke) for key, stroke in self._measures.items()]

    def position(self, result: Result, point: Point) -> tuple[float, float]:
        values = (self._value(key, point) for key in self._measures)
        return self.line_position(result, point.threshold), next(filter(math.isfinite, values), self.y.low)

    def pin_height(self, result: Result, point: Point) -> float | None:
        return next(filter(math.isfinite, (self._value(key, point) for key in self._measures)), None)

    def marker_layers(self, analysis: Analysis, viewport: Viewport) -> list[Layer]:
        x = self.line_position(self.active, analysis.point.threshold)
        values = [(self._value(key, analysis.point), stroke.colour) for key, stroke in self._measures.items()]
        dots = [self.dot(x, y, colour) for y, colour in values if math.isfinite(y)]
        return [self.threshold_line(x, viewport), self.threshold_label(analysis, x, viewport), *dots]
