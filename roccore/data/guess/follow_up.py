"""The evidence that a file holds a time beside a status, and the horizons to propose for it."""

import math

import numpy as np

from roccore.data.guess import names
from roccore.data.guess.roles import Roles
from roccore.errors import ChoiceNeeded, WayOut, together
from roccore.i18n import N_, _
from roccore.stats.core.arrays import Array

_ENDPOINT = (
    "os pfs dfs rfs efs dss surv survival events? deaths? dead died deceased mortality relapsed? recurrence "
    "recurred progression progressed censor censored censoring cens cnsr"
)
_STATUS = names.Kind(f"{_ENDPOINT} status fustat alive", "死亡 复发 生存状态 删失")
_TIME = names.Kind(
    "time times futime stime survtime rfstime tte duration followup follow fu days weeks months years",
    "生存时间 随访时间 生存期",
    "t os pfs dfs rfs survival",
)
# A name with any other word, such as "age_years" or "bleeding_time", is about something else.
_BESIDE_TIME = names.Kind(f"{_ENDPOINT} up to in of last overall free disease day week month year yrs mo", "月 天 年")
CENSORING = names.Kind("censor censored censoring cens cnsr", "删失")

# A unit's words in a column's name, how a time in it reads, and the usual horizons in it.
_UNITS = (
    (names.Kind("months? mo", "月"), N_("{time} months"), (1, 3, 6, 12, 24, 36, 60, 120, 240)),
    (names.Kind("days?", "天"), N_("{time} days"), (7, 14, 30, 90, 180, 365, 730, 1095, 1825, 3650)),
    (names.Kind("weeks?", "周"), N_("{time} weeks"), (4, 12, 26, 52, 104)),
    (names.Kind("years? yrs", "年"), N_("{time} years"), (0.5, 1, 2, 3, 5, 10, 20)),
)
_MOST_STEPS = 64


def time_columns(roles: Roles) -> list[str]:
    """The columns that could hold a time, those that are named like one first."""
    found = [
        name
        for name, profile in roles.profiles.items()
        if profile.numeric and profile.low >= 0 and profile.count > 2 and not profile.is_identifier
    ]
    return sorted(found, key=lambda name: not is_named_time(name))


def time_beside(roles: Roles, label: str | None) -> str | None:
    """The column of times that goes with this truth, where the names say that the two are a follow-up."""
    if not label or label not in _STATUS or label in names.HISTORY or label in names.TRAIT:
        return None
    if any(word.isdigit() for word in names.words(label)) and not names.legend(label):
        return None  # "death_30d" has its horizon already
    about = set(names.words(label))
    if "status" in about and not all(word in _STATUS or word == "vital" for word in about) and not names.legend(label):
        return None  # "er_status"
    found = [name for name in time_columns(roles) if name != label and is_named_time(name)]
    return max(found, key=lambda name: len(about & set(names.words(name))), default=None)


def is_named_time(name: str) -> bool:
    return name in _TIME and all(word in _TIME or word in _BESIDE_TIME for word in names.words(name))


def time_text(column: str, time: float) -> str:
    """With its unit, where the column's name has one."""
    unit = next((text for kind, text, _usual in _UNITS if column in kind), None)
    return _(unit).format(time=number_text(time)) if unit and time != 1 else f"{column} = {number_text(time)}"


def number_text(time: float) -> str:
    return repr(float(time)).removesuffix(".0")


def _round_numbers(about: float) -> list[float]:
    power = math.floor(math.log10(about))
    return [float(f"{digit}e{exponent}") for exponent in range(power - 2, power + 2) for digit in (1, 2, 5)]


def proposed_horizons(column: str, times: Array | None) -> list[float]:
    """Up to three round times within the follow-up, the one nearest to the median time first."""
    positive = np.empty(0) if times is None else times[:: len(times) // 10_000 + 1]
    positive = positive[(positive > 0) & (positive < np.inf)]
    if not len(positive):
        return [1.0]
    low, middle, high = np.quantile(positive, [0.1, 0.5, 0.9]).tolist()
    usual = next((usual for kind, _text, usual in _UNITS if column in kind), ())
    for choices in (usual, _round_numbers(middle)):
        if inside := [float(time) for time in choices if low <= time <= high]:
            return sorted(inside, key=lambda time: abs(math.log(time / middle)))[:3]
    return [float(f"{middle:.3g}")]


def horizon_steps(column: str, last: float) -> list[float]:
    """The evenly spaced round times at which the AUC over time is worked out, and a dragged horizon stops."""
    in_months, _text, _usual = _UNITS[0]
    sizes = [1, 2, 3, 6, 12] if column in in_months and last > 12 else []
    step = next(size for size in [*sizes, *_round_numbers(last)] if last / size <= _MOST_STEPS)
    return [float(f"{step * index:.12g}") for index in range(1, int(last / step) + 1)]


def follow_up_question(roles: Roles, label: str, time: str) -> ChoiceNeeded:
    message = _(
        "“{time}” beside “{label}” looks like follow-up, and a row that was censored early is not known to be "
        "negative. By what time should the event be predicted?"
    )
    horizons = [number_text(each) for each in sorted(proposed_horizons(time, roles.head[time].numbers))]
    return ChoiceNeeded(
        message.format(time=time, label=label),
        field="time",
        candidates=horizons,
        column=time,
        ways_out=[together(WayOut("time", time), WayOut("horizon", placeholder="T")), WayOut("time", "")],
    )
