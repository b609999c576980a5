"""The figures of a paper, and the captions that let each stand alone."""

import re
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace

from roccore.analysis import Analysis, Result
from roccore.data.guess.follow_up import time_text
from roccore.export.figure.panels import Shown, shown_panels
from roccore.i18n import N_, _
from roccore.present.plot.palette import LIGHT
from roccore.present.text import joining, numbers
from roccore.present.text.references import Sentence
from roccore.present.views import VIEWS
from roccore.settings import FigureStyle

_NUMBERED = re.compile(r"(Analysis|分析) ?\d+")
_SUBJECTS = {
    "roc": N_("Receiver operating characteristic (ROC) analysis of {scores}."),
    "pr": N_("Precision against recall for {scores}."),
    "det": N_("Detection error trade-off (DET) of {scores}. In the tinted areas a rate rests on few errors."),
    "distribution": N_("Distribution of {score} by true class."),
    "dots": N_("Values of {score} by true class. Boxes show the median and the quartiles."),
    "time": N_("Time-dependent AUC against the horizon."),
}


def heading_of(analysis: Analysis) -> str:
    """Its name, or its outcome if it has only a number."""
    name, dataset = analysis.settings.name, analysis.active.dataset
    if name and not _NUMBERED.fullmatch(name):
        return name
    if not dataset.source.time:
        return _("Outcome: {truth}").format(truth=dataset.truth_name)
    horizons = joining.series([time_text(dataset.source.time, at) for at in dataset.source.horizons])
    return _("Outcome: {truth} by {horizons}").format(truth=dataset.truth_name, horizons=horizons)


def flow_caption(result: Result) -> str:
    text = _("Flow of observations through the analysis of {score}, after STARD 2015.")
    return Sentence(text.format(score=result.name), "stard")


def paper_figures(analyses: Sequence[Analysis]) -> list[list[tuple[str, Analysis]]]:
    """For each analysis its figure, after its ROC curve if no figure has that. None is repeated."""
    own = [shown_panels(analysis) for analysis in analyses]
    covered = {(panel.analysis.settings.place, panel.view) for panels in own for panel in panels}
    drawn: set[Hashable] = set()
    found = []
    for analysis, panels in zip(analyses, own, strict=True):
        settings, figures = analysis.settings, []
        if (settings.place, "roc") not in covered:
            usual = FigureStyle()
            style = replace(settings.figure, panels=(), x_label="", y_label="")
            style = replace(style, width_mm=usual.width_mm, height_mm=usual.height_mm)
            figures.append(_showing(analysis, "roc", style))
        identity = tuple((each.analysis.settings.place, each.view, each.analysis.active.key) for each in panels)
        if identity not in drawn and (settings.figure.panels or _applies(analysis)):
            figures.append(_showing(analysis, settings.display.view, settings.figure))
        drawn.add(identity)
        found.append([(_caption(each, is_named=len(analyses) > 1), each) for each in figures])
    return found


def _applies(analysis: Analysis) -> bool:
    scene = VIEWS[analysis.settings.display.view].scene
    return not (scene and scene(analysis, LIGHT, analysis.settings.figure).message)


def _showing(analysis: Analysis, view: str, style: FigureStyle) -> Analysis:
    """The caption takes the place of a title."""
    settings = analysis.settings
    settings = replace(settings, figure=replace(style, title=""), display=replace(settings.display, view=view))
    return replace(analysis, settings=settings)


def _caption(analysis: Analysis, *, is_named: bool) -> str:
    sentences: list[str] = []
    name = ""
    for panel in shown_panels(analysis):
        own = heading_of(panel.analysis)
        lead = [_("{name}.").format(name=own)] if is_named and own != name else []
        subject, *details = _sentences(panel)
        sentences += [*lead, f"({panel.letter})\u00a0{subject}" if panel.letter else subject]
        sentences += [each for each in details if lead or each not in sentences]
        name = own
    return joining.sentences(sentences)


def _sentences(panel: Shown) -> Iterator[str]:
    analysis, view = panel.analysis, panel.view
    settings, active = analysis.settings, analysis.active
    scores = joining.series([result.name for result in analysis.results])
    subject = _(_SUBJECTS[view]) if view in _SUBJECTS else _("{view}: {score}.")
    yield subject.format(view=_(VIEWS[view].title), scores=scores, score=active.name)
    if view in ("roc", "pr", "det", "distribution", "dots", "threshold") and settings.figure.marker:
        if edges := analysis.zones_of(active):
            text = _("The zones of {score} are divided at {thresholds}.")
            yield text.format(score=active.name, thresholds=joining.series([at.threshold_with_unit for at in edges]))
        else:
            yield _("The threshold {condition} is marked.").format(condition=analysis.operating.condition)
    if view in ("roc", "det") and settings.display.band and not active.dataset.source.fold:
        text = _("Shading is the pointwise {level} confidence band of {score}.")
        yield text.format(level=numbers.level(settings.methods.level), score=active.name)
