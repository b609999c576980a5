"""Intervals for one group's rows, at a threshold that a rule chose from all the rows."""

from roccore.stats.core.measures import MEASURES
from roccore.stats.inference.intervals import Interval


def group_interval(key: str, group: Interval, fixed: Interval, chosen: Interval) -> Interval:
    """Move each end of the group's classic interval out as far as the choice moved that of all rows.

    Every row has the same say in the choice, so on average a group's rates are as optimistic as those of all rows.
    """
    if group.undefined:
        return group
    if chosen.undefined or chosen == fixed:
        return chosen if chosen.undefined else group
    if MEASURES[key].bounded:
        low = max(group.low - max(0, fixed.low - chosen.low), MEASURES[key].range[0])
        high = min(group.high + max(0, chosen.high - fixed.high), 1.0)
    else:
        low = group.low * chosen.low / fixed.low if chosen.low < fixed.low else group.low
        high = group.high * chosen.high / fixed.high if 0 < fixed.high < chosen.high else group.high
    return Interval(low, high, chosen.method)
