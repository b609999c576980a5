"""What can be said about the bundles without building one. packaging/check_bundle.py tries the real thing."""

import configparser
import plistlib
from email import message_from_string
from email.utils import parseaddr
from pathlib import Path
from xml.etree import ElementTree

import contents
import licences
import linux
import macos
import pytest
import windows
from system_packages import LIBRARIES


@pytest.mark.parametrize(
    ("name", "kept"),
    [
        ("PySide6/Qt/translations/qtbase_zh_CN.qm", True),
        ("PySide6/translations/qtbase_zh_CN.qm", True),
        ("PySide6/Qt/translations/qtbase_de.qm", False),
        ("PySide6/Qt/plugins/platforms/libqxcb.so", True),
        ("PySide6/Qt/plugins/platforms/libqwayland.so", True),
        ("PySide6/Qt/plugins/platforms/libqcocoa.dylib", True),
        ("PySide6/plugins/platforms/qwindows.dll", True),
        ("PySide6/Qt/plugins/platforms/libqvnc.so", False),
        ("PySide6/Qt/plugins/platforminputcontexts/libibusplatforminputcontextplugin.so", True),
        ("PySide6/plugins/imageformats/qsvg.dll", True),
        ("PySide6/Qt/lib/QtQuick.framework/Versions/A/QtQuick", False),
        ("pyarrow/libarrow_python.so.2700", True),
        ("pyarrow/libarrow_substrait.so.2700", True),  # libarrow_python links to it
        ("pyarrow/arrow_flight.dll", False),
        ("pyarrow/include/arrow/api.h", False),
        ("numpy/__init__.pyi", False),
        ("roccore/__init__.pyi", True),
        ("roc_explorer_resources/locale/zh_CN.po", True),
    ],
)
def test_what_is_kept_on_each_system(name, kept):
    assert bool(contents.used([(name, "", "DATA")])) == kept


def test_the_command_line_starts_without_qt():
    entries = [
        (name, "", "PYSOURCE") for name in ("pyi_rth_inspect", "pyi_rth_pyside6", "start_window", "start_command")
    ]
    assert contents.scripts(entries, "start_command", with_qt=False) == [entries[0], entries[3]]
    assert contents.scripts(entries, "start_window", with_qt=True) == entries[:3]


def test_leaving_out_a_module_that_the_product_imports_stops_the_build(tmp_path):
    warnings = tmp_path / "warnings.txt"
    warnings.write_text("excluded module named sqlite3 - imported by pandas.io.sql (delayed), appdirs (delayed)\n")
    contents.refuse_lost_imports(warnings)
    warnings.write_text("excluded module named sqlite3 - imported by pandas.io.sql (delayed), roccore.api (delayed)\n")
    with pytest.raises(SystemExit, match="sqlite3"):
        contents.refuse_lost_imports(warnings)


def test_every_dependency_has_a_licence_text():
    sections = dict(licences.sections())
    assert {"numpy", "kiwisolver", "shiboken6"} <= set(licences.dependencies())
    assert "pytest" not in licences.dependencies()
    assert [title for title, paths in sections.items() if not (paths and all(path.is_file() for path in paths))] == []


def test_the_menu_entry_opens_projects_and_data():
    entry = configparser.ConfigParser(interpolation=None)
    entry.read_string(linux.desktop_entry())
    types = {each.get("type"): each for each in ElementTree.fromstring(linux.mime_types())}
    assert {*types, "text/csv"} <= set(entry["Desktop Entry"]["MimeType"].split(";"))
    assert types[linux.PROJECT_TYPE].find("{*}glob").get("pattern") == "*.rocproj"


def test_the_deb_depends_on_the_libraries_of_the_set_up():
    depends = next(line for line in linux.control("amd64", 1).splitlines() if line.startswith("Depends: "))
    assert {package.apt for package in LIBRARIES.values()} < set(depends.split(", "))


def test_the_installer_claims_projects_and_only_offers_itself_for_data():
    script = windows.script(Path("folder"), Path("icon.ico"))
    lines = script.splitlines()
    assert any(r'\.rocproj" "" ROCExplorer.Project' in line for line in lines)
    assert [line.split() for line in lines if ".csv" in line] == [["!insertmacro", "${action}", ".csv"]]
    assert all("OpenWithProgids" in line for line in lines if r"\${ending}" in line)
    assert any(line.endswith("""'"${PROGRAM}" "%1"'""") for line in lines)
    assert "RequestExecutionLevel user" in lines
    assert "HKLM" not in script


def test_the_maintainer_field_has_a_name_and_an_address():
    name, address = parseaddr(message_from_string(linux.control("amd64", 1))["Maintainer"])
    assert (name, address.count("@")) == ("ROC Explorer project", 1)


@pytest.mark.parametrize(
    ("tags", "newer"),
    [("any", False), ("macosx_10_9_x86_64", False), ("macosx_14_0_arm64", False), ("macosx_15_0_arm64", True)],
)
def test_a_wheel_for_a_later_macos_is_noticed(tags, newer):
    assert macos.needs_newer_system(f"Tag: cp311-cp311-{tags}") == newer


def test_the_app_starts_the_window_and_owns_only_projects():
    properties = plistlib.loads(plistlib.dumps(macos.properties()))
    assert properties["CFBundleExecutable"] == "roc-explorer"
    project, data = properties["CFBundleDocumentTypes"]
    assert (project["LSHandlerRank"], data["LSHandlerRank"]) == ("Owner", "Alternate")
    assert "csv" in data["CFBundleTypeExtensions"]
