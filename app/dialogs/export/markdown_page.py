"""The export dialog's page for the Markdown summary."""

from functools import partial

from PySide6.QtWidgets import QFormLayout, QPlainTextEdit

from app.dialogs.export.page import ExportPage
from app.state.session import Session
from app.widgets import label
from roccore.analysis import Analysis
from roccore.export import ExportOptions
from roccore.export.documents.markdown import markdown
from roccore.export.language import translated
from roccore.i18n import _


class MarkdownPage(ExportPage):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.text = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.text.setAccessibleName(_("Markdown summary"))
        self.text.setPlaceholderText(_("Working…"))
        self.text.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.text.document().setDocumentMargin(14)
        form = QFormLayout()
        form.addRow(label(_("The release gate and the main tables, for a pull request or a CI job's page."), wrap=True))
        self.arrange(self.text, form)

    @property
    def options(self) -> ExportOptions:
        return ExportOptions()

    @property
    def file_name(self) -> tuple[str, str]:
        return _("summary"), ".md"

    def show_point(self, analysis: Analysis) -> None:
        self.preview(partial(_words, self.analysis), self.text.setPlainText)


def _words(analysis: Analysis) -> str:
    with translated(analysis) as shown:
        return markdown(shown)
