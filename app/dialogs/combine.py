"""Choosing the columns of a combined score."""

from functools import partial
from itertools import count

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QDialog, QLineEdit, QListWidget, QListWidgetItem, QWidget

from app import widgets
from app.state.session import Session
from app.widgets.ticks import TickDelegate
from roccore.analysis.combining import combined, without_combination
from roccore.data.question.combined_scores import holds_categories
from roccore.i18n import _
from roccore.labels import fold
from roccore.present.text import joining
from roccore.settings import ScoreKey

_COLUMN = Qt.ItemDataRole.UserRole
_CHECKED, _UNCHECKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked
_SEARCH_FROM = 13  # columns


class CombineDialog(QDialog):
    """Makes a combination, or changes the one that `editing` names."""

    def __init__(self, session: Session, source: int, editing: str | None, parent: QWidget) -> None:
        super().__init__(parent)
        assert session.analysis
        self._session, self._source, self._editing = session, source, editing
        self._dataset = dataset = session.analysis.datasets[source]
        self._taken = {fold(name) for name in (*dataset.table.names, *dataset.source.combinations) if name != editing}
        self.setWindowTitle(_("Combine scores"))

        names = (_("model") + (f" {number}" if number > 1 else "") for number in count(1))
        self.name = QLineEdit(editing or next(name for name in names if fold(name) not in self._taken))
        self.name.setAccessibleName(_("Name"))
        self.name.textChanged.connect(self._check)
        self.columns = QListWidget()
        self.columns.setAccessibleName(_("Columns to combine"))
        self.columns.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        self.columns.setUniformItemSizes(True)
        self.columns.setStyleSheet("QListView { outline: none; } QListView::item { padding: 3px 4px; }")
        self._fill(dataset.source.combinations[editing] if editing else dataset.source.scores)
        self.columns.setItemDelegate(TickDelegate(self))
        self.columns.itemChanged.connect(self._check)
        self.search = QLineEdit(placeholderText=_("Find a score"), clearButtonEnabled=True)
        self.search.setAccessibleName(_("Find a score"))
        self.search.textChanged.connect(self._narrow)
        self.as_categories: dict[str, QCheckBox] = {}
        self._boxes = widgets.column(spacing=4)

        about = _("Logistic regression makes one score of the ticked columns. Its curve is cross-validated.")
        self.problem = widgets.label(role="muted", wrap=True)
        self.remove = widgets.button(_("Remove"), self._remove)
        self.confirm = widgets.button(_("Combine"), self._combine, "primary")
        self.confirm.setDefault(True)
        layout = widgets.column(
            widgets.label(about, "muted", wrap=True),
            self.search,
            self.columns,
            self._boxes,
            widgets.row(widgets.label(_("Name")), self.name),
            self.problem,
            widgets.row(self.remove, None, widgets.button(_("Cancel"), self.reject), self.confirm),
            spacing=10,
        )
        layout.setContentsMargins(16, 14, 16, 12)
        self.setLayout(layout)
        self.search.setVisible(self.columns.count() >= _SEARCH_FROM)
        self.remove.setVisible(editing is not None)
        self.resize(400, 500)
        self._check()

    @property
    def ticked(self) -> list[str]:
        return [item.data(_COLUMN) for item in self._items if item.checkState() == _CHECKED]

    def _fill(self, ticked: tuple[str, ...]) -> None:
        dataset, head = self._dataset, self._dataset.table.head
        self._items: list[QListWidgetItem] = []
        for name in dict.fromkeys((*ticked, *dataset.score_candidates, *dataset.group_candidates)):
            if name in head and name != dataset.source.label:
                text = name
                if holds_categories(head[name]) and name not in dataset.source.levels:
                    text = _("{column} (categories)").format(column=name)
                item = QListWidgetItem(text, self.columns)
                item.setData(_COLUMN, name)
                item.setCheckState(_CHECKED if name in ticked else _UNCHECKED)
                self._items.append(item)

    def _narrow(self, text: str) -> None:
        for item in self._items:
            item.setHidden(text.strip().casefold() not in item.data(_COLUMN).casefold())

    def _check(self) -> None:
        ticked, name = self.ticked, self.name.text().strip()
        self._offer_categories(ticked)
        if len(ticked) < 2:
            problem = _("Tick at least two columns.")
        elif not name or "=" in name:
            problem = _("Give it a name, without “=”.")
        elif fold(name) in self._taken:
            problem = _("A column is called “{name}”. Give the combination another name.").format(name=name)
        else:
            problem = ""
        self.problem.setText(problem or joining.items(ticked[:12]) + (" …" if len(ticked) > 12 else ""))
        self.confirm.setEnabled(not problem)

    def _offer_categories(self, ticked: list[str]) -> None:
        """For columns of a few whole numbers, which may be codes."""
        dataset = self._dataset
        for name in ticked:
            chosen = name in dataset.source.categorical
            is_few = name in dataset.group_candidates and 2 < dataset.layout.roles.profiles[name].count <= 10
            if name not in self.as_categories and (chosen or is_few) and not holds_categories(dataset.table.head[name]):
                box = QCheckBox(widgets.literal(_("The numbers in “{column}” are categories").format(column=name)))
                box.setChecked(chosen)
                self._boxes.addWidget(box)
                self.as_categories[name] = box
        for name, box in self.as_categories.items():
            box.setVisible(name in ticked)

    def _combine(self) -> None:
        key, columns = ScoreKey(self._source, self.name.text().strip()), self.ticked
        categorical = [name for name, box in self.as_categories.items() if name in columns and box.isChecked()]
        self.accept()
        self._session.edit(
            partial(combined, key=key, columns=columns, categorical=categorical, replacing=self._editing)
        )

    def _remove(self) -> None:
        leaving = tuple(name for name in self._dataset.score_candidates if name != self._editing)[:1]
        self.accept()
        self._session.edit(
            partial(without_combination, key=ScoreKey(self._source, self._editing or ""), leaving=leaving)
        )
