"""The options as typed keywords. Written by packaging/keyword_types.py from the table of options: do not edit."""

from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Any, Literal, TypeAlias, TypedDict

Scalar: TypeAlias = str | float
Values: TypeAlias = Scalar | Iterable[Scalar]
FilePath: TypeAlias = str | PathLike[str]
Data: TypeAlias = Any  # a path, or a data frame of any library


class Options(TypedDict, total=False):
    """The keywords of `analyze` and `explore`. `None` leaves an option out."""

    positive_if: str | None
    """CONDITION: the truth from a condition, such as 'stage>=3' or stage=3,4."""
    label: Values | None
    """COL: the true class; COL is a name or a number from 1; repeat for several truths."""
    score: Values | None
    """COL: a score; repeatable."""
    recalibrate: Mapping[Any, Values] | Values | None
    """[COL=]platt|isotonic: a new score, such as COL_platt: a probability, fitted out of fold; repeatable."""
    combine: Mapping[Any, Values] | Values | None
    """NAME=COL,COL,...: a new score from logistic regression, cross-validated; repeatable."""
    categorical: Values | None
    """COL: in `combine`, this column's numbers are categories; repeatable."""
    label_as: Mapping[Any, Values] | Values | None
    """VALUE=positive|negative|omit: count a value of the truth as positive or negative, or leave it out; repeatable."""
    positive: Scalar | None
    """VALUE: the positive class."""
    direction: Mapping[Any, Values] | Values | None
    """[COL=]higher|lower: which scores are positive; repeatable."""
    threshold: Mapping[Any, Values] | Values | None
    """[COL=]X: the operating point; repeatable."""
    zones: Mapping[Any, Values] | Values | None
    """[COL=]X,Y,...: two or more thresholds or rules: rule out, grey zone, rule in; repeatable."""
    negatives: Data | None
    """FILE2: FILE holds the positives' scores and FILE2 the negatives'."""
    labels: Data | None
    """FILE2: the truth is in FILE2, paired by position or by `join`."""
    join: Values | None
    """COL: the key that pairs FILE with `labels`."""
    same: Values | None
    """COL,COL: a row is positive when the two columns are equal."""
    counts: Values | None
    """COL,COL: the numbers of positives and negatives at each score."""
    class_columns: Values | None
    """COL,COL: the positives' scores and the negatives'."""
    percent: Literal["ignore", "divide"] | None
    """ignore|divide: ignore percent signs, or divide by 100."""
    predicted: Values | None
    """COL: the score is the confidence in this column's class; "" for no."""
    levels: Mapping[Any, Values] | Values | None
    """[COL=]LOW,...,HIGH: the order of a score's words."""
    text: Mapping[Any, Values] | Values | None
    """TEXT=lowest|highest|omit: how to rank text among the scores; * is any other text; repeatable."""
    time: Values | None
    """COL: follow-up: the time to the event or to censoring; "" for none."""
    horizon: Values | None
    """T: the truth is the event by T; repeatable."""
    censored: Scalar | None
    """VALUE: the truth of censored rows; any third value competes."""
    weight: Values | None
    """COL: sampling weights: only their proportions matter."""
    frequency: Values | None
    """COL: each row stands for this many observed rows."""
    group: Values | None
    """COL: a curve for each group; repeat it to cross columns."""
    bins: Mapping[Any, Values] | Values | None
    """COL=EDGE,...: group by bands of a number; or COL=quartiles, day, week, month, quarter or year."""
    blank_group: bool | None
    """keep rows with a blank group as a group of their own."""
    model: Values | None
    """COL: a long table: a curve for each value; "" for one curve of all rows."""
    id: Values | None
    """COL: what identifies a case across files, models and groups; or position; "" for none."""
    gather: Values | None
    """COL: make one record of the event rows that share this id; "" for no."""
    take: Mapping[Any, Values] | Values | None
    """COL=first|last|highest|lowest|EVENT: which of a record's values counts."""
    common_rows: bool | None
    """use only the rows that have every score."""
    screen: bool | None
    """rank every numeric column by its AUC; without `score`, draw the first."""
    cluster: Values | None
    """COL: rows that belong together, such as one patient's."""
    where: Values | None
    """CONDITION: only rows that meet this, such as 'age>=40'; repeatable."""
    date_order: Literal["day-first", "month-first"] | None
    """day-first|month-first: how to read a date like 03/04/2024."""
    develop_on: str | None
    """CONDITION: choose thresholds and fit on these rows, and validate on the others."""
    fold: Values | None
    """COL: cross-validation folds: their curves, and the AUC as mean and SD."""
    leave_out_rows: Values | None
    """ROW,...: rows to leave out, counted from 1 below the header."""
    score_name: Mapping[Any, Values] | Values | None
    """COL=NAME: what people read for a score; repeatable."""
    unit: Mapping[Any, Values] | Values | None
    """COL=UNIT: a score's unit; repeatable."""
    sheet: str | None
    """NAME: the sheet of FILE."""
    encoding: str | None
    """NAME: the text encoding of FILE, such as gbk."""
    separator: str | None
    """CHAR: what separates the cells of FILE: a character, tab or space."""
    decimal: Literal[".", ","] | None
    """.|,: the decimal mark of FILE."""
    header: int | str | None
    """LINE: the line of names in FILE; 0 for none."""
    transpose: bool | None
    """FILE has a row for each score and a column for each case."""
    negatives_sheet: str | None
    """NAME: the sheet of the `negatives` file."""
    negatives_encoding: str | None
    """NAME: the text encoding of the `negatives` file, such as gbk."""
    negatives_separator: str | None
    """CHAR: what separates the cells of the `negatives` file: a character, tab or space."""
    negatives_decimal: Literal[".", ","] | None
    """.|,: the decimal mark of the `negatives` file."""
    negatives_header: int | str | None
    """LINE: the line of names in the `negatives` file; 0 for none."""
    negatives_transpose: bool | None
    """the `negatives` file has a row for each score and a column for each case."""
    labels_sheet: str | None
    """NAME: the sheet of the `labels` file."""
    labels_encoding: str | None
    """NAME: the text encoding of the `labels` file, such as gbk."""
    labels_separator: str | None
    """CHAR: what separates the cells of the `labels` file: a character, tab or space."""
    labels_decimal: Literal[".", ","] | None
    """.|,: the decimal mark of the `labels` file."""
    labels_header: int | str | None
    """LINE: the line of names in the `labels` file; 0 for none."""
    labels_transpose: bool | None
    """the `labels` file has a row for each score and a column for each case."""
    cutoff: str | Mapping[str, Values] | None
    """RULE: the rule that chooses the threshold."""
    guarantee: float | str | None
    """0.95: the rule's limit holds on new data with this confidence."""
    cost_fp: Values | None
    """X|COL: the cost of a false positive: a number or a column."""
    cost_fn: Values | None
    """X|COL: the cost of a false negative: a number or a column."""
    llr: bool | None
    """the scores are natural log likelihood ratios."""
    prevalence: float | str | None
    """P: the share of positives where the test will be used."""
    level: float | str | None
    """0.95: the confidence level."""
    auc_interval: Literal["default", "delong", "bootstrap"] | None
    """default|delong|bootstrap: the AUC's interval."""
    proportions: Literal["wilson", "clopper-pearson"] | None
    """wilson|clopper-pearson: the intervals of rates."""
    classic_intervals: bool | None
    """intervals that treat a chosen threshold as fixed."""
    resamples: int | str | None
    """2000: the number of bootstrap resamples."""
    seed: int | str | None
    """0: the bootstrap's seed."""
    partial: str | Mapping[str, Values] | None
    """specificity|sensitivity=LOW,HIGH: the range of a partial AUC."""
    reference: str | None
    """[N:]COL: compare the other scores with this one only."""
    require: Values | None
    """REQUIREMENT: such as 'auc>=0.8', 'ppv.low>=0.9' or 'difference.auc>=0'; repeatable; exit code 1 if unmet."""
    all_pairs: bool | None
    """compare every pair, even of more than 50 scores."""
    slices: bool | None
    """search the other columns for where the score fails."""
    columns: Values | None
    """KEY,...: the columns of the table paper."""
    apply: Data | None
    """FILE2: freeze the threshold and try it on FILE2."""
    apply_second: Data | None
    """FILE2: the negatives or labels that go with `apply`."""
    apply_score: str | None
    """[N:]COL: the score to freeze; the active one by default."""
    apply_threshold: Scalar | None
    """X: the threshold to freeze; that score's own by default."""
    active: str | None
    """[N:]COL: the score with the marker; N is the file."""
    pin: str | Iterable[Values] | None
    """NAME,[N:]COL,X: a named threshold; repeatable."""
    apply_sheet: str | None
    """NAME: the sheet of the `apply` file."""
    apply_encoding: str | None
    """NAME: the text encoding of the `apply` file, such as gbk."""
    apply_separator: str | None
    """CHAR: what separates the cells of the `apply` file: a character, tab or space."""
    apply_decimal: Literal[".", ","] | None
    """.|,: the decimal mark of the `apply` file."""
    apply_header: int | str | None
    """LINE: the line of names in the `apply` file; 0 for none."""
    apply_transpose: bool | None
    """the `apply` file has a row for each score and a column for each case."""
    apply_second_sheet: str | None
    """NAME: the sheet of the `apply_second` file."""
    apply_second_encoding: str | None
    """NAME: the text encoding of the `apply_second` file, such as gbk."""
    apply_second_separator: str | None
    """CHAR: what separates the cells of the `apply_second` file: a character, tab or space."""
    apply_second_decimal: Literal[".", ","] | None
    """.|,: the decimal mark of the `apply_second` file."""
    apply_second_header: int | str | None
    """LINE: the line of names in the `apply_second` file; 0 for none."""
    apply_second_transpose: bool | None
    """the `apply_second` file has a row for each score and a column for each case."""
    view: str | None
    """NAME: the figure."""
    binormal: bool | None
    """fit a binormal curve, and draw it over the real one."""
    log_fpr: bool | None
    """a logarithmic FPR axis in the ROC view."""
    measures: Values | None
    """KEY,...: the measures of the threshold view."""
    no_band: bool | None
    """leave out the confidence band."""
    no_marker: bool | None
    """leave out the marker."""
    no_pins: bool | None
    """leave out the pins."""
    no_auc: bool | None
    """leave the AUC out of the legend."""
    with_matrix: bool | None
    """put the confusion matrix beside the figure."""
    greyscale: bool | None
    """tell curves apart by line style."""
    panel: Values | None
    """VIEW[,KEY=VALUE]: a lettered panel; repeatable; keys: score, analysis, title."""
    panel_columns: int | str | None
    """N: how many panels stand side by side."""
    width: float | str | None
    """MM: the figure's width."""
    height: float | str | None
    """MM: the figure's height."""
    dpi: int | str | None
    """N: dots per inch of a PNG or TIFF."""
    font_size: float | str | None
    """PT: the size of the figure's text."""
    title: str | None
    """TEXT: the figure's title."""
    x_label: str | None
    """TEXT: the name of the horizontal axis."""
    y_label: str | None
    """TEXT: the name of the vertical axis."""
    name: Mapping[Any, Values] | Values | None
    """CURVE=NAME: a curve's name in the legend; repeatable."""
    colour: Mapping[Any, Values] | Values | None
    """CURVE=#RRGGBB: a curve's colour; repeatable."""
    line_width: Mapping[Any, Values] | Values | None
    """CURVE=PT: a curve's width; repeatable."""
    dash: Mapping[Any, Values] | Values | None
    """CURVE=DASH: solid, dashed, dotted and more; repeatable."""
    legend: str | None
    """PLACE: auto, a corner such as lower-right, right, below or none."""
    no_grid: bool | None
    """leave out the grid."""
    no_hull: bool | None
    """leave out the convex hull and the line of lowest cost."""
    percent_axes: bool | None
    """give rates on the axes in percent."""
    crosshair: bool | None
    """draw the marker's guides and their counts."""
    threshold_labels: Literal["none", "active", "all"] | None
    """none|active|all: whose threshold is written."""
    threshold_rates: bool | None
    """add sensitivity and specificity to those labels."""
    export_language: Literal["en", "zh_CN"] | None
    """en|zh_CN: the language of exported files, apart from that of messages."""
    json: bool | None
    """print strict JSON instead of the summary."""
    leave_out: Values | None
    """LINE,...: leave out the rows on these lines of FILE."""
    validate: bool | None
    """also print out-of-bag rates and the spread of the rule's threshold."""
    rule: str | None
    """sentence|python|sql: print the threshold as a rule instead of the summary; or name a dialect of SQL: sqlite,
    duckdb, postgresql, mysql, spark, bigquery."""
    export: FilePath | Iterable[FilePath] | None
    """PATH: repeatable; by ending: .png .svg .pdf .tiff .tif .csv .tsv .xlsx .parquet .html .docx .md .rocproj."""
    table: str | None
    """NAME: the table that a .csv, .tsv or .parquet export holds."""
    at: Values | None
    """X,...: the threshold table's rows; every threshold by default."""
    intervals: bool | None
    """add intervals to the threshold table."""
    preset: Literal["single-column", "double-column", "slide"] | None
    """single-column|double-column|slide: the figure's size, resolution and text size."""
    report_rows: bool | None
    """list the worst errors in the report."""
    report_folders: bool | None
    """show the files' folders in the report."""
    analysis: str | None
    """NAME: which of a project's analyses; the one that was open by default."""
    duplicate: str | None
    """NAME: add a copy of the analysis, which the options change."""
    rename: str | None
    """NAME: name the analysis."""
    delete: Values | None
    """NAME: remove this analysis; repeatable."""
    language: Literal["en", "zh_CN"] | None
    """en|zh_CN: the language of messages, figures and the report; en by default."""
