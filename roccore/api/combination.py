"""Combining markers by logistic regression."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from roccore.api import inputs
from roccore.api.curve import Curve
from roccore.errors import InputError
from roccore.i18n import _
from roccore.stats.core.arrays import Array, Floats
from roccore.stats.inference.intervals import Interval
from roccore.stats.models.combination import LogisticModel, Predictor, Term


class Combination:
    """A logistic regression of the truth on several columns, as `combine` returns it.

    Attributes
    ----------
    curve : Curve
        Of the cross-validated scores. All its intervals allow for the cross-validation.
    scores : ndarray
        Each row's cross-validated probability.
    intercept : float
    separated : bool
        Whether the columns separate the classes, so that Firth's penalty was needed for a finite fit.

    Examples
    --------
    >>> model = roccore.combine([0, 0, 0, 1, 0, 1, 0, 1, 1, 1], {"age": range(10)})
    >>> round(model.intercept, 2), model.separated
    (-3.05, False)
    """

    def __init__(self, model: LogisticModel, curve: Curve, scores: Floats, categories: dict[Any, list[Any]]) -> None:
        self._model, self._categories = model, categories
        self.curve, self.scores = curve, scores
        self.intercept: float = model.intercept
        self.separated = model.is_separated

    @property
    def apparent_auc(self) -> float:
        """The AUC of the formula on the rows that it was fitted to, which flatters it."""
        return self._model.apparent_auc

    @property
    def terms(self) -> list[Term]:
        """Each coefficient with its odds ratio, 95% interval and p value, and the AUC without its column."""
        return self._model.terms(0.95)

    def auc_interval(self, level: float = 0.95) -> Interval:
        """The confidence interval for the AUC that the formula will have on new rows.

        Parameters
        ----------
        level : float
            The confidence level.

        Returns
        -------
        Interval

        Examples
        --------
        >>> roccore.combine([0, 0, 0, 1, 0, 1, 0, 1, 1, 1], {"age": range(10)}).auc_interval().low < 0.5
        True
        """
        return self.curve.auc_interval(level=level)

    def predict(self, rows: Any) -> Floats:
        """The formula's probability of the positive class.

        Parameters
        ----------
        rows : dict or data frame
            With the columns that were combined, by name. No value may be missing.

        Returns
        -------
        ndarray

        Examples
        --------
        >>> roccore.combine([0, 0, 0, 1, 0, 1, 0, 1, 1, 1], {"age": range(10)}).predict({"age": [4.5, 8]}).round(2)
        array([0.5 , 0.91])
        """
        if absent := [name for name in self._categories if name not in _names(rows)]:
            raise InputError(_("The rows lack these columns: {columns}.").format(columns=inputs.listed(absent)))
        count, columns = len(rows[next(iter(self._categories))]), []
        for name, known in self._categories.items():
            if not known:
                columns.append(inputs.scores(rows[name], str(name), count))
                continue
            codes, found = inputs.categories(rows[name], str(name), count)
            if new := [value for value in found if value not in known]:
                message = _("“{column}” has categories that the model was not fitted on: {values}.")
                raise InputError(message.format(column=name, values=inputs.listed(new)))
            columns.append(np.array([known.index(value) for value in found], int)[codes])
        return self._model.predict(columns)


def combine(
    labels: ArrayLike,
    scores: Any,
    *,
    positive: Any = None,
    weights: ArrayLike | None = None,
    clusters: ArrayLike | None = None,
    seed: int = 0,
) -> Combination:
    """Combine columns into one score by logistic regression, and cross-validate it in ten folds.

    Parameters
    ----------
    labels : array_like
        The true class of each row.
    scores : dict or data frame
        The columns, by name. Text and pandas categoricals are categories, and the first is the reference.
    positive, weights, clusters
        As for `roc`. A cluster's rows stay in one fold.
    seed : int
        For the folds.

    Returns
    -------
    Combination

    Raises
    ------
    InputError
        If a value is missing or infinite, a column is constant, or a class has too few rows.

    Examples
    --------
    >>> model = roccore.combine([0, 0, 0, 1, 0, 1, 0, 1, 1, 1], {"age": range(10), "sex": list("ffmmfmmffm")})
    >>> model.curve.auc < model.apparent_auc
    True
    """
    truth = inputs.truth(labels, positive)
    design = inputs.structure(len(truth), weights, None, clusters)
    used = slice(None) if design["weights"] is None else design["weights"] > 0
    design = {key: design[key][used] for key in ("weights", "clusters") if design.get(key) is not None}
    columns = {name: _column(scores[name], str(name), len(truth), used) for name in _names(scores)}
    predictors = [Predictor(str(name), values, tuple(map(str, known))) for name, (values, known) in columns.items()]
    model = LogisticModel(truth[used], predictors, seed=seed, **design)
    curve = Curve.build(truth[used], model.scores, variance_factor=model.variance_factor, **design)
    held_out = np.full(len(truth), np.nan)
    held_out[used] = model.scores
    return Combination(model, curve, held_out, {name: known for name, (_values, known) in columns.items()})


def _names(table: Any) -> list[Any]:
    names = getattr(table, "column_names", getattr(table, "columns", table if hasattr(table, "keys") else None))
    if names is None:
        raise InputError(_("Pass the columns by name, as a dict or a data frame."))
    return list(names)


def _column(given: Any, name: str, rows: int, used: slice | Array) -> tuple[Array, list[Any]]:
    """Numbers, or codes with the categories that they stand for."""
    array = inputs.column(given, name, rows)
    is_text = array.dtype.kind in "US" or (array.dtype == object and any(isinstance(each, str) for each in array))
    if not is_text and str(getattr(given, "dtype", "")) != "category":
        return inputs.scores(array, name, rows)[used], []
    codes, found = inputs.categories(given, name, rows)
    present, codes = np.unique(codes[used], return_inverse=True)
    return codes, [found[code] for code in present]
