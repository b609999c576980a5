"""What a section declares. Every output is a loop over these declarations."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from typing import Literal

from roccore.analysis import Analysis, Result
from roccore.present.json_values import Json
from roccore.present.sheet import Sheet
from roccore.settings import Settings

MakeSheet = Callable[[Analysis], Sheet | None]
Output = Literal["window", "files", "report"]  # "files" are the workbook, `--table` and the clipboard


@dataclass(frozen=True)
class Table:
    """One table of a section.

    `updates` tells the window when and where to compute it:

    - "live": it is quick, and is called on the GUI thread whenever the marker moves;
    - "after-drag": it depends on the threshold and is slow, so a worker calls it once the marker rests;
    - "with-curves": it is slow and does not depend on the threshold, so a worker calls it when anything else changes.
    """

    key: str  # the name for `--table`, and the key of its `Sheet`
    name: str  # pass it to `_`; short enough for a menu or a workbook's tab
    make: MakeSheet  # None when it has nothing to show
    updates: Literal["live", "after-drag", "with-curves"]
    in_window: MakeSheet | None = None  # where the window shows another form than files hold
    preview: MakeSheet | None = None  # a quick form with the same columns, shown until the slow one is ready
    columns: tuple[str, ...] = ()  # the fields that the window shows; all by default
    printed: MakeSheet | None = None  # its form in the command's summary, if it is printed there
    in_report: MakeSheet | None = None  # a shorter form, where it can be too long to read
    outputs: tuple[Output, ...] = ("window", "files", "report")
    click_hint: str = ""  # pass it to `_`; says what the sheet's `edits` do


@dataclass(frozen=True)
class Paper:
    """What a section gives to a manuscript. A sentence cites its sources by being a `Sentence`."""

    tables: tuple[MakeSheet, ...] = ()  # the first sentence of the results points to them
    results: Callable[[Analysis], Iterable[str]] = lambda _analysis: ()
    methods: Callable[[Analysis], Iterable[str]] | None = None  # where the section's own cover more than a paper shows


@dataclass(frozen=True)
class Section:
    """One analysis as users meet it.

    `json` and `curve_json` are called even where it does not apply, so that programs find the same keys every time.
    """

    key: str
    title: str  # pass it to `_`; sections with the same title share a tab, and a paragraph of the methods
    tables: tuple[Table, ...]
    why_not: Callable[[Analysis], str | None] = lambda _analysis: None  # quick; the reason that it does not apply
    json: Callable[[Analysis], Json] = lambda _analysis: {}  # top-level keys
    curve_json: Callable[[Analysis, Result], Json] = lambda _analysis, _result: {}  # keys of each curve
    methods: Callable[[Analysis], Iterable[str]] = lambda _analysis: ()  # sentences
    on_request: bool = False  # the command's summary and JSON have it only when asked
    requested_by: Callable[[Settings], bool] = lambda _settings: False  # settings that count as asking
    # For an analysis that is off until asked for: the settings that turn it on, or None where it cannot be.
    switch_on: Callable[[Analysis], Settings | None] = lambda _analysis: None
    view: str | None = None  # the key in `VIEWS` of the plot that goes with it
    paper: Paper | None = None  # without it, the Word file leaves the section out

    def is_wanted(self, analysis: Analysis, requested: Collection[str]) -> bool:
        """Whether the command prints it. `requested` has the keys of the sections that were asked for by name."""
        return not self.on_request or self.key in requested or self.requested_by(analysis.settings)


@dataclass(frozen=True)
class Tab:
    """The sections that share a title. The first one gives the tab its key."""

    sections: tuple[Section, ...]

    @property
    def key(self) -> str:
        return self.sections[0].key

    @property
    def title(self) -> str:
        return self.sections[0].title

    @property
    def view(self) -> str | None:
        return self.sections[0].view

    def why_not(self, analysis: Analysis) -> str | None:
        """None if any of its sections applies."""
        reasons = [section.why_not(analysis) for section in self.sections]
        return reasons[0] if all(reasons) else None

    def tables(self, analysis: Analysis | None = None) -> list[Table]:
        """The window's tables: of the sections that apply, or of all without an analysis. Extras come last."""
        sections = (each for each in self.sections if analysis is None or not each.why_not(analysis))
        in_order = sorted(sections, key=lambda section: section.on_request)
        tables = (table for section in in_order for table in section.tables if "window" in table.outputs)
        return [replace(table, make=table.in_window or table.make) for table in tables]
