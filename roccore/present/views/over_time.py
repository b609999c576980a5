"""The AUC against the horizon, in which the horizon is dragged."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from roccore.analysis import Analysis, Result, follow_up
from roccore.data.guess.follow_up import time_text
from roccore.i18n import _
from roccore.present.plot.figure import Area, Dots, Entry, Layer, Line, Stroke, Text
from roccore.present.plot.scales import Scale
from roccore.present.plot.viewport import Range, Viewport
from roccore.present.text import numbers
from roccore.present.views.markers import MARKER_SIZE
from roccore.present.views.slider import SliderScene
from roccore.settings import Settings
from roccore.tasks import cached

if TYPE_CHECKING:
    from roccore.stats.models.follow_up import AucOverTime

_BAND = 0.1


class OverTime(SliderScene):
    corners = ("lower right", "lower left", "upper right", "upper left")

    @staticmethod
    def why_not(analysis: Analysis) -> str:
        return "" if analysis.active.sample.horizon else _("Add follow-up, a column of times, in the left panel.")

    @cached
    def curves(self) -> tuple[Result, ...]:
        """One for each score and group; the active curve stands for its own."""
        from roccore.analysis import over_time

        firsts = over_time.distinct_curves(self.analysis.curves) if self.active.sample.horizon else ()
        return tuple(self.active if self._is_active_score(each) else each for each in firsts)

    def set_up(self) -> None:
        from roccore.analysis import over_time

        assert self.active.sample.horizon
        self._horizon, analysis = self.active.sample.horizon, self.analysis
        self.x = Scale(0, max(each.sample.horizon.follow_up.last for each in self.curves if each.sample.horizon))
        self.x_label = _("Horizon ({column})").format(column=self._horizon.follow_up.column)
        self.y_label = _("AUC")
        self._found: dict[Result, AucOverTime] = {}
        key = "over time", analysis.settings.methods.level
        for result in self.curves:
            found = over_time.known(analysis, result)
            if found := found or self.deferred(result.curve, key, partial(over_time.over_time, analysis, result)):
                self._found[result] = found

    @property
    def default_ranges(self) -> tuple[Range, Range]:
        lowest = min([0.42, self.active.curve.auc, *(each.aucs.min(initial=1) for each in self._found.values())])
        return self.limits[0], (max(self.limits[1][0], float(lowest) - 0.04), self.limits[1][1])

    def name(self, result: Result) -> str:
        return self.style.curve_names.get(result.own_name) or result.timeless_name

    def layers(self, viewport: Viewport) -> Iterator[Layer]:
        if self.analysis.settings.display.band and (own := self._found.get(self.active)) and len(own.horizons):
            around = np.append(own.horizons, own.horizons[::-1]), np.append(own.low, own.high[::-1])
            yield Area(*around, self.strokes[self.active].colour, _BAND)
        yield self.reference(np.array(viewport.x), np.array([0.5, 0.5]), viewport)
        for result in filter(self._found.__contains__, self.back_to_front):
            # The horizons on show may lie between two steps.
            points = dict(zip(self._found[result].horizons.tolist(), self._found[result].aucs.tolist(), strict=True))
            x, y = np.array(sorted((points | self._at_horizons(result)).items())).T
            yield Line(x, y, self.strokes[result], name=self.name(result))

    def legend(self) -> list[Entry]:
        return [Entry(self.name(result), self.strokes[result]) for result in self.curves]

    @property
    def handles(self) -> Sequence[float]:
        return list(dict.fromkeys([self._horizon.time, *self.active.dataset.source.horizons]))

    @property
    def stops(self) -> Sequence[float]:
        return self._found[self.active].horizons.tolist() if self.active in self._found else []

    def handle_layers(self, viewport: Viewport, dragged: tuple[float, float] | None = None) -> list[Layer]:
        aucs, (named, stop) = self._at_horizons(self.active), dragged or (self._horizon.time,) * 2
        ink, colour = self.palette.ink, self.strokes[self.active].colour
        lines: list[Layer] = []
        marks: list[Layer] = []
        for handle in self.handles:
            x = stop if handle == named else handle
            found = self._found.get(self.active)
            auc = aucs.get(x, found and len(found.aucs) and float(np.interp(x, found.horizons, found.aucs))) or 0.0
            lines.append(
                Line(np.array([x, x]), np.array(viewport.y), Stroke(ink, 1.2, "solid" if handle == named else "dotted"))
            )
            size = MARKER_SIZE * (0.7 if self.exporting or handle != named else 1)
            marks.append(Dots(np.array([x]), np.array([auc]), self.palette.paper, Stroke(colour, size / 6.5), size))
            if handle == named:
                time = time_text(self._horizon.follow_up.column, x)
                text = _("{time}: AUC {auc}").format(time=time, auc=numbers.rate(auc))
                is_left = viewport.across(x) < viewport.width * 0.6
                spot = viewport.at(viewport.across(x) + (7 if is_left else -7), viewport.height - 14)
                marks.append(Text(*spot, text, ink, "left" if is_left else "right", backing=self.palette.paper))
        return lines + marks

    def moved(self, settings: Settings, handle: float, stop: float) -> Settings:
        place = self.active.dataset.source.horizons.index(handle)
        return follow_up.with_horizon_at(settings, self.active.key.source, place, stop)

    def _is_active_score(self, result: Result) -> bool:
        from roccore.analysis import over_time

        return over_time.subject(result) == over_time.subject(self.active)

    def _at_horizons(self, result: Result) -> dict[float, float]:
        from roccore.analysis import over_time

        return {
            each.sample.horizon.time: each.curve.auc
            for each in self.analysis.curves
            if each.sample.horizon and over_time.subject(each) == over_time.subject(result)
        }
