"""Make the pictures in docs/images from the real window: python packaging/screenshots.py [NAME ...]

Each function in `PICTURES` sets up a fresh window and returns the widget to photograph. Apart from the shipped sample,
the data is synthetic. No screen is needed.
"""

import gc
import os
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import chdir
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image, ImageOps
from PySide6.QtCore import QEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QWidget

from app.shell import language
from app.shell.application import Application
from app.shell.theme import theme
from app.shell.window import MainWindow
from roccore.analysis import edits, named, zones
from roccore.data.examples import EXAMPLES
from roccore.settings import File, Settings, Source

IMAGES = Path(__file__).resolve().parents[1] / "docs" / "images"
SIZE = (1280, 800)


def settle(window: MainWindow) -> None:
    """Wait until no work has started for a while, since a preview is asked for after a pause."""
    quiet_since = time.monotonic()
    while time.monotonic() - quiet_since < 0.5:
        QTest.qWait(20)
        time.sleep(0.01)  # lets the workers have the interpreter
        if not window.session.jobs.idle:
            quiet_since = time.monotonic()


def show(window: MainWindow, source: Source, cutoff: str = "youden", view: str = "roc") -> None:
    window.session.open(edits.with_display(edits.with_rule(Settings((source,)), cutoff), view=view))
    settle(window)


def dialog_of(window: MainWindow) -> QDialog:
    settle(window)
    return next(dialog for dialog in window.findChildren(QDialog) if dialog.isVisible())


def saved(name: str, **columns: object) -> File:
    pd.DataFrame(columns).to_csv(name, index=False)
    return File(str(Path(name).absolute()))


def one_marker() -> Source:
    return Source(EXAMPLES[1].source().file, scores=("mean_radius",))


def synthetic_models() -> File:
    random = np.random.default_rng(3)
    label, site = random.random(600) < 0.35, random.choice(["North", "South", "West"], 600)
    shared = random.normal(size=600)
    gains = {"old_model": np.full(600, 1.2), "new_model": np.where(site == "West", 1.0, 2.0)}
    logits = {name: gain * label + 0.8 * shared + 0.6 * random.normal(size=600) for name, gain in gains.items()}
    scores = {name: (1 / (1 + np.exp(2 - 1.5 * logit))).round(3) for name, logit in logits.items()}
    return saved("synthetic-models.csv", label=label.astype(int), site=site, **scores)


def synthetic_comparisons() -> tuple[File, File]:
    random = np.random.default_rng(0)
    return (
        saved("synthetic-genuine.csv", similarity=random.normal(0.55, 0.13, 5_000).round(4)),
        saved("synthetic-impostor.csv", similarity=random.normal(0.08, 0.09, 200_000).round(4)),
    )


def overview(window: MainWindow) -> QWidget:
    show(window, EXAMPLES[1].source())
    window.workspace.drawer.open("summary")
    return window


def study_question(window: MainWindow) -> QWidget:
    random = np.random.default_rng(1)
    ill = random.random(120) < 0.4
    marker = np.where(np.arange(120) % 17 == 3, 999, random.lognormal(1.5 + ill, 0.6).round(1))
    file = saved("synthetic-study.csv", patient=range(1, 121), disease=np.where(ill, "yes", "no"), marker=marker)
    window.opener.open_paths([file.path])
    dialog = dialog_of(window)
    dialog.resize(900, 460)
    return dialog


def study_curve(window: MainWindow) -> QWidget:
    show(window, one_marker())
    return window


def study_validation(window: MainWindow) -> QWidget:
    show(window, one_marker())
    window.workspace.drawer.open("validation")
    return window.workspace.drawer


def study_export(window: MainWindow) -> QWidget:
    show(window, one_marker())
    window.show_export("figure")
    return dialog_of(window)


def combined_markers() -> Source:
    return replace(
        EXAMPLES[2].source(),
        scores=("model", "enzyme", "antigen"),
        combinations={"model": ("enzyme", "antigen", "protein")},
        develop_on="cohort=derivation",
    )


def study_zones(window: MainWindow) -> QWidget:
    show(window, combined_markers())
    assert window.session.analysis
    window.session.edit(partial(zones.with_another, window.session.analysis))
    settle(window)
    window.workspace.drawer.open("zones")
    return window


def study_word(window: MainWindow) -> QWidget:
    study_zones(window)
    file = combined_markers().file
    followed = Source(file, label="relapse", scores=("enzyme", "antigen"), time="months", horizons=(36,))
    window.session.edit(lambda settings: replace(named.duplicated(settings, "Analysis 2"), sources=(followed,)))
    settle(window)
    window.show_export("word")
    return dialog_of(window)


def models_compare(window: MainWindow) -> QWidget:
    show(window, Source(synthetic_models(), scores=("new_model", "old_model")))
    window.workspace.drawer.open("comparisons")
    window.workspace.drawer.resize_wanted.emit(40)
    return window


def models_groups(window: MainWindow) -> QWidget:
    show(window, Source(synthetic_models(), scores=("new_model",)))
    window.session.edit(partial(edits.with_source, index=0, group="site"))
    return window


def verification_files(window: MainWindow) -> QWidget:
    window.opener.open_paths([file.path for file in synthetic_comparisons()])
    dialog = dialog_of(window)
    dialog.resize(900, 460)
    return dialog


def verification_det(window: MainWindow) -> QWidget:
    genuine, impostor = synthetic_comparisons()
    show(window, Source(genuine, negatives=impostor), "max-fpr=0.001", "det")
    return window


PICTURES: dict[str, Callable[[MainWindow], QWidget]] = {
    "window": overview,
    "window.zh-CN": overview,
    "study-question": study_question,
    "study-curve": study_curve,
    "study-validation": study_validation,
    "study-export": study_export,
    "study-zones": study_zones,
    "study-word": study_word,
    "models-compare": models_compare,
    "models-groups": models_groups,
    "verification-files": verification_files,
    "verification-det": verification_det,
}


def take(name: str) -> None:
    language.speak("zh_CN" if name.endswith(".zh-CN") else "en")
    window = MainWindow()
    window.resize(*SIZE)
    window.show()
    subject = PICTURES[name](window)
    settle(window)
    path = IMAGES / f"{name}.png"
    subject.grab().save(str(path))
    with Image.open(path) as picture:
        framed = ImageOps.expand(picture.convert("RGB"), 1, theme.palette.border)
    framed.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=1, dither=Image.Dither.NONE).save(path, optimize=True)
    print(f"{path.name}: {path.stat().st_size // 1000} kB")
    window.session.close()
    window.session.jobs.shut_down()
    window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def main(names: list[str]) -> None:
    gc.disable()  # as in the app: a collection on a worker thread would destroy Qt objects there
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        os.environ["ROC_EXPLORER_HOME"] = scratch
        application = Application()
        theme.choose("light")
        for name in names or PICTURES:
            take(name)
        application.quit()


if __name__ == "__main__":
    main(sys.argv[1:])
