"""The plots on screen; the only users of pyqtgraph."""

import PySide6.QtWidgets  # noqa: F401  (pyqtgraph takes the binding that is already imported)
