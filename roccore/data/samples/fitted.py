"""What a score that was fitted on the truth carries beside its values: its formula, and how sure it may look."""

from dataclasses import dataclass

from roccore.data.question.conversion import Conversion


@dataclass(frozen=True)
class Input:
    """A column of the file, as a rule reads it. Categories are words that stand for their coefficients."""

    column: str
    conversion: Conversion
    has_gaps: bool
    coefficient: float = 1.0
    categories: tuple[tuple[str, float], ...] = ()  # as people read them, with their coefficients


@dataclass(frozen=True)
class Formula:
    """The score is the probability whose log odds are the intercept plus each input times its coefficient."""

    intercept: float
    inputs: tuple[Input, ...]
    on_logit: bool = False  # the one input is a probability, and its logit takes its place
    steps: tuple[tuple[float, float], ...] = ()  # in place of the logistic: the least sum for each probability


@dataclass(frozen=True, eq=False)
class Fitted:
    formula: Formula  # for new rows
    model: object  # the fit, for the section that describes it
    cross_validated: bool = False  # the values are out of fold, and so not the formula's own
    variance_factor: float = 1.0  # for the intervals of its curve
    paired_variance_factor: float = 1.0  # for tests against another score of the same rows
