"""`pip install` from a wheel and from a git URL, then use from a folder that holds somebody's own app.py."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tomllib
import venv
from pathlib import Path
from types import SimpleNamespace

import pytest

from roccore.i18n import LANGUAGES
from roccore.version import PRODUCT

CHECKOUT = Path(__file__).parents[2]
SETUPTOOLS = tomllib.loads((CHECKOUT / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]
FOLDERS = {"app": "app", "roccore": "roccore", **SETUPTOOLS["package-dir"]}
OFFLINE = ("--quiet", "--no-deps", "--no-index", "--no-build-isolation")

# Python runs this at start-up: in place of waiting for a user, the window describes itself and closes.
DESCRIBE_THE_WINDOW = """
import json
from PySide6.QtWidgets import QApplication, QMainWindow

wait_for_the_user = QApplication.exec

def describe(application):
    window = next(each for each in application.topLevelWidgets() if isinstance(each, QMainWindow))
    window.session.opened.connect(lambda *_: application.exit(0))
    wait_for_the_user()
    icon = application.windowIcon().pixmap(32)
    print(json.dumps([window.windowTitle(), not icon.isNull(), bool(application.styleSheet())]))
    window.close()
    return 0

QApplication.exec = describe
"""


def shipped(folder):
    return {path.relative_to(folder) for path in folder.rglob("*") if path.is_file() and path.suffix != ".pyc"}


def test_the_package_list_misses_no_package():
    found = {
        ".".join((package, *path.parent.parts))
        for package, folder in FOLDERS.items()
        for path in shipped(CHECKOUT / folder)
        if path.suffix == ".py"
    }
    assert found == set(SETUPTOOLS["packages"])


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The work tree as it stands, committed to a repository of its own."""
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    folder = tmp_path_factory.mktemp("repository")
    for name in FOLDERS.values():
        shutil.copytree(CHECKOUT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(CHECKOUT / name, folder)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
    for words in (["init", "--quiet"], ["add", "."], ["commit", "--quiet", "-m", "All"]):
        subprocess.run([*git, *words], cwd=folder, check=True)
    return folder


@pytest.fixture(scope="module", params=["wheel", "git"])
def installed(request, repository, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    pip = [sys.executable, "-m", "pip"]
    source = f"git+{repository.as_uri()}"
    if request.param == "wheel":
        subprocess.run([*pip, "wheel", *OFFLINE, "-w", folder, shutil.copytree(repository, folder / "s")], check=True)
        (source,) = folder.glob("*.whl")
    venv.create(folder / "env", symlinks=os.name != "nt")
    paths = sysconfig.get_paths("venv", {"base": folder / "env", "platbase": folder / "env"})
    packages, programs = Path(paths["purelib"]), Path(paths["scripts"])
    # This lends the dependencies but not the checkout, because the .pth files in a lent folder are not read.
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    python = shutil.which("python", path=programs)
    subprocess.run([*pip, "--python", python, "install", *OFFLINE, "--ignore-installed", source], check=True)
    return SimpleNamespace(packages=packages, programs=programs, repository=repository)


@pytest.fixture
def run(installed, tmp_path):
    (tmp_path / "app.py").write_text("raise SystemExit('the wrong app was imported')")
    shutil.copy(installed.packages / "roc_explorer_resources/samples/worked-example.csv", tmp_path)
    home = {"ROC_EXPLORER_HOME": str(tmp_path)}

    def run(command, *words, **variables):
        variables = {**os.environ, **home, "PYTHONPATH": "", "QT_QPA_PLATFORM": "offscreen", **variables}
        program = shutil.which(command, path=installed.programs)
        return subprocess.check_output([program, *words], cwd=tmp_path, env=variables, timeout=120)

    return run


def test_every_file_is_installed(installed):
    for package, folder in FOLDERS.items():
        assert shipped(installed.packages / package) == shipped(installed.repository / folder)


def test_the_command_line_analyses_a_sample_and_writes_the_report(run, tmp_path):
    answer = json.loads(run("roccore", "analyze", "worked-example.csv", "--json", "--export", "report.html"))
    assert answer["curves"][0]["auc"] == 0.75
    assert "<svg" in (report := (tmp_path / "report.html").read_text("utf-8")) or "data:image" in report


def test_the_library_finds_its_own_catalogues_and_manual(installed, run):
    script = f"""
from roccore import i18n, resources
for code in {list(LANGUAGES)}:
    i18n.set_language(code)
    assert (i18n._("Threshold") == "Threshold") == (code == "en")
print(*sorted(resources.manual_folder().glob("*.md")), sep="\\n")
"""
    pages = run("python", "-c", script, PYTHONUTF8="1").decode().splitlines()
    assert installed.packages / "roc_explorer_manual" / "install.md" in map(Path, pages)


def test_the_window_opens_a_sample_with_its_icon_and_style(run, tmp_path):
    (tmp_path / "hook").mkdir()
    (tmp_path / "hook" / "sitecustomize.py").write_text(DESCRIBE_THE_WINDOW)
    title, has_icon, has_style = json.loads(
        run("roc-explorer", "worked-example.csv", PYTHONPATH=str(tmp_path / "hook"))
    )
    assert "worked-example.csv" in title
    assert PRODUCT in title
    assert has_icon
    assert has_style
