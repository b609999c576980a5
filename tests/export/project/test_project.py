import json
import os
import shutil
from pathlib import Path

import pytest

from roccore.analysis import Analyzer
from roccore.errors import InputError
from roccore.export import export
from roccore.export.project import fingerprint
from roccore.export.project.file import DataMoved, load_project
from roccore.settings import (
    Costs,
    Display,
    FigureStyle,
    File,
    Holdout,
    Methods,
    PartialRange,
    Pin,
    ScoreKey,
    Settings,
    Source,
)

VERSION_1 = Path(__file__).parents[1] / "version1.rocproj"


def saved(analysis, path):
    export(analysis, path)
    return path


def test_every_choice_comes_back(clinic, clinic_path, tmp_path):
    key = ScoreKey(0, "albumin")
    settings = {
        "active": key,
        "cutoff": "cost",
        "costs": Costs(1, 4.5, 0.1),
        "methods": Methods(0.9, "clopper-pearson", "delong", 500, 3),
        "partial": PartialRange("specificity", 0.8, 1),
        "holdout": Holdout(File(str(shutil.copy(clinic_path, tmp_path / "新 data.csv")))),
        "pins": (Pin("=1+2 “风险”\n", key, "40"),),
        "display": Display("pr", False),
        "figure": FigureStyle(title="$x^$", curve_names={"risk": "<b>x</b>"}),
    }
    analysis = clinic(
        scores=("risk", "albumin"), directions={"albumin": "lower"}, group="site", left_out=(3, 9), settings=settings
    )
    project = load_project(saved(analysis, tmp_path / "a.rocproj"))
    assert (project.settings, project.notices) == (analysis.settings, ())
    assert Analyzer().run(project.settings).point == analysis.point
    assert str(tmp_path) not in (tmp_path / "a.rocproj").read_text(encoding="utf-8")


def test_a_version_1_file_opens():
    project = load_project(VERSION_1)
    analysis = Analyzer().run(project.settings)
    assert project.notices == ()
    assert (analysis.point.tp, analysis.point.fp, analysis.active.sample.account.left_out) == (71, 18, 1)
    assert [(pin.name, at.point.tp) for pin, at in analysis.pins] == [("screening", 84)]


def test_a_folder_moves_as_a_whole(clinic, clinic_path, tmp_path):
    saved(clinic(), clinic_path.with_name("a.rocproj"))
    folder = clinic_path.parent.rename(tmp_path / "elsewhere")
    project = load_project(folder / "a.rocproj")
    assert (project.settings.sources[0].file.path, project.notices) == (str(folder / "clinic.csv"), ())


def test_moved_data_is_asked_for_and_its_neighbour_follows(analyse, table_file, tmp_path):
    files = [table_file({"score": [0.9, 0.4]}, "genuine.csv"), table_file({"score": [0.5]}, "impostor.csv")]
    path = saved(analyse(files[0], negatives=File(str(files[1]))), tmp_path / "a.rocproj")
    (tmp_path / "new").mkdir()
    places = [str(file.rename(tmp_path / "new" / file.name)) for file in files]
    with pytest.raises(DataMoved, match="genuine") as refusal:
        load_project(path)
    [source] = load_project(path, {refusal.value.missing: places[0]}).settings.sources
    assert [source.file.path, source.negatives.path] == places


def test_only_the_same_data_is_taken_from_beside_the_project(clinic, clinic_path, tmp_path):
    path = saved(clinic(), tmp_path / "a.rocproj")
    beside = clinic_path.rename(tmp_path / "clinic.csv")
    assert load_project(path).settings.sources[0].file.path == str(beside)
    beside.write_text("disease,risk\n0,1\n1,2\n")
    with pytest.raises(DataMoved):
        load_project(path)


@pytest.mark.parametrize("edited_before_saving_again", [False, True])
def test_changed_data_is_noticed_and_rows_left_out_go_back(clinic, clinic_path, tmp_path, edited_before_saving_again):
    analysis = clinic(left_out=(0, 1))
    path = saved(analysis, tmp_path / "a.rocproj")
    header, *lines = clinic_path.read_text().splitlines(keepends=True)
    clinic_path.write_text("".join((header, *reversed(lines))))
    if edited_before_saving_again:
        saved(analysis, path)
    project = load_project(path)
    assert project.settings.sources[0].left_out == ()
    assert "clinic.csv has changed" in project.notices[0]
    assert "2 rows" in project.notices[1]


@pytest.fixture
def large(monkeypatch):
    """Makes the clinic's file count as large."""
    monkeypatch.setattr(fingerprint, "WHOLE_UP_TO", 256)
    monkeypatch.setattr(fingerprint, "_PIECE", 64)


