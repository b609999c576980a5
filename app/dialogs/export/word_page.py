"""The export dialog's page for Word."""

from functools import partial

from PySide6.QtWidgets import QFormLayout, QPlainTextEdit

from app.dialogs.export.page import ExportPage, switch
from app.state.session import Session
from app.widgets import label
from roccore.analysis import Analysis, named
from roccore.export import ExportOptions
from roccore.i18n import _


class WordPage(ExportPage):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.text = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.text.setAccessibleName(_("The document's text"))
        self.text.setPlaceholderText(_("Working…"))
        self.text.document().setDocumentMargin(14)
        contents = _(
            "Methods, results and references, then three-line tables, a STARD flow diagram and the figure as it is "
            "set up in the Figure tab. It holds no individual rows, folder names or author."
        )
        names = named.names(session.settings)
        self.analyses = {name: switch(name, self._describe) for name in names} if len(names) > 1 else {}
        several = (
            _("Analyses to include")
            if self.analyses
            else _("For a second outcome in the same document, first duplicate the analysis: File ▸ Analyses.")
        )
        form = QFormLayout()
        for part in (label(contents, wrap=True), label(), label(several, "muted", wrap=True)):
            form.addRow(part)
        for box in self.analyses.values():
            box.setChecked(True)
            form.addRow(box)
        self.arrange(self.text, form)

    @property
    def options(self) -> ExportOptions:
        ticked = tuple(name for name, box in self.analyses.items() if box.isChecked())
        return ExportOptions(analyses=ticked if len(ticked) < len(self.analyses) else ())

    @property
    def file_name(self) -> tuple[str, str]:
        return _("paper"), ".docx"

    def show_point(self, analysis: Analysis) -> None:
        self._describe()

    def _describe(self, _on: bool = False) -> None:
        for box in self.analyses.values():  # the last one stays ticked
            box.setEnabled(self.options.analyses == () or len(self.options.analyses) > 1 or not box.isChecked())
        self.message_changed.emit("", False)
        self.text.clear()
        self.preview(partial(_words, self.analysis, self.options), self.text.setPlainText)


def _words(analysis: Analysis, options: ExportOptions) -> str:
    from roccore.export.language import translated

    with translated(analysis) as shown:
        return _outline(shown, options)


def _outline(analysis: Analysis, options: ExportOptions) -> str:
    from roccore.export.documents.manuscript import figure_label, table_label
    from roccore.export.documents.word import paper_of

    paper, text = paper_of(analysis, options), _("{label}. ")
    contents = [text.format(label=table_label(at)) + sheet.title for at, sheet in enumerate(paper.tables, 1)]
    contents += [text.format(label=figure_label(at)) + each.caption for at, each in enumerate(paper.figures, 1)]
    blocks = ["\n".join(contents)]
    for title, passages in paper.chapters:
        blocks += [title.upper(), *(block for each in passages for block in (each.heading, *each.paragraphs))]
    return "\n\n".join(filter(None, blocks))
