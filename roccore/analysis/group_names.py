"""A group whose name is a value label also answers to the code behind the label."""

from collections.abc import Iterable
from dataclasses import replace

from roccore.analysis.results import Result
from roccore.settings import Settings


def with_labelled_groups(settings: Settings, groups: Iterable[Result]) -> Settings:
    """A legend name that was given to the group "F" goes to the group "Female"."""
    names = settings.figure.curve_names
    own: dict[str, str] = {}
    for result in groups if names else ():
        grouping, group = result.dataset.grouping, result.group or ""
        if grouping and (code := grouping.factors[0].stored.get(group)):
            own.setdefault(result.own_name.removesuffix(group) + code, result.own_name)
        own[result.own_name] = result.own_name
    names = {own.get(curve, curve): name for curve, name in names.items()}
    return replace(settings, figure=replace(settings.figure, curve_names=names))
