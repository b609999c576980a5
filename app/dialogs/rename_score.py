"""Gives a score the name and unit that people read."""

from PySide6.QtWidgets import QDialog, QFormLayout, QLineEdit, QWidget

from app.state.session import Session
from app.widgets import button, column, label, row
from roccore.analysis import edits, score_names
from roccore.i18n import _
from roccore.settings import ScoreKey, Settings


class RenameScoreDialog(QDialog):
    def __init__(self, session: Session, key: ScoreKey, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        assert session.analysis
        self._session, self._key, self._dataset = session, key, session.analysis.datasets[key.source]
        own = self._dataset.without_horizon(key.score)
        self.setWindowTitle(_("Name and unit"))
        self.name = QLineEdit(score_names.given_name(self._dataset, key.score) or own, placeholderText=own)
        self.unit = QLineEdit(score_names.given_unit(self._dataset, key.score), placeholderText=_("Such as ng/mL"))
        form = QFormLayout()
        for caption, field in ((_("Name"), self.name), (_("Unit"), self.unit)):
            field.setAccessibleName(caption)
            form.addRow(caption, field)
        note = _("Used in the window, figures, tables and reports. Rules and JSON keep “{column}”.").format(column=own)
        self.rename_button = button(_("Rename"), self.accept)
        self.rename_button.setDefault(True)
        buttons = row(None, button(_("Cancel"), self.reject), self.rename_button)
        layout = column(form, label(note, "muted", wrap=True), buttons, spacing=12)
        layout.setContentsMargins(16, 16, 16, 12)
        self.setLayout(layout)
        self.setMinimumWidth(380)
        self.name.selectAll()
        self.accepted.connect(lambda: session.edit(self._renamed))

    def _renamed(self, settings: Settings) -> Settings:
        index, score = self._key.source, self._key.score
        source = score_names.renamed(settings.sources[index], self._dataset, score, self.name.text(), self.unit.text())
        return edits.with_source_replaced(settings, index, source)
