"""Curves for an event that some rows were not followed long enough to have."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from roccore.api import inputs
from roccore.api.curve import Curve
from roccore.errors import InputError
from roccore.i18n import _
from roccore.settings import Direction
from roccore.stats.core.arrays import Array
from roccore.stats.core.censoring import CENSORED, COMPETING, EVENT, Censoring, check_horizon, states_at
from roccore.stats.core.class_pair import nonzero_rows
from roccore.stats.models.follow_up import curve_at


def roc_at_time(
    times: ArrayLike,
    events: ArrayLike,
    scores: ArrayLike,
    horizon: float,
    *,
    positive: Any = 1,
    censored: Any = 0,
    direction: Direction = "higher",
    weights: ArrayLike | None = None,
    frequencies: ArrayLike | None = None,
    clusters: ArrayLike | None = None,
) -> Curve:
    """The time-dependent ROC curve: rows with the event by a horizon, against rows without it.

    Rows that are censored by the horizon hand their weight to those still observed (inverse probability of censoring
    weights, from Kaplan–Meier), so the curve's counts are estimates. `auc_se` and `auc_interval` allow for that.

    Parameters
    ----------
    times : array_like
        The time to each row's event, or to the end of its follow-up; zero or more.
    events : array_like
        How each row's follow-up ended. A value that is neither `positive` nor `censored` is a competing event, and
        makes the row a control.
    scores : array_like
        A number for each row.
    horizon : float
        In the unit of `times`. A row is a case when it has the event at ``time <= horizon``.
    positive, censored : optional
        The values of `events` for the event and for no event. By default 1 (or True) and 0 (or False).
    direction, weights, frequencies, clusters
        As for `roc`.

    Returns
    -------
    Curve

    Raises
    ------
    InputError
        For a negative time, a horizon beyond the follow-up, or fewer than two events by the horizon.

    References
    ----------
    Blanche, Dartigues and Jacqmin-Gadda (2013), Statistics in Medicine 32, 5381–5397.

    Examples
    --------
    >>> months, relapsed = [5, 12, 20, 30, 40, 50], [1, 0, 1, 1, 0, 1]
    >>> curve = roccore.roc_at_time(months, relapsed, [9, 5, 7, 3, 4, 1], horizon=36)
    >>> round(curve.auc, 3), curve.positives
    (0.821, 3.5)
    """
    endings = _endings(inputs.column(events, "events"), positive, censored)
    rows = len(endings)
    if not rows or not 0 < horizon < math.inf:
        raise InputError(_("The horizon must be a number above 0, and there must be rows."))
    durations = np.asarray(inputs.amounts(times, "times", rows), np.float64)
    design = inputs.structure(rows, weights, frequencies, clusters)
    _events, values, weights, frequencies, codes, durations, endings = nonzero_rows(
        endings == EVENT,
        inputs.scores(scores, "scores", rows),
        *(design["weights"], design["frequencies"], design.get("clusters"), durations, endings),
    )
    last = float(durations.max(initial=0))
    censoring = Censoring(durations, states_at(durations, endings, horizon, last), weights, frequencies, codes)
    check_horizon(censoring, horizon, last)
    return curve_at(Curve, censoring, values, inputs.direction(direction), codes)


def _endings(events: Array, positive: Any, censored: Any) -> Array:
    if positive == censored:
        raise InputError(_("“{value}” cannot mean both the event and censoring.").format(value=positive))
    if events.dtype.kind in "biuf":
        inputs.complete(events, "events")
        is_event, is_censored = events == positive, events == censored
    else:
        codes, found = inputs.categories(events, "events")
        is_event, is_censored = (np.array([each == one for each in found], bool)[codes] for one in (positive, censored))
    if not is_event.any() or not (is_censored.any() or is_event.all()):
        message = _("Say which values of events mean what: pass positive= and censored=, from {classes}.")
        raise InputError(message.format(classes=inputs.listed(inputs.categories(events, "events")[1])))
    endings: Array = COMPETING + is_event.view(np.int8) * np.int8(EVENT - COMPETING)
    endings += is_censored.view(np.int8) * np.int8(CENSORED - COMPETING)
    return endings
