import gzip
import io
import json
import os
import subprocess
import sys
import zipfile

import numpy as np
import pandas as pd
import pytest

from tests.support import CASES

FRAME = pd.DataFrame({"label": [0, 0, 1, 1], "score": [0.1, 0.4, 0.35, 0.8]})
TEXT = FRAME.to_csv(index=False).encode()


def written(write):
    write(stream := io.BytesIO())
    return stream.getvalue()


def zipped(stream):
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr("rows.csv", TEXT)


DATA = {
    "csv": lambda: TEXT,
    "utf-16": lambda: TEXT.decode().replace(",", "\t").encode("utf-16"),
    "gzip": lambda: gzip.compress(TEXT),
    "zip": lambda: written(zipped),
    "json": lambda: FRAME.to_json(orient="records", indent=2).encode(),
    "jsonl.gz": lambda: gzip.compress(FRAME.to_json(orient="records", lines=True).encode()),
    "parquet": lambda: written(FRAME.to_parquet),
    "feather": lambda: written(FRAME.to_feather),
    "xlsx": lambda: written(lambda stream: FRAME.to_excel(stream, index=False)),
    "stata": lambda: written(lambda stream: FRAME.to_stata(stream, write_index=False)),
    "npy": lambda: written(lambda stream: np.save(stream, FRAME.to_records(index=False))),
    "npz": lambda: written(lambda stream: np.savez(stream, **FRAME)),
    "arff": lambda: b"% x\n@RELATION r\n@attribute label {0,1}\n@attribute score real\n@data" + TEXT[11:],
}


@pytest.fixture
def pipe(monkeypatch):
    return lambda data: monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))


@pytest.mark.parametrize("kind", DATA)
def test_the_format_is_told_by_content(analyze, pipe, kind):
    pipe(DATA[kind]())
    assert analyze.json("-")["curves"][0]["auc"] == 0.75


@pytest.mark.parametrize("ending", ["sav", "rds", "RData", "mat", "pzfx"])
def test_other_programs_files_read_as_from_disk(analyze, pipe, ending):
    path = min(CASES.parent.rglob(f"*.{ending}"))
    pipe(path.read_bytes())
    code, out, _err = analyze.run(path, "--json")
    piped_code, piped, message = analyze.run("-", "--json")
    assert piped_code == code and "damaged" not in message
    assert [line for line in piped.splitlines() if '"auc"' in line] == [
        line for line in out.splitlines() if '"auc"' in line
    ]


def test_bad_input_and_projects_are_refused(analyze, pipe, tmp_path):
    pipe(b"")
    assert "stdin is empty" in analyze.refusal("-")
    pipe(DATA["parquet"]()[:-20])
    assert "cut short" in analyze.refusal("-")
    pipe(TEXT)
    assert "standard input" in analyze.refusal("-", "--export", tmp_path / "study.rocproj")


def test_a_real_pipe_leaves_no_copy(tmp_path):
    (folder := tmp_path / "temporary").mkdir()
    code = "import sys, roccore.cli; sys.exit(roccore.cli.main())"
    words = ["analyze", "-", "--json", "--require", "auc>0.8", "--export", str(tmp_path / "gate.md")]
    done = subprocess.run(
        [sys.executable, "-c", code, *words],
        input=TEXT,
        capture_output=True,
        env=os.environ | {"TMPDIR": str(folder)},
        timeout=60,
        check=False,
    )
    assert (done.returncode, json.loads(done.stdout)["curves"][0]["file"]) == (1, "stdin")
    assert "roccore analyze - " in (tmp_path / "gate.md").read_text(encoding="utf-8")
    assert not list(folder.iterdir())
