"""What goes into the bundle and what is left out."""

import re
import subprocess
import sys
from collections.abc import Iterable
from importlib.metadata import packages_distributions
from pathlib import Path

from licences import dependencies
from packaging.utils import canonicalize_name
from product import CODE_PACKAGES, DATA_PACKAGES, SOURCE

Entry = tuple[str, str, str]  # PyInstaller's: name in the bundle, source, kind

# Linux desktops bring the rest, and older copies would break their graphics drivers and font settings.
CARRIED_SYSTEM_LIBRARIES = [
    *("libbz2.*", "libcrypto.*", "libffi.*", "liblzma.*", "libmpdec.*", "libssl.*"),
    *(f"libxcb-{part}.*" for part in ("cursor", "icccm", "image", "keysyms", "render-util", "util")),
]

_UNUSED_MODULES = {
    "": "_tkinter curses ensurepip idlelib lib2to3 pydoc_data readline sqlite3 test tkinter venv",
    "PIL.": "AvifImagePlugin ImageQt ImageTk _avif _imagingft _imagingtk _webp",
    "PySide6.": "QtDBus QtNetwork QtTest QtUiTools",
    "matplotlib.": "testing",
    "pandas.": "io.formats.style plotting._matplotlib",
    "pyarrow.": "_azurefs _flight _gcsfs _hdfs _orc _pyarrow_cpp_tests _s3fs _substrait conftest flight substrait",
    "pyqtgraph.": "examples jupyter opengl",
}
_UNUSED_FILES = re.compile(
    r"""
      ^pyarrow/(include|includes|src|tests)/ | \.(pxd|pxi|pyx|lib)$
    | ^(?!roccore/).*\.pyi$  # lazy_loader reads roccore's names from its stub
    | arrow_(python_)?flight | arrow_(azure|gcs|s3)\b
    | libarrow_python\w*\.so(\.\d+\.0\.0)?$
    | ^matplotlib/mpl-data/(images|sample_data)/
    | Qt6?(EglFS|EglFs|Network|Pdf|Qml|Quick|VirtualKeyboard) | opengl32sw
    | /plugins/(egldeviceintegrations|generic|networkinformation|tls|wayland-graphics-integration-client)/
    | /plugins/imageformats/(?!(lib)?q(ico|svg)\.)
    | /plugins/platforms/(?!(lib)?q(cocoa|offscreen|wayland|windows|xcb))
    | virtualkeyboardplugin
    | ^PySide6/.*translations/(?!qtbase_zh_CN)
    """,
    re.VERBOSE,
)
# The first would have matplotlib list the system's fonts anew in every run; the others import what is not needed.
_UNUSED_START_HOOKS = re.compile("pyi_rth_(mplconfig|multiprocessing|pyqtgraph_multiprocess)")


def own_modules() -> list[str]:
    """All of them, because readers are imported by name."""
    paths = (path.relative_to(SOURCE).with_suffix("") for path in _own_code())
    return [".".join(path.parts).removesuffix(".__init__") for path in paths] + list(DATA_PACKAGES)


def own_data() -> list[tuple[str, str]]:
    files = (path for path in SOURCE.rglob("*") if path.is_file() and path.suffix not in (".py", ".pyc"))
    return [(str(path), str(path.parent.relative_to(SOURCE))) for path in files]


def unused_modules() -> list[str]:
    listed = [package + name for package, names in _UNUSED_MODULES.items() for name in names.split()]
    return [*listed, *_of_other_distributions(), *_unused_scipy()]


def used(entries: Iterable[Entry]) -> list[Entry]:
    return [entry for entry in entries if not _UNUSED_FILES.search(Path(entry[0]).as_posix())]


def scripts(entries: Iterable[Entry], script: str, *, with_qt: bool) -> list[Entry]:
    """One program's script, after the hooks that it needs. `roccore` must start where Qt's libraries are absent."""
    return [
        entry
        for entry in entries
        if (entry[0] == script or entry[0].startswith("pyi"))
        and not _UNUSED_START_HOOKS.match(entry[0])
        and (with_qt or "pyside" not in entry[0])
    ]


def refuse_lost_imports(warnings: Path) -> None:
    ours = rf"^excluded module named .* imported by (.*, )?({'|'.join(CODE_PACKAGES)})[. ].*"
    if lost := re.search(ours, warnings.read_text("utf-8"), re.MULTILINE):
        sys.exit(f"The product imports a module that the bundle leaves out: {lost[0]}")


def _own_code() -> list[Path]:
    return [path for package in CODE_PACKAGES for path in (SOURCE / package).rglob("*.py")]


def _of_other_distributions() -> list[str]:
    """pandas and others import whatever optional library they find, such as those that only the tests need."""
    needed = {*dependencies(), "pyinstaller"}
    return [
        module
        for module, owners in packages_distributions().items()
        if module.isidentifier()
        and module not in (*CODE_PACKAGES, *DATA_PACKAGES, *sys.stdlib_module_names)
        and needed.isdisjoint(map(canonicalize_name, owners))
    ]


def _unused_scipy() -> list[str]:
    """The parts that stay unloaded when the ones that the product names are imported."""
    named = {
        name for path in _own_code() for name in re.findall(r"(?:from|import) (scipy\.\w+)", path.read_text("utf-8"))
    }
    script = f"""
import sys, scipy, {", ".join(named)}
print(*{{f"scipy.{{part}}" for part in scipy.submodules}} - set(sys.modules))
"""
    return subprocess.check_output([sys.executable, "-c", script], text=True).split()
