"""An export's own language, which holds on the exporting thread alone."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from roccore.analysis import Analysis, Analyzer
from roccore.analysis.file_changes import mixes_versions
from roccore.errors import InputError
from roccore.i18n import LANGUAGES, _, using_language
from roccore.options.presets import rekeyed


@contextmanager
def translated(analysis: Analysis) -> Iterator[Analysis]:
    """The same analysis in `settings.export_language`, and that language for all that is done inside."""
    code = analysis.settings.export_language if analysis.settings.export_language in LANGUAGES else ""
    if code and code != analysis.language:
        analysis = _in_language(analysis, code)
    with using_language(code):
        yield analysis


def check_same_files(analysis: Analysis, other: Analysis) -> None:
    if mixes_versions(analysis, other):
        with using_language(""):
            raise InputError(_("A file has changed since it was read. Reload it, then export."))


def _in_language(analysis: Analysis, code: str) -> Analysis:
    """Names and notices are kept with the data, so another analyzer reads it: the window's keeps its own words."""
    settings = analysis.settings
    with using_language(code):
        first = analysis.cache.get(("translated", code), lambda: Analyzer().run(settings))
        assert first.run_other
        other = first.adjusted(settings) or first.run_other(settings)
    check_same_files(analysis, other)
    curves = zip((*analysis.with_groups, *analysis.validation), (*other.with_groups, *other.validation), strict=True)
    names = {mine.own_name: theirs.own_name for mine, theirs in curves}
    style = settings.figure
    styled = {
        name: name for name in (*style.curve_names, *style.curve_colours, *style.curve_widths, *style.curve_dashes)
    }
    return replace(other, settings=replace(other.settings, figure=rekeyed(style, styled | names)))
