"""What `analyze` and `explore` return."""

import os
import warnings
from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from roccore.analysis import Analysis, Result
from roccore.api.call import worded_for_python
from roccore.api.curve import Curve
from roccore.cli.request import Request
from roccore.export import export
from roccore.options.command import reproducing_call
from roccore.options.keywords import as_keywords, as_texts, in_keywords
from roccore.options.table import OPTIONS
from roccore.stats.core.curve import Point

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes


class Results:
    """An analysis: its curves, its operating point, its tables and its exports. `print` gives the command's output.

    Attributes
    ----------
    curves : list of Curve
        In the order of ``to_dict()["curves"]``: one for each score, or with groups one for each score and group.
    names : list of str
        The names of `curves`.
    curve : Curve
        The active score, which has the marker in the window, on all its rows.
    point : Point
        Its confusion matrix and measures at the threshold.
    threshold : float or str
        That threshold, exactly. It is a word if the scores are words.
    notices : list of str
        What the window would point out, such as a score that runs backwards.
    passed : bool
        Whether every check of the option ``require`` is met.
    code : str
        The call of `analyze` that gives these results again.

    Examples
    --------
    >>> results = roccore.analyze([0, 0, 1, 1], {"old": [1, 3, 2, 4], "new": [1, 2, 3, 4]})
    >>> results.names, [curve.auc for curve in results.curves]
    (['old', 'new'], [0.75, 1.0])
    """

    def __init__(self, request: Request, analysis: Analysis) -> None:
        self._request, self._analysis = request, analysis
        self._language = request.output.language

    @property
    def _listed(self) -> list[Result]:
        analysis = self._analysis
        return [each for whole in analysis.results for each in analysis.groups.get(whole.key, (whole,))]

    @property
    def curves(self) -> list[Curve]:
        return [_public(result) for result in self._listed]

    @property
    def names(self) -> list[str]:
        return [result.name for result in self._listed]

    @property
    def curve(self) -> Curve:
        return _public(self._analysis.active)

    @property
    def point(self) -> Point:
        return self._analysis.point

    @property
    def threshold(self) -> Any:
        active, threshold = self._analysis.active, self.point.threshold
        return active.threshold_text(threshold) if active.sample.levels else threshold

    @property
    def notices(self) -> list[str]:
        return [
            in_keywords(notice.text, {}) + (f" Try: {as_keywords(notice.ways_out)}" if notice.ways_out else "")
            for notice in self._analysis.notices
        ]

    @property
    def passed(self) -> bool:
        from roccore.present.gate import checks

        with worded_for_python(self._language):
            return all(check.met for check in checks(self._analysis))

    @property
    def code(self) -> str:
        return reproducing_call(self._analysis)

    def to_dict(self) -> dict[str, Any]:
        """Everything that ``roccore analyze --json`` prints.

        Returns
        -------
        dict
            Strict JSON: an undefined value is None, and an infinite one the text "inf" or "-inf".

        Examples
        --------
        >>> roccore.analyze([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8]).to_dict()["curves"][0]["auc"]
        0.75
        """
        with worded_for_python(self._language):
            return self._request.document(self._analysis)

    def table(
        self, name: str = "summary", *, at: Iterable[float | str] | None = None, intervals: bool = False
    ) -> "pd.DataFrame":
        """One of the tables, with the columns that its CSV file has.

        Parameters
        ----------
        name : str
            As for the option ``table``: "summary", "thresholds", "comparisons", "groups", "rows" and so on.
        at : iterable of float, optional
            The rows of the threshold table; every threshold by default.
        intervals : bool
            Add confidence intervals to the threshold table.

        Returns
        -------
        pandas.DataFrame

        Examples
        --------
        >>> roccore.analyze([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8]).table("thresholds", at=[0.3, 0.5])["tp"].tolist()
        [2, 1]
        """
        from roccore.export.tables.write import as_arrow

        options = replace(self._request.export_options, table=name, thresholds=_thresholds(at), intervals=intervals)
        with worded_for_python(self._language):
            frame: pd.DataFrame = as_arrow(self._analysis, options).to_pandas()
        return frame

    def export(
        self,
        path: str | os.PathLike[str],
        *,
        table: str = "thresholds",
        at: Iterable[float | str] | None = None,
        intervals: bool = False,
    ) -> None:
        """Write a figure, a table, a report or a project. A project holds its data frames.

        Parameters
        ----------
        path : path
            Its ending says what to write, as for the option ``export``.
        table, at, intervals
            The table that a table's file holds, as for `table`.

        Returns
        -------
        None

        Examples
        --------
        >>> roccore.analyze([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8]).export("roc.pdf")  # doctest: +SKIP
        """
        options = replace(self._request.export_options, table=table, thresholds=_thresholds(at), intervals=intervals)
        with worded_for_python(self._language):
            _warn(export(self._analysis, path, options))

    def plot(self, ax: "Axes | None" = None, view: str | None = None) -> "Axes":
        """Draw every curve into Matplotlib axes, with the threshold. No global setting of Matplotlib is changed.

        Parameters
        ----------
        ax : matplotlib.axes.Axes, optional
            What it already holds stays. By default, those of a new figure.
        view : str, optional
            As for the option ``view``: "roc", "pr", "det", "distribution", "calibration", "matrix" and so on.

        Returns
        -------
        matplotlib.axes.Axes

        Examples
        --------
        >>> from matplotlib.figure import Figure
        >>> ax = Figure().add_subplot()
        >>> roccore.analyze([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8]).plot(ax, "pr") is ax
        True
        """
        from roccore.export.figure.axes import draw_view

        with worded_for_python(self._language):
            return draw_view(self._analysis, view or self._analysis.settings.display.view, ax)

    def _repr_html_(self) -> str:
        from roccore.api.display import analysis_html

        with worded_for_python(self._language):
            return analysis_html(self._analysis)

    def __str__(self) -> str:
        with worded_for_python(self._language):
            return self._request.printed(self._analysis)

    def __repr__(self) -> str:
        return f"<Results of {self._analysis.active.name}: AUC {self.curve.auc:.4g}, {self.point}>"


def delivered(request: Request, analysis: Analysis) -> Results:
    """Once the files that the request asks for are written."""
    request.check_output(analysis)
    _warn(request.export(analysis))
    return Results(request, analysis)


def _thresholds(at: Iterable[float | str] | None) -> tuple[str, ...]:
    return tuple(as_texts(OPTIONS["score"], at))


def _public(result: Result) -> Curve:
    own = result.curve
    return own.cache.get(Curve, lambda: Curve(*own.classes, own.direction, own.censored, own.variance_factor))


def _warn(messages: Iterable[str]) -> None:
    for message in messages:
        warnings.warn(message, stacklevel=4)
