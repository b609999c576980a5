"""The export dialog's page for the report."""

from functools import partial

from PySide6.QtWidgets import QFormLayout, QPlainTextEdit

from app.dialogs.export.page import ExportPage, switch
from app.state.session import Session
from app.widgets import label
from roccore.analysis import Analysis
from roccore.export import ExportOptions
from roccore.export.language import translated
from roccore.i18n import _


class ReportPage(ExportPage):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.text = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.text.setAccessibleName(_("The report's methods"))
        self.text.setPlaceholderText(_("Working…"))
        self.text.document().setDocumentMargin(14)
        self.rows = switch(_("List the worst errors, row by row"), self._describe)
        self.folders = switch(_("Name the files' folders"), self._describe)
        contents = _(
            "One web page with the figures, the 2×2 table, the measures and their intervals, the comparisons, "
            "the row account, and the words shown here. It needs no other file. To get a PDF, print it from a browser."
        )
        privacy = _("Unless you ask, it holds no individual rows and no folder names.")
        form = QFormLayout()
        for part in (label(contents, wrap=True), label(), label(privacy, "muted", wrap=True), self.rows, self.folders):
            form.addRow(part)
        self.arrange(self.text, form)

    @property
    def options(self) -> ExportOptions:
        return ExportOptions(report_rows=self.rows.isChecked(), report_folders=self.folders.isChecked())

    @property
    def file_name(self) -> tuple[str, str]:
        return _("report"), ".html"

    def show_point(self, analysis: Analysis) -> None:
        self._describe()

    def _describe(self, _on: bool = False) -> None:
        self.preview(partial(_words, self.analysis, self.folders.isChecked()), self.text.setPlainText)


def _words(analysis: Analysis, folders: bool) -> str:
    from roccore.options.command import reproducing_command
    from roccore.present.methods import methods

    with translated(analysis) as spoken:
        command = reproducing_command(spoken, folders=folders)
        return "\n\n".join((_("Methods"), *methods(spoken), _("To reproduce"), command))
