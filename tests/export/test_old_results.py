"""An export says so when its file has changed since it was read."""

import pytest

from roccore.export import export, write_rows


@pytest.mark.parametrize(("write", "name"), [(export, "a.csv"), (export, "a.html"), (write_rows, "rows.csv")])
def test_an_export_of_old_results_says_so(clinic, clinic_path, tmp_path, write, name):
    analysis = clinic()
    assert write(analysis, tmp_path / name) == ()
    clinic_path.write_text("disease,risk\n0,0.1\n1,0.9\n")
    assert write(analysis, tmp_path / name) == ("These results are old: clinic.csv has changed since it was read.",)
