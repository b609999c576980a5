"""Text in a box that has been typed but not yet entered. A command must not act on the value before it."""

from PySide6.QtWidgets import QApplication, QDoubleSpinBox, QLineEdit


def finish_typing() -> None:
    box = QApplication.focusWidget()
    if isinstance(box, QDoubleSpinBox):
        box.interpretText()
    elif isinstance(box, QLineEdit) and box.isModified():
        box.editingFinished.emit()


def abandon_typing() -> None:
    box = QApplication.focusWidget()
    if isinstance(box, QDoubleSpinBox):
        box.setValue(box.value())
    while isinstance(box, QLineEdit) and box.isModified() and box.isUndoAvailable():
        box.undo()