def test_an_edit_between_samples_is_found_and_a_copy_is_not_blamed(clinic, clinic_path, tmp_path, large):
    path = saved(clinic(), tmp_path / "a.rocproj")
    data, date = clinic_path.read_bytes(), clinic_path.stat().st_mtime_ns
    os.utime(clinic_path, (1, 1))
    assert load_project(path).notices == ()
    clinic_path.write_bytes(data[:500] + b"#" + data[501:])
    os.utime(clinic_path, ns=(date, date))
    assert "has changed" in load_project(path).notices[0]
    quick = load_project(path, whole=False)
    assert quick.notices == ()
    assert "has changed" in quick.later_notices({str(clinic_path): fingerprint.fingerprint(clinic_path, whole=True)})[0]


def test_a_project_with_only_samples_of_its_data_opens_whole(clinic, clinic_path, tmp_path, large):
    analysis = clinic(left_out=(19,))
    path = saved(analysis, tmp_path / "a.rocproj")
    document = json.loads(path.read_text())
    for each in document["data"].values():
        each["whole_sha256"] = None
    path.write_text(json.dumps(document))
    project = load_project(path)
    assert (project.settings, project.notices) == (analysis.settings, ())
    data = clinic_path.read_bytes()
    clinic_path.write_bytes(data[:500] + b"#" + data[501:])
    os.utime(clinic_path, (1, 1))
    assert "another date" in load_project(path).notices[0]
    clinic_path.write_bytes(data[:-2] + b"#\n")
    assert "has changed" in load_project(path).notices[0]


def test_data_edited_before_the_first_save_is_not_passed_off_as_the_one_read(clinic, clinic_path, tmp_path):
    analysis = clinic()
    clinic_path.write_text("disease,risk\n0,1\n1,2\n")
    assert "has changed" in load_project(saved(analysis, tmp_path / "a.rocproj")).notices[0]


def test_rows_left_out_of_large_data_never_hit_other_rows(clinic, clinic_path, tmp_path, large):
    path = saved(clinic(left_out=(19,)), tmp_path / "a.rocproj")
    date = clinic_path.stat().st_mtime_ns
    os.utime(clinic_path, (1, 1))  # a copy
    project = load_project(path)
    assert (project.settings.sources[0].left_out, project.notices) == ((19,), ())

    before, lines = fingerprint.fingerprint(clinic_path), clinic_path.read_bytes().splitlines(keepends=True)
    lines[20:22] = lines[21], lines[20]
    clinic_path.write_bytes(b"".join(lines))
    os.utime(clinic_path, ns=(date, date))
    assert fingerprint.fingerprint(clinic_path).sha256 == before.sha256  # the samples miss it
    for project in (load_project(path), load_project(path, whole=False)):
        assert project.settings.sources[0].left_out == ()
        assert "has changed" in project.notices[0]


def test_a_folder_of_parts_has_one_fingerprint(tmp_path):
    (tmp_path / "day=1").mkdir()
    (tmp_path / "day=1" / "a.parquet").write_text("a")
    before = fingerprint.fingerprint(tmp_path)
    (tmp_path / "_SUCCESS").touch()
    assert fingerprint.fingerprint(tmp_path) == before
    (tmp_path / "day=1").rename(tmp_path / "day=2")
    assert fingerprint.fingerprint(tmp_path).likeness(before) == "changed"


def test_pasted_cells_are_kept_inside(tmp_path):
    analysis = Analyzer().run(Settings((Source(File(pasted="label\tscore\n1\t0.1\n1\t0.4\n2\t0.35\n2\t0.8\n")),)))
    assert Analyzer().run(load_project(saved(analysis, tmp_path / "a.rocproj")).settings).active.curve.auc == 0.75


def test_a_newer_version_is_refused_whatever_it_holds(tmp_path):
    (tmp_path / "a.rocproj").write_text(json.dumps({"format": "roc-explorer-project", "version": 3, "settings": 5}))
    with pytest.raises(InputError, match="newer version"):
        load_project(tmp_path / "a.rocproj")


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: "",
        lambda text: text[:500],
        lambda text: '{"a":' + "[" * 100_000,
        lambda text: text.replace("roc-explorer-project", "other"),
        lambda text: text.replace('"higher"', '"sideways"'),
        lambda text: text.replace('"source": 0', '"source": -7'),
        lambda text: text.replace('"roc"', '"nonsense"'),
        lambda text: text.replace("clinic.csv", "a\\u0000b"),
    ],
)
def test_a_damaged_project_gets_one_message(tmp_path, damage):
    (tmp_path / "a.rocproj").write_text(damage(VERSION_1.read_text()))
    with pytest.raises(InputError, match="damaged"):
        load_project(tmp_path / "a.rocproj")


def test_a_project_that_is_not_there(tmp_path):
    with pytest.raises(InputError, match="could not be read"):
        load_project(tmp_path / "a.rocproj")
