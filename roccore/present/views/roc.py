"""The ROC curve, with a linear or a logarithmic false positive rate."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from roccore.analysis import Result, classes
from roccore.i18n import _
from roccore.present.plot.figure import Area, Entry, Floats, Layer, Stroke
from roccore.present.plot.scales import logarithmic
from roccore.present.plot.viewport import Viewport
from roccore.present.text import numbers
from roccore.present.views.errors import ErrorScene
from roccore.settings import Costs, PartialRange, Settings, cache_key
from roccore.stats.core.curve import Counts
from roccore.stats.inference.folds import fold_aucs
from roccore.stats.inference.intervals import Interval
from roccore.stats.operating.cutoffs import RULES, parse_rule
from roccore.stats.operating.hull import convex_hull, iso_cost_slope

_PARTIAL = 0.16


def has_cost_lines(settings: Settings) -> bool:
    """A prevalence alone is usually there for PPV and NPV."""
    return replace(settings.costs, prevalence=None) != Costs() or RULES[parse_rule(settings.cutoff)[0]].uses_costs


class Roc(ErrorScene):
    guides = ("fp", "tn", "tp", "fn")

    def set_up(self) -> None:
        super().set_up()
        settings, curve = self.analysis.settings, self.active.curve
        self.x_label = _("False positive rate (1 − specificity)")
        self.y_label = _("True positive rate (sensitivity)")
        if self.in_percent:
            self.x_label, self.y_label = _("100 − specificity"), _("Sensitivity")
        if settings.display.log_fpr:
            self.x = logarithmic(self.smallest_rates[0], (1,) if self.exporting else (1, 5, 2))
            self.shades_few_errors = True
        costed = self.style.hull and has_cost_lines(settings)
        costed &= curve.row_costs is None  # with the rows' own costs, equal cost is no line
        self._hull = self.deferred(curve, "hull", partial(convex_hull, curve)) if costed else None
        self._hull_stroke = Stroke(self.palette.muted, 1.3, "dotted")
        self._cost_stroke = Stroke(self.palette.muted, 1.3, "long-dash")
        self._averages = None
        if classes.has_averages(self.analysis):
            key = "averages", cache_key(settings, "data", "curves")
            self._averages = self.deferred(curve, key, partial(classes.averages, self.analysis))
        self._intervals: dict[Result, Interval | None] = {}
        for result in self.curves if self.exporting and self.style.auc_in_legend else ():
            interval = partial(self.analysis.auc_interval, result)
            self._intervals[result] = self.deferred(result.curve, ("auc", settings.methods), interval)

    def detail(self, result: Result) -> str:
        auc, interval = numbers.rate(result.curve.auc), self._intervals.get(result)
        if interval is None or interval.undefined:
            return _("AUC {auc}").format(auc=auc)
        return _("AUC {auc} ({level} CI {low}–{high})").format(
            auc=auc,
            level=numbers.level(self.analysis.settings.methods.level),
            low=numbers.rate(interval.low),
            high=numbers.rate(interval.high),
        )

    def brief(self, result: Result) -> tuple[str, str] | None:
        interval = self._intervals.get(result)
        if interval is None or interval.undefined:
            return None
        heading = _("AUC ({level} CI)").format(level=numbers.level(self.analysis.settings.methods.level))
        auc, low, high = map(numbers.rate, (result.curve.auc, interval.low, interval.high))
        return heading, f"{auc} ({low}–{high})"

    def fold_detail(self) -> str:
        found = fold_aucs(self.folds)
        return _("AUC {auc}").format(auc=f"{numbers.rate(found.mean)} ± {numbers.rate(found.sd)}")

    def legend(self) -> list[Entry]:
        entries = super().legend()
        for name, stroke, _rates, auc in self._average_lines():
            detail = _("AUC {auc}").format(auc=numbers.rate(auc)) if self.style.auc_in_legend else ""
            entries.append(Entry(name, stroke, detail=detail))
        if self.analysis.settings.partial:
            entries.append(Entry(_("Partial AUC"), fill=self.palette.accent, opacity=_PARTIAL))
        if self._hull:
            entries += [Entry(_("Convex hull"), self._hull_stroke), Entry(_("Lowest cost"), self._cost_stroke)]
        return entries

    def _average_lines(self) -> Iterator[tuple[str, Stroke, tuple[Floats, Floats], float]]:
        if self._averages:
            found, macro, micro = self._averages
            yield _("Macro average"), Stroke(self.palette.ink, 2.0, "dash-dot"), found.macro, macro
            yield _("Micro average"), Stroke(self.palette.ink, 2.0, "dot-pairs"), found.micro, micro

    def layers(self, viewport: Viewport) -> Iterator[Layer]:
        yield from super().layers(viewport)
        for _name, stroke, rates, _auc in self._average_lines():
            yield self.reference(*self.transformed(self.active, *rates, viewport), viewport, stroke)

    def backdrop(self, viewport: Viewport) -> Iterator[Layer]:
        if limits := self.analysis.settings.partial:
            yield self._partial_area(limits, viewport)
        if hull := self._hull:
            yield self.reference(
                *self.transformed(self.active, hull.fpr, hull.tpr, viewport), viewport, self._hull_stroke
            )
            yield self._iso_cost(hull, viewport)

    def _partial_area(self, limits: PartialRange, viewport: Viewport) -> Area:
        """What lies under the curve and inside the range."""
        by_specificity = limits.focus == "specificity"
        across = self.x.place([1 - limits.high, 1 - limits.low] if by_specificity else [0, 1]).clip(*viewport.x)
        up = np.clip([0, 1] if by_specificity else [limits.low, limits.high], *viewport.y)
        points = self.outline(self.active, viewport)
        x, y = self.transformed(self.active, points.fpr, points.tpr, viewport)
        x, y = viewport.thinned(x.clip(*across), y.clip(*up))
        return Area(np.append(x, across[::-1]), np.append(y, [up[0], up[0]]), self.palette.accent, _PARTIAL)

    def _iso_cost(self, hull: Counts, viewport: Viewport) -> Layer:
        """The line of equal cost that touches the hull."""
        slope = iso_cost_slope(self.active.curve, self.analysis.settings.costs)
        start = float((hull.tpr - slope * hull.fpr).max())
        fpr = np.array([0, min(1, (1 - start) / slope)])
        return self.reference(
            *self.transformed(self.active, fpr, start + slope * fpr, viewport), viewport, self._cost_stroke
        )
