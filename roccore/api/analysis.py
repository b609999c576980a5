"""`analyze`: everything that the command does, from Python."""

from typing import Any, Unpack

from roccore.api.call import read_call_with_language, worded_for_python
from roccore.api.keyword_types import Data, Options
from roccore.api.results import Results, delivered
from roccore.cli.request import Request


def analyze(data: Data, scores: Any = None, /, **options: Unpack[Options]) -> Results:
    """Analyse a data frame, a file, or labels and scores, as ``roccore analyze`` does.

    Parameters
    ----------
    data : data frame, path, list or array_like
        A pandas or polars frame, an Arrow table, a mapping of columns, or the path of a data file or project.
        A list of these overlays them; an item ``(data, {options})`` has data options of its own.
        With `scores`, it is the labels.
    scores : array_like, mapping or data frame, optional
        One score, several by name, or a matrix with a column for each class.
    options
        The command's options, with underscores for hyphens. A switch takes True, a repeatable option a list,
        and KEY=VALUE a mapping. An option that takes a file also takes a frame. Beside labels and scores,
        one that names a column takes the column's values. What is not given is guessed, as in the window.

    Returns
    -------
    Results

    Raises
    ------
    InputError
        If the data or an option cannot be used. The message names the keywords that would settle it.

    Examples
    --------
    >>> results = roccore.analyze({"sick": [0, 0, 1, 1], "risk": [0.1, 0.4, 0.35, 0.8]}, cutoff="max-fpr=0")
    >>> results.curve.auc, results.threshold
    (0.75, 0.8)
    >>> roccore.analyze([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8], threshold=0.35).point.tp
    2
    """
    arguments, language = read_call_with_language(data, scores, options)
    with worded_for_python(language, arguments.options):
        request = Request(arguments)
        return delivered(request, request.run())
