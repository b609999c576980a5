"""The analysis that each panel of a figure shows."""

from dataclasses import replace
from string import ascii_uppercase
from typing import NamedTuple

from roccore.analysis import Analysis, Analyzer, edits, named
from roccore.data.table.column_names import listed
from roccore.errors import InputError
from roccore.export.language import check_same_files
from roccore.i18n import _, using_language
from roccore.options.presets import MAX_PANELS
from roccore.present.views import VIEWS
from roccore.settings import Panel, ScoreKey


class Shown(NamedTuple):
    letter: str  # none for a figure without panels
    view: str
    analysis: Analysis  # its figure's style is the panel's


def shown_panels(analysis: Analysis) -> list[Shown]:
    style = analysis.settings.figure
    if not style.panels:
        return [Shown("", analysis.settings.display.view, analysis)]
    if len(style.panels) > MAX_PANELS:
        raise InputError(_("A figure has at most {limit} panels.").format(limit=MAX_PANELS))
    found = []
    for letter, panel in zip(ascii_uppercase, style.panels, strict=False):
        try:
            found.append(Shown(letter, panel.view, _analysis_of(panel, analysis)))
        except InputError as error:
            raise InputError(panel_problem(letter, str(error))) from error
    return found


def panel_problem(letter: str, problem: str) -> str:
    with using_language(""):
        return _("Panel {letter}: {problem}").format(letter=letter, problem=problem) if letter else problem


def _analysis_of(panel: Panel, whole: Analysis) -> Analysis:
    """Every panel has the figure's style. Another analysis keeps its own for the curves that this does not name."""
    if panel.view not in VIEWS:
        raise InputError(_("There is no view “{name}”.").format(name=panel.view))
    analysis, style = whole, whole.settings.figure
    run = whole.run_other or Analyzer().run
    with using_language(""):
        settings = named.switched(whole.settings, panel.analysis) if panel.analysis else whole.settings
    if settings.place != whole.settings.place:
        analysis, own = run(settings), settings.figure
        check_same_files(whole, analysis)
        style = replace(
            style,
            curve_names={**style.curve_names, **own.curve_names},
            curve_colours={**own.curve_colours, **style.curve_colours},
            curve_widths={**own.curve_widths, **style.curve_widths},
            curve_dashes={**own.curve_dashes, **style.curve_dashes},
        )
    if panel.score:
        settings = edits.activated(analysis.settings, _key_of(panel.score, analysis))
        analysis = analysis.adjusted(settings) or run(settings)
    style = replace(style, title=panel.title, x_label="", y_label="", matrix_beside=False, panels=())
    display = replace(analysis.settings.display, view=panel.view, band=whole.settings.display.band)
    return replace(analysis, settings=replace(analysis.settings, figure=style, display=display))


def _key_of(score: str, analysis: Analysis) -> ScoreKey:
    """By its curve's name, or else its column's."""
    keys = [each.key for each in analysis.results if each.own_name == score]
    keys += [each.key for each in analysis.results if each.key.score == each.dataset.score_named(score)]
    if not keys:
        with using_language(""):
            message = _("“{score}” is not drawn. The scores on show are: {scores}.")
        raise InputError(message.format(score=score, scores=listed([each.own_name for each in analysis.results])))
    return keys[0]
