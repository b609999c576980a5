"""`explore`: from Python to the window and back."""

import os
import warnings
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Unpack

from roccore.api.child import Child, no_window, started_window
from roccore.api.keyword_types import Data, Options
from roccore.errors import InputError
from roccore.i18n import _

if TYPE_CHECKING:
    from roccore.api.results import Results


def explore(data: Data, scores: Any = None, /, **options: Unpack[Options]) -> "Results":
    """Open the window on a data frame, a file, or labels and scores, and wait until it is closed.

    The window is a process of its own. Interrupting the caller closes it.

    Parameters
    ----------
    data, scores, options
        As for `analyze`. The files of ``export`` are written when the window has closed.

    Returns
    -------
    Results
        The analysis as it was left: ``.threshold``, ``.point``, and ``.code`` to get it again without the window.

    Raises
    ------
    InputError
        If an option cannot be used, or the window was closed without a question about the data being answered.
    RuntimeError
        If there is no display, or the window ended without being closed.

    Examples
    --------
    >>> import pandas
    >>> frame = pandas.DataFrame({"disease": [0, 0, 1, 1], "risk": [0.1, 0.4, 0.35, 0.8]})
    >>> chosen = roccore.explore(frame, label="disease", score="risk")  # doctest: +SKIP
    >>> flagged = frame[frame.risk >= chosen.threshold]  # doctest: +SKIP
    """
    with started_window() as window:
        return _explored(window, data, scores, options)


def _explored(window: Child, data: Any, scores: Any, options: Options) -> "Results":
    # Imported here, so that this and the copying of the data happen while the window starts.
    from roccore.analysis import Notice, file_changes
    from roccore.api.call import read_call_with_language, worded_for_python
    from roccore.api.results import Results, delivered
    from roccore.cli.request import Request
    from roccore.export.project import handover
    from roccore.export.project.fingerprint import with_paths

    arguments, language = read_call_with_language(data, scores, options)
    with worded_for_python(language, arguments.options):
        request = Request(arguments)
        if request.output.validate:  # a drag would leave it no rule to try, and the user's work would be lost
            raise InputError(_("The window has this under Analyse. Leave out validate=, or use roccore.analyze."))
        asked = with_paths(request.settings, os.path.abspath)
        output = window.ask(handover.request_line(asked, window.file))
        if not handover.has_answer(output):
            said = output.decode(errors="replace").strip()[-1000:]
            raise no_window(_("The window could not open, or ended early.") + f"\n{said}\n" * bool(said))
        left, stamps = handover.read_answer(output, asked)
        if left is None:
            return delivered(request, request.run())  # or else the error that the window showed
        analysis = request.analyzer.run(left)
        if any(stamps.get(path) != stamp for path, stamp in file_changes.stamps(analysis).items()):
            changed = _("The data changed after the window had read it. These results are from the new data.")
            analysis = replace(analysis, notices=(Notice(changed), *analysis.notices))
            warnings.warn(changed, stacklevel=3)
    try:
        with worded_for_python(language):
            return delivered(request, analysis)
    except InputError as error:  # a file that cannot be written must not cost the work done in the window
        warnings.warn(str(error), stacklevel=3)
        return Results(request, analysis)
