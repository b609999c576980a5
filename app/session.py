"""The open analysis, the changes made to it, and their undo."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from app.jobs import Jobs
from roccore.analysis import Analysis, Analyzer, edits
from roccore.errors import InputError
from roccore.settings import Settings
from roccore.stats.curve import Threshold

_ANALYSIS_JOB = "analysis"
_EMPTY = Settings()


class Session(QObject):
    """`changed` follows every change but a move of the threshold alone. `moved` follows every change."""

    changed = Signal()
    moved = Signal()
    settled = Signal()  # like `moved`, but only once for a whole drag, at its end
    opened = Signal()  # after `changed`, when `open` brought other data
    failed = Signal(object, object)  # the InputError, and the Settings that led to it
    cell_hovered = Signal(str)  # "tp", "fn", "fp" or "tn" under the pointer, in any view; "" for none
    cell_chosen = Signal(str)  # the user asked for this cell's rows

    def __init__(self, parent: QObject | None = None, analyzer: Analyzer | None = None) -> None:
        super().__init__(parent)
        self.jobs = Jobs(self)
        self.analyzer = analyzer or Analyzer(interactive=True)
        self.analysis: Analysis | None = None
        self._pending: Settings | None = None
        self._opening = False
        self._before_drag: Settings | None = None
        self._undo: list[Settings] = []
        self._redo: list[Settings] = []

    @property
    def settings(self) -> Settings:
        return self.analysis.settings if self.analysis else _EMPTY

    @property
    def opening(self) -> bool:
        """Other data is on its way, so the controls on screen describe what is about to go."""
        return self._opening

    @property
    def dragging(self) -> bool:
        return self._before_drag is not None

    def open(self, settings: Settings, then: Callable[[], object] | None = None) -> None:
        """Replace the analysis. If that fails or is cancelled, the present one stays and `then` is not called."""

        def record(before: Settings) -> None:
            self._record(before)
            if then:
                then()

        self._request(settings, record, opening=True)

    def close(self) -> None:
        self.open(_EMPTY)

    def edit(self, change: Callable[[Settings], Settings]) -> None:
        """One undoable change, such as a function of `roccore.analysis.edits`. Slow ones land later."""
        if self.analysis and not self._opening:
            self._request(change(self._pending or self.settings), self._record)

    def begin_drag(self) -> None:
        """Every `move_to` until `end_drag` is one undo step."""
        self._before_drag = self._before_drag or self.settings

    def move_to(self, threshold: Threshold) -> None:
        """Set the active score's threshold, at once."""
        if not self.analysis:
            return
        before, active = self.settings, self.analysis.active
        settings = edits.with_threshold(before, active.key, active.threshold_text(threshold))
        if settings == before:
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
        self._travel(self._undo, self._redo)

    def redo(self) -> None:
        self._travel(self._redo, self._undo)

    def cancel(self) -> None:
        """Stop whatever the user is waiting for."""
        for name in self.jobs.foreground:
            self.jobs.cancel(name)
        if self._pending is not None:
            self._abandon()

    def _travel(self, origin: list[Settings], destination: list[Settings]) -> None:
        self.end_drag()
        if self._pending is not None:
            self.cancel()
        elif origin:
            target = origin[-1]

            def record(before: Settings) -> None:
                del origin[depth - 1 :]
                destination.append(before)

            depth = len(origin)
            self._request(target, record, opening=_files(target) != _files(self.settings))

    def _record(self, before: Settings) -> None:
        if before != self.settings and before != _EMPTY:
            self._undo.append(before)
        if before != self.settings:
            self._redo.clear()

    def _request(self, settings: Settings, record: Callable[[Settings], None], *, opening: bool = False) -> None:
        self.end_drag()
        self.jobs.cancel(_ANALYSIS_JOB)
        adjusted = self.analysis.adjusted(settings) if self.analysis and not opening else None
        if adjusted or not settings.sources:
            self._show(adjusted, record, opening)
            return
        self._pending, self._opening = settings, opening
        analyzer = self.analyzer
        self.jobs.submit(
            _ANALYSIS_JOB,
            lambda: analyzer.run(settings),
            lambda analysis: self._show(analysis, record, opening),
            lambda error: self._fail(error, settings),
            foreground=True,
        )

    def _show(self, analysis: Analysis | None, record: Callable[[Settings], None], opened: bool) -> None:
        self.end_drag()
        before, self.analysis = self.settings, analysis
        self._pending, self._opening = None, False
        self.analyzer.keep(analysis)
        record(before)
        self.changed.emit()
        if opened:
            self.opened.emit()
        self.moved.emit()
        self.settled.emit()

    def _fail(self, error: InputError, settings: Settings) -> None:
        self._abandon()
        self.failed.emit(error, settings)

    def _abandon(self) -> None:
        """Put the controls back to what is really shown."""
        self._show(self.analysis, self._record, opened=False)


def _files(settings: Settings) -> list[object]:
    return [(source.file.path, source.file.pasted) for source in settings.sources]
