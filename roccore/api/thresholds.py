"""Choosing a threshold, and the intervals at a chosen or a fixed one."""

from roccore.api.curve import Curve
from roccore.settings import Costs, Methods
from roccore.stats.core.curve import Threshold
from roccore.stats.core.measures import EQUAL_COSTS
from roccore.stats.inference.intervals import USUAL_METHODS, Interval, fixed_interval
from roccore.stats.inference.optimism import chosen_interval
from roccore.stats.operating import cutoffs


class Choice(cutoffs.Choice):
    """The threshold that a rule chose, as `choose` returns it.

    Attributes
    ----------
    point : Point
        The strictest of the best points.
    ties : tuple
        Up to 20 other thresholds that are as good.
    tie_count : int
        How many others there are in all.
    curve, rule, costs, guarantee
        What was given to `choose`.

    Examples
    --------
    >>> best = roccore.choose(roccore.roc([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8]), "youden")
    >>> best.point.threshold, best.ties
    (0.8, (0.35,))
    """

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

        Examples
        --------
        >>> best = roccore.choose(roccore.roc([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8]), "youden")
        >>> best.interval("sensitivity").method
        'optimism-corrected'
        """
        return chosen_interval(self, measure, methods)


def choose(curve: Curve, rule: str, *, costs: Costs = EQUAL_COSTS, guarantee: float | None = None) -> Choice:
    """Choose a threshold by a rule. Every threshold is considered, and a limit is never exceeded.

    Parameters
    ----------
    curve : Curve
    rule : str
        "youden", "top-left", "f1", "mcc", "eer" or "cost"; or, with a limit from 0 to 1, "max-fpr=0.01",
        "min-sensitivity=0.9" or "min-precision=0.8"; or, with a count or a share, "max-flagged=50" or
        "cost-within-budget=2%".
    costs : Costs
        The costs of the errors, for "cost", and the target prevalence, for the rules that depend on it.
    guarantee : float, optional
        For a limit on FPR or sensitivity: the confidence, such as 0.95, that it also holds on new data.

    Returns
    -------
    Choice

    Raises
    ------
    InputError
        If no threshold meets the rule, or there are too few rows for the guarantee.

    Examples
    --------
    >>> curve = roccore.roc([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8])
    >>> roccore.choose(curve, "min-sensitivity=0.9").point
    Point(threshold=0.35, tp=2, fp=1, tn=1, fn=0)
    """
    return Choice(**vars(cutoffs.choose(curve, rule, costs=costs, guarantee=guarantee)))


def interval(
    curve: Curve, measure: str, threshold: Threshold, *, methods: Methods = USUAL_METHODS, costs: Costs = EQUAL_COSTS
) -> Interval:
    """The confidence interval of a measure at a threshold that was fixed in advance.

    For a threshold that a rule chose from the same rows, use ``choose(curve, rule).interval(measure)``.

    Parameters
    ----------
    curve : Curve
    measure : str
        A key of `MEASURES`, such as "sensitivity".
    threshold : float
    methods : Methods
        The level, and the interval for proportions.
    costs : Costs
        For the expected cost, and for measures at a target prevalence.

    Returns
    -------
    Interval

    Examples
    --------
    >>> found = roccore.interval(roccore.roc([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8]), "sensitivity", 0.5)
    >>> round(found.low, 3), round(found.high, 3), found.method
    (0.095, 0.905, 'wilson')
    """
    return fixed_interval(measure, curve, curve.at(threshold), methods, costs)
