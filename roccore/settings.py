"""Everything the user chose, as one frozen value. An undo step is a pair of these, and a project holds one.

A column is given by its name or, as text, by its number from 1. `None` and empty mean "guess" or "not used".
Thresholds are kept as text, which gives the same counts whatever the score's type. A long one that was dragged to,
not typed, starts with ~ and is shown rounded.
Mappings are replaced, never changed in place.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

PROJECT_ENDING = ".rocproj"
MODEL_IF_SURE = "?"  # as `Source.model`: guess, but keep one curve where that would take a question

Direction = Literal["higher", "lower"]
TextRule = Literal["lowest", "highest", "omit"]
PercentRule = Literal["ignore", "divide"]
LabelRule = Literal["positive", "negative", "omit"]


@dataclass(frozen=True)
class File:
    """Where a table comes from and how to read it."""

    path: str = ""
    pasted: str | None = None  # cells from the clipboard, in place of a path
    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None  # " " stands for any run of spaces
    decimal: Literal[".", ","] | None = None
    header: int | None = None  # the line that holds the names, from 1; 0 when there is none


@dataclass(frozen=True)
class Source:
    """One data set: its files, where the truth is, and the scores to draw."""

    file: File

    # Where the truth is: a column, unless one of the layouts below is set.
    label: str | None = None
    negatives: File | None = None  # `file` holds the positives' scores and this one the negatives'
    labels: File | None = None  # the truth is in this file, paired by `join` or else by position
    join: str | None = None
    same: tuple[str, str] | None = None  # positive when these two columns are equal
    counts: tuple[str, str] | None = None  # the numbers of positives and of negatives at each score
    class_columns: tuple[str, str] | None = None  # the positives' scores and the negatives' scores

    positive: str | None = None
    label_rules: Mapping[str, LabelRule] = field(default_factory=dict)  # for label values beyond the two classes

    scores: tuple[str, ...] = ()
    direction: Direction = "higher"
    directions: Mapping[str, Direction] = field(default_factory=dict)  # by score, ahead of `direction`
    threshold: str | None = None  # `None` leaves it to the cut-off rule
    thresholds: Mapping[str, str] = field(default_factory=dict)  # by score, ahead of `threshold`
    levels: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # by score: its words, lowest first
    text_rules: Mapping[str, TextRule] = field(default_factory=dict)  # by text found among scores, such as "<0.01"
    percent: PercentRule | None = None  # 10% is 10, or 0.1; needed where only some scores have the sign
    predicted: str | None = None  # the score is the confidence in this column's class; "" says that it is not

    weight: str | None = None
    frequency: str | None = None
    group: str | None = None
    cluster: str | None = None
    model: str | None = None  # a long table has a curve for each value of this column; "" says that it is not one
    id: str | None = None  # the columns that identify a case, or "position"; "" says that no case comes twice
    left_out: tuple[int, ...] = ()  # rows the user left out, counted from 0 in the data set's table

    def direction_of(self, score: str) -> Direction:
        return self.directions.get(score, self.direction)

    def threshold_of(self, score: str) -> str | None:
        return self.thresholds.get(score, self.threshold)


@dataclass(frozen=True)
class ScoreKey:
    """A score column of one of the open sources."""

    source: int
    score: str


@dataclass(frozen=True)
class Holdout:
    """New data to try a frozen threshold on, laid out like the source that the threshold comes from."""

    file: File
    second: File | None = None  # its negatives or its labels, where the source has two files
    key: ScoreKey | None = None  # `None`: the active score
    threshold: str | None = None  # `None`: that score's present threshold


@dataclass(frozen=True)
class Pin:
    name: str
    key: ScoreKey
    threshold: str


@dataclass(frozen=True)
class PartialRange:
    focus: Literal["specificity", "sensitivity"]
    low: float
    high: float


@dataclass(frozen=True)
class Methods:
    """How uncertainty is worked out."""

    level: float = 0.95
    proportions: Literal["wilson", "clopper-pearson"] = "wilson"
    auc_interval: Literal["default", "delong", "bootstrap"] = "default"
    resamples: int = 2000
    seed: int = 0


@dataclass(frozen=True)
class Costs:
    """What the two errors cost, and the prevalence where the test will be used (`None`: as in the data)."""

    false_positive: float = 1.0
    false_negative: float = 1.0
    prevalence: float | None = None


@dataclass(frozen=True)
class Display:
    """What the plot shows, on screen and in files."""

    view: str = "roc"
    band: bool = True
    log_fpr: bool = False
    measures: tuple[str, ...] = ("sensitivity", "specificity", "ppv")  # drawn against the threshold

    @property
    def has_small_rates(self) -> bool:
        """Whether the view is about tiny false positive rates, and so comes with the table of TPR at fixed ones."""
        return self.view == "det" or (self.view == "roc" and self.log_fpr)


@dataclass(frozen=True)
class FigureStyle:
    """How an exported figure looks. Empty text keeps the view's own words."""

    width_mm: float = 140.0
    height_mm: float = 140.0
    dpi: int = 300
    font_size: float = 10.0
    greyscale: bool = False
    title: str = ""
    x_label: str = ""
    y_label: str = ""
    curve_names: Mapping[str, str] = field(default_factory=dict)  # by the curve's own name
    marker: bool = True
    pins: bool = True
    auc_in_legend: bool = True
    matrix_beside: bool = False


@dataclass(frozen=True)
class Settings:
    sources: tuple[Source, ...] = ()
    active: ScoreKey | None = None  # `None`: the first score of the first source
    cutoff: str = "youden"  # the rule for every score without a threshold of its own
    guarantee: float | None = None
    costs: Costs = Costs()
    methods: Methods = Methods()
    classic_intervals: bool = False  # treat a threshold that the rule chose as if it were fixed in advance
    partial: PartialRange | None = None
    holdout: Holdout | None = None
    pins: tuple[Pin, ...] = ()
    display: Display = Display()
    figure: FigureStyle = field(default_factory=FigureStyle)
