"""Cumulative gain and lift: what is found, against the share of rows that is flagged."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from roccore.analysis import Analysis, Result
from roccore.i18n import _
from roccore.present.plot.figure import Entry, Floats, Layer, Line, Stroke
from roccore.present.plot.label_placement import around
from roccore.present.plot.scales import Scale
from roccore.present.plot.viewport import Viewport
from roccore.present.text import numbers
from roccore.present.views.markers import MARKER_SIZE
from roccore.present.views.rates import RateScene


class Gain(RateScene):
    share_axes = "xy"

    def set_up(self) -> None:
        self.x_label, self.y_label = _("Share of rows flagged"), _("Share of positives found")
        if share := self.analysis.settings.costs.prevalence:
            text = _("{measure} at a prevalence of {share}")
            self.x_label = text.format(measure=self.x_label, share=numbers.level(share))

    def prevalence(self, result: Result) -> float:
        curve = result.curve
        return self.analysis.settings.costs.prevalence or curve.positives / (curve.positives + curve.negatives)

    def place(self, result: Result, fpr: Any, tpr: Any) -> tuple[Floats, Floats]:
        share = self.prevalence(result)
        return np.asarray(share * tpr + (1 - share) * fpr), np.asarray(tpr)

    def pixel_rates(self, result: Result, viewport: Viewport) -> tuple[Floats, Floats]:
        """Lift swings fastest where few rows are flagged."""
        fpr, tpr = (np.geomspace(0.1 / side.observed, 1, 1500) for side in result.curve.classes[::-1])
        return np.append(fpr, viewport.columns.clip(0, 1)), np.append(tpr, np.linspace(0, 1, len(viewport.rows)))

    def layers(self, viewport: Viewport) -> Iterator[Layer]:
        rates = np.array([1e-12, 1])
        yield self.reference(*self.place(self.active, rates, rates), viewport)
        yield from self.curve_lines(viewport)

    def detail(self, result: Result) -> str:
        return ""

    def legend(self) -> list[Entry]:
        return [*super().legend(), Entry(_("Flagging at random"), self.faint)]

    def reading(self, height: float) -> str:
        return _("{share} found").format(share=numbers.percent(height))

    def marker_layers(self, analysis: Analysis, viewport: Viewport) -> list[Layer]:
        """The cells of the matrix have no place on these axes, so the guides give the number flagged instead."""
        point = analysis.point
        x, y = self.position(self.active, point)
        guide = Line(np.array([self.x.low, x, x]), np.array([y, y, self.y.low]), Stroke(self.palette.muted, 1.2))
        across, up, labels = viewport.across(x), viewport.up(y), self.label_placer(viewport)
        labels.taken.append(around(across, up, MARKER_SIZE / 2))
        flagged = numbers.percent(x) if analysis.settings.costs.prevalence else numbers.count(point.flagged)
        text = _("{count} flagged").format(count=flagged) + (f" · {self.reading(y)}" if point.flagged else "")
        spots = [(across + 8 * side, up + 8 * level, side, level) for side in (1, -1) for level in (-1, 1)]
        label = [labels.place(text, self.palette.ink, spots)] if viewport.holds(x, y) else []
        return [guide, *label, self.marker(x, y)]


class Lift(Gain):
    share_axes = "x"
    corners = ("upper right", "lower left", "lower right", "upper left")

    def set_up(self) -> None:
        super().set_up()
        self.y_label = _("Lift")
        rates = np.geomspace(1e-9, 1, 200)
        outlines = ((result, result.curve.outline(rates, rates)) for result in self.curves)
        highest = max(float(self.place(result, each.fpr, each.tpr)[1].max()) for result, each in outlines)
        self.y = Scale(0, highest, margin=0.025)

    def place(self, result: Result, fpr: Any, tpr: Any) -> tuple[Floats, Floats]:
        """Where nothing is flagged, lift is undefined: the curve starts at the height it sets off with."""
        flagged, found = super().place(result, fpr, tpr)
        first = result.curve.step(math.nan, 1)
        start = first.tpr / super().place(result, first.fpr, first.tpr)[0]
        return flagged, np.divide(found, flagged, out=np.full(flagged.shape, start), where=flagged > 0)

    def reading(self, height: float) -> str:
        return _("lift {value}").format(value=numbers.number(height))
