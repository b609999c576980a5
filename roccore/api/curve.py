"""Building curves. The public `Curve` is the core one with rules and intervals as methods."""

import sys
from typing import TYPE_CHECKING, Any

from numpy.typing import ArrayLike

from roccore.api import inputs
from roccore.errors import InputError
from roccore.i18n import _
from roccore.labels import natural_key
from roccore.settings import Costs, Direction, PartialRange
from roccore.stats.core import curve as core
from roccore.stats.core.curve import Point
from roccore.stats.core.measures import EQUAL_COSTS, table_columns
from roccore.stats.inference import partial as areas
from roccore.stats.inference.auc_intervals import auc_interval
from roccore.stats.inference.intervals import Interval
from roccore.stats.operating import cutoffs

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes


class Curve(core.Curve):
    """An exact ROC curve, as `roc` returns it.

    Its thresholds are the distinct scores, strictest first, after an end state that calls nothing positive.

    Attributes
    ----------
    auc, auc_se : float
        The area under the curve, with ties counting half, and DeLong's standard error (Obuchowski's with clusters).
    average_precision : float
        Precision averaged over the positives, as in scikit-learn.
    eer : float
        The equal error rate, interpolated between the two nearest points.
    positives, negatives : float
        The classes' sizes, or their total weights.

    Examples
    --------
    >>> curve = roccore.roc([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8])
    >>> curve.auc, curve.positives, curve.negatives
    (0.75, 2, 2)
    """

    def cutoff(self, rule: str = "youden", *, costs: Costs = EQUAL_COSTS, guarantee: float | None = None) -> Point:
        """The point that a rule chooses. `choose` also gives its ties and intervals.

        Parameters
        ----------
        rule, costs, guarantee
            As for `choose`.

        Returns
        -------
        Point

        Examples
        --------
        >>> roccore.roc([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8]).cutoff("max-fpr=0")
        Point(threshold=0.8, tp=1, fp=0, tn=2, fn=1)
        """
        return cutoffs.choose(self, rule, costs=costs, guarantee=guarantee).point

    def auc_interval(
        self, method: str = "default", level: float = 0.95, resamples: int = 2000, seed: int = 0
    ) -> Interval:
        """The confidence interval of the AUC.

        Parameters
        ----------
        method : {"default", "delong", "bootstrap"}
            The default is DeLong's on the logit scale, widened so that it holds its level on small samples.
        level : float
            The confidence level.
        resamples, seed : int
            For the bootstrap.

        Returns
        -------
        Interval

        Examples
        --------
        >>> found = roccore.roc([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8]).auc_interval("delong")
        >>> round(found.low, 3), found.high
        (0.057, 1.0)
        """
        return auc_interval(self, method, level, resamples, seed)

    def table(self, costs: Costs = EQUAL_COSTS) -> "pd.DataFrame":
        """The threshold table: the four counts and every measure, at each threshold.

        Parameters
        ----------
        costs : Costs
            For the expected cost, and for measures at a target prevalence.

        Returns
        -------
        pandas.DataFrame

        Examples
        --------
        >>> roccore.roc([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8]).table()["sensitivity"].tolist()
        [0.0, 0.5, 0.5, 1.0, 1.0]
        """
        import pandas as pd

        return pd.DataFrame(table_columns(self.points(), costs))

    def plot(
        self,
        ax: "Axes | None" = None,
        view: str = "roc",
        threshold: float | None = None,
        *,
        name: str = "",
        costs: Costs = EQUAL_COSTS,
    ) -> "Axes":
        """Draw a view into Matplotlib axes. No global setting of Matplotlib is changed.

        Parameters
        ----------
        ax : matplotlib.axes.Axes, optional
            What it already holds stays. By default, those of a new figure.
        view : str
            As for the option ``view``: "roc", "pr", "det", "distribution", "calibration", "matrix" and so on.
        threshold : float, optional
            Mark this threshold. Without one, the matrix is that of Youden's rule.
        name : str
            What the legend and the axes call the score.
        costs : Costs
            For the view "cost", and for measures at a target prevalence.

        Returns
        -------
        matplotlib.axes.Axes

        Examples
        --------
        >>> from matplotlib.figure import Figure
        >>> ax = Figure().add_subplot()
        >>> roccore.roc([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8]).plot(ax, threshold=0.35, name="forest") is ax
        True
        """
        from roccore.api.display import analysis_of
        from roccore.export.figure.axes import draw_view

        return draw_view(analysis_of(self, name, threshold, costs), view, ax)

    def _repr_html_(self) -> str | None:
        from roccore.api.display import curve_html

        return curve_html(self)


def _point_html(point: Point) -> str:
    from roccore.api.display import point_html

    return point_html(point)


