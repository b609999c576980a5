"""Several analyses in one project, and writing their exports again, from the command line."""

import json
import re
import shutil
from contextlib import suppress
from pathlib import Path

import pytest

from roccore.analysis import Analyzer, named
from roccore.cli import main
from roccore.errors import InputError
from roccore.export.project.file import load_project

TESTS = Path(__file__).parents[2]


@pytest.fixture
def run(capsys):
    def command(line, code=0):
        assert main(line.split()) == code
        printed = capsys.readouterr()
        return printed.out + printed.err

    return command


@pytest.fixture
def study(run, tmp_path, monkeypatch):
    folder = tmp_path / "study"
    folder.mkdir()
    shutil.copy(TESTS / "reference" / "clinic.csv", folder)
    monkeypatch.chdir(folder)
    run("analyze clinic.csv --label disease --score risk --rename Risk --export a.rocproj --export a.csv --at 0.3")
    run("analyze a.rocproj --duplicate Albumin --score albumin --export a.rocproj --export b.csv --table summary")
    return folder


def edit(change):
    document = json.loads(Path("a.rocproj").read_text())
    change(document["settings"])
    Path("a.rocproj").write_text(json.dumps(document))


def names():
    return named.names(load_project("a.rocproj").settings)


def test_each_analysis_keeps_its_own_choices(run, study):
    assert names() == ["Risk", "Albumin"]
    assert "The project has: Risk, Albumin" in run("analyze a.rocproj")
    for name, score in (("risk", "risk"), ("Albumin", "albumin")):
        assert json.loads(run(f"analyze a.rocproj --analysis {name} --json"))["curves"][0]["score"] == score
    assert "Its analyses are: Risk, Albumin" in run("analyze a.rocproj --analysis Age", 2)


def test_rename_and_delete(run, study):
    assert "already has" in run("analyze a.rocproj --rename RISK --export a.rocproj", 2)
    assert "none is saved" in run("analyze a.rocproj --rename Serum", 2)
    run("analyze a.rocproj --rename Serum --export a.rocproj")
    run("analyze a.rocproj --delete Risk --export a.rocproj")
    assert names() == ["Serum"]
    assert "only analysis" in run("analyze a.rocproj --delete Serum --export a.rocproj", 2)


def test_a_moved_project_writes_its_exports_beside_itself(run, study):
    before = {name: (study / name).read_bytes() for name in ("a.csv", "b.csv")}
    moved = study.parent / "moved"
    shutil.copytree(study, moved, ignore=shutil.ignore_patterns(*before))
    run(f"export {moved / 'a.rocproj'}")
    assert {name: (moved / name).read_bytes() for name in before} == before


def test_nothing_is_replaced_until_that_list_is_confirmed(run, study):
    Path("a.csv").write_text("mine")
    Path("b.csv").unlink()
    said = run("export a.rocproj", 2)
    assert "a.csv (Risk): replaces the file" in said
    assert (Path("a.csv").read_text(), Path("b.csv").exists()) == ("mine", False)
    confirm = re.search(r"--confirm \w+", said)[0]
    run(f"export a.rocproj {confirm}")
    assert "0.3" in Path("a.csv").read_text()
    edit(lambda settings: settings["exports"][0].update(path="other.csv"))
    run(f"export a.rocproj {confirm}", 2)


@pytest.mark.parametrize("path", ["../out.csv", "link/out.csv", "{outside}/out.csv"])
def test_nothing_leaves_the_folder_unseen(run, study, path):
    Path("a.csv").unlink()
    if "link" in path:
        with suppress(OSError):
            Path("link").symlink_to(study.parent)
        if not Path("link").is_symlink():  # Wine reports success and makes none
            pytest.skip("this account cannot make links")
    edit(lambda settings: settings["exports"][0].update(path=path.format(outside=study.parent)))
    assert "outside the project's folder" in run("export a.rocproj", 2)
    assert not (study.parent / "out.csv").exists()


@pytest.mark.parametrize("path", ["clinic.csv", "a.rocproj", "run.sh"])
def test_data_projects_and_other_kinds_of_file_are_never_written(run, study, path):
    edit(lambda settings: settings["exports"][0].update(path=path))
    before = {each: each.read_bytes() for each in study.iterdir()}
    confirm = re.search(r"--confirm \w+", run("export a.rocproj", 2))[0]
    assert "Only 1 of 2" in run(f"export a.rocproj {confirm}", 2)
    assert {each: each.read_bytes() for each in study.iterdir()} == before


def test_changed_data_puts_back_the_rows_of_every_analysis(run, study):
    run("analyze a.rocproj --analysis Risk --leave-out-rows 3 --export a.rocproj")
    run("analyze a.rocproj --analysis Albumin --export a.rocproj")
    assert load_project("a.rocproj").settings.others[0].sources[0].left_out == (2,)
    lines = Path("clinic.csv").read_text().splitlines(keepends=True)
    Path("clinic.csv").write_text("".join(lines[:1] + lines[2:]))
    assert load_project("a.rocproj").settings.others[0].sources[0].left_out == ()


@pytest.mark.parametrize("damage", [{"place": 5}, {"name": "Risk"}, {"exports": [{"path": ""}]}])
def test_analyses_that_do_not_fit_together_are_refused(study, damage):
    edit(lambda settings: settings.update(damage))
    with pytest.raises(InputError, match="damaged"):
        load_project("a.rocproj")


def test_version_1_becomes_one_analysis_with_the_same_results(run, tmp_path):
    old = TESTS / "export" / "version1.rocproj"
    settings = load_project(old).settings
    assert (named.names(settings), settings.exports, settings.sources[0].gather) == (["Analysis 1"], (), "")
    run(f"analyze {old} --export {tmp_path / 'new.rocproj'}")
    assert json.loads((tmp_path / "new.rocproj").read_text())["version"] == 2
    assert Analyzer().run(load_project(tmp_path / "new.rocproj").settings).point == Analyzer().run(settings).point
