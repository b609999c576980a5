"""Notices in the command line's words."""

from roccore.analysis import Analysis, Notice
from roccore.errors import WayOut
from roccore.i18n import _
from roccore.options.flags import as_flags


def note(notice: Notice) -> str:
    return _("Note: {text}").format(text=notice.text)


def ways_out(analysis: Analysis, notice: Notice) -> list[str]:
    """The options that cure a score that runs backwards, or that take up an offer."""
    if (key := notice.flip) is None:
        return [_("Try: {options}").format(options=as_flags(notice.ways_out))] if notice.ways_out else []
    dataset = analysis.datasets[key.source]
    other = "lower" if analysis.known[key].direction == "higher" else "higher"
    alone = len(dataset.source.scores) == 1 and key.score not in dataset.source.directions
    direction = as_flags([WayOut("direction", other if alone else f"{key.score}={other}")])
    lines = [_("If the direction is wrong, try: {option}").format(option=direction)]
    if notice.other_class is not None:
        positive = as_flags([WayOut("positive", notice.other_class)])
        lines.append(_("If the positive class is wrong, try: {option}").format(option=positive))
    if len(analysis.datasets) > 1:
        text = _("To change {file} alone, put --and between the files, and the option right after that file.")
        lines.append(text.format(file=dataset.name))
    return lines
