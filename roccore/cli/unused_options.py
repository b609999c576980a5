"""Options that name a score, class or curve that is not there. Only the finished analysis can tell."""

from dataclasses import replace

from roccore.analysis import Analysis
from roccore.analysis.score_keys import with_named_keys
from roccore.cli.arguments import Arguments
from roccore.data.dataset import Dataset
from roccore.data.table.column_names import listed, match_column
from roccore.errors import InputError
from roccore.labels import class_members
from roccore.options.values import check_keys, named
from roccore.settings import Settings


def check_scores(arguments: Arguments, base: Settings, asked: Settings, analysis: Analysis) -> None:
    """`base` is the project's settings, whose saved choices are allowed to have no effect."""
    asked = with_named_keys(asked, analysis.datasets)
    keys = [pin.key for pin in asked.pins[len(base.pins) :]]
    keys += [asked.holdout.key] if asked.holdout and asked.holdout.key and "apply_score" in arguments.options else []
    missing = [key.score for key in keys if key not in analysis.known]
    if asked.active and "active" in arguments.options and asked.active != analysis.active.key:
        missing.append(asked.active.score)
    if asked.reference and "reference" in arguments.options and not analysis.settings.reference:
        missing.append(asked.reference.score)
    allowed = {*(key.score for key in analysis.known), *_scores_set(base)}
    missing += [score for score in _scores_set(analysis.settings) if score not in allowed]
    if missing:
        scores = listed([result.key.score for result in analysis.results])
        raise InputError(f"“{missing[0]}” is not a score of this analysis. Its scores are: {scores}.")


def check_labels(arguments: Arguments, analysis: Analysis) -> None:
    """A value must occur in one of the files that the option goes to."""
    new_data = [analysis.new_data.dataset] if analysis.new_data else []
    asked: dict[tuple[int, str, str], list[Dataset]] = {}
    for index, dataset in enumerate(analysis.datasets):
        values = [("--label-as", text.rpartition("=")[0]) for text in arguments.given(index, "label_as")]
        for name in arguments.given(index, "positive"):
            values += [("--positive", value) for value in class_members(name) if not dataset.has_label(name)]
        for flag, value in values:
            asked.setdefault((arguments.part_of(index), flag, value), []).append(dataset)
    for (_part, flag, value), datasets in asked.items():
        if not any(dataset.has_label(value) for dataset in (*datasets, *new_data)):
            name, known = datasets[0].truth_name, listed(datasets[0].label_values)
            raise InputError(f"{flag}: “{name}” has no value “{value}”. Its values are: {known}.")


def check_repeats(arguments: Arguments, analysis: Analysis) -> None:
    """Only the file can tell that a name and a number mean one column."""
    for index, dataset in enumerate(analysis.datasets):
        columns = dataset.table.names
        for name in ("direction", "threshold", "levels"):
            divided = (named(text, columns) for text in arguments.given(index, name))
            try:
                check_keys((match_column(columns, key) or key, value.casefold()) for key, value in divided if key)
            except ValueError as error:
                raise InputError(f"--{name}: {error}.") from None


def _scores_set(settings: Settings) -> list[str]:
    return [score for source in settings.sources for score in (*source.directions, *source.thresholds)]


def with_curve_names(base: Settings, analysis: Analysis) -> Analysis:
    """Either side of CURVE=NAME may hold "=", so only the curves can tell where it divides."""
    figure, curves = (
        analysis.settings.figure,
        [result.own_name for result in (*analysis.with_groups, *analysis.validation)],
    )
    for flag, look in (("--colour", "curve_colours"), ("--line-width", "curve_widths"), ("--dash", "curve_dashes")):
        unknown = set(getattr(figure, look)) - {*curves, *getattr(base.figure, look)}
        if unknown and not any(panel.analysis for panel in figure.panels):
            raise InputError(f"{flag}: there is no curve “{min(unknown)}”. The curves are: {listed(curves)}.")
    names = {}
    for own, name in figure.curve_names.items():
        text = f"{own}={name}"
        if meant := max((curve for curve in curves if text.startswith(f"{curve}=")), key=len, default=None):
            names[meant] = text[len(meant) + 1 :]
        elif own in base.figure.curve_names:
            names[own] = name
        else:
            raise InputError(f"--name {text}: there is no such curve. The curves are: {listed(curves)}.")
    return replace(analysis, settings=replace(analysis.settings, figure=replace(figure, curve_names=names)))