# The statistics know nothing of tables and plots, so a notebook is told from here how to show a point.
if "IPython" in sys.modules and (_shell := sys.modules["IPython"].get_ipython()):
    _shell.display_formatter.formatters["text/html"].for_type(Point, _point_html)


def roc(
    labels: ArrayLike,
    scores: ArrayLike,
    *,
    positive: Any = None,
    direction: Direction = "higher",
    weights: ArrayLike | None = None,
    frequencies: ArrayLike | None = None,
    clusters: ArrayLike | None = None,
) -> Curve:
    """The exact ROC curve of a score.

    Parameters
    ----------
    labels, scores : array_like
        The true class and the score of each row, paired by position. None may be missing.
    positive : optional
        The positive class; all others are negative. Not needed for two numbers (the larger is positive) or a known pair
        of words, such as yes and no.
    direction : {"higher", "lower"}
        A row is called positive when ``score >= threshold``, or with "lower" when ``score <= threshold``.
    weights : array_like, optional
        Sampling weights. Only their proportions matter.
    frequencies : array_like, optional
        Whole numbers: each row stands for that many observed rows.
    clusters : array_like, optional
        A name for each row. Rows with the same name, such as a patient's, are not treated as independent.

    Returns
    -------
    Curve

    Raises
    ------
    InputError
        If a value is missing, the lengths differ, or the positive class is unclear.

    Examples
    --------
    >>> roccore.roc(["no", "no", "yes", "yes"], [0.1, 0.4, 0.35, 0.8]).auc
    0.75
    """
    truth = inputs.truth(labels, positive)
    values = inputs.numbers(scores, "scores", len(truth))
    structure = inputs.structure(len(truth), weights, frequencies, clusters)
    curve = Curve.build(truth, values, inputs.direction(direction), **structure)
    if not curve.has_both_classes:
        raise InputError(_("All rows of one class have a weight or frequency of 0. A curve needs both classes."))
    # NaN sorts to an end, which saves a pass over the scores.
    if not all(side.values[0] <= side.values[-1] for side in curve.classes):
        inputs.complete(values, "scores")
    return curve


def roc_by_group(
    labels: ArrayLike,
    scores: ArrayLike,
    groups: ArrayLike,
    *,
    positive: Any = None,
    direction: Direction = "higher",
    weights: ArrayLike | None = None,
    frequencies: ArrayLike | None = None,
    clusters: ArrayLike | None = None,
) -> dict[Any, Curve]:
    """A curve for each group of rows.

    Parameters
    ----------
    labels, scores, positive, direction, weights, frequencies, clusters
        As for `roc`.
    groups : array_like
        The group of each row.

    Returns
    -------
    dict
        A `Curve` by group, in natural order. A group with one class has counts, and NaN for its AUC.

    Examples
    --------
    >>> sites = roccore.roc_by_group([0, 1, 0, 1], [1, 2, 4, 3], ["north", "north", "south", "south"])
    >>> {name: curve.auc for name, curve in sites.items()}
    {'north': 1.0, 'south': 0.0}
    """
    truth = inputs.truth(labels, positive)
    values = inputs.scores(scores, "scores", len(truth))
    structure = inputs.structure(len(truth), weights, frequencies, clusters)
    codes, names = inputs.categories(groups, "groups", len(truth))
    members = list(zip(names, inputs.rows_by_code(codes, len(names)), strict=True))
    is_categorical = hasattr(getattr(groups, "dtype", None), "categories")  # which has an order of its own
    if not is_categorical and all(isinstance(name, str) for name in names):
        members.sort(key=lambda member: natural_key(member[0]))
    curves = {}
    for name, rows in members:
        own: dict[str, Any] = {key: None if column is None else column[rows] for key, column in structure.items()}
        curves[name] = Curve.build(truth[rows], values[rows], inputs.direction(direction), **own)
    return curves


def partial_auc(
    curve: Curve, *, specificity: tuple[float, float] | None = None, sensitivity: tuple[float, float] | None = None
) -> areas.PartialArea:
    """The area under one part of the curve.

    Parameters
    ----------
    curve : Curve
    specificity, sensitivity : (float, float), optional
        The range to integrate over, low end first. Give one of the two.

    Returns
    -------
    PartialArea

    Examples
    --------
    >>> curve = roccore.roc([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8])
    >>> roccore.partial_auc(curve, specificity=(0.5, 1)).raw
    0.25
    """
    if specificity is not None and sensitivity is None:
        return areas.partial_auc(curve, PartialRange("specificity", *specificity))
    if sensitivity is not None and specificity is None:
        return areas.partial_auc(curve, PartialRange("sensitivity", *sensitivity))
    raise InputError(_("Give one range: specificity=(low, high) or sensitivity=(low, high)."))
