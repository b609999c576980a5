"""The times and endings of a table's rows, and the horizon at which a sample reads them."""

from collections.abc import Hashable
from dataclasses import dataclass, field

from roccore.cache import Cache
from roccore.stats.core.arrays import Array, Floats


@dataclass(frozen=True, eq=False)
class FollowUp:
    """Both arrays have an entry for each row of the table."""

    column: str
    times: Floats  # NaN where it is missing
    endings: Array  # CENSORED, EVENT or COMPETING
    last: float  # the longest time of a row in use
    key: Hashable
    cache: Cache = field(default_factory=Cache)  # for what does not depend on the horizon


@dataclass(frozen=True, eq=False)
class Horizon:
    follow_up: FollowUp
    time: float
    states: Array  # of every row of the table, as `censoring.states_at` gives them
    rows_key: Hashable  # of the sample before the horizon was applied
