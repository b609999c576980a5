"""Everything the user chose, as one frozen value. An undo step is a pair of these, and a project holds one.

A column is given by its name or, as text, by its number from 1. `None` and empty mean "guess" or "not used".
Thresholds are kept as text, which gives the same counts whatever the score's type. A long one that was dragged to,
not typed, starts with ~ and is shown rounded.
Mappings are replaced, never changed in place.

A field needs the data unless its metadata says that it changes only a later stage, so no cache can ignore a new one.
"""

from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from dataclasses import dataclass, field, fields, is_dataclass, replace
from typing import Any, Literal, TypeVar, cast

from roccore.frame import Frame

T = TypeVar("T")

PROJECT_ENDING = ".rocproj"
MODEL_IF_SURE = "?"  # as `Source.model`: guess the model column, but draw one curve rather than ask
USUAL_COLUMNS = (
    "n",
    "auc",
    "auc_p",
    "threshold",
    "sensitivity",
    "specificity",
    "ppv",
    "npv",
    "lr_positive",
    "lr_negative",
)

Direction = Literal["higher", "lower"]
TextRule = Literal["lowest", "highest", "omit"]
PercentRule = Literal["ignore", "divide"]
DateOrder = Literal["day-first", "month-first"]
LabelRule = Literal["positive", "negative", "omit"]
LegendChoice = Literal["auto", "lower-right", "lower-left", "upper-right", "upper-left", "right", "below", "none"]
ThresholdLabels = Literal["none", "active", "all"]

Stage = Literal["data", "curves", "statistics", "view"]  # the earliest work that a change of a field makes stale
_CURVES = {"stage": "curves"}  # the samples stay; curves and thresholds are found again, on a worker
_STATISTICS = {"stage": "statistics"}  # the curves stay; part of every key of `Analysis.remember`
_VIEW = {"stage": "view"}  # applied at once; a remembered result that reads it must put it in its own key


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
    transpose: bool = False  # it has a row for each score and a column for each case
    frame: Frame | None = None  # data in memory; `path` is then only what it is called

    @property
    def is_on_disk(self) -> bool:
        return self.pasted is None and self.frame is None


@dataclass(frozen=True)
class Source:
    """One data set: its files, where the truth is, and the scores to draw."""

    file: File

    # Where the truth is: a column, unless one of the layouts below is set.
    label: str | None = None
    truths: tuple[str, ...] = ()  # several columns, the first of them `label`: one for each of `scores`
    positive_if: str | None = None  # a `Condition`, in place of `label`
    negatives: File | None = None  # `file` holds the positives' scores and this one the negatives'
    labels: File | None = None  # the truth is in this file, paired by `join` or else by position
    join: str | None = None
    same: tuple[str, str] | None = None  # positive when these two columns are equal
    counts: tuple[str, str] | None = None  # the numbers of positives and of negatives at each score
    class_columns: tuple[str, str] | None = None  # the positives' scores and the negatives' scores

    positive: str | None = None
    label_rules: Mapping[str, LabelRule] = field(default_factory=dict)  # for label values beyond the two classes

    scores: tuple[str, ...] = ()
    direction: Direction = field(default="higher", metadata=_CURVES)
    directions: Mapping[str, Direction] = field(default_factory=dict, metadata=_CURVES)  # by score, ahead of that
    threshold: str | None = field(default=None, metadata=_VIEW)  # `None` leaves it to the cut-off rule
    thresholds: Mapping[str, str] = field(default_factory=dict, metadata=_VIEW)  # by score, ahead of that
    zones: Mapping[str, tuple[str, ...]] = field(default_factory=dict, metadata=_VIEW)  # by score; "" for any score
    score_names: Mapping[str, str] = field(default_factory=dict, metadata=_CURVES)  # by column: what people read
    units: Mapping[str, str] = field(default_factory=dict, metadata=_CURVES)  # by column
    common_rows: bool = False  # use only the rows that have every one of `scores`
    screen: bool = field(default=False, metadata=_CURVES)  # rank every numeric column; `scores` count as its winners
    levels: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # by score: its words, lowest first
    text_rules: Mapping[str, TextRule] = field(default_factory=dict)  # by text found among scores, such as "<0.01"
    percent: PercentRule | None = None  # 10% is 10, or 0.1; needed where only some scores have the sign
    combinations: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # new scores: the columns of each
    recalibrations: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # new scores: column and method
    categorical: tuple[str, ...] = ()  # in a combination, these columns' numbers are categories
    predicted: str | None = None  # the score is the confidence in this column's class; "" says that it is not

    time: str | None = None  # follow-up: the truth is the event by each horizon; "" says that the file has none
    horizons: tuple[float, ...] = ()
    censored: str | None = None  # the truth's value for no event; any third value is a competing event

    weight: str | None = None
    frequency: str | None = None
    cost_fp: str | None = None  # the column of each row's cost as a false positive, in place of one number
    cost_fn: str | None = None
    group: str | None = None
    crossed_with: tuple[str, ...] = ()  # further columns of groups; they count only beside `group`
    bins: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # by column: edges, or one word such as "month"
    blank_group: bool = False  # rows with a blank group are a group of their own, not left out
    cluster: str | None = None
    model: str | None = None  # a long table has a curve for each value of this column; "" says that it is not one
    id: str | None = None  # the columns that identify a case, or "position"; "" says that no case comes twice
    where: tuple[str, ...] = ()  # each a `Condition` that a row must meet
    date_order: DateOrder | None = None  # for dates like 03/04/2024, where their column does not show it
    gather: str | None = None  # rows with the same value here are one record's events; "" says that they are not
    take: Mapping[str, str] = field(default_factory=dict)  # by column: which of a record's several values counts
    develop_on: str | None = None  # a `Condition`: choose and fit on these rows, and validate on the others
    fold: str | None = None  # the column of cross-validation folds
    left_out: tuple[int, ...] = ()  # rows the user left out, counted from 0 in the data set's table

    @property
    def group_columns(self) -> tuple[str, ...]:
        return (self.group, *self.crossed_with) if self.group else ()

    def grouped_by(self, columns: Iterable[str]) -> "Source":
        """With these columns crossed, and without the bands of any other."""
        names = tuple(dict.fromkeys(filter(None, columns)))
        bins = {name: self.bins[name] for name in names if name in self.bins}
        return replace(self, group=names[0] if names else None, crossed_with=names[1:], bins=bins)

    def direction_of(self, score: str) -> Direction:
        return (
            "higher"
            if score in self.combinations or score in self.recalibrations
            else self.directions.get(score, self.direction)
        )

    def threshold_of(self, score: str) -> str | None:
        return self.thresholds.get(score, self.threshold)

    def zones_of(self, score: str) -> tuple[str, ...]:
        """What cuts a score into zones: two or more texts, each a threshold or a cut-off rule."""
        return self.zones.get(score, self.zones.get("", ()))


