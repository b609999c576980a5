"""The open analysis, the changes made to it, and their undo."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import QObject, Signal

from app.state.jobs import Jobs
from roccore.analysis import Analysis, Analyzer, edits, file_changes, zones
from roccore.errors import InputError
from roccore.i18n import _
from roccore.settings import ScoreKey, Settings
from roccore.stats.core.curve import Threshold

_ANALYSIS_JOB = "analysis"
_EMPTY = Settings()


@dataclass(frozen=True)
class Request:
    """Settings on their way to being shown."""

    settings: Settings
    analyzer: Analyzer
    record: Callable[[Settings], None]  # called on success with the settings that were replaced
    opening: bool = False  # it opens other files
    revisiting: bool = False  # undo, redo or reload: the files may have changed since the settings were made
    files_changed: bool = False  # it reads every file again, because an edit met one that had changed


class Session(QObject):
    """`changed` follows every change but a move of the threshold alone. `moved` follows every change."""

    changed = Signal()
    moved = Signal()
    settled = Signal()  # like `moved`, but only once for a whole drag, at its end
    opened = Signal()  # after `changed`, when `open` brought other data
    failed = Signal(object, object)  # the InputError and its Request
    noticed = Signal(str)
    cell_hovered = Signal(str)  # "tp", "fn", "fp" or "tn" under the pointer, in any view; "" for none
    cell_chosen = Signal(object)  # the user asked for the rows of this cell: its key, or a `ClassCell`
    tracing = Signal(bool)  # a sweep began or ended; during one, the curve is drawn only as far as the marker

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.jobs = Jobs(self)
        self.jobs.crashed.connect(self._recover)
        self.analyzer = Analyzer(interactive=True)
        self.analysis: Analysis | None = None
        self._pending: Request | None = None
        self._before_drag: Settings | None = None
        self._moved_meanwhile: dict[tuple[ScoreKey, Hashable], Callable[[], None]] = {}  # by score and marker
        self.following = False  # files that change are read again unasked
        self._stamps: dict[str, object] = {}
        self._undo: list[Settings] = []
        self._redo: list[Settings] = []

    @property
    def settings(self) -> Settings:
        return self.analysis.settings if self.analysis else _EMPTY

    @property
    def pending(self) -> bool:
        """A change is being worked out."""
        return self._pending is not None

    @property
    def opening(self) -> bool:
        """Other data is on its way, so the controls on screen describe what is about to go."""
        return self._pending is not None and self._pending.opening

    @property
    def dragging(self) -> bool:
        return self._before_drag is not None

    def open(
        self, settings: Settings, then: Callable[[], object] | None = None, *, analyzer: Analyzer | None = None
    ) -> None:
        """Replace the analysis. If that fails or is cancelled, the present one stays and `then` is not called.

        The files are read afresh, unless `analyzer` already has them.
        """

        def record(before: Settings) -> None:
            self._record(before)
            if then:
                then()

        self._submit(Request(settings, analyzer or Analyzer(interactive=True), record, opening=True))

    def reload(self, *, analyzer: Analyzer | None = None) -> None:
        """Read the files again, under the same settings; or take them from an `analyzer` that has just read them."""
        self._submit(Request(self.settings, analyzer or Analyzer(interactive=True), self._record, revisiting=True))

    def close(self) -> None:
        self.open(_EMPTY)

    def edit(self, change: Callable[[Settings], Settings]) -> None:
        """One undoable change, such as a function of `roccore.analysis.edits`. Slow ones land later."""
        if self.analysis and not self.opening:
            base = self._pending or Request(self.settings, self.analyzer, self._record)
            self._submit(Request(change(base.settings), base.analyzer, self._record, revisiting=base.revisiting))

    def revisit(self, change: Callable[[Settings], Settings]) -> None:
        """An edit that brings back another of the project's analyses, whose files may have changed since."""
        if self.analysis and not self.opening:
            self._submit(Request(change(self.settings), self.analyzer, self._record, revisiting=True))

    def amend(self, change: Callable[[Settings], Settings]) -> None:
        """Record something that undo cannot take back, such as an export. It must change no result."""
        if self.analysis:
            for history in (self._undo, self._redo):
                history[:] = [each if _other_data(each, self.settings) else change(each) for each in history]
            self.analysis = replace(self.analysis, settings=change(self.settings))
            self.settled.emit()

    def note_stamps(self, stamps: Mapping[str, object]) -> None:
        """The sizes and dates of files that are not read yet, so that a change is noticed when they are."""
        self._stamps |= stamps

    def begin_drag(self) -> None:
        """Every `move_to` until `end_drag` is one undo step."""
        self._before_drag = self._before_drag or self.settings

    def move_to(self, threshold: Threshold, *, typed: bool = False) -> None:
        """Set the active score's threshold, at once. Unless it was typed, it is shown rounded."""
        if not self.analysis:
            return
        active = self.analysis.active
        settings = edits.with_threshold(self.settings, active.key, active.threshold_setting(threshold, typed=typed))
        if settings != self.settings:
            self._moved_meanwhile[active.key, None] = partial(self.move_to, threshold, typed=typed)
            self._move_thresholds(settings)

    def move_marker(self, marker: int, change: Callable[[Settings], Settings]) -> None:
        """As `move_to`, for a view's other markers. `change` must alter nothing but a threshold."""
        if self.analysis:
            if self._pending:  # or `change` would keep its curve in memory
                self._moved_meanwhile[self.analysis.active.key, marker] = partial(self.move_marker, marker, change)
            self._move_thresholds(change(self.settings))

    def add_threshold(self) -> None:
        """Cut the active score into one more zone."""
        if self.analysis:
            self.edit(partial(zones.with_another, self.analysis))

    def _move_thresholds(self, settings: Settings) -> None:
        """Take settings that differ only in thresholds, at once. During a drag they join its undo step."""
        before = self.settings
        if not self.analysis or settings == before:
            return
        self.analysis = replace(self.analysis, settings=settings)
        if self.dragging:
            self.moved.emit()
            return
        self._record(before)
        self.moved.emit()
        self.settled.emit()

    def end_drag(self) -> None:
        before, self._before_drag = self._before_drag, None
        if before is not None:
            self._record(before)
            self.settled.emit()

    @property
    def can_undo(self) -> bool:
        return bool(self._undo)

    @property
    def can_redo(self) -> bool:
        return bool(self._redo)

    def undo(self) -> None:
        self._undo_or_redo(self._undo, self._redo)

    def redo(self) -> None:
        self._undo_or_redo(self._redo, self._undo)

    def cancel(self) -> None:
        """Stop whatever the user is waiting for."""
        for name in self.jobs.foreground:
            self.jobs.cancel(name)
        self._recover()

    def _undo_or_redo(self, origin: list[Settings], destination: list[Settings]) -> None:
        self.end_drag()
        if self._pending:
            self.cancel()
        elif origin:
            target, depth = origin[-1], len(origin)

            def record(before: Settings) -> None:
                del origin[depth - 1 :]
                if before != _EMPTY:
                    destination.append(before)

            self._submit(Request(target, self.analyzer, record, _other_data(target, self.settings), revisiting=True))

    def _record(self, before: Settings) -> None:
        if before != self.settings:
            self._redo.clear()
            if before != _EMPTY:
                self._undo.append(before)

    def _submit(self, request: Request) -> None:
        self.end_drag()
        self.jobs.cancel(_ANALYSIS_JOB)
        settings, analyzer = request.settings, request.analyzer
        adjusted = self.analysis.adjusted(settings) if self.analysis and analyzer is self.analyzer else None
        if adjusted or not settings.sources:
            self._show(adjusted, request)
            return
        self._moved_meanwhile = {}
        self._run(request)

    def _run(self, request: Request, *, put_back: bool = False) -> None:
        self._pending = request
        self.jobs.submit(
            _ANALYSIS_JOB,
            partial(request.analyzer.run, request.settings),
            partial(self._on_result, request=request, put_back=put_back),
            lambda error: self._fail(error, request),
            foreground=True,
        )

    def _on_result(self, analysis: Analysis, request: Request, *, put_back: bool = False) -> None:
        edited = [self.analysis] if self.analysis and not (request.opening or request.revisiting) else []
        if request.analyzer is self.analyzer and file_changes.mixes_versions(*edited, analysis):
            self._run(replace(request, analyzer=Analyzer(interactive=True), revisiting=True, files_changed=True))
            return
        stamps = file_changes.stamps(analysis)
        changed = {path for path, stamp in stamps.items() if self._stamps.get(path, stamp) != stamp}
        whole = file_changes.with_rows_put_back(request.settings, changed)
        if request.revisiting and whole != request.settings:
            self._run(replace(request, settings=whole), put_back=True)
            return
        moved = self._moved_meanwhile if request.settings.name == self.settings.name else {}
        self._moved_meanwhile = {}
        self._stamps |= stamps
        self._show(analysis, request)
        for history in (self._undo, self._redo) if changed else ():
            history[:] = [file_changes.with_rows_put_back(settings, changed) for settings in history]
        if request.files_changed:
            self.noticed.emit(_("The data had changed since it was opened, so all of it was read again."))
        if put_back:
            self.noticed.emit(_("The file has changed, so the rows that you had left out were put back."))
        for (key, _marker), move_again in moved.items():  # the user moved these while the analysis ran
            if key == analysis.active.key and not request.opening:
                move_again()

    def _show(self, analysis: Analysis | None, request: Request) -> None:
        self.end_drag()
        before, self.analysis = self.settings, analysis
        self._pending, self.analyzer = None, request.analyzer
        self.analyzer.keep(analysis)
        request.record(before)
        self.changed.emit()
        if request.opening:
            self.opened.emit()
        self.moved.emit()
        self.settled.emit()

    def _fail(self, error: InputError, request: Request) -> None:
        self._recover()
        self.failed.emit(error, request)

    def _recover(self) -> None:
        """After a request failed or was cancelled, reset the controls to the analysis on show."""
        if self._pending and _ANALYSIS_JOB not in self.jobs.foreground:
            self._show(self.analysis, Request(self.settings, self.analyzer, self._record))


def _other_data(a: Settings, b: Settings) -> bool:
    """Whether the two share no file, so that going from one to the other is no edit."""
    first, second = (
        {(each.file.path, each.file.pasted) for one in (settings, *settings.others) for each in one.sources}
        for settings in (a, b)
    )
    return first.isdisjoint(second)
