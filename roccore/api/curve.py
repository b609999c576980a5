"""The public `Curve` and `Choice`: the core types, with rules and intervals as methods."""

from typing import TYPE_CHECKING

from roccore.settings import Costs, Methods
from roccore.stats.core import curve as core
from roccore.stats.core.counts import Point
from roccore.stats.core.measures import EQUAL_COSTS, table_columns
from roccore.stats.inference.auc_intervals import auc_interval
from roccore.stats.inference.intervals import USUAL_METHODS, Interval
from roccore.stats.inference.optimism import chosen_interval
from roccore.stats.operating import cutoffs

if TYPE_CHECKING:
    import pandas as pd


class Curve(core.Curve):
    def cutoff(self, rule: str = "youden", *, costs: Costs = EQUAL_COSTS, guarantee: float | None = None) -> Point:
        return cutoffs.choose(self, rule, costs=costs, guarantee=guarantee).point

    def auc_interval(
        self, method: str = "default", level: float = 0.95, resamples: int = 2000, seed: int = 0
    ) -> Interval:
        return auc_interval(self, method, level, resamples, seed)

    def table(self, costs: Costs = EQUAL_COSTS) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(table_columns(self.points(), costs))


class Choice(cutoffs.Choice):
    def interval(self, measure: str, *, methods: Methods = USUAL_METHODS) -> Interval:
        """The confidence interval of a measure on new data, allowing for the choice of the threshold.

        Parameters
        ----------
        measure : str
            A key of `MEASURES`. It is taken at the costs and prevalence that were given to `choose`.
        methods : Methods
            The level, the interval for proportions and the seed. The first call with a seed resamples the curve.

        Returns
        -------
        Interval
            `.low`, `.high` and `.method`. Where there is no interval the ends are NaN, and `.undefined` says why.
        """
        return chosen_interval(self, measure, methods)


def choose(curve: Curve, rule: str, *, costs: Costs = EQUAL_COSTS, guarantee: float | None = None) -> Choice:
    return Choice(**vars(cutoffs.choose(curve, rule, costs=costs, guarantee=guarantee)))