@dataclass(frozen=True)
class ScoreKey:
    """A score column of one of the open sources."""

    source: int
    score: str


@dataclass(frozen=True)
class Holdout:
    """New data to validate on, laid out like the source that the thresholds come from."""

    file: File
    second: File | None = None  # its negatives or its labels, where the source has two files
    key: ScoreKey | None = None  # `None`: the active score
    threshold: str | None = None  # `None` follows that score's own threshold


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
    """How uncertainty is worked out.

    Parameters
    ----------
    level : float
        The confidence level.
    proportions : {"wilson", "clopper-pearson"}
        The interval for sensitivity, specificity and other proportions.
    auc_interval : {"default", "delong", "bootstrap"}
        The AUC's interval in the window and the command. `Curve.auc_interval` takes its own method.
    resamples, seed : int
        For the bootstrap. The same seed gives the same result.

    Examples
    --------
    >>> exact = roccore.Methods(proportions="clopper-pearson")
    >>> roccore.interval(roccore.roc([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8]), "ppv", 0.4, methods=exact).method
    'clopper-pearson'
    """

    level: float = 0.95
    proportions: Literal["wilson", "clopper-pearson"] = "wilson"
    auc_interval: Literal["default", "delong", "bootstrap"] = "default"
    resamples: int = 2000
    seed: int = 0


@dataclass(frozen=True)
class Costs:
    """What the two errors cost, and the prevalence where the test will be used.

    Parameters
    ----------
    false_positive, false_negative : float
        The cost of one error of each kind, above 0.
    prevalence : float, optional
        The share of positives, above 0 and below 1; by default the data's.

    Examples
    --------
    >>> curve = roccore.roc([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8])
    >>> curve.cutoff("cost", costs=roccore.Costs(false_negative=5)).threshold
    0.35
    """

    false_positive: float = 1.0
    false_negative: float = 1.0
    prevalence: float | None = None


@dataclass(frozen=True)
class Display:
    """What the plot shows, on screen and in files."""

    view: str = "roc"
    band: bool = True
    log_fpr: bool = False
    binormal: bool = False  # a fitted curve over each real one
    measures: tuple[str, ...] = ("sensitivity", "specificity", "ppv")  # drawn against the threshold
    columns: tuple[str, ...] = USUAL_COLUMNS  # of the table that papers print

    @property
    def has_small_rates(self) -> bool:
        """Whether the view is about tiny false positive rates, and so comes with the table of TPR at fixed ones."""
        return self.view == "det" or (self.view == "roc" and self.log_fpr)


