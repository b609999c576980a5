"""The empty window: a place to drop a file, the samples, and the way back to earlier work."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QDateTime, Qt
from PySide6.QtGui import QIcon, QShowEvent
from PySide6.QtWidgets import QFrame, QWidget

from app import widgets
from app.shell.opener import Opener
from app.state import preferences
from roccore.data.examples import EXAMPLES
from roccore.i18n import _
from roccore.resources import resource

_WIDTH = 720
_RECENT_SHOWN = 5
_KEPT_SHOWN = 5
_LONGEST_NAME = 300


class Welcome(QFrame):
    def __init__(self, opener: Opener, show_plan: Callable[[], object]) -> None:
        super().__init__()
        self._opener = opener
        self.setProperty("role", "paper")
        logo = widgets.label()
        logo.setPixmap(QIcon(str(resource("icons", "roc-explorer.svg"))).pixmap(56))
        self.open = widgets.button(_("Open a file…"), opener.choose_files)
        self.open.setDefault(True)
        invitation = widgets.column(
            *(
                widgets.row(None, part, None)
                for part in (
                    logo,
                    widgets.label(_("Drop a file of labels and scores here"), "headline"),
                    widgets.label(_("CSV, Excel, Parquet, JSON, R, MATLAB, Prism, SPSS, Stata, SAS and more"), "muted"),
                    widgets.row(self.open, widgets.button(_("Paste cells"), opener.paste)),
                )
            ),
            spacing=12,
        )
        invitation.setContentsMargins(24, 20, 24, 12)
        self.drop = QFrame()
        self.drop.setProperty("role", "drop")
        self.drop.setLayout(invitation)

        samples = widgets.column(widgets.label(_("Try a sample"), "strong"), spacing=2)
        self.samples = []
        for example in EXAMPLES:
            self.samples.append(widgets.button(_(example.title), partial(opener.open_example, example), "link"))
            about = widgets.label(f"{_(example.description)} {_(example.credit)}".strip(), "small", wrap=True)
            about.setContentsMargins(3, 0, 0, 4)
            samples.addLayout(widgets.row(self.samples[-1], None))
            samples.addWidget(about)
        samples.addStretch(1)
        self.plan = widgets.button(_("No data yet? Plan a study…"), show_plan, "link")
        invitation.addLayout(widgets.row(None, self.plan, None))
        self._earlier = widgets.column(spacing=2)
        lists = widgets.row(samples, self._earlier, spacing=36)
        lists.setStretch(0, 1)
        lists.setStretch(1, 1)

        page = QWidget()
        page.setFixedWidth(_WIDTH)
        page.setLayout(widgets.column(self.drop, lists, spacing=24))
        self.setLayout(widgets.column(None, widgets.row(None, page, None), None))

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        widgets.clear(self._earlier)
        links = []
        projects = self._opener.projects
        offers = projects.last.on_offer()[:_KEPT_SHOWN]
        for kept in offers:
            time = QDateTime.fromSecsSinceEpoch(int(kept.time)).toString("yyyy-MM-dd HH:mm")
            name = f"{kept.title} ({time})" if sum(each.title == kept.title for each in offers) > 1 else kept.title
            links.append((_("Continue with {name}").format(name=name), time, partial(projects.restore, kept.path)))
        for path in preferences.recent_files()[:_RECENT_SHOWN]:
            links.append((Path(path).name, path, partial(self._opener.open_paths, [path])))
        self.earlier = []
        if links:
            self._earlier.addWidget(widgets.label(_("Recent"), "strong"))
        for text, hint, follow in links:
            link = widgets.button(
                self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, _LONGEST_NAME), follow, "link"
            )
            link.setToolTip(widgets.tooltip(hint))
            self.earlier.append(link)
            self._earlier.addLayout(widgets.row(link, None))
        self._earlier.addStretch(1)
