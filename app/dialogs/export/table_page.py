"""The export dialog's page for tables."""

import re
from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QFormLayout, QLineEdit, QSizePolicy, QWidget

from app.dialogs.export.page import ExportPage, format_choice, format_options, switch
from app.state.session import Session
from app.widgets import Choice, button, column, label
from app.widgets.copying import COPY_FORMS, copy_text
from app.widgets.sheet_view import SheetView
from roccore.analysis import Analysis
from roccore.errors import InputError
from roccore.export import ExportOptions
from roccore.export.language import translated
from roccore.i18n import _
from roccore.present.sections import TABLE_NAMES, TABLES, table_name
from roccore.present.sheet import Sheet

_EVERYTHING = "tables"
_ENDINGS = {"thresholds": (".csv", ".tsv", ".parquet"), _EVERYTHING: (".xlsx",)}
_ANY_ENDING = (".csv", ".tsv", ".xlsx", ".parquet")


class TablePage(ExportPage):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.view = SheetView()
        filling = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        filling.setRetainSizeWhenHidden(True)
        self.view.setSizePolicy(filling)
        self._note = label(role="small", wrap=True)
        tables = [(table_name(key), key) for key in TABLE_NAMES]
        tables.insert(1, (_("Every table, in one workbook"), _EVERYTHING))
        self.table = Choice(_("Table"), tables, "thresholds")
        self.table.chosen.connect(self._refresh)
        self.format = format_choice(*_ANY_ENDING)
        self.thresholds = QLineEdit(placeholderText=_("All, or such as 0.3; 0.5; 0.7"))
        self.thresholds.setAccessibleName(_("Thresholds"))
        self.thresholds.textEdited.connect(self._refresh)
        self.intervals = switch(_("Confidence intervals"), self._refresh)
        self.copies = [button(_(name), partial(self._copy, write), "link") for name, write in COPY_FORMS.items()]

        self._form = form = QFormLayout()
        form.addRow(_("Table"), self.table)
        form.addRow(_("Format"), self.format)
        form.addRow(_("Thresholds"), self.thresholds)
        form.addRow("", self.intervals)
        for each in self.copies:
            form.addRow("", each)
        left, parts = QWidget(), column(self.view, self._note)
        parts.setStretchFactor(self.view, 1)
        left.setLayout(parts)
        self.arrange(left, form)

    @property
    def options(self) -> ExportOptions:
        text = self.thresholds.text()
        # A bare comma is a decimal mark, and a space may be inside a word of an ordered score.
        typed = re.split(r";|,\s" if self.analysis.active.sample.levels else r";|,\s|\s+(?!%)", text)
        return ExportOptions(
            table="thresholds" if self.table.value == _EVERYTHING else str(self.table.value),
            thresholds=tuple(each.strip() for each in typed if each.strip()),
            intervals=self.intervals.isChecked(),
        )

    @property
    def file_name(self) -> tuple[str, str]:
        return str(self.table.value), str(self.format.value)

    def show_point(self, analysis: Analysis) -> None:
        self._refresh()

    def refuse(self, error: InputError) -> None:
        self._show(None)
        super().refuse(error)

    def _refresh(self, _chosen: object = None) -> None:
        key = str(self.table.value)
        endings = _ENDINGS.get(key, _ANY_ENDING)
        self.format.offer(format_options(endings), self.format.value if self.format.value in endings else endings[0])
        for each in (self.thresholds, self.intervals):
            self._form.setRowVisible(each, key in _ENDINGS)
        for link in self.copies:
            self._form.setRowVisible(link, key in TABLES)
        self._show(None)
        self._note.setText(_("Working…"))
        self.preview(partial(_first_rows, self.analysis, self.options), self._show)

    def _show(self, sheet: Sheet | None) -> None:
        if sheet:
            self.view.show_sheet(sheet)
        self.view.setVisible(sheet is not None)
        note = sheet.note if sheet else ""
        if sheet and self.table.value == _EVERYTHING:
            note = _("The workbook has a sheet for every table that applies, and this threshold table last.")
        self._note.setText(note)
        for link in self.copies:
            link.setEnabled(sheet is not None)
        self.message_changed.emit("", False)

    def _copy(self, write: Callable[[Sheet], str]) -> None:
        if self.view.sheet:
            copy_text(write(self.view.sheet))
            self.message_changed.emit(_("Copied the table."), False)


def _first_rows(analysis: Analysis, options: ExportOptions) -> Sheet:
    from roccore.export.tables.write import preview

    with translated(analysis) as spoken:
        return preview(spoken, options)
