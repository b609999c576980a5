import errno
import os
import stat
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from roccore.errors import InputError
from roccore.export import FORMATS, ExportOptions, check_destination, export
from roccore.export.atomic import replacing
from roccore.tasks import Cancelled, Task

posix = pytest.mark.skipif(os.name != "posix", reason="needs links and permission bits")


@pytest.fixture
def earlier(tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "earlier.csv").write_text("earlier")
    return tmp_path / "out" / "earlier.csv"


def assert_untouched(path):
    assert path.read_text() == "earlier"
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize("ending", FORMATS)
def test_full_disk_keeps_the_earlier_file(clinic, earlier, monkeypatch, ending):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    path = earlier.rename(earlier.with_suffix(ending))
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="no room"):
        export(clinic(), path)
    assert_untouched(path)


@posix
@pytest.mark.parametrize("ending", [".csv", ".parquet", ".xlsx"])
def test_disk_filling_up_in_the_middle_of_a_write(clinic_path, earlier, ending):
    path = earlier.rename(earlier.with_suffix(ending))
    script = "import resource as r, roccore.cli as c; r.setrlimit(r.RLIMIT_FSIZE, (4000, 4000)); exit(c.main())"
    command = [sys.executable, "-B", "-c", script, "analyze", clinic_path, "--score", "risk", "--export", path]
    ended = subprocess.run(command, capture_output=True, text=True)
    assert (ended.returncode, len(ended.stderr.splitlines())) == (2, 1), ended.stderr
    assert "no room" in ended.stderr
    assert_untouched(path)


def test_cancel_keeps_the_earlier_file(earlier):
    task = Task()

    def write():
        with replacing(earlier) as stream:
            stream.write(b"new")
            task.cancelled = True

    with pytest.raises(Cancelled):
        task.run(write)
    assert_untouched(earlier)


def test_kill_keeps_the_earlier_file(earlier):
    script = """
import sys
from roccore.export.atomic import replacing
with replacing(sys.argv[1]) as stream:
    stream.write(bytes(100_000))
    print(flush=True)
    sys.stdin.read()
"""
    with subprocess.Popen(
        [sys.executable, "-c", script, earlier], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as child:
        assert child.stdout.readline()
        child.kill()
        child.wait()
    assert earlier.read_text() == "earlier"


@posix
def test_permissions_are_those_of_a_normal_file(earlier):
    earlier.chmod(0o640)
    (plain := earlier.with_name("plain")).touch()
    for name, private, mode in (
        ("earlier.csv", False, 0o640),
        ("new", False, plain.stat().st_mode),
        ("own", True, 0o600),
    ):
        with replacing(earlier.with_name(name), private=private) as stream:
            stream.write(b"new")
        assert stat.S_IMODE(earlier.with_name(name).stat().st_mode) == stat.S_IMODE(mode)


@posix
def test_a_link_is_written_through(earlier):
    (link := earlier.with_name("link.csv")).symlink_to(earlier)
    with replacing(link) as stream:
        stream.write(b"new")
    assert link.is_symlink()
    assert earlier.read_text() == "new"


@posix
def test_no_input_is_replaced_by_any_name(clinic, clinic_path, tmp_path, earlier):
    before = clinic_path.read_bytes()
    (tmp_path / "soft.png").symlink_to(clinic_path)
    (tmp_path / "hard.csv").hardlink_to(clinic_path)
    (tmp_path / "folder").symlink_to(clinic_path.parent)
    for name in ("ward7/clinic.csv", "out/../ward7/clinic.csv", "soft.png", "hard.csv", "folder/clinic.csv", earlier):
        with pytest.raises(InputError, match="is an input"):
            export(clinic(), tmp_path / name, ExportOptions(protected=(str(earlier),)))
    assert clinic_path.read_bytes() == before


@pytest.mark.parametrize("file_id", [0, 7])
def test_a_drive_with_one_id_for_every_file(tmp_path, earlier, monkeypatch, file_id):
    real_stat = Path.stat

    def one_id(path, **options):
        mode, _id, *rest = real_stat(path, **options)
        return os.stat_result((mode, file_id, *rest))

    (tmp_path / "parts").mkdir()
    (data := earlier.with_name("data.csv")).touch()
    monkeypatch.setattr(Path, "stat", one_id)
    check_destination(earlier, [data, tmp_path / "parts"])
    for path in (data, tmp_path / "parts" / "new.csv"):
        with pytest.raises(InputError, match="is an input"):
            check_destination(path, [data, tmp_path / "parts"])


@pytest.mark.skipif(os.name != "nt", reason="only Windows lets one program lock out another")
def test_a_file_that_another_program_holds_open_is_kept(clinic, earlier):
    with earlier.open("rb"), pytest.raises(InputError, match="open in another program"):
        export(clinic(), earlier)
    assert_untouched(earlier)


def test_nothing_is_added_to_a_folder_of_parts(tmp_path):
    (tmp_path / "parts" / "day=1").mkdir(parents=True)
    with pytest.raises(InputError, match="is an input"):
        check_destination(tmp_path / "parts" / "day=1" / "table.parquet", [tmp_path / "parts"])
    check_destination(tmp_path / "parts.parquet", [tmp_path / "parts"])


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("a.pptx", r"\.png \.svg"),
        ("a", "ending"),
        ("no/a.csv", "does not exist"),
        ("d.csv", "folder"),
        ("n" * 300 + ".csv", "could not"),
    ],
)
def test_bad_destinations_are_refused_up_front(tmp_path, name, words):
    (tmp_path / "d.csv").mkdir()
    with pytest.raises(InputError, match=words):
        check_destination(tmp_path / name)


def test_importing_the_package_is_cheap():
    heavy = "{'matplotlib', 'pandas', 'pyarrow', 'jinja2', 'msgspec', 'xlsxwriter', 'scipy'}"
    script = (
        f"import sys, roccore.export, roccore.export.tables.text; sys.exit(sorted({heavy} & set(sys.modules)) or 0)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_failure_that_the_disk_reports_midway_keeps_the_earlier_file(earlier, monkeypatch):
    before, reported = earlier.read_bytes(), threading.Event()

    def failing_once(descriptor):
        if not reported.is_set():
            reported.set()
            raise OSError(errno.EIO, "Input/output error")

    monkeypatch.setattr(os, "fsync", failing_once)
    with pytest.raises(InputError, match="Input/output error"), replacing(earlier) as stream:
        stream.write(b"new")
        assert reported.wait(30)
    assert earlier.read_bytes() == before
