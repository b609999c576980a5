"""The one import dialog: a live preview, the columns' roles, and the class counts."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QTabBar, QWidget

from app import widgets
from app.dialogs.condition import ask_for_truth
from app.dialogs.importing.form import Form
from app.dialogs.importing.outcome import Outcome
from app.dialogs.importing.preview import Preview, roles_of
from app.dialogs.open_files import ask_for_files
from app.state.jobs import Jobs
from app.widgets.progress import JobProgress
from roccore.data.guess.file_pairs import Pairing, in_order, pairings
from roccore.data.preview import FilePreview, Review, file_previews, layout_of, review
from roccore.data.question.layouts import files_of
from roccore.data.store import DataStore
from roccore.errors import InputError
from roccore.i18n import _
from roccore.settings import File, Source

_JOB = "import"
_TWO_FILES = ("negatives", "labels", "separate")


class ImportDialog(QDialog):
    """After `accepted`, `sources` is the result: one source, or two for separate curves."""

    def __init__(
        self,
        store: DataStore,
        source: Source,
        jobs: Jobs,
        parent: QWidget | None = None,
        *,
        problem: InputError | None = None,
        second: File | None = None,
    ) -> None:
        super().__init__(parent)
        self.sources: tuple[Source, ...] = ()
        self._library, self._jobs = store, jobs
        self._drafts: tuple[Source, ...] = (source,)  # what the user chose; the rest is guessed afresh each time
        self._second = second or source.negatives or source.labels
        self._file_previews: tuple[tuple[FilePreview, ...], ...] = ()
        self._reviews: tuple[Review, ...] = (Review(source, problem=problem),)
        self.setWindowTitle(_("Columns and layout"))

        self.form, self.tabs, self.preview, self.outcome = Form(), QTabBar(), Preview(), Outcome()
        self.tabs.setExpanding(False)
        self.tabs.setElideMode(Qt.TextElideMode.ElideMiddle)
        self.tabs.setAccessibleName(_("File"))
        self._progress = JobProgress(jobs, _JOB)
        self.cancel_button = widgets.button(_("Cancel"), self.reject)
        self.open_button = widgets.button(_("Show the curve"), self.accept)
        self.open_button.setDefault(True)
        self._lay_out()

        self.tabs.currentChanged.connect(self._show)
        for part in (self.form, self.outcome):
            part.edited.connect(self._edit)
            part.condition_wanted.connect(self._ask_for_condition)
            part.layout_chosen.connect(self._choose_layout)
        self.form.reading_changed.connect(self._change_reading)
        self.outcome.reading_changed.connect(self._change_reading)
        self.form.second_wanted.connect(lambda: self._ask_for_second(layout_of(self._drafts[0])))
        self.form.swapped.connect(self._swap)
        self.form.hide()
        self.outcome.show_review(self._reviews[0])
        if second:
            self._pair(source.file, second, None)
        else:
            self._load(self._drafts)

    def _lay_out(self) -> None:
        self.form.setContentsMargins(0, 0, 14, 0)
        side = widgets.scrolling(self.form)
        side.setFixedWidth(330)
        main = widgets.column(widgets.column(self.tabs, self.preview, spacing=0), self.outcome, spacing=10)
        main.setStretch(0, 1)
        body = widgets.row(side, main, spacing=4)
        body.setStretch(1, 1)
        layout = widgets.column(
            body, widgets.row(self._progress, None, self.cancel_button, self.open_button), spacing=10
        )
        layout.setContentsMargins(16, 6, 16, 12)
        self.setLayout(layout)
        self.resize(980, 620)

    def done(self, result: int) -> None:
        self._jobs.cancel(_JOB)
        super().done(result)

    @property
    def _place(self) -> tuple[int, int]:
        """Which source the open tab belongs to, and which of that source's files it is."""
        tab = max(0, self.tabs.currentIndex())
        return (tab, 0) if len(self._drafts) > 1 else (0, min(tab, len(files_of(self._drafts[0])) - 1))

    def _submit(
        self,
        work: Callable[[], Any],
        done: Callable[[Any], object],
        failed: Callable[[InputError], object] | None = None,
    ) -> None:
        self.open_button.setEnabled(False)
        self._jobs.submit(_JOB, work, done, failed or self._refused, foreground=True)

    def _load(self, drafts: tuple[Source, ...]) -> None:
        """The first rows show at once; reading a large file through takes longer."""
        self._drafts, store = drafts, self._library
        self._submit(lambda: tuple(file_previews(store, draft) for draft in drafts), self._on_previews)

    def _on_previews(self, found: tuple[tuple[FilePreview, ...], ...]) -> None:
        drafts, store = self._drafts, self._library
        if found != self._file_previews:
            self._file_previews = found
            self._show_tabs()
            self.preview.show_file(found[self._place[0]][self._place[1]], {})
        self._submit(lambda: tuple(review(store, draft) for draft in drafts), self._reviewed)

    def _refused(self, error: InputError) -> None:
        self._reviewed(tuple(Review(draft, problem=error) for draft in self._drafts))

    def _reviewed(self, reviews: tuple[Review, ...]) -> None:
        self._reviews = reviews
        self._drafts = tuple(  # a guessed layout stays, since later choices refer to its columns
            replace(draft, counts=each.source.counts, class_columns=each.source.class_columns)
            for draft, each in zip(self._drafts, reviews, strict=True)
        )
        ready = all(each.dataset for each in reviews)
        self.sources = tuple(each.source for each in reviews) if ready else ()
        self.open_button.setEnabled(ready)
        answered = self.form.isHidden() or self.focusWidget() in (None, *self.outcome.answers)
        if not ready and not reviews[self._place[0]].problem:
            self.tabs.setCurrentIndex(1 - self._place[0])
        self._show()
        if answered:  # Space then gives the next answer, or Enter opens
            next(iter(self.outcome.answers), self.open_button if ready else self.form.layouts).setFocus()

    def _show_tabs(self) -> None:
        names = [widgets.literal(file_preview.name) for each in self._file_previews for file_preview in each]
        self.tabs.blockSignals(True)
        while self.tabs.count() > len(names):
            self.tabs.removeTab(len(names))
        for place, name in enumerate(names):
            self.tabs.setTabText(place, name) if place < self.tabs.count() else self.tabs.addTab(name)
        self.tabs.blockSignals(False)
        self.tabs.setFocusPolicy(Qt.FocusPolicy.TabFocus if len(names) > 1 else Qt.FocusPolicy.NoFocus)

    def _show(self) -> None:
        if self._progress.task:  # the answer on its way will be shown for the tab that is open by then
            return
        index, file = self._place
        found = self._reviews[index]
        self.outcome.show_review(found)
        if len(self._file_previews) == len(self._drafts):
            own = self._file_previews[index]
            layout = "separate" if len(self._drafts) > 1 else layout_of(found.source)
            self.form.show_review(found, own, layout, self._second is not None)
            self.form.show_file(own[file], files_of(self._drafts[index])[file], found.problem)
            self.form.show()
            self.preview.show_file(own[file], roles_of(found, second_file=file == 1))
        order = [self.preview, *self.outcome.answers, self.cancel_button, self.open_button]
        for before, after in pairwise(order):
            self.setTabOrder(before, after)

    def _edit(self, change: Callable[[Source], Source]) -> None:
        index = self._place[0]
        self._load(tuple(change(draft) if place == index else draft for place, draft in enumerate(self._drafts)))

    def _change_reading(self, option: str, value: Any) -> None:
        def change(source: Source) -> Source:
            field = layout_of(source) if self._place[1] else "file"
            file = replace(getattr(source, field), **{option: value})
            if option == "sheet":
                file = replace(file, header=None)
            if field != "file":
                self._second = file
            # Under any other option, the columns and rows that were chosen may no longer be there.
            kept = (
                source if option == "decimal" else Source(source.file, negatives=source.negatives, labels=source.labels)
            )
            return replace(kept, **{field: file})

        self._edit(change)

    def _choose_layout(self, layout: str) -> None:
        index, first = self._place[0], self._drafts[0].file
        if layout == ("separate" if len(self._drafts) > 1 else layout_of(self._reviews[0].source)):
            return
        if layout in _TWO_FILES:
            second = self._drafts[1].file if len(self._drafts) > 1 else self._second
            self._pair(first, second, layout) if second else self._ask_for_second(layout)
            return
        file_preview = self._file_previews[index][0]
        file = self._drafts[index].file
        if layout == "label":
            self._load((Source(file, label=""),))
        elif pair := file_preview.pairs.get(layout):
            self._load((replace(Source(file), **{layout: pair}),))  # type: ignore[arg-type]
        else:
            self._refused(InputError(_("This layout needs a file with two columns or more.")))

    def _ask_for_condition(self) -> None:
        found = self._reviews[self._place[0]]
        if found.table:
            ask_for_truth(found.table, found.source, self._jobs, self, self._edit)

    def _ask_for_second(self, layout: str) -> None:
        self._show()  # the layout stays as it is unless a file is chosen
        first = self._drafts[0].file
        title = _("The file with the other class") if layout == "negatives" else _("The file with the truth")
        ask_for_files(self, title, lambda paths: self._pair(first, File(paths[0]), layout), several=False)

    def _pair(self, first: File, second: File, layout: str | None) -> None:
        def choose(found: Mapping[Pairing, tuple[Source, ...]]) -> None:
            drafts = next(drafts for name, drafts in found.items() if layout in (None, name))
            self._second = second if drafts[0].file == first else first
            self._load(drafts)

        def unread(_error: InputError) -> None:  # shown with the file's own tab and reading options
            choose(in_order(first, second))

        self._submit(partial(pairings, self._library, first, second), choose, unread)

    def _swap(self) -> None:
        source = self._drafts[0]
        self._second, other = source.file, files_of(source)[-1]
        self._load(in_order(other, source.file)["negatives" if source.negatives else "labels"])
