"""The samples that the empty window offers."""

from dataclasses import dataclass

from roccore.i18n import N_
from roccore.resources import resource
from roccore.settings import File, Source


@dataclass(frozen=True)
class Example:
    title: str
    description: str
    file_name: str
    credit: str = ""
    scores: tuple[str, ...] = ()
    positive_if: str | None = None

    def source(self) -> Source:
        return Source(File(str(resource("samples", self.file_name))), scores=self.scores, positive_if=self.positive_if)


EXAMPLES = (
    Example(N_("Worked example"), N_("Four rows, small enough to check by hand."), "worked-example.csv"),
    Example(
        N_("Breast cancer diagnosis"),
        N_("569 breast masses, with measurements of their cell nuclei."),
        "breast-cancer.csv",
        "Wolberg, Street and Mangasarian, UCI Machine Learning Repository, CC BY 4.0",
        ("mean_radius", "mean_texture"),
    ),
    Example(
        N_("Synthetic cohort"),
        N_("420 synthetic patients, to try filters, groups and follow-up."),
        "synthetic-cohort.csv",
        scores=("enzyme", "antigen"),
        positive_if="stage>=3",
    ),
)
