"""The AUC, sensitivity and specificity along the groups, with intervals, in three panels above each other."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from math import ceil

import numpy as np

from roccore.analysis import Analysis, Result, point_intervals
from roccore.i18n import _
from roccore.present.plot.curve_styles import line_styles
from roccore.present.plot.figure import Axis, Bars, Dots, Entry, Floats, Layer, Line, Stroke, Text, Tick
from roccore.present.plot.label_placement import shortened, text_width
from roccore.present.plot.scales import Scale
from roccore.present.plot.viewport import Viewport
from roccore.present.text import numbers
from roccore.present.views.markers import Marker, MarkerScene
from roccore.settings import cache_key
from roccore.stats.core.curve import Point, Threshold
from roccore.stats.core.measures import MEASURES
from roccore.stats.inference.intervals import Interval

_RATES = ("sensitivity", "specificity")
_FOOT, _HEIGHT = 0.06, 0.76  # of a panel's scale; the panel is 1 high, and has its title above the scale

Intervals = Mapping[str | None, Interval]  # by group


@dataclass(frozen=True)
class Series:
    """The groups that differ only in the column along the x axis."""

    name: str
    stroke: Stroke
    groups: tuple[Result, ...]
    x: Floats


class ByGroup(MarkerScene):
    """The rates follow the threshold, which is dragged on the score distribution or typed."""

    zooms_y = False
    corners = ("beside",)

    @staticmethod
    def why_not(analysis: Analysis) -> str:
        return "" if analysis.active.key in analysis.groups else _("Choose a column to group the rows by.")

    shows_zones = False

    def set_up(self) -> None:
        analysis, settings, grouping = self.analysis, self.analysis.settings, self.active.dataset.grouping
        assert grouping
        self._groups = analysis.groups[self.active.key]
        factors = grouping.factors
        along = max(range(len(factors)), key=lambda at: (factors[at].ordered, len(factors[at].levels)))
        self._factor = factors[along]
        present = sorted({grouping.levels[str(group.group)][along] for group in self._groups})
        self._names = [self._factor.levels[level] for level in present]
        members: dict[tuple[int, ...], dict[Result, int]] = {}
        for group in self._groups:
            levels = list(grouping.levels[str(group.group)])
            place = present.index(levels.pop(along))
            members.setdefault(tuple(levels), {})[group] = place
        others, styles = factors[:along] + factors[along + 1 :], line_styles(self.palette)
        self._series = []
        for index, (rest, places) in enumerate(sorted(members.items())):
            name = ", ".join(factor.levels[level] for factor, level in zip(others, rest, strict=True))
            colour, dash = styles[index % len(styles)] if others else (self.strokes[self.active].colour, "solid")
            shift = 0.4 * ((index + 0.5) / len(members) - 0.5)
            x = np.array(list(places.values()), float) + shift
            self._series.append(Series(name, Stroke(colour, 1.5, dash), tuple(places), x))

        self.x, self.y = Scale(-0.5, len(present) - 0.5, margin=0), Scale(0, 3, margin=0)
        self.x_label = self._factor.column
        self.y_label = _("Estimate and {level} interval").format(level=numbers.level(settings.methods.level))
        key = "by group", tuple(group.sample.rows_key for group in self._groups), cache_key(settings, "statistics")
        self._aucs = self.deferred(self.active.curve, key, partial(_auc_intervals, analysis, self._groups)) or {}
        self._at_choice = None
        if choice := analysis.choice_of(self.active.key):
            rule = key, choice.rule, choice.costs, choice.guarantee
            self._at_choice = self.deferred(self.active.curve, rule, partial(_rate_intervals, analysis, self._groups))
        lowest = min([self.active.curve.auc, *(each.curve.auc for each in self._groups if each.has_both_classes)])
        lowest = min([lowest, *(each.low for each in self._aucs.values() if not each.undefined)])
        self._floors = (0.5 if lowest >= 0.5 else 0.0, 0.0, 0.0)

    def _height(self, panel: int, values: Floats | float) -> Floats:
        floor = self._floors[panel]
        return np.asarray(2 - panel + _FOOT + _HEIGHT * (np.asarray(values) - floor) / (1 - floor))

    def axes(self, viewport: Viewport) -> tuple[Axis, Axis]:
        each = viewport.width / (viewport.x[1] - viewport.x[0])
        names = [shortened(name, max(110, each - 10)) for name in self._names]
        least = (max(map(text_width, names)) + 10) / each
        step = next((step for step in (1, 2, 3, 4, 6) if step >= least), 12 * ceil(least / 12))  # in step with years
        x = [Tick(at, names[at]) for at in range(0, len(names), step) if viewport.x[0] <= at <= viewport.x[1]]
        y = [
            Tick(float(self._height(panel, value)), f"{value:g}")
            for panel, floor in enumerate(self._floors)
            for value in np.linspace(floor, 1, 3 if floor or viewport.height < 480 else 5)
        ]
        return Axis(self.x_label, *viewport.x, x, grid=False), Axis(self.y_label, *viewport.y, y[::-1])

    def legend(self) -> list[Entry]:
        return [Entry(series.name, series.stroke) for series in self._series if series.name]

    def layers(self, viewport: Viewport) -> Iterator[Layer]:
        for height in (1.0, 2.0):
            yield Line(np.array(viewport.x), np.array([height, height]), Stroke(self.palette.border, 1))
        values = {group: group.curve.auc for group in self._groups if group.has_both_classes}
        yield from self._panel(0, _("AUC"), self.active.curve.auc, values, self._aucs, viewport)

    def marker_layers(self, analysis: Analysis, viewport: Viewport) -> list[Layer]:
        allowed_for = point_intervals.allows_for(analysis, analysis.choice_of(self.active.key))
        if allowed_for and not point_intervals.ready(analysis):
            intervals = self._at_choice or {}
        else:
            intervals = _rate_intervals(analysis, self._groups)
        points = {group: group.curve.at(analysis.point.threshold) for group in self._groups}
        layers: list[Layer] = []
        for panel, key in enumerate(_RATES, 1):
            measure, costs = MEASURES[key], analysis.settings.costs
            title = _("{measure} at {condition}").format(
                measure=_(measure.name), condition=analysis.operating.condition
            )
            values = {group: float(measure.value(point, costs)) for group, point in points.items()}
            overall = float(measure.value(analysis.point, costs))
            layers += self._panel(panel, title, overall, values, intervals.get(key, {}), viewport)
        return layers

    def _panel(
        self,
        panel: int,
        title: str,
        overall: float,
        values: Mapping[Result, float],
        intervals: Intervals,
        viewport: Viewport,
    ) -> Iterator[Layer]:
        unit, top = (viewport.x[1] - viewport.x[0]) / viewport.width, 2.915 - panel
        all_rows = _("– – all rows {value}").format(value=numbers.rate(overall))
        room = viewport.width - text_width(all_rows) - 40
        yield Text(viewport.x[0] + 8 * unit, top, shortened(title, room), self.palette.ink, "left", bold=True)
        yield Text(viewport.x[1] - 8 * unit, top, all_rows, self.palette.muted, "right")
        yield Line(np.array(viewport.x), self._height(panel, np.full(2, overall)), self.faint)
        size = min(7.0, max(4.5, 0.5 / unit))
        for series in self._series:
            colour, x = series.stroke.colour, series.x
            found = [intervals.get(group.group) for group in series.groups]
            ends = np.array([(each.low, each.high) if each else (np.nan, np.nan) for each in found])
            drawn = np.isfinite(ends).all(axis=1)
            low, high = self._height(panel, ends[drawn]).T
            yield Bars(x[drawn] - unit / 2, x[drawn] + unit / 2, low, high, colour)
            y = self._height(panel, np.array([values.get(group, np.nan) for group in series.groups]))
            drawn = np.isfinite(y)
            joined = drawn & (x < len(self._names) - 0.5 - (self._names[-1] == self._factor.blank))
            if self._factor.ordered and joined.sum() > 1:
                yield Line(x[joined], y[joined], series.stroke, name=series.name)
            yield Dots(x[drawn], y[drawn], colour, Stroke(self.palette.paper, 0.8), size)

    # No axis is a threshold, so there is nothing to drag and no place for a pin.

    def markers(self, analysis: Analysis) -> list[Marker]:
        return []

    @property
    def curves(self) -> tuple[Result, ...]:
        return ()

    def position(self, result: Result, point: Point) -> tuple[float, float]:
        return np.nan, np.nan

    def nearest(self, x: float, y: float, viewport: Viewport) -> Threshold:
        return self.analysis.point.threshold


def _auc_intervals(analysis: Analysis, groups: tuple[Result, ...]) -> Intervals:
    return {group.group: analysis.auc_interval(group) for group in groups if group.has_both_classes}


def _rate_intervals(analysis: Analysis, groups: tuple[Result, ...]) -> dict[str, Intervals]:
    choice, points = analysis.choice_of(analysis.active.key), [analysis.operating_of(group) for group in groups]
    return {
        key: {at.result.group: point_intervals.interval(analysis, at, key, choice) for at in points} for key in _RATES
    }
