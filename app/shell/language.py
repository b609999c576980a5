"""Switches the product's catalogue and Qt's own, which has the words of standard dialogs."""

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QTranslator

from roccore.i18n import set_language

_qt_words = QTranslator()


def speak(code: str) -> None:
    set_language(code)
    QCoreApplication.removeTranslator(_qt_words)
    if code != "en" and _qt_words.load(f"qtbase_{code}", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)):
        QCoreApplication.installTranslator(_qt_words)
