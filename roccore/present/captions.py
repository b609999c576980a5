"""The figures of a paper, and the captions that let each stand alone."""

from collections.abc import Iterator
from dataclasses import replace

from roccore.analysis import Analysis, Result
from roccore.i18n import N_, _
from roccore.present.text import joining, numbers
from roccore.present.text.references import Sentence
from roccore.present.views import VIEWS

_SUBJECTS = {
    "roc": N_("Receiver operating characteristic (ROC) curves of {scores}."),
    "pr": N_("Precision–recall curves of {scores}."),
    "distribution": N_("Distribution of {score} by true class."),
    "time": N_("Time-dependent AUC of {score} against the horizon."),
}


def flow_caption(result: Result) -> str:
    text = _("Flow of observations through the analysis of {score}, after STARD 2015.")
    return Sentence(text.format(score=result.name), "stard")


def paper_figures(analysis: Analysis) -> Iterator[tuple[str, Analysis]]:
    """The ROC curve, and the view on show if it is another."""
    settings = analysis.settings
    for view in dict.fromkeys(("roc", settings.display.view)):
        style = replace(settings.figure, title="")
        if view != settings.display.view:
            style = replace(style, x_label="", y_label="")
        shown = replace(
            analysis, settings=replace(settings, figure=style, display=replace(settings.display, view=view))
        )
        yield joining.sentences(_caption(shown)), shown


def _caption(analysis: Analysis) -> Iterator[str]:
    settings, view = analysis.settings, analysis.settings.display.view
    scores = joining.series([result.name for result in analysis.results])
    subject = _(_SUBJECTS[view]) if view in _SUBJECTS else _("{view}: {score}.")
    yield subject.format(view=_(VIEWS[view].title), scores=scores, score=analysis.active.name)
    if view in ("roc", "pr", "det", "distribution", "threshold") and settings.figure.marker:
        yield _("The marker is at {condition}.").format(condition=analysis.operating.condition)
    if view == "roc" and settings.display.band and not analysis.active.dataset.source.fold:
        text = _("The shaded band is a pointwise {level} confidence band.")
        yield text.format(level=numbers.level(settings.methods.level))