@dataclass(frozen=True)
class Panel:
    """One lettered part of a figure."""

    view: str
    score: str = ""  # the active score; by default the analysis's own
    analysis: str = ""  # another of the project's analyses, by name
    title: str = ""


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
    curve_colours: Mapping[str, str] = field(default_factory=dict)  # these three by the curve's own name too
    curve_widths: Mapping[str, float] = field(default_factory=dict)  # in points
    curve_dashes: Mapping[str, str] = field(default_factory=dict)
    legend: LegendChoice = "auto"
    grid: bool = True
    percent_axes: bool = False
    crosshair: bool = False  # the marker's four guides, with their counts
    hull: bool = True  # with the line of lowest cost, where costs are in use
    threshold_labels: ThresholdLabels = "active"
    threshold_rates: bool = False  # a threshold's label has its sensitivity and specificity
    panels: tuple[Panel, ...] = ()  # in place of the one view
    panel_columns: int = 0  # 0 chooses


@dataclass(frozen=True)
class SavedExport:
    """A file that an analysis has written, and what it showed, so that it can be written again."""

    path: str
    options: Mapping[str, Any] = field(default_factory=dict)  # the fields of `ExportOptions` that were set
    active: ScoreKey | None = None
    display: Display | None = None  # this and the style only for a figure
    figure: FigureStyle | None = None


@dataclass(frozen=True)
class Settings:
    sources: tuple[Source, ...] = ()
    active: ScoreKey | None = field(default=None, metadata=_VIEW)  # `None`: the first score of the first source
    cutoff: str = "youden"  # the rule for every score without a threshold of its own
    guarantee: float | None = None
    costs: Costs = Costs()
    methods: Methods = field(default=Methods(), metadata=_STATISTICS)
    classic_intervals: bool = field(default=False, metadata=_STATISTICS)  # treat a chosen threshold as fixed in advance
    llr: bool = field(default=False, metadata=_STATISTICS)  # the scores are natural log likelihood ratios
    partial: PartialRange | None = field(default=None, metadata=_STATISTICS)
    reference: ScoreKey | None = field(default=None, metadata=_CURVES)  # the others are compared with this score only
    all_pairs: bool = field(default=False, metadata=_STATISTICS)  # compare every pair, however many scores there are
    slices: bool = field(default=False, metadata=_CURVES)  # search the other columns for the active score's weak spots
    holdout: Holdout | None = None
    pins: tuple[Pin, ...] = field(default=(), metadata=_VIEW)
    requirements: tuple[str, ...] = field(default=(), metadata=_VIEW)  # of the release gate, such as "auc>=0.8"
    display: Display = field(default=Display(), metadata=_VIEW)
    figure: FigureStyle = field(default_factory=FigureStyle, metadata=_VIEW)
    export_language: str = field(default="", metadata=_VIEW)  # "" follows the window or the command

    # The project around the analysis; see `roccore.analysis.named`.
    name: str = field(default="", metadata=_VIEW)
    exports: tuple[SavedExport, ...] = field(default=(), metadata=_VIEW)
    others: "tuple[Settings, ...]" = field(default=(), metadata=_VIEW)  # they have no others of their own
    place: int = field(default=0, metadata=_VIEW)  # how many of the others come before this one


def fields_changing(kind: type[Source | Settings], *stages: Stage) -> list[str]:
    return [each.name for each in fields(kind) if each.metadata.get("stage", "data") in stages]


def cache_key(chosen: Source | Settings, *stages: Stage, without: Collection[str] = ()) -> Hashable:
    """Equal for two values exactly when they agree in the fields of these stages, those of their sources included."""
    names = (name for name in fields_changing(type(chosen), *stages) if name not in (*without, "sources"))
    sources = chosen.sources if isinstance(chosen, Settings) else ()
    return *(hashable(getattr(chosen, name)) for name in names), *(cache_key(source, *stages) for source in sources)


def with_files(value: T, change: Callable[[File], File]) -> T:
    """Settings, or any part of them, with every file changed."""
    changed: Any = value
    if isinstance(value, File):
        changed = change(value)
    elif is_dataclass(value) and not isinstance(value, type):
        changed = replace(value, **{each.name: with_files(getattr(value, each.name), change) for each in fields(value)})
    elif isinstance(value, tuple) and value and is_dataclass(value[0]):
        changed = tuple(with_files(each, change) for each in value)
    return cast("T", changed)


def files_in(value: object) -> list[File]:
    found: dict[File, File] = {}
    with_files(value, lambda file: found.setdefault(file, file))
    return list(found)


def hashable(value: Any) -> Hashable:
    if isinstance(value, Mapping):
        return hashable(tuple(value.items()))
    if is_dataclass(value):
        return value.__class__.__name__, *(hashable(getattr(value, each.name)) for each in fields(value))
    if isinstance(value, tuple) and value and not isinstance(value[0], int):  # row numbers may be many
        return tuple(map(hashable, value))
    return cast("Hashable", value)
