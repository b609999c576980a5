"""Classes: averages of the AUC over three or more classes."""

from collections.abc import Iterator
from dataclasses import asdict

from roccore.analysis import Analysis, comparing
from roccore.i18n import N_, _
from roccore.present.json_values import Json
from roccore.present.sections.base import Paper, Section, Table
from roccore.present.sheet import Field, Sheet, Term
from roccore.present.text.references import Sentence


def multiclass(analysis: Analysis) -> Sheet | None:
    found = comparing.class_summaries(analysis)
    if not found:
        return None
    measures = {
        Term("macro_auc", _("Macro AUC")): _("The plain mean of the AUCs of each class against the rest."),
        Term("weighted_auc", _("Weighted AUC")): _(
            "The mean of the AUCs of each class against the rest, weighted by the classes' sizes."
        ),
        Term("hand_till", _("Hand and Till's M")): _(
            "The mean AUC over all pairs of classes; also one-against-one AUC."
        ),
    }
    several = len(analysis.datasets) > 1
    return Sheet(
        "multiclass",
        _("All classes together"),
        [*[Field("file", _("File"))] * several, Field("measure", _("Measure")), Field("value", _("Value"), "rate")],
        [
            [*[analysis.datasets[index].name] * several, term, getattr(summary, str(term.key))]
            for index, summary in found.items()
            for term in measures
        ],
        hints=list(measures.values()) * len(found),
    )


def _why_not(analysis: Analysis) -> str | None:
    if any(each.is_multiclass and len(each.source.scores) == len(each.classes) for each in analysis.datasets):
        return None
    return _("This needs three or more classes, and a score for each.")


def _json(analysis: Analysis) -> Json:
    classes = comparing.class_summaries(analysis)
    return {
        "multiclass": asdict(classes[0]) if 0 in classes else None,
        "multiclass_by_file": [
            {"file": analysis.datasets[index].name, **asdict(each)} for index, each in classes.items()
        ],
    }


def _methods(analysis: Analysis) -> Iterator[str]:
    if comparing.class_summaries(analysis):
        text = _("The classes were summarised by the plain and the weighted mean AUC, and by Hand and Till's measure.")
        yield Sentence(text, "hand")


SECTION = Section(
    "multiclass",
    N_("Classes"),
    (Table("multiclass", N_("All classes together"), multiclass, "with-curves", printed=multiclass),),
    why_not=_why_not,
    json=_json,
    methods=_methods,
    paper=Paper((multiclass,)),
)
